/* The product of matrices, on vector instructions. */
#ifndef VC_NUMERIC_MATRIX_H
#define VC_NUMERIC_MATRIX_H
#include "base/run.h"

/* A borrowed matrix whose entry (i, j) is cells[i * row_step + j * column_step]. */
struct vc_view {
	const double *cells;
	size_t rows, columns, row_step, column_step;
};

/* A matrix that is stored row by row, `stride` doubles apart. */
static inline struct vc_view vc_view_of(const double *cells, size_t rows, size_t columns,
                                        size_t stride)
{
	return (struct vc_view){cells, rows, columns, stride, 1};
}

static inline struct vc_view vc_view_transposed(struct vc_view view)
{
	return (struct vc_view){view.cells, view.columns, view.rows, view.column_step,
	                        view.row_step};
}

/* C += factor A B, where C has a.rows rows of b.columns entries, `c_stride` doubles apart, and
 * shares no entry with A or B; a.columns equals b.rows. One thread, no allocation. An entry's bits
 * depend on its row of A and its column of B alone, so callers may cut C up among threads.
 * Fastest when A has a hundred rows or more and B a multiple of 32 columns. */
void vc_matrix_add_product(double *c, size_t c_stride, double factor, struct vc_view a,
                           struct vc_view b);

/* C += A B on all threads, where C is square and only its lower triangle is wanted. */
int vc_matrix_add_lower(double *c, struct vc_view a, struct vc_view b, const struct vc_run *run,
                        struct vc_err *err);

/* Copy the lower triangle of an n x n matrix to the upper. */
void vc_matrix_mirror(double *a, size_t n);
#endif
