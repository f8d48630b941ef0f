/* Greedy trees: grow on all rows, then take the best pruning of each size. */
#ifndef VC_LEARN_TREE_CART_CART_H
#define VC_LEARN_TREE_CART_CART_H
#include "learn/tree/params.h"

struct vc_cart;

/* Grow as far as `depth` and `min_leaf` allow. Borrows the task. The tree does not depend on the
 * order of the rows. */
int vc_cart_grow(struct vc_cart **cart, const struct vc_task *task, size_t depth, size_t min_leaf,
                 struct vc_err *err);
void vc_cart_close(struct vc_cart *cart);

size_t vc_cart_splits(const struct vc_cart *cart);

/* Put into an empty model the pruning of least loss that has k splits, or the whole tree if it has
 * no more than that. Its leaves are filled. */
int vc_cart_prune(struct vc_model *model, struct vc_cart *cart, size_t k, struct vc_err *err);

/* The ladder of --cart. */
int vc_fit_cart_trees(const struct vc_tree_params *params, const struct vc_task *task,
                      struct vc_fits *fits, struct vc_err *err);
#endif
