/* tree-boost: ladders of boosted trees. */
#ifndef VC_LEARN_TREE_BOOST_BOOST_H
#define VC_LEARN_TREE_BOOST_BOOST_H
#include "base/list.h"
#include "learn/learner.h"

enum { VC_BOOST_ROUNDS_MAX = 100000, VC_BOOST_LEAVES_MAX = 4096 };

/* An empty list stands for the default. */
struct vc_boost_params {
	struct vc_learner learner;
	struct vc_numbers k, rate, leaves, min_leaf, l2;
	size_t depth; /* the most tests on a path, or SIZE_MAX */
	bool additive;
	struct vc_names monotone; /* COL=up or COL=down */
};

struct vc_boost_params vc_boost_defaults(void);
#endif
