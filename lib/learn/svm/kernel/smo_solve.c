/* The rounds of one problem: when to wake, when to change precision, and when to stop. */
#include "learn/svm/kernel/smo.h"
#include <float.h>

#define HARD_COST 1e6     /* from here on, costs are all but infinite */
#define ROUND_CUT 0.25    /* a round takes its working set to this share of the gap */
#define WAKING_CUT 0.02   /* sleepers are looked at again when the gap has fallen to this share */
#define SINGLE_SLACK 0.25 /* the share of the tolerance that single precision may be out by */
#define USEFUL_ERROR 0.25 /* the widest f_error that a fitted model is left with */

enum { AUDITED = 32, MOST_RESTARTS = 4 };

struct course {
	double tolerance;
	double least_cost;
	double first_gap, waking_gap;
	enum vc_svm_outcome outcome;
};

static bool is_single(const struct vc_smo *smo)
{
	return smo->ops != smo->data->exact;
}

static bool is_spent(const struct vc_smo *smo)
{
	const double n = (double)smo->count;

	return smo->steps > fmax(1e7, 1000 * n) || smo->values > fmax(2e10, 100 * n * n);
}

/* Compute all residuals afresh, and go on in double precision. */
static int turn_exact(struct vc_smo *smo, struct vc_err *err)
{
	smo->ops = smo->data->exact;
	smo->active = smo->count;
	smo->nap_count = smo->rounds = 0;
	smo->set.ready = smo->field.packed = false;
	smo->travel = 0;
	for (size_t v = 0; v < smo->count; v++) {
		const struct vc_smo_variable *variable = &smo->variables[v];

		smo->residual[variable->place] = variable->target;
		smo->travel += fabs(variable->beta) * smo->data->size[variable->point];
	}
	vc_smo_cache_reset(smo);
	vc_smo_list_support(smo);
	return vc_smo_update(smo, 0, smo->count, err);
}

/* The largest error among a spread of residuals, found by computing them in double precision. */
static int audit(double *error, struct vc_smo *smo, struct vc_err *err)
{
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
	const int status = vc_smo_subtract(misses, points, count, smo->terms, smo, err);

	smo->ops = smo->data->single;
	*error = 0;
	for (size_t i = 0; i < count; i++)
		*error = fmax(*error, fabs(misses[i]));
	return status;
}

/* Multiply all of beta by the best factor that the costs allow. Steps on pairs only add to beta,
 * but with this it grows geometrically: to the size that a hard margin needs, or, if the classes'
 * hulls overlap, until |w|^2 is lost in its own rounding. Returns false in that case. */
static bool stretch(struct vc_smo *smo)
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
	smo->travel *= factor;
	smo->rounds += 4;
	return true;
}

/* Sets *over, and the outcome, if no further round can help. */
static int play_round(bool *over, struct vc_smo *smo, struct course *course, struct vc_err *err)
{
	const double gap = smo->top - smo->bottom;
	bool unbounded;

	if (vc_smo_shrink(smo, err))
		return -1;
	vc_smo_cache_adapt(smo);
	vc_smo_choose(smo);
	if (vc_smo_improve(smo, fmax(ROUND_CUT * gap, 0.5 * course->tolerance), &unbounded, err) ||
	    vc_smo_update(smo, 0, smo->active, err))
		return -1;
	if (!unbounded && course->least_cost >= HARD_COST)
		unbounded = !stretch(smo);
	*over = unbounded || smo->terms.count == 0 || is_spent(smo);
	course->outcome = unbounded ? VC_SVM_INSEPARABLE : VC_SVM_LIMIT;
	return 0;
}

static void show_progress(const struct vc_smo *smo, const struct course *course)
{
	const double covered = log(course->first_gap / (smo->top - smo->bottom));
	const double share = fmin(1, fmax(0, covered / log(course->first_gap / course->tolerance)));

	vc_progress(&smo->run, "solving",
	            ((double)*smo->solved + share) / (double)smo->data->batch->count);
}

/* Play rounds until all the variables meet the tolerance, or no more can be done. */
static int converge(struct vc_smo *smo, struct course *course, struct vc_err *err)
{
	bool over = false;

	for (;;) {
		vc_smo_find_extremes(smo);
		const double gap = smo->top - smo->bottom;
		const double wanted = course->tolerance * (is_single(smo) ? 1 - SINGLE_SLACK : 1);
		int status;

		if (smo->active == smo->count)
			course->waking_gap = gap * WAKING_CUT;
		if (smo->active < smo->count && (over || gap <= fmax(wanted, course->waking_gap))) {
			status = vc_smo_wake(smo, err);
		} else if (gap <= wanted) {
			course->outcome = VC_SVM_CONVERGED;
			return 0;
		} else if (over) {
			return 0;
		} else if (is_single(smo) && FLT_EPSILON * sqrt(smo->squares) > gap) {
			status = turn_exact(smo, err);
		} else {
			show_progress(smo, course);
			status = play_round(&over, smo, course, err);
		}
		if (status)
			return -1;
	}
}

/* Whether the answer in hand can stand, for all the rounding in its residuals. */
static int is_sound(bool *sound, struct vc_smo *smo, const struct vc_svm_problem *problem,
                    const struct course *course, struct vc_err *err)
{
	const double allowed = SINGLE_SLACK * course->tolerance;
	const bool converged = course->outcome == VC_SVM_CONVERGED;
	double error = vc_smo_error_bound(smo);

	*sound = !is_single(smo) && (!converged || smo->rounds == 0 || error <= allowed);
	if (!is_single(smo) || !converged)
		return 0;
	if (error > USEFUL_ERROR && !problem->probe_count && !problem->regress)
		return 0;
	if (error > allowed && audit(&error, smo, err))
		return -1;
	*sound = error <= allowed;
	return 0;
}

/* Converge, and start again from fresh residuals while rounding may have faked the result. */
static int converge_soundly(struct vc_smo *smo, const struct vc_svm_problem *problem,
                            struct course *course, struct vc_err *err)
{
	for (int restarts = 0;; restarts++) {
		bool sound;

		if (converge(smo, course, err) || is_sound(&sound, smo, problem, course, err))
			return -1;
		if (sound)
			return 0;
		if (turn_exact(smo, err))
			return -1;
		if (restarts == MOST_RESTARTS) {
			vc_smo_find_extremes(smo);
			course->outcome = smo->top - smo->bottom <= course->tolerance
			                          ? VC_SVM_CONVERGED
			                          : VC_SVM_LIMIT;
			return 0;
		}
	}
}

const struct vc_simd_ops *vc_smo_first_ops(const struct vc_smo_data *data,
                                           const struct vc_svm_problem *problem)
{
	for (size_t i = 0; i < problem->n; i++)
		if (!(problem->cost[i] > 1 / HARD_COST && problem->cost[i] < HARD_COST))
			return data->exact;
	return data->single ? data->single : data->exact;
}

static void set_course(struct course *course, struct vc_smo *smo,
                       const struct vc_svm_problem *problem)
{
	double least = INFINITY;

	for (size_t i = 0; i < problem->n; i++)
		least = problem->cost[i] < least ? problem->cost[i] : least;
	smo->ops = vc_smo_first_ops(smo->data, problem);
	vc_smo_cache_reset(smo);
	vc_smo_find_extremes(smo);
	*course = (struct course){.tolerance = smo->data->batch->tolerance,
	                          .least_cost = least,
	                          .first_gap = smo->top - smo->bottom,
	                          .outcome = VC_SVM_INSEPARABLE};
}

int vc_smo_solve(struct vc_svm_solution *solution, struct vc_smo *smo,
                 const struct vc_svm_problem *problem, struct vc_err *err)
{
	const bool consistent = vc_smo_load(smo, problem);
	struct course course;

	set_course(&course, smo, problem);
	if (consistent && converge_soundly(smo, problem, &course, err))
		return -1;
	/* No gap is known more closely than this, as with a polynomial of unscaled columns. */
	const double noise = DBL_EPSILON * smo->travel * smo->data->largest_size;

	if (vc_smo_answer(solution, smo, problem, err))
		return -1;
	solution->outcome = course.outcome;
	if (course.outcome == VC_SVM_CONVERGED && noise > course.tolerance) {
		solution->outcome = VC_SVM_LIMIT;
		solution->gap = noise;
	}
	return 0;
}
