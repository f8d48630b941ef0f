/* The vector code, behind one interface. It is written once (vector.h, tiles.h, steps.h, gemm.h)
 * and compiled for each instruction set in single and in double precision.
 *
 * A `cell` is a float or a double, as the table of operations says; arrays of cells are untyped
 * here and start on a multiple of 64 bytes. Kernel values are computed between `sources`, which
 * are stored row by row, and `panels`, each of which holds `width` points feature by feature. */
#ifndef VC_NUMERIC_SIMD_OPS_H
#define VC_NUMERIC_SIMD_OPS_H
#include "numeric/matrix.h"
#include "numeric/points.h"
#include "numeric/simd/level.h"

enum {
	VC_WIDTH_MAX = 64,   /* every width divides this */
	VC_SUM_RUN = 12,     /* terms that are added as cells before they join a double */
	VC_FEATURE_RUN = 32, /* single precision sums full features in runs of this many */
	VC_SEED_STRIDE = VC_WIDTH_MAX + 8, /* a power of two would crowd a few cache sets */
	VC_BLOCK_MAX = 2048,               /* variables in a vc_block */
};

/* Each source takes vc_source_cells() cells and points->longest slots. */
struct vc_sources {
	const struct vc_kernel_points *points;
	void *cells;
	uint32_t *slots, *lengths;
};

/* The sources numbered in `which`, to be met with one panel. If the points have rare features,
 * seeds[r * seed_stride + c] is their part of the distance or product between the r-th of these
 * sources and point c of the panel; otherwise `seeds` is NULL. */
struct vc_kernel_block {
	const struct vc_sources *sources;
	const uint32_t *which;
	size_t count;
	const void *panel;
	const double *seeds;
	size_t seed_stride;
};

/* The variables of a small quadratic programme, as cells. A variable's slope upwards is residual +
 * up and its slope downwards residual + down; an offset of -+VC_BLOCKED forbids that move. */
struct vc_block {
	size_t size; /* a multiple of the width */
	void *residual, *up, *down, *diagonal;
};

#define VC_BLOCKED 1e18

/* Both are right to about one part in 4000. */
struct vc_extremes {
	size_t highest; /* the variable with the highest slope upwards */
	double lowest;  /* the lowest slope downwards */
};

struct vc_simd_ops {
	size_t cell_size, width;

	/* Fill a panel of vc_panel_cells() x width cells with up to `width` points. */
	void (*pack_panel)(void *panel, const struct vc_kernel_points *points,
	                   const uint32_t *which, size_t count);
	void (*pack_source)(const struct vc_sources *sources, size_t place, size_t point);

	/* out[r * stride + c] = K(source r, point c), as cells, for each c below the width. `out`
	 * need not be aligned, and may be the seeds. Single precision serves only the rbf kernel.
	 */
	void (*values)(void *out, size_t stride, const struct vc_kernel_block *block);

	/* sums[c] += the sum over r of weights[r] K(source r, point c). The weights are cells. */
	void (*sums)(double *sums, const void *weights, const struct vc_kernel_block *block);

	/* The same, to the bit, from stored values: K(source r, point c) is rows[r][skip + c]. */
	void (*stored_sums)(double *sums, const void *weights, void *const *rows, size_t skip,
	                    size_t count);

	/* The variable whose move down, against a move up of one with this kernel row, diagonal
	 * entry and slope, gains most by a second-order estimate. */
	size_t (*partner)(const struct vc_block *block, const void *row, double diagonal,
	                  double slope);

	/* residual -= step x (rising - falling), which are kernel rows. */
	struct vc_extremes (*step)(const struct vc_block *block, const void *rising,
	                           const void *falling, double step);

	/* In double precision: the product of `count` cells with `weights`; sums += factor cells.
	 */
	double (*dot)(const void *cells, const double *weights, size_t count);
	void (*add_scaled)(double *sums, double factor, const void *cells, size_t count);

	/* vc_matrix_add_product; NULL in single precision. */
	void (*add_product)(double *c, size_t c_stride, double factor, const struct vc_view *a,
	                    const struct vc_view *b);
};

/* Room for `count` sources in either precision. The caller tests arena->failed. */
struct vc_sources vc_sources_take(const struct vc_kernel_points *points, size_t count,
                                  struct vc_arena *arena);

/* The operations of vc_simd_level(). */
const struct vc_simd_ops *vc_simd_single(void);
const struct vc_simd_ops *vc_simd_double(void);

extern const struct vc_simd_ops vc_single_portable, vc_double_portable, vc_single_neon,
        vc_double_neon, vc_single_avx2, vc_double_avx2, vc_single_avx512, vc_double_avx512;

static inline double vc_simd_get(const struct vc_simd_ops *ops, const void *cells, size_t i)
{
	return ops->cell_size == sizeof(float) ? ((const float *)cells)[i]
	                                       : ((const double *)cells)[i];
}

static inline void vc_simd_set(const struct vc_simd_ops *ops, void *cells, size_t i, double value)
{
	if (ops->cell_size == sizeof(float))
		((float *)cells)[i] = (float)value;
	else
		((double *)cells)[i] = value;
}

/* A panel holds a norm and then each feature; a source, a norm and the features that it has. */
static inline size_t vc_panel_cells(const struct vc_kernel_points *points)
{
	return 1 + points->common.dense + points->common.sparse;
}

static inline size_t vc_source_cells(const struct vc_kernel_points *points)
{
	return 1 + points->common.dense + points->longest;
}
#endif
