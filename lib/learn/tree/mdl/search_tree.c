#include "learn/tree/mdl/search_tree.h"
#include <math.h>

enum { SHAPE_BITS = 2 };

struct vc_search_tree *vc_search_tree_leaf(struct vc_node_pool *pool)
{
	struct vc_search_tree *node = pool->spare;

	if (!node)
		return VC_TAKE(&pool->arena, node, 1);
	pool->spare = node->left;
	*node = (struct vc_search_tree){0};
	return node;
}

void vc_search_tree_release(struct vc_node_pool *pool, struct vc_search_tree *tree)
{
	if (!tree)
		return;
	vc_search_tree_release(pool, tree->left);
	vc_search_tree_release(pool, tree->right);
	tree->left = pool->spare;
	pool->spare = tree;
}

void vc_search_tree_adopt(struct vc_node_pool *pool, struct vc_search_tree *node,
                          struct vc_search_tree *left, struct vc_search_tree *right)
{
	vc_search_tree_release(pool, node->left);
	vc_search_tree_release(pool, node->right);
	node->left = right ? left : NULL;
	node->right = left ? right : NULL;
}

struct vc_search_tree *vc_search_tree_copy(struct vc_node_pool *pool,
                                           const struct vc_search_tree *tree)
{
	struct vc_search_tree *copy = vc_search_tree_leaf(pool);

	if (!copy)
		return NULL;
	*copy = *tree;
	copy->left = copy->right = NULL;
	if (tree->left)
		vc_search_tree_adopt(pool, copy, vc_search_tree_copy(pool, tree->left),
		                     vc_search_tree_copy(pool, tree->right));
	return copy;
}

void vc_search_tree_lift(struct vc_node_pool *pool, struct vc_search_tree *node, bool left)
{
	struct vc_search_tree *child = left ? node->left : node->right;

	vc_search_tree_release(pool, left ? node->right : node->left);
	*node = *child;
	child->left = child->right = NULL;
	vc_search_tree_release(pool, child);
}

struct vc_tree_totals vc_search_tree_add_up(const struct vc_search_tree *tree)
{
	if (!tree->left)
		return (struct vc_tree_totals){0, tree->errors, tree->label_bits};
	const struct vc_tree_totals left = vc_search_tree_add_up(tree->left);
	const struct vc_tree_totals right = vc_search_tree_add_up(tree->right);

	return (struct vc_tree_totals){left.splits + right.splits + 1, left.errors + right.errors,
	                               left.bits + right.bits + tree->test_bits};
}

double vc_search_tree_cost(const struct vc_search_tree *tree, double lambda)
{
	const struct vc_tree_totals totals = vc_search_tree_add_up(tree);

	return totals.errors + lambda * (totals.bits + SHAPE_BITS * (double)totals.splits);
}

double vc_search_tree_prune_node(struct vc_node_pool *pool, struct vc_search_tree *node,
                                 double below, double lambda)
{
	const double as_leaf = node->errors + lambda * node->label_bits;
	const double as_split = below + lambda * (SHAPE_BITS + node->test_bits);

	if (node->left && as_split < as_leaf &&
	    (node->left->left || node->right->left || node->left->label != node->right->label))
		return as_split;
	vc_search_tree_adopt(pool, node, NULL, NULL);
	return as_leaf;
}

double vc_search_tree_prune(struct vc_node_pool *pool, struct vc_search_tree *tree, double lambda)
{
	const double left = tree->left ? vc_search_tree_prune(pool, tree->left, lambda) : 0;
	const double right = tree->left ? vc_search_tree_prune(pool, tree->right, lambda) : 0;

	return vc_search_tree_prune_node(pool, tree, left + right, lambda);
}

/* Adds the subtree's splits to `splits`. */
static double shape_bits(const struct vc_search_tree *tree, const struct vc_codebook *codebook,
                         size_t *splits)
{
	size_t left = 0, right = 0;

	if (!tree->left)
		return 0;
	const double below =
	        shape_bits(tree->left, codebook, &left) + shape_bits(tree->right, codebook, &right);

	*splits += left + right + 1;
	return below + vc_share_bits(codebook, tree->left_parts, left, right);
}

double vc_search_tree_shape_bits(const struct vc_search_tree *tree,
                                 const struct vc_codebook *codebook)
{
	size_t splits = 0;
	const double bits = shape_bits(tree, codebook, &splits);

	return bits + vc_frame_bits(codebook, splits);
}

static double subtree_bits(struct vc_walk *walk, struct vc_path_node *here,
                           const struct vc_search_tree *tree, uint32_t barred)
{
	if (!tree->left)
		return vc_label_bits(walk, here, tree->label, barred);
	if (!vc_code_prepare(walk, here) || !vc_walk_divide(walk, here, &tree->test))
		return INFINITY;
	const double test = vc_test_bits(walk->codebook, here, &tree->test) +
	                    vc_share_bits(walk->codebook, vc_left_parts(walk, here),
	                                  vc_search_tree_add_up(tree->left).splits,
	                                  vc_search_tree_add_up(tree->right).splits);
	const double left = subtree_bits(walk, vc_walk_child(here, true), tree->left, VC_NONE);

	return test + left +
	       subtree_bits(walk, vc_walk_child(here, false), tree->right,
	                    tree->left->left ? VC_NONE : tree->left->label);
}

double vc_search_tree_bits(struct vc_walk *walk, const struct vc_search_tree *tree)
{
	return vc_frame_bits(walk->codebook, vc_search_tree_add_up(tree).splits) +
	       subtree_bits(walk, walk->path, tree, VC_NONE);
}

int vc_search_tree_build(struct vc_tree_builder *builder, uint32_t node,
                         const struct vc_search_tree *tree, struct vc_walk *walk,
                         struct vc_path_node *here, struct vc_err *err)
{
	if (!tree->left) {
		builder->tree.nodes[node].label = tree->label;
		return 0;
	}
	const struct vc_coded_feature *feature = &walk->codebook->features[tree->test.feature];
	const struct vc_node test = {.input = feature->input,
	                             .missing_left =
	                                     vc_blanks_go_left(walk->codebook, here, &tree->test),
	                             .cut = feature->ordered ? feature->cuts[tree->test.cut] : 0};
	const uint32_t left = (uint32_t)builder->tree.count;

	for (size_t level = 0; !feature->ordered && level < feature->count; level++)
		if (vc_lists_level(&tree->test, level) &&
		    vc_builder_list(builder, feature->levels[level], err) < 0)
			return -1;
	if (vc_builder_split(builder, node, test, err) < 0)
		return -1;
	if (!vc_walk_divide(walk, here, &tree->test))
		return vc_fail_memory(err);
	if (vc_search_tree_build(builder, left, tree->left, walk, vc_walk_child(here, true), err) <
	    0)
		return -1;
	return vc_search_tree_build(builder, left + 1, tree->right, walk,
	                            vc_walk_child(here, false), err);
}
