/* Counts of labelings: Sauer's lemma (1972), hyperplanes (Cover 1965), stumps (Leboeuf et al.
 * 2020), and trees, as shapes times tests times leaves. */
#include "theory/growth.h"
#include "theory/series.h"
#include <math.h>

static const double two_pi = 6.28318530717958647693;

/* Covers the rounding of the few operations that give any logarithm here. */
static double padded(double logarithm)
{
	return logarithm * (1 + 1e-13);
}

/* ln m! less Stirling's formula. lgamma would lose digits to cancellation, and writes a global. */
static double stirling_error(double m)
{
	if (m < 20) {
		double factorial = 1;

		for (int i = 2; i <= (int)m; i++)
			factorial *= i;
		return log(factorial * exp(m) / (pow(m, m) * sqrt(two_pi * m)));
	}
	const double s = 1 / (m * m);

	return (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188)))) / m;
}

double vc_log_choose_rest(double n, double j)
{
	return stirling_error(n) - stirling_error(j) - stirling_error(n - j) -
	       0.5 * log(two_pi * j * ((n - j) / n));
}

double vc_log_choose(double n, double j)
{
	if (j < 0 || j > n)
		return -INFINITY;
	j = fmin(j, n - j);
	if (j == 0)
		return 0;
	return j * log(n / j) - (n - j) * log1p(-j / n) + vc_log_choose_rest(n, j);
}

double vc_log_catalan(size_t k)
{
	return k < 2 ? 0 : padded(vc_log_choose(2 * (double)k, (double)k) - log1p((double)k));
}

/* Needs 2h < n, so that the terms fall from the last one down. */
static double log_lower_half(double n, double h)
{
	struct vc_series series = vc_series_start();

	for (double i = h; vc_series_add(&series, i / (n - i + 1));)
		i--;
	return vc_log_choose(n, h) + log(series.sum);
}

double vc_log_sauer(double n, double h)
{
	h = floor(h);
	if (2 * h < n)
		return padded(log_lower_half(n, h));
	/* Past the middle the sum is within a factor of 2 of 2^n, which only matters for small n.
	 */
	if (h >= n || n > 1e6)
		return padded(n * VC_LN2);
	return padded(n * VC_LN2 + log1p(-exp(log_lower_half(n, n - h - 1) - n * VC_LN2)));
}

double vc_log_growth_plane(double n, double features)
{
	return n < 1 ? 0 : padded(VC_LN2 + vc_log_sauer(n - 1, features));
}

static double log_add(double a, double b)
{
	const double high = fmax(a, b);

	return isinf(high) ? high : high + log1p(exp(fmin(a, b) - high));
}

/* One feature in one direction gives a chain of subsets, and so one subset of each size. */
static double log_two_class_stumps(double n, double d)
{
	double total = 0, subsets = 1, size = 0;

	while (2 * size <= n && subsets < 2 * d) {
		total += 2 * size == n ? subsets : 2 * subsets;
		subsets = subsets * (n - size) / (size + 1);
		size++;
	}
	return log(total + 2 * d * fmax(0, n + 1 - 2 * size));
}

/* On a line, a labeling is its first class and the places and classes of at most k changes. */
static double log_line_trees(double n, double k, double classes)
{
	struct vc_series series = vc_series_start();

	for (double j = k; vc_series_add(&series, j / ((n - j) * (classes - 1)));)
		j--;
	return log(classes) + vc_log_choose(n - 1, k) + k * log(classes - 1) + log(series.sum);
}

/* Shape, features, classes and the number of rows in each leaf fix the labeling. Needs 2k < n. */
static double log_ordered_trees(double n, size_t k, double d, double classes)
{
	double term = 1, sum = 1;

	/* Each term is at most half of the one before, so the padding covers what is cut off. */
	for (size_t splits = k; splits > 0 && term > 1e-17; splits--) {
		const double j = (double)splits;

		term *= (j + 1) / (4 * j - 2) / (d * classes) * j / (n - j);
		sum += term;
	}
	return vc_log_catalan(k) + (double)k * log(d * classes) + log(classes) +
	       vc_log_choose(n - 1, (double)k) + log(sum);
}

/* A column whose missing cells may go either way is ordered in two ways. */
static double orderings(const struct vc_tests *tests)
{
	return (double)tests->ordered + (double)tests->holed;
}

static double log_trees(double n, size_t k, const struct vc_tests *tests)
{
	const double d = orderings(tests), classes = (double)tests->classes;
	const double log_tests = log_add(log(d * (n - 1)), tests->log_subsets);
	const bool ordered = tests->log_subsets == -INFINITY;

	if (k == 0 || log_tests < 0)
		return log(classes);
	if (k == 1 && ordered && tests->classes == 2)
		return log_two_class_stumps(n, d);
	if (k == 1)
		return log(classes) + log_add(0, log_tests + log(classes - 1));
	if (!ordered)
		return vc_log_catalan(k) + log(classes) + (double)k * (log(classes) + log_tests);
	if (d == 1 && tests->classes == 2)
		return vc_log_growth_plane(n, (double)k);
	if (2 * (double)k >= n)
		return INFINITY;
	return d == 1 ? log_line_trees(n, (double)k, classes) : log_ordered_trees(n, k, d, classes);
}

double vc_log_growth_tree(double n, size_t k, const struct vc_tests *tests)
{
	if (n < 1 || tests->classes < 2)
		return 0;
	return padded(fmin(log_trees(n, k, tests), n * log((double)tests->classes)));
}

static bool too_few_labelings(double n, size_t k, const struct vc_tests *tests)
{
	return vc_log_growth_tree(n, k, tests) < n * VC_LN2 * (1 - 1e-13);
}

double vc_dimension_tree(size_t k, const struct vc_tests *tests)
{
	const bool ordered = tests->log_subsets == -INFINITY;
	double low = 1, high = 2;

	if (tests->classes > 2)
		return INFINITY;
	if (ordered && k == 1)
		return (double)vc_dimension_stump(tests->ordered + tests->holed);
	if (ordered && orderings(tests) == 1)
		return (double)k + 1;
	/* Any size that cannot be shattered bounds the dimension, so bisection is sound. */
	while (!too_few_labelings(high, k, tests)) {
		if (high > 1e15)
			return INFINITY;
		low = high;
		high *= 2;
	}
	while (high - low > 1) {
		const double middle = floor((low + high) / 2);

		if (too_few_labelings(middle, k, tests))
			high = middle;
		else
			low = middle;
	}
	return low;
}

size_t vc_dimension_stump(size_t d)
{
	double middle = 1; /* C(m, floor(m/2)) */

	for (size_t m = 1;; m++) {
		middle = m % 2 ? 2 * middle : 2 * middle * (double)(m + 1) / (double)(m + 2);
		if (middle > 2 * (double)d)
			return m;
	}
}
