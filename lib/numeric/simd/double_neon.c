#include "numeric/simd/ops.h"

#if defined(__aarch64__)
#define SIMD_NEON
#define SINGLE 0
#define OPS vc_double_neon
#include "numeric/simd/instance.h"
#endif
