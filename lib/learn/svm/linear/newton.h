/* The state of the method of newton.c. */
#ifndef VC_LEARN_SVM_LINEAR_NEWTON_H
#define VC_LEARN_SVM_LINEAR_NEWTON_H
#include "learn/svm/linear/hessian.h"

struct vc_newton {
	struct vc_dual *whole,
	        *dual; /* the second is the whole, or the part that this round moves */
	struct vc_dual_part part;
	struct vc_hessian hessian;
	double sigma, longest;    /* the second is the largest |x| */
	double aim;               /* the gap that is sought */
	double gain;              /* as vc_dual_gain, at the start of the round */
	double *anchor, *first_w; /* the second is w at the start of the round */
	double *dual_w, *size;    /* as from vc_dual_weights; `size` as of the start of the round */
	double *smallest;         /* hard margin: each feature's least magnitude other than 0 */
	double *step;             /* of w */
	double *change;           /* of f along the step, for each row */
	uint32_t *list; /* the free rows of x; in a line search, the rows whose beta moves */
	size_t list_count;
	struct vc_arena arena;
};

/* The beta of row i, were this its residual. */
static inline double vc_newton_beta(const struct vc_newton *newton, size_t i, double residual)
{
	const struct vc_dual *dual = newton->dual;
	const double anchor = newton->anchor[i];

	if (dual->epsilon == 0)
		return vc_clamp(anchor + newton->sigma * residual, dual->low[i], dual->high[i]);
	return vc_clamp(anchor + newton->sigma * (residual - dual->epsilon), 0, dual->high[i]) +
	       vc_clamp(anchor + newton->sigma * (residual + dual->epsilon), dual->low[i], 0);
}

/* A length just short of where the slope vanishes; past that point a small slope can hide a large
 * rise. Leaves all rows that move by then in the list. `square` is that of the step of w. */
double vc_newton_search_line(struct vc_newton *newton, double first_slope, double square);
#endif
