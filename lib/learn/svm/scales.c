#include "learn/svm/scales.h"
#include "numeric/vector.h"
#include <math.h>

/* Spreads further apart than this factor, or further above 1, slow the solvers down. */
#define WIDE_SCALES 100

/* Kernels of u.v also suffer from a column that is large without varying. */
bool vc_is_badly_scaled(const struct vc_rows *rows, const double *spread)
{
	double narrowest = 1, widest = 0;

	for (size_t j = 0; j < rows->dense + rows->sparse; j++) {
		if (j < rows->dense && fabs(rows->x[j]) > WIDE_SCALES * fmax(spread[j], 1))
			return true;
		if (j < rows->dense && spread[j] > 0)
			narrowest = fmin(narrowest, spread[j]);
		widest = fmax(widest, spread[j]);
	}
	return widest > WIDE_SCALES * narrowest;
}

/* The default gamma suits a mean variance of about 1. Far above that, rbf finds no two rows alike,
 * sigmoid saturates and a polynomial drowns. */
bool vc_outgrows_default_gamma(const struct vc_kernel_grid *kernels, const struct vc_rows *rows,
                               const double *spread)
{
	const size_t features = rows->dense + rows->sparse;

	return kernels->kind != VC_KERNEL_LINEAR && kernels->gamma.count == 0 &&
	       vc_vector_dot(spread, spread, features) > WIDE_SCALES * (double)features;
}
