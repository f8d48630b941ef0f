#include "numeric/simd/ops.h"

#if defined(__x86_64__)
#define SIMD_AVX512
#define SINGLE 1
#define OPS vc_single_avx512
#include "numeric/simd/instance.h"
#endif
