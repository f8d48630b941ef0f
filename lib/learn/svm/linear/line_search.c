/* Along a step the slope is piecewise linear and rising, so its root is found by Newton's method,
 * kept within a bracket. */
#include "learn/svm/linear/newton.h"

enum { SEARCH_STEPS_MAX = 60 };

/* The derivative along the step, and its own derivative. */
struct line_slope {
	double value, rate;
};

static void list_movers(struct vc_newton *newton, double length)
{
	const struct vc_dual *dual = newton->dual;
	size_t count = 0;

	for (uint32_t i = 0; i < dual->n; i++) {
		newton->list[count] = i;
		count += islessgreater(
		                 vc_newton_beta(newton, i,
		                                dual->residual[i] - length * newton->change[i]),
		                 dual->beta[i]) != 0;
	}
	newton->list_count = count;
}

/* `start` is the slope at length 0, with the rate that |w|^2 / 2 alone gives it. */
static struct line_slope slope_at(const struct vc_newton *newton, struct line_slope start,
                                  double length)
{
	const struct vc_dual *dual = newton->dual;
	double sum = 0, squares = 0;

	for (size_t k = 0; k < newton->list_count; k++) {
		const size_t i = newton->list[k];
		const double change = newton->change[i];
		const double beta = vc_newton_beta(newton, i, dual->residual[i] - length * change);

		sum += (dual->beta[i] - beta) * change;
		squares += (double)vc_dual_is_free(dual, i, beta) * change * change;
	}
	return (struct line_slope){start.value + length * start.rate + sum,
	                           start.rate + newton->sigma * squares};
}

double vc_newton_search_line(struct vc_newton *newton, double first_slope, double square)
{
	const struct line_slope start = {first_slope, square};
	const double least = start.value / 100, most = -start.value * 1e-8;
	double low = 0, high = 1, length = 1;
	struct line_slope slope;

	for (int tries = 0;; tries++) {
		list_movers(newton, high);
		slope = slope_at(newton, start, high);
		if (slope.value > start.value / 2 || tries == SEARCH_STEPS_MAX)
			break;
		low = high;
		length = high *= 4;
	}
	if (slope.value <= most)
		return length;
	for (int tries = 0; slope.value > most || slope.value < least; tries++) {
		*(slope.value > 0 ? &high : &low) = length;
		if (tries == SEARCH_STEPS_MAX)
			return low;
		length -= (slope.value - least / 4) / slope.rate;
		if (!(length > low && length < high))
			length = low > 0 ? sqrt(low * high) : high / 16;
		slope = slope_at(newton, start, length);
	}
	return length;
}
