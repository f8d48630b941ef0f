/* A node's histogram: its rows by class and by rank, in each column of few values. A child's is its
 * parent's less its sibling's, so only the smaller side of a split is ever counted (as in LightGBM;
 * Ke et al. 2017). The columns are taken in blocks, which threads can share. */
#ifndef VC_LEARN_TREE_CART_CLASS_COUNTS_H
#define VC_LEARN_TREE_CART_CLASS_COUNTS_H
#include "learn/tree/cart/sample.h"

size_t vc_count_blocks(const struct vc_tree_sample *sample);

/* Whether a node has rows enough to repay a histogram, of sample->histogram_size numbers. */
bool vc_repays_counting(const struct vc_tree_sample *sample, size_t rows);

/* For one block, add the `count` rows to `to` and take them out of `from`. Either may be NULL, and
 * `to` starts at zero. */
void vc_move_counts(uint32_t *to, uint32_t *from, const struct vc_tree_sample *sample, size_t block,
                    const uint32_t *rows, size_t count);
#endif
