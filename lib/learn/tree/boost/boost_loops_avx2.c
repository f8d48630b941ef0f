#include "learn/tree/boost/boost_loops.h"

#if defined(__x86_64__)
#define LOOPS vc_boost_avx2
#define LANES vc_lanes_avx2
#include "learn/tree/boost/boost_loop_bodies.h"
#endif
