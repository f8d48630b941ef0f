/* The solver for any kernel: sequential minimal optimisation on working sets (smo_solve.c). */
#ifndef VC_LEARN_SVM_KERNEL_KERNEL_SOLVER_H
#define VC_LEARN_SVM_KERNEL_KERNEL_SOLVER_H
#include "learn/svm/problem/svm_problem.h"

/* Fills solutions[0..batch->count-1]. */
int vc_svm_solve_kernel(struct vc_svm_solution *solutions, const struct vc_svm_batch *batch,
                        const struct vc_run *run, struct vc_err *err);
#endif
