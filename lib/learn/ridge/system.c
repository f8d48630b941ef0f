/* A whole list of lambdas, and the exact leave-one-out error of each, from one reduction.
 * A row's residual when it is left out is its residual over 1 less its leverage (Allen 1974). */
#include "base/number.h"
#include "learn/kernel_class.h"
#include "learn/ridge/problem.h"
#include "numeric/matrix.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Lambdas whose factors are held at once, and which share one pass over the rows. */
enum { GROUP = 32, R = VC_RIDGE_BLOCK };

struct ridge_tally {
	double dof, loss;
};

struct ridge_scratch {
	double *z, *rotated, *u, *residuals, *spare;
};

struct ridge_pass {
	const struct vc_ridge_system *system;
	struct vc_band band;
	size_t blocks;
	struct ridge_scratch *scratch; /* for each worker */
	struct vc_ridge_solution solutions[GROUP];
	size_t count;
	struct ridge_tally *tallies; /* blocks x count */
};

static int singular(const struct vc_ridge_system *system, const struct vc_ridge_solution *solution,
                    struct vc_err *err)
{
	const char *const file = vc_data_file(system->problem->task->data, 0);
	const size_t row = solution->factor.factored;
	char lambda[VC_NUMBER_SIZE];

	vc_format_number(lambda, solution->lambda);
	if (!vc_kernel_is_definite(&system->problem->kernel))
		return vc_fail(err, VC_EDATA,
		               "%s: this kernel is not positive definite, so at lambda %s there is "
		               "no minimum; raise --lambda, or use another kernel",
		               file, lambda);
	if (system->names && row < VC_BAND) /* later rows have been mixed */
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': it is constant or depends on others, so the "
		               "system is singular at lambda %s; raise --lambda, or --ignore it",
		               file, system->names[row], lambda);
	return vc_fail(err, VC_EDATA, "%s: the system is singular at lambda %s; raise --lambda%s",
	               file, lambda,
	               solution->lambda > 0 ? ", or scale the columns with feature-code" : "");
}

/* system->b has been rotated already. */
static int solve(struct vc_ridge_solution *solution, const struct ridge_pass *pass,
                 struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_ridge_system *const system = pass->system;
	const size_t width = system->problem->targets;
	const struct ridge_scratch *const scratch = pass->scratch;

	if (!VC_TAKE(arena, solution->x, system->m * width))
		return vc_fail_memory(err);
	if (vc_band_factor(&solution->factor, &pass->band, solution->lambda, arena, err) < 0)
		return -1;
	if (solution->factor.factored < system->m)
		return singular(system, solution, err);
	vc_band_forward(scratch->u, system->b, width, &solution->factor);
	vc_band_backward(solution->x, scratch->u, width, &solution->factor);
	vc_band_rotate(solution->x, width, &pass->band, true, scratch->spare);
	return 0;
}

/* The loss of a row, from the residuals of its targets, which are `stride` apart. */
static double loss_of(const struct vc_ridge_problem *problem, size_t row, const double *residuals,
                      size_t stride)
{
	const uint32_t *const labels = problem->task->data->labels;
	double highest = -INFINITY;
	size_t winner = 0;

	if (!labels || isnan(*residuals))
		return *residuals * *residuals;
	for (size_t t = 0; t < problem->targets; t++) {
		const double value = vc_ridge_target(problem, t, row) + problem->target_means[t] -
		                     residuals[t * stride];

		if (value > highest) {
			highest = value;
			winner = t;
		}
	}
	return (problem->targets == 1 ? highest > 0 : winner) != labels[row];
}

static void add_squares(double *restrict sums, const double *restrict u, size_t m, size_t count)
{
	for (size_t j = 0; j < m; j++)
		for (size_t i = 0; i < count; i++)
			sums[i] += u[j * count + i] * u[j * count + i];
}

static double work_of_row(const struct vc_ridge_system *system, size_t lambdas)
{
	const size_t products =
	        system->triangle ? system->m / 2 : system->m + lambdas * 2 * VC_BAND;

	return (double)system->m * (double)(products + 2 * system->problem->targets * lambdas);
}

static double work_of_reduction(const struct vc_ridge_system *system)
{
	return 1 + pow((double)system->m, 3);
}

static double work_of_rotation(const struct vc_ridge_system *system, size_t columns)
{
	return system->basis ? (double)columns * (double)system->m * (double)system->m : 0;
}

double vc_ridge_system_work(const struct vc_ridge_system *system)
{
	const struct vc_ridge_problem *const problem = system->problem;
	double work = work_of_reduction(system) + work_of_rotation(system, system->m);

	for (size_t first = 0; !problem->task->like && first < problem->count; first += GROUP)
		work += (double)problem->n *
		        work_of_row(system, vc_min_size(GROUP, problem->count - first));
	return work;
}

double vc_ridge_system_bytes(const struct vc_ridge_problem *problem, size_t m)
{
	const size_t each_worker = (size_t)2 * R + vc_max_size(R, problem->targets);
	const size_t each_lambda = (size_t)2 * VC_BAND + problem->targets;

	return sizeof(double) * (double)m *
	       (double)(vc_workers(problem->task->run) * each_worker +
	                vc_min_size(GROUP, problem->count) * each_lambda);
}

/* u = triangle z */
static void apply_triangle(double *u, const struct vc_ridge_system *system, const double *z,
                           size_t count)
{
	enum { STRIPE = 96 };
	const size_t m = system->m;

	memset(u, 0, m * count * sizeof *u);
	for (size_t top = 0; top < m; top += STRIPE) {
		const size_t end = vc_min_size(top + STRIPE, m);

		vc_matrix_add_product(u + top * count, count, 1,
		                      vc_view_of(system->triangle + top * m, end - top, end, m),
		                      vc_view_of(z, end, count, count));
	}
}

static int leave_out_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_pass *const pass = context;
	const struct vc_ridge_system *const system = pass->system;
	const struct vc_ridge_problem *const problem = system->problem;
	const struct ridge_scratch *const scratch = &pass->scratch[worker];
	const size_t first = index * R, count = vc_min_size(R, problem->n - first),
	             bytes = system->m * count * sizeof(double);
	double *const rotated =
	        pass->band.panels > 0 || system->basis ? scratch->rotated : scratch->z;

	vc_meter_add(problem->meter, (double)count * work_of_row(system, pass->count));
	memset(scratch->z, 0, bytes);
	if (system->load(system, scratch->z, scratch->rotated, first, count, err) < 0)
		return -1;
	if (system->basis)
		vc_matrix_add_product(memset(rotated, 0, bytes), count, 1,
		                      vc_view_of(system->basis, system->m, system->m, system->m),
		                      vc_view_of(scratch->z, system->m, count, count));
	else if (rotated != scratch->z && !system->triangle)
		vc_band_rotate(memcpy(rotated, scratch->z, bytes), count, &pass->band, false,
		               scratch->spare);
	for (size_t s = 0; s < pass->count; s++) {
		struct ridge_tally tally = {0};
		double forms[R] = {0};

		if (system->triangle)
			apply_triangle(scratch->u, system, scratch->z, count);
		else
			vc_band_forward(scratch->u, rotated, count, &pass->solutions[s].factor);
		add_squares(forms, scratch->u, system->m, count);
		memset(scratch->residuals, 0, problem->targets * count * sizeof(double));
		system->leave_out(system, forms, scratch->residuals, &pass->solutions[s],
		                  scratch->z, first, count);
		for (size_t i = 0; i < count; i++) {
			tally.dof += forms[i];
			tally.loss += loss_of(problem, first + i, scratch->residuals + i, count);
		}
		pass->tallies[index * pass->count + s] = tally;
	}
	return 0;
}

static void put_tallies(struct vc_fit *fit, const struct ridge_pass *pass, size_t s)
{
	struct ridge_tally sum = {0};

	for (size_t block = 0; block < pass->blocks; block++) {
		sum.dof += pass->tallies[block * pass->count + s].dof;
		sum.loss += pass->tallies[block * pass->count + s].loss;
	}
	vc_put_number(&fit->evidence, "dof",
	              vc_round_digits(fmin(fmax(sum.dof, 1), (double)pass->system->problem->n), 12,
	                              VC_NEAREST));
	if (vc_rows_stand_alone(pass->system->problem->task->data))
		vc_put_number(&fit->evidence, "loo", sum.loss / (double)pass->system->problem->n);
}

static int solve_group(struct ridge_pass *pass, size_t first, struct vc_arena *arena,
                       struct vc_err *err)
{
	const struct vc_ridge_system *const system = pass->system;
	const struct vc_ridge_problem *const problem = system->problem;

	pass->count = vc_min_size(GROUP, problem->count - first);
	for (size_t s = 0; s < pass->count; s++) {
		struct vc_fit *const fit = &problem->fits[first + s];

		pass->solutions[s].lambda = problem->lambdas[first + s];
		if (solve(&pass->solutions[s], pass, arena, err) < 0)
			return -1;
		const double norm2 = system->store(system, fit, &pass->solutions[s]);

		if (!isfinite(norm2))
			return vc_ridge_overflow(problem, err);
		vc_put_number(&fit->evidence, "norm2", norm2);
	}
	if (problem->task->like)
		return 0;
	if (!VC_TAKE(arena, pass->tallies, pass->blocks * pass->count))
		return vc_fail_memory(err);
	if (vc_parallel(problem->task->run, pass->blocks, leave_out_block, pass, err) < 0)
		return -1;
	for (size_t s = 0; s < pass->count; s++)
		put_tallies(&problem->fits[first + s], pass, s);
	return 0;
}

static int rotate_columns(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_pass *const pass = context;
	const struct vc_ridge_system *const system = pass->system;
	const size_t m = system->m, count = vc_min_size(R, m - index * R);
	double *const columns = system->basis + index * R, *const z = pass->scratch[worker].z;

	(void)err;
	for (size_t j = 0; j < m; j++)
		memcpy(z + j * count, columns + j * m, count * sizeof *z);
	vc_band_rotate(z, count, &pass->band, false, pass->scratch[worker].spare);
	for (size_t j = 0; j < m; j++)
		memcpy(columns + j * m, z + j * count, count * sizeof *z);
	vc_meter_add(system->problem->meter, work_of_rotation(system, count));
	return 0;
}

static int prepare(struct ridge_pass *pass, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_ridge_system *const system = pass->system;
	const struct vc_ridge_problem *const problem = system->problem;
	const size_t m = system->m, workers = vc_workers(problem->task->run),
	             widest = vc_max_size(R, problem->targets);

	/* The reflections square the entries once more. */
	for (size_t i = 0; i < m * m; i++)
		if (!(fabs(system->a[i]) < 1e150)) {
			vc_ridge_overflow(problem, err);
			return -1;
		}
	VC_TAKE(arena, pass->scratch, workers);
	for (size_t w = 0; !arena->failed && w < workers; w++) {
		VC_TAKE(arena, pass->scratch[w].z, m * R);
		VC_TAKE(arena, pass->scratch[w].rotated, m * R);
		VC_TAKE(arena, pass->scratch[w].u, m * widest);
		VC_TAKE(arena, pass->scratch[w].residuals, problem->targets * R);
		VC_TAKE(arena, pass->scratch[w].spare, widest * 2 * VC_BAND);
	}
	if (arena->failed)
		return vc_fail_memory(err);
	struct vc_meter_part part;
	const struct vc_run *run = vc_meter_part(&part, problem->meter, work_of_reduction(system));

	if (vc_band_reduce(&pass->band, system->a, m, arena, run, err) < 0)
		return -1;
	vc_progress(run, "reducing", 1);
	if (system->basis &&
	    vc_parallel(problem->task->run, (m + R - 1) / R, rotate_columns, pass, err) < 0)
		return -1;
	vc_band_rotate(system->b, problem->targets, &pass->band, false, pass->scratch->spare);
	return 0;
}

int vc_ridge_solve_system(const struct vc_ridge_system *system, struct vc_err *err)
{
	struct ridge_pass pass = {.system = system, .blocks = (system->problem->n + R - 1) / R};
	struct vc_arena arena = {0};
	int result = prepare(&pass, &arena, err);

	for (size_t first = 0; result == 0 && first < system->problem->count; first += GROUP) {
		struct vc_arena group = {0};

		result = solve_group(&pass, first, &group, err);
		vc_arena_free(&group);
	}
	vc_arena_free(&arena);
	return result;
}
