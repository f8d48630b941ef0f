#include "learn/svm/landmark/landmark_values.h"

struct landmark_scratch {
	struct vc_sources sources;
	char *cells;
	double *seeds; /* NULL without rare features */
};

static void *panel_at(const struct vc_landmark_values *values, size_t first)
{
	return values->panels + first * vc_panel_cells(values->points) * values->ops->cell_size;
}

int vc_landmark_values_open(struct vc_landmark_values *values,
                            const struct vc_kernel_points *points, const struct vc_simd_ops *ops,
                            const struct vc_svm_problem *problem, size_t workers,
                            struct vc_err *err)
{
	const size_t m = values->m = problem->landmark_count;
	struct vc_arena *arena = &values->arena;

	values->points = points;
	values->ops = ops;
	/* A little more than is needed, as a power of two would crowd a few cache sets. */
	values->stride = (m + ops->width - 1) / ops->width * ops->width + 16;
	VC_TAKE(arena, values->panels, values->stride * vc_panel_cells(points) * ops->cell_size);
	VC_TAKE(arena, values->scratch, workers);
	for (size_t worker = 0; !arena->failed && worker < workers; worker++) {
		struct landmark_scratch *scratch = &values->scratch[worker];

		scratch->sources = vc_sources_take(points, VC_LANDMARK_GROUP, arena);
		VC_TAKE(arena, scratch->cells, VC_LANDMARK_GROUP * values->stride * ops->cell_size);
		if (points->rare.sparse)
			VC_TAKE(arena, scratch->seeds, VC_LANDMARK_GROUP * values->stride);
	}
	if (arena->failed)
		return vc_fail_memory(err);
	for (uint32_t r = 0; r < VC_LANDMARK_GROUP; r++)
		values->counting[r] = r;
	for (size_t j = 0; j < m; j += ops->width)
		ops->pack_panel(panel_at(values, j), points, problem->landmarks + j,
		                vc_min_size(ops->width, m - j));
	return points->rare.sparse
	               ? vc_postings_build(&values->index, points, problem->landmarks, m, err)
	               : 0;
}

void vc_landmark_values_close(struct vc_landmark_values *values)
{
	vc_postings_free(&values->index);
	vc_arena_free(&values->arena);
}

void vc_landmark_compute(const struct vc_landmark_values *values, size_t worker,
                         const uint32_t *rows, size_t count)
{
	const struct vc_simd_ops *ops = values->ops;
	const struct landmark_scratch *scratch = &values->scratch[worker];
	struct vc_kernel_block block = {&scratch->sources, values->counting, count,
	                                .seed_stride = values->stride};

	for (size_t r = 0; r < count; r++) {
		ops->pack_source(&scratch->sources, r, rows[r]);
		if (scratch->seeds)
			vc_postings_compare(scratch->seeds + r * values->stride, 1, &values->index,
			                    &values->points->rare, rows[r]);
	}
	for (size_t j = 0; j < values->m; j += ops->width) {
		block.panel = panel_at(values, j);
		block.seeds = scratch->seeds ? scratch->seeds + j : NULL;
		ops->values(scratch->cells + j * ops->cell_size, values->stride, &block);
	}
}

const void *vc_landmark_row(const struct vc_landmark_values *values, size_t worker, size_t r)
{
	return values->scratch[worker].cells + r * values->stride * values->ops->cell_size;
}
