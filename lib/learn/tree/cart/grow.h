/* Growing a whole tree, greedily. */
#ifndef VC_LEARN_TREE_CART_GROW_H
#define VC_LEARN_TREE_CART_GROW_H
#include "learn/tree/cart/sample.h"
#include "learn/tree/tree_builder.h"

/* Split until each leaf is pure, is `depth` deep or has no split left. Every node describes itself
 * as a leaf too: `rows`, `value` and `loss` are set, the last two on the sample's scale and with
 * its class weights. The sample's rows end in the order of the leaves, from left to right. */
int vc_grow_tree(struct vc_tree_builder *grown, struct vc_tree_sample *sample, size_t depth,
                 const struct vc_run *run, struct vc_err *err);
#endif
