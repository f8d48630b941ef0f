/* The learner behind tree-grow: each ladder that is named, in turn. */
#ifndef VC_LEARN_TREE_LADDERS_LADDERS_H
#define VC_LEARN_TREE_LADDERS_LADDERS_H
#include "learn/tree/params.h"

/* The usual settings, with the learner filled in. */
struct vc_tree_params vc_tree_defaults(void);
#endif
