/* Reading a table as fitters, cat, sort and awk leave it. */
#include "base/number.h"
#include "candidates/candidates.h"
#include "csv/input.h"
#include "csv/writer.h"
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_MAX = 10000 };

struct candidate_line {
	struct vc_span *cells;
	size_t width, number;
	bool spaced; /* it was split at spaces */
};

/* All lines of one file are held before any is used, since the header may be the last of them. */
struct candidate_file {
	struct vc_candidates *candidates;
	const char *name;
	const char *advice; /* for a file without models; NULL if any table will do */
	struct candidate_line *lines;
	size_t count, capacity;
	bool csv;
	size_t open_line; /* the number of the line after the last line end */
	const struct candidate_line *header;
	size_t *places; /* the table's column for each cell of `header` */
};

/* Take the cell at *cursor and end it with a NUL in place. *cursor is NULL after the last cell.
 * A separator of ' ' stands for any run of spaces. */
static struct vc_span take_cell(char **cursor, char separator)
{
	char *start = *cursor + strspn(*cursor, " "), *from = start, *to = start;

	if (separator != '\t' && *from == '"') {
		for (from++; *from && (*from != '"' || *++from == '"');)
			*to++ = *from++;
	}
	const size_t rest = strcspn(from, (const char[]){separator, '\0'});

	*cursor = from[rest] ? from + rest + 1 : NULL;
	if (separator == ' ' && *cursor && (*cursor)[strspn(*cursor, " ")] == '\0')
		*cursor = NULL;
	if (to != from)
		memmove(to, from, rest);
	for (to += rest; to > start && to[-1] == ' ';)
		to--;
	*to = '\0';
	return (struct vc_span){start, (size_t)(to - start)};
}

static int split_line(struct candidate_file *input, struct vc_span text, size_t number,
                      struct vc_err *err)
{
	struct vc_arena *arena = &input->candidates->arena;
	char *cursor = vc_arena_text(arena, text.text, text.length);
	struct candidate_line line = {.number = number};
	size_t room = 1;

	if (!cursor || !VC_RESERVE(input->lines, input->capacity, input->count + 1))
		return vc_fail_memory(err);
	if (strspn(cursor, " \t\r") == text.length)
		return 0;
	const bool tabs = strchr(cursor, '\t');

	if (input->count == 0)
		input->csv = !tabs && strchr(cursor, ',') && !strchr(cursor, '=');
	const char separator = (char)(tabs ? '\t' : input->csv ? ',' : ' ');

	line.spaced = separator == ' ';
	for (const char *at = cursor; (at = strchr(at, separator)); at++)
		room++;
	if (!VC_TAKE(arena, line.cells, room))
		return vc_fail_memory(err);
	while (cursor)
		line.cells[line.width++] = take_cell(&cursor, separator);
	input->lines[input->count++] = line;
	return 0;
}

static bool begins(struct vc_span text, const char *opening)
{
	return text.length >= strlen(opening) && memcmp(text.text, opening, strlen(opening)) == 0;
}

static int read_lines(struct candidate_file *input, struct vc_span rest, struct vc_err *err)
{
	static const char mark[] =
	        "\xef\xbb\xbf"; /* of byte order, which cat may leave on any line */
	struct vc_span text;

	for (size_t number = 1; vc_span_next(&text, &rest, '\n'); number++) {
		if (begins(text, mark))
			text = (struct vc_span){text.text + strlen(mark),
			                        text.length - strlen(mark)};
		if (memchr(text.text, '\0', text.length))
			return vc_fail(err, VC_EDATA,
			               "%s:%zu: a NUL byte; this is not a table of text",
			               input->name, number);
		if (begins(text, VC_ERROR_LINE))
			return vc_fail(
			        err, VC_EDATA,
			        "%s:%zu: the program that wrote this table failed; see its message",
			        input->name, number);
		while (text.length > 0 && text.text[text.length - 1] == '\r')
			text.length--;
		input->open_line = number;
		if (split_line(input, text, number, err) < 0)
			return -1;
	}
	return 0;
}

/* Cells that are numbers or NA, which a header seldom has. */
static size_t count_values(const struct candidate_line *line)
{
	size_t count = 0;
	double value;

	for (size_t j = 0; j < line->width; j++)
		count +=
		        vc_span_is(line->cells[j], "NA") || vc_parse_number(&value, line->cells[j]);
	return count;
}

/* The first line if it has no values, or else the first such line that names a built-in field. */
static const struct candidate_line *find_header(const struct candidate_file *input)
{
	for (size_t i = 0; i < input->count; i++) {
		const struct candidate_line *line = &input->lines[i];

		if (count_values(line) > 0)
			continue;
		for (size_t j = 0; j < line->width; j++)
			if (i == 0 || vc_field_find(line->cells[j]))
				return line;
	}
	return 2 * count_values(input->lines) < input->lines->width ? input->lines : NULL;
}

static bool same_cells(const struct candidate_line *a, const struct candidate_line *b)
{
	for (size_t j = 0; j < a->width && a->width == b->width; j++)
		if (vc_span_compare(a->cells[j], b->cells[j]) != 0)
			return false;
	return a->width == b->width;
}

/* A line without values that names two columns already seen. */
static bool is_other_header(const struct candidate_file *input, const struct candidate_line *line)
{
	size_t known = 0;

	if (count_values(line) > 0)
		return false;
	for (size_t j = 0; j < line->width; j++)
		known += vc_dict_find(&input->candidates->columns, line->cells[j]) != VC_NONE;
	return known >= 2;
}

static int use_header(struct candidate_file *input, const struct candidate_line *line,
                      struct vc_err *err)
{
	struct vc_candidates *candidates = input->candidates;
	const size_t before = candidates->columns.count;
	bool *seen;

	if (!VC_TAKE(&candidates->arena, input->places, line->width) ||
	    !VC_TAKE(&candidates->arena, seen, before + line->width))
		return vc_fail_memory(err);
	for (size_t j = 0; j < line->width; j++) {
		if (vc_candidates_column(candidates, &input->places[j], line->cells[j].text, err) <
		    0)
			return -1;
		if (candidates->columns.count > COLUMNS_MAX)
			return vc_fail(err, VC_ELIMIT, "%s:%zu: more than %d columns", input->name,
			               line->number, COLUMNS_MAX);
		if (seen[input->places[j]])
			return vc_fail(err, VC_EDATA, "%s:%zu: two columns are named '%.*s'",
			               input->name, line->number, VC_QUOTE(line->cells[j]));
		seen[input->places[j]] = true;
	}
	input->header = line;
	return 0;
}

/* A model cell ends in a checksum, so its row is seen to be whole with or without a line end. Any
 * other row that a program wrote is whole only if it has one. NULL if all is whole. */
static const char *part_cut_short(const struct candidate_file *input,
                                  const struct candidate_line *line)
{
	static const char mark[] = ":end=";
	enum { CHECKSUM_DIGITS = 16 };
	bool written = false;

	for (size_t j = 0; j < line->width; j++) {
		const bool model = vc_span_is(input->header->cells[j], "model");

		if (model && begins(line->cells[j], "vckit")) {
			const char *const end = strstr(line->cells[j].text, mark);

			if (!end || strlen(end) < strlen(mark) + CHECKSUM_DIGITS)
				return "model";
			if (j + 1 == line->width)
				return NULL;
		}
		written |= model || vc_span_is(input->header->cells[j], "evidence");
	}
	if (input->csv || begins(line->cells[line->width - 1], "@"))
		return NULL;
	return written && line->number == input->open_line ? "row" : NULL;
}

static int use_row(struct candidate_file *input, const struct candidate_line *line,
                   struct vc_err *err)
{
	struct vc_candidates *candidates = input->candidates;

	if (line->width != input->header->width)
		return vc_fail(err, VC_EDATA, "%s:%zu: %zu field%s, but the header has %zu",
		               input->name, line->number, line->width, line->width == 1 ? "" : "s",
		               input->header->width);
	const char *const part = part_cut_short(input, line);

	if (part)
		return vc_fail(err, VC_EDATA,
		               "%s:%zu: the %s is cut short; copy the whole row, with its line end",
		               input->name, line->number, part);
	if (vc_candidates_add_row(candidates, err) < 0)
		return -1;
	struct vc_candidates_row *row = &candidates->rows[candidates->n - 1];

	row->file = input->name;
	row->line = line->number;
	for (size_t j = 0; j < line->width; j++)
		if (line->cells[j].length > 0)
			row->cells[input->places[j]] = line->cells[j];
	return 0;
}

/* The program whose model files begin with this line, or NULL. */
static const char *foreign_maker(const struct candidate_line *line)
{
	if (line->width != 2 || !line->spaced)
		return NULL;
	if (vc_span_is(line->cells[0], "svm_type"))
		return "LIBSVM";
	return vc_span_is(line->cells[0], "solver_type") ? "LIBLINEAR" : NULL;
}

static bool names_models(const struct candidate_file *input)
{
	for (size_t i = 0; i < input->count; i++)
		for (size_t j = 0; j < input->lines[i].width; j++)
			if (vc_span_is(input->lines[i].cells[j], "model"))
				return true;
	return false;
}

static int use_lines(struct candidate_file *input, struct vc_err *err)
{
	if (input->count == 0)
		return vc_fail(err, VC_EDATA, "%s: the input is empty", input->name);
	const char *const maker = foreign_maker(input->lines);
	const struct candidate_line *first = find_header(input);

	if (maker)
		return vc_fail(err, VC_EDATA,
		               "%s: this is a model file of %s, which vckit does not read; fit "
		               "again with data-convert --from libsvm and svm-dual",
		               input->name, maker);
	if (!first)
		return vc_fail(err, VC_EDATA, "%s: no header line; keep the line of column names",
		               input->name);
	if (input->advice && !names_models(input))
		return vc_fail(err, VC_EDATA, "%s: there is no column 'model'; %s", input->name,
		               input->advice);
	int result = use_header(input, first, err);

	for (size_t i = 0; result == 0 && i < input->count; i++) {
		const struct candidate_line *line = &input->lines[i];

		if (!same_cells(line, input->header))
			result = is_other_header(input, line) ? use_header(input, line, err)
			                                      : use_row(input, line, err);
	}
	return result;
}

int vc_candidates_read_source(struct vc_candidates *candidates, const struct vc_source *source,
                              const char *advice, struct vc_err *err)
{
	const char *name = NULL;
	int status = 0;

	for (size_t i = 0; status == 0 && i < vc_source_count(source); i++) {
		struct candidate_file input = {.candidates = candidates, .advice = advice};
		struct vc_input text = {0};

		status = vc_input_open(&text, source, i, err);
		if (status == 0)
			status = vc_input_finish(&text, err);
		if (status == 0 && !(input.name = name = vc_arena_text(
		                             &candidates->arena, text.name, strlen(text.name))))
			status = vc_fail_memory(err);
		if (status == 0)
			status = read_lines(&input, (struct vc_span){text.text, text.length}, err);
		vc_input_close(&text);
		if (status == 0)
			status = use_lines(&input, err);
		free(input.lines);
	}
	if (status == 0 && candidates->n == 0)
		return vc_fail(err, VC_EDATA, "%s: a header but no rows", name);
	return status;
}

int vc_candidates_read_models(struct vc_candidates *candidates, const char *const *files,
                              size_t file_count, const char *advice, struct vc_err *err)
{
	return vc_candidates_read_source(
	        candidates, &(struct vc_source){.files = files, .file_count = file_count}, advice,
	        err);
}

int vc_candidates_read(struct vc_candidates *candidates, const char *const *files,
                       size_t file_count, struct vc_err *err)
{
	return vc_candidates_read_models(candidates, files, file_count, NULL, err);
}
