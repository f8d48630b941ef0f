/* Whether a test table holds rows that a model was trained on. */
#ifndef VC_SCORE_OVERLAP_H
#define VC_SCORE_OVERLAP_H
#include "base/err.h"
#include <stdbool.h>
#include <stdint.h>

struct vc_overlap {
	size_t found;   /* training hashes that some test row has */
	bool excessive; /* more than independent rows would give, but for a chance of about 1 in 100
	                 */
};

/* `trained` are the rising hashes that a model stores, and `tested` the whole ones of test rows. If
 * they take in every column of the training table, `sampled_from` is its number of rows; else 0. */
int vc_judge_overlap(struct vc_overlap *out, const uint32_t *trained, size_t trained_count,
                     size_t sampled_from, const uint64_t *tested, size_t tested_count,
                     struct vc_err *err);
#endif
