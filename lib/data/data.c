#include "data/data.h"
#include "parse/spelling.h"
#include <stdlib.h>

static int pick_rows(struct vc_data *out, const struct vc_data *data, const uint32_t *which,
                     struct vc_err *err)
{
	struct vc_column *x;
	uint32_t *labels = NULL, *files = NULL;
	double *y = NULL;
	size_t *lines = NULL;

	if (!VC_TAKE(&out->arena, x, data->d) ||
	    (data->labels && !VC_TAKE(&out->arena, labels, out->n)) ||
	    (data->y && !VC_TAKE(&out->arena, y, out->n)) ||
	    (data->lines && !VC_TAKE(&out->arena, lines, out->n)) ||
	    (data->files && !VC_TAKE(&out->arena, files, out->n)))
		return vc_fail_memory(err);
	for (size_t i = 0; i < out->n; i++) {
		if (labels)
			labels[i] = data->labels[which[i]];
		if (y)
			y[i] = data->y[which[i]];
		if (lines)
			lines[i] = data->lines[which[i]];
		if (files)
			files[i] = data->files[which[i]];
	}
	out->x = x;
	out->labels = labels;
	out->y = y;
	out->lines = lines;
	out->files = files;
	for (size_t j = 0; j < data->d; j++)
		if (vc_column_pick(&x[j], &data->x[j], which, out->n, &out->arena, err) < 0)
			return -1;
	return 0;
}

int vc_data_pick(struct vc_data *out, const struct vc_data *data, const uint32_t *which,
                 size_t count, struct vc_err *err)
{
	*out = (struct vc_data){.n = count,
	                        .d = data->d,
	                        .all_count = data->all_count,
	                        .all_names = data->all_names,
	                        .target = data->target,
	                        .file_names = data->file_names};
	if (pick_rows(out, data, which, err) == 0)
		return 0;
	vc_data_free(out);
	return -1;
}

uint32_t vc_class_find(const struct vc_target *target, struct vc_span label)
{
	double wanted, value;

	if (!target->classes)
		return VC_NONE;
	const uint32_t exact = vc_dict_find(target->classes, label);

	if (exact != VC_NONE || !vc_class_number(&wanted, label))
		return exact;
	for (uint32_t c = 0; c < target->classes->count; c++)
		if (vc_class_number(&value, target->classes->items[c]) && value == wanted)
			return c;
	return VC_NONE;
}

void vc_data_free(struct vc_data *data)
{
	for (size_t i = 0; i < data->dict_count; i++)
		vc_dict_free(&data->dicts[i]);
	free(data->dicts);
	vc_arena_free(&data->arena);
	*data = (struct vc_data){0};
}
