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

void vc_encode_input(struct vc_encoder *encoder, const struct vc_column *input, const bool *kept)
{
	put_names(encoder, vc_cell_types[input->type], input->name,
	          vc_is_ordered(input) ? NULL : input->levels, kept);
	if (input->format)
		vc_encode_word(encoder, "habits", input->format);
	if (encoder->blanks && encoder->large) {
		encoder->blanks[encoder->input_count] = input->missing > 0;
		encoder->large[encoder->input_count++] = is_large(input, encoder->model->summary);
	}
	if (encoder->hashes)
		vc_hash_column(encoder->hashes, input, kept, encoder->model->summary->rows,
		               encoder->model->summary->count);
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

static void put_hashes(struct vc_encoder *encoder, const uint32_t *hashes, size_t count)
{
	vc_encode_tag(encoder, "+rows");
	vc_pack_count(&encoder->packer, count);
	for (size_t i = 0; i < count; i++)
		vc_pack_count(&encoder->packer, hashes[i] - (i ? hashes[i - 1] : 0));
	vc_pack_finish(&encoder->packer);
}

static void put_sample(struct vc_encoder *encoder)
{
	const struct vc_training_summary *summary = encoder->model->summary;
	uint32_t *stored;

	if (!VC_TAKE(&encoder->arena, stored, summary->count))
		return;
	vc_hash_target(encoder->hashes, summary->data->labels, summary->data->y, summary->rows,
	               summary->count);
	for (size_t i = 0; i < summary->count; i++)
		stored[i] = vc_stored_hash(encoder->hashes[i]);
	qsort(stored, summary->count, sizeof *stored, vc_compare_u32);
	put_hashes(encoder, stored, summary->count);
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
	if (model->summary)
		VC_TAKE(&encoder.arena, encoder.hashes, model->summary->count);
	model->ops->encode(&encoder);
	put_decisions(&encoder);
	if (model->ops->takes_missing && model->knows_blanks)
		put_flags(&encoder, "+blanks", encoder.blanks);
	if (encoder.input_count && memchr(encoder.large, true, encoder.input_count))
		put_flags(&encoder, "+large", encoder.large);
	if (encoder.hashes)
		put_sample(&encoder);
	else if (model->hash_count)
		put_hashes(&encoder, model->row_hashes, model->hash_count);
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
