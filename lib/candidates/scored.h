/* What a test table does to the rows that were scored on it. */
#ifndef VC_CANDIDATES_SCORED_H
#define VC_CANDIDATES_SCORED_H
#include "candidates/candidates.h"
#include "candidates/evidence.h"

/* After scoring: write test_models and test_twins, so that rows that are dropped later still count.
 */
int vc_candidates_count_scored(struct vc_candidates *candidates, struct vc_err *err);

/* Raise each scored row's test_twins to the number of distinct results in the table that have its
 * settings. They come from several training or test tables, and must split the settings' weight. */
int vc_candidates_count_twins(struct vc_candidates *candidates, struct vc_err *err);

/* Make a proven row heuristic if its test errors refute its bound. Returns 1 if so, else 0. */
int vc_candidates_refute(struct vc_candidates *candidates, size_t row, struct vc_err *err);

/* The set of vc_doubt in the field `name`. */
unsigned vc_candidates_doubts(const struct vc_candidates *candidates, size_t row, const char *name);

/* Make those reasons in `why` that come from a test table the ones in `doubts`. */
int vc_candidates_set_test_doubts(struct vc_candidates *candidates, size_t row, unsigned doubts,
                                  struct vc_err *err);
#endif
