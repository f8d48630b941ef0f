/* Stumps, exact trees and dyadic trees against plain enumeration, on small tables full of ties. */
#include "learn/tree/exact/exact.h"
#include "base/rng.h"
#include "check.h"
#include "feature/pilot.h"
#include "learn/tree/dyadic/dyadic.h"
#include "learn/tree/exact/branch_and_bound.h"
#include "learn/tree/stump/stump_learner.h"
#include <string.h>

enum { ROWS = 64, COLUMNS = 4, CLASSES = 70, LEVELS = 7, SIZES = 8, TESTS = 1024, MEMOS = 1 << 14 };

struct table {
	struct vc_data data;
	struct vc_column columns[COLUMNS];
	double values[COLUMNS][ROWS];
	uint32_t codes[COLUMNS][ROWS], labels[ROWS];
	struct vc_dict levels, classes;
	uint64_t of_class[CLASSES]; /* sets of rows are bit masks */
	size_t used_classes;
};

struct shape {
	size_t rows, columns, values;
	bool text;
};

/* The fewest errors for each number of splits. */
struct curve {
	int errors[SIZES];
};

struct oracle {
	const struct table *table;
	uint64_t tests[TESTS];
	size_t count;
	struct memo {
		uint64_t rows;
		size_t depth;
		struct curve curve;
	} memos[MEMOS];
};

static void name_items(struct vc_dict *dict, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char name[] = {(char)('a' + i / 26), (char)('a' + i % 26), 0};

		REQUIRE(vc_dict_add(dict, vc_span_of(name)) == i);
	}
}

static void draw_column(struct table *table, size_t j, struct shape shape, struct vc_rng *rng)
{
	const bool text = shape.text && vc_rng_below(rng, 3) == 0,
	           holed = vc_rng_below(rng, 3) == 0;
	const bool skewed = vc_rng_below(rng, 3) == 0;
	const size_t values = 1 + vc_rng_below(rng, text ? LEVELS : shape.values);
	struct vc_column *column = &table->columns[j];

	*column = (struct vc_column){.name = "x", .type = text ? VC_TEXT : VC_NUMBER};
	column->levels = text ? &table->levels : NULL;
	column->values = text ? NULL : table->values[j];
	column->codes = text ? table->codes[j] : NULL;
	for (size_t i = 0; i < table->data.n; i++) {
		const bool missing = holed && vc_rng_below(rng, 5) == 0;
		const size_t value =
		        skewed && vc_rng_below(rng, 2) ? values / 2 : vc_rng_below(rng, values);

		table->values[j][i] = missing ? NAN : (double)value;
		table->codes[j][i] = missing ? VC_MISSING : (uint32_t)value;
		column->missing += missing;
	}
}

/* Some tables list more classes than the vector scan takes with text, and use a few of them. */
static void draw_table(struct table *table, struct shape shape, struct vc_rng *rng)
{
	const size_t n = 2 + vc_rng_below(rng, shape.rows - 1),
	             d = 1 + vc_rng_below(rng, shape.columns);
	const size_t classes = vc_rng_below(rng, 2) ? 2 : 3 + vc_rng_below(rng, 3);
	const size_t noise = 1 + vc_rng_below(rng, 4);

	*table = (struct table){.used_classes = classes};
	name_items(&table->levels, LEVELS);
	name_items(&table->classes, vc_rng_below(rng, 10) ? classes : CLASSES);
	table->data = (struct vc_data){.n = n,
	                               .d = d,
	                               .all_count = d,
	                               .x = table->columns,
	                               .target.classes = &table->classes,
	                               .labels = table->labels};
	for (size_t j = 0; j < d; j++)
		draw_column(table, j, shape, rng);
	for (size_t i = 0; i < n; i++) {
		const size_t rule =
		        (size_t)table->codes[0][i] * 3 / shape.values + table->codes[d - 1][i] / 2;

		table->labels[i] =
		        (uint32_t)((vc_rng_below(rng, noise) ? rule : vc_rng_next(rng)) % classes);
		table->of_class[table->labels[i]] |= UINT64_C(1) << i;
	}
}

static void free_table(struct table *table)
{
	vc_dict_free(&table->levels);
	vc_dict_free(&table->classes);
}

static uint64_t all_rows(const struct table *table)
{
	return table->data.n < ROWS ? (UINT64_C(1) << table->data.n) - 1 : UINT64_MAX;
}

static uint64_t rows_until(const struct table *table, size_t j, double cut)
{
	uint64_t rows = 0;

	for (size_t i = 0; i < table->data.n; i++)
		rows |= (uint64_t)(table->values[j][i] <= cut) << i;
	return rows;
}

static uint64_t rows_among(const struct table *table, size_t j, size_t subset)
{
	uint64_t rows = 0;

	for (size_t i = 0; i < table->data.n; i++)
		rows |= (uint64_t)(table->codes[j][i] != VC_MISSING &&
		                   subset >> table->codes[j][i] & 1)
		        << i;
	return rows;
}

static void add_test(struct oracle *oracle, uint64_t left)
{
	for (size_t i = 0; i < oracle->count; i++)
		if (oracle->tests[i] == left ||
		    oracle->tests[i] == (left ^ all_rows(oracle->table)))
			return;
	oracle->tests[oracle->count++] = left;
}

/* Every test on columns first..end-1, with missing cells on either side. */
static void list_tests(struct oracle *oracle, const struct table *table, size_t first, size_t end)
{
	memset(oracle, 0, sizeof *oracle);
	oracle->table = table;
	for (size_t j = first; j < end; j++) {
		const bool text = table->columns[j].type == VC_TEXT;
		const uint64_t missing = all_rows(table) ^ rows_until(table, j, INFINITY);

		for (size_t i = 0; i < (text ? 1U << LEVELS : table->data.n); i++) {
			const uint64_t left = text ? rows_among(table, j, i)
			                           : rows_until(table, j, table->values[j][i]);

			add_test(oracle, left);
			add_test(oracle, left | missing);
		}
	}
}

static struct curve leaf_curve(const struct table *table, uint64_t rows)
{
	struct curve curve;
	int most = 0;

	for (size_t label = 0; label < table->used_classes; label++)
		most = vc_max_int(most, __builtin_popcountll(rows & table->of_class[label]));
	for (size_t k = 0; k < SIZES; k++)
		curve.errors[k] = __builtin_popcountll(rows) - most;
	return curve;
}

static void lower_curve(struct curve *best, struct curve left, struct curve right)
{
	for (size_t k = 1; k < SIZES; k++)
		for (size_t i = 0; i < k; i++)
			best->errors[k] = vc_min_int(best->errors[k],
			                             left.errors[i] + right.errors[k - 1 - i]);
}

static struct curve enumerate(struct oracle *oracle, uint64_t rows, size_t depth)
{
	struct memo *memo = &oracle->memos[vc_mix(rows + vc_mix(depth)) % MEMOS];
	struct curve best = leaf_curve(oracle->table, rows);

	if (depth == 0 || best.errors[0] == 0)
		return best;
	if (memo->rows == rows && memo->depth == depth)
		return memo->curve;
	for (const uint64_t *test = oracle->tests; test < oracle->tests + oracle->count; test++)
		if ((rows & *test) && (rows & ~*test))
			lower_curve(&best, enumerate(oracle, rows & *test, depth - 1),
			            enumerate(oracle, rows & ~*test, depth - 1));
	*memo = (struct memo){rows, depth, best};
	return best;
}

static size_t depth_below(const struct vc_tree *tree, uint32_t node)
{
	const struct vc_node *test = &tree->nodes[node];

	return test->left ? 1 + vc_max_size(depth_below(tree, test->left),
	                                    depth_below(tree, test->right))
	                  : 0;
}

/* The tree is in its class, makes the `wanted` errors, and says that they are the fewest. */
static void check_fit(const struct vc_fit *fit, const struct table *table, size_t depth, size_t k,
                      int wanted)
{
	const struct vc_tree *tree = &fit->model.tree;
	const char *proof = strstr(vc_buf_string(&fit->evidence), "optimal=yes,floor=");
	int errors = 0;

	for (size_t i = 0; i < table->data.n; i++)
		errors += tree->nodes[vc_tree_leaf(tree, table->columns, i)].label !=
		          table->labels[i];
	CHECK_NEAR(errors, wanted, 0);
	CHECK(tree->count <= 2 * k + 1 && depth_below(tree, 0) <= depth);
	CHECK(proof && strtol(proof + strlen("optimal=yes,floor="), NULL, 10) == wanted);
}

static struct oracle oracle;
static const struct vc_run quiet;

static void stumps_match_enumeration(void)
{
	struct vc_rng rng = vc_rng_seed(1, "stumps");
	struct table table;
	struct vc_err err;

	for (int round = 0; round < 600; round++) {
		struct vc_stump_params params = {.each_feature = round % 2};
		const struct vc_learner *learner = vc_stump_learner(&params);
		const struct vc_task task = {.data = &table.data, .run = &quiet};
		struct vc_fits fits = {0};

		draw_table(&table, (struct shape){40, COLUMNS, 8, true}, &rng);
		REQUIRE(learner->fit(learner, &task, &fits, &err) == 0);
		REQUIRE(fits.count == (params.each_feature ? table.data.d : 1));
		for (size_t j = 0; j < fits.count; j++) {
			list_tests(&oracle, &table, j, params.each_feature ? j + 1 : table.data.d);
			check_fit(&fits.items[j], &table, 1, 1,
			          enumerate(&oracle, all_rows(&table), 1).errors[1]);
		}
		vc_fits_free(&fits);
		free_table(&table);
	}
}

/* Rounds take turns among the vector paths that this processor has. */
static void compare_ladders(struct shape shape, size_t depth, size_t sizes, int rounds)
{
	static const double ks[SIZES] = {0, 1, 2, 3, 4, 5, 6, 7};
	const struct vc_tree_params params = {
	        .exact = true, .k = {ks, sizes}, .depth = depth, .min_leaf = 1};
	struct vc_rng rng = vc_rng_seed(depth, "exact");
	struct table table;
	const struct vc_task task = {.data = &table.data, .run = &quiet};
	struct vc_err err;

	for (int round = 0; round < rounds; round++) {
		struct vc_fits fits = {0};

		REQUIRE(setenv("VCKIT_SIMD", vc_simd_names[round % (VC_SIMD_AVX512 + 1)], 1) == 0);
		draw_table(&table, shape, &rng);
		list_tests(&oracle, &table, 0, table.data.d);
		const struct curve best =
		        enumerate(&oracle, all_rows(&table), vc_min_size(depth, sizes - 1));

		REQUIRE(vc_fit_exact_trees(&params, &task, &fits, &err) == 0 &&
		        fits.count == sizes);
		for (size_t k = 0; k < sizes; k++)
			check_fit(&fits.items[k], &table, depth, k, best.errors[k]);
		vc_fits_free(&fits);
		free_table(&table);
	}
}

static void depth_two_matches_enumeration(void)
{
	compare_ladders((struct shape){ROWS, COLUMNS, 40, true}, 2, 4, 600);
}

static void depth_three_matches_enumeration(void)
{
	compare_ladders((struct shape){ROWS, 3, 24, true}, 3, SIZES, 300);
}

static void any_depth_matches_enumeration(void)
{
	compare_ladders((struct shape){22, 3, 6, true}, VC_ANY_DEPTH, SIZES, 300);
}

/* Search again and again with more steps and more insistence, each time with what is cached, until
 * the tree is proven. Gives a digest of all the outcomes. */
static uint64_t search_in_stages(const struct table *table, size_t splits, uint32_t least,
                                 const struct vc_run *run, int *unproven)
{
	struct vc_search_goal goal = {.depth = 3, .splits = splits, .target = ROWS};
	struct vc_best_subtree outcome = {.errors = VC_NONE};
	struct vc_sorted_view view = {0};
	struct vc_search search;
	struct vc_err err;
	uint64_t digest = 0;

	REQUIRE(vc_view_table(&view, &table->data, run, &err) == 0 &&
	        vc_view_find_twins(&view, &err) == 0 &&
	        vc_search_open(&search, &view, run, &err) == 0);
	search.patience = 1;
	for (uint64_t steps = 1; outcome.floor < outcome.errors && steps < UINT32_MAX;
	     steps += steps / 2 + 1) {
		goal.insistence += steps > 1000000;
		vc_search_allow(&search, steps, INFINITY);
		REQUIRE(vc_searcher_solve(&search.lead, &view, 0, goal, &outcome, &err) == 0);
		CHECK(outcome.floor <= least && least <= outcome.errors);
		*unproven += outcome.floor < outcome.errors;
		digest = vc_mix(digest + search.lead.spent) + outcome.floor;
		for (size_t i = 0; i < outcome.count; i++)
			digest = vc_mix(digest + outcome.plan[i].choice) + outcome.plan[i].feature;
	}
	CHECK(outcome.floor == least && outcome.errors == least);
	vc_search_close(&search);
	vc_view_free(&view);
	return digest;
}

static void a_short_search_keeps_a_true_floor_with_any_threads(void)
{
	struct vc_rng rng = vc_rng_seed(1, "short");
	struct vc_run threads = {0};
	struct table table;
	struct vc_err err;
	int unproven = 0;

	REQUIRE(vc_pool_open(&threads.pool, 3, &err) == 0);
	for (int round = 0; round < 200; round++) {
		const size_t splits = 3 + vc_rng_below(&rng, 5);

		draw_table(&table, (struct shape){ROWS, 3, 16, true}, &rng);
		list_tests(&oracle, &table, 0, table.data.d);
		const uint32_t least =
		        (uint32_t)enumerate(&oracle, all_rows(&table), 3).errors[splits];
		const uint64_t digest = search_in_stages(&table, splits, least, &quiet, &unproven);

		if (round % 4 == 0)
			CHECK(search_in_stages(&table, splits, least, &threads, &unproven) ==
			      digest);
		free_table(&table);
	}
	vc_pool_close(threads.pool);
	CHECK(unproven > 1000);
}

struct box {
	double low[COLUMNS], high[COLUMNS];
	uint64_t blanks[COLUMNS]; /* the rows that have one, if the pilot has none */
	uint64_t pilot[COLUMNS];  /* its rows that the cuts on this column alone let through */
};

static struct curve enumerate_halves(const struct table *table, uint64_t rows, struct box box,
                                     size_t depth)
{
	struct curve best = leaf_curve(table, rows);

	for (size_t j = 0; depth > 0 && j < table->data.d; j++) {
		struct box left = box, right = box;

		if (box.low[j] > box.high[j])
			continue;
		left.high[j] = right.low[j] = (box.low[j] + box.high[j]) / 2;
		uint64_t below = rows_until(table, j, left.high[j]);

		left.pilot[j] &= below;
		right.pilot[j] &= ~below;
		if (__builtin_popcountll(left.pilot[j]) > __builtin_popcountll(right.pilot[j]))
			below |= box.blanks[j];

		lower_curve(&best, enumerate_halves(table, rows & below, left, depth - 1),
		            enumerate_halves(table, rows & ~below, right, depth - 1));
	}
	return best;
}

static struct box pilot_box(const struct table *table)
{
	struct vc_arena arena = {0};
	struct vc_pilot pilot;
	struct vc_err err;
	struct box box = {0};

	REQUIRE(vc_pilot_draw(&pilot, table->data.n, &arena, &err) == 0);
	for (size_t j = 0; j < table->data.d; j++) {
		box.low[j] = INFINITY;
		box.high[j] = -INFINITY;
		for (size_t i = 0; i < table->data.n; i++) {
			box.low[j] = fmin(box.low[j], pilot.member[i] ? table->values[j][i] : NAN);
			box.high[j] =
			        fmax(box.high[j], pilot.member[i] ? table->values[j][i] : NAN);
			box.pilot[j] |= (uint64_t)pilot.member[i] << i;
		}
		box.blanks[j] = all_rows(table) ^ rows_until(table, j, INFINITY);
		if (box.blanks[j] & box.pilot[j])
			box.blanks[j] = 0;
	}
	vc_arena_free(&arena);
	return box;
}

static void dyadic_trees_match_enumeration(void)
{
	static const double ks[SIZES] = {0, 1, 2, 3, 4, 5, 6, 7};
	struct vc_rng rng = vc_rng_seed(1, "dyadic");
	struct table table;
	const struct vc_task task = {.data = &table.data, .run = &quiet};
	struct vc_err err;

	for (size_t round = 0; round < 420; round++) {
		const struct vc_tree_params params = {
		        .dyadic = true, .k = {ks, SIZES}, .depth = round % 6, .min_leaf = 1};
		struct vc_fits fits = {0};

		draw_table(&table, (struct shape){ROWS, 3, 17, false}, &rng);
		const struct curve best =
		        enumerate_halves(&table, all_rows(&table), pilot_box(&table), params.depth);

		REQUIRE(vc_fit_dyadic_trees(&params, &task, &fits, &err) == 0 &&
		        fits.count == SIZES);
		for (size_t k = 0; k < SIZES; k++)
			check_fit(&fits.items[k], &table, params.depth, k, best.errors[k]);
		vc_fits_free(&fits);
		free_table(&table);
	}
}

int main(void)
{
	RUN(stumps_match_enumeration);
	RUN(depth_two_matches_enumeration);
	RUN(depth_three_matches_enumeration);
	RUN(any_depth_matches_enumeration);
	RUN(a_short_search_keeps_a_true_floor_with_any_threads);
	RUN(dyadic_trees_match_enumeration);
	return finish();
}
