/* vc_basis of kernel.h: the vectors are panels, which groups of rows meet as sources. */
#include "numeric/kernel.h"
#include "numeric/postings.h"
#include "numeric/simd/ops.h"
#include <stdlib.h>
#include <string.h>

enum { GROUP = 48 }; /* rows that meet each panel together */

struct vc_basis {
	const struct vc_simd_ops *ops;
	struct vc_feature_plan plan;
	struct vc_kernel_points points;
	struct vc_postings index;
	uint32_t *counting; /* 0, 1, 2... for the vectors or a group, whichever is longer */
	double *panels;
	struct vc_arena arena;
};

static int lay_out(struct vc_basis *basis, const struct vc_kernel *kernel,
                   const struct vc_rows *vectors, struct vc_err *err)
{
	const size_t n = vectors->n, width = basis->ops->width;

	if (vc_points_open(&basis->points, &basis->plan, kernel, vectors, &basis->arena, err) < 0)
		return -1;
	const size_t cells = vc_panel_cells(&basis->points);

	VC_TAKE(&basis->arena, basis->counting, n + GROUP);
	VC_TAKE(&basis->arena, basis->panels, (n + width - 1) / width * width * cells);
	if (basis->arena.failed)
		return vc_fail_memory(err);
	for (size_t j = 0; j < n + GROUP; j++)
		basis->counting[j] = (uint32_t)j;
	for (size_t j = 0; j < n; j += width)
		basis->ops->pack_panel(basis->panels + j * cells, &basis->points,
		                       basis->counting + j, vc_min_size(width, n - j));
	return vc_postings_build(&basis->index, &basis->points, basis->counting,
	                         vectors->sparse ? n : 0, err);
}

int vc_basis_open(struct vc_basis **basis, const struct vc_kernel *kernel,
                  const struct vc_rows *vectors, struct vc_err *err)
{
	if (!VC_NEW(*basis, 1))
		return vc_fail_memory(err);
	(*basis)->ops = vc_simd_double();
	if (lay_out(*basis, kernel, vectors, err) == 0)
		return 0;
	vc_basis_close(*basis);
	*basis = NULL;
	return -1;
}

/* The last panel may be wider than what is left of `out`, so it goes through a copy. */
static void compute_last_panel(double *out, size_t stride, size_t columns,
                               const struct vc_basis *basis, struct vc_kernel_block block)
{
	double copy[GROUP][VC_WIDTH_MAX / 2] = {0};

	for (size_t r = 0; block.seeds && r < block.count; r++)
		memcpy(copy[r], out + r * stride, columns * sizeof *out);
	block.seeds = block.seeds ? copy[0] : NULL;
	block.seed_stride = VC_COUNT(copy[0]);
	basis->ops->values(copy, VC_COUNT(copy[0]), &block);
	for (size_t r = 0; r < block.count; r++)
		memcpy(out + r * stride, copy[r], columns * sizeof *out);
}

static void compute_group(double *out, const struct vc_basis *basis,
                          const struct vc_sources *sources, size_t first, size_t count)
{
	const size_t n = basis->points.common.n, width = basis->ops->width;
	const bool seeded =
	        basis->index.count && (basis->points.rare.sparse || sources->points->rare.sparse);
	struct vc_kernel_block block = {sources, basis->counting, count, .seed_stride = n};

	for (size_t r = 0; r < count; r++) {
		basis->ops->pack_source(sources, r, first + r);
		if (seeded)
			vc_postings_compare(out + r * n, 1, &basis->index, &sources->points->rare,
			                    first + r);
	}
	for (size_t j = 0; j < n; j += width) {
		block.panel = basis->panels + j * vc_panel_cells(&basis->points);
		block.seeds = seeded ? out + j : NULL;
		if (j + width <= n)
			basis->ops->values(out + j, n, &block);
		else
			compute_last_panel(out + j, n, n - j, basis, block);
	}
}

static int compute_values(double *out, const struct vc_basis *basis,
                          const struct vc_kernel_points *points, struct vc_arena *arena,
                          struct vc_err *err)
{
	const size_t count = points->common.n, group = vc_min_size(count, GROUP);
	const struct vc_sources sources = vc_sources_take(points, group, arena);

	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < count; i += GROUP)
		compute_group(out + i * basis->points.common.n, basis, &sources, i,
		              vc_min_size(GROUP, count - i));
	return 0;
}

int vc_basis_values(double *out, const struct vc_basis *basis, const struct vc_rows *rows,
                    size_t first, size_t count, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_kernel_points points;

	if (!count || !basis->points.common.n)
		return 0;
	int status = vc_points_like(&points, &basis->plan, &basis->points.kernel, rows, first,
	                            count, &arena, err);

	if (status == 0)
		status = compute_values(out, basis, &points, &arena, err);
	vc_arena_free(&arena);
	return status;
}

void vc_basis_close(struct vc_basis *basis)
{
	if (!basis)
		return;
	vc_postings_free(&basis->index);
	vc_arena_free(&basis->arena);
	free(basis);
}
