#include "parse/column_format.h"
#include "base/number.h"
#include <math.h>
#include <string.h>

static bool has_byte(struct vc_span cell, char byte)
{
	return memchr(cell.text, byte, cell.length) != NULL;
}

static void note_signs(struct vc_signs *signs, struct vc_span cell)
{
	const char *currency = vc_currency_of(cell);

	signs->percent |= has_byte(cell, '%');
	if (currency && (!signs->currency || strcmp(currency, signs->currency) < 0))
		signs->currency = currency;
}

static bool tally_number(struct vc_tally *tally, struct vc_span cell, size_t weight)
{
	bool has_comma = false, has_dot = false, bare = true;
	double value, other;

	for (size_t i = 0; i < cell.length; i++) {
		has_comma |= cell.text[i] == ',';
		has_dot |= cell.text[i] == '.';
		bare &= vc_is_digit(cell.text[i]) || cell.text[i] == '.' ||
		        (cell.text[i] == '-' && !i);
	}
	const bool marked = has_comma || has_dot;
	const bool point = vc_read_number(&value, cell, VC_DECIMAL_POINT);
	/* A dot that marks thousands has three digits after it. */
	const bool comma = marked &&
	                   (!bare || (cell.length > 4 && cell.text[cell.length - 4] == '.')) &&
	                   vc_read_number(&other, cell, VC_DECIMAL_COMMA);

	if (point && comma)
		*(has_comma ? &tally->open_comma : &tally->open_dot) += weight;
	else if (marked && (point || comma))
		*(comma ? &tally->comma : &tally->point) += weight;
	if (!point && !comma)
		return false;
	if (!bare)
		note_signs(&tally->signs, cell);
	tally->signs.zero_led |= vc_is_zero_led(cell);
	tally->signs.dots |= has_dot;
	tally->signs.commas |= has_comma;
	tally->padded |= point && comma && has_dot && fabs(fmod(other, 10)) < 0.5;
	tally->hundreds |= !marked && fabs(value) >= 100;
	tally->thousands |= !marked && fabs(value) >= 1000;
	return true;
}

/* Of a cell that is a date. */
static bool is_time_alone(struct vc_span cell)
{
	return cell.text[1] == ':' || cell.text[2] == ':';
}

static bool has_four_digits(struct vc_span cell)
{
	size_t run = 0;

	for (size_t i = 0; i < cell.length && run < 4; i++)
		run = vc_is_digit(cell.text[i]) ? run + 1 : 0;
	return run == 4;
}

/* Most words can be told at once from every spelling of a number or a date. */
static bool is_plain_word(struct vc_span cell)
{
	bool digit = false;

	for (size_t i = 0; i < cell.length; i++)
		digit |= vc_is_digit(cell.text[i]);
	return !digit && vc_is_letter(cell.text[0]) && vc_is_letter(cell.text[cell.length - 1]);
}

enum vc_kind vc_tally_add(struct vc_tally *tally, struct vc_span cell, size_t weight,
                          const struct vc_names *na)
{
	if (vc_is_missing(cell, na))
		return VC_IS_BLANK;
	const bool word = is_plain_word(cell);

	if ((!word && tally_number(tally, cell, weight)) || vc_is_infinity(cell)) {
		tally->numbers += weight;
		return VC_IS_NUMBER;
	}
	if (vc_is_placeholder(cell)) {
		tally->placeholders += weight;
		return VC_IS_BLANK;
	}
	const unsigned orders = word ? 0 : vc_date_orders(cell);

	for (unsigned order = VC_DATES_DMY; order <= VC_DATES_HMS; order++)
		tally->orders[order] += orders >> order & 1 ? weight : 0;
	tally->signs.short_years |= orders && !has_four_digits(cell);
	tally->times +=
	        orders == 1U << VC_DATES_HMS || (orders && is_time_alone(cell)) ? weight : 0;
	*(orders ? &tally->dates : &tally->words) += weight;
	return orders ? VC_IS_DATE : VC_IS_WORD;
}

enum vc_decimal vc_tally_decimal(const struct vc_tally *tally)
{
	if (!tally->point && !tally->comma)
		return VC_DECIMAL_AUTO;
	return tally->comma > tally->point ? VC_DECIMAL_COMMA : VC_DECIMAL_POINT;
}

/* The one order that every date allows. Dates that contradict each other settle nothing. */
static enum vc_date_order tally_order(const struct vc_tally *tally)
{
	enum vc_date_order found = VC_DATES_AUTO;

	for (enum vc_date_order order = VC_DATES_DMY; order <= VC_DATES_HMS; order++) {
		if (tally->orders[order] < tally->dates)
			continue;
		if (found != VC_DATES_AUTO)
			return VC_DATES_AUTO;
		found = order;
	}
	return found;
}

struct vc_column_format vc_tally_format(const struct vc_tally *tally, enum vc_decimal decimal,
                                        enum vc_date_order order, enum vc_decimal usual,
                                        char separator)
{
	struct vc_column_format format = {.type = VC_TEXT,
	                                  .decimal = decimal,
	                                  .order = order,
	                                  .foreign = separator == ';' || usual == VC_DECIMAL_COMMA,
	                                  .signs = tally->signs};

	if (tally->numbers > tally->dates + tally->words)
		format.type = VC_NUMBER;
	else if (tally->dates > tally->numbers + tally->words)
		format.type = VC_DATE;
	if (format.order == VC_DATES_AUTO)
		format.order = tally_order(tally);
	format.signs.zero_led &= !format.signs.dots && !format.signs.commas;
	format.signs.times = 2 * tally->times > tally->dates;
	format.signs.days = tally->dates && !format.signs.times;
	format.signs.full_years = format.signs.days && !format.signs.short_years;
	if (format.decimal == VC_DECIMAL_AUTO)
		format.decimal = vc_tally_decimal(tally);
	format.open = (tally->open_dot || tally->open_comma) && !tally->point && !tally->comma;
	format.settled = format.decimal != VC_DECIMAL_AUTO;
	if (format.settled)
		return format;
	/* Whoever writes decimal commas seldom separates cells with commas, and often with
	 * semicolons. */
	format.decimal = usual == VC_DECIMAL_AUTO && separator == ',' ? VC_DECIMAL_POINT : usual;
	if (format.decimal != VC_DECIMAL_AUTO)
		format.assumed =
		        format.decimal == VC_DECIMAL_COMMA ? tally->open_dot : tally->open_comma;
	/* No program writes both 950 and 1.200 unless the dot marks thousands. */
	format.doubtful =
	        usual == VC_DECIMAL_AUTO &&
	        (separator == ';' || (tally->padded && tally->hundreds && !tally->thousands));
	return format;
}

static bool read_value(double *out, const struct vc_column_format *format, struct vc_span cell)
{
	return format->type == VC_DATE ? vc_read_date(out, cell, format->order)
	                               : vc_read_number(out, cell, format->decimal);
}

bool vc_column_format_marker(double *out, const struct vc_column_format *format, const char *word)
{
	return read_value(out, format, vc_span_of(word)) ||
	       (format->type == VC_NUMBER && vc_parse_finite(out, vc_span_of(word)));
}

/* Why a value does not belong in the column, or NULL. */
static const char *sign_fault(const struct vc_column_format *format, struct vc_span cell,
                              double value)
{
	const char *currency = format->signs.currency ? vc_currency_of(cell) : NULL;
	double other;

	if (format->type == VC_DATE && format->signs.times && (value < 0 || value > 86400))
		return "has a day, where the column has times alone; remove the day";
	if (format->type == VC_DATE && format->signs.full_years && value >= VC_LATE_YEARS &&
	    !has_four_digits(cell))
		return "leaves the century in doubt; write the year in full";
	if (format->type == VC_DATE)
		return format->signs.days && is_time_alone(cell)
		               ? "is a time alone, where the column has days; add the day"
		               : NULL;
	if (currency && strcmp(currency, format->signs.currency) != 0)
		return "is in another currency than the column; convert it";
	if (format->signs.percent && fabs(value) > 1 && !has_byte(cell, '%'))
		return "lacks the % that the column is written with; add it";
	const bool dot = format->doubtful && has_byte(cell, '.');

	if (!(dot || (format->doubtful_comma && has_byte(cell, ','))) ||
	    !vc_read_number(&other, cell,
	                    format->decimal == VC_DECIMAL_COMMA ? VC_DECIMAL_POINT
	                                                        : VC_DECIMAL_COMMA))
		return NULL;
	return dot ? "is ambiguous, as the dot may mark thousands or decimals; use --decimal comma "
	             "or --decimal point"
	           : "is ambiguous, as the comma may mark thousands or decimals; use --decimal "
	             "point or --decimal comma";
}

bool vc_column_format_read(double *out, const struct vc_column_format *format, struct vc_span cell,
                           const struct vc_names *na)
{
	const bool missing = vc_is_missing(cell, na);

	if (!missing && read_value(out, format, cell)) {
		double marker;

		for (size_t i = 0; i < na->count; i++)
			if (vc_column_format_marker(&marker, format, na->items[i]) &&
			    *out == marker)
				*out = NAN;
		return isnan(*out) || !sign_fault(format, cell, *out);
	}
	*out = NAN;
	return missing || vc_is_placeholder(cell);
}

static const char *date_fault(const struct vc_column_format *format, struct vc_span cell)
{
	double value;

	if (!vc_date_orders(cell))
		return NULL;
	if (read_value(&value, format, cell))
		return sign_fault(format, cell, value);
	if (format->order != VC_DATES_AUTO)
		return "does not have day, month and year in the order of the column; fix it, or "
		       "use --dates";
	if (vc_date_orders(cell) & 1U << VC_DATES_HMS)
		return "is ambiguous, as it may be a date or a time; use --dates dmy, mdy, ymd or "
		       "hms";
	return "is ambiguous, as day, month and year could be swapped; use --dates dmy, mdy or ymd";
}

static const char *number_fault(const struct vc_column_format *format, struct vc_span cell)
{
	double value;
	const bool point = vc_read_number(&value, cell, VC_DECIMAL_POINT);
	const bool comma = vc_read_number(&value, cell, VC_DECIMAL_COMMA);

	if (read_value(&value, format, cell))
		return sign_fault(format, cell, value);
	if (vc_has_open_minus(cell))
		return "is ambiguous, as it may be a negative number or a grade; put the minus "
		       "first, or use --text";
	if (vc_is_infinity(cell))
		return "is not a finite number; fix it, or name it in --na";
	if (point && comma)
		return "is ambiguous, as the comma may mark thousands or decimals; use --decimal "
		       "point or "
		       "--decimal comma";
	if (point && format->decimal == VC_DECIMAL_COMMA)
		return "has a decimal point where a comma is expected; fix it, or use --decimal "
		       "point";
	if (comma)
		return "has a decimal comma where a point is expected; fix it, or use --decimal "
		       "comma";
	return NULL;
}

int vc_column_format_refuse(struct vc_err *err, struct vc_place place,
                            const struct vc_column_format *format, struct vc_span cell,
                            const char *remedy)
{
	const bool date = format->type == VC_DATE;
	const char *fault = date ? date_fault(format, cell) : number_fault(format, cell);

	if (fault)
		return vc_fail_at(err, place, "\"%.*s\" %s", VC_QUOTE(cell), fault);
	return vc_fail_at(err, place, "\"%.*s\" is not a %s; %s", VC_QUOTE(cell),
	                  date ? "date" : "number", remedy);
}

void vc_column_format_tell(const struct vc_run *run, const char *file, const char *column,
                           const struct vc_column_format *format)
{
	const bool comma = format->decimal == VC_DECIMAL_COMMA;

	if (format->type != VC_NUMBER ||
	    !(format->assumed || (format->doubtful && format->signs.dots)))
		return;
	vc_tell(run, VC_WARNING, "%s: column '%.120s': a number like %s; if not, use --decimal %s",
	        file, column,
	        comma             ? "1.234 is read as 1234"
	        : format->assumed ? "1,234 is read as 1234"
	                          : "1.234 is read as a little over 1",
	        comma ? "point" : "comma");
}
