#include "learn/tree/bins.h"
#include "base/sort.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_BITS = 12, HASH_SLOTS = 1 << HASH_BITS };

static int rank_levels(struct vc_ranked_column *out, const struct vc_column *column,
                       const uint32_t *which, size_t n, struct vc_err *err)
{
	out->count = (uint32_t)column->levels->count;
	if (out->count <= VC_NARROW_MAX ? !VC_NEW(out->narrow, n) : !VC_NEW(out->wide, n))
		return vc_fail_memory(err);
	const uint32_t *const codes = column->codes, count = out->count;
	uint8_t *const narrow = out->narrow;
	uint32_t *const wide = out->wide;
	bool holed = false;

	for (size_t i = 0; i < n; i++) {
		const uint32_t code = codes[which ? which[i] : i],
		               rank = code < count ? code : count;

		holed |= rank == count;
		if (narrow)
			narrow[i] = (uint8_t)rank;
		else
			wide[i] = rank;
	}
	out->holed = holed;
	return 0;
}

/* Number the values as they first appear, with VC_NARROW_MAX for a missing one. False if there are
 * too many. */
static bool number_values(struct vc_ranked_column *out, const double *cells, const uint32_t *which,
                          size_t n)
{
	uint8_t slots[HASH_SLOTS] = {0}; /* a value's number + 1 */
	uint8_t *restrict numbers = out->narrow;
	double *restrict values = out->values;

	for (size_t i = 0; i < n; i++) {
		const double value = cells[which ? which[i] : i] + 0.0; /* no -0 */
		uint64_t bits;

		if (isnan(value)) {
			out->holed = true;
			numbers[i] = VC_NARROW_MAX;
			continue;
		}
		memcpy(&bits, &value, sizeof bits);
		size_t slot =
		        (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - HASH_BITS);

		while (slots[slot] && values[slots[slot] - 1] != value)
			slot = (slot + 1) % HASH_SLOTS;
		if (!slots[slot]) {
			if (out->count == VC_NARROW_MAX)
				return false;
			values[out->count++] = value;
			slots[slot] = (uint8_t)out->count;
		}
		numbers[i] = (uint8_t)(slots[slot] - 1);
	}
	return true;
}

static void numbers_to_ranks(struct vc_ranked_column *out, size_t n)
{
	double seen[VC_NARROW_MAX];
	uint8_t rank[VC_NARROW_MAX + 1] = {0}, *const numbers = out->narrow;

	memcpy(seen, out->values, out->count * sizeof *seen);
	for (size_t i = 0; i < out->count; i++) {
		size_t below = 0;

		for (size_t j = 0; j < out->count; j++)
			below += seen[j] < seen[i];
		rank[i] = (uint8_t)below;
		out->values[below] = seen[i];
	}
	rank[VC_NARROW_MAX] = (uint8_t)out->count;
	for (size_t i = 0; i < n; i++)
		numbers[i] = rank[numbers[i]];
}

static int rank_by_sorting(struct vc_ranked_column *out, const double *cells, const uint32_t *which,
                           size_t n, struct vc_err *err)
{
	double *picked = vc_alloc(n, sizeof *picked);
	uint32_t *order = vc_alloc(n, sizeof *order);
	int result = 0;

	if (!picked || !order || !VC_NEW(out->values, n) || !VC_NEW(out->wide, n))
		result = vc_fail_memory(err);
	for (size_t i = 0; result == 0 && i < n; i++)
		picked[i] = cells[which ? which[i] : i] + 0.0;
	if (result == 0)
		result = vc_sort_order(order, picked, n, err);
	for (size_t i = 0; result == 0 && i < n; i++) {
		const double value = picked[order[i]];

		if (isnan(value))
			out->holed = true;
		else if (out->count == 0 || value != out->values[out->count - 1])
			out->values[out->count++] = value;
		out->wide[order[i]] = out->count - !out->holed;
	}
	free(picked);
	free(order);
	return result;
}

int vc_rank_column(struct vc_ranked_column *out, const struct vc_column *column,
                   const uint32_t *which, size_t n, bool few_only, struct vc_err *err)
{
	*out = (struct vc_ranked_column){.ordered = vc_is_ordered(column)};
	if (!out->ordered)
		return rank_levels(out, column, which, n, err);
	if (!VC_NEW(out->values, VC_NARROW_MAX < n ? VC_NARROW_MAX : n) || !VC_NEW(out->narrow, n))
		return vc_fail_memory(err);
	if (number_values(out, column->values, which, n)) {
		numbers_to_ranks(out, n);
		return 0;
	}
	vc_ranked_column_free(out);
	out->ordered = true;
	return few_only ? 0 : rank_by_sorting(out, column->values, which, n, err);
}

void vc_ranked_column_free(struct vc_ranked_column *column)
{
	free(column->values);
	free(column->narrow);
	free(column->wide);
	*column = (struct vc_ranked_column){0};
}

void vc_even_cuts(double *cuts, size_t count, const double *values, size_t distinct)
{
	for (size_t t = 0; t < count; t++)
		cuts[t] = values[(t + 1) * distinct / count - 1];
}
