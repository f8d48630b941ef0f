#include "numeric/simd/ops.h"

#define SIMD_PORTABLE
#define SINGLE 0
#define OPS vc_double_portable
#include "numeric/simd/instance.h"
