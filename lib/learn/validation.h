/* Cross-validation (Stone 1974): each model's settings are refitted without each fold in turn, and
 * tried on it. */
#ifndef VC_LEARN_VALIDATION_H
#define VC_LEARN_VALIDATION_H
#include "learn/learner.h"

/* A figure from each fold, with the fold's weight. Starts as {0}. */
struct vc_fold_mean {
	double sum, weight;
	double centre, squares; /* the running mean, and the weighted squares about it */
	size_t folds;
};

/* NaN where no fold gave a figure, and the standard error also where only one did. */
double vc_fold_mean(const struct vc_fold_mean *mean);
double vc_fold_standard_error(const struct vc_fold_mean *mean);

/* A fold that lacks one of two classes has no AUC. */
struct vc_validation {
	struct vc_fold_mean risk, loss, auc;
};

/* Add to results[i] how fits->items[i] does on held-out rows, refitting unless it has `held_out`.
 */
int vc_cross_validate(struct vc_validation *results, const struct vc_learner *learner,
                      const struct vc_task *task, const struct vc_fits *fits, struct vc_err *err);
#endif
