#include "learn/tree/exact/pareto_cuts.h"
#include <stdlib.h>
#include <string.h>

void vc_pareto_free(struct vc_pareto_cuts *pareto)
{
	free(pareto->items);
	free(pareto->counts);
	*pareto = (struct vc_pareto_cuts){0};
}

static void reverse(struct vc_pareto_cut *items, size_t count)
{
	for (size_t i = 0; i < count / 2; i++) {
		const struct vc_pareto_cut item = items[i];

		items[i] = items[count - 1 - i];
		items[count - 1 - i] = item;
	}
}

int vc_pareto_add(struct vc_pareto_cuts *pareto, const struct vc_sorted_view *view,
                  const struct vc_test *test, bool leaf_left, int32_t limit, struct vc_err *err)
{
	const struct vc_order *order = &view->orders[test->feature];
	const size_t n = view->n, origin = test->missing_left ? order->present : 0;
	size_t count = 0;
	uint32_t most = 0;
	int32_t errors = 0, last_errors = -1;

	if (!VC_RESERVE(pareto->counts, pareto->class_capacity, view->classes) ||
	    !VC_RESERVE(pareto->items, pareto->capacity, pareto->count + order->groups + 1))
		return vc_fail_memory(err);
	struct vc_pareto_cut *items = pareto->items + pareto->count;

	memset(pareto->counts, 0, view->classes * sizeof *pareto->counts);
	for (size_t taken = 0; taken + 1 < n && errors < limit; taken++) {
		const size_t cut = leaf_left ? taken + 1 : n - 1 - taken;
		const size_t next = cut + origin - (cut + origin >= n ? n : 0);
		const size_t at = !leaf_left ? next : next > 0 ? next - 1 : n - 1;
		const uint32_t rows =
		        ++pareto->counts[view->labels[vc_entry_row(order->entries[at])]];

		most = rows > most ? rows : most;
		errors = (int32_t)(taken + 1 - most);
		if (!(order->entries[next] & VC_ENTRY_FIRST) || errors >= limit)
			continue;
		count += errors > last_errors;
		items[count - 1] = (struct vc_pareto_cut){(int32_t)cut, errors};
		last_errors = errors;
	}
	if (!leaf_left)
		reverse(items, count);
	pareto->count += count;
	return 0;
}

uint32_t vc_pareto_find(const struct vc_pareto_cuts *pareto, uint32_t from, uint32_t end,
                        int32_t cut)
{
	while (from < end) {
		const uint32_t middle = from + (end - from) / 2;

		if (pareto->items[middle].cut < cut)
			from = middle + 1;
		else
			end = middle;
	}
	return from;
}
