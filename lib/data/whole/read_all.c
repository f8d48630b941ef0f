/* Reading a whole table: choose the rows and the columns, load them, type them. */
#include "data/whole/read_all.h"
#include "data/marks.h"
#include "data/whole/column_typing.h"
#include <math.h>
#include <stdlib.h>

struct table_reading {
	struct vc_typing typing;
	const char **file_names;
	const bool *held; /* for each row of the table; NULL if it is not held */
	bool *used;       /* likewise: neither held nor without a label; NULL if all are */
	size_t unlabelled;
	struct vc_place first_unlabelled;
};

/* Whole numbers, dates and text could identify rows, or show their order. */
static bool may_show_signs(const struct vc_typing *typing, size_t index)
{
	const struct vc_layout *layout = &typing->load->parts->layout;
	const struct vc_column_format *format = &layout->forms[index];

	return !typing->load->source->independent &&
	       !vc_is_sparse_name(layout->names.items[index]) &&
	       !(format->type == VC_NUMBER && (format->signs.dots || format->signs.commas));
}

static void choose_slots(const struct vc_typing *typing)
{
	const struct vc_layout *layout = &typing->load->parts->layout;
	size_t unused = 0;

	vc_load_clear(typing->load);
	for (size_t j = 0; j < typing->load->width; j++) {
		struct vc_load_slot *slot = &typing->load->slots[j];
		const unsigned role = typing->roles.of[j];

		slot->type = layout->forms[j].type;
		slot->holding =
		        slot->type == VC_TEXT || role & VC_ROLE_TEXT ||
		                        (role & VC_ROLE_INPUT && layout->forms[j].signs.zero_led)
		                ? VC_HOLD_LEVELS
		                : VC_HOLD_VALUES;
		slot->keep = role & VC_ROLE_INPUT && vc_keeps_cells(typing, j);
		if (j == typing->roles.label)
			slot->holding = typing->labels == VC_REGRESS && slot->type == VC_NUMBER
			                        ? VC_HOLD_VALUES
			                        : VC_HOLD_LEVELS;
		else if (role & VC_ROLE_ROW)
			slot->holding = j == typing->roles.rows.column[VC_HELD] ? VC_HOLD_NOTHING
			                                                        : VC_HOLD_SPANS;
		else if (!(role & VC_ROLE_INPUT) &&
		         !(may_show_signs(typing, j) && unused++ < VC_UNUSED_MAX))
			slot->holding = VC_HOLD_NOTHING;
		else if (vc_is_sparse_name(layout->names.items[j]) && !(role & VC_ROLE_TEXT))
			slot->holding = VC_HOLD_SPANS;
	}
}

static int find_held(struct table_reading *reading, struct vc_err *err)
{
	struct vc_typing *typing = &reading->typing;
	struct vc_load *load = typing->load;
	struct vc_hold *hold = &typing->roles.rows.hold;
	const uint32_t index = typing->roles.rows.column[VC_HELD];
	struct vc_matcher matcher = {.arena = &load->arena};
	struct vc_row_marks marks = {0};
	size_t count = 0;

	load->slots[index].holding = VC_HOLD_SPANS;
	if (vc_load_rows(load, (struct vc_load_plan){.one_column = true}, &load->arena, err) < 0)
		return -1;
	const struct vc_cells cells = vc_slot_cells(typing, index);

	if (vc_read_marks(&marks, VC_HELD, &matcher, NULL, &cells, NULL, err) < 0)
		return -1;
	if (!VC_TAKE(&load->arena, reading->used, load->total))
		return vc_fail_memory(err);
	reading->held = marks.held;
	for (size_t i = 0; i < load->total; i++) {
		reading->used[i] = !marks.held[i];
		count += marks.held[i];
	}
	hold->edited |= load->total != hold->n || count != hold->held;
	if (count && count == load->total)
		return vc_fail(err, VC_EDATA,
		               "%s: every row is held, so none is left to learn from",
		               reading->file_names[0]);
	return 0;
}

static void count_unlabelled(struct table_reading *reading, const uint32_t *files,
                             const size_t *lines, size_t row)
{
	const struct vc_place place = {.file = reading->file_names[files ? files[row] : 0],
	                               .line = lines[row]};

	if (!reading->unlabelled++ || (place.file == reading->first_unlabelled.file &&
	                               place.line < reading->first_unlabelled.line))
		reading->first_unlabelled = place;
}

static int leave_out_unlabelled(struct table_reading *reading, struct vc_err *err)
{
	struct vc_load *load = reading->typing.load;
	const struct vc_load_slot *label = &load->slots[reading->typing.roles.label];

	if (!reading->used && !VC_TAKE(&load->arena, reading->used, load->total))
		return vc_fail_memory(err);
	for (size_t i = 0, row = 0; i < load->total; i++) {
		if (reading->held && reading->held[i])
			continue;
		reading->used[i] = label->holding == VC_HOLD_VALUES
		                           ? !isnan(label->values[row])
		                           : label->levels.codes[row] != VC_MISSING;
		if (!reading->used[i])
			count_unlabelled(reading, load->files, load->lines, row);
		row++;
	}
	return 0;
}

static int load_used(size_t *unlabelled, struct table_reading *reading, struct vc_err *err)
{
	struct vc_typing *typing = &reading->typing;

	choose_slots(typing);
	vc_arena_free(&typing->data->arena);
	if (vc_load_rows(typing->load, (struct vc_load_plan){.rows = reading->used},
	                 &typing->data->arena, err) < 0)
		return -1;
	return vc_find_unlabelled(unlabelled, typing, err);
}

/* If some rows have no label, the others are loaded again, so that the table is typed just as if
 * those had been removed from its file. */
static int load_rows(struct table_reading *reading, struct vc_err *err)
{
	const struct vc_typing *typing = &reading->typing;
	const struct vc_load *load = typing->load;
	size_t unlabelled;

	if (typing->roles.rows.hold.present && find_held(reading, err) < 0)
		return -1;
	if (load_used(&unlabelled, reading, err) < 0)
		return -1;
	if (!load->n)
		return vc_fail(err, VC_EDATA, "%s: a header but no rows", reading->file_names[0]);
	if (!unlabelled || typing->labels == VC_AS_WRITTEN)
		return 0;
	if (unlabelled == load->n)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.120s': the label is missing in every row; name "
		               "another with -y",
		               reading->file_names[0],
		               load->parts->layout.names.items[typing->roles.label].text);
	if (leave_out_unlabelled(reading, err) < 0)
		return -1;
	return load_used(&unlabelled, reading, err);
}

static const char *copy_text(struct vc_data *data, const char *text)
{
	return text ? vc_arena_text(&data->arena, text, vc_span_of(text).length) : NULL;
}

/* All of the data that needs no cell. `names` gets those of the table's columns. */
static int describe(const char **names, const struct vc_typing *typing, struct vc_err *err)
{
	struct vc_data *data = typing->data;
	const struct vc_load *load = typing->load;
	const struct vc_layout *layout = &load->parts->layout;
	const char **inputs, **files;
	size_t dicts = 0;

	for (size_t j = 0; j < load->width; j++)
		dicts += load->slots[j].holding == VC_HOLD_LEVELS ||
		         load->slots[j].holding == VC_HOLD_SPANS;
	if (!VC_TAKE(&data->arena, inputs, load->width) ||
	    !VC_TAKE(&data->arena, files, load->part_count) || !VC_NEW(data->dicts, dicts))
		return vc_fail_memory(err);
	for (size_t j = 0; j < load->width; j++) {
		names[j] = copy_text(data, layout->names.items[j].text);
		if (j >= layout->indexed && j != typing->roles.label &&
		    !(typing->roles.of[j] & VC_ROLE_ROW))
			inputs[data->all_count++] = names[j];
	}
	for (size_t p = 0; p < load->part_count; p++)
		files[p] = copy_text(data, load->parts[p].input.name);
	data->target.name = names[typing->roles.label];
	data->all_names = inputs;
	data->file_names = files;
	data->n = load->n;
	data->columns = load->width;
	data->lines = load->lines;
	data->files = load->files;
	data->hold = typing->roles.rows.hold;
	data->edited = data->hold.edited;
	data->independent = load->source->independent;
	data->doubt = copy_text(data, typing->roles.rows.doubt);
	return data->arena.failed ? vc_fail_memory(err) : 0;
}

static int check_marks(const struct vc_typing *typing, struct vc_err *err)
{
	const struct vc_data *data = typing->data;
	const struct vc_span *names = typing->load->parts->layout.names.items;
	const uint32_t *columns = typing->roles.rows.column;
	bool weighty = !data->weights;

	for (size_t i = 0; !weighty && i < data->n; i++)
		weighty = data->weights[i] > 0;
	if (!weighty)
		return vc_fail(
		        err, VC_EDATA,
		        "%s: column '%.120s': every weight is 0, so no row is left to learn from",
		        data->file_names[0], names[columns[VC_WEIGHT]].text);
	if (data->group_count == 1 && !data->hold.present)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.120s': all rows are in one group; name another "
		               "column with --group",
		               data->file_names[0], names[columns[VC_GROUP]].text);
	return 0;
}

/* For a filter: what it needs to copy the label and the columns that have row roles. */
static int keep_passed(struct vc_data *out, const struct vc_typing *typing, struct vc_err *err)
{
	const struct vc_load *load = typing->load;
	const struct vc_row_roles *rows = &typing->roles.rows;
	const struct vc_column_format *formats = load->parts->layout.forms;

	out->comma_labels = vc_column_format_hides_comma(&formats[typing->roles.label]);
	vc_column_format_tell(load->run, out->file_names[0], out->target.name,
	                      &formats[typing->roles.label]);
	for (size_t role = 0; role < VC_ROW_ROLES; role++) {
		struct vc_passed_column *passed = &out->passed[role];

		if (!rows->name[role])
			continue;
		passed->name = copy_text(out, rows->name[role]);
		passed->comma = role != VC_GROUP &&
		                vc_column_format_hides_comma(&formats[rows->column[role]]);
		if (vc_keep_cells(&passed->cells, out, &load->slots[rows->column[role]], err) < 0)
			return -1;
	}
	return out->arena.failed ? vc_fail_memory(err) : 0;
}

static int drop_unlabelled(struct vc_data *held, struct table_reading *reading, struct vc_err *err)
{
	struct vc_data every = *held;
	uint32_t *which;
	size_t count = 0;

	if (!VC_TAKE(&reading->typing.load->arena, which, every.n))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < every.n; i++) {
		if (every.y ? isnan(every.y[i]) : every.labels[i] == VC_MISSING)
			count_unlabelled(reading, every.files, every.lines, i);
		else
			which[count++] = i;
	}
	if (count == every.n)
		return 0;
	const int status = vc_data_pick(held, &every, which, count, err);

	vc_data_free(&every);
	return status;
}

static int read_held(struct table_reading *reading, struct vc_err *err)
{
	const struct vc_typing *typing = &reading->typing;
	struct vc_data *data = typing->data, *rows;
	const bool filter = typing->labels == VC_AS_WRITTEN;

	if (!VC_TAKE(&data->arena, rows, 1))
		return vc_fail_memory(err);
	*(filter ? &data->all : &data->held) = rows;
	if (vc_read_new_rows(rows, typing, filter ? NULL : reading->held, err) < 0)
		return -1;
	return filter ? keep_passed(rows, typing, err) : drop_unlabelled(rows, reading, err);
}

static int find_roles(struct table_reading *reading, struct vc_err *err)
{
	struct vc_typing *typing = &reading->typing;
	struct vc_load *load = typing->load;
	struct vc_roles *roles = &typing->roles;
	const struct vc_layout *layout = &load->parts->layout;
	const struct vc_chooser chooser = {layout, load->source, reading->file_names[0], load->run,
	                                   &load->arena};

	if (vc_find_row_roles(&roles->rows, &chooser, err) < 0)
		return -1;
	if (vc_find_roles(roles, &chooser, err) < 0)
		return -1;
	const struct vc_span label = layout->names.items[roles->label];

	if (vc_is_sparse_name(label) && !(roles->of[roles->label] & VC_ROLE_TEXT))
		return vc_fail(
		        err, VC_EDATA,
		        "%s: column '%.120s': a sparse vector cannot be the label; name it with -y",
		        chooser.file, label.text);
	if (roles->after_output)
		vc_tell(load->run, VC_NOTE,
		        "%s: the label is '%.120s', as what follows it came from a model; name "
		        "another with -y",
		        chooser.file, label.text);
	typing->place = vc_place_tags(&layout->names, roles->label);
	for (size_t j = 0; j < load->width; j++)
		if (roles->of[j] & VC_ROLE_ROW)
			typing->readings[j].format = layout->forms[j];
	return 0;
}

static int type_rows(const struct vc_typing *typing, struct vc_err *err)
{
	const char **names;

	if (!VC_TAKE(&typing->load->arena, names, typing->load->width))
		return vc_fail_memory(err);
	if (describe(names, typing, err) < 0)
		return -1;
	if (vc_type_marks(typing->data, typing, err) < 0)
		return -1;
	if (check_marks(typing, err) < 0)
		return -1;
	if (vc_choose_inputs(typing, names, err) < 0)
		return -1;
	if (vc_type_label(typing, err) < 0)
		return -1;
	if (typing->labels != VC_AS_WRITTEN || typing->data->hold.present)
		return 0;
	return keep_passed(typing->data, typing, err);
}

static int read_table(struct vc_data *data, struct vc_load *load, enum vc_labels labels,
                      struct vc_err *err)
{
	struct table_reading reading = {.typing = {.data = data, .load = load, .labels = labels}};

	if (!VC_TAKE(&load->arena, reading.typing.readings, load->width) ||
	    !VC_TAKE(&load->arena, reading.typing.index_of, load->width) ||
	    !VC_TAKE(&load->arena, reading.file_names, load->part_count))
		return vc_fail_memory(err);
	for (size_t p = 0; p < load->part_count; p++)
		reading.file_names[p] = load->parts[p].input.name;
	data->file_names = reading.file_names;
	if (find_roles(&reading, err) < 0)
		return -1;
	if (load_rows(&reading, err) < 0)
		return -1;
	if (type_rows(&reading.typing, err) < 0)
		return -1;
	if (data->hold.present && read_held(&reading, err) < 0)
		return -1;
	if (reading.unlabelled)
		vc_tell(load->run, VC_NOTE,
		        "%s:%zu: column '%.120s': %zu row%s no label, and %s left out",
		        reading.first_unlabelled.file, reading.first_unlabelled.line,
		        data->target.name, reading.unlabelled,
		        reading.unlabelled == 1 ? " has" : "s have",
		        reading.unlabelled == 1 ? "is" : "are");
	return 0;
}

int vc_read_all(struct vc_data *data, struct vc_row_stream *stream, enum vc_labels labels,
                struct vc_err *err)
{
	struct vc_load load;

	*data = (struct vc_data){0};
	int status = vc_load_open(&load, stream, err);

	if (status == 0)
		status = read_table(data, &load, labels, err);
	vc_load_close(&load);
	if (status < 0)
		vc_data_free(data);
	return status;
}

int vc_data_read(struct vc_data *data, const struct vc_source *source, enum vc_labels labels,
                 const struct vc_run *run, struct vc_err *err)
{
	struct vc_row_stream stream = {0};
	int status = vc_row_stream_open(&stream, source, run, err);

	*data = (struct vc_data){0};
	if (status == 0)
		status = vc_read_all(data, &stream, labels, err);
	vc_row_stream_close(&stream);
	return status;
}
