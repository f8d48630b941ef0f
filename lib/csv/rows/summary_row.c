/* Small counts often add up by chance, so the numbers alone only raise a doubt. The row is surely a
 * summary if, besides, it has no name where all the others have one, or a name such as Average. */
#include "csv/rows/summary_row.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdlib.h>

enum { FEWEST_TERMS = 3 };

static const double TOLERANCE = 1e-3; /* reports round what they print */

struct field_sum {
	double sum;          /* over the rows above the last */
	size_t count, terms; /* their numbers, and those that are not 0 */
	size_t filled;
	struct vc_span last;
};

static bool read_term(double *value, struct vc_span cell, const struct vc_layout *layout)
{
	return vc_read_number(value, cell, layout->decimal ? layout->decimal : VC_DECIMAL_POINT);
}

static void push_cell(struct field_sum *field, struct vc_span cell, const struct vc_layout *layout)
{
	double value;

	field->filled += field->last.length > 0;
	if (field->last.length && read_term(&value, field->last, layout)) {
		field->sum += value;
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

static enum vc_summary_verdict judge_last_row(const struct field_sum *fields, size_t above,
                                              const struct vc_layout *layout)
{
	size_t numbers = 0, sums = 0, means = 0, words = 0;
	bool named = false, nameless = false;
	double value;

	for (size_t j = 0; j < layout->fields; j++) {
		const struct field_sum *field = &fields[j];

		if (!field->last.length) {
			nameless |= field->filled == above && (j == 0 || layout->holds_text[j]);
		} else if (!read_term(&value, field->last, layout)) {
			named |= names_summary(field->last);
			words++;
		} else if (value != 0) {
			const double slack =
			        field->terms < FEWEST_TERMS ? 0 : TOLERANCE * fabs(value);

			numbers++;
			sums += fabs(value - field->sum) < slack;
			means += field->count &&
			         fabs(value - field->sum / (double)field->count) < 10 * slack;
		}
	}
	if (named && words == 1 && numbers && sums + means >= numbers)
		return VC_SURELY_SUMMARY;
	if (nameless && !words && sums >= 2 && sums == numbers)
		return VC_SURELY_SUMMARY;
	return 2 * sums >= numbers && sums >= (named || nameless ? 1U : 2U) ? VC_MAYBE_SUMMARY
	                                                                    : VC_NO_SUMMARY;
}

/* The number of rows, or 0 after a fault. */
static size_t sum_fields(struct field_sum *fields, struct vc_summary_row *found,
                         struct vc_cursor cursor, const struct vc_layout *layout)
{
	const char *const text = cursor.at;
	struct vc_err fault = {0};
	size_t rows = 0;

	for (; vc_seek_row(&cursor, layout, &fault) == 0; rows++) {
		if (cursor.at == cursor.end)
			return rows;
		found->start = (size_t)(cursor.at - text);
		for (size_t j = 0; j < layout->fields; j++) {
			struct vc_span cell;

			if (vc_take_field(&cell, &cursor, layout, j, cursor.line, &fault) < 0)
				return 0;
			push_cell(&fields[j], cell, layout);
		}
		found->end = (size_t)(cursor.at - text);
	}
	return 0;
}

int vc_find_summary_row(struct vc_summary_row *found, struct vc_span text,
                        const struct vc_layout *layout, struct vc_err *err)
{
	struct vc_arena arena = {0};
	const struct vc_cursor cursor = {.at = text.text,
	                                 .end = text.text + text.length,
	                                 .separator = layout->separator,
	                                 .file = "",
	                                 .arena = &arena};
	struct field_sum *fields;

	*found = (struct vc_summary_row){0};
	if (!VC_NEW(fields, layout->fields))
		return vc_fail_memory(err);
	const size_t rows = sum_fields(fields, found, cursor, layout);
	const bool failed = arena.failed;

	if (rows > FEWEST_TERMS)
		found->verdict = judge_last_row(fields, rows - 1, layout);
	free(fields);
	vc_arena_free(&arena);
	return failed ? vc_fail_memory(err) : 0;
}
