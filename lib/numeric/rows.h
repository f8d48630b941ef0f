/* Examples as vectors: a dense part, then a sparse part. Either may be empty. */
#ifndef VC_NUMERIC_ROWS_H
#define VC_NUMERIC_ROWS_H
#include "base/err.h"
#include "numeric/vector.h"
#include <stdint.h>

/* Feature j < dense of row i is x[i * dense + j]. Feature dense + keys[p] is values[p], for p from
 * starts[i] up to starts[i + 1]; keys rise within a row. `starts` is NULL if sparse is 0.
 * Each array is from malloc. */
struct vc_rows {
	size_t n, dense, sparse;
	double *x;
	size_t *starts;
	uint32_t *keys;
	double *values;
};

/* A copy of the `count` rows numbered in `which`. */
int vc_rows_pick(struct vc_rows *out, const struct vc_rows *rows, const uint32_t *which,
                 size_t count, struct vc_err *err);

/* The product of row i with `w`, which has dense + sparse entries, summed in feature order. */
double vc_rows_dot(const struct vc_rows *rows, size_t i, const double *w);

/* twin[i] = the first row that is equal to row i. Linear time. */
int vc_rows_find_twins(uint32_t *twin, const struct vc_rows *rows, struct vc_err *err);

static inline size_t vc_row_cells(const struct vc_rows *rows, size_t i)
{
	return rows->dense + (rows->starts ? rows->starts[i + 1] - rows->starts[i] : 0);
}

/* w += factor times row i */
static inline void vc_row_add(double *w, double factor, const struct vc_rows *rows, size_t i)
{
	if (rows->dense)
		vc_vector_add(w, factor, rows->x + i * rows->dense, rows->dense);
	if (rows->starts)
		for (size_t p = rows->starts[i], end = rows->starts[i + 1]; p < end; p++)
			w[rows->dense + rows->keys[p]] += factor * rows->values[p];
}

void vc_rows_free(struct vc_rows *rows);
#endif
