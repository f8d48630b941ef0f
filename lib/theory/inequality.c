/* Tail bounds, inverted for the risk: binomial (Langford 2005), hypergeometric (Leboeuf, LeBlanc
 * and Marchand 2021), PAC-Bayes (Maurer 2004), and the textbook ones (Vapnik 1995; Castro 2009). */
#include "theory/inequality.h"
#include "theory/growth.h"
#include "theory/series.h"
#include <math.h>

/* Covers the rounding of a closed formula. */
static double upward(double value)
{
	return value * (1 + 1e-14);
}

/* Covers the rounding of a tail whose logarithm is worked out from parts of this size. */
static double tail_slack(double size)
{
	return 1e-10 + 4e-15 * fabs(size);
}

/* The relative entropy of a coin with bias r = 1 - s from one with bias p = 1 - exp(-u). Near
 * r = p both logarithms come from one difference, so that their first-order parts cancel. */
static double coin_divergence(double r, double s, double u)
{
	const double p = -expm1(-u), q = exp(-u), gap = p < 0.5 ? p - r : s - q;

	if (r == 0)
		return u;
	return r * (fabs(gap) < p / 2 ? log1p(-gap / p) : log(r / p)) +
	       s * (fabs(gap) < q / 2 ? log1p(gap / q) : log(s) + u);
}

/* P(at most e errors) / P(exactly e), at the risk 1 - exp(-u). */
static double binomial_tail_ratio(double errors, double n, double u)
{
	const double odds = 1 / expm1(u);
	struct vc_series series = vc_series_start();

	for (double j = errors; vc_series_add(&series, odds * j / (n - j + 1));)
		j--;
	return series.sum;
}

/* A value of u = -ln(1 - p) that is known to lie above the answer: the lesser of Chernoff's bound
 * and the one from P(at most e errors) <= C(n, e) (1 - p)^(n - e). */
static double binomial_start(double errors, double n, double log_delta)
{
	const double r = errors / n, cost = -log_delta / n, p = r + sqrt(2 * r * cost) + 2 * cost;
	const double u = (vc_log_choose(n, errors) - log_delta) / (n - errors);

	return upward(p < 1 ? fmin(u, -log1p(-p)) : u);
}

/* The logarithm of the tail is concave in u, so Newton's method comes down on the answer from above
 * and every step is a valid bound. */
double vc_binomial_bound(double errors, double n, double log_delta)
{
	if (errors >= n || log_delta == -INFINITY)
		return 1;
	if (errors == 0)
		return fmin(1, upward(-expm1(log_delta / n)));
	const double slack = tail_slack(log_delta), rest = vc_log_choose_rest(n, errors);
	double u = binomial_start(errors, n, log_delta - 2 * slack), valid = u;

	for (int step = 0; step < 100; step++) {
		const double ratio = binomial_tail_ratio(errors, n, u);
		const double log_tail =
		        rest - n * coin_divergence(errors / n, (n - errors) / n, u) + log(ratio);

		if (!(log_tail <= log_delta - slack))
			break;
		valid = u;
		const double move = (log_delta - 2 * slack - log_tail) * ratio / (n - errors);

		if (move < 1e-13 * u)
			break;
		u -= move;
	}
	return fmin(1, upward(-expm1(-valid)));
}

/* ln P(at most e of the `bad` rows among 5n fall in a sample of n). Needs 5e <= bad <= 4n + e. */
static double log_hypergeometric_tail(double errors, double n, double bad)
{
	const double all = vc_log_choose(5 * n, bad);
	struct vc_series series = vc_series_start();

	for (double j = errors;
	     vc_series_add(&series, j * (4 * n - bad + j) / ((bad - j + 1) * (n - j + 1)));)
		j--;
	return vc_log_choose(n, errors) + vc_log_choose(4 * n, bad - errors) - all +
	       log(series.sum) + tail_slack(all);
}

double vc_hypergeometric_bound(double errors, double n, double log_growth, double log_delta)
{
	if (errors >= n)
		return 1;
	const double wanted = log_delta - 2 * VC_LN2 - log_growth;
	double low = 5 * errors, high = 4 * n + errors + 1;

	while (high - low > 1) {
		const double middle = low + floor((high - low) / 2);

		if (log_hypergeometric_tail(errors, n, middle) <= wanted)
			high = middle;
		else
			low = middle;
	}
	return fmax(1, high - 1 - errors) / (4 * n);
}

double vc_relative_bound(double errors, double n, double log_growth, double log_delta)
{
	const double cost = (log_growth + 2 * VC_LN2 - log_delta) / n;

	if (isinf(cost))
		return INFINITY;
	return upward(errors / n + 2 * cost + 2 * sqrt(cost * (errors / n + cost)));
}

double vc_hoeffding_bound(double mean, double n, double log_delta)
{
	const double budget = -log_delta / n * (1 + 1e-12);
	double low = mean, high = 1;

	while (high - low > 1e-14 * high) {
		const double middle = (low + high) / 2;

		if (coin_divergence(mean, 1 - mean, -log1p(-middle)) > budget)
			high = middle;
		else
			low = middle;
	}
	return fmin(1, upward(high));
}

double vc_pacbayes_bound(double gibbs, double n, double kl, double log_delta)
{
	return n < 1 ? 2 : 2 * vc_hoeffding_bound(gibbs, n, -(kl + log(2 * sqrt(n)) - log_delta));
}

double vc_castro_penalty(double n, double h, double rung, double log_delta)
{
	return upward(8 * sqrt((h * log1p(n) + 3 + rung * VC_LN2 - log_delta) / (2 * n)));
}

double vc_vapnik_penalty(double n, double h, double log_delta)
{
	/* The formula is for h <= n. Past that it would turn and fall, so it goes on in a line. */
	const double capacity = h > 0 ? h * (log(2 * n / fmin(h, n)) + 1) : 0;

	return upward(sqrt((capacity + 2 * VC_LN2 - log_delta) / n));
}

double vc_expected_deviation(double n, double h)
{
	return upward(2 * sqrt((h * log1p(n) + VC_LN2) / n));
}

double vc_regression_bound(double mse, double n, double h)
{
	const double p = h / n;

	if (p >= 1)
		return INFINITY;
	const double share = 1 - sqrt((p > 0 ? p - p * log(p) : 0) + log(n) / (2 * n));

	return share > 0 ? upward(mse / share) : INFINITY;
}
