/* The kernel solver against the optimality conditions, checked by the plain formulas. */
#include "learn/svm/kernel/kernel_solver.h"
#include "check.h"
#include "numeric/simd/level.h"
#include "sample_rows.h"
#include <string.h>

#define TOLERANCE 1e-3

static const struct vc_kernel rbf = {VC_KERNEL_RBF, 0.2, 0, 0};
static const struct vc_kernel poly = {VC_KERNEL_POLY, 0.2, 1, 2};
static const struct vc_kernel sigmoid = {VC_KERNEL_SIGMOID, 0.5, -0.2, 0};
static const struct vc_kernel linear = {VC_KERNEL_LINEAR, 0, 0, 0};

static struct vc_arena arena;
static struct vc_err err;
static struct vc_rng rng;

static struct vc_rows draw(struct row_recipe recipe, size_t n)
{
	return sample_rows(&recipe, n, &rng, &arena);
}

/* A smooth function of the features and some noise, or its sign. Every tenth row is a probe if
 * `probes` is set, and the costs take three values. */
static struct vc_svm_problem pose(const struct vc_rows *rows, double cost, double noise,
                                  bool regress, bool probes)
{
	uint32_t *used = vc_arena_take(&arena, 2 * rows->n, sizeof *used);
	double *values = vc_arena_take(&arena, 2 * rows->n, sizeof *values);

	REQUIRE(used && values);
	struct vc_svm_problem problem = {0,       used, values, values + rows->n,
	                                 regress, 0.1,  0,      .probes = used + rows->n};

	for (uint32_t i = 0; i < rows->n; i++) {
		const double y = vc_kernel_value(&linear, rows, i, rows, 0) -
		                 vc_kernel_value(&linear, rows, i, rows, 1) +
		                 noise * vc_rng_normal(&rng);

		if (probes && i % 10 == 9) {
			used[rows->n + problem.probe_count++] = i;
			continue;
		}
		values[problem.n] = regress ? sin(y) : (i < 2 ? i == 0 : y > 0) ? 1 : -1;
		values[rows->n + problem.n] = cost * (1 + i % 3) / 2;
		used[problem.n++] = i;
	}
	return problem;
}

static struct vc_svm_batch batch_of(const struct vc_rows *rows, struct vc_kernel kernel,
                                    const struct vc_svm_problem *problem)
{
	return (struct vc_svm_batch){rows, kernel, TOLERANCE, 1 << 24, problem, .count = 1};
}

static struct vc_svm_solution solve(const struct vc_svm_batch *batch)
{
	struct vc_svm_solution solution = {0};
	const struct vc_run run = {0};

	REQUIRE(vc_svm_solve_kernel(&solution, batch, &run, &err) == 0);
	return solution;
}

static double value_at(const struct vc_svm_batch *batch, const struct vc_svm_solution *solution,
                       size_t row)
{
	const struct vc_svm_problem *problem = batch->problems;
	double f = solution->bias;

	for (size_t j = 0; j < problem->n; j++)
		if (solution->coef[j] != 0)
			f += solution->coef[j] * vc_kernel_value(&batch->kernel, batch->rows, row,
			                                         batch->rows, problem->rows[j]);
	return f;
}

static void check_optimal(const struct vc_svm_batch *batch)
{
	const struct vc_svm_problem *problem = batch->problems;
	const double epsilon = problem->regress ? problem->epsilon : 0;
	struct vc_svm_solution solution = solve(batch);
	double top = -INFINITY, bottom = INFINITY, sum = 0, mass = 0, norm2 = 0, gain = 0;

	CHECK(solution.outcome == VC_SVM_CONVERGED && solution.gap <= batch->tolerance);
	for (size_t i = 0; i < problem->n; i++) {
		const double y = problem->target[i], coef = solution.coef[i];
		const double high = problem->regress || y > 0 ? problem->cost[i] : 0;
		const double low = problem->regress || y < 0 ? -problem->cost[i] : 0;
		const double f = value_at(batch, &solution, problem->rows[i]);

		CHECK(low <= coef && coef <= high);
		CHECK_NEAR(solution.f[i], f, solution.f_error);
		if (coef < high)
			top = fmax(top, y - f + (coef < 0 ? epsilon : -epsilon));
		if (coef > low)
			bottom = fmin(bottom, y - f + (coef > 0 ? -epsilon : epsilon));
		sum += coef;
		mass += fabs(coef);
		norm2 += coef * (f - solution.bias);
		gain += coef * y - epsilon * fabs(coef);
	}
	CHECK(top - bottom <= batch->tolerance);
	CHECK(top <= batch->tolerance && bottom >= -batch->tolerance); /* the bias */
	CHECK_NEAR(sum, 0, 1e-11 * mass);
	CHECK_NEAR(solution.norm2, norm2, solution.norm2_error);
	CHECK_NEAR(solution.norm2, norm2, (problem->probe_count ? 1e-4 : 1e-8) * mass);
	CHECK_NEAR(solution.objective, gain - solution.norm2 / 2, 1e-11 * mass);
	CHECK(problem->probe_count || problem->regress || solution.f_error <= 0.25);
	for (size_t i = 0; i < problem->probe_count; i++)
		CHECK_NEAR(solution.probe_f[i], value_at(batch, &solution, problem->probes[i]),
		           TOLERANCE);
	vc_arena_free(&solution.arena);
}

static void check_fit(const struct vc_rows *rows, struct vc_kernel kernel,
                      struct vc_svm_problem problem)
{
	const struct vc_svm_batch batch = batch_of(rows, kernel, &problem);

	check_optimal(&batch);
}

static void check_outcome(const struct vc_rows *rows, struct vc_kernel kernel,
                          struct vc_svm_problem problem, enum vc_svm_outcome wanted)
{
	const struct vc_svm_batch batch = batch_of(rows, kernel, &problem);
	struct vc_svm_solution solution = solve(&batch);

	CHECK(solution.outcome == wanted);
	CHECK(isfinite(solution.objective) && isfinite(solution.bias) &&
	      isfinite(solution.f_error));
	for (size_t i = 0; i < problem.n; i++)
		CHECK(isfinite(solution.coef[i]) && isfinite(solution.f[i]));
	vc_arena_free(&solution.arena);
}

static void every_kernel_and_kind_of_row_reaches_the_optimum(void)
{
	const struct row_recipe recipes[] = {
	        {.full = 4}, {.flags = 6}, {.keys = 300}, {2, 5, -1, 60}};
	const struct vc_kernel kernels[] = {rbf, poly, sigmoid, linear, rbf};
	const double costs[] = {0.01, 1, 50};

	for (size_t trial = 0; trial < 40; trial++) {
		const struct vc_rows rows = draw(recipes[trial % 4], 2 + vc_rng_below(&rng, 150));

		check_fit(&rows, kernels[trial % 5],
		          pose(&rows, costs[trial % 3], 0.5, trial >= 20, trial % 7 < 3));
	}
}

static void problems_larger_than_a_working_set_reach_the_optimum(void)
{
	const struct vc_rows dense = draw((struct row_recipe){.full = 3}, 2500);
	const struct vc_rows mixed = draw((struct row_recipe){1, 4, 0, 100}, 1200);

	check_fit(&dense, rbf, pose(&dense, 10, 0.5, false, true));
	check_fit(&mixed, rbf, pose(&mixed, 1, 0.3, true, false));
}

static void huge_costs_and_tight_tolerances_are_met(void)
{
	const struct vc_rows rows = draw((struct row_recipe){.full = 5}, 400);
	const struct vc_svm_problem problem = pose(&rows, 1, 1, false, true);
	struct vc_svm_batch batch = batch_of(&rows, rbf, &problem);

	batch.tolerance = 1e-10;
	check_optimal(&batch);
	check_fit(&rows, rbf, pose(&rows, 1e4, 2, false, true));
	check_fit(&rows, rbf, pose(&rows, 1e10, 1, false, false));
	check_fit(&rows, rbf, pose(&rows, INFINITY, 1, false, false));
	check_fit(&rows, poly, pose(&rows, INFINITY, 0, false, false));
	check_fit(&rows, rbf, pose(&rows, 1e-200, 1, false, false));
}

static void unscaled_rows_are_told_apart(void)
{
	const struct vc_rows rows = draw((struct row_recipe){.full = 2}, 200);
	const struct vc_svm_problem problem = pose(&rows, 10, 0.2, false, false);

	for (size_t i = 0; i < rows.n; i++)
		rows.x[2 * i] += 1700000000;
	check_fit(&rows, rbf, problem);
	for (size_t i = 0; i < rows.n; i += 2)
		rows.x[2 * i] -= 1700000000;
	check_fit(&rows, rbf, problem);
	rows.x[7] = 1e300;
	check_fit(&rows, rbf, problem);

	const struct vc_svm_batch batch = batch_of(&rows, poly, &problem);
	struct vc_svm_solution solution = {0};

	CHECK(vc_svm_solve_kernel(&solution, &batch, &(struct vc_run){0}, &err) == -1);
	CHECK(err.code == VC_EDATA && strstr(err.text, "feature-code"));
	vc_arena_free(&solution.arena);
}

static void overlapping_classes_have_no_hard_margin(void)
{
	const struct vc_rows rows = draw((struct row_recipe){.full = 3}, 1500);
	const struct vc_rows twins = draw((struct row_recipe){.flags = 2}, 100);

	check_outcome(&rows, linear, pose(&rows, INFINITY, 1, false, false), VC_SVM_INSEPARABLE);
	check_outcome(&rows, poly, pose(&rows, INFINITY, 1, false, false), VC_SVM_INSEPARABLE);
	check_outcome(&rows, poly, pose(&rows, INFINITY, 1, true, false), VC_SVM_INSEPARABLE);
	check_outcome(&rows, sigmoid, pose(&rows, INFINITY, 1, false, false), VC_SVM_INSEPARABLE);
	check_outcome(&twins, rbf, pose(&twins, INFINITY, 1, false, false), VC_SVM_INSEPARABLE);
}

/* With tanh saturated the kernel is far from positive, and beta can run away in one round. */
static void a_hard_sigmoid_on_unscaled_rows_stays_finite(void)
{
	const double scales[] = {30, 1e3, 1e6, 1e12};

	for (size_t trial = 0; trial < 48; trial++) {
		const struct vc_rows rows = draw((struct row_recipe){.full = 3}, 40 + 13 * trial);
		const struct vc_svm_problem problem =
		        pose(&rows, INFINITY, 1, trial % 3 == 2, false);
		const struct vc_kernel kernel = {VC_KERNEL_SIGMOID, trial % 8 < 4 ? 0.3 : 1e-4, 0,
		                                 0};

		for (size_t i = 0; i < rows.n; i++) {
			rows.x[3 * i] *= scales[trial % 4];
			rows.x[3 * i + 1] += trial % 5 ? 0 : scales[trial % 4];
		}
		check_outcome(&rows, kernel, problem, VC_SVM_INSEPARABLE);
	}
}

static void a_hopeless_problem_stops_at_the_limit(void)
{
	const struct vc_rows rows = draw((struct row_recipe){.full = 2}, 30);
	const struct vc_svm_problem problem = pose(&rows, 1, 3, false, false);

	for (size_t i = 0; i < rows.n; i++)
		rows.x[2 * i] *= 99999;
	check_outcome(&rows, (struct vc_kernel){VC_KERNEL_POLY, 0.5, 1, 3}, problem, VC_SVM_LIMIT);
}

static void rounding_does_not_pass_for_convergence(void)
{
	const struct vc_rows rows = draw((struct row_recipe){.full = 5}, 10);
	const struct vc_svm_problem problem = pose(&rows, 1, 1, false, false);

	for (size_t p = 0; p < rows.n * rows.dense; p++)
		rows.x[p] += 1e9;
	check_outcome(&rows, poly, problem, VC_SVM_LIMIT);
}

static bool same_bits(const struct vc_svm_solution *a, const struct vc_svm_solution *b,
                      const struct vc_svm_problem *problem)
{
	return a->bias == b->bias && a->objective == b->objective && a->f_error == b->f_error &&
	       !memcmp(a->coef, b->coef, problem->n * sizeof *a->coef) &&
	       !memcmp(a->f, b->f, problem->n * sizeof *a->f) &&
	       !memcmp(a->probe_f, b->probe_f, problem->probe_count * sizeof *a->f);
}

static void compare_schedules(struct row_recipe recipe, size_t n)
{
	enum { COUNT = 4 };
	const struct vc_rows rows = draw(recipe, n);
	const struct vc_kernel kernel = {VC_KERNEL_RBF, 1 / (5.0 + (double)rows.dense), 0, 0};
	struct vc_svm_problem problems[COUNT];
	struct vc_svm_solution together[COUNT] = {0};
	struct vc_run run = {0};

	for (size_t p = 0; p < COUNT; p++)
		problems[p] = pose(&rows, p % 2 ? 8 : 0.5, 0.5, p == 2, p == 1);
	struct vc_svm_batch batch = {&rows, kernel, TOLERANCE, 1 << 26, problems, .count = COUNT};

	REQUIRE(vc_pool_open(&run.pool, 3, &err) == 0);
	REQUIRE(vc_svm_solve_kernel(together, &batch, &run, &err) == 0);
	for (size_t p = 0; p < COUNT; p++) {
		struct vc_svm_solution alone = {0};

		batch = (struct vc_svm_batch){&rows,        kernel,    TOLERANCE, p * p * p * 60000,
		                              &problems[p], .count = 1};
		REQUIRE(vc_svm_solve_kernel(&alone, &batch, &run, &err) == 0);
		CHECK(same_bits(&alone, &together[p], &problems[p]));
		vc_arena_free(&alone.arena);
		vc_arena_free(&together[p].arena);
	}
	vc_pool_close(run.pool);
}

static void threads_cache_and_batch_change_no_bit(void)
{
	compare_schedules((struct row_recipe){3, 4, 0, 0}, 2000);
	compare_schedules((struct row_recipe){.keys = 400}, 1300);
	compare_schedules((struct row_recipe){.full = 160}, 700);
}

enum { GRID = 6 };

/* Three costs on each of two sets of rows. Returns the number of kernel values computed. */
static double solve_grid(struct vc_svm_batch batch, size_t cache_bytes, size_t threads,
                         const struct vc_svm_solution *alone)
{
	struct vc_svm_solution together[GRID] = {0};
	struct vc_run run = {0};
	double computed = 0;

	batch.count = GRID;
	batch.cache_bytes = cache_bytes;
	REQUIRE(vc_pool_open(&run.pool, threads, &err) == 0);
	REQUIRE(vc_svm_solve_kernel(together, &batch, &run, &err) == 0);
	for (size_t p = 0; p < GRID; p++) {
		CHECK(same_bits(&alone[p], &together[p], &batch.problems[p]));
		computed += together[p].computed;
		vc_arena_free(&together[p].arena);
	}
	vc_pool_close(run.pool);
	return computed;
}

/* Hold out one row in five, from `fold` on. */
static struct vc_svm_problem fold_of(struct vc_svm_problem whole, size_t fold)
{
	uint32_t *used = vc_arena_take(&arena, 2 * whole.n, sizeof *used);
	double *target = vc_arena_take(&arena, whole.n, sizeof *target);
	struct vc_svm_problem problem = {0, used, target, whole.cost, .probes = used + whole.n};

	REQUIRE(used && target);
	for (uint32_t i = 0; i < whole.n; i++) {
		if (i % 5 == fold) {
			used[whole.n + problem.probe_count++] = i;
			continue;
		}
		target[problem.n] = whole.target[i];
		used[problem.n++] = i;
	}
	return problem;
}

static void check_sharing(struct row_recipe recipe, size_t n, enum vc_kernel_kind kind)
{
	const struct vc_rows rows = draw(recipe, n);
	const struct vc_kernel kernel = {kind, 1 / (5.0 + (double)rows.dense), 1, 2};
	const double costs[] = {0.1, 1, 3}, matrix = (double)n * (double)n;
	const size_t bytes = n * n * (kind == VC_KERNEL_RBF ? sizeof(float) : sizeof(double));
	struct vc_svm_problem problems[GRID];
	struct vc_svm_solution alone[GRID];
	double apart = 0;

	if (rows.dense) /* twins */
		memcpy(rows.x + 7 * rows.dense, rows.x + 20 * rows.dense,
		       9 * rows.dense * sizeof *rows.x);
	for (size_t p = 0; p < GRID; p++) {
		problems[p] = fold_of(pose(&rows, costs[p % 3], 0.5, false, false), p / 3);
		const struct vc_svm_batch batch = {&rows, kernel,       TOLERANCE,
		                                   0,     &problems[p], .count = 1};

		alone[p] = solve(&batch);
		apart += alone[p].computed;
	}
	const struct vc_svm_batch batch = batch_of(&rows, kernel, problems);
	const double audits = GRID * 32.0 * (double)n; /* which are in double precision */
	const double cramped = solve_grid(batch, 3 * bytes / 2, 1, alone);

	CHECK(apart > 3 * matrix);
	CHECK(solve_grid(batch, 1 << 26, 1, alone) <= matrix + audits);
	CHECK(solve_grid(batch, 1 << 26, 3, alone) <= matrix + audits);
	CHECK(cramped > matrix + audits && cramped < apart);
	CHECK(solve_grid(batch, 3 * bytes / 2, 3, alone) > matrix + audits);
	for (size_t p = 0; p < GRID; p++)
		vc_arena_free(&alone[p].arena);
}

static void a_grid_computes_each_value_once_if_the_cache_allows(void)
{
	check_sharing((struct row_recipe){.full = 130}, 1100, VC_KERNEL_RBF);
	check_sharing((struct row_recipe){.keys = 400}, 700, VC_KERNEL_RBF);
	check_sharing((struct row_recipe){70, 20, 0, 0}, 600, VC_KERNEL_POLY);
}

int main(void)
{
	rng = vc_rng_seed(1, "solver");
	RUN(huge_costs_and_tight_tolerances_are_met);
	RUN(overlapping_classes_have_no_hard_margin);
	RUN(a_hopeless_problem_stops_at_the_limit);
	RUN(rounding_does_not_pass_for_convergence);
	RUN(threads_cache_and_batch_change_no_bit);
	RUN(a_grid_computes_each_value_once_if_the_cache_allows);
	RUN(a_hard_sigmoid_on_unscaled_rows_stays_finite);
	for (enum vc_simd_level level = VC_SIMD_PORTABLE; vc_simd_names[level]; level++) {
		if (!vc_simd_available(level))
			continue;
		printf("# %s\n", vc_simd_names[level]);
		REQUIRE(setenv("VCKIT_SIMD", vc_simd_names[level], 1) == 0);
		RUN(every_kernel_and_kind_of_row_reaches_the_optimum);
		RUN(problems_larger_than_a_working_set_reach_the_optimum);
		RUN(unscaled_rows_are_told_apart);
	}
	vc_arena_free(&arena);
	return finish();
}
