/* Which of the columns that could be inputs are, and what is kept of the others. */
#include "data/whole/column_typing.h"
#include "data/whole/warnings.h"
#include <math.h>

/* Of the columns that are left out, this many are named. */
enum { MOST_NOTES = 5 };

struct input_choice {
	struct vc_column column;
	const char *reason; /* to leave it out, or NULL */
	bool spurned, identifier;
};

static int judge_input(struct input_choice *choice, const struct vc_typing *typing, size_t index,
                       struct vc_err *err)
{
	const struct vc_data *data = typing->data;
	const bool after_index = index == 1 && typing->load->parts->layout.indexed;
	enum vc_numbering numbering;

	if (vc_type_input(&choice->column, &choice->spurned, typing, index, err) < 0)
		return -1;
	if (choice->spurned)
		choice->reason = "is text that is nearly all distinct";
	if (choice->spurned || typing->roles.of[index] & VC_ROLE_NAMED)
		return 0;
	if (vc_suspect_numbering(&numbering, &choice->column, data->n, after_index, err) < 0)
		return -1;
	if (choice->column.missing == data->n)
		choice->reason = "has no value";
	else if (numbering == VC_OLD_INDEX)
		choice->reason = "is an old row index";
	else if (vc_counts_rows(&choice->column, data->n, typing->load->total))
		choice->reason = "only counts the rows";
	else
		choice->identifier = numbering == VC_IDENTIFIER;
	return 0;
}

/* A learner needs some column, if only to find that it tells nothing. */
static void keep_one(struct input_choice *choices, const struct vc_typing *typing)
{
	struct input_choice *best = NULL;

	for (size_t j = 0; j < typing->load->width; j++) {
		if (!(typing->roles.of[j] & VC_ROLE_INPUT) || choices[j].spurned)
			continue;
		if (!choices[j].reason)
			return;
		if (!best || choices[j].column.missing <= best->column.missing)
			best = &choices[j];
	}
	if (best)
		best->reason = NULL;
}

static void tell_choices(const struct input_choice *choices, const struct vc_typing *typing)
{
	const struct vc_run *run = typing->load->run;
	const char *file = typing->data->file_names[0];
	size_t left_out = 0;

	for (size_t j = 0; j < typing->load->width; j++) {
		if (choices[j].identifier)
			vc_tell(run, VC_NOTE,
			        "%s: column '%.120s' looks like an identifier, but is an input; "
			        "leave it out with --ignore",
			        file, choices[j].column.name);
		if (choices[j].reason && ++left_out <= MOST_NOTES)
			vc_tell(run, VC_NOTE,
			        "%s: column '%.120s' %s, so it is left out; name it in -x to use "
			        "it",
			        file, choices[j].column.name, choices[j].reason);
	}
	if (left_out > MOST_NOTES)
		vc_tell(run, VC_NOTE, "%s: %zu more columns are left out", file,
		        left_out - MOST_NOTES);
}

/* Finish a column that is no input, without judging its cells. */
static int keep_unused(struct vc_column *column, const struct vc_typing *typing, size_t index,
                       struct vc_err *err)
{
	struct vc_data *data = typing->data;
	struct vc_load_slot *slot = &typing->load->slots[index];

	if (column->values || column->levels)
		return 0;
	if (slot->holding == VC_HOLD_VALUES) {
		column->type = slot->type;
		column->values = slot->values;
		for (size_t i = 0; slot->has_missing && i < data->n; i++)
			column->missing += isnan(slot->values[i]) != 0;
		return 0;
	}
	if (vc_levels_drop(&slot->levels, vc_is_missing_word, err) < 0)
		return -1;
	column->type = VC_TEXT;
	column->codes = slot->levels.codes;
	column->missing = slot->levels.missing;
	column->levels = &data->dicts[data->dict_count];
	data->dicts[data->dict_count++] = slot->levels.dict;
	slot->levels.dict = (struct vc_dict){0};
	return 0;
}

static int gather_unused(struct input_choice *choices, const struct vc_typing *typing,
                         struct vc_err *err)
{
	struct vc_data *data = typing->data;
	struct vc_column *unused;

	if (!VC_TAKE(&data->arena, unused, VC_UNUSED_MAX))
		return vc_fail_memory(err);
	data->unused = unused;
	for (size_t j = 0; j < typing->load->width && data->unused_count < VC_UNUSED_MAX; j++) {
		const enum vc_holding holding = typing->load->slots[j].holding;

		if (j == typing->roles.label || holding == VC_HOLD_NOTHING ||
		    holding == VC_HOLD_SPANS ||
		    (typing->roles.of[j] & VC_ROLE_INPUT && !choices[j].reason))
			continue;
		if (keep_unused(&choices[j].column, typing, j, err) < 0)
			return -1;
		unused[data->unused_count++] = choices[j].column;
	}
	return 0;
}

static int gather_inputs(const struct input_choice *choices, const struct vc_typing *typing,
                         struct vc_err *err)
{
	struct vc_data *data = typing->data;
	const struct vc_source *source = typing->load->source;
	const struct vc_span **cells = NULL;
	struct vc_column *x;

	if (!VC_TAKE(&data->arena, x, data->all_count) ||
	    ((source->keep_text || source->keep_sparse_text) &&
	     !VC_TAKE(&data->arena, cells, data->all_count)))
		return vc_fail_memory(err);
	data->cells = cells;
	data->x = x;
	for (size_t j = 0; j < typing->load->width; j++) {
		const struct vc_load_slot *slot = &typing->load->slots[j];

		if (!(typing->roles.of[j] & VC_ROLE_INPUT) || choices[j].reason)
			continue;
		if (cells && slot->keep && vc_keep_cells(&cells[data->d], data, slot, err) < 0)
			return -1;
		typing->index_of[data->d] = j;
		x[data->d++] = choices[j].column;
	}
	if (data->d)
		return 0;
	return vc_fail(err, VC_EDATA, "%s: no input column besides the label; %s",
	               data->file_names[0],
	               data->all_count ? "name one with -x"
	                               : "if the separator was missed, set --delimiter");
}

int vc_choose_inputs(const struct vc_typing *typing, const char *const *names, struct vc_err *err)
{
	struct input_choice *choices;

	if (!VC_TAKE(&typing->load->arena, choices, typing->load->width))
		return vc_fail_memory(err);
	for (size_t j = 0; j < typing->load->width; j++) {
		choices[j].column.name = names[j];
		if (typing->roles.of[j] & VC_ROLE_INPUT &&
		    judge_input(&choices[j], typing, j, err) < 0)
			return -1;
	}
	keep_one(choices, typing);
	tell_choices(choices, typing);
	if (gather_inputs(choices, typing, err) < 0)
		return -1;
	return gather_unused(choices, typing, err);
}
