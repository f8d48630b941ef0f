/* What the kernel solver learns about the rows before it meets any problem. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_DATA_H
#define VC_LEARN_SVM_KERNEL_SMO_DATA_H
#include "learn/svm/problem/svm_problem.h"
#include "numeric/simd/ops.h"

#define VC_SMO_HARD_COST 1e6 /* from here on, costs are all but infinite */

struct vc_smo_data {
	const struct vc_svm_batch *batch;
	struct vc_kernel_points points;
	const struct vc_simd_ops *single; /* NULL if single precision will not do */
	const struct vc_simd_ops *exact;
	uint32_t *twin;   /* for each row, the first with the same features */
	double *diagonal; /* K(row, row) */
	double *size;     /* rounding in K(i, j) is in proportion to size[i] size[j] */
	double largest_size;
	size_t terms; /* the most terms in the sum within one kernel value */
	size_t cost;  /* the time of one value, roughly, in multiplications */
};

int vc_smo_prepare(struct vc_smo_data *data, const struct vc_svm_batch *batch,
                   struct vc_arena *arena, struct vc_err *err);

/* The size of a problem's targets, up to 1. Tolerances and hard costs are multiples of it. */
double vc_smo_unit(const struct vc_svm_problem *problem);

/* The gap at which a problem is solved. It neither dwarfs the targets nor passes their digits. */
double vc_smo_tolerance(const struct vc_smo_data *data, const struct vc_svm_problem *problem);

/* The precision in which a problem starts. */
const struct vc_simd_ops *vc_smo_first_ops(const struct vc_smo_data *data,
                                           const struct vc_svm_problem *problem);
#endif
