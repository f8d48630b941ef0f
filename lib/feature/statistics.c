#include "feature/statistics.h"
#include "base/sort.h"
#include <math.h>

/* A sum that keeps what rounding loses, so the order of the rows all but never shows in it. */
struct exact_sum {
	double value, lost;
};

static inline void add(struct exact_sum *sum, double term)
{
	const double total = sum->value + term, part = total - sum->value;

	sum->lost += (sum->value - (total - part)) + (term - part);
	sum->value = total;
}

static double weight_of(const double *weights, size_t i)
{
	return weights ? weights[i] : 1;
}

static bool counts(const double *values, const double *weights, size_t i)
{
	return !isnan(values[i]) && weight_of(weights, i) > 0;
}

struct vc_moments vc_moments_of(const double *values, const double *weights, size_t n)
{
	struct vc_moments moments = {.low = INFINITY, .high = -INFINITY};
	struct exact_sum sum = {0}, squares = {0};
	double present = 0, all = 0;
	int exponent;

	for (size_t i = 0; i < n; i++) {
		all += weight_of(weights, i);
		if (!counts(values, weights, i))
			continue;
		present += weight_of(weights, i);
		moments.low = values[i] < moments.low ? values[i] : moments.low;
		moments.high = values[i] > moments.high ? values[i] : moments.high;
	}
	if (present == 0)
		return (struct vc_moments){0};
	moments.mean = moments.low;
	if (moments.low == moments.high)
		return moments;
	/* In units of a power of two, which is exact, no square overflows or vanishes. */
	frexp(fmax(-moments.low, moments.high), &exponent);
	const double scale = ldexp(1, exponent < -1000 ? 1000 : -exponent);

	for (size_t i = 0; i < n; i++)
		if (counts(values, weights, i))
			add(&sum, weight_of(weights, i) * (values[i] * scale));
	const double mean = (sum.value + sum.lost) / present;

	for (size_t i = 0; i < n; i++) {
		const double offset = counts(values, weights, i) ? values[i] * scale - mean : 0;

		add(&squares, weight_of(weights, i) * (offset * offset));
	}
	moments.mean = fmin(moments.high, fmax(moments.low, mean / scale));
	moments.deviation = sqrt((squares.value + squares.lost) / all) / scale;
	return moments;
}

int vc_count_values(struct vc_value_counts *out, const double *values, const double *weights,
                    size_t n, struct vc_arena *arena, struct vc_err *err)
{
	uint32_t *order;

	*out = (struct vc_value_counts){0};
	if (!VC_TAKE(arena, order, n) || !VC_TAKE(arena, out->values, n) ||
	    !VC_TAKE(arena, out->below, n + 1))
		return vc_fail_memory(err);
	if (vc_sort_order(order, values, n, err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++) {
		if (!counts(values, weights, order[i]))
			continue;
		if (!out->count || values[order[i]] != out->values[out->count - 1]) {
			out->values[out->count++] = values[order[i]];
			out->below[out->count] = out->below[out->count - 1];
		}
		out->below[out->count] += weight_of(weights, order[i]);
	}
	return 0;
}

/* Takes values from both ends, the larger in size first, until half the weight is taken. */
double vc_typical_size(const struct vc_value_counts *distribution)
{
	const double *values = distribution->values, *below = distribution->below;
	double left = 0, size = 1;

	for (size_t i = 0; i < distribution->count; i++)
		left += values[i] != 0 ? (below[i + 1] - below[i]) / 2 : 0;
	for (size_t low = 0, high = distribution->count; left > 0 && low < high;) {
		const size_t i = -values[low] > values[high - 1] ? low++ : --high;

		size = values[i] != 0 ? fabs(values[i]) : size;
		left -= below[i + 1] - below[i];
	}
	return size;
}

static double rank_at(const struct vc_value_counts *distribution, size_t i)
{
	const double *below = distribution->below;

	return (below[i] + below[i + 1]) / 2 / below[distribution->count];
}

/* A value is a knot if the next one is more than a step above the last knot, so every second
 * knot gains at least a step. */
size_t vc_rank_knots(double knots[2 * VC_KNOTS_MAX], const struct vc_value_counts *distribution)
{
	size_t count = 0;
	double last = 0;

	for (size_t i = 0; i < distribution->count && count < VC_KNOTS_MAX; i++) {
		if (i && i + 1 < distribution->count &&
		    rank_at(distribution, i + 1) - last <= 1.0 / VC_RANK_STEPS)
			continue;
		last = rank_at(distribution, i);
		knots[2 * count] = distribution->values[i];
		knots[2 * count++ + 1] = round(last * 1e4) / 1e4;
	}
	return count;
}
