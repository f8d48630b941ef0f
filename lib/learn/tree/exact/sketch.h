/* A tree under construction, whose subtrees can be replaced. */
#ifndef VC_LEARN_TREE_EXACT_SKETCH_H
#define VC_LEARN_TREE_EXACT_SKETCH_H
#include "learn/learner.h"
#include "learn/tree/exact/view.h"

/* Starts as {0}. Only the tests of `tree` are kept. A subtree that is replaced stays in the array,
 * out of reach, until the sketch is copied. */
struct vc_sketch {
	struct vc_tree tree;
	size_t level_count, node_capacity, level_capacity;
};

/* Make the sketch one leaf. */
int vc_sketch_start(struct vc_sketch *sketch, struct vc_err *err);

/* Make the sketch a copy of the nodes of another tree that its root reaches. */
int vc_sketch_copy(struct vc_sketch *sketch, const struct vc_tree *tree, struct vc_err *err);

/* Give `node` the test in `test`, whose levels are already in place, and two new leaves. */
int vc_sketch_branch(struct vc_sketch *sketch, uint32_t node, struct vc_node test,
                     struct vc_err *err);

/* The same with the test on `feature` that sends left the rows of `view` whose mark is 1. Neither
 * side may be empty. An ordered column must send some present cell left. */
int vc_sketch_split(struct vc_sketch *sketch, uint32_t node, const struct vc_data *data,
                    const struct vc_view *view, uint32_t feature, const uint32_t *marks,
                    struct vc_err *err);

/* Put the sketch into an empty model, and fill its leaves. */
int vc_sketch_finish(struct vc_model *model, const struct vc_sketch *sketch,
                     const struct vc_task *task, struct vc_err *err);

/* The training errors of a tree whose leaves are filled. */
uint32_t vc_filled_tree_errors(const struct vc_tree *tree);

/* Write `optimal` and `floor` for a finished tree, given a proven least number of errors. */
void vc_put_tree_proof(struct vc_fit *fit, size_t floor);

void vc_sketch_free(struct vc_sketch *sketch);
#endif
