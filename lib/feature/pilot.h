/* The pilot: the rows that fix a class's thresholds, levels or box, and so cannot count errors. */
#ifndef VC_FEATURE_PILOT_H
#define VC_FEATURE_PILOT_H
#include "base/err.h"
#include "base/mem.h"

struct vc_pilot {
	const bool *member; /* for each row */
	size_t count;       /* of members: at least 1, and less than n if n > 1 */
};

/* ceil(n/s) of n row positions, where s = min(32, max(4, floor(n/64))). They are drawn with one
 * fixed seed, and depend on nothing but n. */
int vc_pilot_draw(struct vc_pilot *pilot, size_t n, struct vc_arena *arena, struct vc_err *err);

/* The pilot of a code that also learns from its labels, and so gains from more of them:
 * s is at most max(8, floor(n / (1000 x classes))). */
int vc_pilot_draw_larger(struct vc_pilot *pilot, size_t n, size_t classes, struct vc_arena *arena,
                         struct vc_err *err);
#endif
