/* From a chosen split to a test, and to the rows of its two sides. */
#ifndef VC_LEARN_TREE_CART_DIVIDE_H
#define VC_LEARN_TREE_CART_DIVIDE_H
#include "learn/tree/cart/split.h"
#include "learn/tree/tree_builder.h"

/* Give `node` the split's test, put the rows that go left first in the sample's `rows`, and mark
 * them in the scratch's `goes_left`. If rounding has left a side empty, *left_rows is 0 and the
 * node stays a leaf. */
int vc_apply_split(size_t *left_rows, struct vc_tree_builder *builder, uint32_t node,
                   const struct vc_cart_split *split, struct vc_tree_sample *sample,
                   const struct vc_node_rows *part, struct vc_split_scratch *scratch,
                   struct vc_err *err);

/* The same for a sorted list. Each side stays in order. */
void vc_divide_cells(struct vc_sorted_cell *cells, size_t count, const bool *goes_left,
                     struct vc_sorted_cell *spare, const struct vc_sorted_loops *loops);
#endif
