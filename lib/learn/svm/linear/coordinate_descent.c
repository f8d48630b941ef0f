/* Dual coordinate descent with shrinking (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008). The
 * constraint sum beta = 0 is kept by an augmented Lagrangian: the intercept is its multiplier plus
 * `penalty` times the sum, and the multiplier catches up after each pass. Where that is slow, the
 * point also moves on between passes in the direction of the last one, with Nesterov's momentum,
 * which starts again if the objective falls.
 */
#include "base/rng.h"
#include "learn/svm/linear/dual.h"
#include <string.h>

/* The penalty as a share of the mean |x|^2. More slows each step, and less the intercept. */
#define PENALTY 0.05

enum {
	PLAIN_PASSES = 6,       /* before any momentum */
	HALF_MOMENTUM = 8,      /* passes until half of a move is carried on */
	SHRUNK_PASSES = 20,     /* no row is set aside for longer than so many full passes take */
	CACHED_FEATURES = 32768 /* so many weights stay near the processor unasked */
};

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

struct dual_descent {
	struct vc_dual *dual;
	uint32_t *order; /* the first `active` are visited */
	size_t active;
	double penalty, sum;
	double cells;           /* read so far */
	struct vc_bracket seen; /* in the last pass, widened to hold 0 */
	struct vc_rng rng;
	/* Passes since the momentum started, or 0 before it has; and where the last one ended. */
	size_t streak;
	double *last_beta, *last_w, last_sum;
};

static void move(struct dual_descent *descent, size_t i, double beta)
{
	struct vc_dual *dual = descent->dual;
	const double change = beta - dual->beta[i];

	dual->beta[i] = beta;
	vc_row_add(dual->w, change, dual->x, dual->rows[i]);
	descent->sum += change;
	dual->w[dual->features] += descent->penalty * change;
}

/* Rows come in random order, so the processor cannot foresee them. Each stage asks for what the
 * next will need to find its own addresses: a row's place, then its cells, then their weights. */
static inline void look_ahead(const struct dual_descent *descent, size_t k)
{
	const struct vc_dual *dual = descent->dual;
	const struct vc_rows *x = dual->x;

	if (!x->starts || k + 16 >= descent->active)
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
	if (dual->features <= CACHED_FEATURES)
		return;
	for (size_t p = x->starts[next]; p < x->starts[next + 1]; p++)
		PREFETCH(dual->w + x->dense + x->keys[p]);
}

/* A row that rests at a limit is set aside if it would stay there even at the worst violation last
 * seen. */
static void pass(struct dual_descent *descent)
{
	struct vc_dual *dual = descent->dual;
	const struct vc_bracket before = descent->seen;
	struct vc_bracket seen = {0, 0};
	size_t kept = 0;

	vc_rng_shuffle(&descent->rng, descent->order, descent->active);
	for (size_t k = 0; k < descent->active; k++) {
		const uint32_t i = descent->order[k], row = dual->rows[i];

		look_ahead(descent, k);
		const double residual = dual->target[i] - dual->w[dual->features] -
		                        vc_row_product(dual->x, row, dual->w);
		const struct vc_bracket own = vc_row_bracket(dual, i, residual);

		descent->cells += (double)vc_row_cells(dual->x, row) + 8;
		if (own.floor < before.ceiling && own.ceiling > before.floor &&
		    (descent->streak == 0 || dual->beta[i] == descent->last_beta[i]))
			continue;
		descent->order[kept++] = i;
		if (own.floor <= 0 && own.ceiling >= 0)
			continue;
		const double step = 1 / (dual->squares[row] + descent->penalty);
		const double beta = dual->beta[i];

		seen.floor = own.floor > seen.floor ? own.floor : seen.floor;
		seen.ceiling = own.ceiling < seen.ceiling ? own.ceiling : seen.ceiling;
		move(descent, i,
		     vc_clamp(beta + step * (residual - dual->epsilon), 0, dual->high[i]) +
		             vc_clamp(beta + step * (residual + dual->epsilon), dual->low[i], 0));
	}
	descent->active = kept;
	descent->seen = seen;
	dual->w[dual->features] += descent->penalty * descent->sum;
}

/* The change of the Lagrangian from the end of the last pass to the end of this one. */
static double rise(const struct dual_descent *descent)
{
	const struct vc_dual *dual = descent->dual;
	double sum = -dual->w[dual->features] * (descent->sum - descent->last_sum);

	for (size_t k = 0; k < descent->active; k++) {
		const size_t i = descent->order[k];
		const double beta = dual->beta[i], last = descent->last_beta[i];

		sum += dual->target[i] * (beta - last) - dual->epsilon * (fabs(beta) - fabs(last));
	}
	for (size_t j = 0; j < dual->features; j++)
		sum -= (dual->w[j] - descent->last_w[j]) * (dual->w[j] + descent->last_w[j]) / 2;
	return sum;
}

static void start_momentum(struct dual_descent *descent)
{
	const struct vc_dual *dual = descent->dual;

	descent->streak = 1;
	memcpy(descent->last_beta, dual->beta, dual->n * sizeof *dual->beta);
	memcpy(descent->last_w, dual->w, dual->features * sizeof *dual->w);
	descent->last_sum = descent->sum;
}

/* Repeat `share` of the last move. Since w is linear in beta, only the rows that this would carry
 * past 0 or a limit have to be read. */
static void extrapolate(struct dual_descent *descent, double share)
{
	struct vc_dual *dual = descent->dual;
	const double push = share * (descent->sum - descent->last_sum);

	for (size_t j = 0; j < dual->features; j++) {
		const double w = dual->w[j];

		dual->w[j] += share * (w - descent->last_w[j]);
		descent->last_w[j] = w;
	}
	descent->last_sum = descent->sum;
	descent->sum += push;
	dual->w[dual->features] += descent->penalty * push;
	for (size_t k = 0; k < descent->active; k++) {
		const size_t i = descent->order[k];
		const double beta = dual->beta[i];
		const double far = beta + share * (beta - descent->last_beta[i]);
		const double allowed =
		        vc_clamp(far, beta < 0 ? dual->low[i] : 0, beta > 0 ? dual->high[i] : 0);

		descent->last_beta[i] = beta;
		dual->beta[i] = far;
		if (allowed != far)
			move(descent, i, allowed);
	}
}

static void accelerate(struct dual_descent *descent)
{
	descent->cells += (double)descent->dual->features / 2;
	if (descent->streak == 0 || rise(descent) < 0) {
		start_momentum(descent);
		return;
	}
	const double streak = (double)descent->streak++;

	extrapolate(descent, streak / (streak + HALF_MOMENTUM));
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
static bool balance(struct dual_descent *descent)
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

static void unshrink(struct dual_descent *descent)
{
	descent->active = descent->dual->n;
	for (uint32_t i = 0; i < descent->active; i++)
		descent->order[i] = i;
}

static int check(struct dual_descent *descent, struct vc_err *err)
{
	struct vc_dual *dual = descent->dual;

	if (!balance(descent))
		return 0;
	if (vc_dual_refresh(dual, err) < 0)
		return -1;
	if (vc_dual_gap(dual) <= dual->tolerance)
		dual->outcome = VC_SVM_CONVERGED;
	return 0;
}

/* Rows that were set aside are looked at again each time the violations fall tenfold, and now
 * and then besides: one that is found late undoes much of the work. */
static int descend(struct dual_descent *descent, double budget, bool patient, struct vc_err *err)
{
	struct vc_dual *dual = descent->dual;
	const double pass_cells = (double)vc_dual_cells(dual);
	const double limit = vc_dual_work_limit(dual);
	double aim = fmax(dual->target_size / 10, dual->tolerance);
	double gap = INFINITY, halfway_gap = INFINITY, unshrunk_at = 0;

	unshrink(descent);
	for (size_t passes = 1; dual->outcome == VC_SVM_LIMIT; passes++) {
		if (descent->cells >= budget) {
			if (!patient || gap > halfway_gap * 0.7 || budget >= limit)
				break;
			budget = fmin(2 * budget, limit);
			halfway_gap = gap;
		}
		pass(descent);
		gap = descent->seen.floor - descent->seen.ceiling;
		vc_dual_progress(dual, gap);
		if (descent->cells < budget / 2)
			halfway_gap = gap;
		if (gap > aim && passes >= PLAIN_PASSES)
			accelerate(descent);
		if (gap > aim && descent->cells < unshrunk_at + SHRUNK_PASSES * pass_cells)
			continue;
		unshrunk_at = descent->cells += pass_cells;
		if (gap <= dual->tolerance && check(descent, err) < 0)
			return -1;
		if (gap <= aim)
			aim = fmax(gap / 10, dual->tolerance);
		unshrink(descent);
	}
	return 0;
}

int vc_dual_descend(struct vc_dual *dual, double budget, bool patient, struct vc_err *err)
{
	struct dual_descent descent = {.dual = dual,
	                               .penalty = PENALTY * vc_dual_mean_square(dual),
	                               .seen = {INFINITY, -INFINITY},
	                               .rng = vc_rng_seed(1, "descent")};
	struct vc_arena arena = {0};

	dual->outcome = VC_SVM_LIMIT;
	VC_TAKE(&arena, descent.order, dual->n);
	VC_TAKE(&arena, descent.last_beta, dual->n);
	VC_TAKE(&arena, descent.last_w, dual->features);
	const int result =
	        arena.failed ? vc_fail_memory(err) : descend(&descent, budget, patient, err);

	vc_arena_free(&arena);
	return result;
}
