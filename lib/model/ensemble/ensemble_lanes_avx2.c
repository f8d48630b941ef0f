#include "model/ensemble/ensemble_lanes.h"

#if defined(__x86_64__)
#define LOOPS vc_lanes_avx2
#include "model/ensemble/ensemble_sweep.h"
#endif
