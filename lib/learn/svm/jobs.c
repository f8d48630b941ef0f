#include "learn/svm/jobs.h"
#include "base/rng.h"
#include "base/sort.h"
#include <stdlib.h>

enum { ROWS_PER_LANDMARK = 8, SHARED_LANDMARKS_MIN = 64 };

/* With no `keys`, every row is in group 0. */
static int group_rows(struct vc_svm_groups *groups, const uint32_t *keys, size_t count, size_t n,
                      struct vc_arena *arena, struct vc_err *err)
{
	if (!VC_TAKE(arena, groups->rows, n) || !VC_TAKE(arena, groups->starts, count + 2))
		return vc_fail_memory(err);
	for (size_t i = 0; i < n; i++)
		groups->starts[(keys ? keys[i] : 0) + 2]++;
	for (size_t g = 2; g < count + 2; g++)
		groups->starts[g] += groups->starts[g - 1];
	for (size_t i = 0; i < n; i++)
		groups->rows[groups->starts[(keys ? keys[i] : 0) + 1]++] = (uint32_t)i;
	return 0;
}

static size_t group_size(const struct vc_svm_groups *groups, size_t g)
{
	return groups->starts[g + 1] - groups->starts[g];
}

static int list_pairs(struct vc_svm_plan *plan, struct vc_err *err)
{
	for (size_t c = 0; c < plan->classes; c++)
		plan->present += group_size(&plan->by_class, c) > 0;
	if (plan->present > VC_SVM_CLASSES_MAX)
		return vc_fail(
		        err, VC_ELIMIT,
		        "column '%.80s': %zu classes, and the limit for a machine on each pair "
		        "is %d; use tree-grow, or --regress if the label is a quantity",
		        plan->task->data->target.name, plan->present, VC_SVM_CLASSES_MAX);
	if (!VC_TAKE(&plan->arena, plan->pairs, plan->present * (plan->present - 1) / 2 + 1))
		return vc_fail_memory(err);
	if (!plan->task->data->labels)
		plan->pair_count = 1;
	for (uint32_t a = 0; a < plan->classes; a++) {
		if (group_size(&plan->by_class, a) == 0)
			continue;
		for (uint32_t b = a + 1; b < plan->classes; b++)
			if (group_size(&plan->by_class, b) > 0)
				plan->pairs[plan->pair_count++] = (struct vc_svm_pair){a, b};
	}
	return 0;
}

/* Stratified unless there are groups to keep together; and apart from the task's folds, so that
 * those never change a model. */
static int deal_calibration_folds(struct vc_svm_plan *plan, struct vc_err *err)
{
	const struct vc_data *data = plan->task->data;
	struct vc_rng rng = vc_rng_seed(plan->task->seed, "calibration");
	uint32_t *order;

	if (!VC_TAKE(&plan->arena, plan->calibration_fold, data->n) ||
	    !VC_TAKE(&plan->arena, order, vc_max_size(data->n, data->group_count)))
		return vc_fail_memory(err);
	if (data->groups) {
		vc_rng_permutation(&rng, order, data->group_count);
		for (size_t i = 0; i < data->n; i++)
			plan->calibration_fold[i] =
			        order[data->groups[i]] % VC_SVM_CALIBRATION_FOLDS;
		return 0;
	}
	for (size_t i = 0; i < data->n; i++)
		order[i] = plan->by_class.rows[i];
	for (size_t c = 0; c < plan->classes; c++)
		vc_rng_shuffle(&rng, order + plan->by_class.starts[c],
		               group_size(&plan->by_class, c));
	for (size_t i = 0; i < data->n; i++)
		plan->calibration_fold[order[i]] = (uint32_t)(i % VC_SVM_CALIBRATION_FOLDS);
	return 0;
}

int vc_svm_plan_open(struct vc_svm_plan *plan, const struct vc_task *task, bool calibrate,
                     struct vc_err *err)
{
	const struct vc_data *data = task->data;

	*plan = (struct vc_svm_plan){.task = task,
	                             .classes = vc_max_size(vc_class_count(&data->target), 1)};
	if (group_rows(&plan->by_class, data->labels, plan->classes, data->n, &plan->arena, err) <
	    0)
		return -1;
	if (list_pairs(plan, err) < 0)
		return -1;
	if (task->fold_count > 0 && group_rows(&plan->by_fold, task->fold, task->fold_count,
	                                       data->n, &plan->arena, err) < 0)
		return -1;
	return calibrate ? deal_calibration_folds(plan, err) : 0;
}

static size_t calibration_jobs(const struct vc_svm_plan *plan)
{
	return plan->calibration_fold ? plan->pair_count * VC_SVM_CALIBRATION_FOLDS : 0;
}

size_t vc_svm_job_count(const struct vc_svm_plan *plan)
{
	return plan->pair_count * (1 + plan->task->fold_count) + calibration_jobs(plan);
}

void vc_svm_job_at(struct vc_svm_job *job, const struct vc_svm_plan *plan, size_t index)
{
	if (index < plan->pair_count) {
		job->purpose = VC_SVM_FINAL;
		job->pair = index;
		job->fold = 0;
		return;
	}
	index -= plan->pair_count;
	if (index < calibration_jobs(plan)) {
		job->purpose = VC_SVM_CALIBRATION;
		job->pair = index / VC_SVM_CALIBRATION_FOLDS;
		job->fold = index % VC_SVM_CALIBRATION_FOLDS;
		return;
	}
	index -= calibration_jobs(plan);
	job->purpose = VC_SVM_FOLD;
	job->pair = index % plan->pair_count;
	job->fold = index / plan->pair_count;
}

/* The rows of both classes, rising. */
static void merge_classes(uint32_t *rows, const struct vc_svm_groups *by_class,
                          struct vc_svm_pair pair)
{
	const uint32_t *all = by_class->rows;
	const size_t a_end = by_class->starts[pair.negative + 1];
	const size_t b_end = by_class->starts[pair.positive + 1];
	size_t a = by_class->starts[pair.negative];
	size_t b = pair.positive == pair.negative ? b_end : by_class->starts[pair.positive];

	while (a < a_end || b < b_end)
		*rows++ = b == b_end || (a < a_end && all[a] < all[b]) ? all[a++] : all[b++];
}

/* Each row's fold, of those from which the job holds one out; or NULL. */
static const uint32_t *folds_of(const struct vc_svm_job *job, const struct vc_svm_plan *plan)
{
	if (job->purpose == VC_SVM_FINAL)
		return NULL;
	return job->purpose == VC_SVM_CALIBRATION ? plan->calibration_fold : plan->task->fold;
}

/* Take the job's fold out of the problem's `rows`, and make it the probes. */
static int hold_out(struct vc_svm_problem *problem, uint32_t *rows, const struct vc_svm_job *job,
                    const struct vc_svm_plan *plan, struct vc_arena *arena, struct vc_err *err)
{
	const bool calibrating = job->purpose == VC_SVM_CALIBRATION;
	const uint32_t *fold = folds_of(job, plan);
	uint32_t *probes = NULL;
	size_t kept = 0;

	if (calibrating && !VC_TAKE(arena, probes, problem->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < problem->n; i++) {
		if (fold[rows[i]] != job->fold)
			rows[kept++] = rows[i];
		else if (calibrating)
			probes[problem->probe_count++] = rows[i];
	}
	problem->probes = probes;
	if (!calibrating) {
		problem->probes = plan->by_fold.rows + plan->by_fold.starts[job->fold];
		problem->probe_count = group_size(&plan->by_fold, job->fold);
	}
	problem->n = problem->probe_count > 0 ? kept : 0;
	return 0;
}

/* The landmarks are the first in the plan's order that the job does not hold out. A machine takes
 * those of its own two classes, and of the others as many as its rows can make use of. */
static int pick_landmarks(struct vc_svm_problem *problem, const struct vc_svm_job *job,
                          const struct vc_svm_plan *plan, struct vc_arena *arena,
                          struct vc_err *err)
{
	const uint32_t *labels = plan->task->data->labels, *fold = folds_of(job, plan);
	const struct vc_svm_pair pair = plan->pairs[job->pair];
	const size_t others =
	        vc_max_size(2 * plan->landmarks.count / plan->present / ROWS_PER_LANDMARK,
	                    SHARED_LANDMARKS_MIN);
	uint32_t *rows;

	if (!(problem->landmarks = VC_TAKE(arena, rows, job->landmarks)))
		return vc_fail_memory(err);
	for (size_t k = 0, seen = 0; k < plan->landmarks.count && seen < job->landmarks; k++) {
		const uint32_t row = plan->landmarks.rows[k];

		if (fold && fold[row] == job->fold)
			continue;
		if (seen++ < others || !labels || labels[row] == pair.negative ||
		    labels[row] == pair.positive)
			rows[problem->landmark_count++] = row;
	}
	qsort(rows, problem->landmark_count, sizeof *rows, vc_compare_u32);
	return 0;
}

int vc_svm_pose(struct vc_svm_problem *problem, const struct vc_svm_job *job,
                const struct vc_svm_plan *plan, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_data *data = plan->task->data;
	const struct vc_svm_pair pair = plan->pairs[job->pair];
	const double *weights = plan->task->class_weights;
	uint32_t *rows;
	double *target, *cost;
	size_t positives = 0;

	*problem = (struct vc_svm_problem){.regress = !data->labels, .epsilon = job->epsilon};
	problem->n = group_size(&plan->by_class, pair.negative) +
	             (data->labels ? group_size(&plan->by_class, pair.positive) : 0);
	if (!(problem->rows = VC_TAKE(arena, rows, problem->n)))
		return vc_fail_memory(err);
	merge_classes(rows, &plan->by_class, pair);
	if (job->purpose != VC_SVM_FINAL && hold_out(problem, rows, job, plan, arena, err) < 0)
		return -1;
	if (!(problem->target = VC_TAKE(arena, target, problem->n)) ||
	    !(problem->cost = VC_TAKE(arena, cost, problem->n)))
		return vc_fail_memory(err);
	for (size_t i = 0; i < problem->n; i++) {
		cost[i] = job->cost * (data->weights ? data->weights[rows[i]] : 1);
		if (!data->labels) {
			target[i] = data->y[rows[i]];
			continue;
		}
		const uint32_t label = data->labels[rows[i]];

		target[i] = label == pair.positive ? 1 : -1;
		positives += label == pair.positive;
		if (weights)
			cost[i] *= weights[label];
	}
	if (data->labels && (positives == 0 || positives == problem->n))
		problem->n = 0;
	return job->landmarks > 0 ? pick_landmarks(problem, job, plan, arena, err) : 0;
}
