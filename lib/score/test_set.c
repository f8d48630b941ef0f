#include "score/test_set.h"
#include "base/rng.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

int vc_test_set_bind(struct vc_test_set *test_set, struct vc_bound_model *bound,
                     const struct vc_model *model, bool copy, struct vc_err *err)
{
	struct vc_typed_stream *typed = &test_set->typed;
	const bool classify = model->target.classes != NULL;
	const struct vc_column like = {.type = classify ? VC_TEXT : VC_NUMBER};
	uint32_t column;

	if (vc_model_plan(&bound->plan, typed, model, copy, err) < 0)
		return -1;
	if (vc_typed_stream_label(typed, &column, model->target.name, err) < 0)
		return -1;
	if (column == VC_NONE)
		return vc_fail(err, VC_EDATA,
		               "%s: the label column '%.80s' is absent; name it with -y, or use "
		               "model-apply on rows without labels",
		               vc_typed_stream_file(typed), model->target.name);
	return vc_typed_stream_slot(typed, &bound->label, column,
	                            classify ? VC_REQUEST_SPELLED : VC_REQUEST_TYPED, &like, false,
	                            err);
}

static uint64_t digest_rows(const struct vc_batch *batch)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < batch->n; i++) {
		uint64_t row = 0;

		for (size_t j = 0; j < batch->width; j++)
			row += vc_digest(vc_mix(j), batch->cells[i * batch->width + j]);
		sum += vc_mix(row);
	}
	return sum;
}

int vc_test_set_read(struct vc_test_set *test_set, struct vc_err *err)
{
	for (;;) {
		if (!VC_RESERVE(test_set->chunks, test_set->capacity, test_set->count + 1))
			return vc_fail_memory(err);
		struct vc_typed_batch *chunk = &test_set->chunks[test_set->count];

		if (vc_typed_stream_next(&test_set->typed, chunk, &test_set->arena, err) < 0)
			return -1;
		if (chunk->batch.n == 0)
			break;
		test_set->digest += digest_rows(&chunk->batch);
		chunk->batch.cells = NULL;
		test_set->count++;
		test_set->n += chunk->batch.n;
		if (test_set->n > VC_ROWS_MAX)
			return vc_fail(err, VC_ELIMIT, "%s: more than %zu rows", chunk->batch.file,
			               VC_ROWS_MAX);
		vc_progress(test_set->typed.run, "reading", -1);
	}
	return test_set->n ? 0
	                   : vc_fail(err, VC_EDATA, "%s: there are no rows to score",
	                             vc_typed_stream_file(&test_set->typed));
}

/* The only class that `label` spells when case is ignored, or VC_NONE. */
static int find_ignoring_case(uint32_t *class, const struct vc_dict *classes, struct vc_span label,
                              struct vc_err *err)
{
	struct vc_buf wanted = {0}, folded = {0};
	size_t matches = 0;

	vc_fold_case(&wanted, label);
	for (uint32_t c = 0; c < classes->count; c++) {
		if (classes->items[c].length != label.length)
			continue;
		vc_buf_clear(&folded);
		vc_fold_case(&folded, classes->items[c]);
		if (strcmp(vc_buf_string(&wanted), vc_buf_string(&folded)) == 0 && matches++ == 0)
			*class = c;
	}
	if (matches != 1)
		*class = VC_NONE;
	const bool failed = wanted.failed || folded.failed;

	vc_buf_free(&wanted);
	vc_buf_free(&folded);
	return failed ? vc_fail_memory(err) : 0;
}

static int find_class(uint32_t *class, struct vc_outcome *out, struct vc_test_set *test_set,
                      const struct vc_target *target, struct vc_span label, struct vc_err *err)
{
	if ((*class = vc_class_find(target, label)) != VC_NONE)
		return 0;
	if (find_ignoring_case(class, target->classes, label, err) < 0)
		return -1;
	if (*class == VC_NONE) {
		const uint32_t number = vc_dict_add(&out->unseen, label);

		*class = (uint32_t)target->classes->count + number;
		return number == VC_NONE ? vc_fail_memory(err) : 0;
	}
	if (!test_set->noted)
		vc_tell(test_set->typed.run, VC_NOTE,
		        "label '%.*s' is taken for '%.*s', ignoring case", VC_QUOTE(label),
		        VC_QUOTE(target->classes->items[*class]));
	test_set->noted = true;
	return 0;
}

/* A mark after every label, as in the published census test file, is the usual cause. */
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
	vc_buf_text(cause, "its classes are");
	for (size_t c = 0; c < vc_min_size(classes->count, 4); c++)
		vc_buf_printf(cause, "%s '%.*s'", c ? "," : "", VC_QUOTE(classes->items[c]));
	vc_buf_text(cause, classes->count > 4 ? ", ..." : "");
}

static int warn_of_unseen(struct vc_test_set *test_set, const struct vc_outcome *outcome,
                          const struct vc_dict *classes, struct vc_err *err)
{
	const struct vc_typed_batch *chunk = test_set->chunks;
	struct vc_buf cause = {0};
	size_t count = 0, first = 0;

	for (size_t i = 0; i < test_set->n; i++)
		if (outcome->labels[i] >= classes->count && count++ == 0)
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
	test_set->warned = true;
	vc_buf_free(&cause);
	return result;
}

/* `classes` holds the class of each spelling, and is NULL in regression. */
static int copy_labels(struct vc_outcome *out, const struct vc_test_set *test_set, uint32_t slot,
                       const uint32_t *classes, struct vc_err *err)
{
	for (size_t c = 0, at = 0; c < test_set->count; c++) {
		const struct vc_batch *batch = &test_set->chunks[c].batch;
		const struct vc_column *column = &test_set->chunks[c].columns[slot];

		for (size_t i = 0; i < batch->n; i++, at++) {
			if (classes ? column->codes[i] == VC_MISSING : isnan(column->values[i]))
				return vc_fail(err, VC_EDATA,
				               "%s:%zu: column '%.80s': the label is missing; "
				               "remove the row",
				               batch->file, batch->lines[i],
				               test_set->typed.requests[slot].like.name);
			if (classes)
				out->labels[at] = classes[column->codes[i]];
			else
				out->y[at] = column->values[i];
		}
	}
	return 0;
}

static int read_classes(struct vc_outcome *out, struct vc_test_set *test_set, uint32_t slot,
                        const struct vc_target *target, struct vc_err *err)
{
	const struct vc_dict *spellings = test_set->typed.requests[slot].levels;
	uint32_t *classes = NULL;
	int result = VC_NEW(out->labels, test_set->n) && VC_NEW(classes, spellings->count)
	                     ? 0
	                     : vc_fail_memory(err);

	for (size_t s = 0; s < spellings->count && result == 0; s++)
		result = find_class(&classes[s], out, test_set, target, spellings->items[s], err);
	if (result == 0)
		result = copy_labels(out, test_set, slot, classes, err);
	if (result == 0 && out->unseen.count && !test_set->warned)
		result = warn_of_unseen(test_set, out, target->classes, err);
	free(classes);
	return result;
}

int vc_test_set_run(struct vc_outcome *out, struct vc_test_set *test_set,
                    const struct vc_bound_model *bound, const struct vc_model *model, bool scores,
                    struct vc_err *err)
{
	const struct vc_target *target = &model->target;
	struct vc_predictor *predictor = NULL;

	if (!target->classes && !VC_NEW(out->y, test_set->n))
		return vc_fail_memory(err);
	int result = target->classes ? read_classes(out, test_set, bound->label, target, err)
	                             : copy_labels(out, test_set, bound->label, NULL, err);

	if (result == 0)
		result = vc_predictions_open(&out->predictions, test_set->n, vc_class_count(target),
		                             scores, err);
	if (result == 0)
		result = vc_predictor_open(&predictor, model, test_set->typed.run, err);
	for (size_t c = 0, at = 0; result == 0 && c < test_set->count;
	     at += test_set->chunks[c++].batch.n)
		result = vc_predict_chunk(&out->predictions, at, predictor, &bound->plan,
		                          &test_set->chunks[c], err);
	vc_predictor_close(predictor);
	return result;
}

void vc_outcome_free(struct vc_outcome *outcome)
{
	vc_predictions_free(&outcome->predictions);
	free(outcome->y);
	free(outcome->labels);
	vc_dict_free(&outcome->unseen);
	*outcome = (struct vc_outcome){0};
}

void vc_test_set_close(struct vc_test_set *test_set)
{
	vc_typed_stream_close(&test_set->typed);
	free(test_set->chunks);
	vc_arena_free(&test_set->arena);
}
