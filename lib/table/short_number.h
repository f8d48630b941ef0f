/* The numbers that fill most tables, read eight digits at a time. */
#ifndef VC_TABLE_SHORT_NUMBER_H
#define VC_TABLE_SHORT_NUMBER_H
#include <float.h>
#include <stdint.h>
#include <string.h>

enum { VC_SHORT_REACH = 24 }; /* bytes that vc_scan_short may look at */

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && FLT_EVAL_METHOD == 0

/* The value of the digits, at most eight, that begin `text`; `count` is how many. */
static inline uint64_t vc_leading_digits(unsigned *count, const char *text)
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

/* Read a minus sign if any, one to seven digits, and perhaps `mark` and one to eight more. Returns
 * the end of that, which need not be the end of the number, or NULL. Both sides of the division are
 * exact, so the value is correctly rounded and has the bits that vc_scan_number gives. */
static inline const char *vc_scan_short(double *out, const char *text, char mark)
{
	static const int32_t tens[] = {1,      10,      100,      1000,     10000,
	                               100000, 1000000, 10000000, 100000000};
	const unsigned negative = *text == '-';
	unsigned count;
	uint64_t digits = vc_leading_digits(&count, text + negative);

	if (count - 1 > 6)
		return NULL;
	text += negative + count;
	if (*text == mark) {
		const uint64_t fraction = vc_leading_digits(&count, text + 1);

		if (!count || (count == 8 && (unsigned char)(text[9] - '0') < 10))
			return NULL;
		digits = digits * (uint64_t)tens[count] + fraction;
		text += 1 + count;
	} else {
		count = 0;
	}
	*out = (double)(int64_t)digits / (tens[count] * (1 - 2 * (int32_t)negative));
	return text;
}

#else

static inline const char *vc_scan_short(double *out, const char *text, char mark)
{
	(void)out, (void)text, (void)mark;
	return NULL;
}

#endif
#endif
