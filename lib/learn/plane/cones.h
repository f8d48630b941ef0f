/* The exact search for few dimensions, however many the errors. The space of all planes is cut into
 * cones. A point that is wrong at every edge of a cone is wrong throughout, which bounds the cone;
 * one that is not ruled out is halved, and only its undecided points are looked at again. */
#ifndef VC_LEARN_PLANE_CONES_H
#define VC_LEARN_PLANE_CONES_H
#include "learn/plane/frame.h"

enum { VC_CONE_WIDTH_MAX = 9 };

struct vc_cone {
	size_t floor; /* no plane in it makes fewer errors */
	double share; /* of all planes, by halvings */
	/* The vectors that span it, one after another. Each is the rounding of an exact mean of
	 * earlier ones, so that the cones leave no gaps. */
	double corners[VC_CONE_WIDTH_MAX * VC_CONE_WIDTH_MAX];
};

struct vc_cone_stack {
	struct vc_cone *items; /* from malloc */
	size_t count, capacity;
};

/* A search that can be carried on. Set the first three members and leave the rest 0. */
struct vc_cones {
	const struct vc_frame *frame;
	size_t aim;          /* planes with this many errors or more are of no interest */
	uint64_t face_steps; /* the most that one search of a lower dimension may take */

	bool begun;
	struct vc_cone_stack waiting; /* the caller frees its items */
	size_t unsettled;             /* the least floor of a cone that rounding kept open */
};

/* Can this frame be searched by cones? Unless it is faithful, only the plane is of use. */
bool vc_cones_suit(const struct vc_frame *frame);

/* Go on until no cone waits or the effort is spent. The threads do not affect the result. */
int vc_cones_search(struct vc_cones *cones, struct vc_incumbent *best, struct vc_effort *effort,
                    const struct vc_run *run, struct vc_err *err);

/* The proven least weight of errors so far. */
size_t vc_cones_floor(const struct vc_cones *cones, const struct vc_incumbent *best);

/* One thread's part of a search: take one cone apart, for about `effort`. */
struct vc_descent {
	const struct vc_cones *cones;
	struct vc_effort effort;
	struct vc_incumbent best;
	double v[VC_CONE_WIDTH_MAX]; /* what best.v points to */
	size_t unsettled;
	struct vc_cone_stack left; /* starts as the cone, and ends as its unfinished parts */
};

int vc_cone_descend(struct vc_descent *descent, struct vc_err *err);
#endif
