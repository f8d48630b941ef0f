/* What every learner reports: progress never falls, has no wide gap, and ends at 1. And what the
 * console makes of it. */
#include "base/rng.h"
#include "check.h"
#include "cli/console.h"
#include "data/reader.h"
#include "learn/logit/logit.h"
#include "learn/plane/plane.h"
#include "learn/ridge/ridge.h"
#include "learn/svm/svm.h"
#include "learn/train.h"
#include "learn/tree/boost/boost.h"
#include "learn/tree/ladders/ladders.h"
#include "learn/tree/stump/stump_learner.h"
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { INPUTS = 6 };

static struct record {
	double latest, widest_step;
	size_t falls;
	bool at_most;
} seen;

static void watch(struct vc_listener *self, const char *what, double fraction)
{
	(void)self, (void)what;
	seen.falls += fraction < seen.latest - 1e-9;
	seen.widest_step = fmax(seen.widest_step, fraction - seen.latest);
	seen.latest = fraction;
}

static void hear(struct vc_listener *self, const char *advice, bool at_most)
{
	(void)self, (void)advice;
	seen.at_most = at_most;
}

static struct vc_listener recorder = {.progress = watch, .advise = hear};
static const struct vc_run recorded = {.listener = &recorder};

/* Noisy classes along the first input. */
static void write_table(struct vc_buf *text, size_t rows, size_t classes)
{
	struct vc_rng rng = vc_rng_seed(1, "rows");

	vc_buf_text(text, "a\tb\tc\td\te\tf\ty\n");
	for (size_t i = 0; i < rows; i++) {
		const size_t class = vc_rng_below(&rng, classes);

		for (size_t j = 0; j < INPUTS; j++)
			vc_buf_printf(text, "%.4f\t",
			              vc_rng_normal(&rng) + (j == 0 ? (double)class : 0));
		vc_buf_printf(text, "c%zu\n", class);
	}
}

/* Whether the fit rose to 1 with no step as wide as `widest`. */
static bool rises(struct vc_learner *learner, size_t rows, size_t classes, size_t folds,
                  double widest)
{
	const struct vc_training training = {
	        .seed = VC_DEFAULT_SEED, .folds = folds, .stage.program = "svm-dual"};
	struct vc_candidates candidates = {0};
	struct vc_data data = {0};
	struct vc_buf text = {0};
	struct vc_err failure;

	write_table(&text, rows, classes);
	const struct vc_source source = {.memory = text.text, .memory_size = text.length};

	seen = (struct record){0};
	CHECK(vc_training_check(learner, &training, &failure) == 0 &&
	      vc_data_read(&data, &source, VC_CLASSIFY, &(struct vc_run){0}, &failure) == 0 &&
	      vc_train(&candidates, learner, &data, &training, &recorded, &failure) == 0);
	vc_candidates_free(&candidates);
	vc_data_free(&data);
	vc_buf_free(&text);
	if (seen.falls == 0 && seen.widest_step < widest && seen.latest > 0.999)
		return true;
	printf("# %zu falls, a step of %g, and an end at %g\n", seen.falls, seen.widest_step,
	       seen.latest);
	return false;
}

static const double three[] = {0.1, 1, 10}, landmarks = 200;

static void svm_rises_steadily(void)
{
	struct vc_svm_params svm = vc_svm_defaults();

	CHECK(rises(&svm.learner, 1000, 50, 0, 0.1));
	svm.costs = (struct vc_numbers){three, 3};
	CHECK(rises(&svm.learner, 500, 3, 3, 0.1));
	svm = vc_svm_defaults();
	svm.kernels.landmarks = (struct vc_numbers){&landmarks, 1};
	CHECK(rises(&svm.learner, 4000, 2, 0, 0.3));
	CHECK(!seen.at_most);
}

static void ridge_rises_steadily(void)
{
	struct vc_ridge_params ridge = vc_ridge_defaults();

	ridge.classify = true;
	ridge.kernels.kind = VC_KERNEL_RBF;
	CHECK(rises(&ridge.learner, 700, 2, 0, 0.2));
	ridge.kernels.landmarks = (struct vc_numbers){&landmarks, 1};
	CHECK(rises(&ridge.learner, 4000, 2, 0, 0.15));
	ridge.lambdas = (struct vc_numbers){three, 3};
	CHECK(rises(&ridge.learner, 2000, 2, 2, 0.15));
}

static void logit_rises_along_its_path(void)
{
	struct vc_logit_params logit = vc_logit_defaults();
	const double small = 0.001;

	logit.lambdas = (struct vc_numbers){&small, 1};
	CHECK(rises(&logit.learner, 1000, 5, 0, 0.4));
}

static void trees_rise_steadily(void)
{
	struct vc_tree_params tree = vc_tree_defaults();
	struct vc_boost_params boost = vc_boost_defaults();
	struct vc_stump_params stump = {0};
	const double rounds = 20;

	tree.mdl = true;
	tree.code = VC_PLAIN_CODE;
	CHECK(rises(&tree.learner, 2000, 2, 0, 0.4));
	boost.k = (struct vc_numbers){&rounds, 1};
	CHECK(rises(&boost.learner, 500, 2, 4, 0.03));
	CHECK(!seen.at_most);
	CHECK(rises(vc_stump_learner(&stump), 500, 2, 0, 0.3));
}

static void searches_say_that_they_may_end_early(void)
{
	struct vc_tree_params tree = vc_tree_defaults();
	struct vc_boost_params boost = vc_boost_defaults();
	struct vc_plane_params plane = {.steps = 1e7};

	tree.exact = true;
	tree.depth = 2;
	CHECK(rises(&tree.learner, 200, 2, 0, 1) && seen.at_most);
	CHECK(rises(&boost.learner, 200, 2, 0, 1) && seen.at_most);
	CHECK(rises(vc_plane_learner(&plane), 500, 2, 0, 1) && seen.at_most);
}

static void a_streamed_file_reports_the_share_read(void)
{
	char name[] = "/tmp/vckit-progress-XXXXXX";
	const char *const files[] = {name, name};
	const struct vc_source source = {.files = files, .file_count = 2};
	const int file = mkstemp(name);
	struct vc_reader *reader = NULL;
	struct vc_batch batch = {.n = 1};
	struct vc_buf text = {0};
	struct vc_err failure;

	REQUIRE(file >= 0);
	write_table(&text, 60000, 2);
	CHECK(write(file, text.text, text.length) == (ssize_t)text.length);
	seen = (struct record){0};
	int result = vc_reader_open(&reader, &source, &recorded, &failure);

	while (result == 0 && batch.n > 0)
		result = vc_reader_next(reader, &batch, &failure);
	CHECK(result == 0 && seen.falls == 0 && seen.widest_step < 0.3 && seen.latest == 1);
	vc_reader_close(reader);
	vc_buf_free(&text);
	close(file);
	unlink(name);
}

/* Whether a console writes just `wanted` when a job has done so much in 10 seconds. */
static bool notes(double done, bool at_most, const char *wanted)
{
	struct vc_console console = VC_CONSOLE("fit");
	const struct vc_run run = {.listener = &console.listener};
	const int usual = dup(STDERR_FILENO);
	FILE *const capture = tmpfile();
	char text[200] = "";

	if (!capture || usual < 0)
		abort();
	dup2(fileno(capture), STDERR_FILENO);
	vc_console_open(&console, false);
	(at_most ? vc_progress_budget : vc_progress_advice)(&run, "hurry");
	vc_job_step_advance(&console.step, "fitting", 0, console.start - 10);
	vc_job_step_advance(&console.step, "fitting", 1e-9, console.start - 10);
	for (int look = 0; look < 2; look++) {
		console.next_look = 0;
		vc_progress(&run, "fitting", done);
	}
	dup2(usual, STDERR_FILENO);
	close(usual);
	const bool readable = pread(fileno(capture), text, sizeof text - 1, 0) >= 0;

	fclose(capture);
	return readable && strcmp(text, wanted) == 0;
}

static void a_long_job_gets_one_note(void)
{
	CHECK(notes(0.9, false, ""));
	CHECK(notes(0.001, false, "fit: note: this may take about 3 hours more; hurry\n"));
	CHECK(notes(0.001, true, "fit: note: this may take at most about 3 hours more; hurry\n"));
}

int main(void)
{
	RUN(svm_rises_steadily);
	RUN(ridge_rises_steadily);
	RUN(logit_rises_along_its_path);
	RUN(trees_rise_steadily);
	RUN(searches_say_that_they_may_end_early);
	RUN(a_streamed_file_reports_the_share_read);
	RUN(a_long_job_gets_one_note);
	return finish();
}
