/* Sums in double precision over a row of cells. See instance.h. */
#ifndef VC_NUMERIC_SIMD_WIDEN_H
#define VC_NUMERIC_SIMD_WIDEN_H
#include "numeric/simd/lanes.h"

enum { WIDE_LANES = VECTOR_BYTES / sizeof(double), WIDE_STEP = 4 * WIDE_LANES };

typedef double wide __attribute__((vector_size(VECTOR_BYTES)));

INLINE wide load_wide(const double *from)
{
	wide loaded;

	memcpy(&loaded, from, sizeof loaded);
	return loaded;
}

INLINE wide widen(const cell *from)
{
#if SINGLE && defined(SIMD_AVX2)
	return _mm256_cvtps_pd(_mm_loadu_ps(from));
#elif SINGLE && defined(SIMD_AVX512)
	return _mm512_cvtps_pd(_mm256_loadu_ps(from));
#else
	wide value;

	for (size_t lane = 0; lane < WIDE_LANES; lane++)
		value[lane] = from[lane];
	return value;
#endif
}

static double dot(const void *cells, const double *weights, size_t count)
{
	const cell *row = cells;
	wide sums[4] = {0};
	double sum = 0;
	size_t j = 0;

	for (; j + WIDE_STEP <= count; j += WIDE_STEP) {
		UNROLLED
		for (size_t v = 0; v < 4; v++)
			sums[v] += widen(row + j + v * WIDE_LANES) *
			           load_wide(weights + j + v * WIDE_LANES);
	}
	sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
	for (size_t lane = 0; lane < WIDE_LANES; lane++)
		sum += sums[0][lane];
	for (; j < count; j++)
		sum += row[j] * weights[j];
	return sum;
}

static void add_scaled(double *sums, double factor, const void *cells, size_t count)
{
	const cell *row = cells;
	size_t j = 0;

	for (; j + WIDE_LANES <= count; j += WIDE_LANES) {
		const wide sum = load_wide(sums + j) + factor * widen(row + j);

		memcpy(sums + j, &sum, sizeof sum);
	}
	for (; j < count; j++)
		sums[j] += factor * row[j];
}
#endif
