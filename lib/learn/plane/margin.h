/* The plane that keeps chosen points farthest on chosen sides, by the simplex method in doubles.
 * Its answers are guesses until they are checked. */
#ifndef VC_LEARN_PLANE_MARGIN_H
#define VC_LEARN_PLANE_MARGIN_H
#include "learn/plane/frame.h"
#include "numeric/simplex.h"

enum vc_side { VC_SIDE_ANY, VC_SIDE_RIGHT, VC_SIDE_WRONG };

struct vc_margin {
	const struct vc_frame *frame;
	unsigned char *sides; /* for the caller to set: a vc_side for each point */
	bool *costly;         /* likewise: points to keep out of a conflict where others will do */
	double *v;            /* after VC_SEPARABLE; no entry is above 1 in size */
	uint32_t *conflict;   /* after VC_INSEPARABLE: points that no plane seems to satisfy */
	size_t conflict_count;

	double *inverse, *column, *entering;
	uint32_t *basis;
	size_t cursor;
};

int vc_margin_open(struct vc_margin *margin, const struct vc_frame *frame, struct vc_arena *arena,
                   struct vc_err *err);
enum vc_separation vc_margin_solve(struct vc_margin *margin, struct vc_effort *effort);

/* True only if the last conflict is one whatever the rounding, which takes width + 1 points with
 * the origin well inside their hull. */
bool vc_margin_is_sure(struct vc_margin *margin, struct vc_effort *effort);
#endif
