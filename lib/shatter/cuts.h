/* Trees and boxes on at most 64 points, for which only the order along each axis matters. A set of
 * points is a bit mask. */
#ifndef VC_SHATTER_CUTS_H
#define VC_SHATTER_CUTS_H
#include "base/mem.h"
#include "base/run.h"
#include "shatter/class.h"
#include <stdint.h>

enum { VC_CUT_POINTS_MAX = 64 };

/* The points whose rank in `feature` is at most `rank`; never none or all. */
struct vc_axis_cut {
	uint64_t below;
	uint32_t feature, rank;
};

struct vc_cuts {
	const struct vc_shatter_class *class;
	size_t n, count;
	struct vc_axis_cut *items; /* by feature, then rank */
	uint64_t steps;
	const struct vc_run *run; /* NULL, or where vc_cuts_count reports its steps, */
	double most_steps;        /* as a share of these */
	uint64_t next_report;
	uint64_t positives, epoch; /* what the memo speaks of */
	struct vc_cut_memo *memo;
	size_t memo_mask;
};

static inline uint64_t vc_first_points(size_t n)
{
	return n < VC_CUT_POINTS_MAX ? ((uint64_t)1 << n) - 1 : UINT64_MAX;
}

/* Room for sets of up to `most` points. */
int vc_cuts_open(struct vc_cuts *cuts, const struct vc_shatter_class *class, size_t most,
                 struct vc_arena *arena, struct vc_err *err);

/* Take n points, whose `ranks` (n x d) have no gaps. */
void vc_cuts_place(struct vc_cuts *cuts, const uint32_t *ranks, size_t n);

/* Does a rule of the class give + to just the `positives` among `points`? */
bool vc_cuts_realise(struct vc_cuts *cuts, uint64_t points, uint64_t positives);

/* For the positives last asked about: the fewest splits that sort `points`, or limit + 1 if that is
 * more than `limit`. Unless it is 0 or too many, *first is the cut at the root. */
size_t vc_cuts_splits(struct vc_cuts *cuts, uint64_t points, size_t limit, size_t *first);

uint64_t vc_cuts_count(struct vc_cuts *cuts);
bool vc_cuts_shatter(struct vc_cuts *cuts);

/* A generous estimate of the steps of one vc_cuts_realise on n points. */
double vc_cuts_cost(const struct vc_shatter_class *class, size_t n);
#endif
