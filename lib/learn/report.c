#include "learn/report.h"
#include "base/number.h"
#include "candidates/fields.h"
#include "learn/meter.h"
#include "model/cell.h"
#include "score/metrics.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct fit_outcome {
	double loss, auc;
	struct vc_measures held;
	struct vc_buf model;
};

struct assessment {
	const struct vc_report *report;
	struct fit_outcome *outcomes;
	struct vc_meter meter; /* in rows */
};

/* The leaves of a tree of classes already hold its counts, so it needs no pass over the rows. */
static int count_leaves(double *loss, struct vc_ranking *ranking, const struct vc_model *model,
                        struct vc_err *err)
{
	for (size_t i = 0; i < model->tree.count; i++)
		if (model->tree.nodes[i].left == 0)
			*loss += model->tree.nodes[i].loss;
	return ranking ? vc_rank_leaves(ranking, &model->tree, model->target.positive, err) : 0;
}

static int count_rows(double *loss, struct vc_ranking *ranking, struct vc_fit *fit,
                      const struct vc_data *data, const struct vc_run *run, struct vc_err *err)
{
	if (fit->trained.n != data->n) /* it is absent, or lacks the rows of weight 0 */
		vc_predictions_free(&fit->trained);
	if (fit->trained.n == 0 &&
	    vc_predict(&fit->trained, &fit->model, data->x, data->n, ranking != NULL, run, err) < 0)
		return -1;
	*loss = vc_total_loss(&fit->trained, data);
	return ranking ? vc_rank_quality(ranking, &fit->trained, data->labels,
	                                 data->target.positive, err)
	               : 0;
}

static double held_rows(const struct vc_task *task)
{
	return task->held ? (double)task->held->rows->n : 0;
}

static int assess(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct assessment *const work = context;
	struct vc_task task = *work->report->task;
	struct vc_meter_part part;
	const struct vc_run *const run =
	        vc_meter_part(&part, &work->meter, (double)work->report->data->n);
	struct vc_fit *const fit = &work->report->fits->items[index];
	struct fit_outcome *const outcome = &work->outcomes[index];
	struct vc_ranking ranking = {.auc = NAN};
	struct vc_ranking *const wanted = vc_class_count(&task.data->target) == 2 ? &ranking : NULL;
	const int result =
	        vc_model_tree(&fit->model) && task.data->labels && !work->report->data->weights
	                ? count_leaves(&outcome->loss, wanted, &fit->model, err)
	                : count_rows(&outcome->loss, wanted, fit, work->report->data, run, err);

	(void)worker;
	vc_progress(run, "counting errors", 1);
	outcome->auc = ranking.auc;
	fit->model.has_gain = wanted != NULL;
	memcpy(fit->model.gain, ranking.gain, sizeof ranking.gain);
	vc_predictions_free(&fit->trained);
	if (result < 0)
		return -1;
	task.run = vc_meter_part(&part, &work->meter, held_rows(&task));
	if (task.held && vc_measure_held(&outcome->held, &task, &fit->model, err) < 0)
		return -1;
	fit->model.inputs =
	        work->report->data->x; /* with the rows of weight 0, as the summary is */
	vc_model_remember(&fit->model, &work->report->summary);
	if (vc_model_encode(&outcome->model, &fit->model, task.run, err) < 0)
		return -1;
	return vc_buf_check(&outcome->model, err);
}

static void add_shared_params(struct vc_buf *params, const struct vc_report *report)
{
	const struct vc_names tags = report->training->tags;

	if (report->learner->class_weight)
		vc_put_word(params, "class_weight", report->learner->class_weight);
	for (size_t i = 0; i < tags.count; i++) {
		struct vc_span key = {0}, value = vc_span_of(tags.items[i]);

		vc_span_next(&key, &value, '=');
		vc_buf_text(params, params->length > 0 ? "," : "");
		vc_percent_encode(params, key);
		vc_buf_char(params, '=');
		vc_percent_encode(params, value);
	}
}

static void add_validation(struct vc_buf *evidence, const struct vc_validation *validation)
{
	vc_put_number(evidence, "cv_se", vc_fold_standard_error(&validation->risk));
	vc_put_number(evidence, "cv_auc", vc_fold_mean(&validation->auc));
	vc_put_number(evidence, "cv_auc_se", vc_fold_standard_error(&validation->auc));
	vc_put_number(evidence, "cv_loss", vc_fold_mean(&validation->loss));
	vc_put_number(evidence, "cv_loss_se", vc_fold_standard_error(&validation->loss));
}

static void add_held(struct vc_buf *evidence, const struct vc_measures *held,
                     const struct vc_data *rows)
{
	const double n = (double)rows->n;

	vc_put_number(evidence, "held_n", n);
	vc_put_number(evidence, "held_errors", rows->labels ? held->errors : NAN);
	vc_put_number(evidence, "held_risk", held->errors / n);
	vc_put_number(evidence, "held_auc", held->auc);
	vc_put_number(evidence, "held_loss", held->loss / n);
	if (rows->groups)
		vc_put_word(evidence, "unit", "group");
	vc_put_number(evidence, "held_groups", held->groups);
	vc_put_number(evidence, "held_group_risk", held->group_risk);
}

static void add_shared_evidence(struct vc_fit *fit, const struct vc_report *report,
                                const struct fit_outcome *outcome,
                                const struct vc_validation *validation)
{
	const size_t classes = vc_class_count(&report->task->data->target);

	if (fit->unproven) {
		vc_buf_key(&fit->evidence, "unproven");
		vc_write_kinds(&fit->evidence, fit->unproven);
		vc_buf_key(&fit->evidence, "why");
		vc_write_doubts(&fit->evidence, fit->why);
	}
	vc_put_number(&fit->evidence, "auc", outcome->auc);
	if (validation)
		add_validation(&fit->evidence, validation);
	if (report->task->held)
		add_held(&fit->evidence, &outcome->held, report->task->held->rows);
	if (classes > 0) {
		vc_put_number(&fit->evidence, "classes", (double)classes);
		vc_put_number(&fit->evidence, "baseline", report->baseline);
	}
}

static int add_row(struct vc_candidates *candidates, const struct vc_report *report, size_t index,
                   const struct fit_outcome *outcome, struct vc_err *err)
{
	const struct vc_data *const data = report->data;
	const struct vc_validation *const validation =
	        report->validation ? &report->validation[index] : NULL;
	struct vc_fit *const fit = &report->fits->items[index];
	const size_t row = candidates->n;
	const double n = (double)data->n;
	const struct {
		enum vc_candidate_column column;
		double value;
	} numbers[] = {
	        {VC_COL_N, n},
	        {VC_COL_D, (double)vc_feature_count(data->x, data->d)},
	        {VC_COL_K, fit->k},
	        {VC_COL_VC, fit->vc},
	        {VC_COL_ERRORS, data->labels ? outcome->loss : NAN},
	        {VC_COL_RISK, outcome->loss / n},
	        {VC_COL_CV_RISK, validation ? vc_fold_mean(&validation->risk) : NAN},
	};

	add_shared_params(&fit->params, report);
	add_shared_evidence(fit, report, outcome, validation);
	if (vc_buf_check(&fit->params, err) < 0 || vc_buf_check(&fit->evidence, err) < 0 ||
	    vc_candidates_add_row(candidates, err) < 0)
		return -1;
	for (size_t i = 0; i < VC_COUNT(numbers); i++) {
		char text[VC_PLAIN_SIZE];

		if (vc_candidates_set(
		            candidates, row, numbers[i].column,
		            (struct vc_span){text, vc_format_plain(text, numbers[i].value)},
		            err) < 0)
			return -1;
	}
	if (vc_candidates_set(candidates, row, VC_COL_FAMILY, vc_span_of(fit->family), err) < 0 ||
	    vc_candidates_set(candidates, row, VC_COL_PARAMS,
	                      vc_span_of(vc_buf_string(&fit->params)), err) < 0 ||
	    vc_candidates_set(candidates, row, VC_COL_EVIDENCE,
	                      vc_span_of(vc_buf_string(&fit->evidence)), err) < 0)
		return -1;
	return vc_candidates_set(candidates, row, VC_COL_MODEL,
	                         (struct vc_span){outcome->model.text, outcome->model.length}, err);
}

int vc_report_fits(struct vc_candidates *candidates, const struct vc_report *report,
                   struct vc_err *err)
{
	const size_t count = report->fits->count;
	struct assessment work = {.report = report,
	                          .meter = {.run = report->task->run,
	                                    .what = "counting errors",
	                                    .work = (double)count * ((double)report->data->n +
	                                                             held_rows(report->task))}};

	if (!VC_NEW(work.outcomes, count))
		return vc_fail_memory(err);
	int result = vc_parallel(report->task->run, count, assess, &work, err);

	for (size_t j = 0, column = 0; result == 0 && j < VC_CANDIDATE_WIDTH; j++)
		result = vc_candidates_column(candidates, &column, vc_fields[j].name, err);
	for (size_t i = 0; i < count; i++) {
		if (result == 0)
			result = add_row(candidates, report, i, &work.outcomes[i], err);
		vc_buf_free(&work.outcomes[i].model);
	}
	free(work.outcomes);
	return result;
}
