/* The work that a search may do. A step takes about a nanosecond. */
#ifndef VC_LEARN_PLANE_EFFORT_H
#define VC_LEARN_PLANE_EFFORT_H
#include "base/run.h"
#include <math.h>
#include <stdint.h>

/* How far the whole search has come: by the clock if it has a deadline, and else by steps. */
struct vc_plane_progress {
	const struct vc_run *run;
	double start;        /* by vc_seconds */
	double spent, total; /* steps before the effort at hand, and the most in all */
};

struct vc_effort {
	uint64_t steps, limit;
	double deadline;                          /* by vc_seconds; 0 for none */
	const struct vc_plane_progress *progress; /* NULL for a part that does not report */
};

static inline bool vc_effort_is_spent(const struct vc_effort *effort)
{
	return effort->steps > effort->limit ||
	       (effort->deadline > 0 && vc_seconds() > effort->deadline);
}

static inline void vc_effort_report(const struct vc_effort *effort)
{
	const struct vc_plane_progress *progress = effort->progress;

	if (!progress)
		return;
	const double done =
	        effort->deadline > 0
	                ? (vc_seconds() - progress->start) / (effort->deadline - progress->start)
	                : (progress->spent + (double)effort->steps) / progress->total;

	vc_progress(progress->run, "searching for the plane", fmin(done, 1));
}
#endif
