#include "score/evaluation.h"
#include "base/number.h"
#include "candidates/scored.h"
#include "model/cell.h"
#include "score/metrics.h"
#include "score/overlap.h"
#include <math.h>
#include <stdlib.h>

int vc_read_after_data(struct vc_candidates *candidates, struct vc_source *source,
                       struct vc_err *err)
{
	const size_t count = source->file_count;

	if (count == 0)
		return vc_fail(err, VC_EUSAGE,
		               "DATA is missing; give the table of rows with labels");
	if (vc_reads_stdin(source->files, 1) && vc_reads_stdin(source->files + 1, count - 1))
		return vc_fail(err, VC_EUSAGE, "DATA and CANDIDATES cannot both be standard input");
	source->file_count = 1;
	return vc_candidates_read_models(candidates, source->files + 1, count - 1,
	                                 "give the data first, then the candidates", err);
}

static int load(struct vc_evaluation *eval, size_t row, struct vc_err *err)
{
	eval->row = row;
	vc_model_free(&eval->model);
	return vc_model_load(&eval->model, eval->candidates, row, err);
}

/* Only one model is kept at a time: of several, each is decoded for its inputs and again to run. */
int vc_evaluation_open(struct vc_evaluation *eval, const struct vc_source *source,
                       const struct vc_run *run, struct vc_err *err)
{
	const size_t n = eval->candidates->n;

	if (!VC_NEW(eval->bound, n))
		return vc_fail_memory(err);
	if (vc_typed_stream_open(&eval->set.typed, source, run, err) < 0)
		return -1;
	for (size_t row = 0; row < n; row++) {
		if (load(eval, row, err) < 0)
			return -1;
		if (vc_test_set_bind(&eval->set, &eval->bound[row], &eval->model, n > 1, err) < 0)
			return -1;
	}
	if (vc_test_set_read(&eval->set, err) < 0)
		return -1;
	vc_typed_stream_report(&eval->set.typed);
	return 0;
}

int vc_evaluation_load(struct vc_evaluation *eval, size_t row, struct vc_err *err)
{
	eval->set.progress_from = (double)row / (double)eval->candidates->n;
	eval->set.progress_span = 1 / (double)eval->candidates->n;
	return eval->candidates->n > 1 ? load(eval, row, err) : 0;
}

int vc_evaluation_run(struct vc_evaluation *eval, bool scores, struct vc_err *err)
{
	vc_outcome_free(&eval->outcome);
	return vc_test_set_run(&eval->outcome, &eval->set, &eval->bound[eval->row], &eval->model,
	                       scores, err);
}

int vc_evaluation_positive(uint32_t *positive, const struct vc_evaluation *eval, const char *label,
                           struct vc_err *err)
{
	const struct vc_target *target = &eval->model.target;

	*positive = vc_class_count(target) == 2 ? vc_model_positive(&eval->model) : VC_NONE;
	if (!label)
		return 0;
	if (!target->classes)
		return vc_evaluation_fail(
		        eval, err, "a regression model has no classes; leave out --positive");
	*positive = vc_class_find(target, vc_span_of(label));
	if (*positive == VC_NONE &&
	    vc_find_class_caseless(positive, target->classes, vc_span_of(label), err) < 0)
		return -1;
	if (*positive != VC_NONE)
		return 0;
	struct vc_buf classes = {0};

	vc_list_classes(&classes, target->classes);
	const int result =
	        classes.failed
	                ? vc_fail_memory(err)
	                : vc_evaluation_fail(eval, err, "'%.80s' is not a class of the model: %s",
	                                     label, classes.text);

	vc_buf_free(&classes);
	return result;
}

bool vc_evaluation_is_held(const struct vc_evaluation *eval)
{
	char name[VC_HOLD_TABLE_SIZE];

	vc_hold_table(name, &eval->set.roles->hold);
	return eval->set.roles->hold.present &&
	       vc_field_is(eval->candidates, eval->row, "held_table", name);
}

/* True too if the row lacks the figure. */
static bool agrees(const struct vc_evaluation *eval, const char *name, double value)
{
	return !(fabs(vc_evaluation_number(eval, name) - value) > 1e-9 * value);
}

int vc_evaluation_repeats(bool *same, const struct vc_evaluation *eval, bool held,
                          struct vc_err *err)
{
	const struct vc_outcome *outcome = &eval->outcome;
	const struct vc_predictions *predictions = &outcome->predictions;
	const struct vc_data truth = {
	        .n = predictions->n, .labels = outcome->labels, .y = outcome->y};
	const double n = (double)predictions->n, risk = vc_total_loss(predictions, &truth) / n;
	struct vc_ranking ranking = {.auc = NAN};

	*same = vc_evaluation_number(eval, held ? "held_n" : "n") == n &&
	        agrees(eval, held ? "held_risk" : "risk", risk);
	if (!*same || predictions->classes != 2 || !predictions->scores)
		return 0;
	if (vc_rank_quality(&ranking, predictions, outcome->labels, eval->model.target.positive,
	                    err) < 0)
		return -1;
	*same = agrees(eval, held ? "held_auc" : "auc", ranking.auc) &&
	        (held || agrees(eval, "baseline", fmin(ranking.share, 1 - ranking.share)));
	return 0;
}

/* The number of training rows if the model uses all their columns, each of them whole; else 0. */
static size_t rows_behind_hashes(const struct vc_evaluation *eval)
{
	const struct vc_model *model = &eval->model;
	const double n = vc_evaluation_number(eval, "n");
	bool whole = (double)model->input_count == vc_evaluation_number(eval, "d");

	for (size_t j = 0; j < model->input_count; j++)
		whole &= model->inputs[j].type != VC_SPARSE;
	return whole && n >= 1 && n <= VC_ROWS_MAX ? (size_t)n : 0;
}

/* Rows with one rough hash are not sampled together, so that sample speaks only for itself. */
static int judge_hashes(struct vc_overlap *overlap, enum vc_hash_kind kind,
                        const struct vc_evaluation *eval, struct vc_err *err)
{
	const struct vc_stored_rows *trained = &eval->model.trained[kind];
	uint64_t *hashes;

	if (!trained->count)
		return 0;
	if (!VC_NEW(hashes, eval->set.n))
		return vc_fail_memory(err);
	int result = vc_test_set_hash(hashes, kind, &eval->set, &eval->bound[eval->row],
	                              &eval->model, &eval->outcome, err);

	if (result == 0)
		result = vc_judge_overlap(overlap, trained->hashes, trained->count,
		                          kind == VC_EXACT_HASH ? rows_behind_hashes(eval) : 0,
		                          hashes, eval->outcome.predictions.n, err);
	free(hashes);
	return result;
}

/* Where a model's inputs have few values, or it keeps no hashes, its whole training table still
 * gives itself away by its figures. */
static int find_overlap(bool *overlaps, const struct vc_evaluation *eval, struct vc_err *err)
{
	struct vc_overlap exact = {0}, rough = {0};

	if (vc_evaluation_repeats(overlaps, eval, false, err) < 0)
		return -1;
	if (judge_hashes(&exact, VC_EXACT_HASH, eval, err) < 0)
		return -1;
	if (judge_hashes(&rough, VC_ROUGH_HASH, eval, err) < 0)
		return -1;
	*overlaps = exact.excessive || rough.excessive ||
	            (*overlaps && exact.found == eval->model.trained[VC_EXACT_HASH].count);
	return 0;
}

int vc_evaluation_doubts(unsigned *doubts, const struct vc_evaluation *eval, struct vc_err *err)
{
	const struct vc_row_roles *roles = eval->set.roles;
	const bool held = vc_evaluation_is_held(eval);
	bool overlaps = false;

	*doubts = 0;
	if (roles->column[VC_GROUP] != VC_NONE || roles->hold.by == VC_HELD_BY_GROUP ||
	    vc_field_is(eval->candidates, eval->row, "unit", "group"))
		*doubts |= VC_WHY_GROUPED;
	if (roles->column[VC_TIME] != VC_NONE || roles->hold.by == VC_HELD_BY_TIME)
		*doubts |= VC_WHY_LATEST;
	if (roles->hold.edited)
		*doubts |= VC_WHY_EDITED;
	/* The fitter has judged its own table. */
	if (!held && !eval->set.typed.source->independent)
		*doubts |= (eval->set.has_copies ? VC_WHY_COPIES : 0) |
		           (roles->doubt ? vc_read_doubts(vc_span_of(roles->doubt)) : 0);
	if ((!held || roles->hold.edited) && find_overlap(&overlaps, eval, err) < 0)
		return -1;
	*doubts |= overlaps ? VC_WHY_OVERLAP : 0;
	return 0;
}

int vc_evaluation_put_text(struct vc_evaluation *eval, const char *name, const char *text,
                           struct vc_err *err)
{
	return vc_candidates_set_field(eval->candidates, eval->row, name, vc_span_of(text), err);
}

int vc_evaluation_put(struct vc_evaluation *eval, const struct vc_figure *figures, size_t count,
                      struct vc_err *err)
{
	for (size_t i = 0; i < count; i++) {
		char text[VC_PLAIN_SIZE] = "";

		if (!isnan(figures[i].value))
			vc_format_plain(text, figures[i].value);
		if (vc_evaluation_put_text(eval, figures[i].name, text, err) < 0)
			return -1;
	}
	return 0;
}

int vc_evaluation_put_doubts(struct vc_evaluation *eval, const char *name, unsigned doubts,
                             struct vc_err *err)
{
	struct vc_buf text = {0};

	vc_write_doubts(&text, doubts);
	int result = vc_buf_check(&text, err);

	if (result == 0)
		result = vc_evaluation_put_text(eval, name, vc_buf_string(&text), err);
	vc_buf_free(&text);
	return result;
}

unsigned vc_evaluation_unproven(const struct vc_evaluation *eval)
{
	struct vc_span text;

	return vc_candidates_field(&text, eval->candidates, eval->row, "unproven")
	               ? vc_read_kinds(text)
	               : 0;
}

int vc_evaluation_doubt(struct vc_evaluation *eval, unsigned kinds, unsigned doubts,
                        struct vc_err *err)
{
	struct vc_buf text = {0};

	vc_write_kinds(&text, vc_evaluation_unproven(eval) | kinds);
	int result = vc_buf_check(&text, err);

	if (result == 0)
		result = vc_evaluation_put_text(eval, "unproven", vc_buf_string(&text), err);
	if (result == 0)
		result = vc_evaluation_put_doubts(
		        eval, "why",
		        vc_candidates_doubts(eval->candidates, eval->row, "why") | doubts, err);
	vc_buf_free(&text);
	return result;
}

int vc_evaluation_clear(struct vc_evaluation *eval, unsigned subjects, struct vc_err *err)
{
	struct vc_span text;

	for (const struct vc_field_info *field = vc_fields; field->name; field++) {
		if (!(subjects >> field->subject & 1) ||
		    !vc_candidates_field(&text, eval->candidates, eval->row, field->name))
			continue;
		if (vc_evaluation_put_text(eval, field->name, "", err) < 0)
			return -1;
	}
	return 0;
}

void vc_evaluation_close(struct vc_evaluation *eval)
{
	vc_test_set_close(&eval->set);
	vc_outcome_free(&eval->outcome);
	vc_model_free(&eval->model);
	free(eval->bound);
}
