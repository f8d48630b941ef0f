/* Which vector instructions to use. The choice is made at run time, so one build serves all. */
#ifndef VC_NUMERIC_SIMD_LEVEL_H
#define VC_NUMERIC_SIMD_LEVEL_H
#include <stdbool.h>

/* AVX2 includes FMA and POPCNT; AVX-512 adds the F, DQ, BW and VL subsets to that. */
enum vc_simd_level { VC_SIMD_PORTABLE, VC_SIMD_NEON, VC_SIMD_AVX2, VC_SIMD_AVX512 };
extern const char *const vc_simd_names[]; /* by level, then NULL */

bool vc_simd_available(enum vc_simd_level level);

/* The level that the environment variable VCKIT_SIMD names, if this processor has it; otherwise
 * the best that it has. Reads the environment, so ask once for a job and not in an inner loop. */
enum vc_simd_level vc_simd_level(void);
#endif
