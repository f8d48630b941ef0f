#include "numeric/simd/ops.h"

#if defined(__x86_64__)
#define SIMD_AVX512
#define SINGLE 0
#define OPS vc_double_avx512
#include "numeric/simd/instance.h"
#endif
