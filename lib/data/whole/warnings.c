#include "data/whole/warnings.h"
#include "base/sort.h"
#include "parse/date.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_LEVELS = 11, MOST_UNITS = 3, LONGEST_UNIT = 15 };

/* Mar-24, as a spreadsheet shows March 2024. */
static bool is_short_month(struct vc_span cell)
{
	char date[] = "1-Mmm-yy";

	if (cell.length != 6 || !vc_is_letter(*cell.text) || cell.text[3] != '-')
		return false;
	memcpy(date + 2, cell.text, cell.length);
	return vc_date_orders(vc_span_of(date)) != 0;
}

/* What is left of 12 kg, $5K, 36:30:00 or '12 without its numbers. False for other text, and for
 * codes of digits and dashes. */
static bool find_unit(char unit[LONGEST_UNIT + 1], struct vc_span cell)
{
	const size_t first = cell.length > 1 && strchr("$'-", *cell.text);
	size_t length = 0;
	bool telling = *cell.text == '\'';

	if (!vc_is_digit(cell.text[first]))
		return false;
	for (size_t i = first; i < cell.length; i++) {
		const char byte = cell.text[i];

		if (strchr("0123456789.,- ", byte))
			continue;
		if (length == LONGEST_UNIT)
			return false;
		unit[length++] = byte;
		telling |= vc_is_letter(byte) || byte == ':' || (unsigned char)byte >= 0x80;
	}
	unit[length] = '\0';
	return telling;
}

static bool share_units(const struct vc_dict *levels)
{
	char units[MOST_UNITS + 1][LONGEST_UNIT + 1];
	size_t count = 0;

	for (size_t i = 0; i < levels->count && count <= MOST_UNITS; i++) {
		size_t same = 0;

		if (vc_is_placeholder(levels->items[i]))
			continue;
		if (!find_unit(units[count], levels->items[i]))
			return false;
		while (strcmp(units[same], units[count]) != 0)
			same++;
		count += same == count;
	}
	return count && count <= MOST_UNITS;
}

const char *vc_suspect_text(struct vc_span *example, const struct vc_dict *levels)
{
	bool months = true;

	*example = (struct vc_span){0};
	for (size_t i = 0; i < levels->count; i++) {
		const struct vc_span level = levels->items[i];

		if (vc_is_placeholder(level))
			continue;
		months = months && is_short_month(level);
		if (!example->text || vc_span_compare(level, *example) < 0)
			*example = level;
	}
	if (example->text && months)
		return "write the year in full";
	return levels->count >= FEWEST_LEVELS && share_units(levels)
	               ? "write plain numbers or dates"
	               : NULL;
}

/* Whether `name` is `stem`, perhaps with the .1 that marks a repeat. */
static bool is_copy_of(const char *name, const char *stem)
{
	const size_t length = strlen(stem);

	return !strncmp(name, stem, length) &&
	       (!name[length] || (name[length] == '.' && vc_is_digit(name[length + 1])));
}

/* id, Customer ID, order_id or PassengerId, but not paid. */
static bool ends_in_id(const char *name)
{
	const size_t length = strlen(name);

	if (length < 2 || !vc_is_word(vc_span_of(name + length - 2), "id"))
		return false;
	const char before = (char)(length > 2 ? name[length - 3] : ' ');

	return !vc_is_letter(before) || (name[length - 2] == 'I' && before >= 'a');
}

static int all_distinct(bool *distinct, const double *values, size_t n, struct vc_err *err)
{
	uint32_t *order;

	if (!VC_NEW(order, n))
		return vc_fail_memory(err);
	const int status = vc_sort_order(order, values, n, err);

	*distinct = status == 0;
	for (size_t i = 1; *distinct && i < n; i++)
		*distinct = values[order[i - 1]] != values[order[i]];
	free(order);
	return status;
}

int vc_suspect_numbering(enum vc_numbering *out, const struct vc_column *column, size_t n,
                         bool after_index, struct vc_err *err)
{
	const char *name = column->name;
	const bool unnamed = is_copy_of(name, "Unnamed: 0") || !strcmp(name, "...1");
	const bool made_by_r = after_index && is_copy_of(name, "X");
	bool distinct = false;

	*out = VC_NO_NUMBERING;
	if (column->type != VC_NUMBER || !(unnamed || made_by_r || ends_in_id(name)))
		return 0;
	for (size_t i = 0; i < n; i++)
		if (column->values[i] != floor(column->values[i]))
			return 0;
	if (!unnamed && n >= VC_FEWEST_FOR_IDENTIFIER &&
	    all_distinct(&distinct, column->values, n, err) < 0)
		return -1;
	if (unnamed || distinct)
		*out = unnamed || made_by_r ? VC_OLD_INDEX : VC_IDENTIFIER;
	return 0;
}

bool vc_counts_rows(const struct vc_column *column, size_t n, size_t total)
{
	if (column->type != VC_NUMBER || column->missing || n < VC_FEWEST_FOR_IDENTIFIER)
		return false;
	const double *values = column->values;
	const double low = fmin(values[0], values[n - 1]), high = fmax(values[0], values[n - 1]);
	const bool rising = values[0] == low, years = low >= 1500 && high <= 2200;

	/* Rows may have been filtered out since they were numbered. */
	if (years || high - low > 2 * (double)total)
		return false;
	for (size_t i = 0; i < n; i++)
		if (values[i] != floor(values[i]) ||
		    (i && (rising ? values[i] <= values[i - 1] : values[i] >= values[i - 1])))
			return false;
	return true;
}
