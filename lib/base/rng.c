/* SplitMix64: a counter through vc_mix. Splits, folds and the pilot follow from its output, so it
 * must never change. */
#include "base/rng.h"
#include <math.h>

struct vc_rng vc_rng_seed(uint64_t seed, const char *stream)
{
	struct vc_rng rng = {seed};

	do
		rng.state = vc_rng_next(&rng) ^ (unsigned char)*stream;
	while (*stream++);
	return rng;
}

uint64_t vc_rng_next(struct vc_rng *rng)
{
	rng->state += 0x9e3779b97f4a7c15U;
	return vc_mix(rng->state);
}

size_t vc_rng_below(struct vc_rng *rng, size_t limit)
{
	for (;;) {
		const uint64_t bits = vc_rng_next(rng), value = bits % limit;

		if (bits - value <=
		    UINT64_MAX - (limit - 1)) /* else in the last, short run of values */
			return (size_t)value;
	}
}

double vc_rng_uniform(struct vc_rng *rng)
{
	return (double)(int64_t)(vc_rng_next(rng) >> 11) * 0x1p-53;
}

/* Marsaglia's polar method. */
double vc_rng_normal(struct vc_rng *rng)
{
	for (;;) {
		const double u = 2 * vc_rng_uniform(rng) - 1, v = 2 * vc_rng_uniform(rng) - 1;
		const double square = u * u + v * v;

		if (square > 0 && square < 1)
			return u * sqrt(-2 * log(square) / square);
	}
}

void vc_rng_shuffle(struct vc_rng *rng, uint32_t *items, size_t count)
{
	for (size_t i = 0; i + 1 < count; i++) {
		const size_t j = i + vc_rng_below(rng, count - i);
		const uint32_t item = items[j];

		items[j] = items[i];
		items[i] = item;
	}
}

void vc_rng_permutation(struct vc_rng *rng, uint32_t *items, size_t count)
{
	for (size_t i = 0; i < count; i++)
		items[i] = (uint32_t)i;
	vc_rng_shuffle(rng, items, count);
}
