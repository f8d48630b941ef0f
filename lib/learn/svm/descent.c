/* Dual coordinate descent with shrinking. The constraint sum beta = 0 is kept by an augmented
 * Lagrangian: the intercept is its multiplier plus `stiffness` times the sum, and the multiplier
 * catches up after each pass. */
#include "base/rng.h"
#include "learn/svm/dual.h"
#include <stdlib.h>

/* The stiffness as a share of the mean |x|^2. More slows each step, and less the intercept. */
#define STIFFNESS 0.05

/* Where plain steps converge slowly, steps this much too long do better. Any below 2 is safe. */
#define LONG_STRIDE 1.5

enum { PASSES_MAX = 20000 };

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

struct descent {
	struct vc_dual *dual;
	uint32_t *order; /* the first `live` are visited */
	size_t live;
	double stiffness, stride, sum;
	double cells;           /* read so far */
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

/* Rows come in random order, so the processor cannot foresee them. Each stage asks for what the
 * next will need to find its own addresses: a row's place, then its cells, then their weights. */
static inline void look_ahead(const struct descent *descent, size_t k)
{
	const struct vc_dual *dual = descent->dual;
	const struct vc_rows *x = dual->x;

	if (!x->starts || k + 16 >= descent->live)
		return;
	const size_t far = descent->order[k + 8];
	const size_t near = dual->rows[descent->order[k + 4]];
	const size_t next = dual->rows[descent->order[k + 1]];

	PREFETCH(dual->rows + descent->order[k + 16]);
	PREFETCH(x->starts + dual->rows[far]);
	PREFETCH(dual->squares + dual->rows[far]);
	PREFETCH(dual->target + far);
	PREFETCH(dual->beta + far);
	PREFETCH(dual->low + far);
	PREFETCH(dual->high + far);
	for (size_t p = x->starts[near]; p < x->starts[near + 1]; p += 8) {
		PREFETCH(x->keys + p);
		PREFETCH(x->values + p);
	}
	for (size_t p = x->starts[next]; p < x->starts[next + 1]; p++)
		PREFETCH(dual->w + x->dense + x->keys[p]);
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

		look_ahead(descent, k);
		const double residual = dual->target[i] - dual->w[dual->features] -
		                        vc_row_product(dual->x, row, dual->w);
		const struct vc_bracket own = vc_row_bracket(dual, i, residual);

		descent->cells += (double)vc_row_cells(dual->x, row) + 8;
		if (own.floor < before.ceiling && own.ceiling > before.floor)
			continue;
		descent->order[kept++] = i;
		if (own.floor <= 0 && own.ceiling >= 0)
			continue;
		const double step = descent->stride / (dual->squares[row] + descent->stiffness);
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

static int check(struct descent *descent, struct vc_err *err)
{
	struct vc_dual *dual = descent->dual;

	if (!balance(descent))
		return 0;
	if (vc_dual_refresh(dual, err))
		return -1;
	if (vc_dual_gap(dual) <= dual->tolerance)
		dual->outcome = VC_SVM_CONVERGED;
	return 0;
}

/* Rows that were set aside are looked at again each time the violations fall tenfold. */
static int descend(struct descent *descent, double budget, bool patient, struct vc_err *err)
{
	struct vc_dual *dual = descent->dual;
	const double pass_cells = (double)vc_dual_cells(dual);
	double aim = fmax(dual->target_size / 10, dual->tolerance);
	double gap = INFINITY, halfway_gap = INFINITY;

	wake_all(descent);
	for (size_t passes = 1; dual->outcome == VC_SVM_LIMIT; passes++) {
		if (descent->cells >= budget) {
			if (!patient || gap > halfway_gap * 0.7 || budget > PASSES_MAX * pass_cells)
				break;
			budget *= 2;
			halfway_gap = gap;
		}
		pass(descent);
		vc_progress(dual->run, "fitting", -1);
		gap = descent->seen.floor - descent->seen.ceiling;
		if (descent->cells < budget / 2)
			halfway_gap = gap;
		if (passes == 6 && gap > dual->target_size)
			descent->stride = LONG_STRIDE;
		if (gap > aim)
			continue;
		descent->cells += pass_cells;
		if (gap <= dual->tolerance && check(descent, err))
			return -1;
		aim = fmax(gap / 10, dual->tolerance);
		wake_all(descent);
	}
	return 0;
}

int vc_dual_descend(struct vc_dual *dual, double budget, bool patient, struct vc_err *err)
{
	struct descent descent = {.dual = dual,
	                          .stiffness = STIFFNESS * vc_dual_mean_square(dual),
	                          .stride = 1,
	                          .seen = {INFINITY, -INFINITY},
	                          .rng = vc_rng_seed(1, "descent")};

	dual->outcome = VC_SVM_LIMIT;
	if (!VC_NEW(descent.order, dual->n))
		return vc_fail_memory(err);
	const int result = descend(&descent, budget, patient, err);

	free(descent.order);
	return result;
}
