/* The Newton system of the linear solver: I + sigma sum z z' over the free rows z = (x, 1), with
 * nothing from I for the intercept. */
#ifndef VC_LEARN_SVM_LINEAR_HESSIAN_H
#define VC_LEARN_SVM_LINEAR_HESSIAN_H
#include "learn/svm/linear/dual.h"

/* Up to this many features the system is factorised; past it, solved by conjugate gradients. */
enum { VC_FACTOR_FEATURES_MAX = 2048 };

struct vc_hessian {
	const struct vc_dual *dual;
	size_t size;   /* features + 1 */
	double work;   /* cells that conjugate gradients have read */
	bool strained; /* they were cut short last time; a smaller sigma would be easier */
	/* For factorising. `sum` is the lower triangle of sum z z' over `members`. */
	double *sum, *factor;
	uint32_t *members;
	size_t member_count, edits;
	double *panel, *signed_panel; /* dense parts that wait to be added as one product */
	size_t waiting;
	/* For conjugate gradients. */
	double *scaling, *rest, *direction, *image;
};

int vc_hessian_open(struct vc_hessian *hessian, const struct vc_dual *dual, struct vc_arena *arena,
                    struct vc_err *err);

/* Replace `vector` by the system's inverse times it, or by a fair approximation that has a positive
 * product with it. `free_rows` are rising rows of dual->x. */
int vc_hessian_solve(struct vc_hessian *hessian, double *vector, const uint32_t *free_rows,
                     size_t count, double sigma, struct vc_err *err);
#endif
