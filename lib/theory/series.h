/* What the tails of the binomial and hypergeometric laws and Sauer's sum have in common. */
#ifndef VC_THEORY_SERIES_H
#define VC_THEORY_SERIES_H
#include <stdbool.h>
#include <stddef.h>

#define VC_LN2 0.693147180559945309417

/* A sum of positive terms in which each ratio of a term to the one before is less than the last.
 * It starts with the single term 1. */
struct vc_series {
	double term, sum;
	size_t count;
};

static inline struct vc_series vc_series_start(void)
{
	return (struct vc_series){.term = 1, .sum = 1};
}

/* Add the next term; a ratio of 0 ends the series. False once the sum is final. What is cut off is
 * replaced by a geometric series that exceeds it, so stopping early never makes the sum smaller. */
static inline bool vc_series_add(struct vc_series *series, double ratio)
{
	series->term *= ratio;
	if (ratio < 1 && (series->term < 1e-17 * series->sum || ++series->count > 1000000)) {
		series->sum += series->term / (1 - ratio);
		return false;
	}
	series->sum += series->term;
	return true;
}

/* ln C(n, j) less its leading part, n times the entropy of j/n. Needs 0 < j < n, both whole. */
double vc_log_choose_rest(double n, double j);
#endif
