/* A line is dropped only on evidence that it is no row: it cannot be read as one, its numbers are
 * the sums of those above, or an empty line sets it off at the end of a table. */
#include "csv/rows/sieve.h"
#include "csv/lines.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_NOTES = 20, /* lines under a table, besides empty ones */
	LABEL_CELLS = 3, /* at the start of a row, of which one may say Total */
	MOST_MISSES = 3  /* after which Total is an ordinary value of this table */
};

static const double SUM_TOLERANCE = 1e-3; /* reports round what they print */

struct line_shape {
	size_t count, filled; /* cells; none if the line is no whole row */
	size_t names;         /* cells that are names of columns */
	/* Of the first cell that is filled, if it is a word: it stands among numbers or dates; it
	 * ends in a colon; it has several words. */
	bool displaced, caption, phrase;

	size_t label;   /* the place from 1, among filled cells, of one that says Total; or 0 */
	bool bare_name; /* it is the first, and says no more, as the name of a firm may */
	size_t numbers,
	        sums; /* after it: numbers but for 0, and those that are their field's sum */
	size_t words; /* after it */
};

static bool is_totals_word(struct vc_span word)
{
	static const char *const words[] = {"total",  "totals", "subtotal",       "sum",
	                                    "summe",  "gesamt", "gesamtergebnis", "zwischensumme",
	                                    "totaal", "totale", "sub-total"};
	const int initial = word.length < 3 ? 0 : *word.text | 0x20;

	if (initial != 't' && initial != 's' && initial != 'g' && initial != 'z')
		return false;
	for (size_t i = 0; i < VC_COUNT(words); i++)
		if (vc_is_word(word, words[i]))
			return true;
	return false;
}

static bool says_total(struct vc_span cell)
{
	const char *const end =
	        cell.text + cell.length - (cell.length && cell.text[cell.length - 1] == ':');
	const char *const space = memchr(cell.text, ' ', (size_t)(end - cell.text)), *last = end;

	while (last > cell.text && last[-1] != ' ')
		last--;
	return is_totals_word((struct vc_span){last, (size_t)(end - last)}) ||
	       (space && is_totals_word((struct vc_span){cell.text, (size_t)(space - cell.text)}));
}

/* A quick look, which every line gets, for such a word in the cells before the first number. */
static bool may_say_total(struct vc_span line, char separator)
{
	const char *at = line.text, *const end = at + line.length;

	for (size_t cells = 0; at < end && cells < LABEL_CELLS; at += at < end) {
		const char *const word = at;

		while (at < end && *at != separator && (unsigned char)*at > '"' && *at != ':')
			at++;
		if (is_totals_word((struct vc_span){word, (size_t)(at - word)}))
			return true;
		if (at == word || at == end || *at == ' ')
			continue;
		if (!vc_is_letter(*word) && vc_is_digit(at[-1]))
			return false;
		cells++;
	}
	return false;
}

static void add_cell(struct line_shape *shape, struct vc_span cell, const struct vc_sieve *sieve)
{
	const struct vc_layout *layout = sieve->layout;
	const size_t field = shape->count++;
	const enum vc_kind kind = vc_cell_kind(cell);
	double value;

	if (!cell.length)
		return;
	shape->names += vc_dict_find(&layout->names, cell) != VC_NONE;
	shape->words += shape->label && kind != VC_IS_NUMBER;
	if (shape->label && field < layout->fields && vc_read_amount(&value, cell, layout) &&
	    value != 0) {
		shape->numbers++;
		shape->sums += sieve->sums &&
		               fabs(value - sieve->sums[field].sum) < SUM_TOLERANCE * fabs(value);
	}
	if (++shape->filled <= LABEL_CELLS && !shape->label && says_total(cell))
		shape->label = shape->filled;
	if (shape->filled > 1 || kind != VC_IS_WORD)
		return;
	shape->displaced = field >= layout->fields || !layout->holds_text[field];
	shape->bare_name = vc_is_word(cell, "total");
	shape->caption = cell.text[cell.length - 1] == ':';
	shape->phrase = memchr(cell.text, ' ', cell.length) != NULL;
}

static size_t count_bytes(const char *at, const char *end, char byte)
{
	size_t count = 0;

	for (; at < end; at++)
		count += *at == byte;
	return count;
}

static struct vc_cursor cursor_over(const struct vc_sieve *sieve, const char *at, const char *end,
                                    struct vc_arena *arena)
{
	return (struct vc_cursor){.at = at,
	                          .end = end,
	                          .separator = sieve->layout->separator,
	                          .file = sieve->file,
	                          .arena = arena};
}

static int free_cells(struct vc_arena *arena, struct vc_err *err)
{
	const bool failed = arena->failed;

	vc_arena_free(arena);
	return failed ? vc_fail_memory(err) : 0;
}

/* A line with a fault gets no shape, and is left for the reader to report. An odd number of quotes
 * shows a part of a row that has several lines. */
static int find_shape(struct line_shape *shape, struct vc_span line, const struct vc_sieve *sieve,
                      struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_cursor cursor = cursor_over(sieve, line.text, line.text + line.length, &arena);
	bool sound = *line.text != '#' && count_bytes(cursor.at, cursor.end, '"') % 2 == 0;

	*shape = (struct line_shape){0};
	while (sound && !cursor.row_ended) {
		struct vc_span cell;

		sound = vc_split_cell(&cell, &cursor, err) == 0;
		if (sound)
			add_cell(shape, cell, sieve);
	}
	if (!sound)
		*shape = (struct line_shape){0};
	return free_cells(&arena, err);
}

/* Total, and after it only numbers. */
static bool looks_like_totals(const struct line_shape *shape)
{
	return shape->label && shape->filled > shape->label && !shape->words;
}

static bool could_be_row(const struct line_shape *shape, const struct vc_layout *layout)
{
	return shape->count >= layout->fields && !shape->displaced;
}

/* Overwrite the lines from `at` to `end`, of which the first is `line`. */
static void drop_lines(struct vc_sieve *sieve, char *at, const char *end, size_t line)
{
	struct vc_line_count *skipped = &sieve->skipped;

	for (; at < end; line++) {
		const size_t size = (size_t)(vc_line_after(at, end) - at);
		const size_t length = size - (at[size - 1] == '\n');

		if (!vc_is_empty_row(at, end, sieve->layout->separator)) {
			size_t shown = vc_min_size(length, sizeof skipped->text - 1);

			while (shown &&
			       (at[shown - 1] == sieve->layout->separator || at[shown - 1] == '\r'))
				shown--;
			if (!skipped->count++) {
				skipped->line = line;
				memcpy(skipped->text, at, shown);
			}
			if (sieve->doubtful_line == line)
				sieve->doubtful_line = 0;
		}
		memset(at, VC_SIEVED, length);
		at += size;
	}
}

static bool needs_sums(const struct vc_sieve *sieve)
{
	const struct vc_layout *layout = sieve->layout;

	return !sieve->every_row && !sieve->has_totals && sieve->misses < MOST_MISSES &&
	       memchr(layout->holds_text, true, layout->fields) &&
	       memchr(layout->holds_text, false, layout->fields);
}

/* A fault ends the sums; the reader will report it. */
static int sum_rows(struct vc_sieve *sieve, const char *at, const char *end, struct vc_err *err)
{
	const struct vc_layout *layout = sieve->layout;
	struct vc_arena arena = {0};
	struct vc_cursor cursor = cursor_over(sieve, at, end, &arena);
	size_t field = 0;

	if (!needs_sums(sieve))
		return 0;
	if (!sieve->sums && !VC_NEW(sieve->sums, layout->fields))
		return vc_fail_memory(err);
	for (struct vc_span cell; cursor.at < end && vc_split_cell(&cell, &cursor, err) == 0;) {
		double value;

		if (field < layout->fields && !layout->holds_text[field] &&
		    vc_read_amount(&value, cell, layout)) {
			sieve->sums[field].sum += value;
			sieve->sums[field].count++;
		}
		sieve->summed_rows += cursor.row_ended && field;
		field = cursor.row_ended ? 0 : field + 1;
	}
	return free_cells(&arena, err);
}

/* Half of the numbers suffice, since totals rows hold means and shares too. Once a table has shown
 * totals, the later ones need not add up: they may cover any part of it. */
static bool is_totals(struct vc_sieve *sieve, const struct line_shape *shape, size_t line)
{
	const bool plain = looks_like_totals(shape);

	if (plain && shape->label == 1 && (shape->displaced || shape->caption))
		return true;
	if (!needs_sums(sieve))
		return plain && sieve->has_totals;
	const bool adds_up = shape->sums && 2 * shape->sums >= shape->numbers;

	sieve->has_totals = adds_up && sieve->summed_rows >= (shape->bare_name   ? 3
	                                                      : shape->label > 1 ? 2
	                                                                         : 1);
	sieve->misses += !sieve->has_totals;
	if (!sieve->has_totals && !sieve->doubtful_line &&
	    (adds_up || (plain && shape->label == 1 && !shape->phrase))) {
		sieve->doubtful_line = line;
		sieve->doubtful_adds_up = adds_up;
	}
	return sieve->has_totals;
}

enum note_evidence { NO_NOTE, NOTE_IF_SET_OFF, SURELY_NOTE };

/* `titles` is how many more lines are expected above a repeated header. */
static enum note_evidence judge_note(const struct vc_sieve *sieve, const struct line_shape *shape,
                                     bool over_header, size_t titles)
{
	const struct vc_layout *layout = sieve->layout;
	const bool lone = shape->filled <= 1U + shape->caption;
	const bool is_short = shape->count < layout->fields;
	const bool footnote =
	        (layout->fields >= 3 || is_short) && lone && (shape->caption || shape->phrase);
	const bool title = over_header && shape->count && (lone || is_short);

	if (title && (titles || (lone && !could_be_row(shape, layout))))
		return SURELY_NOTE;
	if (sieve->every_row && could_be_row(shape, layout))
		return NO_NOTE;
	/* A short line may be a row that was cut off. */
	if (footnote && shape->displaced && !is_short)
		return SURELY_NOTE;
	return footnote || title || (shape->label == 1 && looks_like_totals(shape))
	               ? NOTE_IF_SET_OFF
	               : NO_NOTE;
}

struct table_end {
	char *notes;    /* the first line that is surely no row */
	char *doubtful; /* the first that the text to come could show to be none */
};

/* Walk up from `end`, which is the end of the text or the start of a repeated header. */
static int find_table_end(struct table_end *found, const struct vc_sieve *sieve, const char *text,
                          char *end, bool over_header, struct vc_err *err)
{
	char *top = end; /* the highest line that may be a note */

	*found = (struct table_end){end, end};
	for (size_t lines = 0; end > text && lines <= MOST_NOTES;) {
		char *at = end - 1;
		struct line_shape shape;

		while (at > text && at[-1] != '\n')
			at--;
		const struct vc_span line = {at, (size_t)(end - at)};
		const bool adjoins = end == top;

		if (vc_is_empty_row(at, end, sieve->layout->separator) || vc_is_trimming(at, end)) {
			*found = (struct table_end){top, adjoins ? at : found->doubtful};
			end = at;
			continue;
		}
		if (find_shape(&shape, line, sieve, err) < 0)
			return -1;
		const size_t titles =
		        sieve->layout->titles - vc_min_size(lines, sieve->layout->titles);
		const enum note_evidence evidence = judge_note(sieve, &shape, over_header, titles);

		if (evidence == NO_NOTE || ++lines > MOST_NOTES)
			break;
		found->doubtful = top = end = at;
		found->notes = evidence == SURELY_NOTE ? at : found->notes;
	}
	return 0;
}

/* `end` begins the line sieve->line. */
static int drop_notes(struct vc_sieve *sieve, const char *text, char *end, bool over_header,
                      struct vc_err *err)
{
	struct table_end found;

	if (find_table_end(&found, sieve, text, end, over_header, err) < 0)
		return -1;
	drop_lines(sieve, found.notes, end, sieve->line - count_bytes(found.notes, end, '\n'));
	return 0;
}

/* Whether the line has the bytes of the header in another order, as far as their sum shows. */
static bool may_reorder_header(struct vc_span line, const struct vc_layout *layout)
{
	unsigned difference = 0;

	line = vc_without_line_end(line);
	if (!layout->header_count || line.length != layout->headers->length)
		return false;
	for (size_t i = 0; i < line.length; i++)
		difference += (unsigned)(line.text[i] - layout->headers->text[i]);
	return !difference && vc_span_compare(line, *layout->headers);
}

bool vc_needs_sieving(struct vc_span line, const char *end, const struct vc_layout *layout)
{
	return vc_repeats_header(layout, line.text, end) ||
	       may_say_total(line, layout->separator) || may_reorder_header(line, layout);
}

static int sieve_lines(struct vc_sieve *sieve, char *text, char *end, bool last, struct vc_err *err)
{
	const struct vc_layout *layout = sieve->layout;
	const char *row = text; /* the start of a row; the sums reach up to it */
	size_t size;

	sieve->line += sieve->clear.lines;
	for (char *at = text + sieve->clear.bytes; at < end;
	     at += size, sieve->line += at[-1] == '\n') {
		size = (size_t)(vc_line_after(at, end) - at);
		const struct vc_span line = {at, size};
		struct line_shape shape;

		if (!vc_needs_sieving(line, end, layout))
			continue;
		const bool header = vc_repeats_header(layout, at, end);
		const char *const next = vc_whole_rows(row, at, layout->separator);

		if (next == at && header && drop_notes(sieve, text, at, true, err) < 0)
			return -1;
		if (sum_rows(sieve, row, next, err) < 0)
			return -1;
		row = next;
		if (row != at || header)
			continue;
		if (find_shape(&shape, line, sieve, err) < 0)
			return -1;
		if (shape.names == layout->fields && may_reorder_header(line, layout))
			return vc_fail(err, VC_EDATA,
			               "%s:%zu: a second header has the columns in another order; "
			               "give the tables as separate files",
			               sieve->file, sieve->line);
		if (shape.label && is_totals(sieve, &shape, sieve->line))
			drop_lines(sieve, at, at + size, sieve->line);
	}
	return last ? drop_notes(sieve, text, end, false, err) : sum_rows(sieve, row, end, err);
}

/* `text` holds the last rows, and ends on line sieve->line. */
static int sieve_summary(struct vc_sieve *sieve, char *text, size_t length,
                         const struct vc_field_total *before, struct vc_err *err)
{
	struct vc_summary_row found;

	if (vc_find_summary_row(&found, (struct vc_span){text, length}, before, sieve->layout,
	                        err) < 0)
		return -1;
	if (found.verdict == VC_NO_SUMMARY)
		return 0;
	const size_t line = sieve->line - count_bytes(text + found.start, text + length, '\n');

	if (found.verdict == VC_SURELY_SUMMARY)
		drop_lines(sieve, text + found.start, text + found.end, line);
	else if (line != sieve->doubtful_line)
		vc_tell(sieve->run, VC_WARNING,
		        "%s:%zu: the last row seems to hold the sums of the rows above, and is "
		        "read as data; if it is totals, delete it",
		        sieve->file, line);
	return 0;
}

static int sieve_last(struct vc_sieve *sieve, char *text, size_t length, struct vc_err *err)
{
	const struct vc_layout *layout = sieve->layout;
	const bool summed = sieve->line == layout->body_line || needs_sums(sieve);
	struct vc_field_total *before;

	if (!VC_NEW(before, layout->fields))
		return vc_fail_memory(err);
	if (sieve->sums)
		memcpy(before, sieve->sums, layout->fields * sizeof *before);
	int status = sieve_lines(sieve, text, text + length, true, err);

	if (status == 0 && !sieve->every_row)
		status = sieve_summary(sieve, text, length, summed ? before : NULL, err);
	free(before);
	return status;
}

static void tell_skipped(const struct vc_sieve *sieve)
{
	const struct vc_line_count *skipped = &sieve->skipped;

	if (skipped->count)
		vc_tell(sieve->run, VC_NOTE,
		        "%s: totals or notes are skipped, on %zu line%s from line %zu: \"%s\"",
		        sieve->file, skipped->count, skipped->count == 1 ? "" : "s", skipped->line,
		        skipped->text);
	if (sieve->doubtful_line && (sieve->misses == 1 || sieve->doubtful_adds_up))
		vc_tell(sieve->run, VC_WARNING,
		        "%s:%zu: the row looks like totals, but the rows above do not show it, so "
		        "it "
		        "is read as data; if it is totals, delete it",
		        sieve->file, sieve->doubtful_line);
}

/* A file that was cut within its last cell has the right number of cells. */
static void tell_unended(const struct vc_sieve *sieve, const char *text, size_t length)
{
	const char *const end = text + length, *line = end;

	while (line > text && line[-1] != '\n')
		line--;
	if (line < end && end[-1] != '"' && end[-1] != '\r' && end[-1] != VC_SIEVED &&
	    count_bytes(line, end, sieve->layout->separator) + 1 >= sieve->layout->fields)
		vc_tell(sieve->run, VC_NOTE,
		        "%s: the last line has no line end; check that the file was not cut short",
		        sieve->file);
}

int vc_sieve_rows(struct vc_sieve *sieve, char *text, size_t *length, bool last, struct vc_err *err)
{
	const struct vc_layout *layout = sieve->layout;
	const bool is_report = !layout->held && layout->separator != ' ' && layout->fields > 1;
	struct table_end found;

	if (is_report && !last) {
		if (find_table_end(&found, sieve, text, text + *length, true, err) < 0)
			return -1;
		*length = (size_t)(found.doubtful - text);
		return sieve_lines(sieve, text, text + *length, false, err);
	}
	if (is_report && sieve_last(sieve, text, *length, err) < 0)
		return -1;
	if (last) {
		tell_skipped(sieve);
		tell_unended(sieve, text, *length);
	}
	return 0;
}

void vc_sieve_free(struct vc_sieve *sieve)
{
	free(sieve->sums);
	*sieve = (struct vc_sieve){0};
}

int vc_sieve_all(const struct vc_input *input, const struct vc_layout *layout,
                 struct vc_clear_text clear, const struct vc_source *source,
                 const struct vc_run *run, struct vc_err *err)
{
	struct vc_sieve sieve = {.layout = layout,
	                         .file = input->name,
	                         .run = run,
	                         .every_row = source->every_row,
	                         .line = layout->body_line,
	                         .clear = clear};
	size_t length = input->length - layout->body;
	const int status = vc_sieve_rows(&sieve, input->text + layout->body, &length, true, err);

	vc_sieve_free(&sieve);
	return status;
}
