/* The best dyadic tree of every size, by dynamic programming over the cells that halving makes. */
#ifndef VC_LEARN_TREE_DYADIC_HALVING_H
#define VC_LEARN_TREE_DYADIC_HALVING_H
#include "learn/learner.h"
#include "learn/tree/tree_builder.h"

enum { VC_HALVING_DEPTH_MAX = 24 };

/* An ordered column, and the range that is halved. */
struct vc_dyadic_axis {
	uint32_t input;
	double low, high;
	double blank; /* the value that a blank is taken for; with NaN it always goes right */
};

/* A value that lies, at each halving of the axis, on the side that has most of the pilot's rows. */
double vc_usual_value(struct vc_dyadic_axis axis, const double *values, const bool *pilot,
                      size_t n);

struct vc_halving;

/* Upper estimates, for trees of this depth, of the inner-loop steps and of the bytes. */
struct vc_halving_cost {
	double steps, bytes;
};
struct vc_halving_cost vc_halving_cost(size_t n, size_t axes, size_t classes, size_t depth);

/* Borrows the task and the axes. */
int vc_halving_solve(struct vc_halving **out, const struct vc_task *task,
                     const struct vc_dyadic_axis *axes, size_t axis_count, size_t depth,
                     struct vc_err *err);
void vc_halving_close(struct vc_halving *halving);

/* The fewest splits with which the fewest errors are reached. */
size_t vc_halving_splits(const struct vc_halving *halving);

/* Make `builder` the smallest of the best trees of at most k splits, and give its errors. */
int vc_halving_tree(struct vc_tree_builder *builder, size_t *errors,
                    const struct vc_halving *halving, size_t k, struct vc_err *err);
#endif
