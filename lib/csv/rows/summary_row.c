/* Small counts often add up by chance, so the numbers alone only raise a doubt. The row is surely a
 * summary if, besides, it has no name where all the others have one, or a name such as Average.
 * A long table is added up only if its last few rows leave that possible. */
#include "csv/rows/summary_row.h"
#include "csv/lines.h"
#include "parse/spelling.h"
#include <math.h>
#include <string.h>

enum {
	FEWEST_TERMS = 3,
	TAIL_LINES = 32,
	WIDE_TAIL_LINES = 8,
	WIDE = 1000 /* fields */,
	SHORT_TEXT = 64 << 10
};

static const double TOLERANCE = 1e-3; /* reports round what they print */

struct field_sum {
	double sum, size;    /* of the numbers above the last row, and of their absolute values */
	size_t count, terms; /* their numbers, and those that are not 0 */
	size_t filled;
	struct vc_span last;
};

bool vc_read_amount(double *value, struct vc_span cell, const struct vc_layout *layout)
{
	return vc_read_number(value, cell, layout->decimal ? layout->decimal : VC_DECIMAL_POINT);
}

static void push_cell(struct field_sum *field, struct vc_span cell, const struct vc_layout *layout)
{
	double value;

	field->filled += field->last.length > 0;
	if (field->last.length && vc_read_amount(&value, field->last, layout)) {
		field->sum += value;
		field->size += fabs(value);
		field->count++;
		field->terms += value != 0;
	}
	field->last = cell;
}

static bool names_summary(struct vc_span cell)
{
	static const char *const words[] = {"all", "overall", "average", "avg", "mean"};

	cell.length -= cell.length && cell.text[cell.length - 1] == ':';
	for (size_t i = 0; i < VC_COUNT(words); i++)
		if (vc_is_word(cell, words[i]))
			return true;
	return false;
}

struct last_row {
	size_t numbers, sums, means, words;
	bool named, nameless;
};

/* Unless the sums are `complete`, a number is only compared with their size. */
static struct last_row read_last_row(const struct field_sum *fields, size_t above, bool complete,
                                     const struct vc_layout *layout)
{
	struct last_row row = {0};
	double value;

	for (size_t j = 0; j < layout->fields; j++) {
		const struct field_sum *field = &fields[j];

		if (!field->last.length) {
			row.nameless |= field->filled == above && (j == 0 || layout->holds_text[j]);
		} else if (!vc_read_amount(&value, field->last, layout)) {
			row.named |= names_summary(field->last);
			row.words++;
		} else if (value != 0 && complete) {
			const double slack =
			        field->terms < FEWEST_TERMS ? 0 : TOLERANCE * fabs(value);

			row.numbers++;
			row.sums += fabs(value - field->sum) < slack;
			row.means += field->count &&
			             fabs(value - field->sum / (double)field->count) < 10 * slack;
		} else if (value != 0) {
			row.numbers++;
			row.sums += field->terms >= FEWEST_TERMS &&
			            fabs(value) > (1 - TOLERANCE) * field->size;
		}
	}
	return row;
}

static enum vc_summary_verdict judge(struct last_row row)
{
	if (row.named && row.words == 1 && row.numbers && row.sums + row.means >= row.numbers)
		return VC_SURELY_SUMMARY;
	if (row.nameless && !row.words && row.sums >= 2 && row.sums == row.numbers)
		return VC_SURELY_SUMMARY;
	return 2 * row.sums >= row.numbers && row.sums >= (row.named || row.nameless ? 1U : 2U)
	               ? VC_MAYBE_SUMMARY
	               : VC_NO_SUMMARY;
}

struct summary_search {
	struct vc_span text;
	const struct vc_layout *layout;
	struct field_sum *fields;
	struct vc_arena arena;
};

/* Add up the rows from `from` on, and note the place of the last. Returns their number, or 0 after
 * a fault. */
static size_t sum_fields(struct vc_summary_row *found, struct summary_search *search,
                         const char *from)
{
	const struct vc_layout *layout = search->layout;
	const char *const text = search->text.text;
	struct vc_cursor cursor = {.at = from,
	                           .end = text + search->text.length,
	                           .separator = layout->separator,
	                           .file = "",
	                           .arena = &search->arena};
	struct vc_err fault = {0};

	memset(search->fields, 0, layout->fields * sizeof *search->fields);
	for (size_t rows = 0; vc_seek_row(&cursor, layout, &fault) == 0; rows++) {
		if (cursor.at == cursor.end)
			return rows;
		found->start = (size_t)(cursor.at - text);
		for (size_t j = 0; j < layout->fields; j++) {
			struct vc_span cell;

			if (vc_take_field(&cell, &cursor, layout, j, cursor.line, &fault) < 0)
				return 0;
			push_cell(&search->fields[j], cell, layout);
		}
		found->end = (size_t)(cursor.at - text);
	}
	return 0;
}

/* The same for the last few rows. A line within a cell gives a fault, and a higher one is tried. */
static size_t sum_tail(struct vc_summary_row *found, struct summary_search *search)
{
	const char *const text = search->text.text, *const end = text + search->text.length;
	const size_t wanted = search->layout->fields < WIDE ? TAIL_LINES : WIDE_TAIL_LINES;
	const char *at = end;
	size_t rows = 0;

	for (size_t lines = 0;
	     rows <= FEWEST_TERMS && at > text && lines < (size_t)2 * TAIL_LINES;) {
		for (at--; at > text && at[-1] != '\n';)
			at--;
		lines += !vc_is_empty_row(at, end, search->layout->separator);
		if (lines >= wanted)
			rows = sum_fields(found, search, at);
	}
	return rows > FEWEST_TERMS ? rows : sum_fields(found, search, text);
}

static void search_rows(struct vc_summary_row *found, struct summary_search *search,
                        const struct vc_field_total *before)
{
	const struct vc_layout *layout = search->layout;

	if (!before || search->text.length > SHORT_TEXT) {
		const size_t rows = sum_tail(found, search);

		if (rows <= FEWEST_TERMS)
			return;
		const struct last_row row = read_last_row(search->fields, rows - 1, false, layout);

		found->verdict = judge(row);
		if (!before || !(found->verdict || row.named || (row.nameless && !row.words)))
			return;
	}
	const size_t rows = sum_fields(found, search, search->text.text);

	for (size_t j = 0; j < layout->fields; j++) {
		search->fields[j].sum += before[j].sum;
		search->fields[j].count += before[j].count;
		search->fields[j].terms += before[j].sum != 0 ? before[j].count : 0;
	}
	found->verdict = rows > FEWEST_TERMS
	                         ? judge(read_last_row(search->fields, rows - 1, true, layout))
	                         : VC_NO_SUMMARY;
}

int vc_find_summary_row(struct vc_summary_row *found, struct vc_span text,
                        const struct vc_field_total *before, const struct vc_layout *layout,
                        struct vc_err *err)
{
	struct summary_search search = {.text = text, .layout = layout};

	*found = (struct vc_summary_row){0};
	if (VC_TAKE(&search.arena, search.fields, layout->fields))
		search_rows(found, &search, before);
	const bool failed = search.arena.failed;

	vc_arena_free(&search.arena);
	return failed ? vc_fail_memory(err) : 0;
}
