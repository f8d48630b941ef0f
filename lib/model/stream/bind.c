#include "model/stream/bind.h"
#include "csv/writer.h"
#include "model/cell.h"
#include "model/form.h"
#include <math.h>
#include <string.h>

/* Whether the stream has an x[N], or x[], that is no input of the model. */
static bool has_other_numbered(const struct vc_model *model, const struct vc_dict *names)
{
	for (size_t j = 0; model->family.name && j < names->count; j++) {
		struct vc_span stem, index;

		if (vc_split_indexed(&stem, &index, names->items[j]) &&
		    vc_span_is(stem, model->numbered) &&
		    vc_dict_find(model->family.levels, index) == VC_NONE)
			return true;
	}
	return false;
}

int vc_model_plan(struct vc_plan *plan, struct vc_typed_stream *typed, const struct vc_model *model,
                  bool copy, struct vc_err *err)
{
	/* A model without hashes was fitted in format 1, which records no units. */
	const unsigned flags =
	        (model->trained[VC_EXACT_HASH].count ? 0U : VC_PLAN_UNITS_UNKNOWN) |
	        (vc_model_takes_missing(model) ? VC_PLAN_PARTIAL : VC_PLAN_COMPLETE) |
	        (copy ? VC_PLAN_COPY : 0U);
	const uint32_t label = vc_dict_find(typed->lookup.names, vc_span_of(model->target.name));

	/* The label must not stand in for an input whose name differs from it in case. */
	if (label != VC_NONE)
		typed->lookup.claims[label].exact = true;
	if (!has_other_numbered(model, typed->lookup.names))
		return vc_plan_make(plan, typed, model->inputs, model->input_count, flags, err);
	struct vc_column *wanted;

	if (!VC_TAKE(&typed->arena, wanted, model->input_count + 1))
		return vc_fail_memory(err);
	memcpy(wanted, model->inputs, model->input_count * sizeof *wanted);
	wanted[model->input_count] = model->family;
	return vc_plan_make(plan, typed, wanted, model->input_count + 1, flags, err);
}

static int model_columns(const struct vc_column **x, const struct vc_model *model,
                         const struct vc_plan *plan, const struct vc_typed_batch *chunk,
                         size_t first, size_t n, struct vc_arena *arena, struct vc_err *err)
{
	struct vc_column *inputs;

	if (vc_plan_columns(x, plan, chunk, first, n, arena, err) < 0)
		return -1;
	if (plan->count == model->input_count)
		return 0;
	/* The first input carries what the model lacks of the whole family. */
	if (!VC_TAKE(arena, inputs, model->input_count))
		return vc_fail_memory(err);
	memcpy(inputs, *x, model->input_count * sizeof *inputs);
	inputs[0].unseen = (*x)[model->input_count].unseen;
	*x = inputs;
	return 0;
}

static void count_blanks(struct vc_blank_count *blanks, const struct vc_model *model,
                         const struct vc_column *x, const struct vc_batch *batch, size_t first,
                         size_t n)
{
	for (size_t j = 0; vc_model_takes_missing(model) && j < model->input_count; j++) {
		for (size_t i = 0; x[j].missing && !model->inputs[j].missing && i < n; i++) {
			const bool blank = x[j].type == VC_TEXT ? x[j].codes[i] == VC_MISSING
			                                        : isnan(x[j].values[i]);

			if (blank && blanks->count++ == 0)
				snprintf(blanks->first, sizeof blanks->first,
				         "%.250s:%zu: column '%.80s'", batch->file,
				         batch->lines[first + i], model->inputs[j].name);
		}
	}
}

bool vc_predictor_report(const struct vc_predictor *predictor)
{
	const struct vc_blank_count *blanks = &predictor->blanks;

	if (blanks->count && predictor->prepared.model->knows_blanks)
		vc_tell(predictor->run, VC_WARNING,
		        "%s: a cell is missing where training had none (%zu in all); it goes the "
		        "way that most training rows went",
		        blanks->first, blanks->count);
	else if (blanks->count)
		vc_tell(predictor->run, VC_WARNING,
		        "%s: a cell is missing where training may have had none (%zu in all), and "
		        "this older model puts it above every cut and outside every list; fit the "
		        "model again",
		        blanks->first, blanks->count);
	return blanks->count > 0;
}

int vc_predict_chunk(struct vc_predictions *out, size_t at, struct vc_predictor *predictor,
                     const struct vc_plan *plan, const struct vc_typed_batch *chunk,
                     struct vc_err *err)
{
	const size_t slice = vc_plan_slice(plan);
	const struct vc_batch *batch = &chunk->batch;
	int result = 0;

	for (size_t first = 0; first < batch->n && result == 0; first += slice) {
		const size_t n = vc_min_size(slice, batch->n - first);
		struct vc_arena arena = {0};
		const struct vc_column *x;
		size_t culprit = n;

		result = model_columns(&x, predictor->prepared.model, plan, chunk, first, n, &arena,
		                       err);
		if (result == 0) {
			count_blanks(&predictor->blanks, predictor->prepared.model, x, batch, first,
			             n);
			result = vc_predictor_run(predictor, out, at + first, x, n, &culprit, err);
		}
		if (result < 0 && err->code == VC_EDATA && culprit < n)
			vc_err_prefix(err, "%s:%zu: ", batch->file, batch->lines[first + culprit]);
		vc_arena_free(&arena);
	}
	return result;
}

size_t vc_piece_rows(const struct vc_predictor *predictor, const struct vc_plan *plan)
{
	return vc_min_size(predictor->prepared.block_rows, vc_plan_slice(plan));
}

int vc_predict_piece(struct vc_chunk_piece *piece, struct vc_predictor *predictor,
                     const struct vc_plan *plan, bool scores, size_t worker, struct vc_err *err)
{
	const struct vc_model *model = predictor->prepared.model;
	const struct vc_batch *batch = &piece->chunk->batch;

	if (model_columns(&piece->x, model, plan, piece->chunk, piece->first, piece->n,
	                  &piece->arena, err) < 0)
		return -1;
	if (vc_predictions_open(&piece->predictions, piece->n, vc_class_count(&model->target),
	                        scores, err) < 0)
		return -1;
	struct vc_row_block block = {.x = piece->x, .out = piece->predictions, .culprit = piece->n};

	count_blanks(&piece->blanks, model, piece->x, batch, piece->first, piece->n);
	if (vc_predictor_block(predictor, &block, worker, err) == 0)
		return 0;
	if (block.culprit < piece->n)
		vc_err_prefix(err, "%s:%zu: ", batch->file,
		              batch->lines[piece->first + block.culprit]);
	return -1;
}

void vc_piece_close(struct vc_chunk_piece *piece, struct vc_predictor *predictor)
{
	if (predictor->blanks.count)
		predictor->blanks.count += piece->blanks.count;
	else
		predictor->blanks = piece->blanks;
	vc_predictions_free(&piece->predictions);
	vc_arena_free(&piece->arena);
}

int vc_model_load_file(struct vc_model *model, const char *file, struct vc_err *err)
{
	struct vc_candidates candidates = {0};
	int result = vc_candidates_read_models(&candidates, &file, 1,
	                                       "give the model first, then the data", err);

	*model = (struct vc_model){0};
	if (result == 0 && candidates.n != 1)
		result = vc_fail(err, VC_EDATA,
		                 "%s: there are %zu models; choose one with srm-select",
		                 candidates.rows[0].file, candidates.n);
	if (result == 0)
		result = vc_model_load(model, &candidates, 0, err);
	vc_candidates_free(&candidates);
	return result;
}

void vc_write_named(struct vc_buf *out, const char *kind, struct vc_span inner)
{
	struct vc_buf name = {0};

	vc_buf_printf(&name, "%s(%.*s)", kind, (int)inner.length, inner.text);
	vc_buf_char(out, '\t');
	vc_write_cell(out, vc_span_of(vc_buf_string(&name)));
	out->failed |= name.failed;
	vc_buf_free(&name);
}

void vc_write_score_names(struct vc_buf *out, const struct vc_model *model)
{
	for (size_t c = 0; c < vc_class_count(&model->target); c++)
		vc_write_named(out, "score", model->target.classes->items[c]);
}

void vc_write_scores(struct vc_buf *out, const struct vc_predictions *predictions, size_t i)
{
	for (size_t c = 0; c < predictions->classes; c++) {
		vc_buf_char(out, '\t');
		vc_buf_number(out, predictions->scores[i * predictions->classes + c]);
	}
}

void vc_write_answer_names(struct vc_buf *out, const struct vc_model *model)
{
	if (model->cover.present)
		vc_buf_text(out, model->target.classes ? "\tclasses" : "\tlow\thigh");
	vc_buf_text(out, "\tpredicted");
}

static void write_cover(struct vc_buf *out, const struct vc_model *model,
                        const struct vc_predictions *predictions, size_t i)
{
	struct vc_buf set = {0};

	vc_buf_char(out, '\t');
	if (!predictions->classes) {
		vc_buf_number(out, predictions->values[i] - model->cover.radius);
		vc_buf_char(out, '\t');
		vc_buf_number(out, predictions->values[i] + model->cover.radius);
		return;
	}
	for (uint32_t c = 0; c < predictions->classes; c++) {
		if (!vc_cover_holds(model, predictions, i, c))
			continue;
		vc_buf_text(&set, set.length ? "|" : "");
		vc_buf_text(&set, model->target.classes->items[c].text);
	}
	vc_write_cell(out, vc_span_of(vc_buf_string(&set)));
	out->failed |= set.failed;
	vc_buf_free(&set);
}

void vc_write_answer(struct vc_buf *out, const struct vc_model *model,
                     const struct vc_predictions *predictions, size_t i)
{
	if (model->cover.present)
		write_cover(out, model, predictions, i);
	vc_buf_char(out, '\t');
	if (predictions->labels)
		vc_write_cell(out, model->target.classes->items[predictions->labels[i]]);
	else
		vc_buf_number(out, predictions->values[i]);
}
