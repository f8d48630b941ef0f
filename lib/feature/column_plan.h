/* Getting named columns from a stream: each comes from the column of its name, or else is computed
 * by its recipe, to which the same rule applies at every level. */
#ifndef VC_FEATURE_COLUMN_PLAN_H
#define VC_FEATURE_COLUMN_PLAN_H
#include "feature/recipe.h"
#include "feature/typed_stream.h"

enum {
	VC_PLAN_COMPLETE = 1 << 0,     /* a number that stays missing counts as 0 */
	VC_PLAN_PARTIAL = 1 << 1,      /* the recipes may leave out levels that training had */
	VC_PLAN_COPY = 1 << 2,         /* the wanted columns may be freed before the stream */
	VC_PLAN_UNITS_UNKNOWN = 1 << 3 /* the recipes are from a release that recorded no units */
};

/* Recipes whose slots are those of a typed stream, which owns the memory. */
struct vc_plan {
	struct vc_recipe **recipes;
	size_t count;
	unsigned flags;
};

/* Bind `count` columns, of which only the names, types and levels are read. An absent one is an
 * error that names it, but x[13] is 0 if there are other x[N], and x[N] and x[] stand in for each
 * other. */
int vc_plan_make(struct vc_plan *plan, struct vc_typed_stream *typed,
                 const struct vc_column *wanted, size_t count, unsigned flags, struct vc_err *err);

/* The planned columns for rows first..first+n-1 of a chunk, from `arena`. */
int vc_plan_columns(const struct vc_column **x, const struct vc_plan *plan,
                    const struct vc_typed_batch *chunk, size_t first, size_t n,
                    struct vc_arena *arena, struct vc_err *err);

/* Fail, because `recipe` overflows on a row of `batch`. */
int vc_fail_overflow(struct vc_err *err, const struct vc_recipe *recipe,
                     const struct vc_batch *batch, size_t row);
#endif
