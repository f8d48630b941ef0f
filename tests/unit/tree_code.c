/* The tree codes must be codes: their weights add up to at most 1, whatever the counted rows are.
 */
#include "learn/tree/mdl/mdl.h"
#include "tree_table.h"

enum { SPLITS_MAX = 3, TESTS_MAX = 64 };

/* A tree that is being filled in, in preorder. */
struct census {
	struct vc_walk walk;
	struct vc_coded_test tests[TESTS_MAX];
	size_t test_count, splits_max;
	struct vc_search_tree nodes[2 * SPLITS_MAX + 1];
	double weights[SPLITS_MAX + 1];
};

static void list_tests(struct census *census, const struct vc_codebook *codebook)
{
	for (uint32_t f = 0; f < codebook->feature_count; f++) {
		const struct vc_coded_feature *feature = &codebook->features[f];

		for (uint32_t t = 0; t < (feature->ordered ? feature->count : 1U << feature->count);
		     t++) {
			REQUIRE(census->test_count < TESTS_MAX);
			census->tests[census->test_count++] =
			        feature->ordered ? (struct vc_coded_test){f, .cut = t}
			                         : (struct vc_coded_test){f, .levels = {t}};
		}
	}
}

/* Nodes from `next` up to `count` are still undecided. */
static void enumerate(struct census *census, size_t next, size_t count)
{
	REQUIRE(next <= count && count <= VC_COUNT(census->nodes));
	if (next == count) {
		census->weights[count / 2] +=
		        exp2(-vc_search_tree_bits(&census->walk, census->nodes));
		return;
	}
	for (uint32_t label = 0; label < census->walk.codebook->classes; label++) {
		census->nodes[next] = (struct vc_search_tree){.label = label};
		enumerate(census, next + 1, count);
	}
	for (size_t t = 0; count / 2 < census->splits_max && t < census->test_count; t++) {
		census->nodes[next] = (struct vc_search_tree){
		        &census->nodes[count], &census->nodes[count + 1], .test = census->tests[t]};
		enumerate(census, next + 1, count + 2);
	}
}

static void weigh_all_trees(struct census *census, const struct tree_table *table, bool guided,
                            size_t splits_max)
{
	struct vc_codebook codebook;
	struct vc_pilot pilot;
	struct vc_arena arena = {0};
	struct vc_err err;

	*census = (struct census){.splits_max = splits_max};
	REQUIRE(vc_pilot_draw(&pilot, table->data.n, &arena, &err) == 0);
	REQUIRE(vc_codebook_open(&codebook, &table->data, &pilot, guided, &table->run, &err) == 0);
	REQUIRE(vc_walk_open(&census->walk, &codebook, false, &err) == 0);
	list_tests(census, &codebook);
	enumerate(census, 0, 1);
	vc_arena_free(&census->walk.arena);
	vc_arena_free(&codebook.arena);
	vc_arena_free(&arena);
}

static void draw_case(struct tree_table *table, size_t trial, size_t values)
{
	struct vc_rng rng = vc_rng_seed(trial, "code");
	const struct column_shape shapes[] = {
	        {false, trial % 2, values + 1}, {true, trial % 3 == 0, values}, {false, false, 2}};

	draw_table(table, &rng, trial % 5 ? 30 + 7 * trial : 6, 2 + trial / 2 % 2, shapes,
	           2 + trial % 4 / 3);
}

static void the_weights_of_each_size_add_up_to_at_most_one(void)
{
	static struct tree_table table;
	static struct census census;

	for (size_t trial = 0; trial < 48; trial++) {
		const bool guided = trial % 8 != 7, deep = trial == 4 || trial == 8;

		draw_case(&table, trial, deep ? 2 : 3);
		weigh_all_trees(&census, &table, guided, deep ? 3 : 2);
		for (size_t k = 0; k <= census.splits_max; k++)
			CHECK(census.weights[k] <= 1 + 1e-9);
		CHECK(census.weights[0] > 0.9);
		CHECK(census.weights[1] > 0.4 || table.data.n < 10);
		free_table(&table);
	}
}

/* Every subset of three columns is a code of its own, and they share one slot. */
static void the_guided_codes_of_all_subsets_of_columns_add_up_to_at_most_one(void)
{
	static struct tree_table table;
	static struct census census;
	double total = 0;

	draw_case(&table, 3, 2);
	for (unsigned subset = 1; subset < 1 << TABLE_COLUMNS; subset++) {
		struct vc_column used[TABLE_COLUMNS];

		table.data.x = used;
		table.data.d = 0;
		for (size_t j = 0; j < TABLE_COLUMNS; j++)
			if (subset >> j & 1)
				used[table.data.d++] = table.x[j];
		weigh_all_trees(&census, &table, true, 0);
		total += census.weights[0];
	}
	CHECK(total <= 1 + 1e-9);
	CHECK(total > 0.95);
	free_table(&table);
}

static void counted_rows_have_no_say_in_the_code(void)
{
	static struct tree_table table;
	static struct census before, after;

	for (size_t trial = 1; trial < 13; trial++) {
		struct vc_pilot pilot;
		struct vc_arena arena = {0};
		struct vc_err err;

		draw_case(&table, trial, 3);
		weigh_all_trees(&before, &table, trial % 4, 2);
		REQUIRE(vc_pilot_draw(&pilot, table.data.n, &arena, &err) == 0);
		for (size_t i = 0; i < table.data.n; i++)
			if (!pilot.member[i]) {
				table.values[0][i] = i % 3 ? (double)i / 7 : NAN;
				table.codes[1][i] = i % 2 ? 0 : VC_MISSING;
				table.labels[i] = 1;
			}
		weigh_all_trees(&after, &table, trial % 4, 2);
		for (size_t k = 0; k <= 2; k++)
			CHECK(before.weights[k] == after.weights[k]);
		vc_arena_free(&arena);
		free_table(&table);
	}
}

static void the_pilot_has_its_stated_size_and_is_spread_evenly(void)
{
	static const size_t SIZES[][2] = {{1, 1}, {2, 1}, {150, 38}, {640, 64}, {32561, 1018}};

	for (size_t s = 0; s < VC_COUNT(SIZES); s++) {
		const size_t n = SIZES[s][0];
		struct vc_arena arena = {0};
		struct vc_pilot pilot;
		struct vc_err err;
		size_t members = 0, early = 0;

		REQUIRE(vc_pilot_draw(&pilot, n, &arena, &err) == 0);
		for (size_t i = 0; i < n; i++) {
			members += pilot.member[i];
			early += pilot.member[i] && i < n / 2;
		}
		CHECK(members == SIZES[s][1] && pilot.count == members);
		CHECK_NEAR((double)early, (double)members / 2, 2 * sqrt((double)members));
		vc_arena_free(&arena);
	}
}

int main(void)
{
	RUN(the_weights_of_each_size_add_up_to_at_most_one);
	RUN(the_guided_codes_of_all_subsets_of_columns_add_up_to_at_most_one);
	RUN(counted_rows_have_no_say_in_the_code);
	RUN(the_pilot_has_its_stated_size_and_is_spread_evenly);
	return finish();
}
