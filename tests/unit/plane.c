/* Each exact search for planes, alone and together, against brute force in whole numbers. */
#include "learn/plane/plane.h"
#include "base/rng.h"
#include "check.h"
#include "data/reader.h"
#include "learn/plane/plane_search.h"
#include <string.h>

enum { MOST = 60, WIDTH = 4, TRIALS = 400 };

struct sample {
	size_t n, d;
	int64_t rows[MOST + WIDTH]
	            [WIDTH]; /* unit vectors, then (1, x) times the sign of the class */
	size_t fewest;
	struct vc_data data;
};

struct memo {
	uint64_t sets[4096];
	size_t fewest[4096];
};

static int64_t dot(const int64_t *a, const int64_t *b)
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* A vector that is square to all three. */
static void cross(int64_t *v, const int64_t *a, const int64_t *b, const int64_t *c)
{
	for (size_t j = 0; j < WIDTH; j++) {
		const size_t p = (j + 1) % WIDTH, q = (j + 2) % WIDTH, r = (j + 3) % WIDTH;

		v[j] = (j % 2 ? -1 : 1) *
		       (a[p] * (b[q] * c[r] - b[r] * c[q]) - a[q] * (b[p] * c[r] - b[r] * c[p]) +
		        a[r] * (b[p] * c[q] - b[q] * c[p]));
	}
}

static size_t brute_force(const struct sample *sample, struct memo *memo, uint64_t set);

static size_t try_plane(const struct sample *sample, struct memo *memo, const size_t *which,
                        size_t count, const int64_t *v, size_t best)
{
	size_t sides[2] = {0};
	uint64_t on = 0;

	for (size_t i = WIDTH; i < count; i++) {
		const int64_t value = dot(v, sample->rows[which[i]]);

		on |= (uint64_t)(value == 0) << (which[i] - WIDTH);
		sides[value > 0] += value != 0;
	}
	const size_t off = vc_min_size(sides[0], sides[1]);

	return sides[0] + sides[1] == 0 || off >= best
	               ? best
	               : vc_min_size(best, off + brute_force(sample, memo, on));
}

/* Some best plane is a slight tilt of one through as many rows as possible. Try all those, with
 * unit vectors to make up the number, and choose the tilt likewise among the rows on the plane. */
static size_t brute_force(const struct sample *sample, struct memo *memo, uint64_t set)
{
	const size_t slot = vc_mix(set) % VC_COUNT(memo->sets);
	size_t which[MOST + WIDTH] = {0, 1, 2, 3}, count = WIDTH, best = set ? MOST : 0;
	int64_t v[WIDTH];

	if (memo->sets[slot] == set || set == 0)
		return set ? memo->fewest[slot] : 0;
	for (size_t i = 0; i < sample->n; i++)
		if (set >> i & 1)
			which[count++] = WIDTH + i;
	for (size_t a = 0; a < count; a++)
		for (size_t b = 0; b < a; b++)
			for (size_t c = 0; c < b && best > 0; c++) {
				cross(v, sample->rows[which[a]], sample->rows[which[b]],
				      sample->rows[which[c]]);
				best = try_plane(sample, memo, which, count, v, best);
			}
	memo->sets[slot] = set;
	memo->fewest[slot] = best;
	return best;
}

static void draw_rows(struct sample *sample, struct vc_rng *rng, size_t most)
{
	static const size_t spans[] = {2, 3, 3, 4, 6, 1000};
	const size_t span = spans[vc_rng_below(rng, VC_COUNT(spans))], kind = vc_rng_below(rng, 8);
	const double noise = vc_rng_uniform(rng) / 2;
	struct memo memo = {0};

	*sample = (struct sample){.n = 2 + vc_rng_below(rng, most - 1),
	                          .d = 1 + vc_rng_below(rng, 3)};
	REQUIRE(sample->n <= MOST && sample->d < WIDTH);
	for (size_t i = 0; i < WIDTH + sample->n; i++) {
		int64_t *row = sample->rows[i];

		row[i < WIDTH ? i : 0] = 1;
		for (size_t j = 1; j <= sample->d && i >= WIDTH; j++)
			row[j] = (int64_t)vc_rng_below(rng, j == 1 && kind == 0 ? 2 : span);
		if (kind <= 2 && kind > 0 && sample->d > 1 &&
		    i >= WIDTH) /* dependent, or constant */
			row[sample->d] = kind == 1 ? row[1] + 2 * row[sample->d - 1] : 3;
		const bool positive = i <= WIDTH + 1
		                              ? i <= WIDTH
		                              : (2 * (row[1] - row[2] + row[3]) > (int64_t)span) !=
		                                        (vc_rng_uniform(rng) < noise);

		for (size_t j = 0; j < WIDTH && !positive; j++)
			row[j] = -row[j];
	}
	sample->fewest = brute_force(sample, &memo, ((uint64_t)1 << sample->n) - 1);
}

/* Each column is shifted and scaled by a power of ten, so that the doubles are not exact. */
static void draw(struct sample *sample, struct vc_rng *rng, size_t most)
{
	const int powers[] = {0, -1, -(int)vc_rng_below(rng, 4), (int)vc_rng_below(rng, 60) - 30};
	const long shift = vc_rng_below(rng, 2) ? 0 : 1003;
	const struct vc_run run = {0};
	struct vc_buf text = {0};
	struct vc_err err;

	draw_rows(sample, rng, most);
	vc_buf_printf(&text, "%s", &"a\tb\tc\ty\n"[2 * (3 - sample->d)]);
	for (size_t i = 0; i < sample->n; i++) {
		const int64_t *row = sample->rows[WIDTH + i];

		for (size_t j = 1; j <= sample->d && j < WIDTH; j++)
			vc_buf_printf(&text, "%lde%d\t", (long)(row[j] * row[0]) + shift,
			              powers[j]);
		vc_buf_text(&text, row[0] > 0 ? "yes\n" : "no\n");
	}
	const struct vc_source source = {
	        .memory = text.text, .memory_size = text.length, .header = true};

	REQUIRE(vc_data_read(&sample->data, &source, VC_CLASSIFY, &run, &err) == 0);
	vc_buf_free(&text);
}

/* From the worst of starts, so that nothing but the method itself finds the plane. */
static void try_methods(const struct vc_weighted_points *points, size_t fewest)
{
	const struct vc_run run = {0};
	struct vc_effort effort = {.limit = UINT64_MAX};
	double v[WIDTH] = {0};
	struct vc_incumbent best = {MOST + 1, v};
	struct vc_frame frame;
	struct vc_err err;
	size_t floor = 0;
	bool stuck;

	REQUIRE(vc_frame_open(&frame, points->items, points->count, &err) == 0);
	CHECK(frame.faithful);
	if (fewest <= 8) {
		REQUIRE(vc_plane_conflicts(&floor, &stuck, &best, &frame, MOST + 1, &effort,
		                           &err) == 0);
		CHECK(floor == fewest && best.errors == fewest);
	}
	if (frame.width > 1) {
		struct vc_cones cones = {
		        .frame = &frame, .aim = SIZE_MAX, .face_steps = UINT64_MAX};

		best.errors = MOST + 1;
		REQUIRE(vc_cones_search(&cones, &best, &effort, &run, &err) == 0);
		CHECK(vc_cones_floor(&cones, &best) == fewest && best.errors == fewest);
		free(cones.waiting.items);
	}
	vc_arena_free(&frame.arena);
}

static void each_method_matches_brute_force(void)
{
	struct vc_rng rng = vc_rng_seed(1, "methods");
	struct sample sample;
	struct vc_weighted_points points;
	struct vc_rows rows;
	struct vc_err err;

	for (int trial = 0; trial < TRIALS; trial++) {
		draw(&sample, &rng, trial % 8 ? 20 : MOST);
		REQUIRE(vc_rows_gather(&rows, sample.data.x, sample.d, 0, sample.n, &err) == 0);
		REQUIRE(vc_merge_points(&points, &rows, sample.data.labels, &err) == 0);
		REQUIRE(points.forced <= sample.fewest);
		if (points.count > 0)
			try_methods(&points, sample.fewest - points.forced);
		free(points.items);
		vc_rows_free(&rows);
		vc_data_free(&sample.data);
	}
}

/* Returns whether the fit is marked optimal. */
static bool fit_is_honest(const struct sample *sample, double steps)
{
	struct vc_plane_params params = {.steps = steps};
	const struct vc_learner *learner = vc_plane_learner(&params);
	const struct vc_run run = {0};
	const struct vc_task task = {.data = &sample->data, .run = &run};
	struct vc_predictions predictions = {0};
	struct vc_fits fits = {0};
	struct vc_err err;
	size_t errors = 0;

	REQUIRE(learner->fit(learner, &task, &fits, &err) == 0);
	REQUIRE(vc_predict(&predictions, &fits.items->model, sample->data.x, sample->n, false, &run,
	                   &err) == 0);
	for (size_t i = 0; i < sample->n; i++)
		errors += predictions.labels[i] != sample->data.labels[i];
	const char *evidence = vc_buf_string(&fits.items->evidence),
	           *floor = strstr(evidence, "floor=");
	const bool optimal = strstr(evidence, "optimal=yes") != NULL;

	CHECK(floor && strtoul(floor + strlen("floor="), NULL, 10) <= sample->fewest);
	CHECK(optimal ? errors == sample->fewest : errors >= sample->fewest);
	vc_predictions_free(&predictions);
	vc_fits_free(&fits);
	return optimal;
}

static void the_learner_is_optimal_and_never_claims_too_much(void)
{
	struct vc_rng rng = vc_rng_seed(1, "learner");
	struct sample sample;
	int cut_short = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		draw(&sample, &rng, trial % 8 ? 20 : MOST);
		CHECK(fit_is_honest(&sample, 0));
		cut_short += !fit_is_honest(&sample, 1);
		vc_data_free(&sample.data);
	}
	CHECK(cut_short > 0);
}

int main(void)
{
	RUN(each_method_matches_brute_force);
	RUN(the_learner_is_optimal_and_never_claims_too_much);
	return finish();
}
