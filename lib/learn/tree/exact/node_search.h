/* Choosing the test at one node.
 *
 * At the root, tests are tried in rounds, in parallel, and each sees only what was known when its
 * round began. So the result never depends on the threads. */
#ifndef VC_LEARN_TREE_EXACT_NODE_SEARCH_H
#define VC_LEARN_TREE_EXACT_NODE_SEARCH_H
#include "learn/tree/exact/branch_and_bound.h"

/* The search for the best test at one node, for one way to share the splits between its sides. */
struct vc_fork {
	struct vc_searcher *searcher;
	const struct vc_view *view;
	size_t level;            /* of the frame in use */
	size_t depth, splits[2]; /* of the subtrees */
	unsigned insistence;
	struct vc_search_frame *frame;
	struct vc_outcome *best;
};

/* Fill the frame's frontier with all tests; the arguments are those of vc_frontier_start. */
int vc_fork_start(const struct vc_fork *node, const int32_t whole[2], int32_t target,
                  struct vc_err *err);

/* Try the tests of the frame's frontier until all are ruled out, a tree reaches `floor`, or the
 * steps are spent. Better trees go to `best`. */
int vc_fork_explore(const struct vc_fork *node, uint32_t floor, struct vc_err *err);
#endif
