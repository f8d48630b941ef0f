/* The portable form of the scan, and the choice of form. */
#include "learn/tree/exact/scan.h"

enum { VECTOR_BYTES_MAX = 64 };

/* Generic vectors where the compiler has them, and else one lane at a time. */
#if defined(__GNUC__)
typedef int16_t narrow_lanes __attribute__((vector_size(16)));
typedef int32_t wide_lanes __attribute__((vector_size(16)));
static const narrow_lanes narrow_own_bit = {1, 2, 4, 8, 16, 32, 64, 128};
static const wide_lanes wide_own_bit = {1, 2, 4, 8};
#define WHERE(condition) (condition)
#else
typedef int16_t narrow_lanes;
typedef int32_t wide_lanes;
enum { narrow_own_bit = 1, wide_own_bit = 1 };
#define WHERE(condition) (-(condition))
#endif

#define VEC NAME(lanes)
#define SPLAT(x) ((VEC){0} + (LANE)(x))
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define AND(a, b) ((a) & (b))
#define EITHER(mask, a, b) (((a) & (mask)) | ((b) & ~(mask)))
#define MAX(a, b) EITHER(WHERE((a) > (b)), a, b)
#define MIN(a, b) EITHER(WHERE((a) < (b)), a, b)
#define PICK(bits, a) AND(WHERE(AND(SPLAT((bits)&0xff), NAME(own_bit)) == NAME(own_bit)), a)

#define ENTRY static void scan_narrow
#define NAME(name) narrow_##name
#define LANE int16_t
#include "learn/tree/exact/scan_body.h"

#define ENTRY static void scan_wide
#define NAME(name) wide_##name
#define LANE int32_t
#include "learn/tree/exact/scan_body.h"

size_t vc_scan_room(const struct vc_sorted_view *view)
{
	const size_t classes = view->classes;
	size_t spare = 0;

	for (size_t j = 0; classes > 2 && j < view->d; j++)
		spare = vc_max_size(spare, view->orders[j].text ? classes * classes / 2
		                                                : view->orders[j].groups + 1);
	return (2 * classes + spare) * 2 * VECTOR_BYTES_MAX;
}

void vc_scan_stumps(struct vc_scan *scan, enum vc_simd_level level)
{
	static void (*const forms[VC_SIMD_AVX512 + 1][2])(struct vc_scan *) = {
		[VC_SIMD_PORTABLE] = {scan_narrow, scan_wide},
#if defined(__x86_64__)
		[VC_SIMD_AVX2] = {vc_scan_narrow_avx2, vc_scan_wide_avx2},
		[VC_SIMD_AVX512] = {vc_scan_narrow_avx512, vc_scan_wide_avx512},
#elif defined(__aarch64__)
		[VC_SIMD_NEON] = {vc_scan_narrow_neon, vc_scan_wide_neon},
#endif
	};

	forms[level][scan->view->n > INT16_MAX](scan);
}
