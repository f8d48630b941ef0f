/* The search for the plane with the fewest errors: local search and the two exact searches take
 * turns, in rounds that grow, until the floor meets the best plane or the budget is spent. */
#ifndef VC_LEARN_PLANE_PLANE_SEARCH_H
#define VC_LEARN_PLANE_PLANE_SEARCH_H
#include "learn/plane/cones.h"
#include "learn/plane/conflicts.h"

/* Set the first five members and leave the rest 0. Errors are weights of points. */
struct vc_plane_search {
	const struct vc_frame *frame;
	const struct vc_run *run;
	uint64_t seed;
	double budget;   /* in steps; may be INFINITY */
	double deadline; /* by vc_seconds; 0 for none */

	struct vc_incumbent best;
	size_t floor;
	bool over;

	unsigned round;
	double annealed, branched, coned; /* the steps of each method so far */
	size_t stuck_at;                  /* the errors at which conflicts last led nowhere */
	size_t stride;                    /* how far above the floor the next probe aims */
	struct vc_plane_progress progress;
	struct vc_cones cones;
	struct vc_arena arena;
};

int vc_plane_search_open(struct vc_plane_search *search, struct vc_err *err);
int vc_plane_search_round(struct vc_plane_search *search, struct vc_err *err);

/* Have the cones covered all planes and still left a gap, which more of them would not close? */
bool vc_plane_search_is_blurred(const struct vc_plane_search *search);

/* Take up a plane from elsewhere, if it is better: d + 1 numbers, the bias first. */
int vc_plane_search_offer(struct vc_plane_search *search, const double *plane, struct vc_err *err);

/* Move the best plane away from the points that it gets right. */
int vc_plane_search_widen(struct vc_plane_search *search, struct vc_err *err);

void vc_plane_search_free(struct vc_plane_search *search);
#endif
