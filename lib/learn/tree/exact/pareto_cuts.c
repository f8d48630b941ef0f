#include "learn/tree/exact/pareto_cuts.h"
#include <stdlib.h>
#include <string.h>

void vc_stairs_free(struct vc_stairs *stairs)
{
	free(stairs->items);
	free(stairs->counts);
	*stairs = (struct vc_stairs){0};
}

static void reverse(struct vc_stair *items, size_t count)
{
	for (size_t i = 0; i < count / 2; i++) {
		const struct vc_stair item = items[i];

		items[i] = items[count - 1 - i];
		items[count - 1 - i] = item;
	}
}

int vc_stairs_add(struct vc_stairs *stairs, const struct vc_view *view, const struct vc_test *test,
                  bool leaf_left, int32_t limit, struct vc_err *err)
{
	const struct vc_order *order = &view->orders[test->feature];
	const size_t n = view->n, origin = test->missing_left ? order->present : 0;
	size_t count = 0;
	uint32_t most = 0;
	int32_t errors = 0, last_errors = -1;

	if (!VC_RESERVE(stairs->counts, stairs->class_capacity, view->classes) ||
	    !VC_RESERVE(stairs->items, stairs->capacity, stairs->count + order->groups + 1))
		return vc_fail_memory(err);
	struct vc_stair *items = stairs->items + stairs->count;

	memset(stairs->counts, 0, view->classes * sizeof *stairs->counts);
	for (size_t taken = 0; taken + 1 < n && errors < limit; taken++) {
		const size_t cut = leaf_left ? taken + 1 : n - 1 - taken;
		const size_t next = cut + origin - (cut + origin >= n ? n : 0);
		const size_t at = !leaf_left ? next : next > 0 ? next - 1 : n - 1;
		const uint32_t rows =
		        ++stairs->counts[view->labels[vc_entry_row(order->entries[at])]];

		most = rows > most ? rows : most;
		errors = (int32_t)(taken + 1 - most);
		if (!(order->entries[next] & VC_ENTRY_FIRST) || errors >= limit)
			continue;
		count += errors > last_errors;
		items[count - 1] = (struct vc_stair){(int32_t)cut, errors};
		last_errors = errors;
	}
	if (!leaf_left)
		reverse(items, count);
	stairs->count += count;
	return 0;
}

uint32_t vc_stairs_find(const struct vc_stairs *stairs, uint32_t from, uint32_t end, int32_t cut)
{
	while (from < end) {
		const uint32_t middle = from + (end - from) / 2;

		if (stairs->items[middle].cut < cut)
			from = middle + 1;
		else
			end = middle;
	}
	return from;
}
