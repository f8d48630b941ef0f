/* Reading a table as a stream of batches. */
#include "data/reader.h"
#include "csv/footer.h"
#include "data/roles.h"
#include "data/sparse.h"
#include "parse/caseless.h"
#include "parse/habit.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A batch is this many bytes of text, or a few rows if they are very wide. */
enum { BATCH_SIZE = 256 << 10, BATCH_ROWS = 8 };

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
	struct vc_input input;
	struct vc_layout first, later;
	struct vc_layout *layout; /* of the open file */
	const char *first_name;
	size_t file_index;
	size_t used, line; /* the text that is done with, and the line after it */

	struct vc_batch batch;
	struct vc_span *cells;
	size_t *lines;
	size_t cell_capacity, line_capacity;
	unsigned char *counted; /* for each cell, a bit for each oddity; NULL until there is one */
	struct vc_arena arena;  /* lasts for one batch */
	struct oddity oddities[ODDITIES];
	struct vc_place hollow; /* the first skipped line that could be a row of missing cells */
	bool hollow_inside;     /* a row follows it */
};

static int open_file(struct vc_reader *reader, size_t index, struct vc_err *err)
{
	reader->file_index = index;
	reader->layout = index ? &reader->later : &reader->first;
	vc_input_close(&reader->input);
	vc_layout_free(reader->layout);
	if (vc_layout_open(reader->layout, &reader->input, index ? &reader->first : NULL,
	                   reader->source, index, reader->run, err))
		return -1;
	reader->used = reader->layout->body;
	reader->line = reader->layout->body_line;
	return 0;
}

int vc_reader_open(struct vc_reader **reader, const struct vc_source *source,
                   const struct vc_run *run, struct vc_err *err)
{
	if (!VC_NEW(*reader, 1))
		return vc_fail_memory(err);
	(*reader)->source = source;
	(*reader)->run = run;
	if (open_file(*reader, 0, err)) {
		vc_reader_close(*reader);
		*reader = NULL;
		return -1;
	}
	(*reader)->first_name = (*reader)->input.name;
	return 0;
}

const struct vc_dict *vc_reader_names(const struct vc_reader *reader)
{
	return &reader->first.names;
}

bool vc_reader_named(const struct vc_reader *reader)
{
	return reader->first.named;
}

int vc_reader_roles(const struct vc_reader *reader, size_t *label, size_t *inputs,
                    size_t *input_count, struct vc_err *err)
{
	unsigned char *roles;

	if (!VC_NEW(roles, reader->first.names.count))
		return vc_fail_memory(err);
	const int status = vc_find_roles(roles, label, &reader->first, reader->source,
	                                 reader->first_name, reader->run, err);

	*input_count = 0;
	for (size_t j = 0; j < reader->first.names.count; j++)
		if (roles[j] & VC_ROLE_INPUT)
			inputs[(*input_count)++] = j;
	free(roles);
	return status;
}

/* Read on until the text begins with whole rows, or the file has ended. */
static int fetch_rows(struct vc_reader *reader, struct vc_span *rows, struct vc_err *err)
{
	struct vc_input *input = &reader->input;
	const size_t wide = vc_min_size(BATCH_ROWS * reader->layout->row_size, VC_LINE_MAX);

	vc_input_drop(input, reader->used);
	reader->used = 0;
	if (vc_input_fill(input, vc_max_size(BATCH_SIZE, wide), err))
		return -1;
	while (!input->ended) {
		const char *end = vc_whole_rows(input->text, input->text + input->length,
		                                reader->layout->separator);

		*rows = (struct vc_span){input->text, (size_t)(end - input->text)};
		if (vc_hold_footer(rows, reader->layout, err))
			return -1;
		reader->used = rows->length;
		if (reader->used)
			return 0;
		if (vc_input_extend(input, reader->line, err))
			return -1;
	}
	reader->used = input->length;
	*rows = (struct vc_span){input->text, input->length};
	return vc_cut_footer(rows, reader->layout, input->name, reader->run, err);
}

static int add_row(struct vc_reader *reader, struct vc_cursor *cursor, struct vc_err *err)
{
	const struct vc_layout *layout = reader->layout;
	const size_t row = reader->batch.n, width = reader->batch.width;

	if (!VC_RESERVE(reader->cells, reader->cell_capacity, (row + 1) * width) ||
	    !VC_RESERVE(reader->lines, reader->line_capacity, row + 1))
		return vc_fail_memory(err);
	struct vc_span *cells = reader->cells + row * width, unused;

	reader->lines[row] = cursor->line;
	cells[0] = (struct vc_span){"", 0}; /* this file may lack the first one's row index */
	for (size_t field = 0; field < layout->fields; field++) {
		const size_t column = layout->column_of[field];

		if (vc_take_field(column < width ? &cells[column] : &unused, cursor, layout, field,
		                  reader->lines[row], err))
			return -1;
	}
	reader->batch.n++;
	return 0;
}

/* A spreadsheet's padding looks the same, but that comes last. */
static void note_hollow(struct vc_reader *reader, const char *at, size_t line,
                        const struct vc_cursor *cursor)
{
	for (; !reader->hollow.file && at < cursor->at; at = vc_line_after(at, cursor->end), line++)
		if (vc_is_empty_row(at, cursor->end, cursor->separator) &&
		    (reader->layout->fields == 1 || (*at == cursor->separator && *at != ' ') ||
		     *at == '"'))
			reader->hollow = (struct vc_place){.file = cursor->file, .line = line};
	reader->hollow_inside |= reader->hollow.file && cursor->at < cursor->end;
}

static int split_rows(struct vc_reader *reader, struct vc_span rows, struct vc_err *err)
{
	struct vc_cursor cursor = {.at = rows.text,
	                           .end = rows.text + rows.length,
	                           .separator = reader->layout->separator,
	                           .file = reader->input.name,
	                           .line = reader->line,
	                           .arena = &reader->arena};

	while (cursor.at < cursor.end) {
		const char *start = cursor.at;
		const size_t line = cursor.line;

		if (vc_seek_row(&cursor, reader->layout, err))
			return -1;
		note_hollow(reader, start, line, &cursor);
		if (cursor.at < cursor.end && add_row(reader, &cursor, err))
			return -1;
	}
	reader->line = cursor.line;
	return 0;
}

int vc_reader_next(struct vc_reader *reader, struct vc_batch *batch, struct vc_err *err)
{
	vc_arena_free(&reader->arena);
	reader->counted = NULL;
	*batch = reader->batch = (struct vc_batch){.width = reader->first.names.count};
	while (!reader->batch.n) {
		if (reader->input.ended && reader->used == reader->input.length) {
			if (reader->file_index + 1 == vc_source_count(reader->source))
				break;
			if (open_file(reader, reader->file_index + 1, err))
				return -1;
		}
		struct vc_span rows;

		if (fetch_rows(reader, &rows, err) || split_rows(reader, rows, err))
			return -1;
	}
	reader->batch.cells = reader->cells;
	reader->batch.lines = reader->lines;
	reader->batch.file = reader->input.name;
	*batch = reader->batch;
	return 0;
}

static struct vc_span cell_at(const struct vc_reader *reader, size_t row, size_t index)
{
	return reader->cells[row * reader->batch.width + index];
}

static struct vc_place place_at(const struct vc_reader *reader, size_t row, size_t index)
{
	return (struct vc_place){reader->batch.file, reader->lines[row],
	                         reader->first.names.items[index].text};
}

static struct vc_column_format batch_form(const struct vc_reader *reader, size_t index,
                                          enum vc_decimal usual)
{
	struct vc_tally tally = {0};

	for (size_t i = 0; i < reader->batch.n; i++)
		vc_tally_add(&tally, cell_at(reader, i, index), 1, &reader->source->na);
	struct vc_column_format form =
	        vc_column_format_of(&tally, reader->source, usual, reader->layout->dialect);

	if (!tally.words && !tally.dates)
		form.type = VC_NUMBER;
	return form;
}

enum vc_type vc_reader_type(const struct vc_reader *reader, size_t index)
{
	return vc_is_sparse_name(reader->first.names.items[index])
	               ? VC_SPARSE
	               : batch_form(reader, index, VC_DECIMAL_AUTO).type;
}

static bool has_dotted(const struct vc_reader *reader, const struct vc_column_format *form,
                       size_t index)
{
	for (size_t i = 0; i < reader->batch.n; i++)
		if (vc_is_dotted(form, cell_at(reader, i, index)))
			return true;
	return false;
}

int vc_reader_habits(const struct vc_reader *reader, const char **habits, size_t index,
                     struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_column_format form = batch_form(reader, index, reader->layout->decimal);

	return vc_habits_of(habits, &form, has_dotted(reader, &form, index), &reader->source->na,
	                    arena, err);
}

bool vc_reader_pass(const struct vc_reader *reader, size_t index)
{
	const struct vc_column_format *form = &reader->first.forms[index];

	vc_column_format_tell(reader->run, reader->first_name,
	                      reader->first.names.items[index].text, form);
	return vc_column_format_hides_comma(form);
}

bool vc_reader_groups(const struct vc_reader *reader, size_t index)
{
	const struct vc_column_format *form = &reader->layout->forms[index];

	return reader->layout->dialect == ',' && form->type == VC_NUMBER &&
	       form->decimal == VC_DECIMAL_POINT;
}

static bool has_marks(const struct vc_reader *reader, size_t index)
{
	for (size_t i = 0; i < reader->batch.n; i++) {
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
	const struct vc_column_format shown =
	        batch_form(reader, index,
	                   vc_habits_dotted(habits) ? VC_DECIMAL_COMMA : reader->layout->decimal);

	form->decimal = shown.decimal;
	form->assumed = shown.assumed;
	form->settled = true;
}

static int read_values(struct vc_reader *reader, struct vc_column *out, size_t index,
                       struct vc_arena *arena, struct vc_err *err)
{
	struct vc_column_format *form = &reader->layout->forms[index];
	const struct vc_names *na = &reader->source->na;
	double *values;

	if (!VC_TAKE(arena, values, reader->batch.n))
		return vc_fail_memory(err);
	form->type = out->type;
	if (form->type == VC_NUMBER)
		settle_decimal(reader, form, index, out->habits);
	for (size_t i = 0; i < reader->batch.n; i++) {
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
	vc_habits_apply(out->habits, values, reader->batch.n);
	for (size_t i = 0; i < reader->batch.n; i++)
		out->missing += isnan(values[i]) != 0;
	vc_column_format_tell(reader->run, reader->input.name,
	                      reader->first.names.items[index].text, form);
	form->assumed = false;
	form->units = (struct vc_units){0};
	out->values = values;
	return 0;
}

static int count_oddity(struct vc_reader *reader, unsigned sort, size_t row, size_t index)
{
	struct oddity *oddity = &reader->oddities[sort];
	const struct vc_span cell = cell_at(reader, row, index);

	if (!reader->counted &&
	    !VC_TAKE(&reader->arena, reader->counted, reader->batch.n * reader->batch.width))
		return -1;
	unsigned char *counted = &reader->counted[row * reader->batch.width + index];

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
	bool sound = VC_TAKE(arena, codes, reader->batch.n) != NULL;

	for (size_t i = 0; sound && i < reader->batch.n; i++) {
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
	const struct vc_sparse_cells cells = {.cells = reader->batch.n ? reader->cells + index
	                                                               : NULL,
	                                      .n = reader->batch.n,
	                                      .stride = reader->batch.width,
	                                      .column = reader->first.names.items[index].text,
	                                      .lines = reader->lines,
	                                      .file_names = &reader->batch.file};

	return vc_sparse_match(out, &cells, arena, reader->run, err);
}

void vc_reader_report(const struct vc_reader *reader)
{
	static const char *const sorts[ODDITIES] = {
	        "an unseen level", "a level that matches only when letter case is ignored"};

	if (reader->hollow_inside)
		vc_tell(reader->run, VC_NOTE,
		        "%s:%zu: rows with no cell filled are skipped; write NA in one to keep it",
		        reader->hollow.file, reader->hollow.line);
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
	vc_input_close(&reader->input);
	vc_layout_free(&reader->first);
	vc_layout_free(&reader->later);
	vc_arena_free(&reader->arena);
	free(reader->cells);
	free(reader->lines);
	free(reader);
}
