#include "score/score.h"
#include "candidates/scored.h"
#include "score/metrics.h"
#include "theory/claim.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { SCORES_MAX = 100000000 }; /* that are kept for the log loss alone */

/* Of one model. A figure that does not apply is NaN. */
struct test_figures {
	double risk, errors, baseline, precision, recall, alarms, balanced_error;
	double auc, kr, log_loss, mae, r2, weighted_risk, coverage, width;
};

static void measure_values(struct test_figures *figures, const struct vc_outcome *outcome)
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
	figures->risk = squares / (double)n;
	figures->mae = absolute / (double)n;
	figures->r2 = spread > 0 ? 1 - squares / spread : NAN;
}

struct class_tally {
	double actual, predicted, right;
};

static void average_classes(struct test_figures *figures, const struct class_tally *tallies,
                            size_t count, double n)
{
	double precision = 0, recall = 0, missed = 0, present = 0, errors = 0, largest = 0;

	for (const struct class_tally *tally = tallies; tally < tallies + count; tally++) {
		if (tally->actual == 0)
			continue;
		present++;
		largest = fmax(largest, tally->actual);
		errors += tally->actual - tally->right;
		missed += (tally->actual - tally->right) / tally->actual;
		recall += tally->right / tally->actual;
		precision += tally->predicted > 0 ? tally->right / tally->predicted : 0;
	}
	figures->errors = errors;
	figures->risk = errors / n;
	figures->baseline = (n - largest) / n;
	figures->balanced_error = missed / present;
	figures->precision = precision / present;
	figures->recall = recall / present;
}

static int measure_labels(struct test_figures *figures, const struct vc_outcome *outcome,
                          uint32_t positive, struct vc_err *err)
{
	const size_t count = outcome->predictions.classes + outcome->unseen.count;
	const double n = (double)outcome->predictions.n;
	struct class_tally *tallies;

	if (!VC_NEW(tallies, count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < outcome->predictions.n; i++) {
		const uint32_t actual = outcome->labels[i],
		               predicted = outcome->predictions.labels[i];

		tallies[actual].actual++;
		tallies[predicted].predicted++;
		tallies[actual].right += actual == predicted;
	}
	average_classes(figures, tallies, count, n);
	if (positive != VC_NONE) {
		const struct class_tally *tally = &tallies[positive];

		figures->precision = tally->right / tally->predicted;
		figures->recall = tally->right / tally->actual;
		figures->alarms = (tally->predicted - tally->right) / (n - tally->actual);
	}
	free(tallies);
	return 0;
}

static int measure_ranking(struct test_figures *figures, const struct vc_evaluation *eval,
                           uint32_t positive, struct vc_err *err)
{
	const struct vc_outcome *outcome = &eval->outcome;
	const struct vc_model *model = &eval->model;
	struct vc_ranking ranking;

	if (vc_rank_quality(&ranking, &outcome->predictions, outcome->labels, positive, err) < 0)
		return -1;
	figures->auc = ranking.auc;
	if (!model->has_gain)
		return 0;
	/* The stored curve is that of the class that was positive in training. */
	if (positive != model->target.positive &&
	    vc_rank_quality(&ranking, &outcome->predictions, outcome->labels,
	                    model->target.positive, err) < 0)
		return -1;
	figures->kr = vc_gain_robustness(&ranking, model->gain);
	return 0;
}

static double weighted_risk(const struct vc_outcome *outcome, const double *weights)
{
	const struct vc_predictions *predictions = &outcome->predictions;
	double loss = 0, total = 0;

	for (size_t i = 0; i < predictions->n; i++) {
		const double weight = weights[outcome->rows ? outcome->rows[i] : i];
		const double miss = outcome->y ? predictions->values[i] - outcome->y[i]
		                               : predictions->labels[i] != outcome->labels[i];

		loss += weight * miss * miss;
		total += weight;
	}
	return loss / total;
}

static int measure(struct test_figures *figures, const struct vc_evaluation *eval,
                   uint32_t positive, struct vc_err *err)
{
	const struct vc_outcome *outcome = &eval->outcome;

	*figures = (struct test_figures){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN,
	                                 NAN, NAN, NAN, NAN, NAN, NAN, NAN};
	if (eval->set.weights)
		figures->weighted_risk = weighted_risk(outcome, eval->set.weights);
	if (eval->model.cover.present) {
		figures->coverage = vc_cover_share(&eval->model, &outcome->predictions,
		                                   outcome->labels, outcome->y);
		figures->width = vc_cover_width(&eval->model, &outcome->predictions);
	}
	if (outcome->y) {
		measure_values(figures, outcome);
		return 0;
	}
	if (vc_model_has_probabilities(&eval->model) && outcome->predictions.scores)
		figures->log_loss = vc_log_loss(&outcome->predictions, outcome->labels) /
		                    (double)outcome->predictions.n;
	if (measure_labels(figures, outcome, positive, err) < 0)
		return -1;
	return positive == VC_NONE ? 0 : measure_ranking(figures, eval, positive, err);
}

static int write_figures(struct vc_evaluation *eval, const struct test_figures *of,
                         struct vc_err *err)
{
	const double mse = eval->outcome.y ? of->risk : NAN;
	const struct vc_figure figures[] = {
	        {"test_risk", of->risk},
	        {"test_n", (double)eval->outcome.predictions.n},
	        {"test_errors", of->errors},
	        {"test_auc", of->auc},
	        {"ki", 2 * of->auc - 1},
	        {"kr", of->kr},
	        {"precision", of->precision},
	        {"recall", of->recall},
	        {"test_alarms", of->alarms},
	        {"balanced_error", of->balanced_error},
	        {"log_loss", of->log_loss},
	        {"mse", mse},
	        {"rmse", sqrt(mse)},
	        {"mae", of->mae},
	        {"r2", of->r2},
	        {"weighted_risk", of->weighted_risk},
	        {"test_coverage", of->coverage},
	        {"test_width", of->width},
	        {"test_baseline", of->baseline},
	};
	char table[17];
	size_t column;

	if (vc_field_is(eval->candidates, eval->row, "method", "binomial") &&
	    vc_evaluation_clear(eval, 1U << VC_OF_BOUND, err) < 0)
		return -1;
	if (vc_candidates_column(eval->candidates, &column, "test_risk", err) < 0)
		return -1;
	if (vc_evaluation_put(eval, figures, VC_COUNT(figures), err) < 0)
		return -1;
	if (vc_evaluation_put_text(eval, "test_held", eval->set.roles->hold.present ? "yes" : "",
	                           err) < 0)
		return -1;
	snprintf(table, sizeof table, "%016" PRIx64, eval->set.digest);
	return vc_evaluation_put_text(eval, "test_table", table, err);
}

/* Whether these rows are at odds with a limit that a cut or a cover claims. */
static bool refutes_decision(const struct vc_evaluation *eval, double coverage)
{
	const struct vc_outcome *outcome = &eval->outcome;
	const uint32_t positive = eval->model.cut.positive;
	const double n = (double)outcome->predictions.n;
	double positives = 0, flagged = 0, caught = 0;

	for (size_t i = 0; eval->model.cut.present && i < outcome->predictions.n; i++) {
		positives += outcome->labels[i] == positive;
		flagged += outcome->predictions.labels[i] == positive;
		caught += outcome->labels[i] == positive &&
		          outcome->predictions.labels[i] == positive;
	}
	return vc_refutes(positives - caught, positives,
	                  1 - vc_evaluation_number(eval, "recall_floor")) ||
	       vc_refutes(flagged - caught, flagged,
	                  1 - vc_evaluation_number(eval, "precision_floor")) ||
	       vc_refutes(flagged - caught, n - positives,
	                  vc_evaluation_number(eval, "alarm_ceiling")) ||
	       vc_refutes(round(n * (1 - coverage)), n,
	                  1 - vc_evaluation_number(eval, "coverage_floor"));
}

/* Returns 1 if the row was proven, and is no longer. */
static int refute(struct vc_evaluation *eval, double coverage, struct vc_err *err)
{
	if (!vc_field_is(eval->candidates, eval->row, "status", "proven") ||
	    !refutes_decision(eval, coverage))
		return vc_candidates_refute(eval->candidates, eval->row, err);
	if (vc_evaluation_put_text(eval, "status", "heuristic", err) < 0)
		return -1;
	return vc_evaluation_doubt(eval, VC_EV_HELD, VC_WHY_REFUTED, err) < 0 ? -1 : 1;
}

/* Adds to *doubts those of this row. */
static int score_row(struct vc_evaluation *eval, uint32_t positive, unsigned *doubts,
                     struct vc_err *err)
{
	struct test_figures figures;
	unsigned own;

	if (measure(&figures, eval, positive, err) < 0)
		return -1;
	if (write_figures(eval, &figures, err) < 0)
		return -1;
	if (vc_evaluation_doubts(&own, eval, err) < 0)
		return -1;
	if (vc_evaluation_put_doubts(eval, "test_why", own, err) < 0)
		return -1;
	const int refuted = refute(eval, figures.coverage, err);

	*doubts |= own | (refuted > 0 ? VC_WHY_REFUTED : 0);
	return refuted < 0 ? -1 : 0;
}

static int take_row(struct vc_evaluation *eval, size_t row, const struct vc_scoring *scoring,
                    unsigned *doubts, struct vc_err *err)
{
	const struct vc_model *model = &eval->model;
	uint32_t positive;

	if (vc_evaluation_load(eval, row, err) < 0)
		return -1;
	if (vc_evaluation_positive(&positive, eval, scoring->positive, err) < 0)
		return -1;
	const bool log_loss = vc_model_has_probabilities(model) &&
	                      eval->set.n * vc_class_count(&model->target) <= SCORES_MAX;
	const bool scores = positive != VC_NONE || log_loss || model->cover.present;

	if (vc_evaluation_run(eval, scores && !scoring->confusion, err) < 0)
		return -1;
	if (scoring->confusion)
		return vc_add_confusion(scoring->confusion, eval, err);
	if (scoring->curves)
		return vc_add_curve(scoring->curves, eval, (enum vc_curve)scoring->curve, positive,
		                    err);
	return score_row(eval, positive, doubts, err);
}

static bool overlaps(const struct vc_candidates *candidates, size_t row)
{
	return vc_candidates_doubts(candidates, row, "test_why") & VC_WHY_OVERLAP;
}

/* A small model has too few kinds of row to know its own. It shares the finding of the first larger
 * one whose training table has the same size and mix of classes. */
static int share_overlap(struct vc_evaluation *eval, struct vc_err *err)
{
	const struct vc_candidates *candidates = eval->candidates;

	for (eval->row = 0; !overlaps(candidates, eval->row);)
		eval->row++;
	const double n = vc_evaluation_number(eval, "n"),
	             baseline = vc_evaluation_number(eval, "baseline");

	for (eval->row = 0; eval->row < candidates->n; eval->row++) {
		const unsigned doubts =
		        vc_candidates_doubts(candidates, eval->row, "test_why") | VC_WHY_OVERLAP;

		if (vc_evaluation_number(eval, "n") == n &&
		    vc_evaluation_number(eval, "baseline") == baseline &&
		    vc_evaluation_put_doubts(eval, "test_why", doubts, err) < 0)
			return -1;
	}
	return 0;
}

int vc_score_candidates(struct vc_candidates *candidates, const struct vc_source *source,
                        const struct vc_scoring *scoring, const struct vc_run *run,
                        struct vc_err *err)
{
	struct vc_evaluation eval = {.candidates = candidates};
	unsigned doubts = 0;
	int result = vc_evaluation_open(&eval, source, run, err);

	for (size_t row = 0; result == 0 && row < candidates->n; row++)
		result = take_row(&eval, row, scoring, &doubts, err);
	if (result == 0 && doubts & VC_WHY_OVERLAP)
		result = share_overlap(&eval, err);
	if (result == 0 && doubts & VC_WHY_REFUTED)
		vc_tell(run, VC_WARNING,
		        "%s: the results are far worse than a limit that was marked proven, which "
		        "is now heuristic; check that the training and test rows come from one "
		        "source",
		        vc_typed_stream_file(&eval.set.typed));
	if (result == 0 && !scoring->confusion && !scoring->curves)
		result = vc_candidates_count_scored(candidates, err);
	vc_evaluation_close(&eval);
	return result;
}
