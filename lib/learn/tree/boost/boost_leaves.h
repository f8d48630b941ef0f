/* The values of a tree's leaves, once its tests are chosen. */
#ifndef VC_LEARN_TREE_BOOST_BOOST_LEAVES_H
#define VC_LEARN_TREE_BOOST_BOOST_LEAVES_H
#include "learn/tree/boost/boost_grow.h"

struct vc_leaf_work {
	struct vc_totals *left; /* by step */
	double *low, *high;     /* by leaf */
};

void vc_leaf_work_take(struct vc_leaf_work *work, size_t leaves, struct vc_arena *arena);

/* Set the output's values and weights from the sums of its leaves, which are spoilt. In an input
 * where no training cell is missing, such a cell is sent the way of most rows. Returns whether that
 * may have moved a row that is left out. */
bool vc_boost_fill_leaves(struct vc_boost_output *output, struct vc_totals *sums,
                          const struct vc_leaf_work *work, const struct vc_boost_rows *rows,
                          const struct vc_boost_setting *setting);
#endif
