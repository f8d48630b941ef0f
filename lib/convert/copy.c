#include "convert/copy.h"
#include "csv/writer.h"
#include "parse/spelling.h"
#include <stdlib.h>
#include <string.h>

static void insert_column(struct vc_copier *copier, size_t place, size_t column)
{
	memmove(copier->columns + place + 1, copier->columns + place,
	        (copier->width++ - place) * sizeof *copier->columns);
	copier->columns[place] = column;
}

int vc_copier_open(struct vc_copier *copier, const struct vc_source *source,
                   const struct vc_run *run, struct vc_err *err)
{
	size_t label;

	*copier = (struct vc_copier){0};
	if (vc_reader_open(&copier->reader, source, run, err) < 0)
		return -1;
	const struct vc_dict *names = vc_reader_names(copier->reader);

	if (!VC_NEW(copier->columns, names->count) || !VC_NEW(copier->cells, names->count))
		return vc_fail_memory(err);
	if (vc_reader_roles(copier->reader, &label, copier->columns, &copier->width, err) < 0)
		return -1;
	if (!names->items[0].length)
		insert_column(copier, 0, 0);
	while (copier->label < copier->width && copier->columns[copier->label] < label)
		copier->label++;
	insert_column(copier, copier->label, label);
	for (size_t j = 0; j < copier->width; j++) {
		copier->cells[j] = names->items[copier->columns[j]];
		vc_reader_pass(copier->reader, copier->columns[j]);
	}
	if (source->na.count || source->text.count || source->dates || source->decimal ||
	    source->merge_case)
		vc_tell(run, VC_NOTE,
		        "cells are copied as they are; give --na, --text, --dates, --decimal and "
		        "--merge-case "
		        "to the program that reads them next");
	return 0;
}

int vc_copier_next(struct vc_copier *copier, struct vc_err *err)
{
	struct vc_batch *batch = &copier->batch;

	if (copier->next == batch->n) {
		copier->next = 0;
		if (vc_reader_next(copier->reader, batch, err) < 0)
			return -1;
		copier->file = batch->file;
		if (!batch->n)
			return 0;
	}
	for (size_t j = 0; j < copier->width; j++)
		copier->cells[j] = batch->cells[copier->next * batch->width + copier->columns[j]];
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
	free(copier->cells);
	free(copier->columns);
}
