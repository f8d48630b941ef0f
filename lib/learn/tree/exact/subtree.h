/* Tests and small trees as the search holds them: in terms of the view that they divide. */
#ifndef VC_LEARN_TREE_EXACT_SUBTREE_H
#define VC_LEARN_TREE_EXACT_SUBTREE_H
#include "learn/tree/stump/sorted_view.h"

enum {
	VC_PLAN_DEPTH_MAX = 6, /* of a full tree */
	VC_PLAN_MAX = (1 << VC_PLAN_DEPTH_MAX) - 1,
	VC_LEVEL_BITS = 64
};

/* An ordered column sends left its first `choice` rows, where missing cells come first if
 * `missing_left` and else last. A text column sends left the groups whose bit is set in `choice`;
 * the last bit stands for all the groups that remain. */
struct vc_test {
	uint64_t choice;
	uint32_t feature; /* VC_NONE in a plan: the best stump, whichever that is */
	bool missing_left;
	bool left_grows, right_grows; /* in a plan: that child is not a leaf */
};

/* The best tree that is known in a class, and how few errors any tree of the class can make.
 * The plan is the tree's tests, each before those of its left and then its right subtree. */
struct vc_best_subtree {
	uint32_t floor;
	uint32_t errors; /* VC_NONE if no tree is known */
	uint32_t count;
	struct vc_test plan[VC_PLAN_MAX];
};

/* Set bit i of each row's mark if tests[i] sends it left, for up to 32 tests. */
void vc_mark_tests(uint32_t *marks, const struct vc_sorted_view *view, const struct vc_test *tests,
                   size_t count);

/* The outcome of a class of at most one split, whose least errors are known. */
void vc_subtree_of_stump(struct vc_best_subtree *out, uint32_t leaf_errors, uint32_t errors);

/* Make `out` hold the tree that has `test` above the trees of the two sides. */
void vc_join_subtrees(struct vc_best_subtree *out, struct vc_test test,
                      const struct vc_best_subtree sides[2]);
#endif
