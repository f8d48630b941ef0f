/* The values of many linear machines that are kept as sums over sparse vectors. Their weights would
 * take machines times features, so only the common features get any. A rare one leads to the few
 * vectors that have it, and those to their machines. */
#ifndef VC_MODEL_LINEAR_SUMS_H
#define VC_MODEL_LINEAR_SUMS_H
#include "model/model.h"

struct vc_linear_sums {
	const struct vc_model *model;
	double *weights;        /* for the dense features and then the common keys, by machine */
	uint32_t *place_of;     /* for each key: 1 + its row of `weights`, or 0 */
	struct vc_rows holders; /* for each rare key: the vectors that have it, and their values */
	struct vc_rows terms;   /* for each vector: its machines, and their coefficients */
	struct vc_arena arena;
};

int vc_linear_sums_open(struct vc_linear_sums *sums, const struct vc_model *model,
                        struct vc_err *err);

/* f[m] = the value of machine m on row i. */
void vc_linear_sums_row(double *f, const struct vc_linear_sums *sums, const struct vc_rows *rows,
                        size_t i);
#endif
