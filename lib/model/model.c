#include "model/model.h"
#include <stdlib.h>

void vc_model_start(struct vc_model *model, enum vc_form form, const struct vc_data *data)
{
	*model = (struct vc_model){
	        .form = form,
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
