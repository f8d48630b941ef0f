#include "model/machines.h"

static const char *const rules[] = {"vote", "largest", "value", "softmax",
                                    NULL}; /* by enum vc_rule */

void vc_encode_features(struct vc_encoder *encoder, const struct vc_stored_features *features,
                        const double *values)
{
	size_t count = 0;

	if (!features->kept) {
		vc_pack_reals(&encoder->packer, values, features->count);
		return;
	}
	for (size_t j = 0; j < features->count; j++) {
		features->gathered[count] = values[j];
		count += j < features->dense || features->kept[j - features->dense];
	}
	vc_pack_reals(&encoder->packer, features->gathered, count);
}

/* Indices mostly rise in small steps: a step up is even, and a step down is odd. */
static void put_step(struct vc_packer *packer, uint32_t from, uint32_t to)
{
	vc_pack_count(packer, to >= from ? 2 * (size_t)(to - from) : 2 * (size_t)(from - to) - 1);
}

static void put_machine(struct vc_encoder *encoder, const struct vc_stored_features *features,
                        const struct vc_machine *machine)
{
	const struct vc_model *model = encoder->model;
	struct vc_packer *packer = &encoder->packer;
	struct vc_term last = {0};

	if (model->rule != VC_VALUE)
		vc_pack_count(packer, machine->positive);
	if (model->rule == VC_VOTE)
		vc_pack_count(packer, machine->negative);
	vc_pack_real(packer, machine->bias);
	if (features)
		vc_encode_features(encoder, features, machine->w);
	vc_pack_count(packer, machine->term_count);
	for (size_t t = 0; t < machine->term_count; t++) {
		const struct vc_term *term = &machine->terms[t];

		if (!features)
			put_step(packer, last.vector, term->vector);
		put_step(packer, last.row, term->row);
		vc_pack_real(packer, term->coef);
		vc_pack_real(packer, term->slack);
		last = *term;
	}
}

void vc_encode_machines(struct vc_encoder *encoder, const struct vc_stored_features *features)
{
	const struct vc_model *model = encoder->model;

	vc_encode_word(encoder, "rule", rules[model->rule]);
	vc_encode_tag(encoder, "machines");
	vc_pack_count(&encoder->packer, model->machine_count);
	for (size_t m = 0; m < model->machine_count; m++)
		put_machine(encoder, features, &model->machines[m]);
	vc_pack_finish(&encoder->packer);
	if (model->calibrated) {
		vc_encode_tag(encoder, "calibration");
		for (size_t m = 0; m < model->machine_count; m++) {
			vc_pack_real(&encoder->packer, model->machines[m].slope);
			vc_pack_real(&encoder->packer, model->machines[m].shift);
		}
		vc_pack_finish(&encoder->packer);
	}
	if (model->has_margins)
		vc_encode_word(encoder, "+margins", "yes");
	if (model->places) {
		vc_encode_tag(encoder, "+places");
		vc_pack_count(&encoder->packer, model->place_count);
		for (size_t j = 0; j < model->input_count; j++)
			put_step(&encoder->packer, j ? model->places[j - 1] : 0, model->places[j]);
		vc_pack_finish(&encoder->packer);
	}
}

static uint32_t read_step(struct vc_unpacker *in, uint32_t from, size_t limit)
{
	const uint64_t step = vc_unpack_count(in, SIZE_MAX);
	const uint64_t to = step % 2 ? from - (step + 1) / 2 : from + step / 2;

	in->broken |= to >= limit;
	return (uint32_t)to;
}

static void read_machine(struct vc_decoder *decoder, struct vc_machine *machine)
{
	struct vc_model *model = decoder->model;
	struct vc_unpacker *in = &decoder->in;
	struct vc_term term = {0};

	if (model->rule != VC_VALUE)
		machine->positive = vc_unpack_index(in, decoder->classes);
	if (model->rule == VC_VOTE) {
		machine->negative = vc_unpack_index(in, decoder->classes);
		in->broken |= machine->negative == machine->positive;
	}
	machine->bias = vc_unpack_real(in);
	if (vc_model_has_weights(model) && VC_TAKE(&model->arena, machine->w, decoder->features))
		vc_unpack_reals(in, machine->w, decoder->features);
	machine->term_count = vc_unpack_length(in);
	if (!VC_TAKE(&model->arena, machine->terms, machine->term_count))
		return;
	for (size_t t = 0; t < machine->term_count && !in->broken; t++) {
		if (!machine->w)
			term.vector = read_step(in, term.vector, model->vectors.n);
		term.row = read_step(in, term.row, UINT32_MAX);
		term.coef = vc_unpack_real(in);
		term.slack = vc_unpack_real(in);
		machine->terms[t] = term;
	}
}

static bool suits_rule(size_t machines, enum vc_rule rule, size_t classes)
{
	if (rule == VC_VALUE)
		return machines == 1 && classes == 0;
	if (rule == VC_SOFTMAX)
		return machines > 0 && machines == (classes == 2 ? 1 : classes);
	return machines > 0 &&
	       machines <= (rule == VC_VOTE ? classes * (classes - 1) / 2 : classes);
}

static int read_machines(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	const int rule = vc_decode_word(decoder, "rule", rules, err);

	if (rule < 0)
		return -1;
	struct vc_unpacker *in = vc_decode_open(decoder, "machines");

	model->rule = (enum vc_rule)rule;
	model->machine_count = vc_unpack_length(in);
	in->broken |= !suits_rule(model->machine_count, model->rule, decoder->classes);
	VC_TAKE(&model->arena, model->machines, model->machine_count);
	for (size_t m = 0; m < model->machine_count && !in->broken && !model->arena.failed; m++)
		read_machine(decoder, &model->machines[m]);
	return vc_decode_close(decoder, "machines", err);
}

static int read_calibration(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	struct vc_unpacker *in = vc_decode_open(decoder, "calibration");

	model->calibrated = true;
	in->broken |= model->rule != VC_VOTE;
	for (size_t m = 0; m < model->machine_count; m++) {
		model->machines[m].slope = vc_unpack_real(in);
		model->machines[m].shift = vc_unpack_real(in);
	}
	return vc_decode_close(decoder, "calibration", err);
}

static int read_places(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	struct vc_unpacker *in = vc_decode_open(decoder, "+places");
	uint32_t *places;

	model->place_count = vc_unpack_count(in, VC_ROWS_MAX);
	model->places = VC_TAKE(&model->arena, places, model->input_count);
	for (size_t j = 0; places && j < model->input_count; j++)
		places[j] = read_step(in, j ? places[j - 1] : 0, model->place_count);
	return vc_decode_close(decoder, "+places", err);
}

int vc_decode_machines(struct vc_decoder *decoder, struct vc_err *err)
{
	decoder->model->has_margins = vc_decode_has(decoder, "+margins");
	if (read_machines(decoder, err) < 0)
		return -1;
	if (vc_decode_has(decoder, "+places") && read_places(decoder, err) < 0)
		return -1;
	return vc_decode_has(decoder, "calibration") ? read_calibration(decoder, err) : 0;
}

size_t vc_machine_block_rows(const struct vc_model *model, size_t least)
{
	const size_t rows = ((size_t)1 << 16) / (model->input_count + model->vectors.n + 1);

	return vc_max_size(least, vc_min_size(rows, 1024) / least * least);
}
