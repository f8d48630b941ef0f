/* Choosing rows of a candidate table. */
#ifndef VC_BOUND_RANK_H
#define VC_BOUND_RANK_H
#include "base/list.h"
#include "base/run.h"
#include "candidates/candidates.h"

/* {0} takes the one row with the least bound. */
struct vc_selection {
	const char *by; /* a field; NULL means bound, or as srm-select(1) says */
	bool min, max;  /* overrule what the table of fields says is best */
	bool one_se;    /* rows within a standard error of the best come first, simplest first */
	size_t top;     /* rows to keep in each group; 0 means 1 */
	struct vc_names per; /* rows that agree on these fields form a group */
};

/* Keep the best rows of each group, best first, with the groups in the order of their first rows.
 * Rows without the field are dropped. Ties go by risk, k, params and then the order of input. By
 * a limit such as bound, proven rows come first and a group with two values of delta is refused.
 * After a failure no row has been dropped. */
int vc_rank(struct vc_candidates *candidates, const struct vc_selection *selection,
            const struct vc_run *run, struct vc_err *err);
#endif
