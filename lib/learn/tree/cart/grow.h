/* Growing a whole tree, greedily. */
#ifndef VC_LEARN_TREE_CART_GROW_H
#define VC_LEARN_TREE_CART_GROW_H
#include "learn/tree/cart/sample.h"

/* Every node describes itself as a leaf too: `rows`, `value` and `loss` are set, the last two on
 * the sample's scale and with its class weights. Its rows begin at `first` in the sample's list. */
struct vc_grown_node {
	struct vc_node node;
	uint32_t first, depth;
};

/* Node 0 is the root, and children come after their parent. */
struct vc_grown {
	struct vc_grown_node *nodes;
	size_t count, capacity;
	uint32_t *levels;
	size_t level_count, level_capacity;
};

/* Split until each leaf is pure, is `depth` deep or has no split left. Rearranges the sample.
 * `tree` starts as {0}; free it even after a failure. */
int vc_grow_tree(struct vc_grown *tree, struct vc_tree_sample *sample, size_t depth,
                 const struct vc_run *run, struct vc_err *err);
void vc_grown_free(struct vc_grown *tree);
#endif
