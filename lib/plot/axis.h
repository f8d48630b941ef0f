/* An axis of a picture: its range, its scale and its ticks. */
#ifndef VC_PLOT_AXIS_H
#define VC_PLOT_AXIS_H
#include "base/dict.h"

enum { VC_TICKS_MAX = 24 };

struct vc_plot_axis {
	const char *label;
	double low, high; /* finite, with low < high; above 0 if logarithmic */
	bool logarithmic, whole, date;
	bool zero, infinity;         /* a place is kept for it, a step beyond the end */
	const struct vc_dict *names; /* if not NULL, value i stands for name i */
};

enum vc_axis_scale { VC_AXIS_AUTO, VC_AXIS_LINEAR, VC_AXIS_LOG };

/* Fit the axis to `values`, which are sorted on the way. NaN is passed over. Left to itself, the
 * scale is logarithmic if the values span a wide ratio and crowd at the low end. An axis with a
 * negative value is always linear. */
void vc_axis_fit(struct vc_plot_axis *axis, double *values, size_t count, enum vc_axis_scale scale);

/* The ends that the user sets. NaN leaves one to the values. */
struct vc_axis_limits {
	double low, high;
};

/* Move the ends there. An end that is left to the values stays beyond the other. */
void vc_axis_limit(struct vc_plot_axis *axis, struct vc_axis_limits limits);

/* Widen a linear axis to round ends, with at most `most` ticks. */
void vc_axis_round(struct vc_plot_axis *axis, size_t most);

/* From 0 at the low end to 1 at the high; outside that for a value off the scale. */
double vc_axis_place(const struct vc_plot_axis *axis, double value);

/* Rising round values, about `most` of them at the most. Returns their number. */
size_t vc_axis_ticks(double ticks[VC_TICKS_MAX], const struct vc_plot_axis *axis, size_t most);

/* Append a value as a tick's label. */
void vc_axis_say(struct vc_buf *out, const struct vc_plot_axis *axis, double value);
#endif
