/* Coded trees while they are being searched for: linked, so that subtrees move at no cost. */
#ifndef VC_LEARN_TREE_MDL_SEARCH_TREE_H
#define VC_LEARN_TREE_MDL_SEARCH_TREE_H
#include "learn/tree/mdl/tree_code.h"
#include "learn/tree/tree_builder.h"

/* Every node describes itself as a leaf too, by `label`, `errors` and `label_bits`. */
struct vc_search_tree {
	struct vc_search_tree *left, *right; /* both NULL in a leaf */
	uint32_t label;
	unsigned left_parts;
	double errors, label_bits, test_bits;
	struct vc_coded_test test;
};

/* When memory runs out, arena.failed is set and trees come back cut short. */
struct vc_node_pool {
	struct vc_search_tree *spare;
	struct vc_arena arena;
};

struct vc_search_tree *vc_search_tree_leaf(struct vc_node_pool *pool); /* NULL if memory ran out */
struct vc_search_tree *vc_search_tree_copy(struct vc_node_pool *pool,
                                           const struct vc_search_tree *tree);
void vc_search_tree_release(struct vc_node_pool *pool, struct vc_search_tree *tree);

/* Give a node these children in place of its own. If either is NULL it becomes a leaf. */
void vc_search_tree_adopt(struct vc_node_pool *pool, struct vc_search_tree *node,
                          struct vc_search_tree *left, struct vc_search_tree *right);

/* Put one child's subtree in the place of its parent. */
void vc_search_tree_lift(struct vc_node_pool *pool, struct vc_search_tree *node, bool left);

struct vc_tree_totals {
	size_t splits;
	double errors, bits; /* the bits of tests and labels */
};
struct vc_tree_totals vc_search_tree_add_up(const struct vc_search_tree *tree);

/* Errors + lambda x bits, where the shape costs two bits a split. */
double vc_search_tree_cost(const struct vc_search_tree *tree, double lambda);

/* Cut the tree back to its pruning of least cost, which is returned. Two leaves of one label are
 * always joined. */
double vc_search_tree_prune(struct vc_node_pool *pool, struct vc_search_tree *tree, double lambda);

/* The same for one node, whose children are pruned and together cost `below`. */
double vc_search_tree_prune_node(struct vc_node_pool *pool, struct vc_search_tree *node,
                                 double below, double lambda);

/* What a settled tree pays besides its tests and labels. */
double vc_search_tree_shape_bits(const struct vc_search_tree *tree,
                                 const struct vc_codebook *codebook);

/* The tree's exact length in the codebook's code, worked out afresh from its tests and labels.
 * INFINITY if the code has no word for it, or if the walk ran out of memory. */
double vc_search_tree_bits(struct vc_walk *walk, const struct vc_search_tree *tree);

/* Put the tree's tests and labels in the place of a leaf of `builder`, whose rows are `here`. */
int vc_search_tree_build(struct vc_tree_builder *builder, uint32_t node,
                         const struct vc_search_tree *tree, struct vc_walk *walk,
                         struct vc_path_node *here, struct vc_err *err);
#endif
