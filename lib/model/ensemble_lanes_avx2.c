#include "model/ensemble_lanes.h"

#if defined(__x86_64__)
#define SWEEP vc_sweep_avx2
#include "model/ensemble_sweep.h"
#endif
