/* Columns as small integers, so that a search never compares doubles: a bin for each value or
 * level, or bins between cuts. */
#ifndef VC_LEARN_TREE_BINS_H
#define VC_LEARN_TREE_BINS_H
#include "data/column.h"

enum { VC_NARROW_MAX = 255 };

/* A present cell's rank is its index in `values`, or its level. A missing cell's is `count`. */
struct vc_ranked_column {
	bool ordered;
	bool holed;      /* some cell is missing */
	uint32_t count;  /* distinct present values, or levels */
	double *values;  /* ordered columns: the distinct values, rising */
	uint8_t *narrow; /* each row's rank if count <= VC_NARROW_MAX, else NULL */
	uint32_t *wide;  /* each row's rank otherwise */
};

static inline uint32_t vc_rank_at(const struct vc_ranked_column *column, size_t row)
{
	return column->narrow ? column->narrow[row] : column->wide[row];
}

/* Rank the n rows numbered in `which`, or the first n if that is NULL. With `few_only`, an ordered
 * column of more than VC_NARROW_MAX values is given up early, and left with no ranks. */
int vc_rank_column(struct vc_ranked_column *out, const struct vc_column *column,
                   const uint32_t *which, size_t n, bool few_only, struct vc_err *err);
void vc_ranked_column_free(struct vc_ranked_column *column);

/* Of `distinct` rising values, `count` that are evenly spread and end with the last. */
void vc_even_cuts(double *cuts, size_t count, const double *values, size_t distinct);

/* The number of the `count` >= 1 rising cuts that lie below `value`, which is not NaN. So cut t
 * sends bins 0..t left. */
static inline size_t vc_bin_of(const double *cuts, size_t count, double value)
{
	size_t low = 0;

	for (size_t span = count; span > 1; span -= span / 2)
		low += cuts[low + span / 2 - 1] < value ? span / 2 : 0;
	return low + (cuts[low] < value);
}
#endif
