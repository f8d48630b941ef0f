/* One model's cut: its thresholds, the choice among them, and the figures. */
#include "candidates/evidence.h"
#include "score/decide/decision_job.h"
#include "score/decide/thresholds.h"
#include <stdlib.h>

static int make_thresholds(struct vc_thresholds *thresholds, struct vc_decision_job *job,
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
		               vc_decision_file(job));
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

static int write_cut(struct vc_decision_job *job, const struct vc_cut_choice *choice,
                     const struct vc_thresholds *list, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const struct vc_threshold t = choice->threshold;
	const double errors = apply_cut(&eval->outcome, eval->model.cut);
	/* Off the grid, a later test pays for the threshold itself, and so may use these rows
	 * again. */
	const double bits = vc_hundredths(job->held ? choice->bits + job->reading_bits
	                                            : vc_round_bits(vc_threshold_bits(t.at)));
	const struct vc_figure figures[] = {
	        {"cut", t.at},
	        {"flagged", t.flagged / list->rows},
	        {"held_recall", t.caught / list->positives},
	        {"held_precision", t.caught / t.flagged},
	        {"held_alarms", (t.flagged - t.caught) / (list->rows - list->positives)},
	        {"recall_floor", vc_round_limit(choice->recall_floor, VC_DOWN)},
	        {"precision_floor", vc_round_limit(choice->precision_floor, VC_DOWN)},
	        {"alarm_ceiling", vc_round_limit(choice->alarm_ceiling, VC_UP)},
	        {"cut_bits", bits},
	        {"code_bits", vc_hundredths(job->code_bits + VC_TEST_BITS + bits)},
	        {"width", eval->model.cover.present
	                          ? vc_cover_width(&eval->model, &eval->outcome.predictions)
	                          : NAN},
	};
	const struct vc_figure of_held[] = {
	        {"held_n", list->rows},
	        {"held_errors", errors},
	        {"held_risk", errors / list->rows},
	        {"held_bits", vc_hundredths(job->held_bits + VC_SLOT_BITS + VC_CLAIM_BITS + bits)},
	        {"held_group_risk", NAN},
	};

	if (vc_clear_stale(job, 1U << VC_OF_TRAINING | 1U << VC_OF_FOLDS, err) < 0)
		return -1;
	if (vc_evaluation_put(eval, figures, VC_COUNT(figures), err) < 0)
		return -1;
	return job->held ? vc_evaluation_put(eval, of_held, VC_COUNT(of_held), err) : 0;
}

static int choose_cut(struct vc_decision_job *job, const struct vc_thresholds *list,
                      uint32_t positive, struct vc_err *err)
{
	const struct vc_goal goal = job->deciding->goal;
	const struct vc_span *classes = job->eval.model.target.classes->items;
	struct vc_cut_choice choice;

	if (list->positives == 0 || list->positives == list->rows)
		return vc_fail(err, VC_EDATA,
		               "%s: %s %srow has the positive label '%.*s', and a cut needs "
		               "rows of both kinds; use more rows",
		               vc_decision_file(job), list->positives == 0 ? "no" : "every",
		               job->held ? "held " : "", VC_QUOTE(classes[positive]));
	if (vc_choose_cut(&choice, list, goal, job->allowance, err) < 0) {
		job->best = choice.best;
		return -1;
	}
	if (!job->deciding->positive && !job->eval.model.cut.present &&
	    2 * list->positives > list->rows && !job->told_positive) {
		vc_tell(job->eval.set.typed.run, VC_NOTE,
		        "the cut flags '%.*s', the commoner class; to flag '%.*s', name it with "
		        "--positive",
		        VC_QUOTE(classes[positive]), VC_QUOTE(classes[!positive]));
		job->told_positive = true;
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

int vc_cut_row(struct vc_decision_job *job, uint32_t positive, struct vc_err *err)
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
