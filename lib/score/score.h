/* Scoring the models of a candidate table on other rows. model-score(1) defines each figure. */
#ifndef VC_SCORE_SCORE_H
#define VC_SCORE_SCORE_H
#include "score/report_tables.h"

struct vc_scoring {
	const char *positive; /* NULL for each model's own */
	/* At most one is not NULL: an empty table to fill, while the candidates stay as they are.
	 */
	struct vc_candidates *confusion, *curves;
	int curve; /* enum vc_curve */
};

/* Fill test_risk and the test evidence of every row, in place of any earlier test's. */
int vc_score_candidates(struct vc_candidates *candidates, const struct vc_source *source,
                        const struct vc_scoring *scoring, const struct vc_run *run,
                        struct vc_err *err);
#endif
