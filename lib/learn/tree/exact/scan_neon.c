/* The scan of scan_body.h for NEON. */
#include "learn/tree/exact/scan.h"
#if defined(__aarch64__)
#include <arm_neon.h>

#define SPLAT(x) SIZED(vdupq_n)(x)
#define ADD SIZED(vaddq)
#define SUB SIZED(vsubq)
#define MAX SIZED(vmaxq)
#define MIN SIZED(vminq)
#define AND SIZED(vandq)
#define PICK(bits, a) AND((VEC)SIZED(vtstq)(SPLAT((LANE)(bits)), OWN_BIT), a)

#define ENTRY void vc_scan_narrow_neon
#define NAME(name) narrow_##name
#define VEC int16x8_t
#define LANE int16_t
#define SIZED(name) name##_s16
#define OWN_BIT ((VEC){1, 2, 4, 8, 16, 32, 64, 128})
#include "learn/tree/exact/scan_body.h"
#undef VEC
#undef SIZED
#undef OWN_BIT

#define ENTRY void vc_scan_wide_neon
#define NAME(name) wide_##name
#define VEC int32x4_t
#define LANE int32_t
#define SIZED(name) name##_s32
#define OWN_BIT ((VEC){1, 2, 4, 8})
#include "learn/tree/exact/scan_body.h"
#endif
