#include "model/ensemble/ensemble_lanes.h"
#include "data/column.h"
#include "numeric/simd/level.h"
#include <math.h>

#define LOOPS vc_lanes_portable
#include "model/ensemble/ensemble_sweep.h"

enum { TOGETHER = 8 }; /* binary searches in flight, to hide the wait for each one's next cut */

static inline void search(uint8_t *bytes, const double *values, size_t n, const double *cuts,
                          size_t count)
{
	size_t below[TOGETHER] = {0};

	for (size_t left = count + 1; left > 1; left -= left / 2)
		for (size_t i = 0; i < n; i++)
			below[i] += cuts[below[i] + left / 2 - 1] < values[i] ? left / 2 : 0;
	for (size_t i = 0; i < n; i++)
		bytes[i] = (uint8_t)(below[i] + (isnan(values[i]) ? 0 : 1U));
}

void vc_lane_fill(uint8_t *bytes, const double *values, size_t n, const double *cuts, size_t count)
{
	size_t i = 0;

	for (; i + TOGETHER <= n; i += TOGETHER)
		search(bytes + i, values + i, TOGETHER, cuts, count);
	search(bytes + i, values + i, n - i, cuts, count);
}

void vc_lane_fill_text(uint8_t *bytes, const uint32_t *codes, size_t n, const uint8_t *by_level,
                       size_t count)
{
	for (size_t i = 0; i < n; i++)
		bytes[i] = codes[i] < count         ? by_level[codes[i]]
		           : codes[i] == VC_MISSING ? VC_BYTE_MISSING
		                                    : VC_BYTE_OTHER;
}

const struct vc_lane_loops *vc_best_lane_loops(void)
{
#if defined(__x86_64__)
	if (vc_simd_level() >= VC_SIMD_AVX2)
		return &vc_lanes_avx2;
#endif
	return &vc_lanes_portable;
}
