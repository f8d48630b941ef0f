/* Means and deviations. */
#ifndef VC_NUMERIC_MOMENTS_H
#define VC_NUMERIC_MOMENTS_H
#include "base/err.h"
#include <stdint.h>

/* A view of n > 0 rows over `key_count` keys, laid out as the sparse part of struct vc_rows. */
struct vc_sparse_view {
	size_t n, key_count;
	const size_t *starts;
	const uint32_t *keys;
	const double *values;
	const double *weights; /* of the rows; NULL if all are 1 */
};

/* For each key, with an absent one counted as 0. An offset costs no digits.
 * `means` may be NULL. */
int vc_sparse_moments(double *means, double *spread, const struct vc_sparse_view *cells,
                      struct vc_err *err);

/* The mean distance of n > 0 values from their mean: exactly 0 if they are all the same. */
double vc_mean_deviation(const double *values, size_t n);
#endif
