/* From a machine's values on held-out rows to probabilities. */
#ifndef VC_LEARN_SVM_CALIBRATE_H
#define VC_LEARN_SVM_CALIBRATE_H
#include <stdbool.h>
#include <stddef.h>

struct vc_svm_outing {
	double f;      /* of a machine that was fitted without this row */
	double weight; /* of the row's class */
	bool positive;
};

/* The slope s > 0 under which P(positive) = 1 / (1 + exp(-s f)) is likeliest. The curve passes
 * through 1/2 at f = 0, so the likelier class is always the predicted one. Targets are drawn in
 * from 0 and 1 by the rule of succession, which keeps s finite on separable data. */
double vc_svm_calibrate(const struct vc_svm_outing *outings, size_t count);
#endif
