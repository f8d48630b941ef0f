/* The rows as the linear solver sees them. A free intercept makes a shift of any column harmless,
 * so each dense column is moved by its median: that removes offsets, and turns a column that mostly
 * has one value into a sparse one. Sparse keys lose their offsets too. */
#ifndef VC_LEARN_SVM_LINEAR_DESIGN_H
#define VC_LEARN_SVM_LINEAR_DESIGN_H
#include "base/mem.h"
#include "numeric/offsets.h"
#include "numeric/vector.h"

/* Features that were dense come first, reordered; those that were sparse keep their numbers. */
struct vc_design {
	struct vc_rows rows;
	bool borrowed;             /* `rows` are not from malloc: the caller's had no dense part */
	size_t moved;              /* the number of features that were dense */
	uint32_t *source;          /* for each of them: its old number, */
	double *shift;             /* what was subtracted, */
	double *reach;             /* and the largest magnitude that is left */
	double *squares;           /* for each row: |x|^2 */
	struct vc_offsets offsets; /* subtracted from the sparse part of `rows` */
	struct vc_arena arena;
};

int vc_design_open(struct vc_design *design, const struct vc_rows *rows, struct vc_err *err);
void vc_design_close(struct vc_design *design);

/* As vc_rows_dot, but summed in the fastest order. */
static inline double vc_row_product(const struct vc_rows *rows, size_t i, const double *w)
{
	double sum = rows->dense ? vc_vector_dot(rows->x + i * rows->dense, w, rows->dense) : 0;
	double other = 0;

	if (!rows->starts)
		return sum;
	const size_t end = rows->starts[i + 1];
	size_t p = rows->starts[i];

	for (w += rows->dense; p + 2 <= end; p += 2) {
		sum += rows->values[p] * w[rows->keys[p]];
		other += rows->values[p + 1] * w[rows->keys[p + 1]];
	}
	return sum + (p < end ? other + rows->values[p] * w[rows->keys[p]] : other);
}

#endif
