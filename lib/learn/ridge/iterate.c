/* Conjugate gradients (Hestenes and Stiefel 1952), for sparse tables too large to factor. A step
 * takes time in proportion to the non-zero cells; sparse features are centred only in effect.
 * Several targets advance together as lanes, since reaching a cell costs more than using it. */
#include "base/sort.h"
#include "learn/ridge/problem.h"
#include <math.h>
#include <string.h>

enum { STEPS_MAX = 10000, LANES = 8 };
static const double TOLERANCE = 1e-8; /* of the residual, against the right-hand side */

struct ridge_outcome {
	bool converged;
	double norm2;
};

struct ridge_job {
	const struct vc_ridge_problem *problem;
	struct vc_rows rows;
	bool dual;
	struct vc_rows
	        columns; /* the dual's: each feature's rows, with its values times their roots */
	size_t width, groups;           /* lanes, and the groups of so many targets */
	struct ridge_outcome *outcomes; /* for each lambda and target */
};

/* Entry j of a lane's vector is at j * width + lane. */
struct ridge_iteration {
	const struct ridge_job *job;
	const struct vc_run *run;
	double lambda;
	size_t m;
	double *x, *residual, *direction, *image;
	double *scale;  /* one for all the lanes */
	double *by_row; /* the primal's: a vector over the rows */
	double *w;      /* of one lane */
};

/* In these three, `width` is a constant at each call. */
static inline void gather(double *restrict sums, const struct vc_rows *rows, size_t i,
                          const double *v, size_t width)
{
	for (size_t lane = 0; lane < width; lane++)
		sums[lane] = 0;
	for (size_t j = 0; j < rows->dense; j++)
		vc_vector_add(sums, rows->x[i * rows->dense + j], v + j * width, width);
	for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
		vc_vector_add(sums, rows->values[p], v + (rows->dense + rows->keys[p]) * width,
		              width);
}

static inline void scatter(double *v, const struct vc_rows *rows, size_t i,
                           const double *restrict factors, size_t width)
{
	for (size_t j = 0; j < rows->dense; j++)
		vc_vector_add(v + j * width, rows->x[i * rows->dense + j], factors, width);
	for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
		vc_vector_add(v + (rows->dense + rows->keys[p]) * width, rows->values[p], factors,
		              width);
}

static inline void add_squares(double *out, const struct vc_rows *lists, const double *v,
                               size_t width)
{
	double sums[LANES];

	for (size_t i = 0; i < lists->n; i++) {
		gather(sums, lists, i, v, width);
		scatter(out, lists, i, sums, width);
	}
}

static void centre(double *v, const struct ridge_job *job)
{
	for (size_t lane = 0; lane < job->width; lane++)
		vc_ridge_centre(v + lane, job->width, job->problem);
}

static void multiply_by_roots(double *v, const struct ridge_job *job)
{
	for (size_t k = 0; job->problem->roots && k < job->rows.n * job->width; k++)
		v[k] *= job->problem->roots[k / job->width];
}

/* out += X' by_row, which is spoilt. On a centred vector, X' needs no centring of its own. */
static void add_rows(double *out, const struct ridge_iteration *it)
{
	const struct ridge_job *const job = it->job;

	multiply_by_roots(it->by_row, job);
	for (size_t i = 0; i < job->rows.n; i++) {
		if (job->width == 1)
			scatter(out, &job->rows, i, it->by_row + i, 1);
		else
			scatter(out, &job->rows, i, it->by_row + i * LANES, LANES);
	}
}

/* image = (A + lambda I) direction */
static void apply(const struct ridge_iteration *it)
{
	const struct ridge_job *const job = it->job;

	memset(it->image, 0, it->m * job->width * sizeof *it->image);
	if (job->dual) {
		centre(it->direction, job);
		if (job->width == 1)
			add_squares(it->image, &job->columns, it->direction, 1);
		else
			add_squares(it->image, &job->columns, it->direction, LANES);
		centre(it->image, job);
	} else {
		for (size_t i = 0; i < job->rows.n; i++) {
			if (job->width == 1)
				gather(it->by_row + i, &job->rows, i, it->direction, 1);
			else
				gather(it->by_row + i * LANES, &job->rows, i, it->direction, LANES);
		}
		multiply_by_roots(it->by_row, job);
		centre(it->by_row, job);
		add_rows(it->image, it);
	}
	vc_vector_add(it->image, it->lambda, it->direction, it->m * job->width);
}

/* For each lane, the sum of a b, each term times its `scale` if there is any. */
static void multiply(double *sums, const double *a, const double *b, const double *scale,
                     const struct ridge_iteration *it)
{
	const size_t width = it->job->width;

	for (size_t lane = 0; lane < width; lane++) {
		double sum = 0;

		for (size_t j = 0; j < it->m; j++)
			sum += a[j * width + lane] * b[j * width + lane] * (scale ? scale[j] : 1);
		sums[lane] = sum;
	}
}

/* A lane that has met its goal stands still. Returns whether all have. */
static bool converge(const struct ridge_iteration *it)
{
	const size_t width = it->job->width;
	double start[LANES], square[LANES], last[LANES] = {0}, factor[LANES];

	multiply(start, it->residual, it->residual, it->scale, it);
	memcpy(square, start, width * sizeof *start);
	for (size_t step = 0;; step++) {
		double left = 0;

		for (size_t lane = 0; lane < width; lane++) {
			const bool moves = square[lane] > start[lane] * TOLERANCE * TOLERANCE;

			left = fmax(left, moves ? square[lane] / start[lane] : 0);
			factor[lane] = moves && step > 0 ? square[lane] / last[lane] : 0;
			last[lane] = moves ? square[lane] : 0;
		}
		if (left == 0 || step == STEPS_MAX)
			return left == 0;
		vc_progress(it->run, "iterating", log(left) / log(TOLERANCE * TOLERANCE));
		for (size_t j = 0, k = 0; j < it->m; j++)
			for (size_t lane = 0; lane < width; lane++, k++)
				it->direction[k] = it->scale[j] * it->residual[k] +
				                   factor[lane] * it->direction[k];
		apply(it);
		multiply(factor, it->direction, it->image, NULL, it);
		for (size_t lane = 0; lane < width; lane++)
			factor[lane] = last[lane] > 0 ? last[lane] / factor[lane] : 0;
		for (size_t k = 0; k < it->m * width;) {
			for (size_t lane = 0; lane < width; lane++, k++) {
				it->x[k] += factor[lane] * it->direction[k];
				it->residual[k] -= factor[lane] * it->image[k];
			}
		}
		multiply(square, it->residual, it->residual, it->scale, it);
	}
}

/* For the targets from `first` on. Returns false at an overflow. */
static bool solve(const struct ridge_iteration *it, size_t setting, size_t first)
{
	const struct ridge_job *const job = it->job;
	const struct vc_ridge_problem *const problem = job->problem;
	const size_t width = job->width, count = vc_min_size(width, problem->targets - first);
	double *const y = job->dual ? it->residual : it->by_row;
	bool finite = true;

	for (size_t i = 0; i < problem->n; i++)
		for (size_t lane = 0; lane < count; lane++)
			y[i * width + lane] = vc_ridge_target(problem, first + lane, i);
	multiply_by_roots(y, job);
	if (!job->dual)
		add_rows(it->residual, it);
	for (size_t j = 0; j < it->m; j++)
		it->scale[j] =
		        job->dual ? 1
		                  : 1 / (problem->total * problem->spread[j] * problem->spread[j] +
		                         it->lambda);
	const bool converged = converge(it);

	for (size_t lane = 0, t = first; lane < count; lane++, t++) {
		if (job->dual)
			vc_ridge_combine(it->w, &job->rows, it->x + lane, width, problem);
		for (size_t j = 0; !job->dual && j < it->m; j++)
			it->w[j] = it->x[j * width + lane];
		const double norm2 =
		        vc_ridge_store_linear(&problem->fits[setting].model.machines[t], t, it->w,
		                              it->x + lane, width, problem);

		job->outcomes[setting * problem->targets + t] =
		        (struct ridge_outcome){converged, norm2};
		finite &= isfinite(norm2) != 0;
	}
	vc_progress(it->run, "iterating", 1);
	return finite;
}

static int solve_group(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_job *const job = context;
	const struct vc_ridge_problem *const problem = job->problem;
	struct vc_meter_part part;
	struct ridge_iteration it = {.job = job,
	                             .run = vc_meter_part(&part, problem->meter, 1),
	                             .lambda = problem->lambdas[index / job->groups],
	                             .m = job->dual ? problem->n : problem->features};
	struct vc_arena arena = {0};
	int result = 0;

	(void)worker;
	VC_TAKE(&arena, it.x, it.m * job->width);
	VC_TAKE(&arena, it.residual, it.m * job->width);
	VC_TAKE(&arena, it.direction, it.m * job->width);
	VC_TAKE(&arena, it.image, it.m * job->width);
	VC_TAKE(&arena, it.scale, it.m);
	VC_TAKE(&arena, it.by_row, job->dual ? 0 : problem->n * job->width);
	VC_TAKE(&arena, it.w, problem->features);
	if (arena.failed)
		result = vc_fail_memory(err);
	else if (!solve(&it, index / job->groups, index % job->groups * job->width))
		result = vc_ridge_overflow(problem, err);
	vc_arena_free(&arena);
	return result;
}

static void put_cell(struct vc_rows *columns, size_t feature, uint32_t row, double value)
{
	const size_t at = columns->starts[feature + 1]++;

	columns->keys[at] = row;
	columns->values[at] = value;
}

/* In order of length, so that the processor foresees where each ends. */
static int transpose(struct ridge_job *job, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_rows *const rows = &job->rows;
	struct vc_rows all = {.n = job->problem->features, .sparse = rows->n};
	double *const lengths = vc_arena_take(arena, all.n, sizeof *lengths);
	uint32_t *const order = vc_arena_take(arena, all.n, sizeof *order);

	VC_TAKE(arena, all.starts, all.n + 2);
	VC_TAKE(arena, all.keys, rows->n * rows->dense + rows->starts[rows->n]);
	VC_TAKE(arena, all.values, rows->n * rows->dense + rows->starts[rows->n]);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t p = 0; p < rows->starts[rows->n]; p++)
		lengths[rows->dense + rows->keys[p]]++;
	for (size_t j = 0; j < all.n; j++)
		all.starts[j + 2] =
		        all.starts[j + 1] + (j < rows->dense ? rows->n : (size_t)lengths[j]);
	for (uint32_t i = 0; i < rows->n; i++) {
		const double root = vc_ridge_root(job->problem, i);

		for (size_t j = 0; j < rows->dense; j++)
			put_cell(&all, j, i, root * rows->x[i * rows->dense + j]);
		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
			put_cell(&all, rows->dense + rows->keys[p], i, root * rows->values[p]);
	}
	if (vc_sort_order(order, lengths, all.n, err) < 0)
		return -1;
	return vc_rows_pick(&job->columns, &all, order, all.n, err);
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

/* Only the primal is scaled feature by feature, which dense columns may need. */
static bool iterates_on_dual(const struct vc_ridge_problem *problem)
{
	return !problem->keeps_weights || (problem->n < problem->features && problem->dense == 0);
}

static size_t lanes_of(const struct vc_ridge_problem *problem)
{
	return problem->targets < LANES ? 1 : LANES;
}

double vc_ridge_iteration_bytes(const struct vc_ridge_problem *problem)
{
	const size_t m = iterates_on_dual(problem) ? problem->n : problem->features;
	const size_t workers =
	        vc_min_size(vc_workers(problem->task->run), problem->count * problem->targets);

	return sizeof(double) * (double)workers *
	       (double)((4 * m + problem->n) * lanes_of(problem) + problem->features);
}

int vc_ridge_iterate(const struct vc_ridge_problem *problem, struct vc_err *err)
{
	struct ridge_job job = {
	        .problem = problem, .dual = iterates_on_dual(problem), .width = lanes_of(problem)};
	struct vc_arena arena = {0};
	int result = vc_ridge_centred_rows(&job.rows, problem, err);

	job.groups = (problem->targets + job.width - 1) / job.width;
	problem->meter->work = (double)(problem->count * job.groups);
	if (result == 0 && job.dual)
		result = transpose(&job, &arena, err);
	vc_arena_free(&arena);
	if (result == 0 && !VC_TAKE(&arena, job.outcomes, problem->count * problem->targets))
		result = vc_fail_memory(err);
	if (result == 0)
		result = vc_parallel(problem->task->run, problem->count * job.groups, solve_group,
		                     &job, err);
	if (result == 0)
		put_outcomes(&job);
	vc_rows_free(&job.rows);
	vc_rows_free(&job.columns);
	vc_arena_free(&arena);
	return result;
}
