/* Reading a table as a stream of batches. */
#include "data/reader.h"
#include "csv/row_stream.h"
#include "data/roles.h"
#include "data/sparse.h"
#include "parse/caseless.h"
#include "parse/habit.h"
#include "parse/spelling.h"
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
	const struct vc_source *source;
	const struct vc_run *run;
	struct vc_row_stream rows;
	unsigned char *counted; /* for each cell, a bit for each oddity; NULL until there is one */
	struct vc_arena arena;  /* lasts for one batch */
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
	unsigned char *roles;

	if (!VC_NEW(roles, reader->rows.first.names.count))
		return vc_fail_memory(err);
	const int status = vc_find_roles(roles, label, &reader->rows.first, reader->source,
	                                 reader->rows.first_name, reader->run, err);

	*input_count = 0;
	for (size_t j = 0; j < reader->rows.first.names.count; j++)
		if (roles[j] & VC_ROLE_INPUT)
			inputs[(*input_count)++] = j;
	free(roles);
	return status;
}

int vc_reader_next(struct vc_reader *reader, struct vc_batch *batch, struct vc_err *err)
{
	vc_arena_free(&reader->arena);
	reader->counted = NULL;
	const int status = vc_row_stream_next(&reader->rows, err);

	*batch = reader->rows.batch;
	return status;
}

static struct vc_span cell_at(const struct vc_reader *reader, size_t row, size_t index)
{
	return reader->rows.batch.cells[row * reader->rows.batch.width + index];
}

static struct vc_place place_at(const struct vc_reader *reader, size_t row, size_t index)
{
	return (struct vc_place){reader->rows.batch.file, reader->rows.batch.lines[row],
	                         reader->rows.first.names.items[index].text};
}

static struct vc_column_format batch_form(const struct vc_reader *reader, size_t index,
                                          enum vc_decimal usual)
{
	struct vc_tally tally = {0};

	for (size_t i = 0; i < reader->rows.batch.n; i++)
		vc_tally_add(&tally, cell_at(reader, i, index), 1, &reader->source->na);
	struct vc_column_format form =
	        vc_column_format_of(&tally, reader->source, usual, reader->rows.layout->dialect);

	if (!tally.words && !tally.dates)
		form.type = VC_NUMBER;
	return form;
}

enum vc_type vc_reader_type(const struct vc_reader *reader, size_t index)
{
	return vc_is_sparse_name(reader->rows.first.names.items[index])
	               ? VC_SPARSE
	               : batch_form(reader, index, VC_DECIMAL_AUTO).type;
}

static bool has_dotted(const struct vc_reader *reader, const struct vc_column_format *form,
                       size_t index)
{
	for (size_t i = 0; i < reader->rows.batch.n; i++)
		if (vc_is_dotted(form, cell_at(reader, i, index)))
			return true;
	return false;
}

int vc_reader_habits(const struct vc_reader *reader, const char **habits, size_t index,
                     struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_column_format form =
	        batch_form(reader, index, reader->rows.layout->decimal);

	return vc_habits_of(habits, &form, has_dotted(reader, &form, index), &reader->source->na,
	                    arena, err);
}

bool vc_reader_pass(const struct vc_reader *reader, size_t index)
{
	const struct vc_column_format *form = &reader->rows.first.forms[index];

	vc_column_format_tell(reader->run, reader->rows.first_name,
	                      reader->rows.first.names.items[index].text, form);
	return vc_column_format_hides_comma(form);
}

bool vc_reader_groups(const struct vc_reader *reader, size_t index)
{
	const struct vc_column_format *form = &reader->rows.layout->forms[index];

	return reader->rows.layout->dialect == ',' && form->type == VC_NUMBER &&
	       form->decimal == VC_DECIMAL_POINT;
}

static bool has_marks(const struct vc_reader *reader, size_t index)
{
	for (size_t i = 0; i < reader->rows.batch.n; i++) {
		const struct vc_span cell = cell_at(reader, i, index);

		for (size_t k = 0; k < cell.length; k++)
			if (cell.text[k] == '.' || cell.text[k] == ',')
				return true;
	}
	return false;
}

/* If the sample left the decimal mark open, the first batch that depends on it decides for good. */
static void settle_decimal(struct vc_reader *reader, struct vc_column_format *form, size_t index,
                           const char *habits)
{
	if (form->settled || !has_marks(reader, index))
		return;
	const struct vc_column_format shown = batch_form(
	        reader, index,
	        vc_habits_dotted(habits) ? VC_DECIMAL_COMMA : reader->rows.layout->decimal);

	form->decimal = shown.decimal;
	form->assumed = shown.assumed;
	form->settled = true;
}

static int read_values(struct vc_reader *reader, struct vc_column *out, size_t index,
                       struct vc_arena *arena, struct vc_err *err)
{
	struct vc_column_format *form = &reader->rows.layout->forms[index];
	const struct vc_names *na = &reader->source->na;
	double *values;

	if (!VC_TAKE(arena, values, reader->rows.batch.n))
		return vc_fail_memory(err);
	form->type = out->type;
	if (form->type == VC_NUMBER)
		settle_decimal(reader, form, index, out->habits);
	for (size_t i = 0; i < reader->rows.batch.n; i++) {
		const struct vc_span cell = cell_at(reader, i, index);

		if (!vc_column_format_read(&values[i], form, cell, na)) {
			if (form->order == VC_DATES_AUTO)
				form->order = batch_form(reader, index, VC_DECIMAL_AUTO).order;
			if (!vc_column_format_read(&values[i], form, cell, na))
				return vc_column_format_refuse(err, place_at(reader, i, index),
				                               form, cell,
				                               "fix it, or name it in --na");
		}
	}
	vc_habits_apply(out->habits, values, reader->rows.batch.n);
	for (size_t i = 0; i < reader->rows.batch.n; i++)
		out->missing += isnan(values[i]) != 0;
	vc_column_format_tell(reader->run, reader->rows.input.name,
	                      reader->rows.first.names.items[index].text, form);
	form->assumed = false;
	form->units = (struct vc_units){0};
	out->values = values;
	return 0;
}

static int count_oddity(struct vc_reader *reader, unsigned sort, size_t row, size_t index)
{
	struct oddity *oddity = &reader->oddities[sort];
	const struct vc_span cell = cell_at(reader, row, index);

	if (!reader->counted && !VC_TAKE(&reader->arena, reader->counted,
	                                 reader->rows.batch.n * reader->rows.batch.width))
		return -1;
	unsigned char *counted = &reader->counted[row * reader->rows.batch.width + index];

	if (!(*counted >> sort & 1) && !oddity->count++) {
		oddity->first = place_at(reader, row, index);
		memcpy(oddity->text, cell.text, vc_min_size(cell.length, sizeof oddity->text - 1));
	}
	*counted |= (unsigned char)(1U << sort);
	return 0;
}

static int read_codes(struct vc_reader *reader, struct vc_column *out, size_t index,
                      struct vc_arena *arena, struct vc_err *err)
{
	struct vc_caseless folded = {0};
	uint32_t *codes;
	bool sound = VC_TAKE(arena, codes, reader->rows.batch.n) != NULL;

	for (size_t i = 0; sound && i < reader->rows.batch.n; i++) {
		const struct vc_span cell = cell_at(reader, i, index);

		if (vc_is_missing(cell, &reader->source->na)) {
			codes[i] = VC_MISSING;
			out->missing++;
		} else if (!out->levels) {
			codes[i] = VC_UNSEEN;
		} else if ((codes[i] = vc_dict_find(out->levels, cell)) == VC_NONE) {
			sound = !vc_caseless_find(&codes[i], &folded, out->levels, cell, err) &&
			        !count_oddity(reader, codes[i] == VC_NONE ? UNSEEN : OTHER_CASE, i,
			                      index);
			codes[i] = codes[i] == VC_NONE ? VC_UNSEEN : codes[i];
		}
	}
	vc_caseless_free(&folded);
	out->codes = codes;
	return sound ? 0 : vc_fail_memory(err);
}

int vc_reader_column(struct vc_reader *reader, struct vc_column *out, size_t index,
                     const struct vc_column *like, struct vc_arena *arena, struct vc_err *err)
{
	*out = (struct vc_column){.name = like->name,
	                          .type = like->type,
	                          .levels = like->levels,
	                          .habits = like->habits};
	if (vc_is_ordered(out))
		return read_values(reader, out, index, arena, err);
	if (out->type == VC_TEXT)
		return read_codes(reader, out, index, arena, err);
	const struct vc_sparse_cells cells = {
	        .cells = reader->rows.batch.n ? reader->rows.batch.cells + index : NULL,
	        .n = reader->rows.batch.n,
	        .stride = reader->rows.batch.width,
	        .column = reader->rows.first.names.items[index].text,
	        .lines = reader->rows.batch.lines,
	        .file_names = &reader->rows.batch.file};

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
	vc_arena_free(&reader->arena);
	free(reader);
}
