/* Columns as small integers, so that a search never compares doubles. */
#ifndef VC_LEARN_TREE_RANKED_H
#define VC_LEARN_TREE_RANKED_H
#include "base/run.h"
#include "data/data.h"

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

struct vc_ranked {
	size_t n, d;
	struct vc_ranked_column *columns;
};

static inline uint32_t vc_rank_at(const struct vc_ranked_column *column, size_t row)
{
	return column->narrow ? column->narrow[row] : column->wide[row];
}

/* Rank every column of `data`, in parallel. Free the result even after a failure. */
int vc_rank_columns(struct vc_ranked *ranked, const struct vc_data *data, const struct vc_run *run,
                    struct vc_err *err);
void vc_ranked_free(struct vc_ranked *ranked);

/* Rank the n rows numbered in `which`, or the first n if that is NULL. With `few_only`, an ordered
 * column of more than VC_NARROW_MAX values is given up early, and left with no ranks. */
int vc_rank_column(struct vc_ranked_column *out, const struct vc_column *column,
                   const uint32_t *which, size_t n, bool few_only, struct vc_err *err);
void vc_ranked_column_free(struct vc_ranked_column *column);
#endif
