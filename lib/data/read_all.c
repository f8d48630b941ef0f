/* Reading a whole table: choose the columns, load them, type them. */
#include "data/roles.h"
#include "data/typing.h"
#include "data/warnings.h"
#include <string.h>

/* Of the columns that are left out, this many are named. */
enum { MOST_NOTES = 5 };

static void choose_slots(struct vc_load *load, const unsigned char *roles, size_t label,
                         enum vc_labels labels)
{
	const struct vc_layout *layout = &load->parts->layout;

	for (size_t j = 0; j < load->width; j++) {
		struct vc_slot *slot = &load->slots[j];

		slot->type = layout->forms[j].type;
		if (j == label)
			slot->holding = labels == VC_REGRESS && slot->type == VC_NUMBER
			                        ? VC_HOLD_VALUES
			                        : VC_HOLD_LEVELS;
		else if (!(roles[j] & VC_ROLE_INPUT))
			slot->holding = VC_HOLD_NOTHING;
		else if (roles[j] & VC_ROLE_TEXT)
			slot->holding = VC_HOLD_LEVELS;
		else if (vc_is_sparse_name(layout->names.items[j]))
			slot->holding = VC_HOLD_SPANS;
		else
			slot->holding = slot->type == VC_TEXT ? VC_HOLD_LEVELS : VC_HOLD_VALUES;
		slot->keep = roles[j] & VC_ROLE_INPUT &&
		             (load->source->keep_text ||
		              (load->source->keep_sparse_text && slot->holding == VC_HOLD_SPANS));
	}
}

static const char *copy_text(struct vc_data *data, struct vc_span text)
{
	return vc_arena_text(&data->arena, text.text, text.length);
}

static int describe(struct vc_data *data, const struct vc_load *load, size_t label,
                    struct vc_err *err)
{
	const struct vc_layout *layout = &load->parts->layout;
	const char **names, **files;
	size_t dicts = 0;

	for (size_t j = 0; j < load->width; j++)
		dicts += load->slots[j].holding == VC_HOLD_LEVELS ||
		         load->slots[j].holding == VC_HOLD_SPANS;
	if (!VC_TAKE(&data->arena, names, load->width) ||
	    !VC_TAKE(&data->arena, files, load->part_count) || !VC_NEW(data->dicts, dicts))
		return vc_fail_memory(err);
	for (size_t j = layout->indexed; j < load->width; j++)
		if (j != label)
			names[data->all_count++] = copy_text(data, layout->names.items[j]);
	for (size_t p = 0; p < load->part_count; p++)
		files[p] = copy_text(data, vc_span_of(load->parts[p].input.name));
	data->target.name = copy_text(data, layout->names.items[label]);
	data->all_names = names;
	data->file_names = files;
	data->n = load->n;
	data->lines = load->lines;
	data->files = load->files;
	return data->arena.failed ? vc_fail_memory(err) : 0;
}

static void leave_out(const struct vc_typing *typing, const char *name, const char *reason,
                      size_t *count)
{
	if (++*count <= MOST_NOTES)
		vc_tell(typing->load->run, VC_NOTE,
		        "%s: column '%.120s' %s, so it is left out; name it in -x to use it",
		        typing->data->file_names[0], name, reason);
}

static int keep_cells(const struct vc_span **kept, struct vc_data *data,
                      const struct vc_span *cells, struct vc_err *err)
{
	struct vc_span *copies;
	size_t size = 0;
	char *text;

	for (size_t i = 0; i < data->n; i++)
		size += cells[i].length;
	if (!VC_TAKE(&data->arena, copies, data->n) || !VC_TAKE(&data->arena, text, size))
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; text += cells[i++].length)
		copies[i] = (struct vc_span){memcpy(text, cells[i].text, cells[i].length),
		                             cells[i].length};
	*kept = copies;
	return 0;
}

static int type_inputs(const struct vc_typing *typing, size_t label, struct vc_err *err)
{
	struct vc_data *data = typing->data;
	const size_t first = typing->load->parts->layout.indexed;
	const struct vc_source *source = typing->load->source;
	const struct vc_span **cells = NULL;
	struct vc_column *x;
	size_t left_out = 0, last = 0;

	for (size_t j = 0; j < typing->load->width; j++)
		last = typing->roles[j] & VC_ROLE_INPUT ? j : last;
	if (!VC_TAKE(&data->arena, x, data->all_count) ||
	    ((source->keep_text || source->keep_sparse_text) &&
	     !VC_TAKE(&data->arena, cells, data->all_count)))
		return vc_fail_memory(err);
	for (size_t j = first; j < typing->load->width; j++) {
		if (!(typing->roles[j] & VC_ROLE_INPUT))
			continue;
		struct vc_column column = {.name = data->all_names[j - first - (j > label)]};
		enum vc_numbering numbering = VC_NO_NUMBERING;
		bool spurned;

		if (vc_type_input(&column, &spurned, typing, j, err) < 0)
			return -1;
		/* A learner needs some column, if only to find that it tells nothing. */
		const bool needed = typing->roles[j] & VC_ROLE_NAMED || (j == last && !data->d);
		const struct vc_slot *slot = &typing->load->slots[j];

		if (!spurned && !needed &&
		    vc_suspect_numbering(&numbering, &column, data->n, first && !data->d, err) < 0)
			return -1;
		if (numbering == VC_IDENTIFIER)
			vc_tell(typing->load->run, VC_NOTE,
			        "%s: column '%.120s' looks like an identifier, but is an input; "
			        "leave it out with --ignore",
			        data->file_names[0], column.name);
		if (numbering == VC_OLD_INDEX) {
			leave_out(typing, column.name, "is an old row index", &left_out);
		} else if (spurned) {
			leave_out(typing, column.name, "is text that is nearly all distinct",
			          &left_out);
		} else if (column.missing == data->n && !needed) {
			leave_out(typing, column.name, "has no value", &left_out);
		} else {
			if (cells && slot->keep &&
			    keep_cells(&cells[data->d], data, slot->spans, err) < 0)
				return -1;
			x[data->d++] = column;
		}
	}
	if (left_out > MOST_NOTES)
		vc_tell(typing->load->run, VC_NOTE, "%s: %zu more columns are left out",
		        data->file_names[0], left_out - MOST_NOTES);
	data->cells = cells;
	data->x = x;
	if (data->d)
		return 0;
	return vc_fail(err, VC_EDATA, "%s: no input column besides the label; %s",
	               data->file_names[0],
	               data->all_count ? "name one with -x"
	                               : "if the separator was missed, set --delimiter");
}

static int read_table(struct vc_data *data, struct vc_load *load, enum vc_labels labels,
                      struct vc_err *err)
{
	const struct vc_layout *layout = &load->parts->layout;
	const char *file = load->parts->input.name;
	unsigned char *roles;
	size_t label;

	if (!VC_TAKE(&load->arena, roles, load->width))
		return vc_fail_memory(err);
	if (vc_find_roles(roles, &label, layout, load->source, file, load->run, err) < 0)
		return -1;
	if (vc_is_sparse_name(layout->names.items[label]) && !(roles[label] & VC_ROLE_TEXT))
		return vc_fail(
		        err, VC_EDATA,
		        "%s: column '%.120s': a sparse vector cannot be the label; name it with -y",
		        file, layout->names.items[label].text);
	choose_slots(load, roles, label, labels);
	if (vc_load_rows(load, &data->arena, err) < 0)
		return -1;
	if (!load->n)
		return vc_fail(err, VC_EDATA, "%s: a header but no rows", file);
	const struct vc_typing typing = {data, load, roles};

	if (describe(data, load, label, err) < 0)
		return -1;
	if (type_inputs(&typing, label, err) < 0)
		return -1;
	if (labels == VC_AS_WRITTEN) {
		data->comma_labels = vc_column_format_hides_comma(&layout->forms[label]);
		vc_column_format_tell(load->run, file, data->target.name, &layout->forms[label]);
	}
	return vc_type_label(&typing, label, labels, err);
}

int vc_data_read(struct vc_data *data, const struct vc_source *source, enum vc_labels labels,
                 const struct vc_run *run, struct vc_err *err)
{
	struct vc_load load;

	*data = (struct vc_data){0};
	int status = vc_load_open(&load, source, run, err);

	if (status == 0)
		status = read_table(data, &load, labels, err);
	vc_load_close(&load);
	if (status < 0)
		vc_data_free(data);
	return status;
}
