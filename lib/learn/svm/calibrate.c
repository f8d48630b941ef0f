/* Platt's scaling (1999): a logistic curve through held-out values, fitted by Newton's method with
 * a line search, as Lin, Lin and Weng (2007) advise. */
#include "learn/svm/calibrate.h"
#include <math.h>

enum { STEPS_MAX = 100 };

/* A machine that ranks no better than chance gets this slope, in units of its typical |f|. */
#define FLATTEST 1e-3

struct platt_sample {
	const struct vc_svm_probe *probes;
	size_t count;
	double target[2];
	double least_slope;
};

/* The weighted cross-entropy at a curve, which is convex, with its derivatives. */
struct loss {
	double value, by_slope, by_shift, slope_slope, slope_shift, shift_shift;
};

static struct loss loss_at(const struct platt_sample *sample, struct vc_svm_curve curve)
{
	struct loss loss = {0};

	for (size_t i = 0; i < sample->count; i++) {
		const struct vc_svm_probe *probe = &sample->probes[i];
		const double f = probe->f, target = sample->target[probe->positive];
		const double z = curve.slope * f + curve.shift, small = exp(-fabs(z));
		const double p = (z > 0 ? 1 : small) / (1 + small);
		const double miss = probe->weight * (p - target),
		             bend = probe->weight * p * (1 - p);

		loss.value += probe->weight * (log1p(small) + (z > 0 ? 1 - target : -target) * z);
		loss.by_slope += miss * f;
		loss.by_shift += miss;
		loss.slope_slope += bend * f * f;
		loss.slope_shift += bend * f;
		loss.shift_shift += bend;
	}
	return loss;
}

/* A curve that is already the `flattest` allowed may only shift or steepen. */
static struct vc_svm_curve newton_step(const struct loss *at, bool flattest)
{
	const double determinant =
	        at->slope_slope * at->shift_shift - at->slope_shift * at->slope_shift;

	if (!(determinant > 1e-12 * at->slope_slope * at->shift_shift))
		return (struct vc_svm_curve){-at->by_slope / at->slope_slope, 0};
	const struct vc_svm_curve step = {
	        (at->slope_shift * at->by_shift - at->shift_shift * at->by_slope) / determinant,
	        (at->slope_shift * at->by_slope - at->slope_slope * at->by_shift) / determinant};

	if (flattest && step.slope < 0)
		return (struct vc_svm_curve){0, -at->by_shift / at->shift_shift};
	return step;
}

/* Newton's method, with each step halved until it is allowed and lowers the loss. */
static struct vc_svm_curve descend(const struct platt_sample *sample)
{
	struct vc_svm_curve curve = {sample->least_slope, 0};
	struct loss at = loss_at(sample, curve);
	double length = 1;

	for (int tries = 0; tries < STEPS_MAX; tries++) {
		const struct vc_svm_curve step =
		        newton_step(&at, curve.slope <= sample->least_slope);
		const struct vc_svm_curve next = {
		        fmax(curve.slope + length * step.slope, sample->least_slope),
		        curve.shift + length * step.shift};
		const double promise =
		        -length * (step.slope * at.by_slope + step.shift * at.by_shift);

		if (!(promise > 1e-10 * at.value && promise < INFINITY))
			break;
		const struct loss there = loss_at(sample, next);

		length /= 2;
		if (there.value < at.value) {
			curve = next;
			at = there;
			length = 1;
		}
	}
	return curve;
}

struct vc_svm_curve vc_svm_calibrate(const struct vc_svm_probe *probes, size_t count)
{
	double rows = 0, positives = 0, size = 0;

	for (size_t i = 0; i < count; i++) {
		rows += probes[i].rows;
		positives += probes[i].positive ? probes[i].rows : 0;
		size += fabs(probes[i].f) / (double)count;
	}
	/* Weights that are shares of the table still stand for a row each. */
	positives *= fmax((double)count / rows, 1);
	rows = fmax((double)count, rows);
	if (!(size > 1e-100))
		return (struct vc_svm_curve){1, 0};
	const struct platt_sample sample = {
	        probes,
	        count,
	        {1 / (rows - positives + 2), (positives + 1) / (positives + 2)},
	        FLATTEST / size};

	return descend(&sample);
}
