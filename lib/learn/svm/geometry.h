/* Where the rows lie: the spread of each feature, and a ball round them in a kernel's space. */
#ifndef VC_LEARN_SVM_GEOMETRY_H
#define VC_LEARN_SVM_GEOMETRY_H
#include "base/mem.h"
#include "numeric/kernel.h"

struct vc_svm_geometry {
	struct vc_kernel kernel;
	double *self;   /* K(x, x) for each row */
	double largest; /* no |K(x, z)| between rows is greater */
	/* Of a ball that holds every row; nearly the least on small tables. NaN unless the kernel
	 * is positive semi-definite. */
	double radius;
	struct vc_arena arena;
};

/* Fails with VC_EDATA if the kernel overflows on these rows.  */
int vc_svm_measure(struct vc_svm_geometry *geometry, const struct vc_kernel *kernel,
                   const struct vc_rows *rows, const struct vc_run *run, struct vc_err *err);

/* Each feature's standard deviation, from `arena`. `weights` may be NULL. */
int vc_svm_spread(double **spread, const struct vc_rows *rows, const double *weights,
                  struct vc_arena *arena, struct vc_err *err);
#endif
