/* A tree under construction. Every learner of trees builds its models with this. */
#ifndef VC_LEARN_TREE_TREE_BUILDER_H
#define VC_LEARN_TREE_TREE_BUILDER_H
#include "model/model.h"

/* A subtree that is replaced stays in the array, out of reach, until the tree is copied. */
struct vc_tree_builder {
	struct vc_tree tree; /* without `mass` */
	size_t level_count, node_capacity, level_capacity;
	size_t listed; /* the last levels, which wait for their test */
};

/* Make the tree one leaf. */
int vc_builder_start(struct vc_tree_builder *builder, struct vc_err *err);

/* Have the next test send this level left. The order does not matter. */
int vc_builder_list(struct vc_tree_builder *builder, uint32_t level, struct vc_err *err);

/* Make `node` a copy of `test`, with the levels that were listed and two new leaves: the last two
 * nodes. A listed VC_MISSING sets `missing_left`. Nodes may move. */
int vc_builder_split(struct vc_tree_builder *builder, uint32_t node, struct vc_node test,
                     struct vc_err *err);

/* The same with only the test of node `from` of another tree. */
int vc_builder_split_like(struct vc_tree_builder *builder, uint32_t node,
                          const struct vc_tree *tree, uint32_t from, struct vc_err *err);

/* Put all the nodes of another tree in the place of a leaf. */
int vc_builder_graft(struct vc_tree_builder *builder, uint32_t leaf,
                     const struct vc_tree_builder *part, struct vc_err *err);

/* Start anew with the tests that the root of another tree reaches, breadth first. */
int vc_builder_copy(struct vc_tree_builder *builder, const struct vc_tree *tree,
                    struct vc_err *err);

/* Copy all the nodes to `tree`, with memory from `arena`. */
int vc_builder_finish(struct vc_tree *tree, struct vc_arena *arena,
                      const struct vc_tree_builder *builder, struct vc_err *err);

void vc_builder_free(struct vc_tree_builder *builder);
#endif
