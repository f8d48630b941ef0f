#include "numeric/simd/level.h"
#include <stdlib.h>
#include <string.h>

const char *const vc_simd_names[] = {"portable", "neon", "avx2", "avx512", NULL};

bool vc_simd_available(enum vc_simd_level level)
{
#if defined(__x86_64__)
	/* These also ask whether the operating system saves the wide registers. */
	const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
	                  __builtin_cpu_supports("popcnt");

	if (level == VC_SIMD_AVX2)
		return avx2;
	if (level == VC_SIMD_AVX512)
		return avx2 && __builtin_cpu_supports("avx512f") &&
		       __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
		       __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
	if (level == VC_SIMD_NEON)
		return true;
#endif
	return level == VC_SIMD_PORTABLE;
}

enum vc_simd_level vc_simd_level(void)
{
	const char *wanted = getenv("VCKIT_SIMD");
	enum vc_simd_level best = VC_SIMD_PORTABLE;

	for (enum vc_simd_level level = VC_SIMD_PORTABLE; level <= VC_SIMD_AVX512; level++) {
		if (!vc_simd_available(level))
			continue;
		if (wanted && strcmp(wanted, vc_simd_names[level]) == 0)
			return level;
		best = level;
	}
	return best;
}
