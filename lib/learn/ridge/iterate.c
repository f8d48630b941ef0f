/* Conjugate gradients (Hestenes and Stiefel 1952), for sparse tables too large to factor. A step
 * takes time in proportion to the non-zero cells; sparse features are centred only in effect. */
#include "learn/ridge/problem.h"
#include "numeric/vector.h"
#include <math.h>

enum { STEPS_MAX = 10000 };
static const double TOLERANCE = 1e-8; /* of the residual, against the right-hand side */

struct ridge_outcome {
	bool converged;
	double norm2;
};

struct ridge_job {
	const struct vc_ridge_problem *problem;
	struct vc_rows rows;
	bool dual;
	struct ridge_outcome *outcomes; /* for each lambda and target */
};

struct ridge_iteration {
	const struct ridge_job *job;
	const struct vc_run *run;
	double lambda;
	size_t m;
	double *x, *residual, *direction, *image, *scale;
	double *other; /* a vector of the other side's length */
};

static void multiply_rows(double *out, const struct ridge_job *job, const double *w)
{
	for (size_t i = 0; i < job->rows.n; i++)
		out[i] = vc_rows_dot(&job->rows, i, w) * vc_ridge_root(job->problem, i);
	vc_ridge_centre(out, 1, job->problem);
}

/* image = (A + lambda I) direction. On a centred vector, X' needs no centring of its own. */
static void apply(const struct ridge_iteration *it)
{
	const struct vc_rows *const rows = &it->job->rows;

	if (it->job->dual) {
		vc_ridge_combine(it->other, rows, it->direction, 1, it->job->problem);
		multiply_rows(it->image, it->job, it->other);
	} else {
		multiply_rows(it->other, it->job, it->direction);
		vc_ridge_combine(it->image, rows, it->other, 1, it->job->problem);
	}
	vc_vector_add(it->image, it->lambda, it->direction, it->m);
}

static double scaled_square(const struct ridge_iteration *it)
{
	double sum = 0;

	for (size_t j = 0; j < it->m; j++)
		sum += it->residual[j] * it->residual[j] * it->scale[j];
	return sum;
}

static bool converge(const struct ridge_iteration *it)
{
	double square = scaled_square(it), last = INFINITY;
	const double start = square, goal = start * TOLERANCE * TOLERANCE;

	for (size_t step = 0; step < STEPS_MAX && square > goal; step++) {
		vc_progress(it->run, "iterating", fmax(log(square / start) / log(goal / start), 0));
		for (size_t j = 0; j < it->m; j++)
			it->direction[j] =
			        it->scale[j] * it->residual[j] + square / last * it->direction[j];
		if (it->job->dual)
			vc_ridge_centre(it->direction, 1, it->job->problem);
		apply(it);
		const double length = square / vc_vector_dot(it->direction, it->image, it->m);

		vc_vector_add(it->x, length, it->direction, it->m);
		vc_vector_add(it->residual, -length, it->image, it->m);
		last = square;
		square = scaled_square(it);
	}
	return square <= goal;
}

static struct ridge_outcome solve(const struct ridge_iteration *it, struct vc_machine *machine,
                                  size_t target)
{
	const struct ridge_job *const job = it->job;
	const struct vc_ridge_problem *const problem = job->problem;
	double *const y = job->dual ? it->residual : it->other;

	for (size_t i = 0; i < problem->n; i++)
		y[i] = vc_ridge_target(problem, target, i) * vc_ridge_root(problem, i);
	if (!job->dual)
		vc_ridge_combine(it->residual, &job->rows, y, 1, it->job->problem);
	for (size_t j = 0; j < it->m; j++)
		it->scale[j] =
		        job->dual ? 1
		                  : 1 / (problem->total * problem->spread[j] * problem->spread[j] +
		                         it->lambda);
	const bool converged = converge(it);

	if (job->dual)
		vc_ridge_combine(it->other, &job->rows, it->x, 1, problem);
	vc_progress(it->run, "iterating", 1);
	return (struct ridge_outcome){
	        converged, vc_ridge_store_linear(machine, target, job->dual ? it->other : it->x,
	                                         it->x, 1, problem)};
}

static int solve_one(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_job *const job = context;
	const struct vc_ridge_problem *const problem = job->problem;
	const size_t setting = index / problem->targets, target = index % problem->targets;
	struct vc_meter_part part;
	struct ridge_iteration it = {.job = job,
	                             .run = vc_meter_part(&part, problem->meter, 1),
	                             .lambda = problem->lambdas[setting],
	                             .m = job->dual ? problem->n : problem->features};
	struct vc_arena arena = {0};
	const bool ready = VC_TAKE(&arena, it.x, it.m) && VC_TAKE(&arena, it.residual, it.m) &&
	                   VC_TAKE(&arena, it.direction, it.m) && VC_TAKE(&arena, it.image, it.m) &&
	                   VC_TAKE(&arena, it.scale, it.m) &&
	                   VC_TAKE(&arena, it.other, problem->n + problem->features - it.m);

	(void)worker;
	if (ready)
		job->outcomes[index] =
		        solve(&it, &problem->fits[setting].model.machines[target], target);
	vc_arena_free(&arena);
	if (!ready)
		return vc_fail_memory(err);
	return isfinite(job->outcomes[index].norm2) ? 0 : vc_ridge_overflow(problem, err);
}

static void put_outcomes(const struct ridge_job *job)
{
	const struct vc_ridge_problem *const problem = job->problem;
	bool all = true;

	for (size_t s = 0; s < problem->count; s++) {
		struct ridge_outcome sum = {.converged = true};

		for (size_t t = 0; t < problem->targets; t++) {
			sum.converged &= job->outcomes[s * problem->targets + t].converged;
			sum.norm2 += job->outcomes[s * problem->targets + t].norm2;
		}
		vc_put_number(&problem->fits[s].evidence, "norm2", sum.norm2);
		vc_put_word(&problem->fits[s].evidence, "converged", sum.converged ? "yes" : "no");
		all &= sum.converged;
	}
	if (!all)
		vc_tell(problem->task->run, VC_WARNING,
		        "stopped at the iteration limit; raise --lambda, or scale the columns");
}

int vc_ridge_iterate(const struct vc_ridge_problem *problem, struct vc_err *err)
{
	const size_t count = problem->count * problem->targets;
	/* Only the primal is scaled feature by feature, which dense columns may need. */
	struct ridge_job job = {.problem = problem,
	                        .dual = !problem->keeps_weights ||
	                                (problem->n < problem->features && problem->dense == 0)};
	struct vc_arena arena = {0};
	int result = VC_TAKE(&arena, job.outcomes, count)
	                     ? vc_ridge_centred_rows(&job.rows, problem, err)
	                     : vc_fail_memory(err);

	problem->meter->work = (double)count;
	if (result == 0)
		result = vc_parallel(problem->task->run, count, solve_one, &job, err);
	if (result == 0)
		put_outcomes(&job);
	vc_rows_free(&job.rows);
	vc_arena_free(&arena);
	return result;
}
