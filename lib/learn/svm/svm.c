/* Support vector machines (Cortes and Vapnik 1995), one for each pair of classes.
 *
 * For each kernel of the grid, the jobs of all its settings go to a solver in batches that are as
 * large as a fixed budget of memory allows, and their solutions go to the collector in order. */
#include "learn/svm/svm.h"
#include "base/number.h"
#include "learn/kernel_class.h"
#include "learn/kernel_size.h"
#include "learn/svm/collect.h"
#include "learn/svm/kernel/kernel_solver.h"
#include "learn/svm/landmark/landmark_solver.h"
#include "learn/svm/linear/linear_solver.h"
#include "learn/svm/scales.h"
#include "learn/svm/svm_size.h"
#include "learn/svm/thin_rows.h"
#include "learn/svm/twins.h"
#include "numeric/moments.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH_BYTES = 192 << 20, BATCH_JOBS = 1 << 15 };

static const double no_epsilon = 0;

struct svm_training {
	const struct vc_svm_params *params;
	const struct vc_task *task;
	struct vc_fits *fits;
	double default_cost, default_epsilon;
	struct vc_numbers costs, epsilons;
	struct vc_rows rows;
	struct vc_svm_plan plan;
	struct vc_svm_geometry geometry;
	struct vc_svm_collector collector;
	struct vc_svm_size size;
	size_t landmarks; /* of the kernel in hand; 0 if it has none, or they would be all the rows
	                   */
	struct vc_meter meter;
	/* Settings in which some machine stopped short, and the widest gap that one left. */
	size_t stalled, last_stalled, worst;
	double worst_gap;
};

/* Every job has a problem in `posed`; those that need solving are repeated in `problems`. */
struct job_batch {
	struct vc_svm_job *jobs;
	struct vc_svm_problem *posed, *problems;
	struct vc_svm_solution *solutions;
	size_t job_count, count;
	struct vc_arena arena;
};

static struct vc_numbers list_or(struct vc_numbers list, const double *fallback)
{
	return list.count > 0 ? list : (struct vc_numbers){fallback, 1};
}

/* C = 1 and epsilon = 0.1 suit labels that vary by about 1. The tube would hold much smaller ones,
 * and the coefficients could not reach much larger ones, so for those both are scaled. */
static void choose_settings(struct svm_training *training)
{
	const struct vc_svm_params *params = training->params;
	const struct vc_data *data = training->task->data;
	const double size = data->y ? vc_mean_deviation(data->y, data->n) : 0;
	const double power = size > 1e-300 && isfinite(size) ? trunc(log10(size)) : 0;

	training->default_cost = pow(10, power);
	training->default_epsilon = pow(10, power - 1);
	training->costs = list_or(params->costs, &training->default_cost);
	training->epsilons =
	        list_or(params->epsilons, data->y ? &training->default_epsilon : &no_epsilon);
}

static size_t settings_per_kernel(const struct svm_training *training)
{
	return training->costs.count * training->epsilons.count;
}

static size_t jobs_per_kernel(const struct svm_training *training)
{
	return settings_per_kernel(training) * vc_svm_job_count(&training->plan);
}

/* The latest kernel's settings are the last of the fits. */
static struct vc_svm_job job_at(const struct svm_training *training, size_t index)
{
	const size_t each = vc_svm_job_count(&training->plan), setting = index / each;
	struct vc_svm_job job = {
	        .fit = training->fits->count - settings_per_kernel(training) + setting,
	        .cost = training->costs.items[setting / training->epsilons.count],
	        .epsilon = training->epsilons.items[setting % training->epsilons.count],
	        .landmarks = training->landmarks};

	vc_svm_job_at(&job, &training->plan, index % each);
	return job;
}

static int add_fits(struct svm_training *training, size_t index, struct vc_err *err)
{
	const enum vc_form form = training->plan.keeps_weights ? VC_LINEAR : VC_EXPANSION;

	for (size_t c = 0; c < training->costs.count; c++) {
		for (size_t e = 0; e < training->epsilons.count; e++) {
			struct vc_fit *fit;

			if (vc_fits_append(&fit, training->fits, "svm", form, training->task->data,
			                   err) < 0)
				return -1;
			vc_put_number(&fit->params, "C", training->costs.items[c]);
			vc_fit_chose(fit, "C", training->costs.items[c], training->default_cost);
			vc_fit_chose(fit, "epsilon", training->epsilons.items[e],
			             training->default_epsilon);
			vc_put_kernel(fit, &training->params->kernels, index,
			              training->rows.dense + training->rows.sparse);
			if (!training->task->data->labels)
				vc_put_number(&fit->params, "epsilon", training->epsilons.items[e]);
		}
	}
	return 0;
}

/* What a problem and its solution hold. */
static size_t bytes_of(const struct vc_svm_problem *problem, const struct svm_training *training)
{
	const size_t weights =
	        training->plan.keeps_weights ? training->rows.dense + training->rows.sparse : 0;

	return 4096 + (5 * problem->n + problem->probe_count + 2 * training->landmarks + weights) *
	                      sizeof(double);
}

static int fill_batch(struct job_batch *batch, const struct svm_training *training, size_t first,
                      struct vc_err *err)
{
	const size_t most = vc_min_size(jobs_per_kernel(training) - first, BATCH_JOBS);
	const size_t room = most > 1 ? vc_min_size(BATCH_BYTES, vc_memory_limit() / 32) : 1;

	VC_TAKE(&batch->arena, batch->jobs, most);
	VC_TAKE(&batch->arena, batch->posed, most);
	VC_TAKE(&batch->arena, batch->problems, most);
	VC_TAKE(&batch->arena, batch->solutions, most);
	if (batch->arena.failed)
		return vc_fail_memory(err);
	for (size_t bytes = 0; batch->job_count < most && bytes < room; batch->job_count++) {
		struct vc_svm_job *job = &batch->jobs[batch->job_count];
		struct vc_svm_problem *problem = &batch->posed[batch->job_count];

		*job = job_at(training, first + batch->job_count);
		if (vc_svm_pose(problem, job, &training->plan, &batch->arena, err) < 0)
			return -1;
		bytes += bytes_of(problem, training);
		if (problem->n > 0)
			batch->problems[batch->count++] = *problem;
	}
	return 0;
}

static int solve_batch(struct job_batch *batch, struct svm_training *training, struct vc_err *err)
{
	struct vc_meter_part part;
	const struct vc_run *run = vc_meter_part(&part, &training->meter, (double)batch->job_count);
	const struct vc_svm_batch request = {
	        .rows = &training->rows,
	        .kernel = training->geometry.kernel,
	        .tolerance = training->params->tolerance,
	        .cache_bytes = (size_t)fmin(training->params->cache_megabytes * 0x1p20,
	                                    (double)(SIZE_MAX / 2)),
	        .problems = batch->problems,
	        .count = batch->count,
	        .without_weights = !training->plan.keeps_weights};

	if (batch->count == 0)
		return 0;
	if (training->landmarks > 0)
		return vc_svm_solve_landmarks(batch->solutions, &request, run, err);
	if (request.kernel.kind == VC_KERNEL_LINEAR)
		return vc_svm_solve_linear(batch->solutions, &request, run, err);
	return vc_svm_solve_kernel(batch->solutions, &request, run, err);
}

static int refuse_inseparable(const struct svm_training *training, const struct vc_svm_job *job,
                              struct vc_err *err)
{
	const struct vc_dict *classes = training->task->data->target.classes;
	const struct vc_svm_pair pair = training->plan.pairs[job->pair];
	const char *setting = vc_buf_string(&training->fits->items[job->fit].params);

	/* Here the dual can be unbounded even though some machine parts the classes. */
	if (!vc_kernel_is_definite(&training->geometry.kernel))
		return vc_fail(err, VC_EDATA,
		               "with %s the dual has no maximum, and the kernel is not positive "
		               "semi-definite; use a finite -C or another kernel",
		               setting);
	if (!classes)
		return vc_fail(err, VC_EDATA,
		               "not separable: with %s no function comes within epsilon of every "
		               "label; use a finite -C or a larger --epsilon",
		               setting);
	return vc_fail(
	        err, VC_EDATA,
	        "not separable: with %s no margin parts the classes '%.*s' and '%.*s'; use a "
	        "finite -C or a richer kernel",
	        setting, VC_QUOTE(classes->items[pair.negative]),
	        VC_QUOTE(classes->items[pair.positive]));
}

static int review(struct svm_training *training, const struct vc_svm_job *job,
                  const struct vc_svm_solution *solution, struct vc_err *err)
{
	if (solution->outcome == VC_SVM_INSEPARABLE)
		return refuse_inseparable(training, job, err);
	if (!isfinite(solution->objective) || !isfinite(solution->bias))
		return vc_fail(err, VC_EDATA,
		               "with %s the solution overflows; use a smaller -C, or scale the "
		               "columns with feature-code",
		               vc_buf_string(&training->fits->items[job->fit].params));
	if (solution->outcome == VC_SVM_CONVERGED)
		return 0;
	if (training->stalled == 0 || solution->gap > training->worst_gap) {
		training->worst = job->fit;
		training->worst_gap = solution->gap;
	}
	training->stalled += training->stalled == 0 || training->last_stalled != job->fit;
	training->last_stalled = job->fit;
	return 0;
}

static int collect_batch(struct svm_training *training, const struct job_batch *batch,
                         struct vc_err *err)
{
	size_t solved = 0;

	for (size_t i = 0; i < batch->job_count; i++) {
		const struct vc_svm_job *job = &batch->jobs[i];
		const struct vc_svm_solution *solution =
		        batch->posed[i].n > 0 ? &batch->solutions[solved++] : NULL;

		if (solution && review(training, job, solution, err) < 0)
			return -1;
		if (vc_svm_collect(&training->collector, job, &batch->posed[i], solution, err) < 0)
			return -1;
		if (job->purpose == VC_SVM_FINAL)
			vc_svm_size_add(&training->size, &training->plan, job, batch->posed[i].n,
			                training->fits->items[job->fit]
			                        .model.machines[job->pair]
			                        .term_count);
	}
	return 0;
}

/* Runs the jobs from *next on, and moves it past them. */
static int run_batch(struct svm_training *training, size_t *next, struct vc_err *err)
{
	struct job_batch batch = {0};
	int result = fill_batch(&batch, training, *next, err);

	if (result == 0)
		result = solve_batch(&batch, training, err);
	if (result == 0)
		result = collect_batch(training, &batch, err);
	*next += batch.job_count;
	for (size_t i = 0; i < batch.count; i++)
		vc_arena_free(&batch.solutions[i].arena);
	vc_arena_free(&batch.arena);
	return result;
}

static int fit_kernel(struct svm_training *training, size_t index, struct vc_err *err)
{
	const struct vc_kernel kernel = vc_kernel_grid_at(
	        &training->params->kernels, index, training->rows.dense + training->rows.sparse);

	vc_meter_add(&training->meter, 0);
	training->landmarks = vc_kernel_grid_landmarks(&training->params->kernels, index);
	if (training->landmarks >= training->plan.landmarks.count)
		training->landmarks = 0;
	vc_arena_free(&training->geometry.arena);
	if (vc_svm_measure(&training->geometry, &kernel, &training->rows, training->task->run,
	                   err) < 0)
		return -1;
	if (add_fits(training, index, err) < 0)
		return -1;
	for (size_t next = 0; next < jobs_per_kernel(training);)
		if (vc_svm_size_check(&training->size, &training->plan, err) < 0 ||
		    run_batch(training, &next, err) < 0)
			return -1;
	return vc_svm_collector_flush(&training->collector, err);
}

static int refuse_huge_labels(const struct vc_data *data, struct vc_err *err)
{
	for (size_t i = 0; data->y && i < data->n; i++)
		if (fabs(data->y[i]) > VC_SVM_TARGET_MAX)
			return vc_fail(err, VC_EDATA,
			               "%s: a label is too large to fit; scale the labels down",
			               vc_data_file(data, i));
	return 0;
}

static int refuse_hard_twins(const struct svm_training *training, struct vc_err *err)
{
	double epsilon = INFINITY;

	for (size_t e = 0; e < training->epsilons.count; e++)
		epsilon = fmin(epsilon, training->epsilons.items[e]);
	for (size_t c = 0; c < training->costs.count; c++)
		if (isinf(training->costs.items[c]))
			return vc_svm_refuse_twins(&training->rows, training->task->data, epsilon,
			                           err);
	return 0;
}

static void warn_of_stalls(const struct svm_training *training, bool badly_scaled)
{
	char gap[VC_NUMBER_SIZE], others[64] = "";

	vc_format_number(gap, isfinite(training->worst_gap)
	                              ? vc_round_digits(training->worst_gap, 2, VC_UP)
	                              : INFINITY);
	if (training->stalled > 1)
		snprintf(others, sizeof others, " and %zu more of the settings",
		         training->stalled - 1);
	vc_tell(training->task->run, VC_WARNING,
	        "stopped at the iteration limit, gap %s, with %s%s; %s", gap,
	        vc_buf_string(&training->fits->items[training->worst].params), others,
	        badly_scaled ? "scale the columns with feature-code"
	                     : "try a smaller -C or a larger --tol");
}

static void advise(const struct svm_training *training)
{
	const double *spread = training->collector.spread;
	const bool too_wide =
	        vc_outgrows_default_gamma(&training->params->kernels, &training->rows, spread);

	if (training->stalled > 0)
		warn_of_stalls(training, too_wide || vc_is_badly_scaled(&training->rows, spread));
	else if (too_wide)
		vc_tell(training->task->run, VC_NOTE,
		        "the columns vary too widely for the default gamma, so the model may "
		        "predict "
		        "badly; scale them with feature-code, or give --gamma");
}

/* Choose the models' form, and refuse what cannot fit. */
static int size_up(struct svm_training *training, struct vc_err *err)
{
	const struct vc_kernel_grid *kernels = &training->params->kernels;
	const struct vc_data *data = training->task->data;
	struct vc_svm_plan *plan = &training->plan;
	const size_t terms = data->n * vc_max_size(plan->present - 1, 1);

	for (size_t k = 0; k < kernels->landmarks.count; k++)
		if (kernels->landmarks.items[k] < (double)data->n &&
		    vc_check_size(data, vc_landmark_bytes((size_t)kernels->landmarks.items[k]),
		                  "a fit on so many landmarks", "lower --landmarks", err) < 0)
			return -1;
	if (kernels->kind != VC_KERNEL_LINEAR) {
		vc_progress_advice(training->task->run,
		                   kernels->landmarks.count > 0 ? "use fewer --landmarks"
		                   : kernels->kind != VC_KERNEL_SIGMOID
		                           ? "use --landmarks 1000"
		                           : "use --kernel rbf --landmarks 1000");
	} else {
		plan->keeps_weights = !vc_keeps_vectors(data, plan->pair_count, terms);
	}
	training->size.settings =
	        (double)settings_per_kernel(training) * (double)vc_kernel_grid_count(kernels);
	return 0;
}

/* A prediction asks every machine, so from about a hundred classes it rivals the fitting. */
static void start_meter(struct svm_training *training)
{
	struct vc_svm_plan *plan = &training->plan;

	if (training->params->kernels.kind != VC_KERNEL_LINEAR &&
	    training->params->kernels.landmarks.count == 0)
		plan->recount_work = (double)plan->pair_count * (double)plan->present / 100;
	training->meter =
	        (struct vc_meter){.run = training->task->run,
	                          .what = "fitting",
	                          .work = training->size.settings *
	                                  ((double)vc_svm_job_count(plan) + plan->recount_work)};
	plan->meter = &training->meter;
}

static int gather(struct svm_training *training, struct vc_err *err)
{
	struct vc_svm_plan *plan = &training->plan;
	const struct vc_data *data = plan->task->data;

	if (plan->keeps_weights)
		return vc_gather_thin_rows(&training->rows, &plan->columns, data, &plan->arena,
		                           plan->task->run, err);
	return vc_rows_gather(&training->rows, data->x, data->d, 0, data->n, err);
}

static int train(struct svm_training *training, struct vc_err *err)
{
	const struct vc_data *data = training->task->data;

	if (refuse_huge_labels(data, err) < 0)
		return -1;
	if (vc_svm_plan_open(&training->plan, training->task, training->params->probability, err) <
	    0)
		return -1;
	if (size_up(training, err) < 0)
		return -1;
	start_meter(training);
	if (gather(training, err) < 0)
		return -1;
	if (training->params->kernels.landmarks.count > 0 &&
	    vc_order_landmarks(&training->plan.landmarks, &training->rows, training->task,
	                       &training->plan.arena, err) < 0)
		return -1;
	if (refuse_hard_twins(training, err) < 0)
		return -1;
	if (vc_svm_collector_open(&training->collector, &training->plan, &training->rows,
	                          &training->geometry, training->fits, err) < 0)
		return -1;
	for (size_t k = 0; k < vc_kernel_grid_count(&training->params->kernels); k++)
		if (fit_kernel(training, k, err) < 0)
			return -1;
	advise(training);
	return 0;
}

static int fit(const struct vc_learner *self, const struct vc_task *task, struct vc_fits *fits,
               struct vc_err *err)
{
	const struct vc_svm_params *params = (const struct vc_svm_params *)self;
	struct svm_training training = {.params = params, .task = task, .fits = fits};

	choose_settings(&training);
	const int result = train(&training, err);

	vc_arena_free(&training.collector.arena);
	vc_arena_free(&training.geometry.arena);
	vc_arena_free(&training.plan.arena);
	vc_rows_free(&training.rows);
	return result;
}

static int check(struct vc_learner *self, struct vc_err *err)
{
	const struct vc_svm_params *params = (const struct vc_svm_params *)self;

	self->counting = params->kernels.landmarks.count > 0 ? 0.25 : 0;
	if (params->kernels.kind != VC_KERNEL_LINEAR)
		self->held_counting = params->kernels.landmarks.count > 0 ? 0.25 : 0.7;
	if (!self->regress && params->epsilons.count > 0)
		return vc_fail(err, VC_EUSAGE, "--epsilon is for regression; add --regress");
	if (self->regress && params->probability)
		return vc_fail(err, VC_EUSAGE,
		               "--probability is for classes, and regression has none");
	for (size_t c = 0; params->kernels.landmarks.count > 0 && c < params->costs.count; c++)
		if (isinf(params->costs.items[c]))
			return vc_fail(err, VC_EUSAGE, "--landmarks needs a finite -C");
	return vc_kernel_grid_check(&params->kernels,
	                            (double)vc_max_size(params->costs.count, 1) *
	                                    (double)vc_max_size(params->epsilons.count, 1),
	                            err);
}

struct vc_svm_params vc_svm_defaults(void)
{
	return (struct vc_svm_params){
	        .learner = {.takes = VC_TAKES_SPARSE | VC_TAKES_WEIGHTS,
	                    .runs_folds = true,
	                    .check = check,
	                    .fit = fit},
	        .kernels = {.kind = VC_KERNEL_RBF},
	        .tolerance = 0.001,
	        .cache_megabytes = 512,
	};
}
