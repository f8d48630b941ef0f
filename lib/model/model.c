#include "model/form.h"
#include <stdlib.h>
#include <string.h>

void vc_model_start(struct vc_model *model, enum vc_form form, const struct vc_data *data)
{
	*model = (struct vc_model){
	        .ops = vc_forms[form],
	        .inputs = data->x,
	        .input_count = data->d,
	        .target = data->target,
	        .knows_blanks = true,
	        .rule = data->target.classes ? VC_VOTE : VC_VALUE,
	};
}

void vc_model_free(struct vc_model *model)
{
	for (size_t i = 0; i < model->dict_count; i++)
		vc_dict_free(&model->dicts[i]);
	free(model->dicts);
	vc_rows_free(&model->vectors);
	vc_arena_free(&model->arena);
	*model = (struct vc_model){0};
}

const struct vc_tree *vc_model_tree(const struct vc_model *model)
{
	return model->ops->parts == VC_PARTS_TREE ? &model->tree : NULL;
}

const struct vc_forest *vc_model_forest(const struct vc_model *model)
{
	return model->ops->parts == VC_PARTS_FOREST ? &model->forest : NULL;
}

bool vc_model_has_weights(const struct vc_model *model)
{
	return model->ops->parts == VC_PARTS_WEIGHTS;
}

const struct vc_kernel *vc_model_kernel(const struct vc_model *model)
{
	return model->ops->parts == VC_PARTS_KERNEL ? &model->kernel : NULL;
}

bool vc_model_is_linear(const struct vc_model *model)
{
	return vc_model_kernel(model) ? model->kernel.kind == VC_KERNEL_LINEAR
	                              : vc_model_has_weights(model);
}

void vc_machine_weights(double *w, const struct vc_model *model, size_t m)
{
	const size_t features = vc_feature_count(model->inputs, model->input_count);
	const struct vc_machine *machine = &model->machines[m];
	const struct vc_rows *vectors = &model->vectors;

	if (vc_model_has_weights(model)) {
		memcpy(w, machine->w, features * sizeof *w);
		return;
	}
	memset(w, 0, features * sizeof *w);
	for (size_t t = 0; t < machine->term_count; t++) {
		const size_t v = machine->terms[t].vector;
		const double coef = machine->terms[t].coef;

		for (size_t j = 0; j < vectors->dense; j++)
			w[j] += coef * vectors->x[v * vectors->dense + j];
		if (vectors->starts)
			for (size_t p = vectors->starts[v]; p < vectors->starts[v + 1]; p++)
				w[vectors->dense + vectors->keys[p]] += coef * vectors->values[p];
	}
}

bool vc_model_has_probabilities(const struct vc_model *model)
{
	return model->target.classes &&
	       (vc_model_tree(model) || model->calibrated || model->rule == VC_SOFTMAX);
}

bool vc_model_takes_missing(const struct vc_model *model)
{
	return model->ops->takes_missing;
}

const char *vc_model_noun(const struct vc_model *model)
{
	return model->ops->noun;
}
