#include "score/report_tables.h"
#include "csv/writer.h"
#include "score/metrics.h"
#include <math.h>
#include <stdlib.h>

const char *const vc_curve_names[] = {"gain", "lift", "roc", "precision", "calibration", NULL};

enum { CALIBRATION_BINS = 10 };

/* Set a cell of the table's last row. */
static int put_number(struct vc_candidates *table, const char *name, double value,
                      struct vc_err *err)
{
	size_t column;

	if (vc_candidates_column(table, &column, name, err) < 0)
		return -1;
	return vc_candidates_set_number(table, table->n - 1, column, value, err);
}

static int put_matrix_row(struct vc_candidates *table, const struct vc_evaluation *eval,
                          struct vc_span actual, const size_t *counts, struct vc_buf *text,
                          struct vc_err *err)
{
	const struct vc_dict *classes = eval->model.target.classes;
	size_t column;

	if (vc_candidates_add_row(table, err) < 0)
		return -1;
	if (eval->candidates->n > 1 && put_number(table, "row", (double)eval->row + 1, err) < 0)
		return -1;
	if (vc_candidates_column(table, &column, "actual", err) < 0)
		return -1;
	vc_buf_clear(text);
	vc_write_cell(text, actual);
	if (vc_candidates_set(table, table->n - 1, column, vc_span_of(vc_buf_string(text)), err) <
	    0)
		return -1;
	for (size_t c = 0; c < classes->count; c++) {
		vc_buf_clear(text);
		vc_buf_text(text, "predicted(");
		vc_write_cell(text, classes->items[c]);
		vc_buf_char(text, ')');
		if (text->failed)
			return vc_fail_memory(err);
		if (put_number(table, text->text, (double)counts[c], err) < 0)
			return -1;
	}
	return 0;
}

int vc_add_confusion(struct vc_candidates *table, const struct vc_evaluation *eval,
                     struct vc_err *err)
{
	const struct vc_outcome *outcome = &eval->outcome;
	const size_t classes = outcome->predictions.classes,
	             labels = classes + outcome->unseen.count;
	struct vc_buf text = {0};
	size_t *counts;

	if (!classes)
		return vc_fail(err, VC_EDATA,
		               "a regression model has no confusion matrix; leave out --confusion");
	if (labels > VC_CONFUSION_MAX)
		return vc_fail(err, VC_ELIMIT,
		               "%zu labels are more than the %d of a confusion matrix", labels,
		               VC_CONFUSION_MAX);
	int result = VC_NEW(counts, labels * classes) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; result == 0 && i < outcome->predictions.n; i++)
		counts[outcome->labels[i] * classes + outcome->predictions.labels[i]]++;
	for (size_t c = 0; result == 0 && c < labels; c++)
		result = put_matrix_row(table, eval,
		                        c < classes ? eval->model.target.classes->items[c]
		                                    : outcome->unseen.items[c - classes],
		                        counts + c * classes, &text, err);
	vc_buf_free(&text);
	free(counts);
	return result;
}

static int put_row(struct vc_candidates *table, const struct vc_evaluation *eval,
                   const struct vc_figure *cells, size_t count, struct vc_err *err)
{
	if (vc_candidates_add_row(table, err) < 0)
		return -1;
	for (size_t j = 0; j < count; j++)
		if (put_number(table, cells[j].name, cells[j].value, err) < 0)
			return -1;
	return eval->candidates->n > 1 ? put_number(table, "candidate", (double)eval->row + 1, err)
	                               : 0;
}

static int put_point(struct vc_candidates *table, const struct vc_evaluation *eval,
                     enum vc_curve curve, struct vc_score_step step, struct vc_score_step all,
                     struct vc_err *err)
{
	const struct vc_figure share = {"share", step.rows / all.rows};
	const struct vc_figure recall = {"recall", step.positives / all.positives};
	const struct vc_figure precision = {"precision", step.positives / step.rows};
	const struct vc_figure axes[][3] = {
	        [VC_CURVE_GAIN] = {share, recall, precision},
	        [VC_CURVE_LIFT] = {share, {"lift", recall.value / share.value}, precision},
	        [VC_CURVE_ROC] = {{"alarms",
	                           (step.rows - step.positives) / (all.rows - all.positives)},
	                          recall,
	                          precision},
	        [VC_CURVE_PRECISION] = {recall, precision, share},
	};
	const struct vc_figure cells[] = {axes[curve][0],
	                                  axes[curve][1],
	                                  {"cut", step.score},
	                                  {"flagged", step.rows},
	                                  {"positives", step.positives},
	                                  axes[curve][2]};

	return put_row(table, eval, cells, VC_COUNT(cells), err);
}

/* Bins of about equal size, from the lowest scores up. Equal scores stay together. */
static int put_bins(struct vc_candidates *table, const struct vc_evaluation *eval,
                    const struct vc_score_steps *steps, struct vc_err *err)
{
	const double n = steps->items[steps->count].rows;
	double sum = 0;

	for (size_t s = steps->count, first = s; s > 0; s--) {
		const struct vc_score_step *low = &steps->items[first],
		                           *above = &steps->items[s - 1];
		const double rows = low->rows - above->rows,
		             positives = low->positives - above->positives;

		sum += steps->items[s].score * (steps->items[s].rows - above->rows);
		if (floor((n - above->rows) * CALIBRATION_BINS / n) ==
		    floor((n - low->rows) * CALIBRATION_BINS / n))
			continue;
		const struct vc_figure cells[] = {{"score", sum / rows},
		                                  {"observed", positives / rows},
		                                  {"cut", low->score},
		                                  {"rows", rows},
		                                  {"positives", positives}};

		if (put_row(table, eval, cells, VC_COUNT(cells), err) < 0)
			return -1;
		first = s - 1;
		sum = 0;
	}
	return 0;
}

static int put_curve(struct vc_candidates *table, const struct vc_evaluation *eval,
                     enum vc_curve curve, const struct vc_score_steps *steps, uint32_t positive,
                     struct vc_err *err)
{
	const struct vc_score_step all = steps->items[steps->count];
	const bool from_zero = curve == VC_CURVE_GAIN || curve == VC_CURVE_ROC;

	if (curve == VC_CURVE_CALIBRATION)
		return put_bins(table, eval, steps, err);
	if (all.positives == 0 || all.positives == all.rows)
		return vc_fail(
		        err, VC_EDATA,
		        "%s: %s row has the label '%.*s', and a curve needs rows of both kinds",
		        vc_typed_stream_file(&eval->set.typed), all.positives == 0 ? "no" : "every",
		        VC_QUOTE(eval->model.target.classes->items[positive]));
	for (size_t s = !from_zero; s <= steps->count; s++)
		if (put_point(table, eval, curve, steps->items[s], all, err) < 0)
			return -1;
	return 0;
}

int vc_add_curve(struct vc_candidates *table, const struct vc_evaluation *eval, enum vc_curve curve,
                 uint32_t positive, struct vc_err *err)
{
	const struct vc_outcome *outcome = &eval->outcome;
	struct vc_score_steps steps = {0};

	if (!outcome->labels)
		return vc_evaluation_fail(eval, err,
		                          "a regression model ranks no class, and has no such "
		                          "curve; leave out --curve");
	if (positive == VC_NONE)
		return vc_evaluation_fail(
		        eval, err,
		        "a curve is about one class of the model's %zu; name it with --positive",
		        outcome->predictions.classes);
	if (curve == VC_CURVE_CALIBRATION && !vc_model_has_probabilities(&eval->model))
		return vc_evaluation_fail(eval, err,
		                          "the model's scores are not probabilities; fit it with "
		                          "svm-dual --probability or logit-fit");
	int result =
	        vc_score_steps_make(&steps, &outcome->predictions, outcome->labels, positive, err);

	if (result == 0)
		result = put_curve(table, eval, curve, &steps, positive, err);
	free(steps.items);
	return result;
}
