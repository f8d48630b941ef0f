#include "numeric/exact_decimal.h"
#include "base/number.h"
#include <math.h>

/* The power of ten after an `e`. */
static long read_power(const char *at, const char *end)
{
	const bool negative = at < end && *at == '-';
	long power = 0;

	for (; at < end; at++)
		if (*at >= '0' && *at <= '9' && power < 100000)
			power = power * 10 + (*at - '0');
	return negative ? -power : power;
}

long vc_read_decimal(struct vc_exact *exact, struct vc_big *digits, struct vc_span text)
{
	const char *at = text.text, *end = at + text.length;
	size_t zeros = 0;
	long exponent = 0;

	vc_big_set(exact, digits, 0);
	for (bool fraction = false; at < end && *at != 'e' && *at != 'E'; at++) {
		fraction = fraction || *at == '.';
		if (*at < '0' || *at > '9')
			continue;
		exponent -= fraction;
		zeros++;
		if (*at != '0') {
			vc_big_shift(exact, digits, 10, zeros - 1);
			vc_big_scale(exact, digits, 10, (uint32_t)(*at - '0'));
			zeros = 0;
		}
	}
	if (text.text[0] == '-')
		vc_big_negate(digits);
	if (at < end)
		exponent += read_power(at + 1, end);
	return vc_big_sign(digits) == 0 ? 0 : exponent + (long)zeros;
}

double vc_write_decimal(struct vc_exact *exact, struct vc_buf *text, const struct vc_big *value,
                        size_t places)
{
	const size_t start = text->length;
	double nearest = NAN;

	vc_big_write(exact, text, value, places);
	if (!text->failed)
		vc_scan_number(&nearest, text->text + start, text->text + text->length);
	return nearest;
}
