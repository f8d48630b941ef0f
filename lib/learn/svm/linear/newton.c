/* The proximal point method on the dual (Rockafellar 1976), with semismooth Newton steps. Each
 * round maximises the objective less |beta - anchor|^2 / (2 sigma). In terms of (w, b) that is to
 * minimise a smooth, piecewise quadratic function, in which beta is anchor + sigma residual,
 * clamped to its limits; Newton's method does so in a few steps whatever the scales of the columns.
 * Then the anchor moves to beta and sigma grows. Clamping gives exact zeros, and only the free rows
 * enter the Hessian. */
#include "learn/svm/linear/newton.h"
#include "base/rng.h"
#include <string.h>

enum { STEPS_MAX = 3000, ROUND_STEPS_MAX = 200, FEW_ROWS = 16 };

/* Late rounds are cheap, so a few are spent on doing far better than the tolerance. */
enum { SPARE_ROUNDS = 3 };
#define SPARE_AIM 1e-10

enum {
	SAMPLE_STEP = 8,
	SAMPLE_ROUNDS = 2,
	SAMPLE_PER_FEATURE = 20,
	SAMPLE_MIN = 1000,
	SAMPLED_FEATURES_MAX = 200
};

#define SIGMA_MAX 1e250

/* Hulls that come this close, relative to the size of each column, are taken to meet. */
#define TOUCHING 1e-11

struct newton_round {
	size_t steps;
	double gap;
	bool stationary;
	bool strained;   /* Newton's method did not get through */
	bool too_narrow; /* rows that took no part should have */
};

static void set_beta(struct vc_newton *newton, size_t i, double beta)
{
	struct vc_dual *dual = newton->dual;
	const double change = beta - dual->beta[i];

	if (change == 0)
		return;
	dual->beta[i] = beta;
	vc_row_add(newton->dual_w, change, dual->x, dual->rows[i]);
	newton->dual_w[dual->features] += change;
}

static void list_free_rows(struct vc_newton *newton)
{
	const struct vc_dual *dual = newton->dual;
	size_t count = 0;

	for (size_t i = 0; i < dual->n; i++) {
		newton->list[count] = dual->rows[i];
		count += vc_dual_is_free(dual, i, dual->beta[i]);
	}
	newton->list_count = count;
}

/* One step of Newton's method. *decrement is about twice the fall that it promised. */
static int take_step(struct vc_newton *newton, double *decrement, struct vc_err *err)
{
	struct vc_dual *dual = newton->dual;
	const size_t last = dual->features;
	double *step = newton->step;

	for (size_t j = 0; j < last; j++)
		step[j] = newton->dual_w[j] - dual->w[j];
	step[last] = newton->dual_w[last];
	list_free_rows(newton);
	if (vc_hessian_solve(&newton->hessian, step, newton->list, newton->list_count,
	                     newton->sigma, err) < 0)
		return -1;
	if (vc_dual_values(newton->change, dual, dual->rows, dual->n, step, err) < 0)
		return -1;
	*decrement = newton->dual_w[last] * step[last];
	for (size_t j = 0; j < last; j++)
		*decrement += (newton->dual_w[j] - dual->w[j]) * step[j];
	if (!(*decrement > 0 && *decrement < INFINITY)) {
		*decrement = 0;
		return 0;
	}
	const double length =
	        vc_newton_search_line(newton, -*decrement, vc_vector_dot(step, step, last));

	vc_vector_add(dual->w, length, step, last + 1);
	vc_vector_add(dual->residual, -length, newton->change, dual->n);
	for (size_t k = 0; k < newton->list_count; k++)
		set_beta(newton, newton->list[k],
		         vc_newton_beta(newton, newton->list[k], dual->residual[newton->list[k]]));
	return 0;
}

/* Whether w = sum beta x and sum beta = 0, so nearly that neither f nor the objective cares. */
static bool is_stationary(const struct vc_newton *newton)
{
	const struct vc_dual *dual = newton->dual;
	double excess = 0;

	for (size_t j = 0; j < dual->features; j++) {
		const double apart = fabs(newton->dual_w[j] - dual->w[j]);

		if (apart > VC_DUAL_W_ROUNDING * newton->size[j])
			excess += apart * apart;
	}
	return (sqrt(excess) * newton->longest <= dual->tolerance / 10 ||
	        excess <= 1e-12 * newton->gain) &&
	       fabs(newton->dual_w[dual->features]) <= 1e-10 * newton->size[dual->features];
}

/* The running sums carry the rounding of every beta that the round passed through. */
static bool is_stationary_afresh(struct vc_newton *newton)
{
	vc_dual_weights(newton->dual_w, newton->size, newton->whole);
	newton->gain = vc_dual_gain(newton->whole);
	return is_stationary(newton);
}

/* A point that the hulls of both classes share proves that no plane parts them. */
static bool hulls_meet(const struct vc_newton *newton)
{
	const struct vc_dual *dual = newton->whole;
	const double gain = vc_dual_gain(dual) / dual->target_size;

	for (size_t j = 0; j <= dual->features; j++)
		if (fabs(newton->dual_w[j]) >
		    TOUCHING * (newton->size[j] + gain * newton->smallest[j]))
			return false;
	return gain > 1e3 * TOUCHING * newton->size[dual->features];
}

static double distance_from_anchor(const struct vc_newton *newton)
{
	double sum = 0;

	for (size_t i = 0; i < newton->dual->n; i++) {
		const double apart = newton->dual->beta[i] - newton->anchor[i];

		sum += apart * apart;
	}
	return sum / newton->sigma;
}

/* The rows that were free stay so, mostly, when sigma grows; but only once w has followed. So take
 * the step that would be exact if they all did. */
static int predictor_step(struct vc_newton *newton, struct vc_err *err)
{
	struct vc_dual *dual = newton->dual;
	double *step = newton->step;
	size_t count = 0;

	memset(step, 0, (dual->features + 1) * sizeof *step);
	for (size_t i = 0; i < dual->n; i++) {
		if (!vc_dual_is_free(dual, i, dual->beta[i]))
			continue;
		const double change =
		        newton->sigma * vc_row_bracket(dual, i, dual->residual[i]).floor;

		vc_row_add(step, change, dual->x, dual->rows[i]);
		step[dual->features] += change;
		newton->list[count++] = dual->rows[i];
	}
	if (count == 0)
		return 0;
	if (vc_hessian_solve(&newton->hessian, step, newton->list, count, newton->sigma, err) < 0)
		return -1;
	if (vc_dual_values(newton->change, dual, dual->rows, dual->n, step, err) < 0)
		return -1;
	vc_vector_add(dual->w, 1, step, dual->features + 1);
	vc_vector_add(dual->residual, -1, newton->change, dual->n);
	return 0;
}

/* Only rows within `reach` of changing take part. */
static int start_round(struct vc_newton *newton, double reach, bool warm, struct vc_err *err)
{
	struct vc_dual *dual = newton->dual = vc_dual_narrow(&newton->part, newton->whole, reach);

	memcpy(newton->anchor, dual->beta, dual->n * sizeof *dual->beta);
	memcpy(newton->first_w, dual->w, (dual->features + 1) * sizeof *dual->w);
	if (warm && predictor_step(newton, err) < 0)
		return -1;
	/* Late rounds move so few rows that summing all afresh would be most of their work. */
	if (!dual->hard && dual->n < newton->whole->n / FEW_ROWS) {
		for (size_t i = 0; i < dual->n; i++)
			set_beta(newton, i, vc_newton_beta(newton, i, dual->residual[i]));
		return 0;
	}
	for (size_t i = 0; i < dual->n; i++)
		dual->beta[i] = vc_newton_beta(newton, i, dual->residual[i]);
	vc_dual_write_back(newton->whole, &newton->part, dual);
	vc_dual_weights(newton->dual_w, newton->size, newton->whole);
	newton->gain = vc_dual_gain(newton->whole);
	return 0;
}

/* A round may end early, unless it looks like the last: then beta has to fit w. */
static int run_round(struct vc_newton *newton, struct newton_round *round, struct vc_err *err)
{
	const struct vc_dual *dual = newton->dual;

	while (!(round->stationary = is_stationary(newton))) {
		double decrement;

		if (take_step(newton, &decrement, err) < 0)
			return -1;
		round->strained = ++round->steps == ROUND_STEPS_MAX || newton->hessian.strained;
		if (decrement == 0 || round->strained)
			break;
		if (decrement <= distance_from_anchor(newton) / 20 &&
		    vc_dual_gap(dual) > newton->aim)
			break;
	}
	round->gap = vc_dual_gap(dual);
	return 0;
}

/* Judge a round on part of the rows by all of them. With a large C, w can run far where only the
 * absent rows would have held it; such a round is undone. */
static int review_round(struct vc_newton *newton, struct newton_round *round, double gap_before,
                        struct vc_err *err)
{
	struct vc_dual *whole = newton->whole, *dual = newton->dual;
	const double own_gap = round->gap;

	vc_dual_write_back(whole, &newton->part, dual);
	if (vc_dual_refresh(whole, err) < 0)
		return -1;
	round->gap = vc_dual_gap(whole);
	round->too_narrow = round->gap > 2 * fmax(own_gap, newton->aim);
	if (round->gap <= 10 * gap_before + whole->tolerance)
		return 0;
	*round =
	        (struct newton_round){.steps = round->steps, .gap = gap_before, .too_narrow = true};
	memcpy(dual->beta, newton->anchor, dual->n * sizeof *dual->beta);
	memcpy(dual->w, newton->first_w, (dual->features + 1) * sizeof *dual->w);
	vc_dual_write_back(whole, &newton->part, dual);
	vc_dual_weights(newton->dual_w, newton->size, whole);
	return vc_dual_refresh(whole, err);
}

static double growth_after(const struct newton_round *round)
{
	if (round->strained)
		return 0.25;
	if (round->too_narrow)
		return 1;
	return round->steps <= 3 ? 8 : 3;
}

static int iterate(struct vc_newton *newton, struct vc_err *err)
{
	struct vc_dual *whole = newton->whole;
	const double work_limit = vc_dual_work_limit(whole);
	double gap = INFINITY, caution = 1;
	size_t spare_rounds = newton->hessian.sum ? SPARE_ROUNDS : 0;

	for (size_t total = 0; total < STEPS_MAX && newton->hessian.work < work_limit;) {
		struct newton_round round = {0};

		if (start_round(newton, caution * fmax(gap, whole->target_size / 100), total > 0,
		                err) < 0)
			return -1;
		if (run_round(newton, &round, err) < 0)
			return -1;
		if (newton->dual != whole && review_round(newton, &round, gap, err) < 0)
			return -1;
		gap = fmax(round.gap, 0);
		vc_dual_progress(whole, gap);
		total += round.steps + 1;
		if (round.gap <= whole->tolerance && spare_rounds > 0)
			spare_rounds--;
		if (spare_rounds == 0)
			newton->aim = whole->tolerance;
		if (round.stationary && round.gap <= newton->aim && is_stationary_afresh(newton)) {
			whole->outcome = VC_SVM_CONVERGED;
			break;
		}
		if (whole->hard && hulls_meet(newton)) {
			whole->outcome = VC_SVM_INSEPARABLE;
			break;
		}
		caution *= round.too_narrow ? 3 : 1;
		newton->sigma = fmin(newton->sigma * growth_after(&round), SIGMA_MAX);
	}
	return 0;
}

static void note_magnitude(double *smallest, double value)
{
	if (value != 0 && (*smallest == 0 || fabs(value) < *smallest))
		*smallest = fabs(value);
}

static void find_smallest(double *smallest, const struct vc_dual *dual)
{
	const struct vc_rows *x = dual->x;

	for (size_t i = 0; i < dual->n; i++) {
		const size_t row = dual->rows[i];

		for (size_t j = 0; j < x->dense; j++)
			note_magnitude(&smallest[j], x->x[row * x->dense + j]);
		if (x->starts)
			for (size_t p = x->starts[row]; p < x->starts[row + 1]; p++)
				note_magnitude(&smallest[x->dense + x->keys[p]], x->values[p]);
	}
}

/* Small enough that most rows start free, and that |w|^2 still counts beside them. */
static double first_sigma(const struct vc_dual *dual)
{
	double limit = INFINITY;

	for (size_t i = 0; i < dual->n; i++)
		limit = vc_clamp(dual->high[i] - dual->low[i], 0, limit);
	return fmin(0.5 * limit / dual->target_size, 10 / vc_dual_mean_square(dual));
}

static int open_newton(struct vc_newton *newton, struct vc_err *err)
{
	struct vc_dual *dual = newton->dual;
	const size_t size = dual->features + 1;

	VC_TAKE(&newton->arena, newton->anchor, dual->n);
	VC_TAKE(&newton->arena, newton->change, dual->n);
	VC_TAKE(&newton->arena, newton->list, dual->n + 1);
	VC_TAKE(&newton->arena, newton->first_w, size);
	VC_TAKE(&newton->arena, newton->dual_w, size);
	VC_TAKE(&newton->arena, newton->size, size);
	VC_TAKE(&newton->arena, newton->step, size);
	VC_TAKE(&newton->arena, newton->smallest, dual->hard ? size : 0);
	if (vc_dual_part_open(&newton->part, dual, &newton->arena, err) < 0)
		return -1;
	if (vc_hessian_open(&newton->hessian, dual, &newton->arena, err) < 0)
		return -1;
	if (dual->hard)
		find_smallest(newton->smallest, dual);
	for (size_t i = 0; i < dual->n; i++)
		newton->longest = vc_clamp(dual->squares[dual->rows[i]], newton->longest, INFINITY);
	newton->longest = sqrt(newton->longest);
	return vc_dual_refresh(dual, err);
}

/* Every SAMPLE_STEP-th row, with so many times its cost. It shares w with the whole. */
static void take_sample(struct vc_dual *sample, const struct vc_dual *whole, struct vc_arena *arena)
{
	uint32_t *rows;
	double *target, *low, *high;

	*sample = *whole;
	sample->n = whole->n / SAMPLE_STEP;
	sample->rows = VC_TAKE(arena, rows, sample->n);
	sample->target = VC_TAKE(arena, target, sample->n);
	sample->low = VC_TAKE(arena, low, sample->n);
	sample->high = VC_TAKE(arena, high, sample->n);
	VC_TAKE(arena, sample->beta, sample->n);
	VC_TAKE(arena, sample->residual, sample->n);
	for (size_t k = 0; !arena->failed && k < sample->n; k++) {
		const size_t i = k * SAMPLE_STEP + vc_mix(k) % SAMPLE_STEP;

		rows[k] = whole->rows[i];
		target[k] = whole->target[i];
		low[k] = SAMPLE_STEP * whole->low[i];
		high[k] = SAMPLE_STEP * whole->high[i];
	}
}

/* In the first rounds most rows are free, which makes them the dearest; and they only find w
 * roughly. So a sample finds it, and all of beta follows as it would have. */
static int start_from_sample(struct vc_newton *newton, struct vc_err *err)
{
	struct vc_dual sample, *whole = newton->whole;
	struct vc_newton small = {.whole = &sample, .dual = &sample, .aim = newton->aim};

	take_sample(&sample, whole, &small.arena);
	int result = open_newton(&small, err);

	for (int k = 0; result == 0 && k < SAMPLE_ROUNDS; k++) {
		struct newton_round round = {0};

		small.sigma = SAMPLE_STEP * newton->sigma;
		result = start_round(&small, INFINITY, k > 0, err);
		if (result == 0)
			result = run_round(&small, &round, err);
		if (result == 0)
			result = vc_dual_refresh(whole, err);
		memcpy(newton->anchor, whole->beta, whole->n * sizeof *whole->beta);
		for (size_t i = 0; i < whole->n; i++)
			whole->beta[i] = vc_newton_beta(newton, i, whole->residual[i]);
		newton->sigma *= growth_after(&round);
	}
	newton->sigma /= 3; /* the whole has yet to settle */
	vc_arena_free(&small.arena);
	return result;
}

int vc_dual_newton(struct vc_dual *dual, struct vc_err *err)
{
	const bool sampled =
	        !dual->hard && dual->features <= SAMPLED_FEATURES_MAX &&
	        dual->n >= SAMPLE_STEP * (SAMPLE_PER_FEATURE * dual->features + SAMPLE_MIN);
	struct vc_newton newton = {.whole = dual,
	                           .dual = dual,
	                           .sigma = first_sigma(dual),
	                           .aim = dual->tolerance * SPARE_AIM};
	int result = open_newton(&newton, err);

	dual->outcome = VC_SVM_LIMIT;
	dual->apart = true;
	if (result == 0 && sampled)
		result = start_from_sample(&newton, err);
	if (result == 0)
		result = iterate(&newton, err);
	vc_arena_free(&newton.arena);
	return result;
}
