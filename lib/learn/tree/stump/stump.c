/* A sorted column is swept from both ends, which gives the best leaf on either side of every cut.
 * Subsets of levels need no listing: see try_subsets. */
#include "learn/tree/stump/stump.h"
#include "learn/tree/finish.h"
#include <string.h>

/* The rows of one class in one level. The cells of the level are start..end-1. */
struct vc_level_cell {
	uint32_t label, rows, start, end;
};

static int reserve(struct vc_stump_room *room, const struct vc_sorted_view *view,
                   struct vc_err *err)
{
	bool text = false;

	if (room->capacity > view->n)
		return 0;
	for (size_t j = 0; j < view->d; j++)
		text |= view->orders[j].text;
	vc_arena_free(&room->arena);
	room->capacity = 0;
	VC_TAKE(&room->arena, room->counts, view->classes);
	VC_TAKE(&room->arena, room->class_starts, view->classes + 2);
	VC_TAKE(&room->arena, room->by_row, view->n + 1);
	VC_TAKE(&room->arena, room->by_class, text ? view->n : 0);
	VC_TAKE(&room->arena, room->cells, text ? view->n : 0);
	if (room->arena.failed)
		return vc_fail_memory(err);
	room->capacity = view->n + 1;
	return 0;
}

/* Count the entry's row. Gives the largest count, which was `most`. */
static uint32_t tally(uint32_t *counts, uint32_t most, const struct vc_sorted_view *view,
                      uint32_t entry)
{
	const uint32_t count = ++counts[view->labels[vc_entry_row(entry)]];

	return count > most ? count : most;
}

/* Start the counts of one side, with the missing cells if they go there. */
static uint32_t start_side(uint32_t *counts, const struct vc_sorted_view *view,
                           const struct vc_order *order, bool with_missing)
{
	uint32_t most = 0;

	memset(counts, 0, view->classes * sizeof *counts);
	for (size_t i = order->present; with_missing && i < view->n; i++)
		most = tally(counts, most, view, order->entries[i]);
	return most;
}

static void try_cuts(struct vc_stump *best, const struct vc_sorted_view *view, uint32_t feature,
                     bool missing_left, const struct vc_stump_room *room)
{
	const struct vc_order *order = &view->orders[feature];
	uint32_t *right = room->by_row; /* rows that the right leaf gets right, by position */
	uint32_t left;

	right[order->present] = start_side(room->counts, view, order, !missing_left);
	for (size_t i = order->present; i-- > 0;)
		right[i] = tally(room->counts, right[i + 1], view, order->entries[i]);
	left = start_side(room->counts, view, order, missing_left);
	for (uint32_t i = 1; i <= order->present && i < view->n; i++) {
		left = tally(room->counts, left, view, order->entries[i - 1]);
		const uint32_t errors = (uint32_t)view->n - left - right[i];

		if (errors < best->errors && (order->entries[i] & VC_ENTRY_FIRST))
			*best = (struct vc_stump){.errors = errors,
			                          .feature = feature,
			                          .position = i,
			                          .missing_left = missing_left};
	}
}

/* List the cells that have rows, level by level. Gives their number. */
static uint32_t gather_cells(const struct vc_stump_room *room, const struct vc_sorted_view *view,
                             const struct vc_order *order)
{
	uint32_t count = 0;

	memset(room->counts, 0, view->classes * sizeof *room->counts);
	for (uint32_t i = 0; i < view->n;) {
		const uint32_t start = count, end = vc_group_end(order, i, view->n);

		for (; i < end; i++) {
			const uint32_t label = view->labels[vc_entry_row(order->entries[i])];

			if (room->counts[label]++ == 0)
				room->cells[count++].label = label;
		}
		for (uint32_t cell = start; cell < count; cell++) {
			const uint32_t label = room->cells[cell].label;

			room->cells[cell] =
			        (struct vc_level_cell){label, room->counts[label], start, count};
			room->counts[label] = 0;
		}
	}
	return count;
}

static void index_by_class(const struct vc_stump_room *room, uint32_t cells, size_t classes)
{
	uint32_t *starts = room->class_starts;

	memset(starts, 0, (classes + 2) * sizeof *starts);
	for (uint32_t cell = 0; cell < cells; cell++)
		starts[room->cells[cell].label + 2]++;
	for (size_t label = 0; label < classes; label++)
		starts[label + 2] += starts[label + 1];
	for (uint32_t cell = 0; cell < cells; cell++)
		room->by_class[starts[room->cells[cell].label + 1]++] = cell;
}

/* Into room->counts: for each class, the sum over levels of the lesser of its rows and `major`'s.
 */
static void count_overlaps(const struct vc_stump_room *room, uint32_t major, size_t classes)
{
	memset(room->counts, 0, classes * sizeof *room->counts);
	for (size_t i = room->class_starts[major]; i < room->class_starts[major + 1]; i++) {
		const struct vc_level_cell own = room->cells[room->by_class[i]];

		for (const struct vc_level_cell *other = room->cells + own.start;
		     other < room->cells + own.end; other++)
			room->counts[other->label] +=
			        other->rows < own.rows ? other->rows : own.rows;
	}
}

/* Once the classes of the two leaves are chosen, each level goes to the one that it has more of.
 * So trying the pairs of classes covers all subsets of the levels. */
static void try_subsets(struct vc_stump *best, const struct vc_sorted_view *view, uint32_t feature,
                        const struct vc_stump_room *room)
{
	const uint32_t n = (uint32_t)view->n, *totals = view->totals;

	index_by_class(room, gather_cells(room, view, &view->orders[feature]), view->classes);
	for (uint32_t major = 0; major < view->classes; major++) {
		if (2 * totals[major] <= n - best->errors)
			continue;
		count_overlaps(room, major, view->classes);
		for (uint32_t minor = 0; minor < view->classes; minor++) {
			const uint32_t errors =
			        n + room->counts[minor] - totals[major] - totals[minor];

			if (errors < best->errors && totals[minor] <= totals[major])
				*best = (struct vc_stump){.errors = errors,
				                          .feature = feature,
				                          .minor = minor,
				                          .major = major};
		}
	}
}

int vc_best_stump(struct vc_stump *out, const struct vc_sorted_view *view, size_t first, size_t end,
                  struct vc_stump_room *room, struct vc_err *err)
{
	if (reserve(room, view, err) < 0)
		return -1;
	*out = (struct vc_stump){.errors = vc_view_leaf_errors(view), .feature = VC_NONE};
	for (uint32_t j = (uint32_t)first; j < end; j++) {
		const struct vc_order *order = &view->orders[j];

		if (order->groups < 2)
			continue;
		if (order->text)
			try_subsets(out, view, j, room);
		else
			try_cuts(out, view, j, false, room);
		if (order->present < view->n)
			try_cuts(out, view, j, true, room);
	}
	return 0;
}

void vc_stump_mark(uint32_t *marks, const struct vc_stump *stump, const struct vc_sorted_view *view)
{
	const struct vc_order *order = &view->orders[stump->feature];

	for (uint32_t start = 0, end; start < view->n; start = end) {
		bool left = start < order->present ? start < stump->position : stump->missing_left;
		int64_t lead = 0;

		end = vc_group_end(order, start, view->n);
		for (size_t i = start; order->text && i < end; i++) {
			const uint32_t label = view->labels[vc_entry_row(order->entries[i])];

			lead += (label == stump->minor) - (label == stump->major);
		}
		left |= lead > 0;
		for (size_t i = start; i < end; i++)
			marks[vc_entry_row(order->entries[i])] = left;
	}
}

static uint32_t table_row(const struct vc_sorted_view *view, const struct vc_order *order,
                          size_t at)
{
	return view->rows[vc_entry_row(order->entries[at])];
}

static void choose_cut(struct vc_node *test, const struct vc_column *column,
                       const struct vc_sorted_view *view, const uint32_t *marks)
{
	const struct vc_order *order = &view->orders[test->input];
	const double *values = column->values;
	size_t end = 1;

	while (end < order->present && marks[vc_entry_row(order->entries[end])])
		end++;
	test->cut = values[table_row(view, order, end - 1)];
	if (end < order->present)
		test->cut = vc_cut_between(column, test->cut, values[table_row(view, order, end)]);
	test->missing_left =
	        order->present < view->n && marks[vc_entry_row(order->entries[order->present])];
}

int vc_split_as_marked(bool *swapped, struct vc_tree_builder *builder, uint32_t node,
                       const struct vc_data *data, const struct vc_sorted_view *view,
                       uint32_t feature, const uint32_t *marks, struct vc_err *err)
{
	const struct vc_column *column = &data->x[feature];
	const struct vc_order *order = &view->orders[feature];
	struct vc_node test = {.input = feature};
	size_t marked = 0;

	for (size_t i = 0; i < view->n; i++)
		marked += marks[i];
	*swapped = order->text && 2 * marked > view->n;
	if (!order->text)
		choose_cut(&test, column, view, marks);
	for (uint32_t i = 0; order->text && i < view->n; i = vc_group_end(order, i, view->n))
		if (marks[vc_entry_row(order->entries[i])] != *swapped &&
		    vc_builder_list(builder, column->codes[table_row(view, order, i)], err) < 0)
			return -1;
	return vc_builder_split(builder, node, test, err);
}
