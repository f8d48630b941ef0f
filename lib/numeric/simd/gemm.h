/* The product of two matrices of doubles, by register tiles. See instance.h. */
#ifndef VC_NUMERIC_SIMD_GEMM_H
#define VC_NUMERIC_SIMD_GEMM_H
#include "numeric/simd/lanes.h"

/* A panel of B stays in the first-level cache, and a band of A in the second. The depth is the
 * same everywhere because it decides where sums are rounded. */
enum { GEMM_DEPTH = 96, GEMM_BAND = 384, GEMM_ROWS = VECTOR_BYTES == 32 ? 3 : TILE_ROWS };

/* The part of `view` that starts at (row, column), cut to at most rows x columns. */
INLINE struct vc_view part_of(const struct vc_view *view, size_t row, size_t column, size_t rows,
                              size_t columns)
{
	return (struct vc_view){view->cells + row * view->row_step + column * view->column_step,
	                        vc_min_size(rows, view->rows - row),
	                        vc_min_size(columns, view->columns - column), view->row_step,
	                        view->column_step};
}

static void pack_columns(double *panel, const struct vc_view *b)
{
	if (b->columns < WIDTH)
		memset(panel, 0, b->rows * WIDTH * sizeof *panel);
	if (b->column_step == 1 && b->columns == WIDTH) {
		for (size_t k = 0; k < b->rows; k++)
			memcpy(panel + k * WIDTH, b->cells + k * b->row_step,
			       WIDTH * sizeof *panel);
		return;
	}
	for (size_t j = 0; j < b->columns; j++)
		for (size_t k = 0; k < b->rows; k++)
			panel[k * WIDTH + j] = b->cells[k * b->row_step + j * b->column_step];
}

INLINE void add_row(double *c, const vector *sums, size_t vectors, size_t columns)
{
	double last[WIDTH];

	UNROLLED
	for (size_t v = 0; v < vectors; v++) {
		if (columns == WIDTH)
			store(c + v * LANES, load(c + v * LANES) + sums[v]);
		else
			store(last + v * LANES, sums[v]);
	}
	for (size_t j = 0; columns < WIDTH && j < columns; j++)
		c[j] += last[j];
}

/* Rows first..first+rows-1 of C. `rows` is a constant at each call. */
INLINE void multiply_tile(double *c, size_t c_stride, double factor, const struct vc_view *a,
                          size_t first, size_t rows, const double *panel, size_t columns)
{
	const double *cells = a->cells + first * a->row_step;
	vector tile[GEMM_ROWS][TILE_VECTORS] = {0};

	for (size_t k = 0; k < a->columns; k++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++) {
			const vector theirs = load(panel + k * WIDTH + v * LANES);

			UNROLLED
			for (size_t r = 0; r < rows; r++)
				tile[r][v] = multiply_add(
				        splat(cells[r * a->row_step + k * a->column_step]), theirs,
				        tile[r][v]);
		}
	}
	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++)
			tile[r][v] *= factor;
		add_row(c + (first + r) * c_stride, tile[r], TILE_VECTORS, columns);
	}
}

static void multiply_band(double *c, size_t c_stride, double factor, const struct vc_view *a,
                          const struct vc_view *b)
{
	_Alignas(64) double panel[GEMM_DEPTH * WIDTH];

	for (size_t j = 0; j < b->columns; j += WIDTH) {
		const struct vc_view strip = part_of(b, 0, j, GEMM_DEPTH, WIDTH);
		size_t i = 0;

		pack_columns(panel, &strip);
		for (; i + GEMM_ROWS <= a->rows; i += GEMM_ROWS)
			multiply_tile(c + j, c_stride, factor, a, i, GEMM_ROWS, panel,
			              strip.columns);
		for (; i < a->rows; i++)
			multiply_tile(c + j, c_stride, factor, a, i, 1, panel, strip.columns);
	}
}

static void add_product(double *c, size_t c_stride, double factor, const struct vc_view *a,
                        const struct vc_view *b)
{
	for (size_t i = 0; i < a->rows; i += GEMM_BAND) {
		for (size_t k = 0; k < a->columns; k += GEMM_DEPTH) {
			const struct vc_view band = part_of(a, i, k, GEMM_BAND, GEMM_DEPTH);
			const struct vc_view slice = part_of(b, k, 0, GEMM_DEPTH, b->columns);

			multiply_band(c + i * c_stride, c_stride, factor, &band, &slice);
		}
	}
}
#endif
