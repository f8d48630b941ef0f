/* Coordinate descent with soft thresholds (Friedman, Hastie and Tibshirani 2010). Alone it crawls
 * where features are collinear, as a full set of indicators is. So with a Gram matrix it alternates
 * with the exact minimum for the present signs, followed up to the first weight that reaches 0, as
 * in feature-sign search (Lee, Battle, Raina and Ng 2007). */
#include "learn/logit/lasso.h"
#include "numeric/cholesky.h"
#include "numeric/vector.h"
#include <math.h>

enum { MOST_ROUNDS = 200, STEPS_IN_A_ROW = 8, MOST_COLUMN_SWEEPS = 30 };

/* A step that gains this share of the objective is far from the last. */
static const double ROUGH_GAIN = 1e-3;

/* Whether the `gain` of a sweep is too small a share of the `total` to go on. */
static bool is_enough(const struct vc_lasso *lasso, double gain, double total, double share)
{
	return gain <= share * total + 1e-16 * lasso->objective;
}

/* The best move of x[j] alone; its gain, or a little less, is added to `*gain`. */
static double move_one(double *gain, const struct vc_lasso *lasso, size_t j, double slope,
                       double curvature)
{
	const double free = lasso->x[j] - slope / curvature, pull = j ? lasso->l1 / curvature : 0;
	const double best = fabs(free) <= pull ? 0 : free - copysign(pull, free);
	const double move = best - lasso->x[j];

	lasso->x[j] = best;
	*gain += curvature * move * move / 2;
	return move;
}

int vc_factor_part(double *factor, const double *gram, size_t order, const uint32_t *which,
                   size_t count, struct vc_err *err)
{
	const struct vc_run one_thread = {0};
	double damping = 1e-12;

	for (size_t factored = 0, tries = 0; factored < count; tries++) {
		if (tries == 8)
			return vc_fail(
			        err, VC_EDATA,
			        "the numbers are too large to fit; scale them with feature-code");
		for (size_t a = 0; a < count; a++) {
			for (size_t b = 0; b <= a; b++)
				factor[a * count + b] = gram[which[a] * order + which[b]];
			factor[a * count + a] *= 1 + damping;
		}
		if (vc_cholesky(factor, count, damping / 2, &factored, &one_thread, err) < 0)
			return -1;
		damping *= 100;
	}
	return 0;
}

struct sign_step {
	uint32_t *support;
	double *factor, *move;
	bool stopped; /* by a weight that reached 0 */
};

static int step_with_signs(struct vc_lasso *lasso, const double *gram, struct sign_step *step,
                           struct vc_err *err)
{
	double *const x = lasso->x, length = 1;
	size_t count = 0, stopper = 0;

	for (uint32_t j = 0; j < lasso->order; j++) {
		if (j && lasso->l1 > 0 && x[j] == 0)
			continue;
		step->move[count] = -lasso->slope[j] - (j ? copysign(lasso->l1, x[j]) : 0);
		step->support[count++] = j;
	}
	if (vc_factor_part(step->factor, gram, lasso->order, step->support, count, err) < 0)
		return -1;
	vc_cholesky_solve(step->move, step->factor, count);
	for (size_t a = 1; lasso->l1 > 0 && a < count; a++) {
		const double from = x[step->support[a]];

		if (from * (from + length * step->move[a]) < 0) {
			length = -from / step->move[a];
			stopper = a;
		}
	}
	for (size_t a = 0; a < count; a++) {
		const size_t j = step->support[a];
		const double move = a && a == stopper ? -x[j] : length * step->move[a];

		x[j] += move;
		vc_vector_add(lasso->slope, move, gram + j * lasso->order, lasso->order);
	}

	step->stopped = stopper > 0;
	return 0;
}

static double sweep_gram(struct vc_lasso *lasso, const double *gram)
{
	double gain = 0;

	for (size_t j = 0; j < lasso->order; j++) {
		const double *const line = gram + j * lasso->order;
		const double move = move_one(&gain, lasso, j, lasso->slope[j], line[j]);

		if (move != 0)
			vc_vector_add(lasso->slope, move, line, lasso->order);
	}
	return gain;
}

/* Sweeps are cheap, and go first for as long as a factoring would take. Their gains can be tiny far
 * from the answer, so only the minimum for the signs may end the search, unless the step is rough.
 */
static int descend_gram(struct vc_lasso *lasso, const double *gram, struct sign_step *step,
                        struct vc_err *err)
{
	double total = 0;

	for (size_t round = 0; round < MOST_ROUNDS; round++) {
		for (size_t sweep = 0; sweep < lasso->order / 16 + 2; sweep++) {
			const double gain = sweep_gram(lasso, gram);

			total += gain;
			if (total > ROUGH_GAIN * lasso->objective &&
			    is_enough(lasso, gain, total, 1e-4))
				return 0;
			if (round && !sweep && !step->stopped &&
			    is_enough(lasso, gain, total, 1e-7))
				return 0;
		}
		do {
			if (step_with_signs(lasso, gram, step, err) < 0)
				return -1;
		} while (step->stopped && ++round % STEPS_IN_A_ROW);
	}
	return 0;
}

int vc_lasso_gram(struct vc_lasso *lasso, const double *gram, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct sign_step step = {0};

	VC_TAKE(&arena, step.support, lasso->order);
	VC_TAKE(&arena, step.move, lasso->order);
	VC_TAKE(&arena, step.factor, lasso->order * lasso->order);
	const int status = arena.failed    ? vc_fail_memory(err)
	                   : lasso->l1 > 0 ? descend_gram(lasso, gram, &step, err)
	                                   : step_with_signs(lasso, gram, &step, err);

	vc_arena_free(&arena);
	return status;
}

struct column_descent {
	uint32_t *working; /* the features that are not 0, or that would gain by leaving it */
	size_t count;
	struct row_change {
		double curvature, change; /* of the slope in the row's output */
	} * rows;
};

static double sweep_columns(struct vc_lasso *lasso, const struct column_descent *descent,
                            const struct vc_logit_columns *columns, const double *diagonal,
                            double l2)
{
	struct row_change *const rows = descent->rows;
	double gain = 0;

	for (size_t a = 0; a < descent->count; a++) {
		const size_t j = descent->working[a], end = columns->starts[j + 1];
		double slope = lasso->slope[j];

		for (size_t p = columns->starts[j]; p < end; p++)
			slope += columns->values[p] * rows[columns->rows[p]].change;
		const double move = move_one(&gain, lasso, j, slope, diagonal[j]);

		lasso->slope[j] += j ? l2 * move : 0;
		for (size_t p = columns->starts[j]; move != 0 && p < end; p++)
			rows[columns->rows[p]].change +=
			        move * columns->values[p] * rows[columns->rows[p]].curvature;
	}
	return gain;
}

int vc_lasso_columns(struct vc_lasso *lasso, const struct vc_logit_columns *columns,
                     const struct vc_log_loss *loss, size_t output, const double *diagonal,
                     double l2, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct column_descent descent = {0};
	double total = 0;

	if (!VC_TAKE(&arena, descent.working, lasso->order) ||
	    !VC_TAKE(&arena, descent.rows, loss->rows->n)) {
		vc_arena_free(&arena);
		return vc_fail_memory(err);
	}
	for (size_t i = 0; i < loss->rows->n; i++)
		descent.rows[i].curvature = vc_log_loss_curvature(loss, i, output);
	for (uint32_t j = 0; j < lasso->order; j++)
		if (!j || lasso->x[j] != 0 || fabs(lasso->slope[j]) > lasso->l1)
			descent.working[descent.count++] = j;
	for (size_t sweep = 0; sweep < MOST_COLUMN_SWEEPS; sweep++) {
		const double gain = sweep_columns(lasso, &descent, columns, diagonal, l2);

		total += gain;
		if (is_enough(lasso, gain, total, 1e-2))
			break;
	}
	vc_arena_free(&arena);
	return 0;
}
