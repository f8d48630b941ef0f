/* Reading a table as a stream of batches. */
#include "data/reader.h"
#include "csv/row_stream.h"
#include "data/census.h"
#include "data/roles.h"
#include "data/sparse.h"
#include "parse/caseless.h"
#include "parse/format_tags.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Cells of one sort, counted once however often their column is asked for. */
struct oddity {
	size_t count;
	struct vc_place first;
	char text[81];
};

enum { UNSEEN, OTHER_CASE, ODDITIES };

struct vc_reader {
	struct vc_row_stream rows;
	const struct vc_source *source;
	const struct vc_run *run;
	unsigned char *counted; /* for each cell, a bit for each oddity; NULL until there is one */
	struct oddity oddities[ODDITIES];
};

int vc_reader_open(struct vc_reader **reader, const struct vc_source *source,
                   const struct vc_run *run, struct vc_err *err)
{
	if (!VC_NEW(*reader, 1))
		return vc_fail_memory(err);
	(*reader)->source = source;
	(*reader)->run = run;
	if (vc_row_stream_open(&(*reader)->rows, source, run, err) < 0) {
		vc_reader_close(*reader);
		*reader = NULL;
		return -1;
	}
	return 0;
}

const struct vc_dict *vc_reader_names(const struct vc_reader *reader)
{
	return &reader->rows.first.names;
}

bool vc_reader_named(const struct vc_reader *reader)
{
	return reader->rows.first.named;
}

int vc_reader_roles(const struct vc_reader *reader, size_t *label, size_t *inputs,
                    size_t *input_count, struct vc_err *err)
{
	const struct vc_layout *layout = &reader->rows.first;
	unsigned char *roles;

	if (!VC_NEW(roles, layout->names.count))
		return vc_fail_memory(err);
	const int status = vc_find_roles(roles, label, layout, reader->source,
	                                 reader->rows.first_name, reader->run, err);

	*input_count = 0;
	for (size_t j = 0; j < layout->names.count; j++)
		if (roles[j] & VC_ROLE_INPUT)
			inputs[(*input_count)++] = j;
	free(roles);
	return status;
}

int vc_reader_next(struct vc_reader *reader, struct vc_batch *batch, struct vc_err *err)
{
	free(reader->counted);
	reader->counted = NULL;
	const int status = vc_row_stream_next(&reader->rows, err);

	*batch = reader->rows.batch;
	return status;
}

static struct vc_cells cells_of(const struct vc_reader *reader, size_t index)
{
	const struct vc_batch *batch = &reader->rows.batch;

	return (struct vc_cells){.cells = batch->n ? batch->cells + index : NULL,
	                         .n = batch->n,
	                         .stride = batch->width,
	                         .column = vc_reader_names(reader)->items[index].text,
	                         .lines = batch->lines,
	                         .file_names = &batch->file};
}

static int take_census(struct vc_census *census, const struct vc_reader *reader, size_t index,
                       enum vc_decimal usual, struct vc_err *err)
{
	const struct vc_cells cells = cells_of(reader, index);

	return vc_census_of_cells(census, &cells, reader->source, usual,
	                          reader->rows.layout->dialect, err);
}

int vc_reader_judge(const struct vc_reader *reader, struct vc_column *out, size_t index,
                    struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_span name = vc_reader_names(reader)->items[index];
	struct vc_census census;

	*out = (struct vc_column){.name = name.text, .type = VC_SPARSE};
	if (vc_is_sparse_name(name))
		return 0;
	if (take_census(&census, reader, index, reader->rows.layout->decimal, err) < 0)
		return -1;
	out->type = census.type;
	return vc_tags_write(&out->format, &census.format, census.dotted, &reader->source->na,
	                     arena, err);
}

bool vc_reader_pass(const struct vc_reader *reader, size_t index)
{
	const struct vc_column_format *format = &reader->rows.first.forms[index];

	vc_column_format_tell(reader->run, reader->rows.first_name,
	                      vc_reader_names(reader)->items[index].text, format);
	return vc_column_format_hides_comma(format);
}

bool vc_reader_groups(const struct vc_reader *reader, size_t index)
{
	const struct vc_layout *layout = reader->rows.layout;

	return layout->dialect == ',' && layout->forms[index].type == VC_NUMBER &&
	       layout->forms[index].decimal == VC_DECIMAL_POINT;
}

static bool has_marks(const struct vc_cells *cells)
{
	for (size_t i = 0; i < cells->n; i++) {
		const struct vc_span cell = vc_cell_at(cells, i);

		for (size_t k = 0; k < cell.length; k++)
			if (cell.text[k] == '.' || cell.text[k] == ',')
				return true;
	}
	return false;
}

/* If the sample left the decimal mark or the order of dates open, the first batch that depends on
 * it decides for good. */
static int settle(struct vc_reader *reader, struct vc_column_format *format, size_t index,
                  const char *tags, struct vc_err *err)
{
	const struct vc_cells cells = cells_of(reader, index);
	const bool date = format->type == VC_DATE;
	struct vc_census census;

	if (date ? format->order != VC_DATES_AUTO : format->settled || !has_marks(&cells))
		return 0;
	if (take_census(&census, reader, index,
	                vc_tags_dotted(tags) ? VC_DECIMAL_COMMA : reader->rows.layout->decimal,
	                err) < 0)
		return -1;
	format->order = census.format.order;
	format->decimal = census.format.decimal;
	format->assumed = census.format.assumed;
	format->settled = !date;
	return 0;
}

static int read_values(struct vc_reader *reader, struct vc_column *out, size_t index,
                       struct vc_arena *arena, struct vc_err *err)
{
	struct vc_column_format *format = &reader->rows.layout->forms[index];
	const struct vc_cells cells = cells_of(reader, index);
	const struct vc_names *na = &reader->source->na;
	double *values;

	if (!VC_TAKE(arena, values, cells.n))
		return vc_fail_memory(err);
	format->type = out->type;
	if (format->type == VC_NUMBER && settle(reader, format, index, out->format, err) < 0)
		return -1;
	for (size_t i = 0; i < cells.n; i++) {
		const struct vc_span cell = vc_cell_at(&cells, i);

		if (vc_column_format_read(&values[i], format, cell, na))
			continue;
		if (settle(reader, format, index, out->format, err) < 0)
			return -1;
		if (!vc_column_format_read(&values[i], format, cell, na))
			return vc_column_format_refuse(err, vc_cell_place(&cells, i), format, cell,
			                               "fix it, or name it in --na");
	}
	vc_tags_apply(out->format, values, cells.n);
	for (size_t i = 0; i < cells.n; i++)
		out->missing += isnan(values[i]) != 0;
	vc_column_format_tell(reader->run, reader->rows.input.name, cells.column, format);
	format->assumed = false;
	format->units = (struct vc_units){0};
	out->values = values;
	return 0;
}

static int count_oddity(struct vc_reader *reader, unsigned sort, size_t row, size_t index,
                        struct vc_err *err)
{
	struct oddity *oddity = &reader->oddities[sort];
	const struct vc_cells cells = cells_of(reader, index);
	const struct vc_span cell = vc_cell_at(&cells, row);

	if (!reader->counted && !VC_NEW(reader->counted, cells.n * cells.stride))
		return vc_fail_memory(err);
	unsigned char *counted = &reader->counted[row * cells.stride + index];

	if (!(*counted >> sort & 1) && !oddity->count++) {
		oddity->first = vc_cell_place(&cells, row);
		memcpy(oddity->text, cell.text, vc_min_size(cell.length, sizeof oddity->text - 1));
	}
	*counted |= (unsigned char)(1U << sort);
	return 0;
}

static int read_codes(struct vc_reader *reader, struct vc_column *out, size_t index,
                      struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_cells cells = cells_of(reader, index);
	struct vc_caseless folded = {0};
	uint32_t *codes;
	int status = VC_TAKE(arena, codes, cells.n) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; status == 0 && i < cells.n; i++) {
		const struct vc_span cell = vc_cell_at(&cells, i);

		if (vc_is_missing(cell, &reader->source->na)) {
			codes[i] = VC_MISSING;
			out->missing++;
		} else if (!out->levels) {
			codes[i] = VC_UNSEEN;
		} else if ((codes[i] = vc_dict_find(out->levels, cell)) == VC_NONE) {
			status = vc_caseless_find(&codes[i], &folded, out->levels, cell, err);
			if (status == 0)
				status = count_oddity(reader,
				                      codes[i] == VC_NONE ? UNSEEN : OTHER_CASE, i,
				                      index, err);
			codes[i] = codes[i] == VC_NONE ? VC_UNSEEN : codes[i];
		}
	}
	vc_caseless_free(&folded);
	out->codes = codes;
	return status;
}

int vc_reader_column(struct vc_reader *reader, struct vc_column *out, size_t index,
                     const struct vc_column *like, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_cells cells = cells_of(reader, index);

	*out = (struct vc_column){.name = like->name,
	                          .type = like->type,
	                          .levels = like->levels,
	                          .format = like->format};
	if (vc_is_ordered(out))
		return read_values(reader, out, index, arena, err);
	if (out->type == VC_TEXT)
		return read_codes(reader, out, index, arena, err);
	return vc_sparse_match(out, &cells, arena, reader->run, err);
}

void vc_reader_report(const struct vc_reader *reader)
{
	static const char *const sorts[ODDITIES] = {
	        "an unseen level", "a level that matches only when letter case is ignored"};

	vc_row_stream_report(&reader->rows);
	for (unsigned sort = 0; sort < ODDITIES; sort++) {
		const struct oddity *oddity = &reader->oddities[sort];

		if (oddity->count)
			vc_tell(reader->run, sort == UNSEEN ? VC_WARNING : VC_NOTE,
			        "%zu cell%s %s, such as \"%s\" at %s:%zu in column '%.120s'",
			        oddity->count, oddity->count == 1 ? " has" : "s have", sorts[sort],
			        oddity->text, oddity->first.file, oddity->first.line,
			        oddity->first.column);
	}
}

void vc_reader_close(struct vc_reader *reader)
{
	if (!reader)
		return;
	vc_row_stream_close(&reader->rows);
	free(reader->counted);
	free(reader);
}
