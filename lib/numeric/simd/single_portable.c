#include "numeric/simd/ops.h"

#define SIMD_PORTABLE
#define SINGLE 1
#define OPS vc_single_portable
#include "numeric/simd/instance.h"
