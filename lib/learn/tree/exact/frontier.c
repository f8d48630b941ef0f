#include "learn/tree/exact/frontier.h"
#include <stdlib.h>

/* Past this many spans, subsets are searched depth first, which bounds the memory. */
enum { CROWDED = 4096 };

static int32_t total(struct vc_tried_test point)
{
	return point.floor[VC_LEFT] + point.floor[VC_RIGHT];
}

int32_t vc_interval_floor(const struct vc_interval *span, size_t side, int32_t rows)
{
	const struct vc_tried_test low = span->low, high = span->high;

	return side == VC_LEFT ? vc_max_int(low.floor[side], high.floor[side] - (high.rows - rows))
	                       : vc_max_int(high.floor[side], low.floor[side] - (rows - low.rows));
}

/* A bound on the sum of the two sides that holds throughout the span. */
static int32_t span_floor(const struct vc_interval *span)
{
	const struct vc_tried_test low = span->low, high = span->high;
	const int32_t width = high.rows - low.rows;
	const int32_t kept = low.floor[VC_LEFT] + high.floor[VC_RIGHT] + span->undecided;
	const int32_t moved = high.floor[VC_LEFT] + low.floor[VC_RIGHT] - width;

	return vc_max_int(kept, moved);
}

/* The first cut at `rows` or after it, for 0 < rows <= n. */
static int32_t cut_from(const struct vc_sorted_view *view, const struct vc_test *test, int32_t rows)
{
	const struct vc_order *order = &view->orders[test->feature];
	const int32_t ahead = test->missing_left ? (int32_t)(view->n - order->present) : 0;

	if (rows <= ahead)
		return ahead;
	return ahead + (int32_t)vc_group_end(order, (uint32_t)(rows - ahead - 1), view->n);
}

/* The last cut at `rows` or before it, for 0 <= rows < n. */
static int32_t cut_until(const struct vc_sorted_view *view, const struct vc_test *test,
                         int32_t rows)
{
	const struct vc_order *order = &view->orders[test->feature];
	const int32_t ahead = test->missing_left ? (int32_t)(view->n - order->present) : 0;

	if (rows < ahead)
		return 0;
	uint32_t at = (uint32_t)(rows - ahead);

	if (at >= order->present)
		return (int32_t)order->present;
	if (at >= order->big_start && at < order->big_end)
		at = order->big_start;
	while (!(order->entries[at] & VC_ENTRY_FIRST))
		at--;
	return ahead + (int32_t)at;
}

static bool is_text(const struct vc_frontier *frontier, const struct vc_interval *span)
{
	return frontier->view->orders[span->test.feature].text;
}

/* Keep the Pareto cuts from `first` to `last` whose leaf leaves room for the other side's errors.
 */
static bool narrow_pareto(const struct vc_frontier *frontier, struct vc_interval *span,
                          int32_t first, int32_t last)
{
	const struct vc_pareto_cut *items = frontier->pareto.items;
	uint32_t from =
	        vc_pareto_find(&frontier->pareto, span->first_pareto, span->end_pareto, first);
	uint32_t end = vc_pareto_find(&frontier->pareto, from, span->end_pareto, last + 1);
	const size_t other = 1 - frontier->leaf_side;

	while (from < end && items[from].errors + vc_interval_floor(span, other, items[from].cut) >=
	                             frontier->target)
		from++;
	while (from < end &&
	       items[end - 1].errors + vc_interval_floor(span, other, items[end - 1].cut) >=
	               frontier->target)
		end--;
	if (from == end)
		return false;
	span->first_pareto = from;
	span->end_pareto = end;
	span->first = items[from].cut;
	span->last = items[end - 1].cut;
	return true;
}

/* Drop the cuts that the ends rule out. False if nothing is left. */
static bool narrow(const struct vc_frontier *frontier, struct vc_interval *span)
{
	if (span_floor(span) >= frontier->target)
		return false;
	if (is_text(frontier, span))
		return true;
	const int32_t first = span->low.rows + total(span->low) - frontier->target + 1;
	const int32_t last = span->high.rows - total(span->high) + frontier->target - 1;

	if (vc_max_int(first, span->first) > vc_min_int(last, span->last))
		return false;
	if (frontier->leaf_side != VC_NO_SIDE)
		return narrow_pareto(frontier, span, vc_max_int(first, span->first),
		                     vc_min_int(last, span->last));
	if (first > span->first)
		span->first = cut_from(frontier->view, &span->test, first);
	if (last < span->last)
		span->last = cut_until(frontier->view, &span->test, last);
	return span->first <= span->last;
}

static int push(struct vc_frontier *frontier, struct vc_interval span, struct vc_err *err)
{
	if (!narrow(frontier, &span))
		return 0;
	if (!VC_RESERVE(frontier->heap, frontier->capacity, frontier->count + 1))
		return vc_fail_memory(err);
	/* The lowest bound first; among equals, the span whose ends did best. */
	span.priority = (int64_t)span_floor(&span) * (INT64_C(1) << 32) + total(span.low) +
	                total(span.high);
	if (is_text(frontier, &span) && frontier->count > CROWDED)
		span.priority = -span.level;
	size_t at = frontier->count++;

	for (; at > 0 && frontier->heap[(at - 1) / 2].priority > span.priority; at = (at - 1) / 2)
		frontier->heap[at] = frontier->heap[(at - 1) / 2];
	frontier->heap[at] = span;
	return 0;
}

static struct vc_interval pop(struct vc_frontier *frontier)
{
	struct vc_interval *heap = frontier->heap;
	const struct vc_interval top = heap[0], last = heap[--frontier->count];
	size_t at = 0;

	for (size_t child = 1; child < frontier->count; child = 2 * at + 1) {
		child += child + 1 < frontier->count &&
		         heap[child + 1].priority < heap[child].priority;
		if (heap[child].priority >= last.priority)
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = last;
	return top;
}

/* Queue the cuts strictly between the ends of `span`. */
static int push_cuts(struct vc_frontier *frontier, struct vc_interval span, struct vc_err *err)
{
	const struct vc_sorted_view *view = frontier->view;

	if (span_floor(&span) >= frontier->target)
		return 0;
	if (span.first <= span.low.rows)
		span.first = cut_from(view, &span.test, span.low.rows + 1);
	if (span.first >= span.high.rows)
		return 0;
	if (span.last >= span.high.rows)
		span.last = cut_until(view, &span.test, span.high.rows - 1);
	return push(frontier, span, err);
}

/* Queue the subsets between the ends of `span`, in two halves by where the next group goes. */
static int push_subsets(struct vc_frontier *frontier, struct vc_interval span, struct vc_err *err)
{
	if (span.level + 1U >= frontier->view->orders[span.test.feature].groups)
		return 0;
	if (span.level + 1 == VC_LEVEL_BITS) {
		/* The rarest levels can only move together, so the bound is all that is known. */
		frontier->floor = vc_min_int(frontier->floor, span_floor(&span));
		return 0;
	}
	span.lowers = false;
	if (push(frontier, span, err) < 0)
		return -1;
	span.lowers = true;
	return push(frontier, span, err);
}

/* Queue all the cuts of one feature, with missing cells on one side. */
static int push_chain(struct vc_frontier *frontier, struct vc_interval span, struct vc_err *err)
{
	span.first_pareto = (uint32_t)frontier->pareto.count;
	if (frontier->leaf_side != VC_NO_SIDE &&
	    vc_pareto_add(&frontier->pareto, frontier->view, &span.test,
	                  frontier->leaf_side == VC_LEFT, frontier->target, err) < 0)
		return -1;
	span.end_pareto = (uint32_t)frontier->pareto.count;
	return push_cuts(frontier, span, err);
}

int vc_frontier_start(struct vc_frontier *frontier, const struct vc_sorted_view *view,
                      const int32_t whole[2], size_t leaf_side, int32_t target, struct vc_err *err)
{
	const int32_t n = (int32_t)view->n;
	uint32_t levels = 0;

	if (!VC_RESERVE(frontier->subsets_tried, frontier->column_capacity, view->d))
		return vc_fail_memory(err);
	frontier->view = view;
	frontier->floor = frontier->target = target;
	frontier->leaf_side = leaf_side;
	frontier->count = frontier->pareto.count = 0;
	for (uint32_t j = 0; j < view->d; j++) {
		const struct vc_order *order = &view->orders[j];
		/* The commonest level goes right: the mirror images are other shares of the splits.
		 */
		struct vc_interval span = {.low = {0, {0, whole[VC_RIGHT]}},
		                           .high = {n, {whole[VC_LEFT], 0}},
		                           .test.feature = j,
		                           .lowers = true,
		                           .first_level = levels,
		                           .last = n};

		frontier->subsets_tried[j] = 0;
		for (size_t level = 0; level < vc_level_bits(order); level++)
			span.undecided += frontier->level_floors[levels++];
		if (order->groups < 2)
			continue;
		if ((order->text ? push : push_chain)(frontier, span, err) < 0)
			return -1;
		/* Missing cells alone on the left would be the mirror image of a test above. */
		span.test.missing_left = true;
		if (order->present < view->n && order->groups > 2) {
			span.first = cut_from(view, &span.test, n - (int32_t)order->present + 1);
			if (push_chain(frontier, span, err) < 0)
				return -1;
		}
	}
	return 0;
}

static void add(struct vc_test_batch *batch, const struct vc_interval *span, uint64_t choice)
{
	batch->spans[batch->count] = *span;
	batch->tests[batch->count] = span->test;
	batch->tests[batch->count++].choice = choice;
}

/* Add up to `share` cuts, evenly spread. */
static void add_cuts(struct vc_test_batch *batch, const struct vc_sorted_view *view,
                     const struct vc_interval *span, size_t share)
{
	int32_t from = span->first;

	for (; share > 0 && from <= span->last; share--) {
		const int32_t aim = from + (span->last - from) / (int32_t)(share + 1);
		const int32_t above = cut_from(view, &span->test, aim);
		const int32_t below = cut_until(view, &span->test, aim);
		const int32_t cut = below >= from && aim - below < above - aim ? below : above;

		add(batch, span, (uint64_t)cut);
		from = cut + 1;
	}
}

/* The same among Pareto cuts. The widest leaf is always one: its other side bounds all the rest. */
static void add_pareto(struct vc_test_batch *batch, const struct vc_frontier *frontier,
                       const struct vc_interval *span, size_t share)
{
	const size_t count = span->end_pareto - span->first_pareto;

	share = vc_min_size(share, count);
	for (size_t i = 0; i < share; i++) {
		const size_t at = frontier->leaf_side == VC_LEFT ? (i + 1) * count / share - 1
		                                                 : i * count / share;

		add(batch, span, (uint64_t)frontier->pareto.items[span->first_pareto + at].cut);
	}
}

static void add_subset(struct vc_test_batch *batch, struct vc_frontier *frontier,
                       const struct vc_interval *span)
{
	const uint64_t bit = UINT64_C(1) << span->level;

	if (frontier->subsets_tried[span->test.feature]++ < frontier->patience)
		add(batch, span, span->test.choice | (span->lowers ? 0 - 2 * bit : bit));
	else
		frontier->floor = vc_min_int(frontier->floor, span_floor(span));
}

void vc_frontier_take(struct vc_frontier *frontier, struct vc_test_batch *batch, size_t least,
                      size_t most)
{
	batch->count = 0;
	while (frontier->count > 0 && batch->count < most) {
		struct vc_interval span = pop(frontier);
		const size_t wanted = least > batch->count ? least - batch->count : 0;
		const size_t share = vc_max_size(wanted / (frontier->count + 1), 1);

		if (!narrow(frontier, &span))
			continue;
		if (is_text(frontier, &span))
			add_subset(batch, frontier, &span);
		else if (frontier->leaf_side != VC_NO_SIDE)
			add_pareto(batch, frontier, &span, share);
		else
			add_cuts(batch, frontier->view, &span, share);
	}
}

static bool same_span(const struct vc_interval *a, const struct vc_interval *b)
{
	return a->test.feature == b->test.feature && a->test.missing_left == b->test.missing_left &&
	       a->low.rows == b->low.rows;
}

static int update_subsets(struct vc_frontier *frontier, const struct vc_test_batch *batch, size_t i,
                          struct vc_err *err)
{
	struct vc_interval span = batch->spans[i];

	if (span.lowers) {
		span.high = batch->points[i];
	} else {
		span.low = batch->points[i];
		span.test = batch->tests[i];
	}
	span.undecided -= frontier->level_floors[span.first_level + span.level++];
	return push_subsets(frontier, span, err);
}

static int update_cuts(struct vc_frontier *frontier, const struct vc_test_batch *batch, size_t i,
                       struct vc_err *err)
{
	struct vc_interval before = batch->spans[i], after = before;

	if (i > 0 && same_span(&batch->spans[i - 1], &before))
		before.low = batch->points[i - 1];
	before.high = after.low = batch->points[i];
	if (push_cuts(frontier, before, err) < 0)
		return -1;
	if (i + 1 < batch->count && same_span(&batch->spans[i + 1], &batch->spans[i]))
		return 0;
	return push_cuts(frontier, after, err);
}

int vc_frontier_update(struct vc_frontier *frontier, struct vc_test_batch *batch,
                       struct vc_err *err)
{
	for (size_t i = 0; i < batch->count; i++) {
		struct vc_tried_test *point = &batch->points[i];

		for (size_t side = 0; side < 2; side++)
			point->floor[side] =
			        vc_max_int(point->floor[side],
			                   vc_interval_floor(&batch->spans[i], side, point->rows));
		frontier->floor = vc_min_int(frontier->floor, total(*point));
		const bool text = is_text(frontier, &batch->spans[i]);

		if ((text ? update_subsets : update_cuts)(frontier, batch, i, err) < 0)
			return -1;
	}
	return 0;
}

int32_t vc_frontier_floor(const struct vc_frontier *frontier)
{
	int32_t floor = vc_min_int(frontier->floor, frontier->target);

	for (size_t i = 0; i < frontier->count; i++)
		floor = vc_min_int(floor, span_floor(&frontier->heap[i]));
	return floor;
}

void vc_frontier_free(struct vc_frontier *frontier)
{
	vc_pareto_free(&frontier->pareto);
	free(frontier->level_floors);
	free(frontier->subsets_tried);
	free(frontier->heap);
	*frontier = (struct vc_frontier){0};
}
