/* A typed column of a data table. */
#ifndef VC_DATA_COLUMN_H
#define VC_DATA_COLUMN_H
#include "base/dict.h"
#include "numeric/rows.h"
#include "parse/column_format.h"

#define VC_MISSING UINT32_MAX      /* the code of a missing text cell */
#define VC_UNSEEN (UINT32_MAX - 1) /* at prediction, the code of a level that the model lacks */
#define VC_ROWS_MAX ((size_t)INT32_MAX)

/* A column borrows all that it points to, so it may be copied. A model's inputs are columns with
 * a name, a type and levels, and no cells. */
struct vc_column {
	const char *name; /* as in the header: a raw name, or a recipe */
	enum vc_type type;
	bool above_one; /* of a model's input: training is known to have had numbers that
	                 * large; or, of dates, its tags are known to be complete */
	const struct vc_dict *levels; /* text: levels in byte order; sparse: keys; else NULL */
	const double *values; /* number; date, in seconds since 1970; NaN if missing, else finite */
	const uint32_t *codes; /* text: an index into `levels` for each row */
	const size_t *starts;  /* sparse: row i has key codes[p] and value values[p] for each p from
	                        * starts[i] up to starts[i + 1], with rising keys */
	const double *unseen;  /* sparse: NULL, or for each row the sum of the squares of its cells
	                        * whose keys are not among `levels` */
	size_t missing;        /* cells that are missing */
	const char *format;    /* NULL, or as parse/format_tags.h describes */
};

static inline bool vc_is_ordered(const struct vc_column *column)
{
	return column->type == VC_NUMBER || column->type == VC_DATE;
}

/* The rows numbered in `which`, with cells from `arena` and the same levels. */
int vc_column_pick(struct vc_column *out, const struct vc_column *column, const uint32_t *which,
                   size_t count, struct vc_arena *arena, struct vc_err *err);

/* The features of `d` columns: one for each column that is not sparse, and one for each key. */
size_t vc_feature_count(const struct vc_column *columns, size_t d);

/* Rows first..first+n-1 of `d` columns, none of them text, as vectors. The dense features are the
 * ordered columns in their order; the sparse ones are the keys of the sparse columns in theirs. */
int vc_rows_gather(struct vc_rows *out, const struct vc_column *columns, size_t d, size_t first,
                   size_t n, struct vc_err *err);
#endif
