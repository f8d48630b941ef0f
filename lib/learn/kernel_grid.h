/* The kernels of a grid: every combination of the listed values of gamma, degree, coef0 and
 * the number of landmarks. */
#ifndef VC_LEARN_KERNEL_GRID_H
#define VC_LEARN_KERNEL_GRID_H
#include "base/list.h"
#include "learn/learner.h"

enum { VC_KERNEL_DEGREE_MAX = 100, VC_LANDMARKS_MAX = 1000000000 };

/* An empty list stands for its default: gamma 1/d, degree 3, coef0 1 for poly and 0 for sigmoid. */
struct vc_kernel_grid {
	int kind; /* a vc_kernel_kind */
	struct vc_numbers gamma, degree, coef0;
	struct vc_numbers landmarks; /* empty for machines on all the rows */
};

/* Refuse, with VC_EUSAGE, a list that this kind of kernel has no use for, and a grid that passes
 * VC_GRID_MAX when each kernel is fitted with `settings` values of the learner's own parameters. */
int vc_kernel_grid_check(const struct vc_kernel_grid *grid, double settings, struct vc_err *err);

size_t vc_kernel_grid_count(const struct vc_kernel_grid *grid);

/* The kernel numbered `index`, for data with that many features. Parameters that it lacks are 0. */
struct vc_kernel vc_kernel_grid_at(const struct vc_kernel_grid *grid, size_t index,
                                   size_t features);

/* Its number of landmarks, or 0. */
size_t vc_kernel_grid_landmarks(const struct vc_kernel_grid *grid, size_t index);

double vc_default_gamma(size_t features);

/* Append `kernel=NAME` and the rest of that setting to a fit's params, and declare them chosen. */
void vc_put_kernel(struct vc_fit *fit, const struct vc_kernel_grid *grid, size_t index,
                   size_t features);
#endif
