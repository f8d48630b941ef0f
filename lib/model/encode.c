/* Writing the sections that every model cell has. */
#include "model/cell.h"
#include "model/form.h"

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

void vc_encode_input(struct vc_encoder *encoder, const struct vc_column *input, const bool *kept)
{
	put_names(encoder, vc_cell_types[input->type], input->name,
	          vc_is_ordered(input) ? NULL : input->levels, kept);
	if (input->habits)
		vc_encode_word(encoder, "habits", input->habits);
}

static void put_target(struct vc_encoder *encoder)
{
	const struct vc_target *target = &encoder->model->target;

	put_names(encoder, "target", target->name, target->classes, NULL);
	if (target->classes) {
		vc_encode_tag(encoder, "positive");
		vc_buf_size(encoder->out, target->positive);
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
	model->ops->encode(&encoder);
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
