/* The summed log loss of a linear model, and its first two derivatives. A vector of weights has
 * `outputs` numbers for each feature in turn. One output is the log odds of class 1; with more,
 * probabilities are in proportion to the exponentials of the outputs. Each result has the same
 * bits on any number of threads. */
#ifndef VC_LEARN_LOGIT_LOG_LOSS_H
#define VC_LEARN_LOGIT_LOG_LOSS_H
#include "learn/logit/logit_rows.h"

/* The caller sets the first five members, and then opens it. */
struct vc_log_loss {
	const struct vc_logit_rows *rows;
	const uint32_t *labels;
	const double *weights; /* of each row */
	size_t outputs;
	const struct vc_run *run;

	size_t size;      /* of a vector of weights */
	size_t gram_size; /* features squared if it pays to form the Gram matrices; else 0 */
	double *shares; /* each row's probabilities where it was last evaluated; of two, the lesser
	                 */
	size_t groups;  /* of chunks, each with sums of its own */
	double *sums, *scratch;
	size_t scratch_size; /* for each worker */
};

int vc_log_loss_open(struct vc_log_loss *loss, struct vc_arena *arena, struct vc_err *err);

/* The loss at `w`, and its gradient. The calls below then speak of this point. */
int vc_log_loss_evaluate(double *value, double *gradient, struct vc_log_loss *loss, const double *w,
                         struct vc_err *err);

/* The product of the Hessian with `v`. */
int vc_log_loss_multiply(double *out, struct vc_log_loss *loss, const double *v,
                         struct vc_err *err);

/* For each output in turn, the block of the Hessian for its own weights: a whole Gram matrix if
 * there is a gram_size, and else the diagonal. */
int vc_log_loss_blocks(double *out, struct vc_log_loss *loss, struct vc_err *err);

/* The second derivative of a row's loss in one of its outputs. */
static inline double vc_log_loss_curvature(const struct vc_log_loss *loss, size_t row,
                                           size_t output)
{
	const double share = loss->shares[row * loss->outputs + output];

	return loss->weights[row] * share * (1 - share);
}
#endif
