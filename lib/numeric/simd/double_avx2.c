#include "numeric/simd/ops.h"

#if defined(__x86_64__)
#define SIMD_AVX2
#define SINGLE 0
#define OPS vc_double_avx2
#include "numeric/simd/instance.h"
#endif
