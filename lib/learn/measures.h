/* How a model does on rows that it was not fitted to: a fold, or the held rows. */
#ifndef VC_LEARN_MEASURES_H
#define VC_LEARN_MEASURES_H
#include "learn/learner.h"

/* Sums over the rows, but for the AUC. NaN where one does not apply. */
struct vc_measures {
	double errors; /* wrong labels, or squared residuals */
	double loss;   /* log loss, or squared residuals */
	double auc;
	double groups, group_risk; /* how many, and the mean of their own risks */
};

/* Predict `rows`, with the scores that vc_measure can use. */
int vc_predict_for_measures(struct vc_predictions *out, const struct vc_model *model,
                            const struct vc_data *rows, const struct vc_run *run,
                            struct vc_err *err);
int vc_measure(struct vc_measures *out, const struct vc_predictions *predictions,
               const struct vc_model *model, const struct vc_data *rows, struct vc_err *err);

/* Learners get only a pointer to this. */
struct vc_held_rows {
	const struct vc_data *rows;
};

int vc_measure_held(struct vc_measures *out, const struct vc_task *task,
                    const struct vc_model *model, struct vc_err *err);
#endif
