/* Running a model on a test set, and matching the set's labels to the model's classes. */
#include "model/training.h"
#include "parse/caseless.h"
#include "score/test_set.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

int vc_find_class_caseless(uint32_t *class, const struct vc_dict *classes, struct vc_span label,
                           struct vc_err *err)
{
	struct vc_caseless folded = {0};
	const int result = vc_caseless_find(class, &folded, classes, label, err);

	vc_caseless_free(&folded);
	return result;
}

void vc_list_classes(struct vc_buf *out, const struct vc_dict *classes)
{
	vc_buf_text(out, "its classes are");
	for (size_t c = 0; c < vc_min_size(classes->count, 4); c++)
		vc_buf_printf(out, "%s '%.*s'", c ? "," : "", VC_QUOTE(classes->items[c]));
	vc_buf_text(out, classes->count > 4 ? ", ..." : "");
}

static int find_class(uint32_t *class, struct vc_outcome *out, struct vc_test_set *test_set,
                      const struct vc_target *target, struct vc_span label, struct vc_err *err)
{
	*class = vc_class_find(target, label);
	const bool dotted = *class != VC_NONE && label.length > 1 &&
	                    label.text[label.length - 1] == '.' &&
	                    target->classes->items[*class].length == label.length - 1;

	if (*class != VC_NONE && !dotted)
		return 0;
	if (!dotted && vc_find_class_caseless(class, target->classes, label, err) < 0)
		return -1;
	if (*class == VC_NONE) {
		const uint32_t number = vc_dict_add(&out->unseen, label);

		*class = (uint32_t)target->classes->count + number;
		return number == VC_NONE ? vc_fail_memory(err) : 0;
	}
	if (!test_set->told_case)
		vc_tell(test_set->typed.run, dotted ? VC_WARNING : VC_NOTE,
		        "label '%.*s' is taken for '%.*s', ignoring %s", VC_QUOTE(label),
		        VC_QUOTE(target->classes->items[*class]),
		        dotted ? "its final dot" : "case and width");
	test_set->told_case = true;
	return 0;
}

/* A mark after every label is the usual cause. */
static void explain_unseen(struct vc_buf *cause, const struct vc_dict *classes,
                           struct vc_span label)
{
	for (size_t c = 0; c < classes->count; c++) {
		const struct vc_span class = classes->items[c];
		const bool longer = label.length > class.length;
		const struct vc_span whole = longer ? label : class, part = longer ? class : label;
		const char mark = whole.text[whole.length - (whole.length > 0)];

		if (whole.length == part.length + 1 && strchr(".,;:!'\"", mark) &&
		    memcmp(whole.text, part.text, part.length) == 0) {
			vc_buf_printf(cause,
			              "it differs from the class '%.*s' only by a final %s; %s it",
			              VC_QUOTE(class),
			              mark == '.' ? "dot" : (char[]){'\'', mark, '\'', 0},
			              longer ? "remove" : "add");
			return;
		}
	}
	vc_list_classes(cause, classes);
}

static int warn_of_unseen(struct vc_test_set *test_set, const struct vc_outcome *outcome,
                          const struct vc_dict *classes, struct vc_err *err)
{
	const struct vc_typed_batch *chunk = test_set->chunks;
	struct vc_buf cause = {0};
	size_t count = 0, first = 0;

	for (size_t i = 0; i < test_set->n; i++)
		if (outcome->labels[i] >= classes->count && outcome->labels[i] != VC_MISSING &&
		    count++ == 0)
			first = i;
	const struct vc_span label = outcome->unseen.items[outcome->labels[first] - classes->count];

	for (; first >= chunk->batch.n; chunk++)
		first -= chunk->batch.n;
	explain_unseen(&cause, classes, label);
	const int result = vc_buf_check(&cause, err);

	if (result == 0)
		vc_tell(test_set->typed.run, VC_WARNING,
		        "%s:%zu: the model never saw the label '%.*s' (%zu of %zu rows have such "
		        "labels, and count as errors); %s",
		        chunk->batch.file, chunk->batch.lines[first], VC_QUOTE(label), count,
		        test_set->n, cause.text);
	test_set->told_unseen = true;
	vc_buf_free(&cause);
	return result;
}

static int read_classes(struct vc_outcome *out, struct vc_test_set *test_set, uint32_t slot,
                        const struct vc_target *target, struct vc_err *err)
{
	const struct vc_dict *spellings = test_set->typed.requests[slot].levels;
	uint32_t *classes = NULL;
	int result = VC_NEW(out->labels, test_set->n) && VC_NEW(classes, spellings->count)
	                     ? 0
	                     : vc_fail_memory(err);

	/* A spelling that only the rows that are not held have is never looked up. */
	if (result == 0)
		memset(classes, 0xff, spellings->count * sizeof *classes);
	for (size_t c = 0, at = 0; result == 0 && c < test_set->count; c++) {
		const uint32_t *codes = test_set->chunks[c].columns[slot].codes;

		for (size_t i = 0; result == 0 && i < test_set->chunks[c].batch.n; i++) {
			const uint32_t code = codes[i];

			if (code != VC_MISSING && classes[code] == VC_MISSING)
				result = find_class(&classes[code], out, test_set, target,
				                    spellings->items[code], err);
			out->labels[at++] = code == VC_MISSING ? code : classes[code];
		}
	}
	if (result == 0 && out->unseen.count && !test_set->told_unseen)
		result = warn_of_unseen(test_set, out, target->classes, err);
	free(classes);
	return result;
}

static int read_values(struct vc_outcome *out, const struct vc_test_set *test_set, uint32_t slot,
                       struct vc_err *err)
{
	if (!VC_NEW(out->y, test_set->n))
		return vc_fail_memory(err);
	for (size_t c = 0, at = 0; c < test_set->count; at += test_set->chunks[c++].batch.n)
		memcpy(out->y + at, test_set->chunks[c].columns[slot].values,
		       test_set->chunks[c].batch.n * sizeof *out->y);
	return 0;
}

static bool has_label(const struct vc_outcome *outcome, size_t i)
{
	return outcome->y ? !isnan(outcome->y[i]) : outcome->labels[i] != VC_MISSING;
}

static void move_row(struct vc_outcome *out, size_t to, size_t from)
{
	struct vc_predictions *predictions = &out->predictions;

	out->rows[to] = (uint32_t)from;
	if (out->y) {
		out->y[to] = out->y[from];
		predictions->values[to] = predictions->values[from];
		return;
	}
	out->labels[to] = out->labels[from];
	predictions->labels[to] = predictions->labels[from];
	if (predictions->scores)
		memmove(predictions->scores + to * predictions->classes,
		        predictions->scores + from * predictions->classes,
		        predictions->classes * sizeof *predictions->scores);
}

static int drop_unlabelled(struct vc_outcome *out, struct vc_test_set *test_set, uint32_t slot,
                           struct vc_err *err)
{
	const char *file = vc_typed_stream_file(&test_set->typed);
	const char *name = test_set->typed.requests[slot].like.name;
	size_t n = 0;

	for (size_t i = 0; i < test_set->n; i++)
		n += has_label(out, i);
	if (n == test_set->n)
		return 0;
	if (n == 0)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': every label is missing; use model-apply on "
		               "rows without labels",
		               file, name);
	if (!VC_NEW(out->rows, n))
		return vc_fail_memory(err);
	for (size_t i = 0, to = 0; i < test_set->n; i++)
		if (has_label(out, i))
			move_row(out, to++, i);
	out->predictions.n = n;
	if (!test_set->told_unlabelled)
		vc_tell(test_set->typed.run, VC_NOTE,
		        "%s: column '%.80s': rows without a label are left out (%zu of %zu)", file,
		        name, test_set->n - n, test_set->n);
	test_set->told_unlabelled = true;
	return 0;
}

static int predict_chunks(struct vc_predictions *out, struct vc_test_set *test_set, bool others,
                          const struct vc_plan *plan, const struct vc_model *model,
                          struct vc_err *err)
{
	const struct vc_typed_batch *chunk = others ? test_set->others : test_set->chunks;
	const size_t before = others ? test_set->n : 0, all = test_set->n + test_set->other_n;
	struct vc_predictor *predictor = NULL;
	int result = vc_predictor_open(&predictor, model, test_set->typed.run, err);

	for (size_t at = 0; result == 0 && at < out->n; at += chunk++->batch.n) {
		if (test_set->progress_span > 0)
			vc_progress(test_set->typed.run, "scoring",
			            test_set->progress_from + test_set->progress_span *
			                                              (double)(before + at) /
			                                              (double)all);
		result = vc_predict_chunk(out, at, predictor, plan, chunk, err);
	}
	if (result == 0 && !test_set->told_blanks)
		test_set->told_blanks = vc_predictor_report(predictor);
	vc_predictor_close(predictor);
	return result;
}

int vc_test_set_run(struct vc_outcome *out, struct vc_test_set *test_set,
                    const struct vc_bound_model *bound, const struct vc_model *model, bool scores,
                    struct vc_err *err)
{
	const struct vc_target *target = &model->target;
	const int result = target->classes ? read_classes(out, test_set, bound->label, target, err)
	                                   : read_values(out, test_set, bound->label, err);

	if (result < 0)
		return -1;
	if (vc_predictions_open(&out->predictions, test_set->n, vc_class_count(target), scores,
	                        err) < 0)
		return -1;
	if (predict_chunks(&out->predictions, test_set, false, &bound->plan, model, err) < 0)
		return -1;
	return drop_unlabelled(out, test_set, bound->label, err);
}

int vc_test_set_run_others(struct vc_predictions *out, struct vc_test_set *test_set,
                           const struct vc_bound_model *bound, const struct vc_model *model,
                           struct vc_err *err)
{
	if (vc_predictions_open(out, test_set->other_n, vc_class_count(&model->target), true, err) <
	    0)
		return -1;
	return predict_chunks(out, test_set, true, &bound->plan, model, err);
}

static int hash_inputs(uint64_t *hashes, enum vc_hash_kind kind, const struct vc_plan *plan,
                       size_t inputs, const struct vc_typed_batch *chunk, struct vc_err *err)
{
	const size_t slice = vc_plan_slice(plan);
	int result = 0;

	for (size_t first = 0; result == 0 && first < chunk->batch.n; first += slice) {
		const size_t n = vc_min_size(slice, chunk->batch.n - first);
		struct vc_arena arena = {0};
		const struct vc_column *x;

		result = vc_plan_columns(&x, plan, chunk, first, n, &arena, err);
		for (size_t j = 0; result == 0 && j < inputs; j++)
			vc_hash_column(hashes + first, kind, &x[j], NULL, NULL, n);
		vc_arena_free(&arena);
	}
	return result;
}

int vc_test_set_hash(uint64_t *hashes, enum vc_hash_kind kind, const struct vc_test_set *test_set,
                     const struct vc_bound_model *bound, const struct vc_model *model,
                     const struct vc_outcome *outcome, struct vc_err *err)
{
	for (size_t c = 0, at = 0; c < test_set->count; at += test_set->chunks[c++].batch.n)
		if (hash_inputs(hashes + at, kind, &bound->plan, model->input_count,
		                &test_set->chunks[c], err) < 0)
			return -1;
	for (size_t i = 0; outcome->rows && i < outcome->predictions.n; i++)
		hashes[i] = hashes[outcome->rows[i]];
	vc_hash_target(hashes, kind, outcome->labels, outcome->y, NULL, outcome->predictions.n);
	return 0;
}

void vc_outcome_free(struct vc_outcome *outcome)
{
	vc_predictions_free(&outcome->predictions);
	free(outcome->rows);
	free(outcome->y);
	free(outcome->labels);
	vc_dict_free(&outcome->unseen);
	*outcome = (struct vc_outcome){0};
}
