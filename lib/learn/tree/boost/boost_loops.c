#include "learn/tree/boost/boost_loops.h"
#include "numeric/simd/level.h"

#define LOOPS vc_boost_portable
#define LANES vc_lanes_portable
#include "learn/tree/boost/boost_loop_bodies.h"

const struct vc_boost_loops *vc_best_boost_loops(void)
{
#if defined(__x86_64__)
	if (vc_simd_level() >= VC_SIMD_AVX2)
		return &vc_boost_avx2;
#endif
	return &vc_boost_portable;
}
