/* A radix sort on the highest bits in which keys still differ. Each level uses up at least four of
 * the 64, so the recursion is at most 16 deep. */
#include "base/sort.h"
#include "base/mem.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEW = 32, LEAST_BITS = 4, MOST_BITS = 11 };

struct keyed {
	uint64_t *keys;
	uint32_t *order;
};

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

static void insertion_sort(struct keyed items, size_t n)
{
	for (size_t i = 1; i < n; i++) {
		const uint64_t key = items.keys[i];
		const uint32_t index = items.order[i];
		size_t j = i;

		for (; j > 0 && items.keys[j - 1] > key; j--) {
			items.keys[j] = items.keys[j - 1];
			items.order[j] = items.order[j - 1];
		}
		items.keys[j] = key;
		items.order[j] = index;
	}
}

/* Leaves runs of at most FEW keys unsorted within themselves, for one insertion sort at the end. */
static void distribute(struct keyed items, struct keyed spare, size_t n)
{
	uint32_t ends[1 << MOST_BITS];
	uint64_t low = UINT64_MAX, high = 0;
	unsigned bits = LEAST_BITS, shift = 0;

	for (size_t i = 0; i < n; i++) {
		low = items.keys[i] < low ? items.keys[i] : low;
		high = items.keys[i] > high ? items.keys[i] : high;
	}
	if (low == high)
		return;
	while (bits < MOST_BITS && n >> bits > 0)
		bits++;
	while ((high - low) >> shift >> bits > 0)
		shift++;
	const size_t buckets = (size_t)((high - low) >> shift) + 1;

	memset(ends, 0, buckets * sizeof ends[0]);
	for (size_t i = 0; i < n; i++)
		ends[(items.keys[i] - low) >> shift]++;
	for (uint32_t b = 0, start = 0; b < buckets; b++) {
		const uint32_t size = ends[b];

		ends[b] = start;
		start += size;
	}
	for (size_t i = 0; i < n; i++) {
		const uint32_t to = ends[(items.keys[i] - low) >> shift]++;

		spare.keys[to] = items.keys[i];
		spare.order[to] = items.order[i];
	}
	memcpy(items.keys, spare.keys, n * sizeof *items.keys);
	memcpy(items.order, spare.order, n * sizeof *items.order);
	for (size_t b = 0, start = 0; shift > 0 && b < buckets; start = ends[b++])
		if (ends[b] - start > FEW)
			distribute((struct keyed){items.keys + start, items.order + start}, spare,
			           ends[b] - start);
}

int vc_sort_order(uint32_t *order, const double *values, size_t n, struct vc_err *err)
{
	uint64_t few[FEW];
	uint64_t *const keys = n > FEW ? vc_alloc(n, 2 * sizeof *keys + sizeof *order) : few;

	if (!keys)
		return vc_fail_memory(err);
	for (size_t i = 0; i < n; i++) {
		keys[i] = key_of(values[i]);
		order[i] = (uint32_t)i;
	}
	if (n > FEW)
		distribute((struct keyed){keys, order},
		           (struct keyed){keys + n, (uint32_t *)(keys + 2 * n)}, n);
	insertion_sort((struct keyed){keys, order}, n);
	if (keys != few)
		free(keys);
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
