/* The training rows, laid out for growing a tree. */
#ifndef VC_LEARN_TREE_CART_SAMPLE_H
#define VC_LEARN_TREE_CART_SAMPLE_H
#include "learn/learner.h"
#include "learn/tree/bins.h"

/* A cell of a column with many values. Ranks rise with the values; VC_MISSING is last. */
struct vc_sorted_cell {
	uint32_t rank, row;
};

/* Rows are renumbered by rising target and then weight, and every list breaks its ties by that
 * number. So a node's rows fall into one run for each class, and no sum depends on the order of the
 * file. A node owns the same stretch of `rows` and of each list in `sorted`. */
struct vc_tree_sample {
	const struct vc_data *data;
	double least;          /* the smallest sum of row weights in a leaf */
	double lightest;       /* of the row weights */
	bool limited;          /* `least` rules out more than an empty leaf */
	uint32_t *origin;      /* each row's number in `data` */
	uint32_t *labels;      /* NULL in regression */
	double *weights;       /* of the rows; NULL if all are 1 */
	double *class_weights; /* the largest is 1 */
	bool whole;            /* every loss is a whole number */
	double *y; /* regression: the target times 2^-exponent, so that no square overflows */
	int exponent;
	uint32_t *rows;
	struct vc_ranked_column *ranked; /* for each column; empty if it is in `sorted` */
	struct vc_sorted_cell **sorted;  /* for each column; NULL if it is text or has few values */
	double *largest;                 /* for each sorted column, its largest value */
	/* The columns that a histogram counts, and where each column's part of it begins. */
	uint32_t *counted;
	size_t counted_count, *count_starts, histogram_size;
	const struct vc_sorted_loops *loops; /* NULL without vector instructions for them */
	struct vc_arena arena;
};

enum { VC_COPIES_MAX = 32 };

/* How often to add a row of this weight. A small whole weight is added as so many copies, so that
 * rounding, and with it every tie, falls as it would for repeated rows. */
static inline unsigned vc_copies(double weight)
{
	return weight <= VC_COPIES_MAX && weight >= 1 && weight == (unsigned)weight
	               ? (unsigned)weight
	               : 1;
}

/* `sum` plus `term` times the row's weight. */
static inline double vc_add_weighted(double sum, double term, const double *weights, uint32_t row)
{
	if (!weights)
		return sum + term;
	const unsigned copies = vc_copies(weights[row]);

	for (unsigned copy = 0; copy < copies; copy++)
		sum += term * (weights[row] / copies);
	return sum;
}

static inline double vc_size_of_rows(const struct vc_tree_sample *sample, const uint32_t *rows,
                                     size_t count)
{
	double size = sample->weights ? 0 : (double)count;

	for (size_t i = 0; sample->weights && i < count; i++)
		size += sample->weights[rows[i]];
	return size;
}

int vc_tree_sample_open(struct vc_tree_sample *sample, const struct vc_task *task, size_t min_leaf,
                        struct vc_err *err);

/* Free what only growing needs. */
void vc_tree_sample_drop_columns(struct vc_tree_sample *sample);
void vc_tree_sample_close(struct vc_tree_sample *sample);
#endif
