/* Setting aside variables that seem settled, and bringing them back. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_SHRINK_H
#define VC_LEARN_SVM_KERNEL_SMO_SHRINK_H
#include "learn/svm/kernel/smo_gradient.h"

struct vc_smo_shrinking {
	struct vc_smo_gradient *gradient;
	struct shrunk_group *groups;
	size_t count;
	struct saved_coef *saved;
};

void vc_smo_shrinking_open(struct vc_smo_shrinking *shrinking, struct vc_smo_gradient *gradient);
int vc_smo_shrink(struct vc_smo_shrinking *shrinking, struct vc_err *err);
int vc_smo_unshrink(struct vc_smo_shrinking *shrinking, struct vc_err *err);
#endif
