/* The class of all functions that are linear in a kernel's space, as evidence for bounds. */
#ifndef VC_LEARN_KERNEL_CLASS_H
#define VC_LEARN_KERNEL_CLASS_H
#include "learn/learner.h"

/* Whether it is positive semi-definite on any rows. */
bool vc_kernel_is_definite(const struct vc_kernel *kernel);

/* The dimension of the kernel's space on d features, without the constant; INFINITY if it has none,
 * or one too large to count exactly. */
double vc_kernel_dimension(const struct vc_kernel *kernel, size_t d);

/* Set the fit's vc; for classes, also its prior, log_growth and doubts. The model's label must be
 * fixed by the sign of one function for each pair of classes. `more_kinds` is other evidence that
 * the caller writes, which gets the doubts that apply to it. */
void vc_put_kernel_class(struct vc_fit *fit, const struct vc_kernel *kernel,
                         const struct vc_task *task, unsigned more_kinds);
#endif
