/* The pruning of least loss for every number of splits, exactly. */
#ifndef VC_LEARN_TREE_CART_PRUNE_H
#define VC_LEARN_TREE_CART_PRUNE_H
#include "model/model.h"

struct vc_prunings {
	uint32_t *splits; /* for each node, those of its whole subtree */
	size_t *starts;   /* for each node whose children are both split, its place in `shares` */
	uint32_t *shares; /* for each number of splits below such a node, those on its left */
	struct vc_arena arena;
};

/* `whole` says that every loss is a whole number. Takes about as many steps as the depths of the
 * leaves add up to. */
int vc_find_prunings(struct vc_prunings *prunings, const struct vc_tree *tree, bool whole,
                     struct vc_err *err);

/* When the subtree of node `at` keeps k >= 1 splits, how many its left child keeps. */
size_t vc_left_share(const struct vc_prunings *prunings, const struct vc_tree *tree, size_t at,
                     size_t k);
#endif
