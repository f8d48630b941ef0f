/* From a machine's values on held-out rows to probabilities. */
#ifndef VC_LEARN_SVM_CALIBRATE_H
#define VC_LEARN_SVM_CALIBRATE_H
#include <stdbool.h>
#include <stddef.h>

struct vc_svm_probe {
	double f;      /* of a machine that was fitted without this row */
	double rows;   /* that it counts as: its own weight */
	double weight; /* that times its class's */
	bool positive;
};

/* P(positive) = 1 / (1 + exp(-(slope f + shift))) */
struct vc_svm_curve {
	double slope, shift;
};

/* The likeliest curve with a slope above 0. Targets are drawn in from 0 and 1 by the rule of
 * succession, which keeps the slope finite on separable data. */
struct vc_svm_curve vc_svm_calibrate(const struct vc_svm_probe *probes, size_t count);
#endif
