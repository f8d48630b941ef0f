/* Branch and bound for the tree with the fewest errors. */
#ifndef VC_LEARN_TREE_EXACT_BRANCH_AND_BOUND_H
#define VC_LEARN_TREE_EXACT_BRANCH_AND_BOUND_H
#include "learn/tree/exact/searcher.h"

/* The trees of at most `depth` and `splits`, of which only those with fewer than `target` errors
 * matter. None is known to make fewer than `floor`. One of the two limits must keep the splits
 * within VC_PLAN_MAX. */
struct vc_search_goal {
	size_t depth, splits;
	uint32_t floor, target;
	/* Subsets of many levels can take for ever, and a bound is usually enough. Each degree of
	 * insistence doubles the search's patience with them. */
	unsigned insistence;
};

enum { VC_INSISTENCE_MAX = 32 };

/* Unless it is cut short or gives up on some subsets, this ends with out->floor equal to
 * out->errors or at least the target. `level` is the first free frame. */
int vc_searcher_solve(struct vc_searcher *searcher, struct vc_sorted_view *view, size_t level,
                      struct vc_search_goal goal, struct vc_best_subtree *out, struct vc_err *err);

/* The bound that needs no search: twins, and classes that get no leaf. */
uint32_t vc_plain_floor(const struct vc_sorted_view *view, size_t leaves);

/* The most splits that a depth allows, or SIZE_MAX. */
static inline size_t vc_full_splits(size_t depth)
{
	return depth < 31 ? ((size_t)1 << depth) - 1 : SIZE_MAX;
}
#endif
