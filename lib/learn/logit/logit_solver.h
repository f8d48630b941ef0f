/* Minimise the log loss plus l2 |w|^2 / 2 + l1 |w|_1, where the intercepts go free. */
#ifndef VC_LEARN_LOGIT_LOGIT_SOLVER_H
#define VC_LEARN_LOGIT_LOGIT_SOLVER_H
#include "learn/logit/lasso.h"

/* The caller sets the first three members and the start `w` before each solve. */
struct vc_logit_solver {
	double l1, l2;
	double *w;
	double loss_value, objective;
	bool converged;

	struct vc_log_loss loss;
	struct vc_logit_columns columns; /* for L1 without Gram matrices */
	double *gradient;                /* at `w`, of all but the L1 term */
	double *blocks, *factors;
	uint32_t *supports; /* for each output, the features that its factor covers */
	size_t *support_counts;
	double *step, *start, *residual, *search, *product;
	struct vc_arena arena;
};

/* The caller has set the members of solver->loss that are its own. */
int vc_logit_solver_open(struct vc_logit_solver *solver, bool uses_l1, struct vc_err *err);

/* The bytes that such a solver needs, about. */
double vc_logit_solver_bytes(const struct vc_logit_rows *rows, size_t outputs);

/* Set the gradient and the objective at `w`. */
int vc_logit_evaluate(struct vc_logit_solver *solver, struct vc_err *err);

/* Move `w` until a step promises less than `tolerance` times the objective. */
int vc_logit_solve(struct vc_logit_solver *solver, double tolerance, const struct vc_run *progress,
                   struct vc_err *err);
#endif
