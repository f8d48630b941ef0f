#include "describe/row_sample.h"
#include "base/rng.h"
#include <math.h>

/* Where a sampled row lies. */
struct chunk_row {
	const struct vc_typed_batch *chunk;
	size_t i;
};

static void gather_slot(struct vc_column *out, size_t slot, const struct chunk_row *rows, size_t n,
                        struct vc_arena *arena)
{
	size_t *starts = NULL, cells = 0;
	uint32_t *codes = NULL;
	double *values = NULL;

	*out = rows->chunk->columns[slot];
	out->missing = 0;
	for (size_t r = 0; r < n; r++) {
		const size_t *from = rows[r].chunk->columns[slot].starts;

		cells += out->type == VC_SPARSE ? from[rows[r].i + 1] - from[rows[r].i] : 1;
	}
	out->starts = out->type == VC_SPARSE ? VC_TAKE(arena, starts, n + 1) : NULL;
	out->codes = vc_is_ordered(out) ? NULL : VC_TAKE(arena, codes, cells);
	out->values = out->type == VC_TEXT ? NULL : VC_TAKE(arena, values, cells);
	for (size_t r = 0, at = 0; r < n && !arena->failed; r++) {
		const struct vc_column *from = &rows[r].chunk->columns[slot];
		const size_t i = rows[r].i, end = starts ? from->starts[i + 1] : i + 1;

		for (size_t p = starts ? from->starts[i] : i; p < end; p++, at++) {
			if (codes)
				codes[at] = from->codes[p];
			if (values)
				values[at] = from->values[p];
		}
		if (starts)
			starts[r + 1] = at;
		else
			out->missing +=
			        (codes && codes[r] == VC_MISSING) || (values && isnan(values[r]));
	}
}

/* One row at random from each stretch of the table. */
static int choose_rows(struct vc_row_sample *sample, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_typed_batch *chunk = sample->set.chunks;
	const size_t n = sample->n, all = sample->truth.predictions.n ? sample->truth.predictions.n
	                                                              : sample->set.n;
	struct vc_rng rng = vc_rng_seed(1, "sample");
	struct chunk_row *rows;
	size_t *lines;

	VC_TAKE(arena, rows, n);
	VC_TAKE(arena, lines, n);
	VC_TAKE(arena, sample->rows, n);
	VC_TAKE(arena, sample->original, sample->slots);
	VC_TAKE(arena, sample->altered, sample->slots);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t r = 0, before = 0; r < n; r++) {
		const size_t first = r * all / n;
		const size_t kept = first + vc_rng_below(&rng, (r + 1) * all / n - first);
		const size_t row = sample->truth.rows ? sample->truth.rows[kept] : kept;

		for (; row >= before + chunk->batch.n; chunk++)
			before += chunk->batch.n;
		rows[r] = (struct chunk_row){chunk, row - before};
		lines[r] = chunk->batch.lines[row - before];
		sample->rows[r] = (uint32_t)kept;
	}
	for (size_t slot = 0; slot < sample->slots; slot++)
		gather_slot(&sample->original[slot], slot, rows, n, arena);
	sample->chunk = (struct vc_typed_batch){
	        .batch = {.n = n, .lines = lines, .file = chunk->batch.file},
	        .columns = sample->altered};
	return arena->failed ? vc_fail_memory(err) : 0;
}

static void mark_used(struct vc_row_sample *sample, const struct vc_recipe *recipe)
{
	if (recipe->slot == VC_NONE) {
		for (const struct vc_recipe *part = recipe->first; part; part = part->next)
			mark_used(sample, part);
	} else if (recipe->slot != VC_SLOT_ZERO) {
		const size_t column = sample->set.typed.requests[recipe->slot].column;

		sample->used_count += !sample->used[column];
		sample->used[column] = true;
	}
}

int vc_row_sample_open(struct vc_row_sample *sample, struct vc_showing *show, bool labelled,
                       size_t most, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	struct vc_test_set *set = &sample->set;

	if (vc_typed_stream_open(&set->typed, show->data, show->run, err) < 0)
		return -1;
	const int bound =
	        labelled ? vc_test_set_bind(set, &sample->bound, model, false, err)
	                 : vc_model_plan(&sample->bound.plan, &set->typed, model, false, err);

	if (bound < 0)
		return -1;
	if (vc_test_set_read(set, err) < 0)
		return -1;
	vc_typed_stream_report(&set->typed);
	if (labelled && vc_test_set_run(&sample->truth, set, &sample->bound, model, false, err) < 0)
		return -1;
	sample->n = vc_min_size(labelled ? sample->truth.predictions.n : set->n, most);
	sample->slots = set->typed.count;
	for (size_t slot = 0; slot < sample->slots; slot++)
		if (set->typed.requests[slot].kind == VC_REQUEST_GATHERED)
			return vc_fail(err, VC_EDATA,
			               "%s: the model has one sparse column where these rows have "
			               "many; give the rows in that form",
			               vc_typed_stream_file(&set->typed));
	if (!VC_TAKE(&show->arena, sample->used, vc_row_sample_names(sample)->count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < sample->bound.plan.count; j++)
		mark_used(sample, sample->bound.plan.recipes[j]);
	if (choose_rows(sample, &show->arena, err) < 0)
		return -1;
	if (vc_predictions_open(&sample->predictions, sample->n, vc_class_count(&model->target),
	                        true, err) < 0)
		return -1;
	return vc_predictor_open(&sample->predictor, model, show->run, err);
}

int vc_row_sample_predict(struct vc_row_sample *sample, size_t column, const uint32_t *donors,
                          struct vc_err *err)
{
	struct vc_arena arena = {0};
	int result = 0;

	for (size_t slot = 0; slot < sample->slots && result == 0; slot++) {
		sample->altered[slot] = sample->original[slot];
		if (donors && vc_slot_reads(sample, slot, column))
			result = vc_column_pick(&sample->altered[slot], &sample->original[slot],
			                        donors, sample->n, &arena, err);
	}
	if (result == 0)
		result = vc_predict_chunk(&sample->predictions, 0, sample->predictor,
		                          &sample->bound.plan, &sample->chunk, err);
	vc_arena_free(&arena);
	return result;
}

void vc_row_sample_close(struct vc_row_sample *sample)
{
	vc_predictor_close(sample->predictor);
	vc_predictions_free(&sample->predictions);
	vc_outcome_free(&sample->truth);
	vc_test_set_close(&sample->set);
}
