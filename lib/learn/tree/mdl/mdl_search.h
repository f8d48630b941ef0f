/* The search for coded trees of low bound, which keeps the best that it meets of each size. */
#ifndef VC_LEARN_TREE_MDL_MDL_SEARCH_H
#define VC_LEARN_TREE_MDL_MDL_SEARCH_H
#include "learn/tree/mdl/refine.h"

enum vc_mdl_effort {
	VC_GROW_AND_PRUNE,
	VC_REFINE,          /* then three rounds of regrowing and rerouting */
	VC_EXPLORE_BRIEFLY, /* then other subtrees, while a quarter of the budget of steps lasts */
	VC_EXPLORE          /* or all of it */
};

enum { VC_RUNGS = 128 };

struct vc_rung {
	struct vc_search_tree *tree; /* NULL if none of this size was met */
	struct vc_tree_totals totals;
	double bound; /* at a fixed delta; it only steers the search */
};

/* Fill `rungs`, which start as {0}, with trees that the refiner owns. They rise in size from a
 * leaf, one for each k up to 32 and then ever fewer. */
int vc_search_coded_trees(struct vc_rung rungs[VC_RUNGS], struct vc_refiner *refiner,
                          enum vc_mdl_effort effort, const struct vc_run *run, struct vc_err *err);
#endif
