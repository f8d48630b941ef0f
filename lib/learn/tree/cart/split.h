/* The best split of one node on one column, by Gini impurity or by squared error. The `size` of
 * some rows is the sum of their row weights, and their `weight` takes in the class weights too. */
#ifndef VC_LEARN_TREE_CART_SPLIT_H
#define VC_LEARN_TREE_CART_SPLIT_H
#include "learn/tree/cart/sample.h"

/* The rows of one class in a node, up to `end`. In regression one run holds all the rows. */
struct vc_class_run {
	uint32_t label, end;
	double size;
	double weight; /* of the class */
	double total;  /* the run's weight, or the weighted sum of its targets less `mean` */
};

/* A node that is being split. */
struct vc_node_rows {
	size_t first, count;
	struct vc_class_run *runs;
	size_t width; /* the number of runs */
	double size, weight, mean;
	double least;           /* the smallest size of a side */
	const uint32_t *counts; /* the node's histogram, or NULL */
};

/* `last_left` and `first_right` are the ranks on either side of a cut; in a sorted column they are
 * places in the node's list. If only missing cells go right, `first_right` is VC_MISSING. */
struct vc_cart_split {
	double gain; /* the fall in impurity; negative while no split has been found */
	uint32_t column, last_left, first_right;
	bool missing_left, saw_missing;
};

/* The rows of a node that share one rank. `sums` has a number for each run. */
struct vc_rank_bin {
	uint32_t rank;
	bool left;
	double size, weight, key;
	double *sums;
};

/* One thread's scratch space. All zero between uses: `tally`, `tally_y` and `slots`. */
struct vc_split_scratch {
	struct vc_class_run *runs;
	uint32_t *tally, *slots;
	double *tally_y, *sums, *left;
	struct vc_rank_bin *bins;
	size_t bin_count, bin_capacity, sum_capacity;
	bool constant;   /* the column that was last tried has one value in the node */
	bool *goes_left; /* for each row */
	struct vc_sorted_cell *spare_cells;
	uint32_t *spare_rows;
	struct vc_arena arena;
	char apart[64]; /* from the next thread's, so that they share no line of the cache */
};

/* Each replaces `best` only by a split of strictly greater gain. */
void vc_split_sorted(struct vc_cart_split *best, const struct vc_tree_sample *sample,
                     const struct vc_node_rows *part, uint32_t column,
                     struct vc_split_scratch *scratch);

/* For a text column this leaves the column's own best subset in the `left` of the bins. */
int vc_split_binned(struct vc_cart_split *best, const struct vc_tree_sample *sample,
                    const struct vc_node_rows *part, uint32_t column,
                    struct vc_split_scratch *scratch, struct vc_err *err);
#endif
