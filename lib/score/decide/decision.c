/* What a row may claim, and whether that is proven. */
#include "candidates/scored.h"
#include "model/cell.h"
#include "score/decide/decision_job.h"
#include "theory/claim.h"
#include <math.h>
#include <stdlib.h>

enum {
	SIGNS = VC_WHY_COPIES | VC_WHY_GROUPS |
	        VC_WHY_TIME, /* which --independent vouches against */
	DEPENDENT = SIGNS | VC_WHY_GROUPED | VC_WHY_LATEST | VC_WHY_LEAK
};

/* Options such as --na change the rows that are counted, so they are paid for as in data-hold. */
static double reading_bits(const struct vc_decision_job *job)
{
	const size_t columns = job->eval.set.typed.lookup.names->count;
	struct vc_stage stage = job->deciding->stage ? *job->deciding->stage : (struct vc_stage){0};

	stage.program = "data-hold";
	return vc_round_bits(vc_stage_bits(
	        &stage,
	        &(struct vc_stage_table){.columns = columns, .inputs = columns, .used = columns},
	        NULL, 0));
}

/* In the table that it was fitted to, a model's label is the column of its own name. Limits for
 * another column would pass for the model's. */
static int check_label(struct vc_decision_job *job, struct vc_err *err)
{
	struct vc_typed_stream *const typed = &job->eval.set.typed;
	const char *const name = job->eval.model.target.name;
	const uint32_t own = vc_dict_find(typed->lookup.names, vc_span_of(name));
	uint32_t used;

	if (vc_typed_stream_label(typed, &used, name, err) < 0)
		return -1;
	if (own != VC_NONE && used != own)
		return vc_evaluation_fail(&job->eval, err,
		                          "the model predicts '%.80s', so nothing can be proven of "
		                          "it from another column; leave out -y",
		                          name);
	return 0;
}

/* A new cut takes the place of an earlier one, whose cost is then no longer owed. */
static int find_allowance(struct vc_decision_job *job, struct vc_err *err)
{
	const struct vc_evaluation *eval = &job->eval;
	const double earlier = vc_evaluation_number(eval, "cut_bits");
	const bool was_cut = eval->model.cut.present;

	job->held_bits = vc_hundredths(vc_evaluation_number(eval, "held_bits") -
	                               (was_cut ? earlier + VC_SLOT_BITS + VC_CLAIM_BITS : 0));
	job->code_bits = vc_hundredths(vc_evaluation_number(eval, "code_bits") -
	                               (was_cut ? earlier + VC_TEST_BITS : 0));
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
		                          vc_decision_file(job));
	if (check_label(job, err) < 0)
		return -1;
	if (!(job->held_bits >= 0 && isfinite(job->held_bits)))
		job->doubts |= VC_WHY_UNPAID;
	else
		job->allowance.log_delta -=
		        log(2) * (job->held_bits + VC_SLOT_BITS + job->reading_bits);
	return 0;
}

static int find_doubts(struct vc_decision_job *job, struct vc_err *err)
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
		                          vc_decision_file(job));
	if (!job->held && vc_evaluation_repeats(&were_held, eval, true, err) < 0)
		return -1;
	if (were_held)
		return vc_evaluation_fail(
		        eval, err,
		        "%s has just the held rows, by which the model may have been chosen; "
		        "give the whole table that data-hold wrote",
		        vc_decision_file(job));
	/* New rows from the same source depend on each other as the training rows did. */
	doubts |= before &
	          (VC_WHY_REFUTED |
	           (DEPENDENT & ~(!job->held && eval->set.typed.source->independent ? SIGNS : 0)));
	job->doubts |= doubts;
	job->unproven = job->doubts || (job->held && vc_evaluation_unproven(eval) & VC_EV_HELD);
	return 0;
}

/* Forget what no longer holds, but not how many models a test table has seen. */
int vc_clear_stale(struct vc_decision_job *job, unsigned subjects, struct vc_err *err)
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

/* The bound on errors, as bound(1) gives it, and the status of all the row's limits. */
static int write_status(struct vc_decision_job *job, double delta, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const double errors = vc_evaluation_number(eval, "held_errors"),
	             n = vc_evaluation_number(eval, "held_n");
	const double log_delta = log(delta) - log(2) * vc_evaluation_number(eval, "held_bits");
	const bool bounded = errors >= 0 && errors <= n && n <= VC_ROWS_MAX &&
	                     isfinite(log_delta) && log_delta < 0;
	const double bound =
	        bounded ? vc_round_limit(vc_claim_limit(vc_claim_of(VC_METRIC_ERROR, errors, n),
	                                                log_delta),
	                                 VC_UP)
	                : NAN;
	const double trained = vc_evaluation_number(eval, "risk"),
	             risk = isnan(trained) ? errors / n : trained;
	const struct vc_figure figures[] = {{"bound", bound},
	                                    {"penalty", vc_round_limit(bound - risk, VC_NEAREST)},
	                                    {"delta", delta}};
	const bool unpriced = !job->held && eval->model.cut.present && isnan(job->code_bits);

	if (vc_evaluation_put(eval, figures, VC_COUNT(figures), err) < 0)
		return -1;
	if (vc_evaluation_put_text(eval, "method", "held", err) < 0)
		return -1;
	if (vc_evaluation_put_text(eval, "status", job->unproven ? "heuristic" : "proven", err) < 0)
		return -1;
	return vc_evaluation_doubt(eval,
	                           (job->unproven ? VC_EV_HELD : 0) | (unpriced ? VC_EV_TEST : 0),
	                           job->doubts, err);
}

static int write_row(struct vc_decision_job *job, double delta, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	struct vc_buf text = {0};
	int result = write_status(job, delta, err);

	if (result == 0)
		result = vc_model_encode(&text, &eval->model, eval->set.typed.run, err);
	if (result == 0)
		result = vc_evaluation_put_text(eval, "model", text.text, err);
	vc_buf_free(&text);
	return result;
}

static int decide_row(struct vc_decision_job *job, size_t row, struct vc_err *err)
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
	if ((cover ? vc_cover_row(job, err) : vc_cut_row(job, positive, err)) < 0)
		return -1;
	job->all_doubts |= job->doubts;
	return write_row(job, delta, err);
}

static void report(const struct vc_decision_job *job, const struct vc_run *run)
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
		vc_tell(run, VC_NOTE, "%s: the result is heuristic, not proven: %s",
		        vc_decision_file(job), cause);
	if (job->blunt)
		vc_tell(run, VC_WARNING, "%s flags %.3g%% of the rows%s",
		        job->eval.candidates->n > 1 ? "the cut of one or more models" : "the cut",
		        100 * job->blunt_share,
		        job->deciding->goal.aim == VC_AIM_TOP
		                ? ", as many rows have equal scores; try a larger model"
		                : "");
}

static int decide_rows(struct vc_decision_job *job, bool *dropped, const struct vc_run *run,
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
		return vc_fail(err, VC_EDATA, "%s: %s%s", vc_decision_file(job),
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
	struct vc_decision_job job = {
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
