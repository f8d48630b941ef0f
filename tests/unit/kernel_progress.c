/* The SVM solvers' progress: it never falls, has many steps, and ends at 1. */
#include "base/rng.h"
#include "check.h"
#include "learn/svm/kernel/kernel_solver.h"
#include "learn/svm/landmark/landmark_solver.h"
#include "learn/svm/linear/linear_solver.h"
#include <math.h>

enum { ROWS = 6000, LANDMARKS = 40, PROBLEMS = 2 };

typedef int solver_fn(struct vc_svm_solution *, const struct vc_svm_batch *, const struct vc_run *,
                      struct vc_err *);

static double latest, widest_step;

static void watch(struct vc_listener *self, const char *what, double fraction)
{
	(void)self, (void)what;
	CHECK(fraction >= latest);
	widest_step = fmax(widest_step, fraction - latest);
	latest = fraction;
}

static void check_progress(solver_fn *solve, enum vc_kernel_kind kind)
{
	static double x[2 * ROWS], target[ROWS], cost[ROWS];
	static uint32_t numbers[ROWS];
	const struct vc_rows rows = {.n = ROWS, .dense = 2, .x = x};
	const struct vc_svm_problem problem = {
	        ROWS, numbers, target, cost, .landmark_count = LANDMARKS, .landmarks = numbers};
	const struct vc_svm_problem problems[PROBLEMS] = {problem, problem};
	const struct vc_svm_batch batch = {
	        &rows, {.kind = kind, .gamma = 0.5}, 1e-3, .problems = problems, .count = PROBLEMS};
	struct vc_svm_solution solutions[PROBLEMS] = {0};
	struct vc_listener listener = {.progress = watch};
	struct vc_rng rng = vc_rng_seed(1, "rows");
	struct vc_err failure;

	for (size_t i = 0; i < ROWS; i++) {
		x[2 * i] = vc_rng_normal(&rng);
		x[2 * i + 1] = vc_rng_normal(&rng);
		target[i] = x[2 * i] + vc_rng_normal(&rng) > 0 ? 1 : -1;
		cost[i] = 1;
		numbers[i] = (uint32_t)i;
	}
	latest = widest_step = 0;
	REQUIRE(solve(solutions, &batch, &(struct vc_run){.listener = &listener}, &failure) == 0);
	CHECK_NEAR(latest, 1, 1e-9);
	CHECK(widest_step < 0.3);
	for (size_t p = 0; p < PROBLEMS; p++)
		vc_arena_free(&solutions[p].arena);
}

static void every_solver_rises_steadily(void)
{
	check_progress(vc_svm_solve_kernel, VC_KERNEL_RBF);
	check_progress(vc_svm_solve_landmarks, VC_KERNEL_RBF);
	check_progress(vc_svm_solve_linear, VC_KERNEL_LINEAR);
}

int main(void)
{
	RUN(every_solver_rises_steadily);
	return finish();
}
