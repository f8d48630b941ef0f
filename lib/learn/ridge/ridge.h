/* The ridge learner: least squares with a penalty on |w|^2 and a free intercept. */
#ifndef VC_LEARN_RIDGE_RIDGE_H
#define VC_LEARN_RIDGE_RIDGE_H
#include "learn/kernel_grid.h"
#include "learn/learner.h"

struct vc_ridge_params {
	struct vc_learner learner;
	struct vc_kernel_grid kernels;
	struct vc_numbers lambdas; /* empty for 1 */
	bool primal, dual, classify;
};

/* Linear regression with lambda = 1. */
struct vc_ridge_params vc_ridge_defaults(void);
#endif
