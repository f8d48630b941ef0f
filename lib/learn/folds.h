/* Cross-validation. */
#ifndef VC_LEARN_FOLDS_H
#define VC_LEARN_FOLDS_H
#include "learn/learner.h"

/* Give each row one of `count` folds, so that the folds have equal shares of every class, to
 * within a row. Fails if there are more folds than rows, or if one would train on a single class.
 */
int vc_assign_folds(uint32_t *fold, const struct vc_data *data, size_t count, uint64_t seed,
                    struct vc_err *err);

/* Sums over the folds. A fold that lacks one of two classes has no AUC. */
struct vc_validation {
	double loss, auc;
	size_t auc_count;
};

/* Add to results[i] how fits->items[i] does on held-out rows, refitting unless it has `held_out`.
 */
int vc_cross_validate(struct vc_validation *results, const struct vc_learner *learner,
                      const struct vc_task *task, const struct vc_fits *fits, struct vc_err *err);
#endif
