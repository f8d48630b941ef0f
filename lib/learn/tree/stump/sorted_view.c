#include "learn/tree/stump/sorted_view.h"
#include "base/rng.h"
#include "base/sort.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_MAX = (1 << (32 - VC_ENTRY_SHIFT)) - 1 };

void vc_view_free(struct vc_sorted_view *view)
{
	vc_arena_free(&view->arena);
	*view = (struct vc_sorted_view){0};
}

/* Room for any part of n rows. */
static int reserve(struct vc_sorted_view *view, size_t n, size_t d, size_t classes,
                   struct vc_err *err)
{
	uint32_t *entries;

	if (view->capacity >= n)
		return 0;
	vc_view_free(view);
	VC_TAKE(&view->arena, view->rows, n);
	VC_TAKE(&view->arena, view->labels, n);
	VC_TAKE(&view->arena, view->renumber, n);
	VC_TAKE(&view->arena, view->totals, classes);
	VC_TAKE(&view->arena, view->orders, d);
	VC_TAKE(&view->arena, entries, n * d);
	if (view->arena.failed)
		return vc_fail_memory(err);
	for (size_t j = 0; j < d; j++)
		view->orders[j].entries = entries + j * n;
	view->capacity = n;
	view->d = d;
	view->classes = classes;
	return 0;
}

static uint32_t entry_of(size_t row, uint32_t label)
{
	return (uint32_t)row << VC_ENTRY_SHIFT | (label & 1) * VC_ENTRY_ODD;
}

static void summarise(struct vc_sorted_view *view)
{
	struct vc_set_key key = {0};

	memset(view->totals, 0, view->classes * sizeof *view->totals);
	view->twin_errors = 0;
	for (size_t i = 0; i < view->n; i++) {
		const uint64_t row = view->rows[i];

		view->totals[view->labels[i]]++;
		key.low += vc_mix((2 * row + 1) * 0x9e3779b97f4a7c15U);
		key.high += vc_mix((2 * row + 2) * 0x9e3779b97f4a7c15U);
		view->twin_errors += view->outvoted && view->outvoted[row];
	}
	view->key = key;
}

/* Sort keys that put common levels first, and equally common ones in their own order. */
static int level_keys(double *keys, const struct vc_column *column, size_t n, struct vc_err *err)
{
	const size_t levels = column->levels->count + 1;
	double *rank = NULL;
	uint32_t *order = NULL;
	int result = VC_NEW(rank, levels) && VC_NEW(order, levels) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; result == 0 && i < n; i++)
		rank[vc_min_size(column->codes[i], levels - 1)]--;
	if (result == 0)
		result = vc_sort_order(order, rank, levels, err);
	for (size_t i = 0; result == 0 && i < levels; i++)
		rank[order[i]] = (double)i;
	for (size_t i = 0; result == 0 && i < n; i++)
		keys[i] = rank[vc_min_size(column->codes[i], levels - 1)];
	free(rank);
	free(order);
	return result;
}

static int sort_by(struct vc_order *order, const struct vc_sorted_view *view, const double *keys,
                   struct vc_err *err)
{
	uint32_t start = 0;
	double last = 0;

	if (vc_sort_order(order->entries, keys, view->n, err) < 0)
		return -1;
	for (uint32_t i = 0; i < view->n; i++) {
		const uint32_t row = order->entries[i];
		const double key = isnan(keys[row]) ? INFINITY : keys[row];
		const bool first = i == 0 || key != last;

		order->entries[i] = entry_of(row, view->labels[row]) | first;
		order->groups += first;
		start = first ? i : start;
		last = key;
		if (isinf(key))
			continue;
		order->present = i + 1;
		if (i + 1 - start > order->big_end - order->big_start) {
			order->big_start = start;
			order->big_end = i + 1;
		}
	}
	return 0;
}

struct view_sorting {
	struct vc_sorted_view *view;
	const struct vc_data *data;
	const struct vc_run *run;
};

static int sort_column(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct view_sorting *sorting = context;
	const struct vc_sorted_view *view = sorting->view;
	const struct vc_column *column = &sorting->data->x[j];
	double *keys;

	(void)worker;
	vc_progress(sorting->run, "sorting", (double)j / (double)sorting->data->d);
	if (vc_is_ordered(column))
		return sort_by(&view->orders[j], view, column->values, err);
	if (!VC_NEW(keys, view->n))
		return vc_fail_memory(err);
	view->orders[j].text = true;
	int result = level_keys(keys, column, view->n, err);

	if (result == 0)
		result = sort_by(&view->orders[j], view, keys, err);
	free(keys);
	return result;
}

int vc_view_table(struct vc_sorted_view *view, const struct vc_data *data, const struct vc_run *run,
                  struct vc_err *err)
{
	struct view_sorting sorting = {view, data, run};

	if (data->n > ROWS_MAX)
		return vc_fail(err, VC_ELIMIT, "an exact search takes at most %d rows", ROWS_MAX);
	if (reserve(view, data->n, data->d, vc_class_count(&data->target), err) < 0)
		return -1;
	view->n = data->n;
	for (uint32_t i = 0; i < data->n; i++) {
		view->rows[i] = i;
		view->labels[i] = (uint16_t)data->labels[i];
	}
	summarise(view);
	view->sorted = true;
	return vc_parallel(run, data->d, sort_column, &sorting, err);
}

/* A partition of the rows, with room to refine it. */
struct row_partition {
	size_t count;
	uint32_t *of_row;
	uint32_t *seen_in, *becomes; /* by cell: the last group to meet it, and their common part */
};

static void refine(struct row_partition *cells, const struct vc_order *order, size_t n)
{
	uint32_t group = 0, count = 0;

	memset(cells->seen_in, 0, cells->count * sizeof *cells->seen_in);
	for (size_t i = 0; i < n; i++) {
		uint32_t *cell = &cells->of_row[vc_entry_row(order->entries[i])];

		group += order->entries[i] & VC_ENTRY_FIRST;
		if (cells->seen_in[*cell] != group) {
			cells->seen_in[*cell] = group;
			cells->becomes[*cell] = count++;
		}
		*cell = cells->becomes[*cell];
	}
	cells->count = count;
}

/* Mark the rows of a linked list that are not of its largest class. Leaves `votes` all zero. */
static void outvote(bool *outvoted, const struct vc_sorted_view *view, uint32_t head,
                    const uint32_t *next, uint32_t *votes)
{
	uint32_t winner = 0;

	for (uint32_t i = head; i != VC_NONE; i = next[i]) {
		const uint32_t label = view->labels[i];

		votes[label]++;
		if (votes[label] > votes[winner])
			winner = label;
	}
	for (uint32_t i = head; i != VC_NONE; i = next[i]) {
		votes[view->labels[i]] = 0;
		outvoted[i] = view->labels[i] != winner;
	}
}

int vc_view_find_twins(struct vc_sorted_view *view, struct vc_err *err)
{
	const size_t n = view->n;
	uint32_t *memory;
	bool *outvoted;

	if (!VC_TAKE(&view->arena, outvoted, n) || !VC_NEW(memory, 3 * n + view->classes))
		return vc_fail_memory(err);
	struct row_partition cells = {1, memory, memory + n, memory + 2 * n};
	uint32_t *head = cells.seen_in, *next = cells.becomes;

	for (size_t j = 0; j < view->d && cells.count < n; j++)
		refine(&cells, &view->orders[j], n);
	for (size_t cell = 0; cell < cells.count; cell++)
		head[cell] = VC_NONE;
	for (uint32_t i = 0; i < n; i++) {
		next[i] = head[cells.of_row[i]];
		head[cells.of_row[i]] = i;
	}
	for (size_t cell = 0; cell < cells.count; cell++)
		outvote(outvoted, view, head[cell], next, memory + 3 * n);
	free(memory);
	view->outvoted = outvoted;
	summarise(view);
	return 0;
}

int vc_view_part(struct vc_sorted_view *view, const struct vc_sorted_view *parent,
                 const uint32_t *marks, uint32_t mark, struct vc_err *err)
{
	size_t n = 0;

	if (reserve(view, parent->n, parent->d, parent->classes, err) < 0)
		return -1;
	for (size_t i = 0; i < parent->n; i++) {
		const uint32_t dropped = (marks[i] ^ mark) & 1;

		view->rows[n] = parent->rows[i];
		view->labels[n] = parent->labels[i];
		view->renumber[i] = entry_of(n, parent->labels[i]) | (0 - dropped);
		n += 1 - dropped;
	}
	view->n = n;
	view->parent = parent;
	view->outvoted = parent->outvoted;
	view->sorted = false;
	summarise(view);
	return 0;
}

/* Append to the `count` entries of `out` those of in[from..to) that stay. Gives the new count.
 * The flag of a row that is dropped passes to the next that is kept. There are no branches, since
 * they could not be predicted. */
static uint32_t filter(struct vc_order *out, uint32_t count, const uint32_t *in, size_t from,
                       size_t to, const uint32_t *renumber)
{
	uint32_t *entries = out->entries, first = 0, groups = 0;

	for (size_t i = from; i < to; i++) {
		const uint32_t entry = renumber[vc_entry_row(in[i])];
		const uint32_t dropped = entry & VC_ENTRY_FIRST;

		first |= in[i] & VC_ENTRY_FIRST;
		entries[count] = entry | first;
		count += 1 - dropped;
		groups += first & ~dropped;
		first &= dropped;
	}
	out->groups += groups;
	return count;
}

void vc_view_sort(struct vc_sorted_view *view)
{
	const uint32_t *renumber = view->renumber;

	for (size_t j = 0; !view->sorted && j < view->d; j++) {
		const struct vc_order *from = &view->parent->orders[j];
		const uint32_t *in = from->entries;
		struct vc_order *to = &view->orders[j];

		to->groups = 0;
		to->text = from->text;
		if (from->groups < 2)
			continue;
		to->big_start = filter(to, 0, in, 0, from->big_start, renumber);
		to->big_end =
		        filter(to, to->big_start, in, from->big_start, from->big_end, renumber);
		to->present = filter(to, to->big_end, in, from->big_end, from->present, renumber);
		filter(to, to->present, in, from->present, view->parent->n, renumber);
	}
	view->sorted = true;
}

uint32_t vc_view_leaf_errors(const struct vc_sorted_view *view)
{
	uint32_t most = 0;

	for (size_t label = 0; label < view->classes; label++)
		most = view->totals[label] > most ? view->totals[label] : most;
	return (uint32_t)view->n - most;
}
