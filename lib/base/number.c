#include "base/number.h"
#include "base/decimal.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c)
{
	return (unsigned char)(c - '0') < 10;
}

/* Add the digits at `p` to `value`, which may wrap round. */
static inline const char *scan_digits(uint64_t *value, const char *p, const char *end)
{
	uint64_t sum = *value;

	for (; p < end && is_digit(*p); p++)
		sum = sum * 10 + (uint64_t)(*p - '0');
	*value = sum;
	return p;
}

/* `p` is at an e. Without digits after it, it is not part of the number. */
static const char *scan_exponent(long *exponent, const char *p, const char *end)
{
	const char *q = p + 1;
	const bool negative = q < end && *q == '-';
	long size = 0;

	q += q < end && (*q == '-' || *q == '+');
	if (q == end || !is_digit(*q))
		return p;
	for (; q < end && is_digit(*q); q++)
		if (size < 100000000)
			size = size * 10 + (*q - '0');
	*exponent += negative ? -size : size;
	return q;
}

/* The digits of [p, end), with any point skipped, times 10^exponent. */
static double long_value(const char *p, const char *end, long exponent)
{
	enum { KEPT = 770 }; /* no half-way point between doubles has more digits */
	char text[KEPT + 32];
	size_t length = 0;
	bool more = false;

	for (; p < end; p++) {
		if (*p == '.' || (*p == '0' && length == 0))
			continue;
		if (length < KEPT) {
			text[length++] = *p;
		} else {
			more |= *p != '0';
			exponent++;
		}
	}
	if (length <= 19 && labs(exponent) < 1000) {
		struct vc_scaled number = {0, (int)exponent};

		scan_digits(&number.digits, text, text + length);
		return vc_scaled_value(number);
	}
	snprintf(text + length, sizeof text - length, "%de%ld", more, exponent - 1);
	return strtod(text, NULL);
}

const char *vc_scan_number(double *out, const char *text, const char *end)
{
	if (text == end)
		return NULL;
	static const double signs[] = {1,
	                               -1}; /* a branch on the sign would often be mispredicted */
	const bool negative = *text == '-';
	const char *const first = text + (negative | (*text == '+'));
	uint64_t digits = 0;
	const char *p = scan_digits(&digits, first, end);
	long count = p - first, exponent = 0;

	if (p < end && *p == '.') {
		const char *const fraction = p + 1;

		p = scan_digits(&digits, fraction, end);
		exponent = fraction - p;
		count -= exponent;
	}
	if (count == 0)
		return NULL;
	const char *const last = p;
	double value;

	if (p < end && (*p | 0x20) == 'e')
		p = scan_exponent(&exponent, p, end);
	if (count <= 15 && exponent <= 0 && exponent >= -22 && FLT_EVAL_METHOD == 0)
		value = (double)(int64_t)digits /
		        tens[-exponent]; /* both are exact: one rounding */
	else if (count <= 19 && labs(exponent) < 1000)
		value = vc_scaled_value((struct vc_scaled){digits, (int)exponent});
	else
		value = long_value(first, last, exponent);
	*out = value * signs[negative];
	return p;
}

bool vc_parse_finite(double *out, struct vc_span text)
{
	double value = 0;

	if (text.length == 0 ||
	    vc_scan_number(&value, text.text, text.text + text.length) != text.text + text.length ||
	    isinf(value))
		return false;
	*out = value;
	return true;
}

bool vc_parse_number(double *out, struct vc_span text)
{
	if (vc_parse_finite(out, text))
		return true;
	if (!vc_span_is(text, "inf") && !vc_span_is(text, "-inf"))
		return false;
	*out = text.text[0] == '-' ? -INFINITY : INFINITY;
	return true;
}

bool vc_parse_size(size_t *out, struct vc_span text)
{
	size_t value = 0;

	for (size_t i = 0; i < text.length; i++) {
		const size_t digit = (size_t)(text.text[i] - '0');

		if (!is_digit(text.text[i]) || value > (SIZE_MAX - digit) / 10)
			return false;
		value = value * 10 + digit;
	}
	if (text.length > 0)
		*out = value;
	return text.length > 0;
}

size_t vc_format_size(char out[VC_NUMBER_SIZE], uint64_t value)
{
	size_t length = 1;

	for (uint64_t limit = 10; length < 20 && value >= limit; limit *= 10)
		length++;
	size_t i = length;

	out[i] = '\0';
	for (; i >= 2; value /= 100) {
		const unsigned pair = (unsigned)(value % 100);

		out[--i] = (char)('0' + pair % 10);
		out[--i] = (char)('0' + pair / 10);
	}
	if (i == 1)
		out[0] = (char)('0' + value);
	return length;
}

static char *put(char *out, const char *text, size_t length)
{
	memcpy(out, text, length);
	return out + length;
}

static char *put_zeros(char *out, int count)
{
	memset(out, '0', (size_t)count);
	return out + count;
}

/* `point` digits stand before the decimal point. */
static char *put_digits(char *out, const char *digits, size_t count, int point)
{
	if (point <= 0)
		return put(put_zeros(put(out, "0.", 2), -point), digits, count);
	if ((size_t)point >= count)
		return put_zeros(put(out, digits, count), point - (int)count);
	out = put(put(out, digits, (size_t)point), ".", 1);
	return put(out, digits + point, count - (size_t)point);
}

static size_t format(char *out, double value, bool plain)
{
	char digits[VC_NUMBER_SIZE], *p = out;
	const double size = fabs(value);

	if (signbit(value) && !isnan(value))
		*p++ = '-';
	if (!isfinite(value)) {
		p = isnan(value) ? put(p, "NA", 2) : put(p, "inf", 3);
	} else if (size < 1e15 && size == (double)(int64_t)size) {
		p = put(p, digits, vc_format_size(digits, (uint64_t)size));
	} else {
		const struct vc_scaled number = vc_scaled_shortest(size);
		const size_t count = vc_format_size(digits, number.digits);
		const int point = (int)count + number.exponent;

		if (plain || (point > -4 && point <= 17)) {
			p = put_digits(p, digits, count, point);
		} else {
			p = put(put_digits(p, digits, count, 1), "e-", point < 1 ? 2 : 1);
			p = put(p, digits, vc_format_size(digits, (uint64_t)abs(point - 1)));
		}
	}
	*p = '\0';
	return (size_t)(p - out);
}

size_t vc_format_number(char out[VC_NUMBER_SIZE], double value)
{
	return format(out, value, false);
}

size_t vc_format_plain(char out[VC_PLAIN_SIZE], double value)
{
	return format(out, value, true);
}

/* `number` cut to `digits` digits; VC_UP is away from 0. */
static double round_scaled(struct vc_scaled number, int digits, enum vc_rounding way)
{
	uint64_t unit = 1;

	for (const uint64_t limit = (uint64_t)tens[digits]; number.digits / unit >= limit;
	     unit *= 10)
		number.exponent++;
	const uint64_t rest = number.digits % unit;

	number.digits = number.digits / unit +
	                (way == VC_UP ? rest > 0 : way == VC_NEAREST && 2 * rest >= unit);
	return vc_scaled_value(number);
}

double vc_round_digits(double value, int digits, enum vc_rounding way)
{
	if (value == 0 || !isfinite(value))
		return value;
	const struct vc_scaled number = vc_scaled_shortest(fabs(value));

	return copysign(round_scaled(number, digits, value > 0 ? way : (enum vc_rounding)(-way)),
	                value);
}

double vc_number_between(double low, double high)
{
	const double middle = low / 2 + high / 2, reach = high / 10 - low / 10;

	if (!(middle >= low && middle < high))
		return low;
	if (fabs(middle) <= reach)
		return 0;
	const struct vc_scaled number = vc_scaled_shortest(fabs(middle));

	for (int digits = 1; digits <= 15; digits++) {
		const double cut = copysign(round_scaled(number, digits, VC_NEAREST), middle);

		if (fabs(cut - middle) <= reach && cut >= low && cut < high)
			return cut;
	}
	return middle;
}
