/* Joachims' xi-alpha rule: which rows of a solved machine might be wrong if they were left out. */
#ifndef VC_LEARN_SVM_XI_ALPHA_H
#define VC_LEARN_SVM_XI_ALPHA_H
#include "learn/svm/geometry.h"
#include "learn/svm/problem/svm_problem.h"

/* The arrays are for the negative side, then the positive. */
struct vc_xi_alpha {
	const struct vc_svm_problem *problem;
	const struct vc_svm_solution *solution;
	double diameter2;
	double room[2];    /* how much of that side's alpha the free multipliers can make up for */
	size_t nearest[2]; /* the row off the support with the least margin; problem->n if none */
};

/* The factor of alpha in the rule: no two rows are further apart, squared. */
double vc_svm_loo_diameter(const struct vc_svm_geometry *geometry);

/* For a problem of two classes. Borrows `problem` and `solution`. */
struct vc_xi_alpha vc_xi_alpha_of(const struct vc_svm_problem *problem,
                                  const struct vc_svm_solution *solution,
                                  const struct vc_svm_geometry *geometry);

/* If false at an exact optimum, the machine that is fitted without the problem's row i gets it
 * right. */
bool vc_xi_alpha_suspects(const struct vc_xi_alpha *rule, size_t i);
#endif
