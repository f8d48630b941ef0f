#include "score/score.h"
#include "base/number.h"
#include "candidates/fields.h"
#include "csv/writer.h"
#include "model/cell.h"
#include "score/metrics.h"
#include "score/test_set.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum test_figure {
	TEST_N,
	TEST_ERRORS,
	TEST_AUC,
	KI,
	KR,
	PRECISION,
	RECALL,
	BALANCED_ERROR,
	MSE,
	MAE,
	R2,
	FIGURES
};
static const char *const keys[FIGURES] = {"test_n", "test_errors", "test_auc", "ki",
                                          "kr",     "precision",   "recall",   "balanced_error",
                                          "mse",    "mae",         "r2"};

struct scorer {
	struct vc_candidates *candidates;
	const struct vc_scoring *scoring;
	struct vc_test_set test_set;
	struct vc_bound_model *bound;
	/* Of the row in hand. A figure that does not apply is NaN. */
	struct vc_model model;
	struct vc_outcome outcome;
	uint32_t positive; /* VC_NONE to average over the classes */
	double figures[FIGURES];
	struct vc_buf text;
	struct vc_err *err;
};

static void measure_values(double *figures, const struct vc_outcome *outcome)
{
	const size_t n = outcome->predictions.n;
	double squares = 0, absolute = 0, mean = 0, spread = 0;

	/* Offsets from the first label are exactly 0 if the label is constant. */
	for (size_t i = 0; i < n; i++)
		mean += (outcome->y[i] - outcome->y[0]) / (double)n;
	for (size_t i = 0; i < n; i++) {
		const double residual = outcome->predictions.values[i] - outcome->y[i];
		const double offset = outcome->y[i] - outcome->y[0] - mean;

		squares += residual * residual;
		absolute += fabs(residual);
		spread += offset * offset;
	}
	figures[MSE] = squares / (double)n;
	figures[MAE] = absolute / (double)n;
	figures[R2] = spread > 0 ? 1 - squares / spread : NAN;
}

struct class_tally {
	double actual, predicted, right;
};

static void average_classes(struct scorer *scorer, const struct class_tally *tallies, size_t count)
{
	double *figures = scorer->figures;
	double precision = 0, recall = 0, missed = 0, present = 0, errors = 0;

	for (size_t c = 0; c < count; c++) {
		const struct class_tally *tally = &tallies[c];

		if (tally->actual == 0)
			continue;
		present++;
		errors += tally->actual - tally->right;
		missed += (tally->actual - tally->right) / tally->actual;
		recall += tally->right / tally->actual;
		precision += tally->predicted > 0 ? tally->right / tally->predicted : 0;
	}
	figures[TEST_ERRORS] = errors;
	figures[BALANCED_ERROR] = missed / present;
	figures[PRECISION] = precision / present;
	figures[RECALL] = recall / present;
	if (scorer->positive != VC_NONE) {
		const struct class_tally *tally = &tallies[scorer->positive];

		figures[PRECISION] = tally->predicted > 0 ? tally->right / tally->predicted : NAN;
		figures[RECALL] = tally->actual > 0 ? tally->right / tally->actual : NAN;
	}
}

static int measure_labels(struct scorer *scorer)
{
	const struct vc_outcome *outcome = &scorer->outcome;
	const size_t count = outcome->predictions.classes + outcome->unseen.count;
	struct class_tally *tallies;

	if (!VC_NEW(tallies, count))
		return vc_fail_memory(scorer->err);
	for (size_t i = 0; i < outcome->predictions.n; i++) {
		const uint32_t actual = outcome->labels[i],
		               predicted = outcome->predictions.labels[i];

		tallies[actual].actual++;
		tallies[predicted].predicted++;
		tallies[actual].right += actual == predicted;
	}
	average_classes(scorer, tallies, count);
	free(tallies);
	return 0;
}

static int measure_ranking(struct scorer *scorer)
{
	const struct vc_outcome *outcome = &scorer->outcome;
	const struct vc_model *model = &scorer->model;
	struct vc_ranking ranking;

	if (vc_rank_quality(&ranking, &outcome->predictions, outcome->labels, scorer->positive,
	                    scorer->err) < 0)
		return -1;
	scorer->figures[TEST_AUC] = ranking.auc;
	scorer->figures[KI] = 2 * ranking.auc - 1;
	if (!model->has_gain)
		return 0;
	/* The stored curve is that of the class that was positive in training. */
	if (scorer->positive != model->target.positive &&
	    vc_rank_quality(&ranking, &outcome->predictions, outcome->labels,
	                    model->target.positive, scorer->err) < 0)
		return -1;
	scorer->figures[KR] = vc_gain_robustness(&ranking, model->gain);
	return 0;
}

static int set_field(struct scorer *scorer, size_t row, const char *name, double value)
{
	char text[VC_PLAIN_SIZE];
	const struct vc_span span = {text, isnan(value) ? 0 : vc_format_plain(text, value)};

	return vc_candidates_set_field(scorer->candidates, row, name, span, scorer->err);
}

static int write_figures(struct scorer *scorer, size_t row)
{
	const double *figures = scorer->figures;
	char table[17];
	size_t column;

	if (vc_field_is(scorer->candidates, row, "method", "binomial"))
		for (const struct vc_field_info *field = vc_fields; field->name; field++)
			if (field->subject == VC_OF_BOUND &&
			    set_field(scorer, row, field->name, NAN) < 0)
				return -1;
	if (vc_candidates_column(scorer->candidates, &column, "test_risk", scorer->err) < 0)
		return -1;
	if (vc_candidates_set_number(scorer->candidates, row, column,
	                             scorer->outcome.y ? figures[MSE]
	                                               : figures[TEST_ERRORS] / figures[TEST_N],
	                             scorer->err) < 0)
		return -1;
	for (size_t f = 0; f < FIGURES; f++)
		if (set_field(scorer, row, keys[f], figures[f]) < 0)
			return -1;
	snprintf(table, sizeof table, "%016" PRIx64, scorer->test_set.digest);
	return vc_candidates_set_field(scorer->candidates, row, "test_table", vc_span_of(table),
	                               scorer->err);
}

/* Set the cell of the confusion table's last row, in the column named by the scorer's text. */
static int put_count(struct scorer *scorer, size_t count)
{
	struct vc_candidates *matrix = scorer->scoring->confusion;
	size_t column;

	if (vc_buf_check(&scorer->text, scorer->err) < 0)
		return -1;
	if (vc_candidates_column(matrix, &column, scorer->text.text, scorer->err) < 0)
		return -1;
	vc_buf_clear(&scorer->text);
	return vc_candidates_set_number(matrix, matrix->n - 1, column, (double)count, scorer->err);
}

static int put_matrix_row(struct scorer *scorer, size_t row, struct vc_span actual,
                          const size_t *counts)
{
	const struct vc_dict *classes = scorer->model.target.classes;
	struct vc_candidates *matrix = scorer->scoring->confusion;
	struct vc_buf *text = &scorer->text;
	size_t column;

	vc_buf_text(text, scorer->candidates->n > 1 ? "row" : "");
	if (vc_candidates_add_row(matrix, scorer->err) < 0)
		return -1;
	if (text->length && put_count(scorer, row + 1) < 0)
		return -1;
	vc_write_cell(text, actual);
	if (vc_buf_check(text, scorer->err) < 0)
		return -1;
	if (vc_candidates_column(matrix, &column, "actual", scorer->err) < 0)
		return -1;
	if (vc_candidates_set(matrix, matrix->n - 1, column, vc_span_of(vc_buf_string(text)),
	                      scorer->err) < 0)
		return -1;
	vc_buf_clear(text);
	for (size_t c = 0; c < classes->count; c++) {
		vc_buf_text(text, "predicted(");
		vc_write_cell(text, classes->items[c]);
		vc_buf_char(text, ')');
		if (put_count(scorer, counts[c]) < 0)
			return -1;
	}
	return 0;
}

static int add_matrix(struct scorer *scorer, size_t row)
{
	const struct vc_outcome *outcome = &scorer->outcome;
	const size_t classes = outcome->predictions.classes,
	             labels = classes + outcome->unseen.count;
	size_t *counts;

	if (!classes)
		return vc_fail(scorer->err, VC_EDATA,
		               "a regression model has no confusion matrix; leave out --confusion");
	if (labels > VC_CONFUSION_MAX)
		return vc_fail(scorer->err, VC_ELIMIT,
		               "%zu labels are more than the %d of a confusion matrix", labels,
		               VC_CONFUSION_MAX);
	int result = VC_NEW(counts, labels * classes) ? 0 : vc_fail_memory(scorer->err);

	for (size_t i = 0; i < outcome->predictions.n && result == 0; i++)
		counts[outcome->labels[i] * classes + outcome->predictions.labels[i]]++;
	for (size_t c = 0; c < labels && result == 0; c++)
		result = put_matrix_row(scorer, row,
		                        c < classes ? scorer->model.target.classes->items[c]
		                                    : outcome->unseen.items[c - classes],
		                        counts + c * classes);
	free(counts);
	return result;
}

static int choose_positive(struct scorer *scorer, size_t row)
{
	const struct vc_target *target = &scorer->model.target;
	const char *positive = scorer->scoring->positive;

	scorer->positive = vc_class_count(target) == 2 ? target->positive : VC_NONE;
	if (!positive)
		return 0;
	scorer->positive = target->classes ? vc_class_find(target, vc_span_of(positive)) : VC_NONE;
	if (scorer->positive != VC_NONE)
		return 0;
	vc_err_set(scorer->err, VC_EDATA,
	           "'%.80s' is not a class of the model; give --positive one that is", positive);
	return vc_candidates_blame(scorer->candidates, row, scorer->err);
}

static int score_row(struct scorer *scorer, size_t row)
{
	vc_outcome_free(&scorer->outcome);
	if (choose_positive(scorer, row) < 0)
		return -1;
	if (vc_test_set_run(&scorer->outcome, &scorer->test_set, &scorer->bound[row],
	                    &scorer->model, scorer->positive != VC_NONE, scorer->err) < 0)
		return -1;
	for (size_t f = 0; f < FIGURES; f++)
		scorer->figures[f] = NAN;
	scorer->figures[TEST_N] = (double)scorer->test_set.n;
	if (scorer->outcome.y)
		measure_values(scorer->figures, &scorer->outcome);
	else if (measure_labels(scorer) < 0)
		return -1;
	if (scorer->positive != VC_NONE && measure_ranking(scorer) < 0)
		return -1;
	return scorer->scoring->confusion ? add_matrix(scorer, row) : write_figures(scorer, row);
}

static int load(struct scorer *scorer, size_t row)
{
	vc_model_free(&scorer->model);
	return vc_model_load(&scorer->model, scorer->candidates, row, scorer->err);
}

/* Only one model is held at a time: of several, each is decoded for its inputs and again to run. */
static int score_rows(struct scorer *scorer, const struct vc_source *source,
                      const struct vc_run *run)
{
	const size_t n = scorer->candidates->n;

	if (!VC_NEW(scorer->bound, n))
		return vc_fail_memory(scorer->err);
	if (vc_typed_stream_open(&scorer->test_set.typed, source, run, scorer->err) < 0)
		return -1;
	for (size_t row = 0; row < n; row++) {
		if (load(scorer, row) < 0)
			return -1;
		if (vc_test_set_bind(&scorer->test_set, &scorer->bound[row], &scorer->model, n > 1,
		                     scorer->err) < 0)
			return -1;
	}
	if (vc_test_set_read(&scorer->test_set, scorer->err) < 0)
		return -1;
	for (size_t row = 0; row < n; row++) {
		vc_progress(run, "scoring", (double)row / (double)n);
		if (n > 1 && load(scorer, row) < 0)
			return -1;
		if (score_row(scorer, row) < 0)
			return -1;
	}
	vc_typed_stream_report(&scorer->test_set.typed);
	return scorer->scoring->confusion
	               ? 0
	               : vc_candidates_join_runs(scorer->candidates, true, scorer->err);
}

int vc_score_candidates(struct vc_candidates *candidates, const struct vc_source *source,
                        const struct vc_scoring *scoring, const struct vc_run *run,
                        struct vc_err *err)
{
	struct scorer scorer = {.candidates = candidates, .scoring = scoring, .err = err};
	const int result = score_rows(&scorer, source, run);

	vc_test_set_close(&scorer.test_set);
	vc_outcome_free(&scorer.outcome);
	vc_model_free(&scorer.model);
	vc_buf_free(&scorer.text);
	free(scorer.bound);
	return result;
}
