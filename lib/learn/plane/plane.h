/* The hyperplane with the fewest training errors, for two classes. */
#ifndef VC_LEARN_PLANE_PLANE_H
#define VC_LEARN_PLANE_PLANE_H
#include "learn/learner.h"

struct vc_plane_params {
	struct vc_learner learner;
	double time_limit; /* seconds for each fit, in place of the steps; 0 for none */
	double steps;      /* the budget, at about a nanosecond a step; 0 for the default */
};

/* Gives one fit. Its `floor` holds for every plane, on the shortest decimals that read back as the
 * table's doubles; `optimal` says that the saved plane attains it through vc_predict. */
struct vc_learner *vc_plane_learner(struct vc_plane_params *params);
#endif
