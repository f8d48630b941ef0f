/* The scan of scan_body.h for AVX2. */
#include "learn/tree/exact/scan.h"
#if defined(__x86_64__)
#include <immintrin.h>

#define VEC __m256i
#define SPLAT(x) SIZED(_mm256_set1)(x)
#define ADD SIZED(_mm256_add)
#define SUB SIZED(_mm256_sub)
#define MAX SIZED(_mm256_max)
#define MIN SIZED(_mm256_min)
#define AND _mm256_and_si256
#define PICK(bits, a) AND(SIZED(_mm256_cmpeq)(AND(SPLAT((LANE)(bits)), OWN_BIT), OWN_BIT), a)

#define ENTRY void vc_scan_narrow_avx2
#define NAME(name) narrow_##name
#define LANE int16_t
#define SIZED(name) name##_epi16
#define OWN_BIT                                                                                    \
	_mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384,    \
	                  INT16_MIN)
#include "learn/tree/exact/scan_body.h"
#undef SIZED
#undef OWN_BIT

#define ENTRY void vc_scan_wide_avx2
#define NAME(name) wide_##name
#define LANE int32_t
#define SIZED(name) name##_epi32
#define OWN_BIT _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128)
#include "learn/tree/exact/scan_body.h"
#endif
