/* The step of a proximal Newton method for one output: minimise a quadratic plus l1 times the sum
 * of |x[j]| over all features but the first, which is the intercept. */
#ifndef VC_LEARN_LOGIT_LASSO_H
#define VC_LEARN_LOGIT_LASSO_H
#include "learn/logit/log_loss.h"

struct vc_lasso {
	size_t order;
	double l1;
	double *x;        /* the start, and then the answer */
	double *slope;    /* the quadratic's gradient at the start; it is overwritten */
	double objective; /* of the whole fit: the greater the gain beside it, the rougher the
	                     answer may be */
};

/* The quadratic has the positive definite matrix `gram`. */
int vc_lasso_gram(struct vc_lasso *lasso, const double *gram, struct vc_err *err);

/* Roughly, where the matrix is never formed: it is that of `output` in `loss`, plus l2 on all but
 * the intercept. `diagonal` is its diagonal. */
int vc_lasso_columns(struct vc_lasso *lasso, const struct vc_logit_columns *columns,
                     const struct vc_log_loss *loss, size_t output, const double *diagonal,
                     double l2, struct vc_err *err);

/* Factor the rows and columns of `gram` that are listed in `which`, adding as little to the
 * diagonal as that needs. */
int vc_factor_part(double *factor, const double *gram, size_t order, const uint32_t *which,
                   size_t count, struct vc_err *err);
#endif
