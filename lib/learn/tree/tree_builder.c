#include "learn/tree/tree_builder.h"
#include "base/sort.h"
#include <stdlib.h>
#include <string.h>

int vc_builder_start(struct vc_tree_builder *builder, struct vc_err *err)
{
	if (!VC_RESERVE(builder->tree.nodes, builder->node_capacity, 1))
		return vc_fail_memory(err);
	builder->tree.nodes[0] = (struct vc_node){0};
	builder->tree.count = 1;
	builder->level_count = builder->listed = 0;
	return 0;
}

int vc_builder_list(struct vc_tree_builder *builder, uint32_t level, struct vc_err *err)
{
	if (!VC_RESERVE(builder->tree.levels, builder->level_capacity, builder->level_count + 1))
		return vc_fail_memory(err);
	builder->tree.levels[builder->level_count++] = level;
	builder->listed++;
	return 0;
}

int vc_builder_split(struct vc_tree_builder *builder, uint32_t node, struct vc_node test,
                     struct vc_err *err)
{
	struct vc_tree *tree = &builder->tree;

	if (!VC_RESERVE(tree->nodes, builder->node_capacity, tree->count + 2))
		return vc_fail_memory(err);
	test.first_level = (uint32_t)(builder->level_count - builder->listed);
	if (builder->listed > 1)
		qsort(tree->levels + test.first_level, builder->listed, sizeof *tree->levels,
		      vc_compare_u32);
	if (builder->listed > 0 && tree->levels[builder->level_count - 1] == VC_MISSING) {
		test.missing_left = true;
		builder->level_count--;
	}
	builder->listed = 0;
	test.level_count = (uint32_t)builder->level_count - test.first_level;
	test.left = (uint32_t)tree->count++;
	test.right = (uint32_t)tree->count++;
	tree->nodes[node] = test;
	tree->nodes[test.left] = tree->nodes[test.right] = (struct vc_node){0};
	return 0;
}

int vc_builder_split_like(struct vc_tree_builder *builder, uint32_t node,
                          const struct vc_tree *tree, uint32_t from, struct vc_err *err)
{
	const struct vc_node *old = &tree->nodes[from];
	const struct vc_node test = {
	        .input = old->input, .missing_left = old->missing_left, .cut = old->cut};

	for (size_t i = 0; i < old->level_count; i++)
		if (vc_builder_list(builder, tree->levels[old->first_level + i], err) < 0)
			return -1;
	return vc_builder_split(builder, node, test, err);
}

int vc_builder_graft(struct vc_tree_builder *builder, uint32_t leaf,
                     const struct vc_tree_builder *part, struct vc_err *err)
{
	struct vc_tree *tree = &builder->tree;
	const uint32_t offset = (uint32_t)tree->count - 1;

	if (!VC_RESERVE(tree->nodes, builder->node_capacity, tree->count + part->tree.count) ||
	    !VC_RESERVE(tree->levels, builder->level_capacity,
	                builder->level_count + part->level_count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < part->tree.count; i++) {
		struct vc_node *moved = &tree->nodes[i ? tree->count++ : leaf];

		*moved = part->tree.nodes[i];
		if (moved->left) {
			moved->left += offset;
			moved->right += offset;
			moved->first_level += (uint32_t)builder->level_count;
		}
	}
	for (size_t i = 0; i < part->level_count; i++)
		tree->levels[builder->level_count++] = part->tree.levels[i];
	return 0;
}

/* A node that waits for its turn has its number in `tree` as its `input`. */
int vc_builder_copy(struct vc_tree_builder *builder, const struct vc_tree *tree, struct vc_err *err)
{
	if (vc_builder_start(builder, err) < 0)
		return -1;
	for (uint32_t i = 0; i < builder->tree.count; i++) {
		const uint32_t from = builder->tree.nodes[i].input;

		builder->tree.nodes[i].input = 0;
		if (!tree->nodes[from].left)
			continue;
		if (vc_builder_split_like(builder, i, tree, from, err) < 0)
			return -1;
		builder->tree.nodes[builder->tree.count - 2].input = tree->nodes[from].left;
		builder->tree.nodes[builder->tree.count - 1].input = tree->nodes[from].right;
	}
	return 0;
}

int vc_builder_finish(struct vc_tree *tree, struct vc_arena *arena,
                      const struct vc_tree_builder *builder, struct vc_err *err)
{
	tree->count = builder->tree.count;
	if (!VC_TAKE(arena, tree->nodes, tree->count) ||
	    !VC_TAKE(arena, tree->levels, builder->level_count))
		return vc_fail_memory(err);
	memcpy(tree->nodes, builder->tree.nodes, tree->count * sizeof *tree->nodes);
	for (size_t i = 0; i < builder->level_count; i++)
		tree->levels[i] = builder->tree.levels[i];
	return 0;
}

void vc_builder_free(struct vc_tree_builder *builder)
{
	free(builder->tree.nodes);
	free(builder->tree.levels);
	*builder = (struct vc_tree_builder){0};
}
