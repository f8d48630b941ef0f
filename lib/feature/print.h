/* Rows of derived columns as text. */
#ifndef VC_FEATURE_PRINT_H
#define VC_FEATURE_PRINT_H
#include "feature/column_plan.h"

/* One column of the output. */
struct vc_outlet {
	const struct vc_recipe
	        *recipe; /* bound to the slots of the chunk; NULL if `cells` is all */
	/* Where the column passes through, as a sparse one must: row i was written cells[i *
	 * stride]. Else NULL. */
	const struct vc_span *cells;
	size_t stride;
	bool comma;      /* a label like 1.234, which among decimal points must be written 1234 */
	bool blank_only; /* NA is a label, so a missing one is left empty */
};

/* Append rows of `chunk` from *next on, about a megabyte's worth and none from `end`, and advance
 * *next. A cell that passes through stays as it was, unless it is missing or is a number that
 * needs the conventions of its own file to be read right. */
int vc_print_rows(struct vc_buf *out, const struct vc_outlet *outlets, size_t count,
                  const struct vc_typed_batch *chunk, size_t *next, size_t end,
                  const struct vc_run *run, struct vc_err *err);
#endif
