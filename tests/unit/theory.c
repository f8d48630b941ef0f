/* Priors, growth functions and inequalities, each against a slow and plain computation. */
#include "base/mem.h"
#include "base/number.h"
#include "base/rng.h"
#include "check.h"
#include "theory/claim.h"
#include "theory/growth.h"
#include "theory/inequality.h"
#include "theory/prior.h"
#include "theory/repeats.h"

static long double slow_log_choose(long double n, long double j)
{
	return lgammal(n + 1) - lgammal(j + 1) - lgammal(n - j + 1);
}

static long double slow_log_tail(size_t errors, size_t n, long double p)
{
	long double total = -INFINITY;

	for (size_t j = 0; j <= errors; j++) {
		const long double term = slow_log_choose(n, j) + j * logl(p) + (n - j) * log1pl(-p);

		total = fmaxl(total, term) + log1pl(expl(-fabsl(total - term)));
	}
	return total;
}

static void sizes_and_degrees_fit_in_one_slot(void)
{
	double sizes = 0, degrees = 0;

	for (size_t k = 0; k < 20000; k++) {
		sizes += vc_prior_size(k);
		degrees += vc_prior_degree(k + 1);
	}
	CHECK(sizes <= 1.0 / 16 && sizes > 0.999 / 16);
	CHECK(degrees <= 1.0 / 16 && degrees > 0.999 / 16);
	CHECK(vc_prior_whole_slot() == 1.0 / 16);
	CHECK(vc_prior_size(4) == 0.00208333);
}

static void decimal_weights_add_up_to_at_most_one(void)
{
	double sum = vc_decimal_weight(0), value;
	char text[32];

	for (int exponent = -25; exponent <= 25; exponent++) {
		for (int digits = 100; digits < 1000; digits++) {
			snprintf(text, sizeof text, "%de%d", digits, exponent - 2);
			REQUIRE(vc_parse_finite(&value, vc_span_of(text)));
			sum += vc_decimal_weight(value) + vc_decimal_weight(-value);
		}
	}
	/* Numbers of four digits and more are entitled to an eighth of the 7/8 that is not for 0.
	 */
	CHECK(sum <= 1 - 7.0 / 64 && sum > 0.8);
	CHECK_NEAR(vc_decimal_weight(7000), 0.75 * 0.5 * 8 / 27 / 45, 1e-17);
	CHECK_NEAR(vc_decimal_weight(-0.025), 0.125 * 0.25 * 4 / 9 / 450, 1e-18);
}

static void kernels_fit_in_one_slot(void)
{
	struct vc_kernel kernel = {.kind = VC_KERNEL_LINEAR};
	double sum = vc_prior_kernel(&kernel, true);

	/* The weights multiply, so the other values of a parameter add at most 1/w times the first.
	 */
	kernel = (struct vc_kernel){.kind = VC_KERNEL_RBF, .gamma = 0.3, .coef0 = 2};
	sum += vc_prior_kernel(&kernel, true) +
	       vc_prior_kernel(&kernel, false) / vc_decimal_weight(0.3);
	kernel.kind = VC_KERNEL_POLY;
	for (kernel.degree = 1; kernel.degree < 2000; kernel.degree++)
		sum += (vc_prior_kernel(&kernel, true) +
		        vc_prior_kernel(&kernel, false) / vc_decimal_weight(0.3)) /
		       vc_decimal_weight(2);
	CHECK(sum <= 1.0 / 16 && sum > 0.999 / 16);
}

static void binomials_and_their_sums_match_pascals_triangle(void)
{
	double row[81] = {1};

	for (size_t n = 1; n < VC_COUNT(row); n++) {
		double sum = 0;

		for (size_t j = n; j > 0; j--)
			row[j] += row[j - 1];
		for (size_t j = 0; j <= n; j++) {
			const double sauer = vc_log_sauer((double)n, (double)j);

			sum += row[j];
			CHECK_NEAR(vc_log_choose((double)n, (double)j), log(row[j]), 1e-13);
			CHECK(sauer >= log(sum) && sauer < log(sum) + 1e-11);
		}
	}
	CHECK_NEAR(vc_log_choose(1e15, 2), log(1e15 * (1e15 - 1) / 2), 1e-13);
	CHECK_NEAR(vc_log_catalan(10), log(16796), 1e-11);
	CHECK_NEAR(vc_log_growth_plane(4, 2), log(14), 1e-11);
}

enum { POINTS = 11, LABELINGS = 1 << POINTS, TESTS_MAX = 128 };

/* Add the sets of points that thresholds on a random feature cut off. Points 0 to 2 are missing. */
static size_t add_thresholds(unsigned *tests, size_t count, bool holed, struct vc_rng *rng)
{
	uint32_t order[POINTS];
	unsigned left = 0;

	vc_rng_permutation(rng, order, POINTS);
	for (size_t i = 0; i < POINTS; i++) {
		if (holed && order[i] < 3)
			continue;
		left |= 1U << order[i];
		tests[count++] = left;
		if (holed)
			tests[count++] = left | 7;
	}
	return count;
}

/* The labelings of trees with at most two splits. */
static size_t count_labelings(const unsigned *tests, size_t count, size_t k)
{
	const unsigned all = LABELINGS - 1;
	bool seen[LABELINGS] = {0};
	size_t total = 0;

	for (size_t a = 0; a < count; a++) {
		for (size_t b = 0; b < count; b++) {
			for (unsigned flips = 0; flips < 8; flips++) {
				const unsigned side = flips & 1 ? tests[a] ^ all : tests[a];
				const unsigned part = k == 1      ? all
				                      : flips & 2 ? tests[b] ^ all
				                                  : tests[b];

				seen[(side & part) ^ (flips & 4 ? all : 0)] = true;
			}
		}
	}
	for (size_t i = 0; i < LABELINGS; i++)
		total += seen[i];
	return total;
}

static void tree_growth_covers_the_labelings_of_random_points(void)
{
	struct vc_rng rng = vc_rng_seed(1, "growth");

	for (size_t trial = 0; trial < 200; trial++) {
		struct vc_tests tests = {.ordered = 1 + trial % 3, .classes = 2};
		const size_t subsets = trial % 5 == 0 ? 7 : 0;
		unsigned sets[TESTS_MAX];
		size_t count = 0;

		tests.holed = vc_rng_below(&rng, tests.ordered + 1);
		tests.log_subsets = log((double)subsets);
		for (size_t j = 0; j < tests.ordered; j++)
			count = add_thresholds(sets, count, j < tests.holed, &rng);
		for (size_t j = 0; j < subsets; j++)
			sets[count++] = (unsigned)vc_rng_below(&rng, LABELINGS);
		for (size_t k = 1; k <= 2; k++) {
			const double counted = log((double)count_labelings(sets, count, k));

			CHECK(vc_log_growth_tree(POINTS, k, &tests) >= counted);
			if (count == POINTS)
				CHECK_NEAR(vc_log_growth_tree(POINTS, k, &tests), counted, 1e-11);
		}
	}
}

static void tree_growth_is_the_stated_sum(void)
{
	struct vc_tests tests = {.ordered = 4, .holed = 1, .log_subsets = -INFINITY, .classes = 3};

	CHECK_NEAR(vc_log_growth_tree(101, 3, &tests),
	           log(3 + 5 * 9 * 100 + 2 * 25 * 27 * 4950 + 5 * 125 * 81 * 161700.0), 1e-10);
	tests.log_subsets = log(63);
	CHECK_NEAR(vc_log_growth_tree(101, 3, &tests), log(5 * 81 * pow(563, 3)), 1e-10);
	CHECK_NEAR(vc_log_growth_tree(5, 1000, &tests), 5 * log(3), 1e-10);
	CHECK_NEAR(vc_log_growth_tree(101, 0, &tests), log(3), 1e-10);
	tests = (struct vc_tests){.ordered = 1, .log_subsets = -INFINITY, .classes = 3};
	CHECK_NEAR(vc_log_growth_tree(101, 2, &tests), log(3 * (1 + 200 + 4950 * 4)), 1e-10);
}

static void dimensions_are_the_known_ones(void)
{
	static const size_t stumps[][2] = {{1, 2}, {2, 3},  {3, 4},  {4, 4},
	                                   {5, 5}, {10, 6}, {14, 6}, {100, 9}};
	struct vc_tests tests = {.ordered = 1, .log_subsets = -INFINITY, .classes = 2};

	for (size_t i = 0; i < VC_COUNT(stumps); i++)
		CHECK(vc_dimension_stump(stumps[i][0]) == stumps[i][1]);
	CHECK(vc_dimension_tree(3, &tests) == 4);
	tests.ordered = 2;
	CHECK(vc_dimension_tree(0, &tests) == 1);
	CHECK(vc_dimension_tree(2, &tests) >= 5 && vc_dimension_tree(3, &tests) >= 8);
	for (size_t k = 2; k < 100000; k *= 3) {
		const double h = vc_dimension_tree(k, &tests);

		CHECK(vc_log_growth_tree(h + 1, k, &tests) < (h + 1) * log(2));
		CHECK(vc_log_growth_tree(h, k, &tests) >= h * log(2));
	}
	tests.classes = 3;
	CHECK(isinf(vc_dimension_tree(2, &tests)));
}

static void binomial_bound_is_safe_and_tight(void)
{
	static const double log_deltas[] = {-1e-3, -0.2, -0.7, -3, -20, -700, -7e4};
	struct vc_rng rng = vc_rng_seed(1, "binomial");

	for (size_t trial = 0; trial < 1400; trial++) {
		const size_t n = 1 + (size_t)pow(1e5, vc_rng_uniform(&rng));
		const size_t errors = vc_rng_below(&rng, vc_min_size(n, 300));
		const double log_delta = log_deltas[trial % VC_COUNT(log_deltas)];
		const double p = vc_binomial_bound((double)errors, (double)n, log_delta);

		CHECK(p == 1 || slow_log_tail(errors, n, p) <= log_delta);
		CHECK(slow_log_tail(errors, n, p * (1 - 1e-6)) > log_delta);
	}
	CHECK(vc_binomial_bound(7, 7, -3) == 1 && vc_binomial_bound(3, 7, -INFINITY) == 1);
}

static void binomial_bound_nears_the_normal_law(void)
{
	for (int power = 9; power <= 15; power += 3) {
		const double n = pow(10, power), spread = sqrt(0.09 / n);
		const double z = (vc_binomial_bound(n / 10, n, log(0.05)) - 0.1) / spread;

		CHECK(z > 1.644853 && z < (power < 15 ? 1.6451 : 2));
	}
}

static long double slow_hypergeometric_tail(size_t errors, size_t n, size_t bad)
{
	long double total = 0;

	for (size_t j = bad > 4 * n ? bad - 4 * n : 0; j <= errors && j <= bad; j++)
		total += expl(slow_log_choose(bad, j) + slow_log_choose(5 * n - bad, n - j) -
		              slow_log_choose(5 * n, n));
	return total;
}

static void hypergeometric_bound_matches_a_linear_search(void)
{
	struct vc_rng rng = vc_rng_seed(1, "hypergeometric");

	for (size_t trial = 0; trial < 200; trial++) {
		const size_t n = 1 + vc_rng_below(&rng, 60), errors = vc_rng_below(&rng, n);
		const double growth = 20 * vc_rng_uniform(&rng),
		             delta = 0.01 + 0.9 * vc_rng_uniform(&rng);
		const double bound =
		        vc_hypergeometric_bound((double)errors, (double)n, growth, log(delta));
		size_t bad = 0;

		while (slow_hypergeometric_tail(errors, n, bad) > delta / 4 / exp(growth))
			bad++;
		CHECK(bound == fmax(1, (double)bad - 1 - (double)errors) / (4 * (double)n));
		CHECK(bound <= vc_relative_bound((double)errors, (double)n, growth, log(delta)));
	}
}

static void pacbayes_bound_spends_its_budget(void)
{
	for (int tenths = 1; tenths < 10; tenths++) {
		const double gibbs = tenths / 10.0, q = vc_pacbayes_bound(gibbs, 400, 5, -3) / 2;
		const double spent =
		        gibbs * log(gibbs / q) + (1 - gibbs) * log((1 - gibbs) / (1 - q));

		CHECK(q > gibbs && spent >= (8 + log(40)) / 400);
		CHECK_NEAR(spent, (8 + log(40)) / 400, 1e-11);
	}
	CHECK(vc_pacbayes_bound(0.1, 10, 1e6, -3) == 2 && vc_pacbayes_bound(1, 10, 0, -3) == 2);
}

/* The chance, at a true rate p, of a count whose limit is on the wrong side of p. */
static double chance_of_false_claim(enum vc_metric metric, size_t n, double p, double delta)
{
	double chance = 0;

	for (size_t count = 0; count <= n; count++) {
		const struct vc_claim claim = vc_claim_of(metric, (double)count, (double)n);
		const double limit = vc_claim_limit(claim, log(delta));

		if (claim.side == VC_AT_MOST ? limit < p : limit > p)
			chance += (double)expl(slow_log_choose(n, count) + count * logl(p) +
			                       (n - count) * log1pl(-p));
	}
	return chance;
}

static void claims_fail_at_most_delta_of_the_time_and_nearly_that(void)
{
	for (enum vc_metric metric = VC_METRIC_ERROR; metric <= VC_METRIC_COVERAGE; metric++) {
		double worst = 0;

		for (int i = 1; i < 100; i++)
			worst = fmax(worst, chance_of_false_claim(metric, 30, i / 100.0, 0.05));
		CHECK(worst <= 0.05 && worst > 0.045);
	}
	CHECK(vc_claim_of(VC_METRIC_ALARMS, 1, 2).side == VC_AT_MOST);
	CHECK(vc_claim_of(VC_METRIC_RECALL, 1, 2).side == VC_AT_LEAST);
	CHECK(vc_claim_limit(vc_claim_of(VC_METRIC_PRECISION, 0, 0), -3) == 0);
	CHECK(vc_claim_limit(vc_claim_of(VC_METRIC_ERROR, 0, 0), -3) == 1);
}

static void the_bound_for_groups_is_never_below_the_binomial(void)
{
	for (int errors = 0; errors <= 40; errors++)
		CHECK(vc_hoeffding_bound(errors / 40.0, 40, -5) >=
		      vc_binomial_bound(errors, 40, -5) * (1 - 1e-9));
}

/* From nearly every row distinct to a handful of possible rows, evenly likely or not. */
static void independent_draws_have_no_copies_until_they_are_doubled(void)
{
	enum { ROWS = 3000 };
	static uint64_t hashes[2 * ROWS];
	struct vc_rng rng = vc_rng_seed(1, "repeats");
	size_t false_signs = 0, missed = 0;

	for (size_t trial = 0; trial < 300; trial++) {
		const size_t possible = (size_t)4 << trial % 15, n = ROWS >> trial % 4;

		for (size_t i = 0; i < n; i++)
			hashes[i] = hashes[n + i] = vc_mix(
			        trial << 32 |
			        vc_rng_below(&rng, trial / 60 % 2
			                                   ? possible
			                                   : 1 + vc_rng_below(&rng, possible)));
		false_signs += vc_has_copies(hashes, n);
		missed += possible >= n && !vc_has_copies(hashes, 2 * n);
	}
	CHECK(false_signs == 0);
	CHECK(missed == 0);
}

static bool has_too_many_pairs(const uint64_t *hashes, size_t n)
{
	struct vc_repeats sample;
	struct vc_err err;

	vc_sample_repeats(&sample, hashes, n);
	const int found = vc_too_many_pairs(&sample, hashes, n, &err);

	REQUIRE(found >= 0);
	return found;
}

/* The hardest honest case: evenly likely rows, of which 2 to 8 sqrt(n) occur twice. */
static void pairs_are_too_many_only_where_rows_were_copied(void)
{
	enum { ROWS = 16000, TRIALS = 600 };
	static uint64_t hashes[ROWS];
	struct vc_rng rng = vc_rng_seed(1, "pairs");
	size_t false_signs = 0, missed = 0;

	for (size_t trial = 0; trial < TRIALS; trial++) {
		const size_t n = ROWS >> trial % 5, root = (size_t)sqrt((double)n);

		for (size_t i = 0; i < n; i++)
			hashes[i] = vc_mix(trial << 32 |
			                   vc_rng_below(&rng, n * root / (4 + 2 * (trial % 7))));
		false_signs += has_too_many_pairs(hashes, n);
		for (size_t i = 0; i < n; i++)
			hashes[i] = vc_mix(trial << 32 | i % (n - 5 * root));
		missed += !has_too_many_pairs(hashes, n);
	}
	CHECK(false_signs <= TRIALS / 200);
	CHECK(missed == 0);
}

int main(void)
{
	RUN(sizes_and_degrees_fit_in_one_slot);
	RUN(decimal_weights_add_up_to_at_most_one);
	RUN(kernels_fit_in_one_slot);
	RUN(binomials_and_their_sums_match_pascals_triangle);
	RUN(tree_growth_covers_the_labelings_of_random_points);
	RUN(tree_growth_is_the_stated_sum);
	RUN(dimensions_are_the_known_ones);
	RUN(binomial_bound_is_safe_and_tight);
	RUN(binomial_bound_nears_the_normal_law);
	RUN(hypergeometric_bound_matches_a_linear_search);
	RUN(pacbayes_bound_spends_its_budget);
	RUN(claims_fail_at_most_delta_of_the_time_and_nearly_that);
	RUN(the_bound_for_groups_is_never_below_the_binomial);
	RUN(independent_draws_have_no_copies_until_they_are_doubled);
	RUN(pairs_are_too_many_only_where_rows_were_copied);
	return finish();
}
