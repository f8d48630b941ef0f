/* The two loops over sorted cells that take most of the time, for AVX2. They give just what the
 * plain loops do. */
#ifndef VC_LEARN_TREE_CART_SORTED_LOOPS_H
#define VC_LEARN_TREE_CART_SORTED_LOOPS_H
#include "learn/tree/cart/split.h"

/* A pass over two classes, with `a` and `b` of their rows on the left. */
struct vc_two_class_pass {
	const struct vc_sorted_cell *cells;
	const struct vc_node_rows *part;
	uint32_t boundary; /* the first row of the second class */
	double a, b, target;
};

struct vc_sorted_loops {
	/* Move cells left, four at a time, from `from` while they are before `to` and no cut after
	 * them beats the target. Returns the first that is not moved. */
	size_t (*skip_cuts)(struct vc_two_class_pass *pass, size_t from, size_t to);
	/* Begin vc_divide_cells on a multiple of four cells. Returns how many went left. */
	size_t (*divide)(struct vc_sorted_cell *cells, size_t count, const bool *goes_left,
	                 struct vc_sorted_cell *spare);
};

extern const struct vc_sorted_loops vc_sorted_loops_avx2;
#endif
