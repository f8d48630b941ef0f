/* Every form of the vector scan that this processor has, against the plain search for a stump. */
#include "learn/tree/exact/scan.h"
#include "learn/tree/stump/stump.h"
#include "tree_table.h"

enum { WIDE_COPIES = INT16_MAX / TABLE_ROWS + 1, MOST_ROWS = WIDE_COPIES * TABLE_ROWS };

static uint32_t marks[MOST_ROWS];

static void check_lane(const struct vc_scan *scans, size_t lane, size_t side)
{
	static uint32_t own[MOST_ROWS];
	struct vc_sorted_view part = {0};
	struct vc_stump_room room = {0};
	struct vc_stump stump;
	struct vc_err err;

	for (size_t i = 0; i < scans->view->n; i++)
		own[i] = marks[i] >> lane;
	REQUIRE(vc_view_part(&part, scans->view, own, side == VC_LEFT, &err) == 0);
	vc_view_sort(&part);
	REQUIRE(vc_best_stump(&stump, &part, 0, part.d, &room, &err) == 0);
	for (enum vc_simd_level level = 0; level <= VC_SIMD_AVX512; level++) {
		const struct vc_scan *scan = &scans[level];

		if (!vc_simd_available(level))
			continue;
		CHECK((size_t)scan->rows[side][lane] == part.n);
		CHECK((size_t)scan->leaf[side][lane] == part.n - vc_view_leaf_errors(&part));
		CHECK((size_t)scan->stump[side][lane] == part.n - stump.errors);
	}
	vc_arena_free(&room.arena);
	vc_view_free(&part);
}

static void check_scans(const struct vc_data *data, const struct vc_run *run, struct vc_rng *rng)
{
	struct vc_scan scans[VC_SIMD_AVX512 + 1] = {{0}};
	struct vc_sorted_view view = {0};
	struct vc_arena arena = {0};
	struct vc_err err;

	REQUIRE(vc_view_table(&view, data, run, &err) == 0);
	for (size_t i = 0; i < data->n; i++)
		marks[i] = (uint32_t)vc_rng_next(rng);
	for (enum vc_simd_level level = 0; level <= VC_SIMD_AVX512; level++) {
		scans[level] =
		        (struct vc_scan){.view = &view,
		                         .marks = marks,
		                         .lanes = VC_LANES,
		                         .end = data->d,
		                         .room = vc_arena_take(&arena, vc_scan_room(&view), 1)};
		REQUIRE(scans[level].room);
		if (vc_simd_available(level))
			vc_scan_stumps(&scans[level], level);
	}
	for (size_t lane = 0; lane < VC_LANES; lane++)
		check_lane(scans, lane, vc_rng_below(rng, 2));
	vc_arena_free(&arena);
	vc_view_free(&view);
}

/* Tables of `copies` times the drawn rows, with cuts among few and many values, and with levels. */
static void compare(size_t trials, size_t copies)
{
	static struct tree_table table;
	static uint32_t which[MOST_ROWS], labels[MOST_ROWS];
	struct vc_rng rng = vc_rng_seed(copies, "scans");

	for (size_t trial = 0; trial < trials; trial++) {
		const struct column_shape shape = {trial / 2 % 3 == 0, trial / 6 % 2,
		                                   trial / 2 % 3 == 2 ? 100000 : 7};
		const size_t n = copies > 1 ? TABLE_ROWS : 40 + vc_rng_below(&rng, 200);
		struct vc_arena arena = {0};
		struct vc_column column;
		struct vc_err err;

		draw_table(&table, &rng, n, trial % 2 ? 2 : 3, &shape, 1);
		for (size_t i = 0; i < n * copies; i++) {
			which[i] = (uint32_t)(i % n);
			labels[i] = table.labels[i % n];
		}
		REQUIRE(vc_column_pick(&column, table.x, which, n * copies, &arena, &err) == 0);
		table.data.n = n * copies;
		table.data.x = &column;
		table.data.labels = labels;
		check_scans(&table.data, &table.run, &rng);
		vc_arena_free(&arena);
		free_table(&table);
	}
}

static void narrow_scans_find_the_best_stumps(void)
{
	compare(120, 1);
}

static void wide_scans_find_the_best_stumps(void)
{
	compare(12, WIDE_COPIES);
}

int main(void)
{
	for (enum vc_simd_level level = 0; level <= VC_SIMD_AVX512; level++)
		if (vc_simd_available(level))
			printf("# scan: %s\n", vc_simd_names[level]);
	RUN(narrow_scans_find_the_best_stumps);
	RUN(wide_scans_find_the_best_stumps);
	return finish();
}
