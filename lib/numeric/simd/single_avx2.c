#include "numeric/simd/ops.h"

#if defined(__x86_64__)
#define SIMD_AVX2
#define SINGLE 1
#define OPS vc_single_avx2
#include "numeric/simd/instance.h"
#endif
