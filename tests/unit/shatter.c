/* Shattering against plain brute force, on small tables of whole numbers that are full of ties. */
#include "base/rng.h"
#include "check.h"
#include "shatter/labelings.h"

enum { MOST = 8, WIDEST = 10, TRIALS = 120 };

struct sample {
	struct vc_shatter_class class;
	size_t n, listed, realised;
	int x[MOST][3];
};

static bool tree_realises(const struct sample *sample, unsigned set, unsigned positives, size_t k)
{
	if (sample->n == 0 || (set & positives) == 0 || (set & ~positives) == 0)
		return true;
	for (size_t test = 0; test < sample->class.d * sample->n; test++) {
		const size_t j = test / sample->n;
		unsigned left = 0;

		for (size_t i = 0; i < sample->n; i++)
			left |= (unsigned)(sample->x[i][j] <= sample->x[test % sample->n][j]) << i;
		for (size_t spent = 0; spent < k; spent++)
			if (tree_realises(sample, set & left, positives, spent) &&
			    tree_realises(sample, set & ~left, positives, k - 1 - spent))
				return true;
	}
	return false;
}

static bool box_realises(const struct sample *sample, unsigned positives)
{
	for (size_t i = 0; i < sample->n; i++) {
		unsigned covered = 0;

		for (size_t other = 0; other < sample->n; other++)
			for (size_t j = 0; j < sample->class.d && (positives >> other & 1); j++)
				covered |= (unsigned)((sample->x[other][j] <= sample->x[i][j]) |
				                      (sample->x[other][j] >= sample->x[i][j]) << 1)
				           << 2 * j;
		if (!(positives >> i & 1) && covered + 1 == 1U << 2 * sample->class.d)
			return false;
	}
	return true;
}

/* Every zero lies at a multiple of pi / 840, so these steps meet each zero and each gap. */
static bool sine_realises(const struct sample *sample, unsigned positives)
{
	for (int step = 0; step < 3360; step++) {
		unsigned got = 0;

		for (size_t i = 0; i < sample->n; i++)
			got |= (unsigned)(sin(M_PI * step / 1680 * sample->x[i][0]) > 1e-6) << i;
		if (got == positives)
			return true;
	}
	return false;
}

/* Elimination modulo a prime that is larger than any minor of these small rows. */
static size_t rank_of(int64_t (*rows)[WIDEST], size_t count)
{
	size_t rank = 0;

	for (size_t i = 0; i < count; i++) {
		size_t lead = 0;

		while (lead < WIDEST && rows[i][lead] == 0)
			lead++;
		rank += lead < WIDEST;
		for (size_t later = i + 1; later < count && lead < WIDEST; later++) {
			const int64_t factor = rows[later][lead];

			for (size_t j = 0; j < WIDEST; j++)
				rows[later][j] =
				        (rows[later][j] * rows[i][lead] - factor * rows[i][j]) %
				        1000000007;
		}
	}
	return rank;
}

static void lift(int64_t *row, const struct sample *sample, size_t i)
{
	const bool ball = sample->class.shape == VC_SHAPE_BALL;
	size_t next = 4;

	if (i == sample->n) {
		row[4] = 1;
		return;
	}
	row[0] = 1;
	for (size_t j = 0; j < 3; j++) {
		row[1 + j] = sample->x[i][j];
		row[4] += ball * row[1 + j] * row[1 + j];
		for (size_t k = 0; k <= j && sample->class.order == 2; k++)
			row[next++] = row[1 + j] * row[1 + k];
	}
}

/* Winder's sum over all subsets. A ball's extra row keeps the half in which it is not inside out.
 */
static long count_by_ranks(const struct sample *sample)
{
	const size_t ball = sample->class.shape == VC_SHAPE_BALL;
	long sum = 0;

	for (unsigned set = 0; set < 1U << (sample->n + ball); set++) {
		int64_t rows[MOST + 1][WIDEST] = {{0}};
		size_t count = 0;

		for (size_t i = 0; i < sample->n + ball; i++)
			if (set >> i & 1)
				lift(rows[count++], sample, i);
		sum += (count - rank_of(rows, count)) % 2 ? -1 : 1;
	}
	return ball ? sum / 2 : sum;
}

static long count_by_trial(const struct sample *sample)
{
	const enum vc_shape shape = sample->class.shape;
	const unsigned all = (1U << sample->n) - 1;
	long count = 0;

	if (shape == VC_SHAPE_BALL || shape == VC_SHAPE_POLYNOMIAL)
		return count_by_ranks(sample);
	for (unsigned set = 0; set <= all; set++)
		count += shape == VC_SHAPE_BOX ? box_realises(sample, set)
		         : shape == VC_SHAPE_SINE
		                 ? sine_realises(sample, set)
		                 : tree_realises(sample, all, set, sample->class.order);
	return count;
}

/* With the right number of labelings, each of them borne out, every answer is right. */
static int try_witness(void *context, const struct vc_labeling *labeling, struct vc_err *err)
{
	struct sample *sample = context;
	const double zero = sample->class.shape == VC_SHAPE_SINE ? 1e-9 : 0;

	(void)err;
	sample->listed++;
	sample->realised += labeling->realised == VC_VERDICT_YES;
	CHECK(labeling->realised != VC_VERDICT_UNDECIDED);
	for (size_t i = 0; i < sample->n && labeling->witness; i++) {
		const double x[] = {sample->x[i][0], sample->x[i][1], sample->x[i][2]};

		CHECK((vc_witness_value(labeling->witness, x) > zero) ==
		      (labeling->signs[i] == '+'));
	}
	return 0;
}

static void compare(const char *name, size_t most, int reach)
{
	struct vc_rng rng = vc_rng_seed(1, name);
	const struct vc_run run = {0};
	struct vc_err err;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct sample sample = {.n = 1 + vc_rng_below(&rng, most)};
		struct vc_shattering found;

		REQUIRE(sample.n >= 1 && sample.n <= MOST);
		REQUIRE(vc_shatter_class_parse(&sample.class, name, &err) == 0);
		sample.class.d = sample.class.on_line ? 1 : 1 + vc_rng_below(&rng, 3);
		struct vc_points points = {.d = sample.class.d};

		for (size_t i = 0; i < sample.n * points.d; i++) {
			int *x = &sample.x[i / points.d][i % points.d];
			char text[16];

			*x = (int)vc_rng_below(&rng, 2 * (size_t)reach + 1) - reach;
			snprintf(text, sizeof text, "%d", *x);
			REQUIRE(vc_points_add(&points, vc_span_of(text), &err) == 0);
		}
		REQUIRE(vc_points_finish(&points, &err) == 0);
		REQUIRE(vc_shatter_count(&found, &sample.class, &points, &(struct vc_run){0},
		                         &err) == 0);
		REQUIRE(vc_shatter_list(&sample.class, &points, try_witness, &sample, &run, &err) ==
		        0);
		const double wanted = (double)count_by_trial(&sample);

		CHECK_NEAR(vc_big_double(&found.labelings, 0), wanted, 0);
		CHECK_NEAR((double)sample.realised, wanted, 0);
		CHECK_NEAR((double)sample.listed, exp2((double)sample.n), 0);
		CHECK((found.shattered == VC_VERDICT_YES) == (sample.realised == sample.listed));
		vc_points_free(&points);
	}
}

static void trees_match_brute_force(void)
{
	compare("threshold", 8, 3);
	compare("stump", 8, 2);
	compare("tree:0", 4, 1);
	compare("tree:2", 7, 2);
	compare("tree:3", 6, 1);
}

static void boxes_match_brute_force(void)
{
	compare("interval", 8, 3);
	compare("rectangle", 8, 2);
}

static void planes_and_balls_match_the_sum_over_ranks(void)
{
	compare("plane", 8, 1);
	compare("plane", 7, 3);
	compare("poly:2", 8, 1);
	compare("ball", 8, 2);
}

static void sines_match_a_scan_of_the_period(void)
{
	compare("sine", 5, 8);
}

int main(void)
{
	RUN(trees_match_brute_force);
	RUN(boxes_match_brute_force);
	RUN(planes_and_balls_match_the_sum_over_ranks);
	RUN(sines_match_a_scan_of_the_period);
	return finish();
}
