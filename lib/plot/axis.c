#include "plot/axis.h"
#include "base/sort.h"
#include "describe/words.h"
#include <math.h>
#include <stdlib.h>

/* Ends are kept within this, so that their difference is finite. */
static const double farthest = 1e300;

static void settle_ends(struct vc_plot_axis *axis)
{
	axis->low = fmax(-farthest, fmin(axis->low, farthest));
	axis->high = fmax(-farthest, fmin(axis->high, farthest));
	const double size = fmax(fabs(axis->low), fabs(axis->high));

	if (axis->logarithmic && axis->high < 1.01 * axis->low) {
		axis->low = fmax(axis->low / 2, 1 / farthest);
		axis->high = 4 * axis->low;
	} else if (!axis->logarithmic && axis->high - axis->low <= 1e-13 * size + 1 / farthest) {
		const double margin = axis->whole || size < 1e-290 ? fmax(1, size / 1e6) : size / 4;

		axis->low -= axis->low == 0 ? 0 : margin;
		axis->high += margin;
	}
}

void vc_axis_fit(struct vc_plot_axis *axis, double *values, size_t count, enum vc_axis_scale scale)
{
	size_t n = 0;

	axis->whole = true;
	for (size_t i = 0; i < count; i++) {
		axis->infinity |= values[i] == INFINITY;
		if (isfinite(values[i])) {
			axis->whole &= values[i] == floor(values[i]);
			values[n++] = values[i];
		}
	}
	qsort(values, n, sizeof *values, vc_compare_doubles);
	count = n;
	for (size_t i = n = 0; i < count; i++)
		if (!n || values[i] != values[n - 1])
			values[n++] = values[i];
	axis->low = n ? values[0] : 0;
	axis->high = n ? values[n - 1] : 1;
	if (n && axis->low >= 0 && axis->high > 0 && !axis->names) {
		const double least = values[values[0] == 0];
		const bool crowded = axis->high >= 30 * least &&
		                     values[(n - 1) / 2] - axis->low < (axis->high - axis->low) / 5;

		axis->logarithmic = scale == VC_AXIS_LOG || (scale == VC_AXIS_AUTO && crowded);
		axis->zero = axis->logarithmic && axis->low == 0;
		axis->low = axis->logarithmic ? least : axis->low;
	}
	if (axis->names) {
		axis->low -= 0.5;
		axis->high += 0.5;
	}
	settle_ends(axis);
}

void vc_axis_limit(struct vc_plot_axis *axis, struct vc_axis_limits limits)
{
	if (isnan(limits.low) && isnan(limits.high))
		return;
	axis->logarithmic &= !(limits.low < 0) && !(limits.high <= 0);
	if (!isnan(limits.low) && (limits.low > 0 || !axis->logarithmic))
		axis->low = limits.low;
	axis->zero = axis->logarithmic && (isnan(limits.low) ? axis->zero : limits.low == 0);
	axis->infinity &= isnan(limits.high) != 0;
	axis->high = isnan(limits.high) ? fmax(axis->high, axis->low) : limits.high;
	axis->low = fmin(axis->low, axis->high);
	axis->whole &= axis->low == floor(axis->low) && axis->high == floor(axis->high);
	settle_ends(axis);
}

static double tick_step(const struct vc_plot_axis *axis, size_t most)
{
	static const double steps[] = {1, 2, 5, 10};
	const double unit = axis->date && axis->high - axis->low > 3 * 86400 ? 86400 : 1;
	const double least = (axis->high - axis->low) / (double)vc_max_size(most - 1, 1) / unit;
	const double decade = pow(10, floor(log10(least)));
	size_t i = 0;

	while (i < 3 && steps[i] * decade < least * (1 - 1e-9))
		i++;
	return unit * (axis->whole ? fmax(1, steps[i] * decade) : steps[i] * decade);
}

void vc_axis_round(struct vc_plot_axis *axis, size_t most)
{
	if (axis->logarithmic)
		return;
	const double step = tick_step(axis, most);

	axis->low = step * floor(axis->low / step + 1e-9);
	axis->high = step * ceil(axis->high / step - 1e-9);
	settle_ends(axis);
}

double vc_axis_place(const struct vc_plot_axis *axis, double value)
{
	const double step = 0.09;
	const double start = axis->zero ? step : 0, end = axis->infinity ? 1 - step : 1;

	if ((axis->zero && value == 0) || (axis->infinity && value == INFINITY))
		return value == 0 ? 0 : 1;
	const double share =
	        !axis->logarithmic ? (value - axis->low) / (axis->high - axis->low)
	        : value <= 0       ? -1
	                     : (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low));

	return fmax(-1e3, fmin(start + (end - start) * share, 1e3));
}

static size_t log_ticks(double *ticks, const struct vc_plot_axis *axis, size_t most)
{
	static const double factors[] = {1, 2, 5};
	const double decades = log10(axis->high) - log10(axis->low);
	const size_t kinds = 4.5 * decades <= (double)most || decades < 1.5 ? 3 : 1;
	const int stride = (int)ceil(decades / (double)most);
	size_t count = 0;

	for (int power = (int)floor(log10(axis->low)); power <= log10(axis->high) + 1e-9; power++) {
		for (size_t k = 0; k < kinds && power % stride == 0; k++) {
			const double value = factors[k] * pow(10, power);

			if (value >= axis->low * (1 - 1e-9) && value <= axis->high * (1 + 1e-9) &&
			    count < VC_TICKS_MAX - 2)
				ticks[count++] = value;
		}
	}
	if (count >= 2)
		return count;
	ticks[0] = axis->low;
	ticks[1] = axis->high;
	return 2;
}

size_t vc_axis_ticks(double ticks[VC_TICKS_MAX], const struct vc_plot_axis *axis, size_t most)
{
	size_t count = 0;

	most = axis->names ? VC_TICKS_MAX - 4 : vc_min_size(most, VC_TICKS_MAX - 4);
	if (axis->zero)
		ticks[count++] = 0;
	if (axis->logarithmic) {
		count += log_ticks(ticks + count, axis, most);
	} else {
		const double step = tick_step(axis, most), first = ceil(axis->low / step - 1e-9);

		for (; count <= most && first + (double)count <= axis->high / step + 1e-9; count++)
			ticks[count] = (first + (double)count) * step;
	}
	if (axis->infinity)
		ticks[count++] = INFINITY;
	return count;
}

void vc_axis_say(struct vc_buf *out, const struct vc_plot_axis *axis, double value)
{
	if (axis->names) {
		if (value >= 0 && value < (double)axis->names->count)
			vc_say_text(out, axis->names->items[(size_t)value].text);
	} else if (axis->date) {
		vc_say_value(out, value, true);
	} else if (isfinite(value) && fabs(value) >= 1e6 &&
	           vc_round_digits(value, 2, VC_NEAREST) ==
	                   vc_round_digits(value, 14, VC_NEAREST)) {
		const int power = (int)floor(log10(fabs(value)) + 1e-9);

		vc_say_digits(out, value / pow(10, power), 2);
		vc_buf_printf(out, "e%d", power);
	} else {
		vc_say_digits(out, value, axis->logarithmic ? 6 : 14);
	}
}
