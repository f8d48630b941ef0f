/* The rows that reach one node of a tree, sorted by every column. Columns are sorted once; a child
 * gets its orders by filtering its parent's, so the search never sorts or compares values. */
#ifndef VC_LEARN_TREE_STUMP_SORTED_VIEW_H
#define VC_LEARN_TREE_STUMP_SORTED_VIEW_H
#include "base/run.h"
#include "data/data.h"

/* An entry is a row of the view, shifted left past two flags. */
enum {
	VC_ENTRY_FIRST = 1, /* the first row of a group of equal cells */
	VC_ENTRY_ODD = 2,   /* the row's class is odd: with two classes, that is the class */
	VC_ENTRY_SHIFT = 2
};

static inline uint32_t vc_entry_row(uint32_t entry)
{
	return entry >> VC_ENTRY_SHIFT;
}

/* An ordered column rises, and its missing cells are a last group. A text column has the levels
 * that are commonest in the whole table first, and a missing cell is one more level. */
struct vc_order {
	uint32_t *entries; /* not to be read if there are fewer than two groups */
	uint32_t groups;
	uint32_t present;            /* entries before an ordered column's missing cells */
	uint32_t big_start, big_end; /* a large group of present cells, which scans step over */
	bool text;
};

/* Names a set of rows. Sums of random words, so two sets agree with a chance of 2^-128. */
struct vc_set_key {
	uint64_t low, high;
};

/* Keeps its memory from one use to the next. */
struct vc_sorted_view {
	size_t n, d, classes;
	uint32_t *rows; /* in the table */
	uint16_t *labels;
	uint32_t *totals; /* rows of each class */
	struct vc_set_key key;
	uint32_t twin_errors; /* rows outvoted among equal rows, which no tree avoids */
	const bool *outvoted; /* for each row of the table; NULL until vc_view_find_twins */

	bool sorted; /* `orders` is filled */
	struct vc_order *orders;
	const struct vc_sorted_view *parent;
	uint32_t *renumber; /* for each of the parent's rows, its entry here, or VC_NONE */
	size_t capacity;
	struct vc_arena arena;
};

/* All rows of a classification table, sorted. */
int vc_view_table(struct vc_sorted_view *view, const struct vc_data *data, const struct vc_run *run,
                  struct vc_err *err);

/* Set `outvoted` and `twin_errors` of the view of a whole table. */
int vc_view_find_twins(struct vc_sorted_view *view, struct vc_err *err);

/* The rows of a sorted parent whose mark, of which only bit 0 is read, is `mark`. The result is
 * not sorted yet, since its totals or its key often settle the question. */
int vc_view_part(struct vc_sorted_view *view, const struct vc_sorted_view *parent,
                 const uint32_t *marks, uint32_t mark, struct vc_err *err);
void vc_view_sort(struct vc_sorted_view *view);

/* The errors of a single leaf. */
uint32_t vc_view_leaf_errors(const struct vc_sorted_view *view);

/* The end of the group that holds entry `at` of an order of n entries. */
static inline uint32_t vc_group_end(const struct vc_order *order, uint32_t at, size_t n)
{
	if (at >= order->big_start && at < order->big_end)
		return order->big_end;
	if (at >= order->present)
		return (uint32_t)n;
	do
		at++;
	while (at < order->present && !(order->entries[at] & VC_ENTRY_FIRST));
	return at;
}

void vc_view_free(struct vc_sorted_view *view);
#endif
