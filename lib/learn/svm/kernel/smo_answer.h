/* From the variables, all of them active, to a solution with a bound on its rounding errors. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_ANSWER_H
#define VC_LEARN_SVM_KERNEL_SMO_ANSWER_H
#include "learn/svm/kernel/smo_gradient.h"

double vc_smo_error_bound(const struct vc_smo *smo);
int vc_smo_answer(struct vc_svm_solution *solution, struct vc_smo_gradient *gradient,
                  const struct vc_svm_problem *problem, struct vc_err *err);
#endif
