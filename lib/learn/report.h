/* Fitted models as rows of the candidate table. */
#ifndef VC_LEARN_REPORT_H
#define VC_LEARN_REPORT_H
#include "learn/measures.h"
#include "learn/train.h"
#include "learn/validation.h"
#include "model/training.h"

struct vc_report {
	const struct vc_learner *learner;
	const struct vc_training *training;
	const struct vc_task *task;
	const struct vc_data *data;         /* the rows that are not held, whatever their weight */
	struct vc_training_summary summary; /* of those rows */
	struct vc_fits *fits;
	const struct vc_validation *validation; /* one for each fit, or NULL */
	double baseline;                        /* the risk of always guessing the largest class */
};

/* Count each fit's errors on the training rows and the held ones, encode its model, and append its
 * row. Uses the fits up. */
int vc_report_fits(struct vc_candidates *candidates, const struct vc_report *report,
                   struct vc_err *err);
#endif
