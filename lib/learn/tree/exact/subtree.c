#include "learn/tree/exact/subtree.h"
#include <string.h>

/* The entries of one order, cut into stretches in which all rows have the same mark. */
struct stretches {
	size_t count;
	uint32_t starts[VC_LEVEL_BITS + 1], marks[VC_LEVEL_BITS];
};

/* The lanes of a set, lowest first. */
struct lane_list {
	size_t count;
	uint8_t at[32];
};

static void stretch_levels(struct stretches *out, const struct vc_order *order, size_t n,
                           const struct vc_test *tests, const struct lane_list *lanes)
{
	for (uint32_t start = 0; start < n && out->count < VC_LEVEL_BITS; out->count++) {
		uint32_t mark = 0;

		for (size_t i = 0; i < lanes->count; i++)
			mark |= (uint32_t)(tests[lanes->at[i]].choice >> out->count & 1)
			        << lanes->at[i];
		out->starts[out->count] = start;
		out->marks[out->count] = mark;
		start = vc_group_end(order, start, n);
	}
}

static void stretch_cuts(struct stretches *out, const struct vc_order *order, size_t n,
                         const struct vc_test *tests, const struct lane_list *lanes)
{
	uint32_t ends[32], lane_bits[32], mark = 0, missing_mark = 0, start = 0;

	for (size_t i = 0; i < lanes->count; i++) {
		const struct vc_test *test = &tests[lanes->at[i]];
		const uint32_t end =
		        (uint32_t)(test->choice - (test->missing_left ? n - order->present : 0));
		const uint32_t bit = 1U << lanes->at[i];
		size_t place = i;

		for (; place > 0 && ends[place - 1] > end; place--) {
			ends[place] = ends[place - 1];
			lane_bits[place] = lane_bits[place - 1];
		}
		ends[place] = end;
		lane_bits[place] = bit;
		mark |= bit;
		missing_mark |= test->missing_left ? bit : 0;
	}
	for (size_t i = 0; i < lanes->count; i++) {
		out->starts[out->count] = start;
		out->marks[out->count++] = mark;
		start = ends[i];
		mark ^= lane_bits[i];
	}
	out->starts[out->count] = start;
	out->marks[out->count++] = 0;
	out->starts[out->count] = order->present;
	out->marks[out->count++] = missing_mark;
}

/* Write the marks as differences from that of the longest stretch, whose rows then need no visit.
 * Gives that mark. */
static uint32_t write_stretches(uint32_t *marks, const struct stretches *stretches,
                                const uint32_t *entries)
{
	const uint32_t *starts = stretches->starts;
	size_t longest = 0;

	for (size_t s = 1; s < stretches->count; s++)
		if (starts[s + 1] - starts[s] > starts[longest + 1] - starts[longest])
			longest = s;
	for (size_t s = 0; s < stretches->count; s++) {
		const uint32_t change = stretches->marks[s] ^ stretches->marks[longest];

		for (size_t i = starts[s], end = change ? starts[s + 1] : 0; i < end; i++)
			marks[vc_entry_row(entries[i])] ^= change;
	}
	return stretches->marks[longest];
}

void vc_mark_tests(uint32_t *marks, const struct vc_sorted_view *view, const struct vc_test *tests,
                   size_t count)
{
	const size_t n = view->n;
	uint32_t done = 0, usual = 0;

	memset(marks, 0, n * sizeof *marks);
	for (size_t first = 0; first < count; first++) {
		const struct vc_order *order = &view->orders[tests[first].feature];
		struct stretches stretches = {0};
		struct lane_list lanes = {0};

		if (done >> first & 1)
			continue;
		for (size_t lane = first; lane < count; lane++)
			if (tests[lane].feature == tests[first].feature) {
				lanes.at[lanes.count++] = (uint8_t)lane;
				done |= 1U << lane;
			}
		if (order->text)
			stretch_levels(&stretches, order, n, tests, &lanes);
		else
			stretch_cuts(&stretches, order, n, tests, &lanes);
		stretches.starts[stretches.count] = (uint32_t)n;
		usual |= write_stretches(marks, &stretches, order->entries);
	}
	for (size_t i = 0; i < n; i++)
		marks[i] ^= usual;
}

void vc_join_subtrees(struct vc_best_subtree *out, struct vc_test test,
                      const struct vc_best_subtree sides[2])
{
	test.left_grows = sides[0].count > 0;
	test.right_grows = sides[1].count > 0;
	out->errors = sides[0].errors + sides[1].errors;
	out->plan[0] = test;
	out->count = 1;
	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < sides[side].count; i++)
			out->plan[out->count++] = sides[side].plan[i];
}

void vc_subtree_of_stump(struct vc_best_subtree *out, uint32_t leaf_errors, uint32_t errors)
{
	out->floor = out->errors = errors;
	out->count = errors < leaf_errors;
	out->plan[0] = (struct vc_test){.feature = VC_NONE};
}
