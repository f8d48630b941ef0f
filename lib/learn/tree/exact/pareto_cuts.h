/* The cuts that are worth trying when one side is a leaf. Rows that the leaf takes on without a new
 * error can only help the other side, so for each number of errors only the widest leaf matters. */
#ifndef VC_LEARN_TREE_EXACT_PARETO_CUTS_H
#define VC_LEARN_TREE_EXACT_PARETO_CUTS_H
#include "learn/tree/exact/subtree.h"

struct vc_pareto_cut {
	int32_t cut;    /* the rows on the left */
	int32_t errors; /* of the leaf */
};

/* Holds the Pareto cuts of many chains of cuts, end to end.
 */
struct vc_pareto_cuts {
	struct vc_pareto_cut *items;
	uint32_t *counts; /* by class */
	size_t count, capacity, class_capacity;
};

/* Append, by rising cut, the Pareto cuts with fewer than `limit` errors among the cuts that have
 * the feature and the side for missing cells of `test`. */
int vc_pareto_add(struct vc_pareto_cuts *pareto, const struct vc_sorted_view *view,
                  const struct vc_test *test, bool leaf_left, int32_t limit, struct vc_err *err);

/* The first of the items from..end-1 whose cut is at least `cut`, or else `end`. */
uint32_t vc_pareto_find(const struct vc_pareto_cuts *pareto, uint32_t from, uint32_t end,
                        int32_t cut);

void vc_pareto_free(struct vc_pareto_cuts *pareto);
#endif
