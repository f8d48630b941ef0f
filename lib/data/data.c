#include "data/data.h"
#include "parse/spelling.h"
#include <stdlib.h>
#include <string.h>

/* NULL if `all` is, or if the arena fails. */
static void *pick_items(struct vc_data *out, const void *all, size_t size, const uint32_t *which)
{
	char *picked = all ? vc_arena_take(&out->arena, out->n, size) : NULL;

	for (size_t i = 0; picked && i < out->n; i++)
		memcpy(picked + i * size, (const char *)all + which[i] * size, size);
	return picked;
}

static int pick_groups(struct vc_data *out, const struct vc_data *data, const uint32_t *which,
                       struct vc_err *err)
{
	uint32_t *groups, *numbers; /* from 1, so that 0 is a group that has not appeared */

	if (!VC_TAKE(&out->arena, groups, out->n) || !VC_NEW(numbers, data->group_count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < out->n; i++) {
		uint32_t *number = &numbers[data->groups[which[i]]];

		if (!*number)
			*number = (uint32_t)++out->group_count;
		groups[i] = *number - 1;
	}
	free(numbers);
	out->groups = groups;
	return 0;
}

static int pick_rows(struct vc_data *out, const struct vc_data *data, const uint32_t *which,
                     struct vc_err *err)
{
	struct vc_column *x;

	out->labels = pick_items(out, data->labels, sizeof *data->labels, which);
	out->y = pick_items(out, data->y, sizeof *data->y, which);
	out->weights = pick_items(out, data->weights, sizeof *data->weights, which);
	out->times = pick_items(out, data->times, sizeof *data->times, which);
	out->lines = pick_items(out, data->lines, sizeof *data->lines, which);
	out->files = pick_items(out, data->files, sizeof *data->files, which);
	if (!VC_TAKE(&out->arena, x, data->d) || out->arena.failed)
		return vc_fail_memory(err);
	out->x = x;
	for (size_t j = 0; j < data->d; j++)
		if (vc_column_pick(&x[j], &data->x[j], which, out->n, &out->arena, err) < 0)
			return -1;
	return data->groups ? pick_groups(out, data, which, err) : 0;
}

int vc_data_pick(struct vc_data *out, const struct vc_data *data, const uint32_t *which,
                 size_t count, struct vc_err *err)
{
	*out = (struct vc_data){.n = count,
	                        .d = data->d,
	                        .all_count = data->all_count,
	                        .all_names = data->all_names,
	                        .target = data->target,
	                        .columns = data->columns,
	                        .file_names = data->file_names};
	if (pick_rows(out, data, which, err) == 0)
		return 0;
	vc_data_free(out);
	return -1;
}

int vc_fail_missing_label(const struct vc_data *data, size_t row, size_t count, struct vc_err *err)
{
	const struct vc_place place = vc_data_place(data, row, data->target.name);

	if (count == 1)
		return vc_fail_at(
		        err, place,
		        "the label is missing; remove the row, or name the label with -y");
	return vc_fail_at(err, place,
	                  "the label is missing (empty, NA or the like) in %zu of %zu rows; remove "
	                  "them, or name the label with -y",
	                  count, data->n);
}

uint32_t vc_class_find(const struct vc_target *target, struct vc_span label)
{
	double wanted, value;

	if (!target->classes)
		return VC_NONE;
	uint32_t found = vc_dict_find(target->classes, label);

	if (found == VC_NONE && label.length > 1 && label.text[label.length - 1] == '.')
		found = vc_dict_find(target->classes,
		                     (struct vc_span){label.text, label.length - 1});
	if (found != VC_NONE || !vc_class_number(&wanted, label))
		return found;
	for (uint32_t c = 0; c < target->classes->count; c++) {
		if (!vc_class_number(&value, target->classes->items[c]))
			return VC_NONE;
		if (value == wanted && found == VC_NONE)
			found = c;
	}
	return found;
}

void vc_data_free(struct vc_data *data)
{
	if (data->held)
		vc_data_free(data->held);
	if (data->all)
		vc_data_free(data->all);
	for (size_t i = 0; i < data->dict_count; i++)
		vc_dict_free(&data->dicts[i]);
	free(data->dicts);
	vc_arena_free(&data->arena);
	*data = (struct vc_data){0};
}
