/* Moves that lower a tree's errors + lambda x bits. Under the Occam bound any search is free. */
#ifndef VC_LEARN_TREE_MDL_REFINE_H
#define VC_LEARN_TREE_MDL_REFINE_H
#include "base/rng.h"
#include "learn/tree/mdl/search_tree.h"

/* One thread's search. Errors are weighted so that the counted rows weigh 1 on average. */
struct vc_refiner {
	struct vc_walk walk;
	struct vc_node_pool pool;
	size_t depth, min_leaf;
	int32_t *amounts; /* each class's weight, in whole units */
	double unit;      /* the units in a weight of 1 */
	int32_t lightest;
	uint32_t *cared; /* room for rows */
	double lambda;   /* the errors that a bit is worth */
	uint64_t budget; /* vc_explore starts nothing once the walk's work passes it */
	struct vc_rng rng;
	bool thorough; /* improve subsets level by level */
	/* vc_settle or vc_polish reports progress from `done` to `done + share`, and moves `done`
	 * there. */
	const struct vc_run *run;
	double done, share;
};

/* One trip through the tree, which also brings every node's label, errors and bits up to date. */
struct vc_refine_pass {
	bool reroute;    /* replace each test by the best one for its two subtrees */
	size_t patience; /* grow leaves until so many splits on a path have not paid */
	double floor;    /* but no leaf with no more errors than this */
	double prune;    /* the lambda to prune at */
	bool reports;
};

int vc_refiner_open(struct vc_refiner *refiner, const struct vc_codebook *codebook,
                    const double *class_weights, size_t depth, size_t min_leaf, struct vc_err *err);
void vc_refiner_close(struct vc_refiner *refiner);

/* Memory ran out at some point, and every tree since is of no use. */
bool vc_refiner_failed(const struct vc_refiner *refiner);

void vc_settle(struct vc_refiner *refiner, struct vc_search_tree *tree, struct vc_refine_pass pass);

/* Regrow the leaves, prune lightly, and reroute twice. */
void vc_polish(struct vc_refiner *refiner, struct vc_search_tree *tree);

/* Try another subtree, drawn at random, at each node of a settled tree. */
void vc_explore(struct vc_refiner *refiner, struct vc_search_tree *tree);
#endif
