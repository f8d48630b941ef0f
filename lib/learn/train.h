/* From a learner and a table to rows of the candidate table. */
#ifndef VC_LEARN_TRAIN_H
#define VC_LEARN_TRAIN_H
#include "base/list.h"
#include "candidates/candidates.h"
#include "learn/learner.h"

enum { VC_DEFAULT_SEED = 1 };

/* What is asked of every learner alike. */
struct vc_training {
	size_t folds; /* 0 for no cross-validation */
	size_t seed;
	struct vc_stage stage; /* the program and the settings that these rows pay for */
	const char *positive;  /* a label, or NULL */
	struct vc_names tags;  /* each is KEY=VALUE */
};

/* Refuse bad settings and fill in the learner's defaults. Needs no data; call it once, first. */
int vc_training_check(struct vc_learner *learner, const struct vc_training *training,
                      struct vc_err *err);

/* Fit, and append a row for each model to `candidates`, which is empty or was filled by this
 * function.
 */
int vc_train(struct vc_candidates *candidates, const struct vc_learner *learner,
             const struct vc_data *data, const struct vc_training *training,
             const struct vc_run *run, struct vc_err *err);
#endif
