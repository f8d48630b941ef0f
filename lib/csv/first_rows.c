#include "csv/first_rows.h"
#include "base/number.h"
#include "csv/cells.h"
#include "csv/lines.h"
#include "parse/spelling.h"
#include <stdlib.h>
#include <string.h>

enum { FEWEST_LINES = 4, MOST_ROWS = 20000 };

static bool is_held_line(const char *at, const char *end)
{
	while (at < end && (*at == ' ' || *at == '"'))
		at++;
	return at < end && *at == '1';
}

/* The whole lines within the sample's size, and more if that is too few. Held rows count for
 * nothing, so that not even their lengths steer how the others are read. */
static int find_extent(size_t *extent, struct vc_input *input, bool held, struct vc_err *err)
{
	size_t at = 0, line = input->first_line, lines = 0, size = 0;

	while (at < input->length || !input->ended) {
		const char *const start = input->text + at, *const end =
		                                                    input->text + input->length;
		const size_t length = (size_t)(vc_line_after(start, end) - start);
		const size_t counted = held && is_held_line(start, end) ? 0 : length;

		if (length > VC_LINE_MAX)
			return vc_fail_long_line(err, input->name, line);
		if (size + counted >= VC_SAMPLE_SIZE &&
		    (lines >= FEWEST_LINES || size > VC_LINE_MAX))
			break;
		if (!input->ended && (!length || start[length - 1] != '\n')) {
			if (vc_input_fill(input,
			                  vc_min_size(2 * input->length, at + VC_LINE_MAX + 1),
			                  err) < 0)
				return -1;
			continue;
		}
		lines += counted > 2;
		size += counted;
		at += length;
		line++;
	}
	*extent = at;
	return 0;
}

static int add_row(struct vc_sample *sample, struct vc_cursor *cursor, const char *text,
                   struct vc_err *err)
{
	const char *start = cursor->at = vc_after_order_mark(cursor->at, cursor->end);
	struct vc_sample_row row = {
	        .first = sample->cell_count, .start = (size_t)(start - text), .line = cursor->line};

	row.remark = vc_is_remark((struct vc_span){start, (size_t)(cursor->end - start)});
	do {
		if (row.count > VC_COLUMNS_MAX)
			return vc_fail(err, VC_ELIMIT, "%s:%zu: more columns than the limit of %d",
			               cursor->file, row.line, VC_COLUMNS_MAX);
		if (!VC_RESERVE(sample->cells, sample->cell_capacity, row.first + row.count + 1))
			return vc_fail_memory(err);
		struct vc_span *cell = &sample->cells[row.first + row.count++];

		if (vc_split_cell(cell, cursor, err) < 0)
			return -1;
		row.quoted += cursor->quoted;
		row.opens_quoted |= row.count == 1 && cursor->quoted;
		row.guards_comma |= cursor->quoted && vc_has_open_comma(*cell);
		row.filled += cell->length > 0;
		row.used = cell->length ? row.count : row.used;
	} while (!cursor->row_ended);
	if (!row.filled || vc_is_trimming(start, cursor->end) ||
	    (sample->held && is_held_line(start, cursor->end)))
		return 0;
	if (!VC_RESERVE(sample->rows, sample->row_capacity, sample->n + 1))
		return vc_fail_memory(err);
	row.end = (size_t)(cursor->at - text);
	row.next_line = cursor->line;
	sample->cell_count += row.count;
	sample->quoted += row.quoted;
	sample->rows[sample->n++] = row;
	return 0;
}

bool vc_sample_is_r_row(const struct vc_sample *sample)
{
	const struct vc_sample_row *rows = sample->rows;
	size_t number;

	return sample->n == 2 && rows[0].quoted == rows[0].count && rows[0].count > 1 &&
	       rows[1].used == rows[0].count + 1 && rows[1].opens_quoted &&
	       vc_parse_size(&number, vc_sample_cell(sample, 1, 0));
}

/* Among counts that are equally common, the one that comes first wins. */
static int find_width(struct vc_sample *sample, struct vc_err *err)
{
	size_t widest = 1, *rows_with;

	for (size_t i = 0; i < sample->n; i++)
		widest = vc_max_size(widest, sample->rows[i].count);
	if (!VC_NEW(rows_with, widest + 1))
		return vc_fail_memory(err);
	for (size_t i = 0; i < sample->n; i++)
		rows_with[sample->rows[i].count] +=
		        !sample->rows[i].remark && sample->rows[i].count > 1;
	sample->width = 1;
	for (size_t i = 0; i < sample->n; i++)
		if (rows_with[sample->rows[i].count] > rows_with[sample->width])
			sample->width = sample->rows[i].count;
	if (vc_sample_is_r_row(sample))
		sample->width = sample->rows[1].count;
	sample->agreeing = rows_with[sample->width];
	free(rows_with);
	return 0;
}

/* A fault ends the sample; it is reported when its row is read, or here if no row precedes it. */
static int cut(struct vc_sample *sample, struct vc_cursor cursor, const char *text, char separator,
               struct vc_err *err)
{
	sample->separator = separator;
	cursor.separator = separator;
	cursor.arena = &sample->arena;
	while (cursor.at < cursor.end && sample->n < MOST_ROWS) {
		if (add_row(sample, &cursor, text, err) == 0)
			continue;
		if (err->code == VC_ESYSTEM || !sample->n)
			return -1;
		break;
	}
	return find_width(sample, err);
}

/* The bytes that are in cells that are numbers. */
static size_t numeric_bytes(const struct vc_sample *sample)
{
	size_t count = 0;
	double value;

	for (size_t i = 0; i < sample->cell_count; i++)
		if (vc_read_number(&value, sample->cells[i], VC_DECIMAL_POINT) ||
		    vc_read_number(&value, sample->cells[i], VC_DECIMAL_COMMA))
			count += sample->cells[i].length;
	return count;
}

static size_t count_rows(const struct vc_sample *sample, size_t fewest_cells)
{
	size_t count = 0;

	for (size_t i = 0; i < sample->n; i++)
		count += !sample->rows[i].remark && sample->rows[i].count >= fewest_cells;
	return count;
}

/* Quotes close only before the true separator. */
static bool explains_quotes(const struct vc_sample *one, const struct vc_sample *other)
{
	return one->quoted > other->quoted && one->separator != ' ' &&
	       10 * one->agreeing > 9 * count_rows(one, 1);
}

/* One name over numbers such as 1,5. */
static bool is_column_of_numbers(const struct vc_sample *whole, const struct vc_sample *cut)
{
	double value;

	if (whole->agreeing || whole->n < 2 || cut->rows->count > 1 || cut->rows->remark ||
	    vc_cell_kind(whole->cells[0]) != VC_IS_WORD)
		return false;
	for (size_t i = 1; i < whole->cell_count; i++)
		if (vc_cell_kind(whole->cells[i]) != VC_IS_BLANK &&
		    !vc_read_number(&value, whole->cells[i], VC_DECIMAL_COMMA))
			return false;
	return true;
}

/* One column of CSV shows itself only by a formula's apostrophe, within quotes. */
static bool is_column_of_csv(const struct vc_sample *whole, const struct vc_sample *cut)
{
	for (size_t i = 0; !whole->agreeing && !cut->agreeing && i < whole->n; i++) {
		const struct vc_span cell = vc_sample_cell(whole, i, 0);

		if (whole->rows[i].opens_quoted && cell.length && *cell.text == '\'' &&
		    vc_is_formula(cell))
			return true;
	}
	return false;
}

/* Separators come in order of trust: tab, semicolon, bar, comma, space. All but the tab also occur
 * within cells, so they must cut most rows alike. */
static bool is_better(const struct vc_sample *rival, const struct vc_sample *best)
{
	if (rival->separator == ',' && rival->n && is_column_of_numbers(best, rival))
		return false;
	if (explains_quotes(rival, best) ||
	    (rival->separator == ',' && rival->n && is_column_of_csv(best, rival)))
		return true;
	if (!rival->n || rival->agreeing <= best->agreeing || explains_quotes(best, rival))
		return false;
	if (best->separator == '\t' && 5 * count_rows(best, 2) >= 4 * rival->agreeing)
		return false;
	if (vc_sample_is_r_row(rival))
		return true;
	const bool from_first_row = rival->rows[0].count == rival->width;
	const bool to_last_row = rival->rows[rival->n - 1].count == rival->width;
	const bool most = 2 * rival->agreeing > count_rows(rival, 1);

	if (rival->separator != ' ')
		return most ||
		       (from_first_row &&
		        !memchr(rival->cells[0].text, '(', rival->cells[0].length)) ||
		       (to_last_row && rival->agreeing > 1 && rival->n < 40 &&
		        numeric_bytes(rival));
	if (best->agreeing)
		return numeric_bytes(rival) > numeric_bytes(best);
	return (most && from_first_row) || numeric_bytes(rival) > numeric_bytes(best);
}

static bool can_separate(char byte)
{
	return byte == '\t' || ((signed char)byte > 0 && !vc_is_digit(byte) &&
	                        !vc_is_letter(byte) && !strchr("\"\n\r.+-", byte));
}

static int named_separator(char *separator, const char *name, struct vc_err *err)
{
	static const char *const names[] = {"\ttab",  "\t\\t",      " space",
	                                    ",comma", ";semicolon", "|bar"};

	*separator = name[0];
	if (can_separate(name[0]) && !name[1])
		return 0;
	for (size_t i = 0; i < VC_COUNT(names); i++) {
		*separator = names[i][0];
		if (!strcmp(name, names[i] + 1))
			return 0;
	}
	return vc_fail(
	        err, VC_EUSAGE,
	        "--delimiter: \"%.40s\" cannot separate cells; give one ASCII mark that is no "
	        "part of a number, or tab, or space",
	        name);
}

/* Excel's first line, sep=; which it may have quoted or padded. Returns the separator, or 0. */
static char take_declaration(struct vc_cursor *cursor)
{
	const char *at = cursor->at + (cursor->at < cursor->end && *cursor->at == '"');
	const char *after = vc_line_after(at, cursor->end);

	if (after - at < 5 || !vc_is_word((struct vc_span){at, 4}, "sep=") || !can_separate(at[4]))
		return 0;
	for (const char *rest = at + 5; rest < after; rest++)
		if (*rest != at[4] && !strchr("\" \r\n", *rest))
			return 0;
	cursor->at = after;
	cursor->line++;
	return at[4];
}

/* If the text opens with the name of a column of held rows, the separator after it; else 0. */
static char held_separator(const struct vc_cursor *cursor)
{
	const char *at = cursor->at + (cursor->at < cursor->end && *cursor->at == '"');
	const char *const end = vc_line_after(at, cursor->end);

	if (end - at < 5 || memcmp(at, "held(", 5) != 0)
		return 0;
	at = memchr(at, ')', (size_t)(end - at));
	if (at && end - at > 6 && !memcmp(at, ")read(", 6))
		at = memchr(at + 1, ')', (size_t)(end - at - 1));
	while (at && ++at < end && (*at == '"' || *at == ' '))
		continue;
	return (char)(!at || at == end ? '\t' : can_separate(*at) ? *at : ' ');
}

/* Comments that begin with %, and then @relation. */
static bool is_arff(const char *at, const char *end)
{
	while (at < end && strchr("% \t\r\n", *at))
		at = *at == '%' ? vc_line_after(at, end) : at + 1;
	return end - at > 9 && vc_is_word((struct vc_span){at, 9}, "@relation") &&
	       strchr(" \t", at[9]);
}

/* A number, a space, a whole number, a colon and a number. */
static bool is_libsvm_line(const char *at, const char *end)
{
	double value;

	if (!(at = vc_scan_number(&value, at, end)) || at == end || *at != ' ')
		return false;
	while (at < end && *at == ' ')
		at++;
	if (end - at > 4 && !memcmp(at, "qid:", 4))
		return true;
	if (!(at = vc_scan_number(&value, at, end)) || at == end || *at != ':')
		return false;
	at = vc_scan_number(&value, at + 1, end);
	return at && (at == end || strchr(" \r\n", *at));
}

static int refuse_other_formats(struct vc_cursor cursor, struct vc_err *err)
{
	const char *at = cursor.at, *end = cursor.end;
	double label;

	if (is_arff(at, end))
		return vc_fail(err, VC_EDATA,
		               "%s: this is in Weka's format, ARFF; pipe it through data-convert "
		               "--from arff",
		               cursor.file);
	while (at < end && strchr("[{ \r\n", *at))
		at++;
	if (at < end && *at == '"' && memchr(cursor.at, '{', (size_t)(at - cursor.at)))
		return vc_fail(err, VC_EDATA,
		               "%s: this is JSON; turn it into CSV, as with mlr --ijson --ocsv cat",
		               cursor.file);
	/* Comments, and rows that are a label alone, may come before the first telling line. */
	for (at = cursor.at; at < end && !is_libsvm_line(at, end);) {
		const char *after = vc_line_after(at, end),
		           *rest = vc_scan_number(&label, at, after);

		for (rest = rest ? rest : at; rest < after && strchr(" \r\n", *rest);)
			rest++;
		if (rest < after && *at != '#')
			return 0;
		at = after;
	}
	if (at == end)
		return 0;
	return vc_fail(err, VC_EDATA,
	               "%s: this is in LIBSVM's format; pipe it through data-convert --from libsvm",
	               cursor.file);
}

static int choose_separator(struct vc_sample *best, struct vc_cursor cursor, const char *text,
                            struct vc_err *err)
{
	if (refuse_other_formats(cursor, err) < 0)
		return -1;
	if (cut(best, cursor, text, '\t', err) < 0)
		return -1;
	if (best->agreeing == best->n)
		return 0;
	for (const char *next = ";|, "; *next; next++) {
		struct vc_sample rival = {0};

		if (!memchr(cursor.at, *next, (size_t)(cursor.end - cursor.at)) &&
		    !(*next == ',' && is_column_of_csv(best, &rival)))
			continue;
		const int status = cut(&rival, cursor, text, *next, err);

		if (status == 0 && is_better(&rival, best)) {
			vc_sample_free(best);
			*best = rival;
			continue;
		}
		vc_sample_free(&rival);
		if (status < 0 &&
		    (err->code == VC_ESYSTEM || (err->code == VC_ELIMIT && !best->agreeing)))
			return -1;
	}
	return 0;
}

/* A separator at the end of each line adds no column. */
static void trim_width(struct vc_sample *sample)
{
	size_t used = 1;

	for (size_t i = 0; i < sample->n; i++)
		if (sample->rows[i].count == sample->width)
			used = vc_max_size(used, sample->rows[i].used);
	sample->width = used;
}

int vc_sample_take(struct vc_sample *sample, struct vc_input *input, const struct vc_source *source,
                   struct vc_err *err)
{
	struct vc_cursor cursor = {.at = input->text,
	                           .end = input->text + input->length,
	                           .file = input->name,
	                           .line = input->first_line};
	char separator = take_declaration(&cursor);
	const char after_held = held_separator(&cursor);
	const size_t start = (size_t)(cursor.at - input->text);
	size_t extent = 0;

	*sample = (struct vc_sample){.held = after_held != 0};
	if (!separator)
		separator = after_held;
	if (source->delimiter && named_separator(&separator, source->delimiter, err) < 0)
		return -1;
	if (find_extent(&extent, input, sample->held, err) < 0)
		return -1;
	cursor.at = input->text + start;
	cursor.end = input->text + extent;
	if (vc_check_text((struct vc_span){input->text, extent}, input->name, input->first_line,
	                  err) < 0)
		return -1;
	const int status = separator ? cut(sample, cursor, input->text, separator, err)
	                             : choose_separator(sample, cursor, input->text, err);

	if (status < 0)
		return -1;
	if (!sample->n)
		return vc_fail(err, VC_EDATA, "%s: the input is empty", input->name);
	for (const struct vc_sample_row *row = sample->rows; row < sample->rows + sample->n; row++)
		if (vc_check_error_line(
		            (struct vc_span){input->text + row->start, row->end - row->start},
		            input->name, row->line, err) < 0)
			return -1;
	trim_width(sample);
	return 0;
}

void vc_sample_free(struct vc_sample *sample)
{
	free(sample->rows);
	free(sample->cells);
	vc_arena_free(&sample->arena);
	*sample = (struct vc_sample){0};
}
