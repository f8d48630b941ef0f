/* Small problems take a thread each, and large ones take all in turn. */
#include "learn/svm/landmark/landmark_solver.h"
#include "learn/meter.h"
#include "learn/svm/landmark/landmark_newton.h"

/* Kernel values in a pass, from which one problem keeps all threads busy. */
#define SHARED_WORK 2e7

struct landmark_batch {
	struct vc_svm_solution *solutions;
	struct vc_smo_data data;
	struct vc_meter meter;
};

static double work_of(const struct vc_svm_problem *problem)
{
	return (double)problem->n * (double)problem->landmark_count;
}

static int solve_one(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct landmark_batch *shared = context;
	const struct vc_svm_problem *problem = &shared->data.batch->problems[index];
	struct vc_svm_solution *solution = &shared->solutions[index];
	struct vc_meter_part part;
	const struct vc_run *run = vc_meter_part(&part, &shared->meter, work_of(problem));
	struct vc_landmark_loss loss = {0};
	struct vc_meter meter;

	(void)worker;
	if (!VC_TAKE(&solution->arena, solution->probe_f, problem->probe_count))
		return vc_fail_memory(err);
	vc_progress(run, "fitting", 0);
	int result = vc_landmark_loss_open(&loss, &shared->data, problem, run, &meter, err);

	if (result == 0)
		result = vc_landmark_minimise(solution, &loss, shared->data.batch->tolerance / 10,
		                              err);
	if (result == 0)
		result = vc_landmark_predict(solution->probe_f, &loss, solution->landmark_coef,
		                             problem->probes, problem->probe_count, err);
	vc_landmark_loss_close(&loss);
	vc_progress(run, "fitting", 1);
	return result;
}

int vc_svm_solve_landmarks(struct vc_svm_solution *solutions, const struct vc_svm_batch *batch,
                           const struct vc_run *run, struct vc_err *err)
{
	struct landmark_batch shared = {.solutions = solutions,
	                                .meter = {.run = run, .what = "fitting"}};
	struct vc_arena arena = {0};
	const struct vc_run one_thread = {0};
	double bytes = 0;

	for (size_t p = 0; p < batch->count; p++) {
		shared.meter.work += work_of(&batch->problems[p]);
		bytes = fmax(bytes, vc_landmark_bytes(batch->problems[p].landmark_count));
	}
	const bool in_turn = shared.meter.work >= SHARED_WORK * (double)batch->count ||
	                     bytes * (double)vc_workers(run) > (double)vc_memory_limit() / 4;
	int result = vc_smo_prepare(&shared.data, batch, &arena, err);

	if (result == 0)
		result = vc_parallel(in_turn ? &one_thread : run, batch->count, solve_one, &shared,
		                     err);
	vc_arena_free(&arena);
	return result;
}
