/* One linear problem and the point that its methods have reached. Classes and regression share the
 * form: maximise sum (target beta - epsilon |beta|) - |sum beta x|^2 / 2, where sum beta = 0 and
 * low <= beta <= high. */
#ifndef VC_LEARN_SVM_LINEAR_DUAL_H
#define VC_LEARN_SVM_LINEAR_DUAL_H
#include "learn/svm/linear/design.h"
#include "learn/svm/problem/svm_problem.h"
#include <math.h>

struct vc_dual {
	const struct vc_rows *x;
	const double *squares; /* |x|^2 for each row of x */
	size_t n, features;
	const uint32_t *rows; /* of x; all arrays of length n follow this list */
	const double *target, *low, *high;
	double epsilon, tolerance;
	double target_size; /* the typical |target| */
	bool hard;          /* no limit is finite but 0 */
	const struct vc_run *run;

	double *beta;
	double *w; /* the weights, then the intercept */
	/* Newton's method moves w apart from beta, since with a large C or large columns sum beta x
	 * cancels too many digits to predict with. Until it has run, w is that sum. */
	bool apart;
	double *residual; /* target - f */
	enum vc_svm_outcome outcome;
};

/* Intercepts that the optimality conditions allow, relative to the present one: at least `floor`
 * and at most `ceiling`. The gap, floor - ceiling, is at most 0 at the optimum. */
struct vc_bracket {
	double floor, ceiling;
};

static inline double vc_clamp(double value, double low, double high)
{
	value = value > low ? value : low;
	return value < high ? value : high;
}

static inline bool vc_dual_is_free(const struct vc_dual *dual, size_t i, double beta)
{
	return (fabs(beta) > 0) & (beta > dual->low[i]) & (beta < dual->high[i]);
}

/* What row i alone allows, were this its residual. */
static inline struct vc_bracket vc_row_bracket(const struct vc_dual *dual, size_t i,
                                               double residual)
{
	/* Tables, since no branch on these tests can be predicted. */
	static const double signs[] = {-1, 1}, unless[] = {INFINITY, 0};
	const double beta = dual->beta[i], epsilon = dual->epsilon;

	return (struct vc_bracket){
	        residual - signs[beta >= 0] * epsilon - unless[beta < dual->high[i]],
	        residual - signs[beta > 0] * epsilon + unless[beta > dual->low[i]]};
}

struct vc_bracket vc_dual_bracket(const struct vc_dual *dual);
double vc_dual_gap(const struct vc_dual *dual);
double vc_dual_gain(const struct vc_dual *dual); /* the objective without its square */
double vc_dual_mean_square(const struct vc_dual *dual);
size_t vc_dual_cells(const struct vc_dual *dual);

/* Show how far a gap has fallen towards the tolerance. */
void vc_dual_progress(const struct vc_dual *dual, double gap);

/* The cells that a method may read before it gives up. */
double vc_dual_work_limit(const struct vc_dual *dual);

/* out[k] = the value of `w`, with its intercept, on row rows[k] of x. */
int vc_dual_values(double *out, const struct vc_dual *dual, const uint32_t *rows, size_t count,
                   const double *w, struct vc_err *err);

/* Work the residuals out afresh from w. */
int vc_dual_refresh(struct vc_dual *dual, struct vc_err *err);

/* dual_w = sum beta (x, 1), and size = the same sum of magnitudes, which sets its rounding. */
void vc_dual_weights(double *dual_w, double *size, const struct vc_dual *dual);
#define VC_DUAL_W_ROUNDING 1e-13 /* relative to `size` */

/* The rows of a problem that are near to changing, as a problem that shares its w. The others keep
 * their beta, so the part's own need not sum to 0. */
struct vc_dual_part {
	struct vc_dual dual;
	uint32_t *places; /* of its rows in the whole */
	uint32_t *rows;
	double *target, *low, *high;
	size_t room;
};

int vc_dual_part_open(struct vc_dual_part *part, const struct vc_dual *whole,
                      struct vc_arena *arena, struct vc_err *err);

/* The rows whose beta would move if their residual changed by `reach`: as &part->dual, or `whole`
 * itself if they are too many to save time or too few to balance the rest. */
struct vc_dual *vc_dual_narrow(struct vc_dual_part *part, struct vc_dual *whole, double reach);

/* Copy beta from `narrowed`, which vc_dual_narrow gave, to the whole. */
void vc_dual_write_back(struct vc_dual *whole, const struct vc_dual_part *part,
                        const struct vc_dual *narrowed);

/* The methods. Each goes on from the point that it finds, and sets `outcome`. */

/* Coordinate descent, until it has read about `budget` cells; if `patient`, for longer while it
 * gains ground. Needs w = sum beta x. */
int vc_dual_descend(struct vc_dual *dual, double budget, bool patient, struct vc_err *err);

/* Newton's method on an augmented Lagrangian. */
int vc_dual_newton(struct vc_dual *dual, struct vc_err *err);

/* The same on n features that have the rows' inner products, for n far below the features. */
int vc_dual_newton_reduced(struct vc_dual *dual, struct vc_err *err);
#endif
