/* A radix sort, lowest digit first, on the highest bits in which keys differ. Each row's number
 * rides in the same word as those bits. Rows that they leave equal are then sorted on the bits
 * below. */
#include "base/sort.h"
#include "base/mem.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEW = 24, DIGITS = 3, LEAST_BITS = 5, MOST_BITS = 11 };

/* An integer that rises with the value. */
static uint64_t key_of(double value)
{
	uint64_t bits;

	if (isnan(value))
		return UINT64_MAX;
	value += 0.0;
	memcpy(&bits, &value, sizeof bits);
	return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static void insertion_sort(uint32_t *order, const double *values, size_t n)
{
	uint64_t keys[FEW];

	for (size_t i = 0; i < n; i++) {
		const uint32_t row = order[i];
		const uint64_t key = key_of(values[row]);
		size_t j = i;

		for (; j > 0 && keys[j - 1] > key; j--) {
			keys[j] = keys[j - 1];
			order[j] = order[j - 1];
		}
		keys[j] = key;
		order[j] = row;
	}
}

/* Sort `items` by their high halves, which have DIGITS digits of `bits`, into `spare`. */
static void sort_digits(uint64_t *items, uint64_t *spare, size_t n, unsigned bits)
{
	uint32_t starts[DIGITS][1 << MOST_BITS], sums[DIGITS] = {0};
	const uint32_t mask = (UINT32_C(1) << bits) - 1;

	for (size_t digit = 0; digit < DIGITS; digit++)
		memset(starts[digit], 0, sizeof **starts << bits);
	for (size_t i = 0; i < n; i++)
		for (unsigned digit = 0; digit < DIGITS; digit++)
			starts[digit][items[i] >> (32 + digit * bits) & mask]++;
	for (size_t value = 0; value <= mask; value++)
		for (size_t digit = 0; digit < DIGITS; digit++) {
			const uint32_t size = starts[digit][value];

			starts[digit][value] = sums[digit];
			sums[digit] += size;
		}
	for (unsigned digit = 0; digit < DIGITS; digit++) {
		const uint64_t *const from = digit % 2 ? spare : items;
		uint64_t *const to = digit % 2 ? items : spare;

		for (size_t i = 0; i < n; i++)
			to[starts[digit][from[i] >> (32 + digit * bits) & mask]++] = from[i];
	}
}

/* Each level uses up at least 15 of the 64 bits, so the recursion is at most five deep. */
static void sort_rows(uint32_t *order, const double *values, size_t n, uint64_t *items,
                      uint64_t *spare)
{
	uint64_t low = UINT64_MAX, high = 0;
	unsigned bits = LEAST_BITS, shift = 0;

	for (size_t i = 0; i < n; i++) {
		items[i] = key_of(values[order[i]]);
		low = items[i] < low ? items[i] : low;
		high = items[i] > high ? items[i] : high;
	}
	if (low == high)
		return;
	while (bits < MOST_BITS && n >> bits > 1)
		bits++;
	while ((high - low) >> shift >> vc_min_size((size_t)DIGITS * bits, 32) > 0)
		shift++;
	for (size_t i = 0; i < n; i++)
		items[i] = (items[i] - low) >> shift << 32 | order[i];
	sort_digits(items, spare, n, bits);
	for (size_t i = 0; i < n; i++)
		order[i] = (uint32_t)spare[i];
	for (size_t i = 1; shift > 0 && i < n; i++) {
		if (((spare[i] ^ spare[i - 1]) >> 32 != 0) |
		    (values[order[i - 1]] <= values[order[i]]))
			continue;
		size_t first = i - 1;

		while (first > 0 && (spare[first - 1] ^ spare[i]) >> 32 == 0)
			first--;
		while (i + 1 < n && (spare[i + 1] ^ spare[first]) >> 32 == 0)
			i++;
		const uint64_t last = spare[i];

		if (i - first >= FEW)
			sort_rows(order + first, values, i + 1 - first, items + first,
			          spare + first);
		else
			insertion_sort(order + first, values, i + 1 - first);
		spare[i] = last;
	}
}

int vc_sort_order(uint32_t *order, const double *values, size_t n, struct vc_err *err)
{
	for (size_t i = 0; i < n; i++)
		order[i] = (uint32_t)i;
	if (n <= FEW) {
		insertion_sort(order, values, n);
		return 0;
	}
	uint64_t *const items = vc_alloc(n, 2 * sizeof *items);

	if (!items)
		return vc_fail_memory(err);
	sort_rows(order, values, n, items, items + n);
	free(items);
	return 0;
}

int vc_compare_doubles(const void *a, const void *b)
{
	const double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

int vc_compare_u32(const void *a, const void *b)
{
	const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return (x > y) - (x < y);
}
