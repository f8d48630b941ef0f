/* An index of some points by their rare features, so that a row meets only those that it shares. */
#ifndef VC_NUMERIC_POSTINGS_H
#define VC_NUMERIC_POSTINGS_H
#include "numeric/points.h"

struct vc_posting_list {
	uint32_t key, count; /* a count of 0 marks a free slot */
	size_t start;
};

struct vc_posting {
	size_t item;
	double value;
};

/* Starts as {0}, and keeps its memory from one build to the next. */
struct vc_postings {
	const struct vc_kernel_points *points;
	const uint32_t *which;
	size_t count;
	struct vc_posting_list *lists; /* a hash table of 2^(64 - shift) slots */
	unsigned shift;
	struct vc_posting *entries;
	double *norms, largest_norm;
	size_t list_capacity, entry_capacity, norm_capacity;
};

/* Index the points numbered in `which`. Borrows both. */
int vc_postings_build(struct vc_postings *index, const struct vc_kernel_points *points,
                      const uint32_t *which, size_t count, struct vc_err *err);

/* out[r * stride] = the squared distance (rbf) or the product (other kernels), over the rare
 * features, between the r-th point of the index and row i of `rare`. */
void vc_postings_compare(double *out, size_t stride, const struct vc_postings *index,
                         const struct vc_rows *rare, size_t i);

void vc_postings_free(struct vc_postings *index);

/* The same sum for the sparse parts of two rows, by merging them. */
double vc_sparse_compare(bool distance, const struct vc_rows *a, size_t i, const struct vc_rows *b,
                         size_t j);
#endif
