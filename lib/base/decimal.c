/* Between 1e-11 and 1e17, where data lives, 128-bit integers do both conversions exactly. The rest
 * goes through libc, in text with no decimal point, so that the locale has no say. */
#include "base/decimal.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double value_by_libc(struct vc_scaled number)
{
	char text[48];

	snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
	return strtod(text, NULL);
}

static struct vc_scaled without_zeros(struct vc_scaled number)
{
	for (; number.digits > 0 && number.digits % 10 == 0; number.exponent++)
		number.digits /= 10;
	return number;
}

static struct vc_scaled shortest_by_libc(double value)
{
	/* If fewer than 15 digits will do for a normal number, they are its 15 less the zeros. */
	for (int places = value < DBL_MIN ? 0 : 14;; places++) {
		struct vc_scaled number = {0};
		char text[48];
		const char *p = text;

		snprintf(text, sizeof text, "%.*e", places, value);
		for (; *p != 'e'; p++)
			if (*p >= '0' && *p <= '9')
				number.digits = number.digits * 10 + (uint64_t)(*p - '0');
		number.exponent = (int)strtol(p + 1, NULL, 10) - places;
		const double back = value_by_libc(number);

		if (places == 16 || back == value)
			return without_zeros(number);
		/* Above a power of two the doubles are twice as far apart as below it. */
		number.digits++;
		if (back < value && value_by_libc(number) == value)
			return without_zeros(number);
	}
}

#if defined(__SIZEOF_INT128__)
__extension__ typedef unsigned __int128 wide;

enum { LAST_FIVE = 27 };
static const uint64_t fives[LAST_FIVE + 1] = {1U,
                                              5U,
                                              25U,
                                              125U,
                                              625U,
                                              3125U,
                                              15625U,
                                              78125U,
                                              390625U,
                                              1953125U,
                                              9765625U,
                                              48828125U,
                                              244140625U,
                                              1220703125U,
                                              6103515625U,
                                              30517578125U,
                                              152587890625U,
                                              762939453125U,
                                              3814697265625U,
                                              19073486328125U,
                                              95367431640625U,
                                              476837158203125U,
                                              2384185791015625U,
                                              11920928955078125U,
                                              59604644775390625U,
                                              298023223876953125U,
                                              1490116119384765625U,
                                              7450580596923828125U};

static double power_of_two(int exponent)
{
	const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
	double value;

	memcpy(&value, &bits, sizeof value);
	return value;
}

double vc_scaled_value(struct vc_scaled number)
{
	if (number.digits == 0)
		return 0;
	if (abs(number.exponent) > LAST_FIVE)
		return value_by_libc(number);
	if (number.exponent >= 0)
		return (double)((wide)number.digits * fives[number.exponent]) *
		       power_of_two(number.exponent);

	const int lift = __builtin_clzll(number.digits),
	          drop = __builtin_clzll(fives[-number.exponent]);
	const uint64_t divisor = fives[-number.exponent] << drop;
	const wide dividend = (wide)(number.digits << lift) << 62;
	const uint64_t quotient = (uint64_t)(dividend / divisor);
	/* The quotient has 62 bits or more, so its last can stand for a remainder when it is
	 * rounded. */
	const uint64_t marked = quotient | ((wide)quotient * divisor != dividend);

	return (double)(int64_t)marked * power_of_two(number.exponent + drop - lift - 62);
}

/* The whole numbers, in units of `unit`, that read back as the value. */
struct interval {
	uint64_t low, high, unit;
	int exponent;
};

static inline void coarsen(struct interval *range, uint64_t factor, int places)
{
	const uint64_t low = (range->low + factor - 1) / factor, high = range->high / factor;

	if (low <= high)
		*range = (struct interval){low, high, range->unit * factor,
		                           range->exponent + places};
}

struct vc_scaled vc_scaled_shortest(double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof bits);
	const int binary = (int)(bits >> 52) - 1023;
	const int scale = 16 - (int)floor(binary * 0.30102999566398120); /* to 17 or 18 digits */
	const int shift = 54 - binary - scale;

	if (scale < 0 || scale > LAST_FIVE || shift < 1)
		return shortest_by_libc(value);

	/* value 10^scale is middle / 2^shift. Half way to a neighbour reads back if we are even. */
	const uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1), odd = bits & 1;
	const wide step = fives[scale], middle = step * 4 * (fraction | UINT64_C(1) << 52);
	struct interval range = {
	        .low = (uint64_t)((middle - (fraction == 0 ? step : 2 * step) + odd - 1) >> shift) +
	               1,
	        .high = (uint64_t)((middle + 2 * step - odd) >> shift),
	        .unit = 1,
	        .exponent = -scale,
	};

	coarsen(&range, UINT64_C(10000000000000000), 16);
	coarsen(&range, 100000000, 8);
	coarsen(&range, 10000, 4);
	coarsen(&range, 100, 2);
	coarsen(&range, 10, 1);

	uint64_t digits = (uint64_t)(middle >> shift) / range.unit;
	const wide unit = (wide)range.unit << shift, twice_rest = 2 * (middle - digits * unit);

	digits += twice_rest > unit || (twice_rest == unit && digits % 2 == 1);
	digits = digits < range.low ? range.low : digits > range.high ? range.high : digits;
	return (struct vc_scaled){digits, range.exponent};
}
#else
double vc_scaled_value(struct vc_scaled number)
{
	return value_by_libc(number);
}

struct vc_scaled vc_scaled_shortest(double value)
{
	return shortest_by_libc(value);
}
#endif
