#include "csv/rows/fast_numbers.h"
#include "base/decimal.h"
#include "base/number.h"
#include "parse/spelling.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { SHORT_REACH = 40 }; /* bytes that scan_short may look at */

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && FLT_EVAL_METHOD == 0

/* The value of the digits, at most eight, that begin `text`; `count` is how many. */
static uint64_t leading_digits(unsigned *count, const char *text)
{
	const uint64_t ones = 0x0101010101010101U;
	uint64_t word;

	memcpy(&word, text, 8);
	word ^= ones * '0';
	const uint64_t others = ((word + ones * 0x76) | word) & ones * 0x80;

	*count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
	/* Twice, since a shift by the whole width is undefined. */
	word = word << (32 - 4 * *count) << (32 - 4 * *count);
	word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
	word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
	return word * (1 + (10000ULL << 32)) >> 32;
}

static const int32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

/* The rest of a number of which `digits` are `whole` digits and eight decimals, as programs print
 * them. NULL past the nineteen digits that are sure to fit. */
static const char *scan_long(double *out, const char *text, uint64_t digits, unsigned whole)
{
	unsigned places = 8, count = 8;

	while (count == 8) {
		const uint64_t more = leading_digits(&count, text);

		places += count;
		if (whole + places > 19)
			return NULL;
		digits = digits * (uint64_t)tens[count] + more;
		text += count;
	}
	*out = vc_scaled_value((struct vc_scaled){digits, -(int)places});
	return text;
}

/* Read a minus sign if any, one to seven digits, and perhaps `mark` and more. Returns the end of
 * that, which need not be the end of the number, or NULL. Both sides of the division are exact, so
 * the value is correctly rounded and has the bits that vc_scan_number gives. */
static const char *scan_short(double *out, const char *text, char mark)
{
	const unsigned negative = *text == '-';
	unsigned count;
	uint64_t digits = leading_digits(&count, text + negative);

	if (count - 1 > 6)
		return NULL;
	text += negative + count;
	if (*text == mark) {
		const unsigned whole = count;
		const uint64_t fraction = leading_digits(&count, text + 1);

		if (!count)
			return NULL;
		digits = digits * (uint64_t)tens[count] + fraction;
		text += 1 + count;
		if (count == 8 && vc_is_digit(*text)) {
			text = scan_long(out, text, digits, whole);
			*out *= 1 - 2 * (int32_t)negative;
			return text;
		}
	} else {
		count = 0;
	}
	*out = (double)(int64_t)digits / (tens[count] * (1 - 2 * (int32_t)negative));
	return text;
}

/* How many cells that are just 0, at most four, begin `text`. Indicators are mostly such. */
static size_t leading_zeros(const char *text, char separator)
{
	uint64_t word;

	memcpy(&word, text, 8);
	word ^= 0x0001000100010001U * ('0' + 256U * (unsigned char)separator);
	return word ? (size_t)__builtin_ctzll(word) / 16 : 4;
}

#else

static size_t leading_zeros(const char *text, char separator)
{
	(void)text, (void)separator;
	return 0;
}

static const char *scan_short(double *out, const char *text, char mark)
{
	(void)out, (void)text, (void)mark;
	return NULL;
}

#endif

static bool ends_line(const char *at, const char *end)
{
	while (at < end && (*at == ' ' || *at == '\t' || *at == '\r'))
		at++;
	return at == end || *at == '\n';
}

/* Just after the `ending` that follows a plain number, which may be quoted or padded; or NULL. */
static const char *scan_plain(double *out, const char *at, const char *end, char mark, char ending)
{
	bool quoted = false;

	if (at < end && (*at == ' ' || *at == '"')) {
		while (at < end && *at == ' ')
			at++;
		quoted = at < end && *at == '"';
		at += quoted;
	}
	if (end - at <= SHORT_REACH)
		return NULL;
	if (at[1] == ending && vc_is_digit(*at) && !quoted) {
		*out = *at - '0';
		return at + 2;
	}
	const char *next = scan_short(out, at, mark);

	if (next && *next == ending && !quoted)
		return next + 1;
	if (mark == '.' && !(next && *next == '"'))
		next = vc_scan_number(out, at, end);
	if (!next || end - next < 3 || !isfinite(*out) || (quoted && *next++ != '"'))
		return NULL;
	next += *next == '\r' && ending == '\n';
	return *next == ending ? next + 1 : NULL;
}

size_t vc_take_plain(struct vc_cursor *cursor, const struct vc_plain *plain, size_t field,
                     size_t last, size_t row)
{
	const char *at = cursor->at, *const end = cursor->end;
	const char separator = cursor->separator;

	while (field <= last && plain[field].values) {
		if (field + 4 < last && end - at > 8 && at[1] == separator && separator != ' ' &&
		    plain[field + 1].values && plain[field + 2].values && plain[field + 3].values) {
			const size_t zeros = leading_zeros(at, separator);

			field += zeros;
			at += 2 * zeros;
			if (zeros == 4)
				continue;
		}

		const char ending = (char)(field < last ? separator : '\n');
		const char *next =
		        scan_plain(&plain[field].values[row], at, end, plain[field].mark, ending);

		/* Spaces at the end of a line separate nothing. */
		if (!next || (ending == ' ' && ends_line(next, end)))
			break;
		at = next;
		field++;
	}
	if (at > cursor->at)
		cursor->quoted = at[-2] == '"';
	cursor->at = at;
	cursor->line += field > last;
	return field;
}
