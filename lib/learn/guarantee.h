/* What every row says for its guarantee, whichever learner fitted it: the bits of its pipeline, and
 * what the table's roles and the signs of dependence leave unproven. */
#ifndef VC_LEARN_GUARANTEE_H
#define VC_LEARN_GUARANTEE_H
#include "learn/train.h"

struct vc_doubts {
	unsigned unproven, why; /* as in a fit */
	bool sweeping; /* nothing is proven, so the reasons that touch only some bounds go unsaid */
};

/* The doubts that hold for every model of `data`. Each sign of dependence gets a warning. */
int vc_find_doubts(struct vc_doubts *doubts, const struct vc_data *data,
                   const uint64_t *input_hashes, const struct vc_run *run, struct vc_err *err);

/* Add those doubts, and the bits, to each fit. */
int vc_put_guarantees(struct vc_fits *fits, const struct vc_data *data,
                      const struct vc_training *training, struct vc_doubts doubts,
                      struct vc_err *err);
#endif
