/* Numbers as text, against libc. */
#include "base/number.h"
#include "base/rng.h"
#include "check.h"
#include <string.h>

static bool same_bits(double a, double b)
{
	return a == b && !signbit(a) == !signbit(b);
}

/* Any bits, the sizes that data has, short decimals, and the edges of powers of two. */
static double any_double(struct vc_rng *rng)
{
	const uint64_t bits = vc_rng_next(rng);
	const double power = ldexp(1, (int)vc_rng_below(rng, 2098) - 1074);
	double value;

	memcpy(&value, &bits, sizeof value);
	switch (vc_rng_below(rng, 5)) {
	case 0:
		return isfinite(value) ? value : 0;
	case 1:
		return vc_rng_normal(rng) * pow(10, (double)vc_rng_below(rng, 34) - 14);
	case 2:
		return (double)vc_rng_below(rng, 100000) / pow(10, (double)vc_rng_below(rng, 12));
	case 3:
		return power;
	default:
		return nextafter(power, bits % 2 ? 0 : INFINITY);
	}
}

static int significant_digits(const char *text)
{
	int count = 0, zeros = 0;

	for (; *text && *text != 'e'; text++) {
		if (*text == '0') {
			zeros += count > 0;
		} else if (*text >= '1' && *text <= '9') {
			count += zeros + 1;
			zeros = 0;
		}
	}
	return count;
}

static void printed_numbers_read_back_and_are_shortest(void)
{
	struct vc_rng rng = vc_rng_seed(1, "print");

	for (int i = 0; i < 100000; i++) {
		const double value = any_double(&rng);
		char text[VC_NUMBER_SIZE], plain[VC_PLAIN_SIZE], other[64];

		CHECK(vc_format_number(text, value) == strlen(text));
		CHECK(same_bits(strtod(text, NULL), value));
		vc_format_plain(plain, value);
		CHECK(same_bits(strtod(plain, NULL), value) && !strchr(plain, 'e'));
		if (significant_digits(text) < 2)
			continue;
		snprintf(other, sizeof other, "%.*e", significant_digits(text) - 2, value);
		CHECK(strtod(other, NULL) != value);
	}
}

static void check_read(const char *text)
{
	double value = NAN;
	char *end = NULL;
	const double wanted = strtod(text, &end);

	CHECK(vc_scan_number(&value, text, text + strlen(text)) == end);
	CHECK(same_bits(value, wanted));
}

static void numbers_read_as_strtod_has_them(void)
{
	static const char *const edges[] = {"-0",
	                                    "1e",
	                                    "1e+",
	                                    "5.",
	                                    ".5",
	                                    "+1",
	                                    "1e999",
	                                    "1e-999",
	                                    "0e99999999999",
	                                    "9007199254740993",
	                                    "9007199254740993.00000000000000000001",
	                                    "2.4703282292062328e-324",
	                                    "18446744073709551616",
	                                    "0.000000000000000000000000000001"};
	struct vc_rng rng = vc_rng_seed(1, "read");
	char text[1200];

	for (size_t i = 0; i < sizeof edges / sizeof edges[0]; i++)
		check_read(edges[i]);
	for (int i = 0; i < 100000; i++) {
		const double value = any_double(&rng);

		snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*g", (int)vc_rng_below(&rng, 22),
		         value);
		check_read(text);
		if (i % 50 == 0) { /* half way between two doubles, where rounding is hardest */
			snprintf(text, sizeof text, "%.800Le",
			         ((long double)value + nextafter(value, 0)) / 2);
			check_read(text);
		}
	}
}

static void other_text_is_not_a_number(void)
{
	static const char *const texts[] = {"",     "-",   ".",  "e5",    "1,5",
	                                    "0x10", "nan", "1 ", "1e999", "inf"};
	double value;
	size_t size;

	for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++)
		CHECK(!vc_parse_finite(&value, vc_span_of(texts[i])));
	CHECK(!vc_parse_size(&size, vc_span_of("18446744073709551616")));
}

static void rounding_goes_the_way_it_is_told(void)
{
	struct vc_rng rng = vc_rng_seed(1, "round");

	CHECK(vc_round_digits(0.1231, 3, VC_UP) == 0.124);
	CHECK(vc_round_digits(-0.1239, 3, VC_UP) == -0.123);
	CHECK(vc_round_digits(999.6, 3, VC_NEAREST) == 1000);
	CHECK(vc_round_digits(0.25, 3, VC_UP) == 0.25);
	for (int i = 0; i < 20000; i++) {
		const double value = any_double(&rng);

		CHECK(vc_round_digits(value, 1 + i % 15, VC_UP) >= value);
		CHECK(vc_round_digits(value, 1 + i % 15, VC_DOWN) <= value);
	}
}

static void a_cut_separates_its_neighbours(void)
{
	struct vc_rng rng = vc_rng_seed(1, "between");

	CHECK(vc_number_between(12, 13) == 12.5);
	CHECK(vc_number_between(6849, 7298) == 7100);
	for (int i = 0; i < 20000; i++) {
		const double a = any_double(&rng), b = i % 2 ? any_double(&rng) : nextafter(a, 0);
		const double low = fmin(a, b), high = fmax(a, b);

		if (low < high)
			CHECK(low <= vc_number_between(low, high) &&
			      vc_number_between(low, high) < high);
	}
}

int main(void)
{
	RUN(printed_numbers_read_back_and_are_shortest);
	RUN(numbers_read_as_strtod_has_them);
	RUN(other_text_is_not_a_number);
	RUN(rounding_goes_the_way_it_is_told);
	RUN(a_cut_separates_its_neighbours);
	return finish();
}
