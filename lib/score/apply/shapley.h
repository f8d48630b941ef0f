/* Shapley values of a tree's prediction. A player that is absent from a coalition has its tests
 * answered both ways, in the shares of the training rows. */
#ifndef VC_SCORE_APPLY_SHAPLEY_H
#define VC_SCORE_APPLY_SHAPLEY_H
#include "model/tree.h"

/* A tree, laid out. Each node but the root stands for the edge that leads to it. */
struct vc_shapley_tree {
	const struct vc_tree *tree;
	const uint32_t *players; /* of each input */
	size_t points;           /* of the quadrature */
	struct vc_shapley_edge *edges;
	double *tables;
};

/* Borrows `tree` and `players`. A failure stays in `arena`. */
void vc_shapley_open(struct vc_shapley_tree *out, const struct vc_tree *tree,
                     const uint32_t *players, struct vc_arena *arena);

/* Below, leaf l predicts values[l * stride]. This is the mean over the training rows. */
double vc_shapley_baseline(const struct vc_shapley_tree *laid, const double *values, size_t stride);

/* The doubles of scratch that a row needs. */
size_t vc_shapley_scratch(const struct vc_shapley_tree *laid);

/* Add each player's value for row i of `x` to shares[player]. */
void vc_shapley_add(double *shares, const struct vc_shapley_tree *laid, const double *values,
                    size_t stride, const struct vc_column *x, size_t i, double *scratch);
#endif
