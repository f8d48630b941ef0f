/* Trees while they are being searched for. */
#ifndef VC_LEARN_TREE_MDL_SEARCH_TREE_H
#define VC_LEARN_TREE_MDL_SEARCH_TREE_H
#include "learn/tree/mdl/tree_code.h"

/* Every node describes itself as a leaf too, by `label`, `errors` and `label_bits`. */
struct vc_draft {
	struct vc_draft *left, *right; /* both NULL in a leaf */
	uint32_t label;
	unsigned left_parts;
	double errors, label_bits, test_bits;
	struct vc_coded_test test;
};

/* Starts as {0}. When memory runs out, arena.failed is set and trees come back cut short. */
struct vc_drafts {
	struct vc_draft *spare;
	struct vc_arena arena;
};

struct vc_draft *vc_draft_leaf(struct vc_drafts *drafts); /* NULL if memory ran out */
struct vc_draft *vc_draft_copy(struct vc_drafts *drafts, const struct vc_draft *tree);
void vc_draft_release(struct vc_drafts *drafts, struct vc_draft *tree);

/* Give a node these children in place of its own. If either is NULL it becomes a leaf. */
void vc_draft_adopt(struct vc_drafts *drafts, struct vc_draft *node, struct vc_draft *left,
                    struct vc_draft *right);

/* Put one child's subtree in the place of its parent. */
void vc_draft_lift(struct vc_drafts *drafts, struct vc_draft *node, bool left);

struct vc_draft_totals {
	size_t splits;
	double errors, bits; /* the bits of tests and labels */
};
struct vc_draft_totals vc_draft_add_up(const struct vc_draft *tree);

/* Errors + lambda x bits, where the shape costs two bits a split. */
double vc_draft_cost(const struct vc_draft *tree, double lambda);

/* Cut the tree back to its pruning of least cost, which is returned. Two leaves of one label are
 * always joined. */
double vc_draft_prune(struct vc_drafts *drafts, struct vc_draft *tree, double lambda);

/* The same for one node, whose children are pruned and together cost `below`. */
double vc_draft_prune_node(struct vc_drafts *drafts, struct vc_draft *node, double below,
                           double lambda);

/* What a settled tree pays besides its tests and labels. */
double vc_draft_shape_bits(const struct vc_draft *tree, const struct vc_book *book);

/* The tree's exact length in the book's code, worked out afresh from its tests and labels.
 * INFINITY if the code has no word for it, or if the walk ran out of memory. */
double vc_draft_bits(struct vc_walk *walk, const struct vc_draft *tree);

/* Put the tree's tests and labels into an empty model, with its nodes in preorder. */
int vc_draft_to_model(struct vc_model *model, const struct vc_draft *tree,
                      const struct vc_book *book, struct vc_err *err);
#endif
