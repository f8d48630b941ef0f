#include "csv/rows/fast_cells.h"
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
	return vc_join_eight_digits(word << (32 - 4 * *count) << (32 - 4 * *count));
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

#else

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

/* A bare number has at most 15 bytes: a minus sign if any, digits, and perhaps the mark and more
 * digits. `ends` has a bit for each separator among `bytes`, which begin at `text`. The digits are
 * padded to sixteen with zeros, and so make an even number below 2^54, which a double holds. */
static inline bool read_bare(double *out, const char *text, vc_bytes bytes, unsigned ends,
                             char mark)
{
	static const double divisors[16][2] = {
	        {1e16, -1e16}, {1e15, -1e15}, {1e14, -1e14}, {1e13, -1e13},
	        {1e12, -1e12}, {1e11, -1e11}, {1e10, -1e10}, {1e9, -1e9},
	        {1e8, -1e8},   {1e7, -1e7},   {1e6, -1e6},   {1e5, -1e5},
	        {1e4, -1e4},   {1e3, -1e3},   {1e2, -1e2},   {1e1, -1e1}};
	const unsigned negative = *text == '-';
	const vc_bytes not_digit = (vc_bytes)((vc_unsigned_bytes)bytes + (128 - '0')) > -128 + 9;
	const unsigned others = vc_bits_of_mask(not_digit) ^ negative;

	if (!ends || FLT_EVAL_METHOD != 0)
		return false;
	const unsigned whole = (unsigned)__builtin_ctz(others),
	               length = (unsigned)__builtin_ctz(ends);

	if (length - 1 < 2 && whole == length && !negative) {
		*out = text[length - 1] - '0' + (text[0] - '0') * 10 * (int)(length - 1);
		return true;
	}
	const unsigned marked = text[whole] == mark;

	if (whole == negative || others >> (length - 1) & 1 ||
	    (unsigned)__builtin_ctz(others & (others - marked)) != length)
		return false;
	const vc_bytes before = vc_first_bytes(whole), after = vc_first_bytes(length - 1) & ~before;
	const vc_bytes digits =
	        ((bytes & ~not_digit & before) | (vc_load_bytes(text + 1) & after)) & 0xf;

	*out = (double)(int64_t)vc_join_sixteen_digits(digits) / divisors[whole][negative];
	return true;
}

/* Take bare numbers and known levels while they last, but not the last field. */
static size_t take_bare(const char **from, const struct vc_cursor *cursor,
                        const struct vc_plain_row *target, size_t field)
{
	const vc_bytes separators = vc_all_bytes(cursor->separator);
	const vc_bytes evens = {-1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0};
	const vc_bytes eight_zeros = (evens & '0') | (~evens & separators);
	const size_t last = target->last, row = target->row;
	const struct vc_plain *const plain = target->fields;
	const char *at = *from, *const end = cursor->end;

	while (field < last && end - at > SHORT_REACH) {
		const vc_bytes bytes = vc_load_bytes(at);
		const unsigned not_zeros = ~vc_bits_of_mask(bytes == eight_zeros);
		const unsigned ends = vc_bits_of_mask(bytes == separators);

		if (!plain[field].values) {
			const char *const next =
			        plain[field].codes
			                ? vc_find_known(&plain[field].codes[row], target->known,
			                                field, at, separators)
			                : NULL;

			if (!next)
				break;
			field++;
			at = next;
		} else if (not_zeros % 16 == 0) { /* indicators are mostly 0 */
			const size_t zeros = vc_min_size((unsigned)__builtin_ctz(not_zeros) / 2,
			                                 plain[field].run);

			field += zeros;
			at += 2 * zeros;
		} else if (read_bare(&plain[field].values[row], at, bytes, ends,
		                     plain[field].mark)) {
			field++;
			at += (unsigned)__builtin_ctz(ends) + 1;
		} else {
			break;
		}
	}
	*from = at;
	return field;
}

void vc_count_runs(struct vc_plain *fields, size_t count)
{
	for (size_t field = count - 1; field-- > 0;)
		fields[field].run = fields[field].values ? fields[field + 1].run + 1 : 0;
}

size_t vc_take_plain(struct vc_cursor *cursor, const struct vc_plain_row *target, size_t field)
{
	const char *at = cursor->at, *const end = cursor->end;
	const char separator = cursor->separator;
	const size_t last = target->last;

	for (; field <= last; field++) {
		if (separator != ' ')
			field = take_bare(&at, cursor, target, field);
		const struct vc_plain *const plain = &target->fields[field];
		const char ending = (char)(field < last ? separator : '\n');
		const char *next = NULL;

		if (plain->values)
			next = scan_plain(&plain->values[target->row], at, end, plain->mark,
			                  ending);
		else if (plain->codes && field == last && end - at > SHORT_REACH)
			next = vc_find_known(&plain->codes[target->row], target->known, field, at,
			                     vc_all_bytes(ending));
		/* Spaces at the end of a line separate nothing. */
		if (!next || (ending == ' ' && ends_line(next, end)))
			break;
		at = next;
	}
	if (at > cursor->at)
		cursor->quoted = at - cursor->at > 1 && at[-2] == '"';
	cursor->at = at;
	cursor->line += field > last;
	return field;
}

/* How a cell with a quote in it is read may depend on the text after it, so that is not kept. */
void vc_keep_known(const struct vc_plain_row *target, size_t field, const char *start,
                   struct vc_span cell, const struct vc_cursor *cursor)
{
	const ptrdiff_t length = cursor->at - start;
	struct vc_known_cell known = {.code = target->fields[field].codes[target->row]};

	if (length > VC_KNOWN_BYTES || cursor->end - start <= SHORT_REACH ||
	    memchr(start, '\n', (size_t)length - 1) || memchr(cell.text, '"', cell.length))
		return;
	const size_t place = vc_key_cell(&known, field, start, length);

	target->known->cells[place] = known;
}
