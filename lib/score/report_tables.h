/* The tables that model-score writes in place of the candidates. */
#ifndef VC_SCORE_REPORT_TABLES_H
#define VC_SCORE_REPORT_TABLES_H
#include "score/evaluation.h"

enum { VC_CONFUSION_MAX = 2000 }; /* classes and other labels in one matrix */

enum vc_curve {
	VC_CURVE_GAIN,
	VC_CURVE_LIFT,
	VC_CURVE_ROC,
	VC_CURVE_PRECISION,
	VC_CURVE_CALIBRATION
};
extern const char *const vc_curve_names[]; /* by kind, then NULL */

/* Append the rows for the model in hand, which has been run; for a curve, with scores. */
int vc_add_confusion(struct vc_candidates *table, const struct vc_evaluation *eval,
                     struct vc_err *err);
int vc_add_curve(struct vc_candidates *table, const struct vc_evaluation *eval, enum vc_curve curve,
                 uint32_t positive, struct vc_err *err);
#endif
