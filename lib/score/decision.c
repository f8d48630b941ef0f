#include "score/decision.h"
#include "base/number.h"
#include "base/sort.h"
#include "candidates/scored.h"
#include "model/cell.h"
#include "score/evaluation.h"
#include "score/thresholds.h"
#include "theory/claim.h"
#include <math.h>
#include <stdlib.h>

/* Slot 15 is a third of the share that held_bits counts on. Among the pipelines that a test table
 * pays for, cuts take a sixteenth of their model's weight, which the code leaves free. */
#define SLOT_BITS 1.59
#define TEST_BITS 4.0

enum {
	SIGNS = VC_WHY_COPIES | VC_WHY_GROUPS |
	        VC_WHY_TIME, /* which --independent vouches against */
	DEPENDENT = SIGNS | VC_WHY_GROUPED | VC_WHY_LATEST | VC_WHY_LEAK
};

struct decision_job {
	struct vc_evaluation eval;
	const struct vc_deciding *deciding;
	bool held; /* the table has held rows */
	/* Of the row in hand. */
	double held_bits, code_bits; /* as its fitter wrote them */
	double reading_bits;
	struct vc_allowance allowance;
	unsigned doubts;
	bool unproven;
	double best; /* NaN, unless the goal was out of reach */
	/* Of all rows. */
	unsigned all_doubts;
	size_t blunt; /* cuts that flag all rows, or none, or a share far from that of --top */
	double blunt_share;
};

static double hundredths(double bits)
{
	return round(bits * 100) / 100;
}

static double rounded(double limit, enum vc_rounding way)
{
	return isnan(limit) ? limit : vc_round_digits(limit, 10, way);
}

static const char *file_of(const struct decision_job *job)
{
	return vc_typed_stream_file(&job->eval.set.typed);
}

static unsigned unproven_kinds(const struct vc_evaluation *eval)
{
	struct vc_span text;

	return vc_candidates_field(&text, eval->candidates, eval->row, "unproven")
	               ? vc_read_kinds(text)
	               : 0;
}

/* Options such as --na change the rows that are counted, so they are paid for as in data-hold. */
static double reading_bits(const struct decision_job *job)
{
	const size_t columns = job->eval.set.typed.lookup.names->count;
	struct vc_stage stage = job->deciding->stage ? *job->deciding->stage : (struct vc_stage){0};

	stage.program = "data-hold";
	return vc_round_bits(vc_stage_bits(
	        &stage,
	        &(struct vc_stage_table){.columns = columns, .inputs = columns, .used = columns},
	        NULL, 0));
}

/* A new cut takes the place of an earlier one, whose cost is then no longer owed. */
static int find_allowance(struct decision_job *job, struct vc_err *err)
{
	const struct vc_evaluation *eval = &job->eval;
	const double earlier = vc_evaluation_number(eval, "cut_bits");
	const bool was_cut = eval->model.cut.present;

	job->held_bits = hundredths(vc_evaluation_number(eval, "held_bits") -
	                            (was_cut ? earlier + SLOT_BITS + VC_CLAIM_BITS : 0));
	job->code_bits = hundredths(vc_evaluation_number(eval, "code_bits") -
	                            (was_cut ? earlier + TEST_BITS : 0));
	job->reading_bits = reading_bits(job);
	job->allowance =
	        (struct vc_allowance){.log_delta = log(job->deciding->delta),
	                              .once = !job->held,
	                              .two_class = vc_class_count(&eval->model.target) == 2};
	if (!job->held) {
		job->allowance.log_delta -= log(fmax((double)eval->candidates->n,
		                                     vc_evaluation_number(eval, "test_models")));
		return 0;
	}
	if (!vc_evaluation_is_held(eval))
		return vc_evaluation_fail(eval, err,
		                          "the row does not record the held rows of %s, so the "
		                          "model may have been trained on "
		                          "them; give the very table that it was fitted to, or a "
		                          "table of new rows without a held column",
		                          file_of(job));
	if (!(job->held_bits >= 0 && isfinite(job->held_bits)))
		job->doubts |= VC_WHY_UNPAID;
	else
		job->allowance.log_delta -=
		        log(2) * (job->held_bits + SLOT_BITS + job->reading_bits);
	return 0;
}

static int find_doubts(struct decision_job *job, struct vc_err *err)
{
	const struct vc_evaluation *eval = &job->eval;
	const unsigned before = vc_candidates_doubts(eval->candidates, eval->row, "why");
	unsigned doubts;
	bool were_held = false;

	if (vc_evaluation_doubts(&doubts, eval, err) < 0)
		return -1;
	if (doubts & VC_WHY_OVERLAP)
		return vc_evaluation_fail(eval, err,
		                          "the model was trained on rows of %s; mark rows with "
		                          "data-hold before fitting, or give new rows",
		                          file_of(job));
	if (!job->held && vc_evaluation_repeats(&were_held, eval, true, err) < 0)
		return -1;
	if (were_held)
		return vc_evaluation_fail(
		        eval, err,
		        "%s has just the held rows, by which the model may have been chosen; "
		        "give the whole table that data-hold wrote",
		        file_of(job));
	/* New rows from the same source depend on each other as the training rows did. */
	doubts |= before &
	          (VC_WHY_REFUTED |
	           (DEPENDENT & ~(!job->held && eval->set.typed.source->independent ? SIGNS : 0)));
	job->doubts |= doubts;
	job->unproven = job->doubts || (job->held && unproven_kinds(eval) & VC_EV_HELD);
	return 0;
}

/* Forget what no longer holds, but not how many models a test table has seen. */
static int clear_stale(struct decision_job *job, unsigned subjects, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const struct vc_figure counts[] = {
	        {"test_models", vc_evaluation_number(eval, "test_models")},
	        {"test_twins", vc_evaluation_number(eval, "test_twins")}};
	const struct vc_figure of_held[] = {{"held_n", NAN},
	                                    {"held_errors", NAN},
	                                    {"held_risk", NAN},
	                                    {"held_bits", NAN},
	                                    {"held_group_risk", NAN}};

	if (vc_evaluation_clear(eval, subjects | 1U << VC_OF_BOUND | 1U << VC_OF_TEST, err) < 0)
		return -1;
	if (vc_evaluation_put(eval, counts, VC_COUNT(counts), err) < 0)
		return -1;
	if (job->held)
		return 0;
	if (vc_evaluation_put_text(eval, "held_table", "", err) < 0)
		return -1;
	return vc_evaluation_put(eval, of_held, VC_COUNT(of_held), err);
}

static int make_thresholds(struct vc_thresholds *thresholds, struct decision_job *job,
                           uint32_t positive, const struct vc_score_steps *counted,
                           struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const bool probabilities = vc_model_has_probabilities(&eval->model);
	struct vc_predictions others = {0};
	struct vc_score_steps steps = {0};

	if (job->deciding->goal.aim == VC_AIM_AT) {
		if (!VC_NEW(thresholds->items, 1))
			return vc_fail_memory(err);
		thresholds->items[thresholds->count++].at = job->deciding->goal.value;
		return 0;
	}
	if (!job->held)
		return vc_thresholds_make(thresholds, counted, SIZE_MAX, probabilities, err);
	if (!eval->set.other_n)
		return vc_fail(err, VC_EDATA,
		               "%s: every row is held; give the whole table that data-hold wrote",
		               file_of(job));
	int result = vc_test_set_run_others(&others, &eval->set, &eval->bound[eval->row],
	                                    &eval->model, err);

	if (result == 0)
		result = vc_score_steps_make(&steps, &others, NULL, positive, err);
	if (result == 0)
		result = vc_thresholds_make(thresholds, &steps, VC_THRESHOLDS_MAX, probabilities,
		                            err);
	vc_predictions_free(&others);
	free(steps.items);
	return result;
}

/* Returns the errors. */
static double apply_cut(struct vc_outcome *outcome, struct vc_cut cut)
{
	struct vc_predictions *predictions = &outcome->predictions;
	size_t errors = 0;

	for (size_t i = 0; i < predictions->n; i++) {
		predictions->labels[i] = vc_cut_class(cut, predictions->scores + 2 * i);
		errors += predictions->labels[i] != outcome->labels[i];
	}
	return (double)errors;
}

static int write_cut(struct decision_job *job, const struct vc_cut_choice *choice,
                     const struct vc_thresholds *list, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const struct vc_threshold t = choice->threshold;
	const double errors = apply_cut(&eval->outcome, eval->model.cut);
	/* Off the grid, a later test pays for the threshold itself, and so may use these rows
	 * again. */
	const double bits = hundredths(job->held ? choice->bits + job->reading_bits
	                                         : vc_round_bits(vc_threshold_bits(t.at)));
	const struct vc_figure figures[] = {
	        {"cut", t.at},
	        {"flagged", t.flagged / list->rows},
	        {"held_recall", t.caught / list->positives},
	        {"held_precision", t.caught / t.flagged},
	        {"held_alarms", (t.flagged - t.caught) / (list->rows - list->positives)},
	        {"recall_floor", rounded(choice->recall_floor, VC_DOWN)},
	        {"precision_floor", rounded(choice->precision_floor, VC_DOWN)},
	        {"alarm_ceiling", rounded(choice->alarm_ceiling, VC_UP)},
	        {"cut_bits", bits},
	        {"code_bits", hundredths(job->code_bits + TEST_BITS + bits)},
	        {"width", eval->model.cover.present
	                          ? vc_cover_width(&eval->model, &eval->outcome.predictions)
	                          : NAN},
	};
	const struct vc_figure of_held[] = {
	        {"held_n", list->rows},
	        {"held_errors", errors},
	        {"held_risk", errors / list->rows},
	        {"held_bits", hundredths(job->held_bits + SLOT_BITS + VC_CLAIM_BITS + bits)},
	        {"held_group_risk", NAN},
	};

	if (clear_stale(job, 1U << VC_OF_TRAINING | 1U << VC_OF_FOLDS, err) < 0)
		return -1;
	if (vc_evaluation_put(eval, figures, VC_COUNT(figures), err) < 0)
		return -1;
	return job->held ? vc_evaluation_put(eval, of_held, VC_COUNT(of_held), err) : 0;
}

static int choose_cut(struct decision_job *job, const struct vc_thresholds *list, uint32_t positive,
                      struct vc_err *err)
{
	const struct vc_goal goal = job->deciding->goal;
	struct vc_cut_choice choice;

	if (list->positives == 0 || list->positives == list->rows)
		return vc_fail(err, VC_EDATA,
		               "%s: %s %srow has the positive label '%.*s', and a cut needs "
		               "rows of both kinds; use more rows",
		               file_of(job), list->positives == 0 ? "no" : "every",
		               job->held ? "held " : "",
		               VC_QUOTE(job->eval.model.target.classes->items[positive]));
	if (vc_choose_cut(&choice, list, goal, job->allowance, err) < 0) {
		job->best = choice.best;
		return -1;
	}
	const double share = choice.threshold.flagged / list->rows;

	if (goal.aim == VC_AIM_TOP ? fabs(share - goal.value) > goal.value / 5 + 1 / list->rows
	                           : share == 0 || share == 1) {
		job->blunt++;
		job->blunt_share = share;
	}
	job->all_doubts |= choice.nominal ? VC_WHY_UNPAID : 0;
	job->unproven |= choice.nominal;
	job->eval.model.cut = (struct vc_cut){true, positive, choice.threshold.at};
	return write_cut(job, &choice, list, err);
}

static int cut_row(struct decision_job *job, uint32_t positive, struct vc_err *err)
{
	const struct vc_outcome *outcome = &job->eval.outcome;
	struct vc_score_steps steps = {0};
	struct vc_thresholds thresholds = {0};
	int result =
	        vc_score_steps_make(&steps, &outcome->predictions, outcome->labels, positive, err);

	if (result == 0)
		result = make_thresholds(&thresholds, job, positive, &steps, err);
	if (result == 0) {
		vc_thresholds_count(&thresholds, &steps);
		result = choose_cut(job, &thresholds, positive, err);
	}
	free(steps.items);
	free(thresholds.items);
	return result;
}

/* A radius with which the cover holds row i's truth, however its ends are rounded. */
static double distance_of(const struct vc_model *model, const struct vc_outcome *outcome, size_t i)
{
	const struct vc_predictions *predictions = &outcome->predictions;

	if (outcome->labels)
		return outcome->labels[i] < predictions->classes
		               ? vc_class_distance(model,
		                                   predictions->scores + i * predictions->classes,
		                                   outcome->labels[i])
		               : INFINITY;
	const double f = predictions->values[i], y = outcome->y[i];
	double distance = fabs(y - f);

	while (f - distance > y || f + distance < y)
		distance = nextafter(distance, INFINITY);
	return distance;
}

static int cover_row(struct decision_job *job, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const size_t m = eval->outcome.predictions.n;
	struct vc_cover_choice choice;
	double *distances;

	if (vc_choose_cover(&choice, m, job->deciding->goal, job->allowance, err) < 0) {
		job->best = choice.best;
		return -1;
	}
	if (!VC_NEW(distances, m))
		return vc_fail_memory(err);
	for (size_t i = 0; i < m; i++)
		distances[i] = distance_of(&eval->model, &eval->outcome, i);
	qsort(distances, m, sizeof *distances, vc_compare_doubles);
	double radius = distances[choice.rank - 1];

	free(distances);
	/* Many rows may have just this distance, and an export's rounding must not lose them. */
	if (eval->outcome.labels)
		radius += 1e-11 * (radius + 0.01);
	if (!isfinite(2 * radius))
		return vc_fail(
		        err, VC_EDATA,
		        "%s: no cover holds enough of the rows, as too many have %s; ask for less",
		        file_of(job),
		        eval->outcome.labels ? "labels that the model never saw"
		                             : "errors that overflow");
	eval->model.cover = (struct vc_cover){true, radius};
	const struct vc_figure figures[] = {
	        {"coverage_floor", rounded(choice.floor, VC_DOWN)},
	        {"width", vc_cover_width(&eval->model, &eval->outcome.predictions)}};

	if (clear_stale(job, 0, err) < 0)
		return -1;
	return vc_evaluation_put(eval, figures, VC_COUNT(figures), err);
}

/* The bound on errors, as bound(1) gives it, and the status of all the row's limits. */
static int write_status(struct decision_job *job, double delta, struct vc_buf *text,
                        struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const double errors = vc_evaluation_number(eval, "held_errors"),
	             n = vc_evaluation_number(eval, "held_n");
	const double log_delta = log(delta) - log(2) * vc_evaluation_number(eval, "held_bits");
	const bool bounded = errors >= 0 && errors <= n && n <= VC_ROWS_MAX &&
	                     isfinite(log_delta) && log_delta < 0;
	const double bound =
	        bounded ? rounded(vc_claim_limit(vc_claim_of(VC_METRIC_ERROR, errors, n),
	                                         log_delta),
	                          VC_UP)
	                : NAN;
	const double trained = vc_evaluation_number(eval, "risk"),
	             risk = isnan(trained) ? errors / n : trained;
	const struct vc_figure figures[] = {
	        {"bound", bound}, {"penalty", rounded(bound - risk, VC_NEAREST)}, {"delta", delta}};
	const bool unpriced = !job->held && eval->model.cut.present && isnan(job->code_bits);

	if (vc_evaluation_put(eval, figures, VC_COUNT(figures), err) < 0)
		return -1;
	if (vc_evaluation_put_text(eval, "method", "held", err) < 0)
		return -1;
	if (vc_evaluation_put_text(eval, "status", job->unproven ? "heuristic" : "proven", err) < 0)
		return -1;
	vc_write_kinds(text, unproven_kinds(eval) | (job->held && job->unproven ? VC_EV_HELD : 0) |
	                             (unpriced ? VC_EV_TEST : 0));
	if (vc_evaluation_put_text(eval, "unproven", vc_buf_string(text), err) < 0)
		return -1;
	return vc_evaluation_put_doubts(
	        eval, "why", vc_candidates_doubts(eval->candidates, eval->row, "why") | job->doubts,
	        err);
}

static int write_row(struct decision_job *job, double delta, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	struct vc_buf text = {0};
	int result = write_status(job, delta, &text, err);

	vc_buf_clear(&text);
	if (result == 0)
		result = vc_model_encode(&text, &eval->model, eval->set.typed.run, err);
	if (result == 0)
		result = vc_evaluation_put_text(eval, "model", text.text, err);
	vc_buf_free(&text);
	return result;
}

static int decide_row(struct decision_job *job, size_t row, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const bool cover = job->deciding->goal.aim == VC_AIM_COVERAGE;
	uint32_t positive;

	job->doubts = 0;
	job->best = NAN;
	if (vc_evaluation_load(eval, row, err) < 0)
		return -1;
	const size_t classes = vc_class_count(&eval->model.target);

	if (!cover && !classes)
		return vc_evaluation_fail(eval, err,
		                          "a cut needs a model of two classes, and this is a "
		                          "regression; try model-cover");
	if (!cover && classes != 2)
		return vc_evaluation_fail(eval, err,
		                          "a cut needs a model of two classes, and this has %zu; "
		                          "fit one class against the rest, or try model-cover",
		                          classes);
	if (vc_evaluation_positive(&positive, eval, job->deciding->positive, err) < 0)
		return -1;
	if (find_allowance(job, err) < 0)
		return -1;
	if (vc_evaluation_run(eval, true, err) < 0)
		return -1;
	if (find_doubts(job, err) < 0)
		return -1;
	/* The limits of a decision of the other kind stay, so the row's delta and status are theirs
	 * too. */
	const bool other = cover ? eval->model.cut.present : eval->model.cover.present;
	const double delta =
	        fmax(job->deciding->delta, other ? vc_evaluation_number(eval, "delta") : 0);

	job->unproven |= other && !vc_field_is(eval->candidates, row, "status", "proven");
	if ((cover ? cover_row(job, err) : cut_row(job, positive, err)) < 0)
		return -1;
	job->all_doubts |= job->doubts;
	return write_row(job, delta, err);
}

static void report(const struct decision_job *job, const struct vc_run *run)
{
	const unsigned doubts = job->all_doubts;
	const char *cause =
	        doubts & VC_WHY_GROUPED  ? "the rows come in groups, and these limits count rows; "
	                                   "keep one row of each group for a proof"
	        : doubts & VC_WHY_LATEST ? "the rows are ordered in time, and the future may differ"
	        : doubts & VC_WHY_EDITED
	                ? "the table was changed after data-hold; hold it again, and fit again"
	        : doubts & VC_WHY_UNPAID && !job->held
	                ? "without held rows only a recall, false alarms or a coverage is proven; "
	                  "use data-hold before fitting"
	        : doubts ? "the rows may not be independent, as the key 'why' says; see bound "
	                   "--explain"
	                 : NULL;

	if (cause)
		vc_tell(run, VC_NOTE, "%s: the result is heuristic, not proven: %s", file_of(job),
		        cause);
	if (job->blunt)
		vc_tell(run, VC_WARNING, "%s flags %.3g%% of the rows%s",
		        job->eval.candidates->n > 1 ? "the cut of one or more models" : "the cut",
		        100 * job->blunt_share,
		        job->deciding->goal.aim == VC_AIM_TOP
		                ? ", as many rows have equal scores; try a larger model"
		                : "");
}

static int decide_rows(struct decision_job *job, bool *dropped, const struct vc_run *run,
                       struct vc_err *err)
{
	struct vc_candidates *candidates = job->eval.candidates;
	struct vc_err nearest = {0};
	double best = -1;
	size_t kept = 0;

	for (size_t row = 0; row < candidates->n; row++) {
		dropped[row] = decide_row(job, row, err) < 0;
		if (dropped[row] && isnan(job->best))
			return -1;
		if (dropped[row] && job->best > best) {
			best = job->best;
			nearest = *err;
		}
	}
	for (size_t row = 0; row < candidates->n; row++)
		if (!dropped[row])
			candidates->rows[kept++] = candidates->rows[row];
	if (!kept)
		return vc_fail(err, VC_EDATA, "%s: %s%s", file_of(job),
		               job->held ? "among the held rows, " : "", nearest.text);
	if (kept < candidates->n)
		vc_tell(run, VC_WARNING,
		        "%zu of %zu models cannot reach the target on these rows, and are left out",
		        candidates->n - kept, candidates->n);
	report(job, run);
	candidates->n = kept;
	return 0;
}

int vc_decide_candidates(struct vc_candidates *candidates, const struct vc_source *source,
                         const struct vc_deciding *deciding, const struct vc_run *run,
                         struct vc_err *err)
{
	const enum vc_aim aim = deciding->goal.aim;
	struct decision_job job = {
	        .eval = {.candidates = candidates,
	                 .set.keep_others = aim != VC_AIM_COVERAGE && aim != VC_AIM_AT},
	        .deciding = deciding};
	bool *dropped;
	int result = VC_NEW(dropped, candidates->n)
	                     ? vc_evaluation_open(&job.eval, source, run, err)
	                     : vc_fail_memory(err);

	if (result == 0) {
		job.held = job.eval.set.roles->hold.present;
		result = decide_rows(&job, dropped, run, err);
	}
	free(dropped);
	vc_evaluation_close(&job.eval);
	return result;
}
