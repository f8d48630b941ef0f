#include "model/form.h"
#include <stdlib.h>

const struct vc_form_ops *const vc_forms[] = {
        [VC_TREE] = &vc_tree_form,
        [VC_LINEAR] = &vc_linear_form,
        [VC_EXPANSION] = &vc_expansion_form,
        NULL,
};

void vc_model_start(struct vc_model *model, enum vc_form form, const struct vc_data *data)
{
	*model = (struct vc_model){
	        .ops = vc_forms[form],
	        .inputs = data->x,
	        .input_count = data->d,
	        .target = data->target,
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

bool vc_model_has_weights(const struct vc_model *model)
{
	return model->ops->parts == VC_PARTS_WEIGHTS;
}

const struct vc_kernel *vc_model_kernel(const struct vc_model *model)
{
	return model->ops->parts == VC_PARTS_KERNEL ? &model->kernel : NULL;
}

bool vc_model_takes_missing(const struct vc_model *model)
{
	return model->ops->takes_missing;
}

const char *vc_model_noun(const struct vc_model *model)
{
	return model->ops->noun;
}
