#include "convert/copy.h"
#include "csv/reading.h"
#include "csv/rows/row_stream.h"
#include "csv/writer.h"
#include "data/roles.h"
#include "parse/spelling.h"
#include <stdlib.h>
#include <string.h>

/* Keep `column` too, in its place among the others. */
static void insert_column(struct vc_copier *copier, size_t column, bool first)
{
	size_t place = 0;

	while (!first && place < copier->width && copier->columns[place] < column)
		place++;
	memmove(copier->columns + place + 1, copier->columns + place,
	        (copier->width++ - place) * sizeof *copier->columns);
	copier->columns[place] = column;
}

static int choose_columns(struct vc_copier *copier, struct vc_err *err)
{
	const struct vc_dict *const names = vc_reader_names(copier->reader);
	const uint32_t *const roles = copier->roles->column;
	size_t label;

	if (!VC_NEW(copier->columns, names->count) || !VC_NEW(copier->cells, names->count) ||
	    !VC_NEW(copier->hidden, names->count))
		return vc_fail_memory(err);
	if (vc_reader_roles(copier->reader, &label, copier->columns, &copier->width, err) < 0)
		return -1;
	const size_t used = copier->width;

	if (!names->items[0].length)
		insert_column(copier, 0, true);
	insert_column(copier, label, false);
	for (size_t role = VC_ROW_ROLES; role-- > 0;)
		if (roles[role] != VC_NONE)
			insert_column(copier, roles[role], role == VC_HELD);
	copier->counts = (struct vc_stage_table){.columns = names->count,
	                                         .inputs = names->count - (copier->width - used),
	                                         .used = used};
	for (size_t j = 0; j < copier->width; j++) {
		copier->cells[j] = names->items[copier->columns[j]];
		for (size_t role = 0; role < VC_ROW_ROLES; role++)
			if (roles[role] == copier->columns[j])
				copier->cells[j] = vc_span_of(copier->roles->name[role]);
		if (copier->columns[j] == label)
			copier->label = j;
	}
	return 0;
}

/* The decimal mark of `column`, if it is known from an option or from a column that is left out. */
static enum vc_decimal hidden_mark(const struct vc_copier *copier, size_t column)
{
	const struct vc_layout *const layout = &vc_reader_stream(copier->reader)->first;
	const struct vc_column_format *const format = &layout->forms[column];
	const bool unmarked = !format->signs.dots && !format->signs.commas;

	if (vc_reader_pass(copier->reader, column) && copier->width < layout->names.count)
		return VC_DECIMAL_COMMA;
	return format->type == VC_NUMBER && (format->open || unmarked)
	               ? (enum vc_decimal)layout->source->decimal
	               : VC_DECIMAL_AUTO;
}

static int keep_options(struct vc_copier *copier, struct vc_err *err)
{
	const struct vc_row_stream *const stream = vc_reader_stream(copier->reader);
	const struct vc_run silent = {0};
	const struct vc_chooser chooser = {&stream->first, stream->source, stream->first_name,
	                                   &silent, &copier->arena};
	struct vc_roles roles = {.rows = *copier->roles};
	struct vc_span *text;
	size_t count = 0;

	if (vc_find_roles(&roles, &chooser, err) < 0)
		return -1;
	if (!VC_TAKE(&copier->arena, text, copier->width))
		return vc_fail_memory(err);
	for (size_t j = 0; j < copier->width; j++) {
		const size_t column = copier->columns[j];

		if (!(roles.of[column] & VC_ROLE_TEXT))
			copier->hidden[column] = hidden_mark(copier, column);
		else if (!(roles.of[column] & VC_ROLE_ROW))
			text[count++] = copier->cells[j];
	}
	vc_write_reading(&copier->reading, stream->source, text, count);
	return vc_buf_check(&copier->reading, err);
}

int vc_copier_open(struct vc_copier *copier, const struct vc_source *source,
                   const struct vc_run *run, struct vc_err *err)
{
	*copier = (struct vc_copier){0};
	if (vc_reader_open(&copier->reader, source, run, err) < 0)
		return -1;
	if (vc_reader_row_roles(copier->reader, &copier->roles, err) < 0)
		return -1;
	if (choose_columns(copier, err) < 0)
		return -1;
	return keep_options(copier, err);
}

void vc_copier_move_label_last(struct vc_copier *copier)
{
	const size_t column = copier->columns[copier->label];
	const struct vc_span name = copier->cells[copier->label];

	for (; copier->label + 1 < copier->width; copier->label++) {
		copier->columns[copier->label] = copier->columns[copier->label + 1];
		copier->cells[copier->label] = copier->cells[copier->label + 1];
	}
	copier->columns[copier->label] = column;
	copier->cells[copier->label] = name;
}

int vc_copier_charge(struct vc_copier *copier, const struct vc_stage *stage, struct vc_err *err)
{
	struct vc_hold hold = copier->roles->hold;

	if (!hold.present)
		return 0;
	/* A plain copy changes no model, so it costs a guarantee nothing. */
	if (stage->count) {
		hold.bits += vc_stage_bits(stage, &copier->counts, NULL, 0);
		vc_hold_write(&copier->hold_name, &hold, copier->cells + 1, copier->width - 1);
	} else {
		vc_buf_add(&copier->hold_name, copier->cells->text, copier->cells->length);
	}
	vc_buf_text(&copier->hold_name, vc_buf_string(&copier->reading));
	copier->cells[0] = vc_span_of(vc_buf_string(&copier->hold_name));
	return vc_buf_check(&copier->hold_name, err);
}

/* A cell that allows both marks gets one reading, and keeps its marks for a model to remember:
 * under a decimal comma, 1.234 becomes 1.234,0 and 1,234 becomes 1,2340. */
static struct vc_span respell(struct vc_span cell, enum vc_decimal decimal, struct vc_arena *arena)
{
	const char mark = decimal == VC_DECIMAL_COMMA ? ',' : '.';
	double with_point, with_comma;
	size_t length = 0;
	char *text;

	if (!vc_read_number(&with_point, cell, VC_DECIMAL_POINT) ||
	    !vc_read_number(&with_comma, cell, VC_DECIMAL_COMMA) || with_point == with_comma ||
	    !VC_TAKE(arena, text, 3 * cell.length))
		return cell;
	for (size_t i = 0; i < cell.length; i++) {
		text[length++] = cell.text[i];
		if (i < 4 || !vc_is_digit(cell.text[i - 4]) ||
		    (cell.text[i - 3] != ',' && cell.text[i - 3] != '.'))
			continue;
		if (cell.text[i - 3] != mark)
			text[length++] = mark;
		text[length++] = '0';
	}
	return (struct vc_span){text, length};
}

/* Only a held table has a place for the options; in another, the cells must show their mark. */
static void settle_options(struct vc_copier *copier)
{
	const struct vc_row_stream *const stream = vc_reader_stream(copier->reader);
	const struct vc_source *const source = stream->source;

	if (copier->holding || copier->roles->hold.present) {
		for (size_t j = 0; source->decimal && j < copier->width; j++)
			copier->hidden[copier->columns[j]] = VC_DECIMAL_AUTO;
	} else if (source->na.count || source->text.count || source->dates || source->merge_case) {
		vc_tell(stream->run, VC_NOTE,
		        "cells are copied as they are; give --na, --text, --dates and --merge-case "
		        "to the program that reads them next");
	}
}

int vc_copier_next(struct vc_copier *copier, struct vc_err *err)
{
	struct vc_batch *batch = &copier->batch;

	if (copier->next == batch->n) {
		if (!copier->file)
			settle_options(copier);
		copier->next = 0;
		if (vc_reader_next(copier->reader, batch, err) < 0)
			return -1;
		vc_arena_free(&copier->arena);
		if (vc_reader_marks(copier->reader, &copier->marks, &copier->arena, err) < 0)
			return -1;
		copier->file = batch->file;
		if (!batch->n)
			return 0;
	}
	size_t length = 0;

	for (size_t j = 0; j < copier->width; j++) {
		copier->cells[j] = batch->cells[copier->next * batch->width + copier->columns[j]];
		if (copier->hidden[copier->columns[j]])
			copier->cells[j] =
			        respell(copier->cells[j], copier->hidden[copier->columns[j]],
			                &copier->arena);
		length += copier->cells[j].length;
	}
	if (copier->arena.failed)
		return vc_fail_memory(err);
	if (length == 0) /* the next reader would pass over an empty row */
		copier->cells[copier->width - 1] = vc_span_of("NA");
	copier->line = batch->lines[copier->next++];
	return 1;
}

void vc_copier_write(struct vc_buf *out, const struct vc_copier *copier)
{
	for (size_t j = 0; j < copier->width; j++) {
		if (j)
			vc_buf_char(out, '\t');
		if (vc_reader_groups(copier->reader, copier->columns[j]) &&
		    vc_has_open_comma(copier->cells[j]))
			vc_write_quoted(out, copier->cells[j]);
		else
			vc_write_cell(out, copier->cells[j]);
	}
}

void vc_copier_close(struct vc_copier *copier)
{
	vc_reader_close(copier->reader);
	vc_arena_free(&copier->arena);
	vc_buf_free(&copier->hold_name);
	vc_buf_free(&copier->reading);
	free(copier->hidden);
	free(copier->cells);
	free(copier->columns);
}
