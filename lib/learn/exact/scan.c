/* The portable form of the scan, in loops that a compiler can vectorise, and the choice of form. */
#include "learn/exact/scan.h"

enum { VECTOR_BYTES_MAX = 64 };

struct narrow_lanes {
	int16_t at[8];
};

struct wide_lanes {
	int32_t at[4];
};

#define LANEWISE(name, value, ...)                                                                 \
	static inline VEC NAME(name)(__VA_ARGS__)                                                  \
	{                                                                                          \
		VEC out;                                                                           \
		for (size_t i = 0; i < VC_COUNT(out.at); i++)                                      \
			out.at[i] = (LANE)(value);                                                 \
		return out;                                                                        \
	}
#define OPERATIONS                                                                                 \
	LANEWISE(splat, x, LANE x)                                                                 \
	LANEWISE(add, (uint32_t)a.at[i] + (uint32_t)b.at[i], VEC a, VEC b)                         \
	LANEWISE(sub, (uint32_t)a.at[i] - (uint32_t)b.at[i], VEC a, VEC b)                         \
	LANEWISE(max, a.at[i] > b.at[i] ? a.at[i] : b.at[i], VEC a, VEC b)                         \
	LANEWISE(min, a.at[i] < b.at[i] ? a.at[i] : b.at[i], VEC a, VEC b)                         \
	LANEWISE(common, a.at[i] & b.at[i], VEC a, VEC b)                                          \
	LANEWISE(pick, -((bits & own_bit[i]) != 0) & a.at[i], LANE bits, VEC a)

static const int16_t own_bit[] = {1, 2, 4, 8, 16, 32, 64, 128};

#define VEC struct NAME(lanes)
#define SPLAT NAME(splat)
#define ADD NAME(add)
#define SUB NAME(sub)
#define MAX NAME(max)
#define MIN NAME(min)
#define AND NAME(common)
#define PICK(bits, a) NAME(pick)((LANE)((bits)&0xff), a)

#define ENTRY static void scan_narrow
#define NAME(name) narrow_##name
#define LANE int16_t
OPERATIONS
#include "learn/exact/scan_body.h"

#define ENTRY static void scan_wide
#define NAME(name) wide_##name
#define LANE int32_t
OPERATIONS
#include "learn/exact/scan_body.h"

size_t vc_scan_room(const struct vc_view *view)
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
