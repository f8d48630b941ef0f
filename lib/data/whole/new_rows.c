/* The held rows of a table. They are loaded after the others are typed, and read as a model would
 * read new rows, so that nothing is learnt from them. */
#include "data/marks.h"
#include "data/whole/column_typing.h"
#include <math.h>
#include <stdlib.h>

static struct vc_matcher matcher_for(struct vc_data *out, const struct vc_load *load)
{
	return (struct vc_matcher){.source = load->source,
	                           .run = load->run,
	                           .layout = &load->parts->layout,
	                           .arena = &out->arena};
}

int vc_type_marks(struct vc_data *out, const struct vc_typing *typing, struct vc_err *err)
{
	struct vc_matcher matcher = matcher_for(out, typing->load);
	struct vc_row_marks marks = {0};
	struct vc_dict groups = {0};
	int status = 0;

	for (enum vc_row_role role = VC_GROUP; status == 0 && role < VC_ROW_ROLES; role++) {
		const uint32_t index = typing->roles.rows.column[role];

		if (index == VC_NONE)
			continue;
		const struct vc_cells cells = vc_slot_cells(typing, index);

		status = vc_read_marks(&marks, role, &matcher, &typing->readings[index].format,
		                       &cells, &groups, err);
	}
	out->groups = marks.groups;
	out->group_count = groups.count;
	out->times = marks.times;
	for (size_t i = 0; status == 0 && marks.weights && i < out->n; i++)
		if (marks.weights[i] != 1)
			out->weights = marks.weights;
	vc_dict_free(&groups);
	return status;
}

static void hold_like(const struct vc_typing *typing, size_t index)
{
	struct vc_load_slot *slot = &typing->load->slots[index];

	slot->type = typing->readings[index].format.type;
	slot->holding = typing->readings[index].as_sampled ? VC_HOLD_VALUES : VC_HOLD_SPANS;
}

static void choose_slots(const struct vc_typing *typing)
{
	struct vc_load_slot *slots = typing->load->slots;

	vc_load_clear(typing->load);
	for (size_t j = 0; j < typing->data->d; j++) {
		hold_like(typing, typing->index_of[j]);
		slots[typing->index_of[j]].keep = vc_keeps_cells(typing, typing->index_of[j]);
	}
	hold_like(typing, typing->roles.label);
	if (typing->labels == VC_AS_WRITTEN)
		slots[typing->roles.label].holding = VC_HOLD_LEVELS;
	for (size_t role = 0; role < VC_ROW_ROLES; role++)
		if (typing->roles.rows.column[role] != VC_NONE)
			slots[typing->roles.rows.column[role]].holding = VC_HOLD_SPANS;
}

static int match_spans(struct vc_column *column, struct vc_data *out,
                       const struct vc_typing *typing, size_t index, struct vc_column like,
                       struct vc_err *err)
{
	const struct vc_cells cells = vc_slot_cells(typing, index);
	struct vc_matcher matcher = matcher_for(out, typing->load);
	struct vc_column_format format = typing->readings[index].format;

	/* A filter reads the other rows along with these, and must read them as before. */
	format.settled = true;
	format.assumed = false;
	for (size_t i = 0; like.type == VC_NUMBER && like.values && i < typing->data->n; i++)
		like.above_one |= fabs(like.values[i]) > 1;
	like.above_one |= like.type == VC_DATE;
	return vc_match_column(column, &matcher, &format, &cells, &like, err);
}

static int read_like(struct vc_column *column, struct vc_data *out, const struct vc_typing *typing,
                     size_t index, const struct vc_column *like, struct vc_err *err)
{
	const struct vc_load_slot *slot = &typing->load->slots[index];

	if (slot->holding == VC_HOLD_SPANS)
		return match_spans(column, out, typing, index, *like, err);
	*column = *like;
	column->values = slot->values;
	column->missing = 0;
	for (size_t i = 0; slot->has_missing && i < out->n; i++)
		column->missing += isnan(slot->values[i]) != 0;
	return 0;
}

static int read_inputs(struct vc_data *out, const struct vc_typing *typing, struct vc_err *err)
{
	const struct vc_data *data = typing->data;
	const struct vc_span **cells = NULL;
	struct vc_column *x;

	if (!VC_TAKE(&out->arena, x, data->d) ||
	    (data->cells && !VC_TAKE(&out->arena, cells, data->d)))
		return vc_fail_memory(err);
	out->x = x;
	out->cells = cells;
	for (size_t j = 0; j < data->d; j++) {
		const struct vc_load_slot *slot = &typing->load->slots[typing->index_of[j]];

		if (read_like(&x[j], out, typing, typing->index_of[j], &data->x[j], err) < 0)
			return -1;
		if (cells && slot->keep && vc_keep_cells(&cells[j], out, slot, err) < 0)
			return -1;
	}
	return 0;
}

static bool has_only_numbers(const struct vc_dict *classes)
{
	double value;

	for (size_t c = 0; c < classes->count; c++)
		if (!vc_read_number(&value, classes->items[c], VC_DECIMAL_POINT) &&
		    !vc_read_number(&value, classes->items[c], VC_DECIMAL_COMMA))
			return false;
	return true;
}

static int read_classes(struct vc_data *out, const struct vc_typing *typing, struct vc_err *err)
{
	const struct vc_target *target = &out->target;
	const struct vc_cells cells = vc_slot_cells(typing, typing->roles.label);
	const struct vc_column like = {
	        .type = VC_TEXT, .levels = target->classes, .format = target->format};
	const bool numeric = has_only_numbers(target->classes);
	struct vc_column column;
	uint32_t *labels;

	if (match_spans(&column, out, typing, typing->roles.label, like, err) < 0)
		return -1;
	if (!VC_TAKE(&out->arena, labels, out->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < out->n; i++) {
		const struct vc_span cell = vc_cell_at(&cells, i);

		labels[i] = column.codes[i];
		if (labels[i] == VC_UNSEEN)
			labels[i] = numeric && vc_is_placeholder(cell)
			                    ? VC_MISSING
			                    : (uint32_t)vc_min_size(vc_class_find(target, cell),
			                                            VC_UNSEEN);
	}
	out->labels = labels;
	return 0;
}

/* A filter copies labels, so each spelling stays. */
static int copy_labels(struct vc_data *out, const struct vc_typing *typing, struct vc_err *err)
{
	const struct vc_dict *classes = typing->data->target.classes;
	struct vc_levels *levels = &typing->load->slots[typing->roles.label].levels;

	if (!typing->blank_only_label && vc_levels_drop(levels, vc_is_missing_word, err) < 0)
		return -1;
	if (typing->load->source->merge_case && vc_levels_adopt_case(levels, classes, err) < 0)
		return -1;
	if (!VC_NEW(out->dicts, 1))
		return vc_fail_memory(err);
	out->labels = levels->codes;
	return vc_keep_levels(&out->target.classes, out, levels, true, err);
}

static int read_labels(struct vc_data *out, const struct vc_typing *typing, struct vc_err *err)
{
	const struct vc_column like = {.type = VC_NUMBER, .format = out->target.format};
	struct vc_column column;

	if (typing->labels == VC_AS_WRITTEN)
		return copy_labels(out, typing, err);
	if (typing->labels == VC_CLASSIFY)
		return read_classes(out, typing, err);
	if (read_like(&column, out, typing, typing->roles.label, &like, err) < 0)
		return -1;
	out->y = column.values;
	return 0;
}

int vc_read_new_rows(struct vc_data *out, const struct vc_typing *typing, const bool *rows,
                     struct vc_err *err)
{
	const struct vc_data *data = typing->data;
	struct vc_load *load = typing->load;

	*out = (struct vc_data){.d = data->d,
	                        .all_count = data->all_count,
	                        .all_names = data->all_names,
	                        .target = data->target,
	                        .comma_labels = data->comma_labels,
	                        .columns = data->columns,
	                        .file_names = data->file_names};
	choose_slots(typing);
	if (vc_load_rows(load, (struct vc_load_plan){.rows = rows, .as_new = true}, &out->arena,
	                 err) < 0)
		return -1;
	out->n = load->n;
	out->lines = load->lines;
	out->files = load->files;
	if (read_inputs(out, typing, err) < 0)
		return -1;
	if (vc_type_marks(out, typing, err) < 0)
		return -1;
	return read_labels(out, typing, err);
}
