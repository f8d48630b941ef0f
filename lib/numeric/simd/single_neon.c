#include "numeric/simd/ops.h"

#if defined(__aarch64__)
#define SIMD_NEON
#define SINGLE 1
#define OPS vc_single_neon
#include "numeric/simd/instance.h"
#endif
