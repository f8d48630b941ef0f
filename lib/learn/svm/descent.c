/* Dual coordinate descent with shrinking. The constraint sum beta = 0 is kept by an augmented
 * Lagrangian: the intercept is its multiplier plus `stiffness` times the sum, and the multiplier
 * catches up after each pass. */
#include "base/rng.h"
#include "learn/svm/dual.h"
#include <stdlib.h>

/* The stiffness as a share of the mean |x|^2. More slows each step, and less the intercept. */
#define STIFFNESS 0.1

struct descent {
	struct vc_dual *dual;
	uint32_t *order; /* the first `live` are visited */
	size_t live;
	double stiffness, sum, cells;
	struct vc_bracket seen; /* in the last pass, widened to hold 0 */
	struct vc_rng rng;
};

static void move(struct descent *descent, size_t i, double beta)
{
	struct vc_dual *dual = descent->dual;
	const double change = beta - dual->beta[i];

	dual->beta[i] = beta;
	vc_row_add(dual->w, change, dual->x, dual->rows[i]);
	descent->sum += change;
	dual->w[dual->features] += descent->stiffness * change;
}

/* Rows come in random order, so the processor cannot foresee them. */
static void prefetch_row(const struct vc_dual *dual, size_t i)
{
#if defined(__GNUC__)
	const struct vc_rows *x = dual->x;
	const size_t row = dual->rows[i];

	if (!x->starts)
		return;
	for (size_t p = x->starts[row]; p < x->starts[row + 1]; p += 8) {
		__builtin_prefetch(x->keys + p);
		__builtin_prefetch(x->values + p);
	}
#else
	(void)dual, (void)i;
#endif
}

/* A row at a limit is set aside if it would stay there even at the worst violation last seen. */
static void pass(struct descent *descent)
{
	struct vc_dual *dual = descent->dual;
	const struct vc_bracket before = descent->seen;
	struct vc_bracket seen = {0, 0};
	size_t kept = 0;

	vc_rng_shuffle(&descent->rng, descent->order, descent->live);
	for (size_t k = 0; k < descent->live; k++) {
		const uint32_t i = descent->order[k], row = dual->rows[i];

		prefetch_row(dual, descent->order[vc_min_size(k + 2, descent->live - 1)]);
		const double residual = dual->target[i] - dual->w[dual->features] -
		                        vc_row_product(dual->x, row, dual->w);
		const struct vc_bracket own = vc_row_bracket(dual, i, residual);

		descent->cells += (double)vc_row_cells(dual->x, row) + 8;
		if (own.floor < before.ceiling && own.ceiling > before.floor)
			continue;
		descent->order[kept++] = i;
		if (own.floor <= 0 && own.ceiling >= 0)
			continue;
		const double step = 1 / (dual->squares[row] + descent->stiffness);
		const double beta = dual->beta[i];

		seen = (struct vc_bracket){fmax(seen.floor, own.floor),
		                           fmin(seen.ceiling, own.ceiling)};
		move(descent, i,
		     vc_clamp(beta + step * (residual - dual->epsilon), 0, dual->high[i]) +
		             vc_clamp(beta + step * (residual + dual->epsilon), dual->low[i], 0));
	}
	descent->live = kept;
	descent->seen = seen;
	dual->w[dual->features] += descent->stiffness * descent->sum;
}

/* How far a free beta can go against the sum. */
static double room_of(const struct vc_dual *dual, size_t i, double sum)
{
	const double beta = dual->beta[i];

	if (!vc_dual_is_free(dual, i, beta))
		return 0;
	return fmin(fabs(beta), sum > 0 ? beta - dual->low[i] : dual->high[i] - beta);
}

/* Make sum beta = 0, by sharing it out among the free multipliers. False if they lack the room. */
static bool balance(struct descent *descent)
{
	struct vc_dual *dual = descent->dual;
	const double intercept = dual->w[dual->features];
	double sum = 0, mass = 0, room = 0;

	for (size_t i = 0; i < dual->n; i++) {
		sum += dual->beta[i];
		mass += fabs(dual->beta[i]);
	}
	if (fabs(sum) <= 1e-13 * mass)
		return true;
	for (size_t i = 0; i < dual->n; i++)
		room += room_of(dual, i, sum);
	if (room <= fabs(sum))
		return false;
	for (size_t i = 0; i < dual->n; i++)
		if (room_of(dual, i, sum) > 0)
			move(descent, i, dual->beta[i] - sum / room * room_of(dual, i, sum));
	dual->w[dual->features] = intercept;
	return true;
}

static void wake_all(struct descent *descent)
{
	descent->live = descent->dual->n;
	for (uint32_t i = 0; i < descent->live; i++)
		descent->order[i] = i;
}

/* Rows that were set aside are looked at again each time the violations fall tenfold. */
static int descend(struct descent *descent, double budget, struct vc_err *err)
{
	struct vc_dual *dual = descent->dual;
	const double pass_cells = (double)vc_dual_cells(dual);
	double aim = fmax(dual->target_size / 10, dual->tolerance);

	wake_all(descent);
	while (descent->cells < budget) {
		pass(descent);
		vc_progress(dual->run, "fitting", -1);
		const double gap = descent->seen.floor - descent->seen.ceiling;

		if (gap > aim)
			continue;
		descent->cells += pass_cells;
		if (gap <= dual->tolerance && balance(descent)) {
			if (vc_dual_refresh(dual, err))
				return -1;
			if (vc_dual_gap(dual) <= dual->tolerance) {
				dual->outcome = VC_SVM_CONVERGED;
				break;
			}
		}
		aim = fmax(gap / 10, dual->tolerance);
		wake_all(descent);
	}
	return 0;
}

int vc_dual_descend(struct vc_dual *dual, double budget, struct vc_err *err)
{
	struct descent descent = {.dual = dual,
	                          .stiffness = STIFFNESS * vc_dual_mean_square(dual),
	                          .seen = {INFINITY, -INFINITY},
	                          .rng = vc_rng_seed(1, "descent")};

	dual->outcome = VC_SVM_LIMIT;
	if (!VC_NEW(descent.order, dual->n))
		return vc_fail_memory(err);
	const int result = descend(&descent, budget, err);

	free(descent.order);
	return result;
}
