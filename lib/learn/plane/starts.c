#include "learn/plane/starts.h"
#include "base/sort.h"
#include "learn/svm/linear/linear_solver.h"
#include <string.h>

struct axis_cut {
	int64_t errors;
	size_t column; /* 0 for no cut, and j + 1 for x[j] */
	double at;
	bool rising; /* positive above it */
};

static void consider(struct axis_cut *best, struct axis_cut cut, int64_t total)
{
	cut.rising = 2 * cut.errors < total;
	cut.errors = cut.rising ? cut.errors : total - cut.errors;
	if (cut.errors < best->errors)
		*best = cut;
}

static int best_cut(struct axis_cut *best, const struct vc_weighted_points *points, double *values,
                    uint32_t *order, struct vc_err *err)
{
	int64_t total = 0, negatives = 0;

	for (size_t i = 0; i < points->count; i++) {
		total += points->items[i].weight;
		negatives += points->items[i].positive ? 0 : points->items[i].weight;
	}
	consider(best, (struct axis_cut){.errors = negatives}, total);
	for (size_t j = 0; j < points->d; j++) {
		int64_t errors = negatives;

		for (size_t i = 0; i < points->count; i++)
			values[i] = points->items[i].x[j];
		if (vc_sort_order(order, values, points->count, err) < 0)
			return -1;
		for (size_t i = 0; i + 1 < points->count; i++) {
			const struct vc_weighted_point *point = &points->items[order[i]];
			const double low = values[order[i]], high = values[order[i + 1]];

			errors +=
			        point->positive ? (int64_t)point->weight : -(int64_t)point->weight;
			/* The plane itself is negative, so it may pass through the negative side.
			 */
			if (low < high)
				consider(best,
				         (struct axis_cut){errors, j + 1,
				                           2 * errors < total ? low : high, false},
				         total);
		}
	}
	return 0;
}

int vc_plane_from_stump(double *plane, const struct vc_weighted_points *points, struct vc_err *err)
{
	struct axis_cut best = {.errors = INT64_MAX};
	struct vc_arena arena = {0};
	uint32_t *order;
	double *values;
	const int result =
	        VC_TAKE(&arena, values, points->count) && VC_TAKE(&arena, order, points->count)
	                ? best_cut(&best, points, values, order, err)
	                : vc_fail_memory(err);

	memset(plane, 0, (points->d + 1) * sizeof *plane);
	plane[0] = best.rising ? -best.at : best.at;
	plane[best.column] = best.rising ? 1 : -1;
	vc_arena_free(&arena);
	return result;
}

static int solve_svm(struct vc_svm_solution *solution, struct vc_arena *arena,
                     const struct vc_rows *rows, const uint32_t *labels, const struct vc_run *run,
                     struct vc_err *err)
{
	double *target, *cost;
	uint32_t *all;

	if (!VC_TAKE(arena, all, rows->n) || !VC_TAKE(arena, target, rows->n) ||
	    !VC_TAKE(arena, cost, rows->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < rows->n; i++) {
		all[i] = (uint32_t)i;
		target[i] = labels[i] == 1 ? 1 : -1;
		cost[i] = 1;
	}
	const struct vc_svm_problem problem = {
	        .n = rows->n, .rows = all, .target = target, .cost = cost};
	const struct vc_svm_batch batch = {.rows = rows,
	                                   .kernel = {.kind = VC_KERNEL_LINEAR},
	                                   .tolerance = 0.001,
	                                   .problems = &problem,
	                                   .count = 1};

	return vc_svm_solve_linear(solution, &batch, run, err);
}

int vc_plane_from_svm(double *plane, const struct vc_rows *rows, const uint32_t *labels,
                      const struct vc_run *run, struct vc_err *err)
{
	struct vc_svm_solution solution = {0};
	struct vc_arena arena = {0};
	const int result = solve_svm(&solution, &arena, rows, labels, run, err);

	if (result == 0) {
		plane[0] = solution.bias;
		memcpy(plane + 1, solution.w, rows->dense * sizeof *plane);
	}
	vc_arena_free(&solution.arena);
	vc_arena_free(&arena);
	/* Numbers too large for the SVM only leave the search without this start. */
	return result < 0 && err->code == VC_ESYSTEM ? -1 : 0;
}
