/* The scan of scan_body.h for AVX-512. */
#include "learn/tree/exact/scan.h"
#if defined(__x86_64__)
#include <immintrin.h>

#define VEC __m512i
#define SPLAT(x) SIZED(_mm512_set1)(x)
#define ADD SIZED(_mm512_add)
#define SUB SIZED(_mm512_sub)
#define MAX SIZED(_mm512_max)
#define MIN SIZED(_mm512_min)
#define AND _mm512_and_si512

#define ENTRY void vc_scan_narrow_avx512
#define NAME(name) narrow_##name
#define LANE int16_t
#define SIZED(name) name##_epi16
#define PICK(bits, a) _mm512_maskz_mov_epi16(bits, a)
#include "learn/tree/exact/scan_body.h"
#undef SIZED
#undef PICK

#define ENTRY void vc_scan_wide_avx512
#define NAME(name) wide_##name
#define LANE int32_t
#define SIZED(name) name##_epi32
#define PICK(bits, a) _mm512_maskz_mov_epi32((__mmask16)(bits), a)
#include "learn/tree/exact/scan_body.h"
#endif
