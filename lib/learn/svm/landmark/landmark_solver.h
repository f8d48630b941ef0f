/* The solver for machines that are built on given landmarks. It works on the primal. */
#ifndef VC_LEARN_SVM_LANDMARK_LANDMARK_SOLVER_H
#define VC_LEARN_SVM_LANDMARK_LANDMARK_SOLVER_H
#include "learn/svm/problem/svm_problem.h"

/* Fills solutions[0..batch->count-1]. The costs are finite, and the kernel positive semi-definite.
 * The objective comes within about a tenth of the tolerance, as a share of itself. */
int vc_svm_solve_landmarks(struct vc_svm_solution *solutions, const struct vc_svm_batch *batch,
                           const struct vc_run *run, struct vc_err *err);

/* The memory that the matrices of one problem take. */
static inline double vc_landmark_bytes(size_t landmarks)
{
	return 3 * sizeof(double) * (double)landmarks * (double)landmarks;
}
#endif
