/* The tests at one node that are not yet ruled out, held as spans between tests that were tried.
 *
 * More rows never make the best subtree better, and one more row costs at most one error. So for
 * any test whose left rows include those of a span's low end and lie within those of its high end,
 * the errors at the two ends bound its own. Cuts on an ordered column form chains of such sets, and
 * the subsets of a text column form a lattice. */
#ifndef VC_LEARN_TREE_EXACT_FRONTIER_H
#define VC_LEARN_TREE_EXACT_FRONTIER_H
#include "learn/tree/exact/pareto_cuts.h"
#include "learn/tree/exact/scan.h"

enum { VC_NO_SIDE = 2 };

/* A test: the rows that it sends left, and lower bounds on the errors of each side. */
struct vc_tried_test {
	int32_t rows, floor[2];
};

struct vc_interval {
	int64_t priority; /* the least is taken first */
	struct vc_tried_test low, high;
	struct vc_test test; /* at the low end */
	/* Text: the groups from `level` on are left at the high end and right at the low end. The
	 * test to try next moves that group at the low end, or if `lowers` at the high end. */
	uint8_t level;
	bool lowers;
	int32_t undecided;    /* the sum of those groups' level floors */
	uint32_t first_level; /* where the column's level floors begin */
	/* Ordered: the first and last cut that are still in question. */
	int32_t first, last;
	uint32_t first_pareto, end_pareto; /* beside a leaf: the only ones among them that matter */
};

/* Tests to try, each within the span of the same index. Whoever tries them fills `points`. */
struct vc_test_batch {
	size_t count;
	struct vc_test tests[VC_LANES];
	struct vc_interval spans[VC_LANES];
	struct vc_tried_test points[VC_LANES];
};

/* Keeps its memory from one use to the next. */
struct vc_frontier {
	const struct vc_sorted_view *view;
	int32_t target;   /* only trees with fewer errors are of interest; the caller lowers it */
	int32_t floor;    /* of the tests that were tried or given up */
	size_t leaf_side; /* the side that must be a leaf, or VC_NO_SIDE */
	struct vc_pareto_cuts pareto;
	/* For each text column in turn, for each of its first vc_level_bits groups: the fewest
	 * errors of either subtree on that group alone, or less. A tree's errors add up over
	 * disjoint rows, so a group costs at least this on whichever side it ends. The caller fills
	 * them first. */
	int32_t *level_floors;
	size_t level_capacity;
	/* The caller sets how many subsets of one column to try before giving up on the rest. */
	uint64_t patience;
	uint64_t *subsets_tried; /* by column */
	size_t column_capacity;
	struct vc_interval *heap;
	size_t count, capacity;
};

/* The groups of a column that tests can tell apart by a bit; none unless it is text. */
static inline size_t vc_level_bits(const struct vc_order *order)
{
	return order->text ? vc_min_size(order->groups, VC_LEVEL_BITS) : 0;
}

/* Begin with all tests on a sorted view. `whole` bounds the errors of the left and of the right
 * subtree if it gets all rows. */
int vc_frontier_start(struct vc_frontier *frontier, const struct vc_sorted_view *view,
                      const int32_t whole[2], size_t leaf_side, int32_t target, struct vc_err *err);

/* Take up to `most` tests, with several from one span if there are fewer than `least` otherwise.
 * An empty batch means that the frontier is exhausted. */
void vc_frontier_take(struct vc_frontier *frontier, struct vc_test_batch *batch, size_t least,
                      size_t most);

/* Take in the points of a batch. */
int vc_frontier_update(struct vc_frontier *frontier, struct vc_test_batch *batch,
                       struct vc_err *err);

/* No test makes fewer errors than this. It is at most the target. */
int32_t vc_frontier_floor(const struct vc_frontier *frontier);

void vc_frontier_free(struct vc_frontier *frontier);

/* The bound that the two ends give on one side's errors, for a test with `rows` on its left. */
int32_t vc_interval_floor(const struct vc_interval *span, size_t side, int32_t rows);

static inline int32_t vc_min_int(int32_t a, int32_t b)
{
	return a < b ? a : b;
}

static inline int32_t vc_max_int(int32_t a, int32_t b)
{
	return a > b ? a : b;
}
#endif
