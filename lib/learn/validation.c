#include "learn/validation.h"
#include "learn/measures.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* `sum` is the fold's figure times its weight. */
static void add_fold(struct vc_fold_mean *mean, double sum, double weight)
{
	const double step = sum / weight - mean->centre;

	if (isnan(sum))
		return;
	mean->sum += sum;
	mean->weight += weight;
	mean->centre += step * weight / mean->weight;
	mean->squares += weight * step * (sum / weight - mean->centre);
	mean->folds++;
}

double vc_fold_mean(const struct vc_fold_mean *mean)
{
	return mean->folds > 0 ? mean->sum / mean->weight : NAN;
}

double vc_fold_standard_error(const struct vc_fold_mean *mean)
{
	return mean->folds > 1
	               ? sqrt(fmax(mean->squares, 0) / mean->weight / (double)(mean->folds - 1))
	               : NAN;
}

/* One fold's share of the work. */
struct fold_round {
	const struct vc_task *task;
	const struct vc_fits *fits;
	struct vc_validation *results;
	uint32_t *rows; /* the held-out rows, then the others */
	struct vc_data held;
	struct vc_fits refits;
};

static int pick_predictions(struct vc_predictions *out, const struct vc_predictions *all,
                            const uint32_t *rows, size_t n, struct vc_err *err)
{
	if (vc_predictions_open(out, n, all->classes, all->scores != NULL, err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++) {
		if (all->labels)
			out->labels[i] = all->labels[rows[i]];
		else
			out->values[i] = all->values[rows[i]];
		if (all->scores)
			memcpy(out->scores + i * all->classes, all->scores + rows[i] * all->classes,
			       all->classes * sizeof *all->scores);
	}
	return 0;
}

static int judge(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct fold_round *const round = context;
	const struct vc_data *const held = &round->held;
	const struct vc_fit *const fit = &round->fits->items[index];
	struct vc_validation *const result = &round->results[index];
	struct vc_predictions predictions = {0};
	struct vc_measures measures = {0};
	const struct vc_run silent = {.pool = round->task->run->pool};
	int status =
	        round->refits.count > 0
	                ? vc_predict_for_measures(&predictions, &round->refits.items[index].model,
	                                          held, &silent, err)
	                : pick_predictions(&predictions, &fit->held_out, round->rows, held->n, err);

	(void)worker;
	if (status == 0)
		status = vc_measure(&measures, &predictions, &fit->model, held, err);
	if (status == 0) {
		add_fold(&result->risk, measures.errors, (double)held->n);
		add_fold(&result->loss, measures.loss, (double)held->n);
		add_fold(&result->auc, measures.auc, 1);
	}
	vc_predictions_free(&predictions);
	return status;
}

static int refit(struct fold_round *round, struct vc_data *rest, const struct vc_learner *learner,
                 size_t fold, struct vc_err *err)
{
	const struct vc_task *const whole = round->task;
	const double folds = (double)whole->fold_count;
	struct vc_run_part part; /* quiet, for its notes would repeat */
	const struct vc_run *const run = vc_run_part(&part, whole->run, NULL, (double)fold / folds,
	                                             (double)(fold + 1) / folds, true);
	const struct vc_task task = {.data = rest,
	                             .survey = whole->survey,
	                             .class_weights = whole->class_weights,
	                             .seed = whole->seed,
	                             .run = run,
	                             .like = round->fits};

	vc_progress(run, "", 0);
	if (vc_data_pick(rest, whole->data, round->rows + round->held.n,
	                 whole->data->n - round->held.n, err) < 0)
		return -1;
	if (learner->fit(learner, &task, &round->refits, err) < 0) {
		if (err->code != VC_ESYSTEM)
			vc_err_prefix(err, "fold %zu: ", fold + 1);
		return -1;
	}
	if (round->refits.count != round->fits->count)
		return vc_fail(err, VC_ESYSTEM,
		               "fold %zu gave %zu models for %zu settings; this is a bug", fold + 1,
		               round->refits.count, round->fits->count);
	return 0;
}

/* Returns how many rows are held out. Both parts keep the order of the table. */
static size_t split_rows(uint32_t *rows, const struct vc_task *task, size_t fold)
{
	size_t held = 0;

	for (uint32_t i = 0; i < task->data->n; i++)
		if (task->fold[i] == fold)
			rows[held++] = i;
	for (uint32_t i = 0, next = (uint32_t)held; i < task->data->n; i++)
		if (task->fold[i] != fold)
			rows[next++] = i;
	return held;
}

int vc_cross_validate(struct vc_validation *results, const struct vc_learner *learner,
                      const struct vc_task *task, const struct vc_fits *fits, struct vc_err *err)
{
	struct fold_round round = {.task = task, .fits = fits, .results = results};
	bool given = true;
	int status = VC_NEW(round.rows, task->data->n) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; i < fits->count; i++)
		given &= fits->items[i].held_out.n > 0;
	for (size_t fold = 0; status == 0 && fold < task->fold_count; fold++) {
		struct vc_data rest = {0};

		status = vc_data_pick(&round.held, task->data, round.rows,
		                      split_rows(round.rows, task, fold), err);
		if (status == 0 && !given)
			status = refit(&round, &rest, learner, fold, err);
		if (status == 0)
			status = vc_parallel(task->run, fits->count, judge, &round, err);
		vc_fits_free(&round.refits);
		vc_data_free(&rest);
		vc_data_free(&round.held);
	}
	free(round.rows);
	return status;
}
