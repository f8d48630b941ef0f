/* The learner of erm-stump. */
#ifndef VC_LEARN_TREE_STUMP_STUMP_LEARNER_H
#define VC_LEARN_TREE_STUMP_STUMP_LEARNER_H
#include "learn/learner.h"

struct vc_stump_params {
	struct vc_learner learner;
	bool each_feature;
};

/* Sets up params->learner, and gives it. */
struct vc_learner *vc_stump_learner(struct vc_stump_params *params);
#endif
