#include "learn/svm/calibrate.h"
#include <math.h>

enum { STEPS_MAX = 100 };

/* A machine that ranks no better than chance gets this slope, in units of its typical |f|. */
#define FLATTEST 1e-3

struct derivatives {
	double first, second;
};

/* Of the weighted cross-entropy, which is convex in the slope. */
static struct derivatives differentiate(const struct vc_svm_outing *outings, size_t count,
                                        const double target[2], double slope)
{
	struct derivatives sum = {0};

	for (size_t i = 0; i < count; i++) {
		const double f = outings[i].f, p = 1 / (1 + exp(-slope * f));

		sum.first += outings[i].weight * f * (p - target[outings[i].positive]);
		sum.second += outings[i].weight * f * f * p * (1 - p);
	}
	return sum;
}

double vc_svm_calibrate(const struct vc_svm_outing *outings, size_t count)
{
	double positives = 0, size = 0;

	for (size_t i = 0; i < count; i++) {
		positives += outings[i].positive;
		size += fabs(outings[i].f) / (double)count;
	}
	if (!(size > 1e-100))
		return 1;
	const double target[2] = {1 / ((double)count - positives + 2),
	                          (positives + 1) / (positives + 2)};
	double slope = FLATTEST / size;

	/* The first derivative is concave for slopes above 0, so Newton's steps rise to its root.
	 */
	for (int step = 0; step < STEPS_MAX; step++) {
		const struct derivatives at = differentiate(outings, count, target, slope);

		if (!(at.second > 0) || -at.first <= 1e-9 * slope * at.second)
			break;
		slope -= at.first / at.second;
	}
	return slope;
}
