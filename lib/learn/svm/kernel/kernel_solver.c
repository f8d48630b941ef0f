/* The kernel solver's entry: many problems take a thread each, and a few take all in turn. */
#include "learn/svm/kernel/kernel_solver.h"
#include "base/sort.h"
#include "learn/meter.h"
#include "learn/svm/kernel/smo_solve.h"
#include <math.h>

enum {
	SHARED_ROWS = 4096, /* from this size, one problem can keep several threads busy */
	SHARED_GAIN = 4,    /* but seldom more than these, as the steps on pairs take only one */
};

struct smo_schedule {
	struct vc_svm_solution *solutions;
	const struct vc_smo_data *data;
	struct vc_smo_store store;
	const struct vc_run *run;
	struct vc_run inner; /* what each solver may use */
	uint32_t *order;     /* the slowest problems first */
	struct vc_smo_solver **solvers;
	size_t solver_count, most_rows;
	struct vc_meter meter;
};

static double work_of(const struct vc_svm_problem *problem)
{
	return (double)problem->n * (double)problem->n * pow(1 + fmin(problem->cost[0], 1e6), 0.25);
}

static int solve_one(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct smo_schedule *schedule = context;
	const struct vc_svm_batch *batch = schedule->data->batch;
	struct vc_smo_solver **solver = &schedule->solvers[worker];
	const size_t which = schedule->order[index];
	struct vc_meter_part part;
	const struct vc_run *run =
	        vc_meter_part(&part, &schedule->meter, work_of(&batch->problems[which]));

	if (!*solver &&
	    vc_smo_solver_open(solver, schedule->data, &schedule->store, schedule->most_rows,
	                       (batch->cache_bytes - schedule->store.bytes) /
	                               vc_min_size(schedule->solver_count, batch->count),
	                       &schedule->inner, err) < 0)
		return -1;
	if (vc_smo_solve(&schedule->solutions[which], *solver, &batch->problems[which], run, err) <
	    0)
		return -1;
	vc_progress(run, "solving", 1);
	return 0;
}

static int put_in_order(struct smo_schedule *schedule, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_svm_batch *batch = schedule->data->batch;
	double *ease = vc_arena_take(arena, batch->count, sizeof *ease);

	VC_TAKE(arena, schedule->order, batch->count);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t p = 0; p < batch->count; p++) {
		const struct vc_svm_problem *problem = &batch->problems[p];

		ease[p] = -work_of(problem);
		schedule->meter.work += work_of(problem);
		schedule->most_rows = vc_max_size(schedule->most_rows, problem->n);
	}
	return vc_sort_order(schedule->order, ease, batch->count, err);
}

static int solve_all(struct smo_schedule *schedule, struct vc_arena *arena, struct vc_err *err)
{
	const size_t count = schedule->data->batch->count, workers = vc_workers(schedule->run);

	if (vc_smo_store_open(&schedule->store, schedule->data, workers, arena, err) < 0)
		return -1;
	if (put_in_order(schedule, arena, err) < 0)
		return -1;
	const bool in_turn = count == 1 || (count < 2 * workers && count <= SHARED_GAIN &&
	                                    schedule->most_rows >= SHARED_ROWS);
	const struct vc_run one_thread = {0};

	schedule->inner = in_turn ? *schedule->run : one_thread;
	schedule->solver_count = in_turn ? 1 : workers;
	if (!VC_TAKE(arena, schedule->solvers, schedule->solver_count))
		return vc_fail_memory(err);
	const int status =
	        vc_parallel(in_turn ? &one_thread : schedule->run, count, solve_one, schedule, err);

	for (size_t s = 0; s < schedule->solver_count; s++)
		vc_smo_solver_close(schedule->solvers[s]);
	return status;
}

int vc_svm_solve_kernel(struct vc_svm_solution *solutions, const struct vc_svm_batch *batch,
                        const struct vc_run *run, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_smo_data data;
	struct smo_schedule schedule = {.solutions = solutions,
	                                .data = &data,
	                                .run = run,
	                                .meter = {.run = run, .what = "solving"}};

	if (!batch->count)
		return 0;
	int status = vc_smo_prepare(&data, batch, &arena, err);

	if (status == 0)
		status = solve_all(&schedule, &arena, err);
	vc_smo_store_close(&schedule.store);
	vc_arena_free(&arena);
	return status;
}
