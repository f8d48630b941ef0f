#include "numeric/points.h"
#include <math.h>
#include <string.h>

enum {
	SAMPLE_ROWS = 512,
	THIN_COLUMN = 3, /* a dense column is thin if under one row in this many is unusual */
	THIN_KEY = 16,   /* a sparse key is thin if at least one row in this many has it */
};

/* For each dense column, the value of most sampled rows if there is one (Boyer and Moore's vote).
 */
static void find_usual(double *usual, uint32_t *votes, const struct vc_rows *rows, size_t step)
{
	for (size_t i = 0; i < rows->n; i += step) {
		const double *x = rows->x + i * rows->dense;

		for (size_t k = 0; k < rows->dense; k++) {
			usual[k] = votes[k] ? usual[k] : x[k];
			votes[k] += usual[k] == x[k] ? 1 : UINT32_MAX;
		}
	}
}

static void plan_columns(struct vc_feature_plan *plan, const struct vc_kernel *kernel,
                         const struct vc_rows *rows, struct vc_arena *arena)
{
	const size_t step = (rows->n / SAMPLE_ROWS) | 1, sampled = (rows->n + step - 1) / step;
	double *usual = vc_arena_take(arena, rows->dense, sizeof *usual);
	uint32_t *counts = vc_arena_take(arena, rows->dense, sizeof *counts);

	VC_TAKE(arena, plan->columns, rows->dense);
	VC_TAKE(arena, plan->usual, rows->dense);
	if (arena->failed)
		return;
	if (kernel->kind == VC_KERNEL_RBF)
		find_usual(usual, counts, rows, step);
	memset(counts, 0, rows->dense * sizeof *counts);
	for (size_t i = 0; i < rows->n; i += step)
		for (size_t k = 0; k < rows->dense; k++)
			counts[k] += rows->x[i * rows->dense + k] != usual[k];
	for (uint32_t k = 0; k < rows->dense; k++)
		if ((size_t)counts[k] * THIN_COLUMN >= sampled)
			plan->columns[plan->full++] = k;
	for (uint32_t k = 0; k < rows->dense; k++) {
		if ((size_t)counts[k] * THIN_COLUMN >= sampled)
			continue;
		plan->usual[plan->full + plan->thin] = usual[k];
		plan->columns[plan->full + plan->thin++] = k;
	}
}

static void plan_keys(struct vc_feature_plan *plan, const struct vc_rows *rows,
                      struct vc_arena *arena)
{
	if (!rows->sparse || !rows->n)
		return;
	const size_t cells = rows->starts[rows->n], least = rows->n / THIN_KEY + 2;
	uint32_t *counts = vc_arena_take(arena, rows->sparse, sizeof *counts);

	VC_TAKE(arena, plan->keys, cells / least);
	if (arena->failed)
		return;
	for (size_t p = 0; p < cells; p++)
		counts[rows->keys[p]]++;
	for (uint32_t key = 0; key < rows->sparse; key++)
		if (counts[key] >= least)
			plan->keys[plan->key_count++] = key;
	plan->thin += plan->key_count;
}

/* The first of the plan's keys from `low` on that is not below `key`. */
static size_t find_key(const struct vc_feature_plan *plan, size_t low, uint32_t key)
{
	for (size_t high = plan->key_count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (plan->keys[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Add a cell to the open row of `rows`, whose end is at *end. There is room for one too many. */
static void append_if(bool wanted, const struct vc_rows *rows, size_t *end, size_t key,
                      double value)
{
	rows->keys[*end] = (uint32_t)key;
	rows->values[*end] = value;
	*end += wanted;
}

static void arrange_row(struct vc_kernel_points *points, size_t i,
                        const struct vc_feature_plan *plan, const struct vc_rows *rows, size_t row)
{
	const struct vc_rows *common = &points->common, *rare = &points->rare;
	const size_t thin_columns = plan->thin - plan->key_count;
	size_t end = common->starts[i], rare_end = rare->starts[i];

	if (thin_columns) {
		const double *x = rows->x + row * rows->dense;

		for (size_t k = 0; k < plan->full; k++)
			common->x[i * plan->full + k] = x[plan->columns[k]];
		for (size_t k = plan->full; k < rows->dense; k++) {
			const double value = x[plan->columns[k]] - plan->usual[k];

			append_if(value != 0, common, &end, k - plan->full, value);
		}
	}
	for (size_t p = rows->sparse ? rows->starts[row] : 0, place = 0;
	     rows->sparse && p < rows->starts[row + 1]; p++) {
		place = find_key(plan, place, rows->keys[p]);
		const bool thin = place < plan->key_count && plan->keys[place] == rows->keys[p];

		append_if(thin, common, &end, thin_columns + place, rows->values[p]);
		append_if(!thin, rare, &rare_end, rows->keys[p], rows->values[p]);
	}
	common->starts[i + 1] = end;
	rare->starts[i + 1] = rare_end;
	points->longest = vc_max_size(points->longest, end - common->starts[i]);
	for (size_t p = common->starts[i]; p < end; p++)
		points->thin_norms[i] += common->values[p] * common->values[p];
}

static size_t count_unusual(const struct vc_feature_plan *plan, const struct vc_rows *rows,
                            size_t first, size_t count)
{
	size_t cells = 0;

	for (size_t i = first; i < first + count; i++)
		for (size_t k = plan->full; k < rows->dense; k++)
			cells += rows->x[i * rows->dense + plan->columns[k]] != plan->usual[k];
	return cells;
}

static void take_lists(struct vc_rows *rows, size_t cells, struct vc_arena *arena)
{
	VC_TAKE(arena, rows->starts, rows->n + 1);
	VC_TAKE(arena, rows->keys, cells + 1);
	VC_TAKE(arena, rows->values, cells + 1);
}

int vc_points_like(struct vc_kernel_points *points, const struct vc_feature_plan *plan,
                   const struct vc_kernel *kernel, const struct vc_rows *rows, size_t first,
                   size_t count, struct vc_arena *arena, struct vc_err *err)
{
	const size_t sparse_cells =
	        rows->sparse && count ? rows->starts[first + count] - rows->starts[first] : 0;

	*points = (struct vc_kernel_points){
	        .kernel = *kernel,
	        .common = {.n = count, .dense = plan->full, .sparse = plan->thin},
	        .rare = {.n = count, .sparse = rows->sparse}};
	take_lists(&points->common, count_unusual(plan, rows, first, count) + sparse_cells, arena);
	take_lists(&points->rare, sparse_cells, arena);
	VC_TAKE(arena, points->thin_norms, count);
	if (plan->full == rows->dense && rows->x)
		points->common.x = rows->x + first * rows->dense;
	else
		VC_TAKE(arena, points->common.x, count * plan->full);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		arrange_row(points, i, plan, rows, first + i);
	if (points->rare.starts[count] == 0)
		points->rare.sparse = 0;
	return 0;
}

static bool thin_features_cancel(const struct vc_kernel_points *points)
{
	if (points->kernel.kind != VC_KERNEL_RBF)
		return false;
	for (size_t i = 0; i < points->common.n; i++)
		if (!(points->kernel.gamma * points->thin_norms[i] <= VC_NORM_LIMIT))
			return true;
	return false;
}

int vc_points_open(struct vc_kernel_points *points, struct vc_feature_plan *plan,
                   const struct vc_kernel *kernel, const struct vc_rows *rows,
                   struct vc_arena *arena, struct vc_err *err)
{
	*plan = (struct vc_feature_plan){0};
	plan_columns(plan, kernel, rows, arena);
	plan_keys(plan, rows, arena);
	if (arena->failed)
		return vc_fail_memory(err);
	if (vc_points_like(points, plan, kernel, rows, 0, rows->n, arena, err) < 0)
		return -1;
	if (!thin_features_cancel(points))
		return 0;
	*plan = (struct vc_feature_plan){.full = rows->dense};
	return vc_points_like(points, plan, kernel, rows, 0, rows->n, arena, err);
}

int vc_points_centre(struct vc_kernel_points *points, struct vc_arena *arena, struct vc_err *err)
{
	const size_t n = points->common.n, full = points->common.dense;
	const double *x = points->common.x;
	double *centre = vc_arena_take(arena, full, sizeof *centre);

	VC_TAKE(arena, points->scaled, n * full);
	VC_TAKE(arena, points->scaled_norms, n);
	if (arena->failed)
		return vc_fail_memory(err);
	points->scale = sqrt(points->kernel.gamma * M_LOG2E);
	for (size_t i = 0; i < n; i++)
		for (size_t k = 0; k < full; k++)
			centre[k] += x[i * full + k];
	for (size_t k = 0; k < full; k++)
		centre[k] /= (double)n;
	for (size_t i = 0; i < n; i++) {
		double norm = points->thin_norms[i];

		for (size_t k = 0; k < full; k++) {
			const double apart = x[i * full + k] - centre[k];

			norm += apart * apart;
			points->scaled[i * full + k] = (float)(apart * points->scale);
		}
		points->scaled_norms[i] = norm * points->scale * points->scale;
	}
	return 0;
}
