/* The form of linear machines: each is bias + w.x. */
#include "model/machines.h"
#include <string.h>

/* A key without weight adds nothing to any sum, so it is left out. */
static struct vc_stored_features choose_features(struct vc_encoder *encoder)
{
	const struct vc_model *model = encoder->model;
	struct vc_stored_features features = {
	        .count = vc_feature_count(model->inputs, model->input_count)};

	for (size_t j = 0; j < model->input_count; j++)
		features.dense += model->inputs[j].type != VC_SPARSE;
	const size_t sparse = features.count - features.dense;

	if (!sparse || !VC_TAKE(&encoder->arena, features.gathered, features.count) ||
	    !VC_TAKE(&encoder->arena, features.kept, sparse))
		return features;
	for (size_t m = 0; m < model->machine_count; m++)
		for (size_t j = 0; j < sparse; j++)
			features.kept[j] |= model->machines[m].w[features.dense + j] != 0;
	return features;
}

static void put_linear(struct vc_encoder *encoder)
{
	const struct vc_model *model = encoder->model;
	const struct vc_stored_features features = choose_features(encoder);
	const bool *kept = features.kept;

	for (size_t j = 0; j < model->input_count; j++) {
		vc_encode_input(encoder, &model->inputs[j], kept);
		if (kept && model->inputs[j].type == VC_SPARSE)
			kept += model->inputs[j].levels->count;
	}
	vc_encode_machines(encoder, &features);
	if (model->means && features.dense) {
		vc_encode_tag(encoder, "+means");
		vc_pack_reals(&encoder->packer, model->means, features.dense);
		vc_pack_finish(&encoder->packer);
	}
	if (model->spread) {
		vc_encode_tag(encoder, "+spread");
		vc_encode_features(encoder, &features, model->spread);
		vc_pack_finish(&encoder->packer);
	}
}

/* A list that may be absent. */
static int read_list(struct vc_decoder *decoder, double **list, const char *tag, size_t count,
                     struct vc_err *err)
{
	if (!vc_decode_has(decoder, tag))
		return 0;
	if (VC_TAKE(&decoder->model->arena, *list, count))
		vc_unpack_reals(vc_decode_open(decoder, tag), *list, count);
	return vc_decode_close(decoder, tag, err);
}

static int read_linear(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	double *means = NULL;

	if (vc_decode_machines(decoder, err) < 0)
		return -1;
	if (read_list(decoder, &means, "+means", decoder->dense, err) < 0)
		return -1;
	model->means = means;
	return read_list(decoder, &model->spread, "+spread", decoder->features, err);
}

static int open_linear(struct vc_prepared_model *prepared, struct vc_err *err)
{
	const struct vc_model *model = prepared->model;

	(void)err;
	for (size_t j = 0; j < model->input_count; j++)
		prepared->gathers |= model->inputs[j].type == VC_SPARSE;
	prepared->block_rows =
	        prepared->gathers
	                ? vc_machine_block_rows(model, 8)
	                : vc_max_size(16, vc_min_size(512, 4096 / model->machine_count / 8 * 8));
	prepared->scratch_bytes = model->machine_count * sizeof(double) *
	                          (prepared->gathers ? 1 : 1 + prepared->block_rows);
	return 0;
}

/* A column at a time, which adds in the same order as vc_rows_dot. A missing number counts as 0. */
static void sum_columns(double *restrict sums, const struct vc_model *model,
                        const struct vc_row_block *block)
{
	const size_t n = block->out.n;

	memset(sums, 0, model->machine_count * n * sizeof *sums);
	for (size_t j = 0; j < model->input_count; j++) {
		const double *restrict values = block->x[j].values + block->first;

		for (size_t m = 0; m < model->machine_count; m++) {
			const double w = model->machines[m].w[j];

			if (block->x[j].missing)
				for (size_t i = 0; i < n; i++)
					sums[m * n + i] += isnan(values[i]) ? 0 : w * values[i];
			else
				for (size_t i = 0; i < n; i++)
					sums[m * n + i] += w * values[i];
		}
	}
}

static int predict_linear(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                          struct vc_err *err)
{
	const struct vc_model *model = prepared->model;
	double *f = block->scratch, *sums = f + model->machine_count;

	if (!prepared->gathers)
		sum_columns(sums, model, block);
	for (size_t i = 0; i < block->out.n; i++) {
		for (size_t m = 0; m < model->machine_count; m++)
			f[m] = model->machines[m].bias +
			       (prepared->gathers
			                ? vc_rows_dot(&block->rows, i, model->machines[m].w)
			                : sums[m * block->out.n + i]);
		if (vc_decide_in_block(block, i, model, f, err) < 0)
			return -1;
	}
	return 0;
}

const struct vc_form_ops vc_linear_form = {
        .name = "linear",
        .noun = "a linear model",
        .parts = VC_PARTS_WEIGHTS,
        .tags = (const char *const[]){VC_MACHINE_TAGS, "+means", "+spread", NULL},
        .encode = put_linear,
        .decode = read_linear,
        .open = open_linear,
        .predict = predict_linear,
};
