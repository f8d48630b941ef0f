/* The work that a search may do. A step takes about a nanosecond. */
#ifndef VC_LEARN_PLANE_EFFORT_H
#define VC_LEARN_PLANE_EFFORT_H
#include "base/run.h"
#include <stdint.h>

struct vc_effort {
	uint64_t steps, limit;
	double deadline; /* by vc_seconds; 0 for none */
};

static inline bool vc_effort_is_spent(const struct vc_effort *effort)
{
	return effort->steps > effort->limit ||
	       (effort->deadline > 0 && vc_seconds() > effort->deadline);
}
#endif
