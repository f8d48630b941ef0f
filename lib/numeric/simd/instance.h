/* One table of operations. Define SIMD_PORTABLE, SIMD_NEON, SIMD_AVX2 or SIMD_AVX512, SINGLE as
 * 0 or 1, and OPS as the table's name; then include this file, once. */
#include "numeric/simd/steps.h"
#include "numeric/simd/tiles.h"
#include "numeric/simd/widen.h"
#if !SINGLE
#include "numeric/simd/gemm.h"
#endif

const struct vc_simd_ops OPS = {
        .cell_size = sizeof(cell),
        .width = WIDTH,
        .pack_panel = pack_panel,
        .pack_source = pack_source,
        .values = values,
        .sums = weighted_sums,
        .stored_sums = stored_sums,
        .dot = dot,
        .add_scaled = add_scaled,
        .partner = partner,
        .step = take_step,
#if !SINGLE
        .add_product = add_product,
#endif
};
