/* The support vector learner: a grid of settings, one machine for each pair of classes. */
#ifndef VC_LEARN_SVM_SVM_H
#define VC_LEARN_SVM_SVM_H
#include "learn/kernel_grid.h"
#include "learn/learner.h"

struct vc_svm_params {
	struct vc_learner learner;
	struct vc_kernel_grid kernels;
	struct vc_numbers costs;    /* C; empty for 1 */
	struct vc_numbers epsilons; /* regression only; empty for 0.1 */
	double tolerance;
	double cache_megabytes;
	bool probability;
};

/* The RBF kernel with C = 1. */
struct vc_svm_params vc_svm_defaults(void);
#endif
