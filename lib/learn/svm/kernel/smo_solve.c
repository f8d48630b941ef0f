/* Decomposition (Osuna, Freund and Girosi 1997; Joachims 1999). Each round picks a working set,
 * improves it by steps on pairs, and updates the active residuals for what moved. This file decides
 * when to restore shrunk variables, when to go from single to double precision, and when to stop.
 */
#include "learn/svm/kernel/smo_solve.h"
#include "learn/svm/kernel/smo_answer.h"
#include "learn/svm/kernel/smo_set.h"
#include "learn/svm/kernel/smo_shrink.h"
#include <float.h>
#include <stdlib.h>

#define ROUND_CUT 0.25    /* a round takes its working set to this share of the gap */
#define UNSHRINK_CUT 0.02 /* shrunk variables return when the gap falls to this share */
#define SINGLE_SLACK 0.25 /* the share of the tolerance that single precision may be out by */
#define USEFUL_ERROR 0.25 /* the widest f_error that a fitted model is left with */

enum { AUDITED = 32, MOST_RESTARTS = 4 };

struct vc_smo_solver {
	struct vc_smo smo;
	struct vc_smo_gradient gradient;
	struct vc_smo_set set;
	struct vc_smo_shrinking shrinking;

	/* Of the problem in hand. */
	const struct vc_svm_problem *problem;
	double tolerance;
	double least_cost;
	double first_gap, unshrink_gap;
	enum vc_svm_outcome outcome;
};

static bool is_single(const struct vc_smo *smo)
{
	return smo->ops != smo->data->exact;
}

static bool is_over_budget(const struct vc_smo *smo)
{
	const double n = (double)smo->count;

	return smo->steps > fmax(1e7, 1000 * n) || smo->values > fmax(2e10, 100 * n * n);
}

/* Compute all residuals afresh, and go on in double precision. */
static int go_double(struct vc_smo_solver *solver, struct vc_err *err)
{
	struct vc_smo *smo = &solver->smo;

	smo->ops = smo->data->exact;
	smo->active = smo->count;
	solver->shrinking.count = smo->rounds = 0;
	smo->layout++;
	smo->path_length = 0;
	for (size_t v = 0; v < smo->count; v++) {
		const struct vc_smo_variable *variable = &smo->variables[v];

		smo->residual[variable->place] = variable->target;
		smo->path_length += fabs(variable->beta) * smo->data->size[variable->point];
	}
	vc_smo_cache_reset(&solver->gradient.cache);
	vc_smo_list_support(smo);
	smo->work_ahead =
	        fmax(smo->work_ahead, 1.1 * vc_smo_value_work(smo, smo->ops) *
	                                      (double)smo->terms.count * (double)smo->count);
	return vc_smo_update(&solver->gradient, 0, smo->count, err);
}

/* The largest error among a spread of residuals, found by computing them in double precision. */
static int audit(double *error, struct vc_smo_solver *solver, struct vc_err *err)
{
	struct vc_smo *smo = &solver->smo;
	const size_t count = vc_min_size(AUDITED, smo->count);
	uint32_t points[AUDITED];
	double misses[AUDITED];

	for (size_t i = 0; i < count; i++) {
		const struct vc_smo_variable *variable = &smo->variables[i * smo->count / count];

		points[i] = variable->point;
		misses[i] = variable->target - smo->residual[variable->place];
	}
	vc_smo_list_support(smo);
	smo->ops = smo->data->exact;
	const int status =
	        vc_smo_subtract(misses, points, count, smo->terms, &solver->gradient, err);

	smo->ops = smo->data->single;
	*error = 0;
	for (size_t i = 0; i < count; i++)
		*error = fmax(*error, fabs(misses[i]));
	return status;
}

/* Multiply all of beta by the best factor that the costs allow. Steps on pairs only add to beta,
 * but with this it grows geometrically: to the size that a hard margin needs, or, if the classes'
 * hulls overlap, until |w|^2 is lost in its own rounding. Returns false in that case. */
static bool scale_up(struct vc_smo *smo)
{
	double linear = 0, square = 0, mass = 0, most = INFINITY;

	for (size_t v = 0; v < smo->count; v++) {
		const struct vc_smo_variable *variable = &smo->variables[v];
		const double beta = variable->beta;

		if (beta == 0)
			continue;
		if (variable->place >= smo->active)
			return true;
		linear += beta * variable->target - smo->epsilon * fabs(beta);
		square += beta * (variable->target - smo->residual[variable->place]);
		mass += fabs(beta) * sqrt(fabs(smo->data->diagonal[variable->point]));
		most = fmin(most, (beta > 0 ? variable->high : variable->low) / beta);
	}
	const double noise = 64 * DBL_EPSILON * mass * mass;

	if (isinf(most) && (linear > 0 ? square <= noise : square < -noise))
		return false;
	const double factor = fmin(square > 0 ? linear / square : 1, 0.99 * most);

	if (!(factor > 1.01))
		return true;
	for (size_t place = 0; place < smo->active; place++) {
		struct vc_smo_variable *variable = &smo->variables[smo->variable_at[place]];

		variable->beta *= factor;
		smo->residual[place] =
		        variable->target - factor * (variable->target - smo->residual[place]);
	}
	smo->path_length *= factor;
	smo->rounds += 4;
	return true;
}

/* Sets *over, and the outcome, if no further round can help. */
static int run_round(bool *over, struct vc_smo_solver *solver, struct vc_err *err)
{
	struct vc_smo *smo = &solver->smo;
	const double gap = smo->top - smo->bottom;
	bool unbounded;

	if (vc_smo_shrink(&solver->shrinking, err) < 0)
		return -1;
	vc_smo_cache_adapt(&solver->gradient.cache);
	vc_smo_choose(&solver->set);
	if (vc_smo_improve(&solver->set, fmax(ROUND_CUT * gap, 0.5 * solver->tolerance), &unbounded,
	                   err) < 0)
		return -1;
	if (vc_smo_update(&solver->gradient, 0, smo->active, err) < 0)
		return -1;
	if (!unbounded && solver->least_cost >= VC_SMO_HARD_COST)
		unbounded = !scale_up(smo);
	*over = unbounded || smo->terms.count == 0 || is_over_budget(smo);
	solver->outcome = unbounded ? VC_SVM_INSEPARABLE : VC_SVM_LIMIT;
	return 0;
}

/* Whether an answer in single precision with this error is of no use, whatever an audit shows. */
static bool is_too_rough(double error, const struct vc_svm_problem *problem)
{
	return error > USEFUL_ERROR && !problem->probe_count && !problem->regress;
}

/* The gap says little until the end. Most of the rounds go into finding the support vectors, and
 * about half of the variables that violate the conditions at a limit turn out to be among them.
 * Then the shrunk residuals are restored, and the answer is worked out in double precision. */
static void guess_work(struct vc_smo_solver *solver)
{
	struct vc_smo *smo = &solver->smo;
	const double middle = (smo->top + smo->bottom) / 2, n = (double)smo->count;
	const double covered = log(solver->first_gap / (smo->top - smo->bottom)) /
	                       log(solver->first_gap / solver->tolerance);
	size_t found = 0, violators = 0;

	if (smo->count <= VC_SMO_CHUNK || smo->rounds % 4 != 1)
		return;
	for (size_t v = 0; v < smo->count; v++)
		found += smo->variables[v].beta != 0;
	for (size_t place = 0; place < smo->active; place++)
		violators += (smo->residual[place] + smo->up[place] > middle) |
		             (smo->residual[place] + smo->down[place] < middle);
	const double support = (double)found + 0.5 * (double)violators + 1;
	const double share = ((double)found + 1) / support;
	const double done = 0.95 * share + 0.05 * fmin(1, fmax(0, covered));
	const double probes = (double)solver->problem->probe_count;
	const double own = vc_smo_value_work(smo, smo->ops),
	             exact = vc_smo_value_work(smo, smo->data->exact);

	smo->work_ahead = smo->work * (1 - done) / done + own * support * probes +
	                  own * fmin(support, (double)smo->active) * (n - (double)smo->active) / 2;
	if (is_single(smo) && probes == 0)
		smo->work_ahead += exact * support *
		                   (is_too_rough(vc_smo_error_bound(smo) / share, solver->problem)
		                            ? n
		                            : support / 2);
}

/* Run rounds until all the variables meet the tolerance, or no more can be done. */
static int converge(struct vc_smo_solver *solver, struct vc_err *err)
{
	struct vc_smo *smo = &solver->smo;
	bool over = false;

	for (;;) {
		vc_smo_find_extremes(smo);
		const double gap = smo->top - smo->bottom;
		const double wanted = solver->tolerance * (is_single(smo) ? 1 - SINGLE_SLACK : 1);
		int status;

		if (smo->active == smo->count)
			solver->unshrink_gap = gap * UNSHRINK_CUT;
		if (smo->active < smo->count &&
		    (over || gap <= fmax(wanted, solver->unshrink_gap))) {
			status = vc_smo_unshrink(&solver->shrinking, err);
		} else if (gap <= wanted) {
			solver->outcome = VC_SVM_CONVERGED;
			return 0;
		} else if (over) {
			return 0;
		} else if (is_single(smo) && FLT_EPSILON * sqrt(smo->squares) > gap) {
			status = go_double(solver, err);
		} else {
			guess_work(solver);
			status = run_round(&over, solver, err);
		}
		if (status < 0)
			return -1;
	}
}

/* Whether the answer in hand can stand, for all the rounding in its residuals. */
static int is_sound(bool *sound, struct vc_smo_solver *solver, const struct vc_svm_problem *problem,
                    struct vc_err *err)
{
	struct vc_smo *smo = &solver->smo;
	const double allowed = SINGLE_SLACK * solver->tolerance;
	const bool converged = solver->outcome == VC_SVM_CONVERGED;
	double error = vc_smo_error_bound(smo);

	*sound = !is_single(smo) && (!converged || smo->rounds == 0 || error <= allowed);
	if (!is_single(smo) || !converged)
		return 0;
	if (is_too_rough(error, problem))
		return 0;
	if (error > allowed && audit(&error, solver, err) < 0)
		return -1;
	*sound = error <= allowed;
	return 0;
}

/* Converge, and start again from fresh residuals while rounding may have faked the result. */
static int converge_soundly(struct vc_smo_solver *solver, const struct vc_svm_problem *problem,
                            struct vc_err *err)
{
	struct vc_smo *smo = &solver->smo;

	for (int restarts = 0;; restarts++) {
		bool sound;

		if (converge(solver, err) < 0)
			return -1;
		if (is_sound(&sound, solver, problem, err) < 0)
			return -1;
		if (sound)
			return 0;
		if (go_double(solver, err) < 0)
			return -1;
		if (restarts == MOST_RESTARTS) {
			vc_smo_find_extremes(smo);
			solver->outcome = smo->top - smo->bottom <= solver->tolerance
			                          ? VC_SVM_CONVERGED
			                          : VC_SVM_LIMIT;
			return 0;
		}
	}
}

static void start_problem(struct vc_smo_solver *solver, const struct vc_svm_problem *problem)
{
	struct vc_smo *smo = &solver->smo;
	double least = INFINITY;

	for (size_t i = 0; i < problem->n; i++)
		least = problem->cost[i] < least ? problem->cost[i] : least;
	solver->shrinking.count = solver->set.count = solver->gradient.cache.used = 0;
	smo->ops = vc_smo_first_ops(smo->data, problem);
	vc_smo_cache_reset(&solver->gradient.cache);
	vc_smo_find_extremes(smo);
	solver->least_cost = least / vc_smo_unit(problem);
	solver->tolerance = vc_smo_tolerance(smo->data, problem);
	solver->first_gap = smo->top - smo->bottom;
	solver->outcome = VC_SVM_INSEPARABLE;
}

int vc_smo_solve(struct vc_svm_solution *solution, struct vc_smo_solver *solver,
                 const struct vc_svm_problem *problem, const struct vc_run *run, struct vc_err *err)
{
	struct vc_smo *smo = &solver->smo;
	const bool consistent = vc_smo_load(smo, problem);

	solver->problem = problem;
	smo->progress = run;
	smo->work = 0;
	smo->work_ahead = (double)smo->count * (double)smo->count;
	start_problem(solver, problem);
	if (consistent && converge_soundly(solver, problem, err) < 0)
		return -1;
	/* No gap is known more closely than this, as with a polynomial of unscaled columns. */
	const double noise = DBL_EPSILON * smo->path_length * smo->data->largest_size;

	if (vc_smo_answer(solution, &solver->gradient, problem, err) < 0)
		return -1;
	solution->outcome = solver->outcome;
	if (solver->outcome == VC_SVM_CONVERGED && noise > solver->tolerance) {
		solution->outcome = VC_SVM_LIMIT;
		solution->gap = noise;
	}
	return 0;
}

int vc_smo_solver_open(struct vc_smo_solver **solver, const struct vc_smo_data *data,
                       struct vc_smo_store *store, size_t rows, size_t cache_bytes,
                       const struct vc_run *run, struct vc_err *err)
{
	struct vc_smo_solver *own = VC_NEW(*solver, 1);

	if (!own)
		return vc_fail_memory(err);
	vc_smo_open(&own->smo, data, rows, run);
	vc_smo_gradient_open(&own->gradient, &own->smo, store, cache_bytes);
	vc_smo_set_open(&own->set, &own->smo, &own->gradient.share);
	vc_smo_shrinking_open(&own->shrinking, &own->gradient);
	return own->smo.arena.failed ? vc_fail_memory(err) : 0;
}

void vc_smo_solver_close(struct vc_smo_solver *solver)
{
	if (!solver)
		return;
	vc_postings_free(&solver->set.index);
	vc_postings_free(&solver->gradient.chunk.index);
	vc_arena_free(&solver->smo.arena);
	free(solver);
}
