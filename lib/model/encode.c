/* Writing the sections that every model cell has. */
#include "base/sort.h"
#include "model/cell.h"
#include "model/form.h"
#include "model/training.h"
#include <stdlib.h>
#include <string.h>

void vc_encode_tag(struct vc_encoder *encoder, const char *tag)
{
	vc_buf_char(encoder->out, ':');
	vc_buf_text(encoder->out, tag);
	vc_buf_char(encoder->out, '=');
}

void vc_encode_word(struct vc_encoder *encoder, const char *tag, const char *word)
{
	vc_encode_tag(encoder, tag);
	vc_cell_name(encoder->out, vc_span_of(word));
}

/* A name, then those of its levels that are `kept`. */
static void put_names(struct vc_encoder *encoder, const char *tag, const char *name,
                      const struct vc_dict *levels, const bool *kept)
{
	vc_encode_word(encoder, tag, name ? name : "");
	for (size_t i = 0; levels && i < levels->count; i++) {
		if (kept && !kept[i])
			continue;
		vc_buf_char(encoder->out, '/');
		vc_cell_name(encoder->out, levels->items[i]);
	}
}

static bool is_large(const struct vc_column *input, const struct vc_training_summary *summary)
{
	for (size_t i = 0; summary && input->type == VC_NUMBER && i < summary->count; i++)
		if (fabs(input->values[summary->rows[i]]) > 1)
			return true;
	return !summary && input->above_one;
}

static bool has_fractions(const struct vc_column *input, const struct vc_training_summary *summary)
{
	for (size_t i = 0; input->type != VC_TEXT && i < summary->count; i++) {
		const size_t row = summary->rows[i];
		const size_t first = input->type == VC_SPARSE ? input->starts[row] : row;
		const size_t end = input->type == VC_SPARSE ? input->starts[row + 1] : row + 1;

		for (size_t p = first; p < end; p++)
			if (islessgreater(input->values[p], floor(input->values[p])))
				return true;
	}
	return false;
}

void vc_encode_input(struct vc_encoder *encoder, const struct vc_column *input, const bool *kept)
{
	const struct vc_training_summary *summary = encoder->model->summary;

	put_names(encoder, vc_cell_types[input->type], input->name,
	          vc_is_ordered(input) ? NULL : input->levels, kept);
	if (input->format)
		vc_encode_word(encoder, "habits", input->format);
	if (encoder->blanks && encoder->large) {
		encoder->blanks[encoder->input_count] = input->missing > 0;
		encoder->large[encoder->input_count++] = is_large(input, summary);
	}
	if (!summary || encoder->arena.failed)
		return;
	encoder->has_fractions = encoder->has_fractions || has_fractions(input, summary);
	for (enum vc_hash_kind kind = 0; kind < VC_HASH_KINDS; kind++)
		vc_hash_column(encoder->hashes[kind], kind, input, kept, summary->rows,
		               summary->count);
}

static void put_target(struct vc_encoder *encoder)
{
	const struct vc_target *target = &encoder->model->target;

	put_names(encoder, "target", target->name, target->classes, NULL);
	if (target->format)
		vc_encode_word(encoder, "label", target->format);
	if (target->classes) {
		vc_encode_tag(encoder, "positive");
		vc_buf_size(encoder->out, target->positive);
	}
}

static void put_decisions(struct vc_encoder *encoder)
{
	const struct vc_model *model = encoder->model;

	if (model->cut.present) {
		vc_encode_tag(encoder, "cut");
		vc_pack_count(&encoder->packer, model->cut.positive);
		vc_pack_real(&encoder->packer, model->cut.at);
		vc_pack_finish(&encoder->packer);
	}
	if (model->cover.present) {
		vc_encode_tag(encoder, "cover");
		vc_pack_real(&encoder->packer, model->cover.radius);
		vc_pack_finish(&encoder->packer);
	}
}

static void put_flags(struct vc_encoder *encoder, const char *tag, const bool *flags)
{
	vc_encode_tag(encoder, tag);
	for (size_t j = 0, next = 0; j < encoder->input_count; j++) {
		if (flags[j]) {
			vc_pack_count(&encoder->packer, j - next);
			next = j + 1;
		}
	}
	vc_pack_finish(&encoder->packer);
}

static void put_hashes(struct vc_encoder *encoder, enum vc_hash_kind kind, const uint32_t *hashes,
                       size_t count)
{
	vc_encode_tag(encoder, kind == VC_EXACT_HASH ? "+rows" : "+rough");
	vc_pack_count(&encoder->packer, count);
	for (size_t i = 0; i < count; i++)
		vc_pack_count(&encoder->packer, hashes[i] - (i ? hashes[i - 1] : 0));
	vc_pack_finish(&encoder->packer);
}

static void put_sample(struct vc_encoder *encoder, enum vc_hash_kind kind)
{
	const struct vc_training_summary *summary = encoder->model->summary;
	uint32_t *stored;

	if (!VC_TAKE(&encoder->arena, stored, summary->count))
		return;
	vc_hash_target(encoder->hashes[kind], kind, summary->data->labels, summary->data->y,
	               summary->rows, summary->count);
	for (size_t i = 0; i < summary->count; i++)
		stored[i] = vc_stored_hash(encoder->hashes[kind][i]);
	qsort(stored, summary->count, sizeof *stored, vc_compare_u32);
	put_hashes(encoder, kind, stored, summary->count);
}

static void put_trained(struct vc_encoder *encoder)
{
	const struct vc_model *model = encoder->model;

	for (enum vc_hash_kind kind = 0; kind < VC_HASH_KINDS && !encoder->arena.failed; kind++) {
		if (model->summary && (kind == VC_EXACT_HASH || encoder->has_fractions))
			put_sample(encoder, kind);
		else if (model->trained[kind].count)
			put_hashes(encoder, kind, model->trained[kind].hashes,
			           model->trained[kind].count);
	}
}

int vc_model_encode(struct vc_buf *out, const struct vc_model *model, const struct vc_run *run,
                    struct vc_err *err)
{
	struct vc_encoder encoder = {.model = model, .out = out, .packer.out = out};
	const size_t start = out->length;

	vc_progress(run, "writing a model", -1);
	vc_buf_printf(out, VC_CELL_MAGIC "%d", VC_CELL_VERSION);
	vc_encode_word(&encoder, "form", model->ops->name);
	put_target(&encoder);
	VC_TAKE(&encoder.arena, encoder.blanks, model->input_count);
	VC_TAKE(&encoder.arena, encoder.large, model->input_count);
	for (enum vc_hash_kind kind = 0; model->summary && kind < VC_HASH_KINDS; kind++)
		VC_TAKE(&encoder.arena, encoder.hashes[kind], model->summary->count);
	model->ops->encode(&encoder);
	put_decisions(&encoder);
	if (model->ops->takes_missing && model->knows_blanks)
		put_flags(&encoder, "+blanks", encoder.blanks);
	if (encoder.input_count && memchr(encoder.large, true, encoder.input_count))
		put_flags(&encoder, "+large", encoder.large);
	put_trained(&encoder);
	if (model->has_gain) {
		vc_encode_tag(&encoder, "+gain");
		vc_pack_reals(&encoder.packer, model->gain, VC_GAIN_POINTS);
		vc_pack_finish(&encoder.packer);
	}
	const bool failed = encoder.arena.failed || out->failed;

	vc_arena_free(&encoder.arena);
	if (failed)
		return vc_fail_memory(err);
	if (encoder.packer.not_finite)
		return vc_fail(
		        err, VC_EDATA,
		        "a number in the model overflows; scale the columns with feature-code");
	vc_cell_seal(out, start);
	return vc_buf_check(out, err);
}
