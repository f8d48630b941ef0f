/* Kernels in double precision, for prediction and for ridge regression. */
#ifndef VC_NUMERIC_KERNEL_H
#define VC_NUMERIC_KERNEL_H
#include "base/run.h"
#include "numeric/rows.h"

enum vc_kernel_kind { VC_KERNEL_LINEAR, VC_KERNEL_POLY, VC_KERNEL_RBF, VC_KERNEL_SIGMOID };
extern const char *const vc_kernel_names[]; /* by kind, then NULL */

/* u.v;  (gamma u.v + coef0)^degree;  exp(-gamma |u-v|^2);  tanh(gamma u.v + coef0) */
struct vc_kernel { /* NOLINT(clang-analyzer-optin.performance.Padding): the formulas' order */
	enum vc_kernel_kind kind;
	double gamma, coef0;
	unsigned degree;
};

/* One value, by the plain formula. `a` and `b` have the same features. */
double vc_kernel_value(const struct vc_kernel *kernel, const struct vc_rows *a, size_t i,
                       const struct vc_rows *b, size_t j);

/* A kernel with a fixed set of vectors, laid out for vector instructions. Borrows `vectors`. */
struct vc_basis;
int vc_basis_open(struct vc_basis **basis, const struct vc_kernel *kernel,
                  const struct vc_rows *vectors, struct vc_err *err);

/* out[i * vectors->n + j] = K(row first + i, vector j), for i < count. A value's bits depend on its
 * row and the basis alone, never on `first` or `count`. Safe from several threads. */
int vc_basis_values(double *out, const struct vc_basis *basis, const struct vc_rows *rows,
                    size_t first, size_t count, struct vc_err *err);
void vc_basis_close(struct vc_basis *basis);

/* The kernel's matrix on the `count` rows numbered in `which`, with a trace added to its diagonal
 * that keeps it positive definite through rounding. The kernel is positive semi-definite. Reports
 * progress. */
int vc_kernel_matrix(double *out, const struct vc_kernel *kernel, const struct vc_rows *rows,
                     const uint32_t *which, size_t count, const struct vc_run *run,
                     struct vc_err *err);
#endif
