/* The best tests at a node: those of least value + price x bits. */
#ifndef VC_LEARN_TREE_MDL_BEST_TESTS_H
#define VC_LEARN_TREE_MDL_BEST_TESTS_H
#include "learn/tree/mdl/tree_code.h"

/* What the walk's channels hold, and so what a test's value is. */
enum vc_test_aim {
	/* A channel for each class. The value is the change in entropy. */
	VC_PURIFY,
	/* One channel: a row's loss in the left subtree less that in the right. The value is the
	 * loss beyond that of sending all right; the subtrees may be `swapped`. */
	VC_REROUTE,
	/* Two channels for each class: rows that are now right, and wrong. The value is the change
	 * in loss if one side becomes a leaf: the left, or if `swapped` the right. */
	VC_CARVE
};

struct vc_test_request {
	enum vc_test_aim aim;
	const uint32_t *rows; /* with the walk's channels and amounts */
	size_t count, width;
	double price;
	int64_t least; /* VC_PURIFY: the smallest amount on a side */
	bool thorough; /* improve subsets level by level */
};

struct vc_priced_test {
	struct vc_coded_test test;
	double value, score;
	bool swapped;
};

/* Fill `best` with at most `wanted` tests, of different features, best first, each with a score
 * below `limit`. Returns how many. The node must have been prepared. */
size_t vc_choose_tests(struct vc_priced_test *best, size_t wanted, double limit,
                       struct vc_walk *walk, const struct vc_path_node *here,
                       const struct vc_test_request *request);
#endif
