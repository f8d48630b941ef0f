/* One problem on its own rows, with only the sparse keys that they have. Among many classes a
 * pair has few of all the keys, and so its work need not depend on their number. */
#ifndef VC_LEARN_SVM_LINEAR_COMPACT_H
#define VC_LEARN_SVM_LINEAR_COMPACT_H
#include "learn/svm/problem/svm_problem.h"

struct vc_compact {
	struct vc_rows rows; /* the problem's, then its probes */
	struct vc_svm_problem problem;
	struct vc_arena arena;
};

int vc_compact_open(struct vc_compact *compact, const struct vc_rows *rows,
                    const struct vc_svm_problem *problem, struct vc_err *err);
void vc_compact_close(struct vc_compact *compact);

/* Make `f` that of the coefficients, with its error in any order of summation. `w` is spoilt. */
void vc_compact_expand(struct vc_svm_solution *solution, double *w,
                       const struct vc_compact *compact);
#endif
