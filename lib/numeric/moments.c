#include "numeric/moments.h"
#include "base/mem.h"
#include <math.h>
#include <stdlib.h>

/* Of one key's cells, measured from its value in row 0. */
struct key_sums {
	double origin, count, sum, squares;
};

int vc_sparse_moments(double *means, double *spread, const struct vc_sparse_view *cells,
                      struct vc_err *err)
{
	enum { AHEAD = 24 }; /* cells; with many keys the sums are out of the cache */
	double n = 0;
	struct key_sums *sums;

	if (cells->key_count == 0)
		return 0;
	if (!VC_NEW(sums, cells->key_count))
		return vc_fail_memory(err);
	for (size_t p = cells->starts[0]; p < cells->starts[1]; p++)
		sums[cells->keys[p]].origin = cells->values[p];
	for (size_t i = 0, end = cells->starts[cells->n]; i < cells->n; i++) {
		const double weight = cells->weights ? cells->weights[i] : 1;

		n += weight;
		for (size_t p = cells->starts[i]; p < cells->starts[i + 1]; p++) {
			struct key_sums *own = &sums[cells->keys[p]];
			const double apart = cells->values[p] - own->origin;

			if (p + AHEAD < end)
				__builtin_prefetch(&sums[cells->keys[p + AHEAD]]);
			own->count += weight;
			own->sum += weight * apart;
			own->squares += weight * apart * apart;
		}
	}
	for (size_t key = 0; key < cells->key_count; key++) {
		const struct key_sums own = sums[key];
		const double absent = (n - own.count) * own.origin, shift = (own.sum - absent) / n;
		const double variance = (own.squares + absent * own.origin) / n - shift * shift;

		spread[key] = variance > 0 ? sqrt(variance) : 0;
		if (means)
			means[key] = own.origin + shift;
	}
	free(sums);
	return 0;
}

double vc_mean_deviation(const double *values, size_t n)
{
	double shift = 0, sum = 0;

	for (size_t i = 0; i < n; i++)
		shift += values[i] - values[0];
	shift /= (double)n;
	for (size_t i = 0; i < n; i++)
		sum += fabs(values[i] - values[0] - shift);
	return sum / (double)n;
}
