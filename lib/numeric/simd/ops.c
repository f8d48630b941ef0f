#include "numeric/simd/ops.h"

static const struct vc_simd_ops *const tables[][2] = {
        [VC_SIMD_PORTABLE] = {&vc_single_portable, &vc_double_portable},
#if defined(__x86_64__)
        [VC_SIMD_AVX2] = {&vc_single_avx2, &vc_double_avx2},
        [VC_SIMD_AVX512] = {&vc_single_avx512, &vc_double_avx512},
#elif defined(__aarch64__)
        [VC_SIMD_NEON] = {&vc_single_neon, &vc_double_neon},
#endif
};

struct vc_sources vc_sources_take(const struct vc_kernel_points *points, size_t count,
                                  struct vc_arena *arena)
{
	struct vc_sources sources = {.points = points};

	sources.cells = vc_arena_take(arena, count * vc_source_cells(points), sizeof(double));
	VC_TAKE(arena, sources.slots, count * points->longest);
	VC_TAKE(arena, sources.lengths, count);
	return sources;
}

const struct vc_simd_ops *vc_simd_single(void)
{
	return tables[vc_simd_level()][0];
}

const struct vc_simd_ops *vc_simd_double(void)
{
	return tables[vc_simd_level()][1];
}
