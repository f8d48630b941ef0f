#include "score/test_set.h"
#include "base/rng.h"
#include "theory/repeats.h"
#include <stdlib.h>

int vc_test_set_bind(struct vc_test_set *test_set, struct vc_bound_model *bound,
                     const struct vc_model *model, bool copy, struct vc_err *err)
{
	struct vc_typed_stream *typed = &test_set->typed;
	const bool classify = model->target.classes != NULL;
	const struct vc_column like = {.type = classify ? VC_TEXT : VC_NUMBER,
	                               .format = model->target.format};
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

/* The rows of `whole` whose mark is `held`, as a chunk of their own in the set's arena. */
static int pick_rows(struct vc_typed_batch *part, struct vc_test_set *test_set,
                     const struct vc_typed_batch *whole, const bool *marks, bool held,
                     struct vc_arena *scratch, struct vc_err *err)
{
	struct vc_column *columns;
	uint32_t *which;
	size_t *lines, n = 0;

	if (!VC_TAKE(scratch, which, whole->batch.n))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < whole->batch.n; i++)
		if (marks[i] == held)
			which[n++] = i;
	if (!VC_TAKE(&test_set->arena, columns, test_set->typed.count) ||
	    !VC_TAKE(&test_set->arena, lines, n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < n; i++)
		lines[i] = whole->batch.lines[which[i]];
	*part = (struct vc_typed_batch){
	        .batch = {.n = n, .lines = lines, .file = whole->batch.file}, .columns = columns};
	for (size_t slot = 0; slot < test_set->typed.count; slot++)
		if (vc_column_pick(&columns[slot], &whole->columns[slot], which, n,
		                   &test_set->arena, err) < 0)
			return -1;
	return 0;
}

static int note_rows(struct vc_test_set *test_set, const struct vc_batch *batch,
                     const struct vc_row_marks *marks, struct vc_err *err)
{
	const size_t most = test_set->n + batch->n;

	if (most + test_set->other_n > VC_ROWS_MAX)
		return vc_fail(err, VC_ELIMIT, "%s: more than %zu rows", batch->file, VC_ROWS_MAX);
	if (!VC_RESERVE(test_set->hashes, test_set->hash_capacity, most) ||
	    (marks->weights && !VC_RESERVE(test_set->weights, test_set->weight_capacity, most)))
		return vc_fail_memory(err);
	for (size_t i = 0; i < batch->n; i++) {
		uint64_t row = 0;

		if (marks->held && !marks->held[i])
			continue;
		for (size_t j = 0; j < batch->width; j++)
			row += vc_digest(vc_mix(j), batch->cells[i * batch->width + j]);
		if (marks->weights)
			test_set->weights[test_set->n] = marks->weights[i];
		test_set->digest += test_set->hashes[test_set->n++] = vc_mix(row);
	}
	return 0;
}

/* Returns the number of rows that were read. */
static int read_chunk(struct vc_test_set *test_set, struct vc_arena *scratch, struct vc_err *err)
{
	struct vc_arena *arena = test_set->roles->hold.present ? scratch : &test_set->arena;
	struct vc_typed_batch whole;
	struct vc_row_marks marks;

	if (!VC_RESERVE(test_set->chunks, test_set->capacity, test_set->count + 1) ||
	    !VC_RESERVE(test_set->others, test_set->other_capacity, test_set->other_count + 1))
		return vc_fail_memory(err);
	if (vc_typed_stream_next(&test_set->typed, &whole, arena, err) < 0)
		return -1;
	if (vc_reader_marks(test_set->typed.reader, &marks, scratch, err) < 0)
		return -1;
	if (whole.batch.n == 0)
		return 0;
	if (note_rows(test_set, &whole.batch, &marks, err) < 0)
		return -1;
	struct vc_typed_batch *chunk = &test_set->chunks[test_set->count];
	struct vc_typed_batch *other = &test_set->others[test_set->other_count];

	whole.batch.cells = NULL;
	*chunk = whole;
	other->batch.n = 0;
	if (marks.held && pick_rows(chunk, test_set, &whole, marks.held, true, scratch, err) < 0)
		return -1;
	if (marks.held && test_set->keep_others &&
	    pick_rows(other, test_set, &whole, marks.held, false, scratch, err) < 0)
		return -1;
	test_set->count += chunk->batch.n > 0;
	test_set->other_count += other->batch.n > 0;
	test_set->other_n += other->batch.n;
	return (int)whole.batch.n;
}

int vc_test_set_read(struct vc_test_set *test_set, struct vc_err *err)
{
	int rows = 0;

	if (vc_reader_row_roles(test_set->typed.reader, &test_set->roles, err) < 0)
		return -1;
	do {
		struct vc_arena scratch = {0};

		rows = read_chunk(test_set, &scratch, err);
		vc_arena_free(&scratch);
	} while (rows > 0);
	if (rows < 0)
		return -1;
	if (!test_set->n)
		return vc_fail(err, VC_EDATA, "%s: there are no %srows to score",
		               vc_typed_stream_file(&test_set->typed),
		               test_set->roles->hold.present ? "held " : "");
	test_set->has_copies = vc_has_copies(test_set->hashes, test_set->n);
	return 0;
}

void vc_test_set_close(struct vc_test_set *test_set)
{
	vc_typed_stream_close(&test_set->typed);
	free(test_set->chunks);
	free(test_set->others);
	free(test_set->weights);
	free(test_set->hashes);
	vc_arena_free(&test_set->arena);
}
