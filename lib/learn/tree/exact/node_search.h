/* Choosing the test at one node.
 *
 * At the root, tests are tried in rounds, in parallel, and each sees only what was known when its
 * round began. So the result never depends on the threads. */
#ifndef VC_LEARN_TREE_EXACT_NODE_SEARCH_H
#define VC_LEARN_TREE_EXACT_NODE_SEARCH_H
#include "learn/tree/exact/branch_and_bound.h"

/* The search for the best test at one node, for one way to share the splits between its sides. */
struct vc_node_search {
	struct vc_searcher *searcher;
	const struct vc_sorted_view *view;
	size_t level;            /* of the frame in use */
	size_t depth, splits[2]; /* of the subtrees */
	unsigned insistence;
	struct vc_search_frame *frame;
	struct vc_best_subtree *best;
};

/* Fill the frame's frontier with all tests; the arguments are those of vc_frontier_start. */
int vc_node_search_start(const struct vc_node_search *node, const int32_t whole[2], int32_t target,
                         struct vc_err *err);

/* Try the tests of the frame's frontier until all are ruled out, a tree reaches `floor`, or the
 * steps are spent. Better trees go to `best`. */
int vc_node_search_explore(const struct vc_node_search *node, uint32_t floor, struct vc_err *err);
#endif
