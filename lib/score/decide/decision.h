/* Giving each model of a candidate table a cut or a cover, with proven limits. model-cut(1) and
 * model-cover(1) say what the rows then carry. */
#ifndef VC_SCORE_DECIDE_DECISION_H
#define VC_SCORE_DECIDE_DECISION_H
#include "candidates/candidates.h"
#include "data/reader.h"
#include "score/decide/goal.h"
#include "theory/pipeline.h"

struct vc_deciding {
	struct vc_goal goal;
	double delta;
	const char *positive; /* NULL for each model's own */
	const struct vc_stage
	        *stage; /* the options by which the table is read; NULL if none is set */
};

/* Rows whose model cannot reach the goal are dropped with a warning, unless that is all of them. */
int vc_decide_candidates(struct vc_candidates *candidates, const struct vc_source *source,
                         const struct vc_deciding *deciding, const struct vc_run *run,
                         struct vc_err *err);
#endif
