/* The solver for the linear kernel, which works on the weights and forms no kernel values. */
#ifndef VC_LEARN_SVM_LINEAR_LINEAR_SOLVER_H
#define VC_LEARN_SVM_LINEAR_LINEAR_SOLVER_H
#include "learn/svm/problem/svm_problem.h"

/* Fills solutions[0..batch->count-1]. */
int vc_svm_solve_linear(struct vc_svm_solution *solutions, const struct vc_svm_batch *batch,
                        const struct vc_run *run, struct vc_err *err);
#endif
