#include "numeric/expansion.h"
#include "numeric/postings.h"
#include "numeric/simd/ops.h"
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 86 * VC_SUM_RUN }; /* vectors that share an index of their rare features */

struct vc_expansion {
	const struct vc_simd_ops *ops;
	const double *weights;
	struct vc_feature_plan plan;
	struct vc_kernel_points points;
	struct vc_sources sources;
	uint32_t *counting; /* 0, 1, 2... */
	struct vc_postings *indexes;
	size_t index_count; /* 0 without a sparse part */
	struct vc_arena arena;
};

static int lay_out(struct vc_expansion *expansion, const struct vc_kernel *kernel,
                   const struct vc_rows *vectors, struct vc_err *err)
{
	struct vc_arena *arena = &expansion->arena;
	const size_t n = vectors->n, chunks = vectors->sparse ? (n + CHUNK - 1) / CHUNK : 0;

	if (vc_points_open(&expansion->points, &expansion->plan, kernel, vectors, arena, err) < 0)
		return -1;
	expansion->sources = vc_sources_take(&expansion->points, n, arena);
	VC_TAKE(arena, expansion->counting, n);
	VC_TAKE(arena, expansion->indexes, chunks);
	if (arena->failed)
		return vc_fail_memory(err);
	for (uint32_t j = 0; j < n; j++) {
		expansion->counting[j] = j;
		expansion->ops->pack_source(&expansion->sources, j, j);
	}
	expansion->index_count = chunks;
	for (size_t c = 0; c < chunks; c++)
		if (vc_postings_build(&expansion->indexes[c], &expansion->points,
		                      expansion->counting + c * CHUNK,
		                      vc_min_size(CHUNK, n - c * CHUNK), err) < 0)
			return -1;
	return 0;
}

int vc_expansion_open(struct vc_expansion **expansion, const struct vc_kernel *kernel,
                      const struct vc_rows *vectors, const double *weights, struct vc_err *err)
{
	if (!VC_NEW(*expansion, 1))
		return vc_fail_memory(err);
	(*expansion)->ops = vc_simd_double();
	(*expansion)->weights = weights;
	if (lay_out(*expansion, kernel, vectors, err) == 0)
		return 0;
	vc_expansion_close(*expansion);
	*expansion = NULL;
	return -1;
}

/* The sums of one panel of points, from `first` on. */
static void sum_panel(double *out, const struct vc_expansion *expansion,
                      const struct vc_kernel_points *points, size_t first, double *panel,
                      double *seeds)
{
	const size_t n = expansion->points.common.n;
	const size_t columns = vc_min_size(expansion->ops->width, points->common.n - first);
	_Alignas(64) double sums[VC_WIDTH_MAX] = {0};
	uint32_t which[VC_WIDTH_MAX];

	for (size_t c = 0; c < columns; c++)
		which[c] = (uint32_t)(first + c);
	expansion->ops->pack_panel(panel, points, which, columns);
	for (size_t j = 0; j < n; j += CHUNK) {
		const struct vc_kernel_block block = {&expansion->sources,
		                                      expansion->counting + j,
		                                      vc_min_size(CHUNK, n - j),
		                                      panel,
		                                      seeds,
		                                      VC_SEED_STRIDE};

		for (size_t c = 0; seeds && c < columns; c++)
			vc_postings_compare(seeds + c, VC_SEED_STRIDE,
			                    &expansion->indexes[j / CHUNK], &points->rare,
			                    first + c);
		expansion->ops->sums(sums, expansion->weights + j, &block);
	}
	memcpy(out + first, sums, columns * sizeof *out);
}

static int sum_rows(double *out, const struct vc_expansion *expansion, const struct vc_rows *rows,
                    struct vc_arena *arena, struct vc_err *err)
{
	const size_t width = expansion->ops->width;
	struct vc_kernel_points points;
	double *panel, *seeds = NULL;

	if (vc_points_like(&points, &expansion->plan, &expansion->points.kernel, rows, 0, rows->n,
	                   arena, err) < 0)
		return -1;
	VC_TAKE(arena, panel, width * vc_panel_cells(&points));
	if (expansion->index_count && (points.rare.sparse || expansion->points.rare.sparse))
		VC_TAKE(arena, seeds,
		        vc_min_size(CHUNK, expansion->points.common.n) * VC_SEED_STRIDE);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t first = 0; first < rows->n; first += width)
		sum_panel(out, expansion, &points, first, panel, seeds);
	return 0;
}

int vc_expansion_sums(double *out, const struct vc_expansion *expansion, const struct vc_rows *rows,
                      struct vc_err *err)
{
	struct vc_arena arena = {0};
	const int status = sum_rows(out, expansion, rows, &arena, err);

	vc_arena_free(&arena);
	return status;
}

void vc_expansion_close(struct vc_expansion *expansion)
{
	if (!expansion)
		return;
	for (size_t c = 0; c < expansion->index_count; c++)
		vc_postings_free(&expansion->indexes[c]);
	vc_arena_free(&expansion->arena);
	free(expansion);
}
