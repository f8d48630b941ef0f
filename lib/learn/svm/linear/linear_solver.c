/* The linear solver: choose methods by the problem's shape, and carry the answer back from the
 * design to the features as they were given. */
#include "learn/svm/linear/linear_solver.h"
#include "learn/meter.h"
#include "learn/svm/linear/compact.h"
#include "learn/svm/linear/hessian.h"
#include <float.h>

/* With at most this many features, Newton's method beats descent even on easy problems. */
enum { NEWTON_FEATURES = 200 };

/* Passes that descent is sure to get where the only other method is Newton's with conjugate
 * gradients. It gets few if the rows are alike: a few directions that hold most of their length
 * slow it down, and cost conjugate gradients only a few steps. */
enum { DESCENT_PASSES = 1000, ALIKE_PASSES = 100, ALIKE_PAIRS = 200 };
#define ALIKE_FROM 0.15 /* the mean squared cosine of two rows */

enum { DESCENT_PASSES_MIN = 20 }; /* it seldom converges in fewer */

/* A multiplier is taken to be at its limit if the way there is this small a share of its cost and
 * of the largest multiplier, and is worth this small a share of the tolerance to any f. */
#define SNAP_SHARE 1e-7
#define SNAP_EFFECT 1e-3

struct linear_rows {
	struct vc_design design;
	double sparse_reach; /* the largest sum of magnitudes in the given sparse part of a row */
	size_t most_cells;   /* in a given row */
};

/* Regression targets lose their mean, which is returned. */
static double centre_targets(struct vc_dual *dual, double *target,
                             const struct vc_svm_problem *problem)
{
	double mean = 0, size = 0;

	for (size_t i = 0; problem->regress && i < problem->n; i++)
		mean += problem->target[i] / (double)problem->n;
	for (size_t i = 0; i < problem->n; i++) {
		target[i] = problem->target[i] - mean;
		size += fabs(target[i]);
	}
	dual->target = target;
	dual->target_size = size > 1e-150 ? size / (double)problem->n : 1;
	/* A tolerance is in the label's units. It must not dwarf the labels, nor pass their digits.
	 */
	dual->tolerance =
	        fmax(dual->tolerance * fmin(dual->target_size, 1), 1e-12 * dual->target_size);
	return mean;
}

static int pose(struct vc_dual *dual, double *offset, const struct vc_svm_problem *problem,
                struct vc_arena *arena, struct vc_err *err)
{
	double *target, *low, *high;

	VC_TAKE(arena, target, problem->n);
	dual->low = VC_TAKE(arena, low, problem->n);
	dual->high = VC_TAKE(arena, high, problem->n);
	VC_TAKE(arena, dual->w, dual->features + 1);
	if (arena->failed)
		return vc_fail_memory(err);
	*offset = centre_targets(dual, target, problem);
	dual->hard = true;
	for (size_t i = 0; i < problem->n; i++) {
		low[i] = problem->regress || target[i] < 0 ? -problem->cost[i] : 0;
		high[i] = problem->regress || target[i] > 0 ? problem->cost[i] : 0;
		dual->hard = dual->hard && isinf(problem->cost[i]);
	}
	return 0;
}

/* Roughly what Newton's method costs on `size` features, in the time that descent takes per cell.
 */
static double newton_cost(double size, double cells, double row_cells)
{
	return 30 * (cells + size * size * size / 200) + cells * row_cells / 16;
}

/* Borrows w, which must be all zeros and is left so. */
static bool rows_are_alike(struct vc_dual *dual)
{
	const size_t half = dual->n / 2, pairs = vc_min_size(half, ALIKE_PAIRS);
	double sum = 0;

	for (size_t k = 0; k < pairs; k++) {
		const size_t a = dual->rows[half / pairs * k],
		             b = dual->rows[half / pairs * k + half];

		vc_row_add(dual->w, 1, dual->x, a);
		const double product = vc_row_product(dual->x, b, dual->w);

		vc_row_add(dual->w, -1, dual->x, a);
		if (dual->squares[a] > 0 && dual->squares[b] > 0)
			sum += product / dual->squares[a] * (product / dual->squares[b]);
	}
	return sum > ALIKE_FROM * (double)pairs;
}

/* Descent is very fast on wide, well-scaled data and can crawl on anything else. So it gets as long
 * as the surer method would take, which at worst doubles the time. */
static int solve(struct vc_dual *dual, struct vc_err *err)
{
	const double n = (double)dual->n, cells = (double)vc_dual_cells(dual);
	const bool reducible = dual->n <= VC_FACTOR_FEATURES_MAX && 2 * dual->n < dual->features;
	const bool factorable = dual->features <= VC_FACTOR_FEATURES_MAX;
	double budget;

	if (dual->features <= NEWTON_FEATURES)
		return vc_dual_newton(dual, err);
	if (reducible)
		budget = cells * n / 16 + newton_cost(n, n * n, n);
	else if (factorable)
		budget = newton_cost((double)dual->features, cells, cells / n);
	else
		budget = (rows_are_alike(dual) ? ALIKE_PASSES : DESCENT_PASSES) * (cells + 8 * n);
	if (budget >= DESCENT_PASSES_MIN * cells &&
	    vc_dual_descend(dual, budget, !reducible && !factorable, err) < 0)
		return -1;
	if (dual->outcome == VC_SVM_LIMIT && reducible && vc_dual_newton_reduced(dual, err) < 0)
		return -1;
	return dual->outcome == VC_SVM_LIMIT ? vc_dual_newton(dual, err) : 0;
}

static double limit_beyond(const struct vc_dual *dual, size_t i)
{
	return dual->beta[i] > 0 ? dual->high[i] : dual->low[i];
}

/* Row i's multiplier, or the limit that is within `reach` of it. */
static double snapped(const struct vc_dual *dual, size_t i, double reach)
{
	const double beta = dual->beta[i], far = limit_beyond(dual, i);
	const double near = fmin(reach, SNAP_SHARE * fabs(far));

	if (fabs(beta) <= near)
		return 0;
	return fabs(far - beta) <= near ? far : beta;
}

/* A row can lie on the margin with its multiplier at a limit, which the methods then only approach.
 * Left so, it would count as a free support vector. Moving it there cannot widen the gap, and the
 * multiplier with the most room keeps the sum at 0. */
static void snap_to_limits(struct vc_dual *dual)
{
	double largest = 0, longest2 = DBL_MIN, before = 0, after = 0, moved = 0, most_room = 0;
	size_t roomiest = 0;

	for (size_t i = 0; i < dual->n; i++) {
		largest = fmax(largest, fabs(dual->beta[i]));
		longest2 = fmax(longest2, dual->squares[dual->rows[i]]);
	}
	const double reach = fmin(SNAP_SHARE * largest, SNAP_EFFECT * dual->tolerance / longest2);

	for (size_t i = 0; i < dual->n; i++) {
		const double beta = snapped(dual, i, reach);
		const double room = fmin(fabs(beta), fabs(limit_beyond(dual, i) - beta));

		before += dual->beta[i];
		after += beta;
		moved += dual->beta[i] - beta;
		if (room > most_room) {
			most_room = room;
			roomiest = i;
		}
	}
	const bool absorbed = most_room > 2 * fabs(moved);

	if (!absorbed && fabs(after) > fabs(before) + VC_DUAL_W_ROUNDING * largest)
		return;
	for (size_t i = 0; i < dual->n; i++)
		dual->beta[i] = snapped(dual, i, reach);
	dual->beta[roomiest] += absorbed ? moved : 0;
}

/* The mean of what the free multipliers ask for, or else the middle of what the others allow. */
static void settle_intercept(struct vc_dual *dual, struct vc_bracket bracket)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < dual->n; i++) {
		if (vc_dual_is_free(dual, i, dual->beta[i])) {
			sum += vc_row_bracket(dual, i, dual->residual[i]).floor;
			count++;
		}
	}
	const double change = count > 0 ? sum / count : (bracket.floor + bracket.ceiling) / 2;

	if (!isfinite(change))
		return;
	dual->w[dual->features] += change;
	for (size_t i = 0; i < dual->n; i++)
		dual->residual[i] -= change;
}

/* The dual objective at beta. Where sum beta x matches w to within its rounding, w is the better
 * figure for it. */
static int find_objective(struct vc_svm_solution *solution, const struct vc_dual *dual,
                          struct vc_arena *arena, struct vc_err *err)
{
	double *dual_w, *size, square = 0;

	solution->norm2 = vc_vector_dot(dual->w, dual->w, dual->features);
	solution->objective = vc_dual_gain(dual) - solution->norm2 / 2;
	if (!dual->apart)
		return 0;
	if (!VC_TAKE(arena, dual_w, dual->features + 1) ||
	    !VC_TAKE(arena, size, dual->features + 1))
		return vc_fail_memory(err);
	vc_dual_weights(dual_w, size, dual);
	for (size_t j = 0; j < dual->features; j++) {
		const bool matches =
		        fabs(dual_w[j] - dual->w[j]) <= 4 * VC_DUAL_W_ROUNDING * size[j];

		square += matches ? dual->w[j] * dual->w[j] : dual_w[j] * dual_w[j];
	}
	solution->objective = vc_dual_gain(dual) - square / 2;
	return 0;
}

/* f_error covers the rounding of the design's sums, of the bias, and of any sum over the given
 * features; so it also bounds the distance from the exact value of the saved machine. */
static void restore_features(struct vc_svm_solution *solution, const struct vc_dual *dual,
                             const struct linear_rows *shared)
{
	const struct vc_design *design = &shared->design;
	double size = fabs(dual->w[dual->features]) + dual->target_size, heaviest = 0;

	solution->bias = dual->w[dual->features];
	for (size_t j = 0; j < design->moved; j++) {
		solution->w[design->source[j]] = dual->w[j];
		solution->bias -= dual->w[j] * design->shift[j];
		size += fabs(dual->w[j]) * (design->reach[j] + 2 * fabs(design->shift[j]));
	}
	for (size_t j = design->moved; j < dual->features; j++) {
		solution->w[j] = dual->w[j];
		heaviest = vc_clamp(fabs(dual->w[j]), heaviest, INFINITY);
	}
	for (size_t k = 0; k < design->offsets.count; k++) {
		const struct vc_offset offset = design->offsets.items[k];
		const double moved = dual->w[design->rows.dense + offset.key] * offset.value;

		solution->bias -= moved;
		size += 2 * fabs(moved);
	}
	size += heaviest * shared->sparse_reach;
	solution->f_error = 2 * (double)(shared->most_cells + 8) * DBL_EPSILON * size;
}

static int report(struct vc_svm_solution *solution, struct vc_dual *dual, double offset,
                  const struct vc_svm_problem *problem, const struct linear_rows *shared,
                  struct vc_err *err)
{
	if (vc_dual_refresh(dual, err) < 0)
		return -1;
	snap_to_limits(dual);
	const struct vc_bracket bracket = vc_dual_bracket(dual);

	solution->gap = fmax(bracket.floor - bracket.ceiling, 0);
	solution->outcome = dual->outcome;
	settle_intercept(dual, bracket);
	dual->w[dual->features] += offset;
	for (size_t i = 0; i < dual->n; i++)
		solution->f[i] = dual->target[i] - dual->residual[i] + offset;
	restore_features(solution, dual, shared);
	return vc_dual_values(solution->probe_f, dual, problem->probes, problem->probe_count,
	                      dual->w, err);
}

static int solve_problem(struct vc_svm_solution *solution, const struct vc_svm_problem *problem,
                         const struct linear_rows *shared, double tolerance,
                         const struct vc_run *run, struct vc_err *err)
{
	const struct vc_rows *x = &shared->design.rows;
	struct vc_dual dual = {.x = x,
	                       .squares = shared->design.squares,
	                       .n = problem->n,
	                       .features = x->dense + x->sparse,
	                       .rows = problem->rows,
	                       .epsilon = problem->regress ? problem->epsilon : 0,
	                       .tolerance = tolerance,
	                       .run = run,
	                       .outcome = VC_SVM_LIMIT};
	struct vc_arena arena = {0};
	double offset = 0;

	dual.beta = VC_TAKE(&solution->arena, solution->coef, problem->n);
	dual.residual = VC_TAKE(&solution->arena, solution->f, problem->n);
	VC_TAKE(&solution->arena, solution->probe_f, problem->probe_count);
	if (solution->arena.failed || !solution->w)
		return vc_fail_memory(err);
	int result = pose(&dual, &offset, problem, &arena, err);

	if (result == 0)
		result = solve(&dual, err);
	if (result == 0)
		result = find_objective(solution, &dual, &arena, err);
	if (result == 0)
		result = report(solution, &dual, offset, problem, shared, err);
	vc_arena_free(&arena);
	vc_progress(run, "fitting", 1);
	return result;
}

static int open_rows(struct linear_rows *shared, const struct vc_rows *rows, struct vc_err *err)
{
	shared->most_cells = rows->dense;
	for (size_t i = 0; rows->starts && i < rows->n; i++) {
		double sum = 0;

		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
			sum += fabs(rows->values[p]);
		shared->sparse_reach = fmax(shared->sparse_reach, sum);
		shared->most_cells = vc_max_size(shared->most_cells, vc_row_cells(rows, i));
	}
	return vc_design_open(&shared->design, rows, err);
}

static int solve_compactly(struct vc_svm_solution *solution, const struct vc_svm_problem *problem,
                           const struct vc_svm_batch *batch, const struct vc_run *run,
                           struct vc_err *err)
{
	struct vc_compact compact = {0};
	struct linear_rows own = {0};
	int result = vc_compact_open(&compact, batch->rows, problem, err);

	if (result == 0)
		result = open_rows(&own, &compact.rows, err);
	if (result == 0) {
		VC_TAKE(&compact.arena, solution->w, compact.rows.dense + compact.rows.sparse);
		result =
		        solve_problem(solution, &compact.problem, &own, batch->tolerance, run, err);
	}
	if (result == 0)
		vc_compact_expand(solution, solution->w, &compact);
	solution->w = NULL;
	vc_design_close(&own.design);
	vc_compact_close(&compact);
	return result;
}

struct linear_batch {
	struct vc_svm_solution *solutions;
	const struct vc_svm_batch *batch;
	struct linear_rows rows;
	struct vc_meter meter;
};

static int solve_one(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct linear_batch *shared = context;
	const struct vc_svm_batch *batch = shared->batch;
	const struct vc_svm_problem *problem = &batch->problems[index];
	struct vc_svm_solution *solution = &shared->solutions[index];
	struct vc_meter_part part;
	const struct vc_run *run = vc_meter_part(&part, &shared->meter, (double)problem->n);

	(void)worker;
	if (batch->without_weights)
		return solve_compactly(solution, problem, batch, run, err);
	VC_TAKE(&solution->arena, solution->w, batch->rows->dense + batch->rows->sparse);
	return solve_problem(solution, problem, &shared->rows, batch->tolerance, run, err);
}

int vc_svm_solve_linear(struct vc_svm_solution *solutions, const struct vc_svm_batch *batch,
                        const struct vc_run *run, struct vc_err *err)
{
	struct linear_batch shared = {solutions, batch, .meter = {.run = run, .what = "fitting"}};
	int result = batch->without_weights ? 0 : open_rows(&shared.rows, batch->rows, err);

	for (size_t p = 0; p < batch->count; p++)
		shared.meter.work += (double)batch->problems[p].n;
	if (result == 0)
		result = vc_parallel(run, batch->count, solve_one, &shared, err);
	vc_design_close(&shared.rows.design);
	return result;
}
