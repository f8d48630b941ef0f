/* The training rows, laid out for growing a tree. */
#ifndef VC_LEARN_TREE_CART_SAMPLE_H
#define VC_LEARN_TREE_CART_SAMPLE_H
#include "learn/learner.h"
#include "learn/tree/bins.h"

/* A cell of a column with many values. Ranks rise with the values; VC_MISSING is last. */
struct vc_sorted_cell {
	uint32_t rank, row;
};

/* Rows are renumbered by rising target, and every list breaks its ties by that number. So a node's
 * rows fall into one run for each class, and no sum depends on the order of the file.
 * A node owns the same stretch of `rows` and of each list in `sorted`. */
struct vc_tree_sample {
	const struct vc_data *data;
	size_t min_leaf;
	uint32_t *origin; /* each row's number in `data` */
	uint32_t *labels; /* NULL in regression */
	double *weights;  /* of the classes; the largest is 1 */
	double *y; /* regression: the target times 2^-exponent, so that no square overflows */
	int exponent;
	uint32_t *rows;
	struct vc_ranked_column *ranked; /* for each column; empty if it is in `sorted` */
	struct vc_sorted_cell **sorted;  /* for each column; NULL if it is text or has few values */
	double *largest;                 /* for each sorted column, its largest value */
	struct vc_arena arena;
};

int vc_tree_sample_open(struct vc_tree_sample *sample, const struct vc_task *task, size_t min_leaf,
                        struct vc_err *err);

/* Free what only growing needs. */
void vc_tree_sample_drop_columns(struct vc_tree_sample *sample);
void vc_tree_sample_close(struct vc_tree_sample *sample);
#endif
