#include "learn/tree/mdl/search_tree.h"
#include <math.h>

enum { SHAPE_BITS = 2 };

struct vc_draft *vc_draft_leaf(struct vc_drafts *drafts)
{
	struct vc_draft *node = drafts->spare;

	if (!node)
		return VC_TAKE(&drafts->arena, node, 1);
	drafts->spare = node->left;
	*node = (struct vc_draft){0};
	return node;
}

void vc_draft_release(struct vc_drafts *drafts, struct vc_draft *tree)
{
	if (!tree)
		return;
	vc_draft_release(drafts, tree->left);
	vc_draft_release(drafts, tree->right);
	tree->left = drafts->spare;
	drafts->spare = tree;
}

void vc_draft_adopt(struct vc_drafts *drafts, struct vc_draft *node, struct vc_draft *left,
                    struct vc_draft *right)
{
	vc_draft_release(drafts, node->left);
	vc_draft_release(drafts, node->right);
	node->left = right ? left : NULL;
	node->right = left ? right : NULL;
}

struct vc_draft *vc_draft_copy(struct vc_drafts *drafts, const struct vc_draft *tree)
{
	struct vc_draft *copy = vc_draft_leaf(drafts);

	if (!copy)
		return NULL;
	*copy = *tree;
	copy->left = copy->right = NULL;
	if (tree->left)
		vc_draft_adopt(drafts, copy, vc_draft_copy(drafts, tree->left),
		               vc_draft_copy(drafts, tree->right));
	return copy;
}

void vc_draft_lift(struct vc_drafts *drafts, struct vc_draft *node, bool left)
{
	struct vc_draft *child = left ? node->left : node->right;

	vc_draft_release(drafts, left ? node->right : node->left);
	*node = *child;
	child->left = child->right = NULL;
	vc_draft_release(drafts, child);
}

struct vc_draft_totals vc_draft_add_up(const struct vc_draft *tree)
{
	if (!tree->left)
		return (struct vc_draft_totals){0, tree->errors, tree->label_bits};
	const struct vc_draft_totals left = vc_draft_add_up(tree->left);
	const struct vc_draft_totals right = vc_draft_add_up(tree->right);

	return (struct vc_draft_totals){left.splits + right.splits + 1, left.errors + right.errors,
	                                left.bits + right.bits + tree->test_bits};
}

double vc_draft_cost(const struct vc_draft *tree, double lambda)
{
	const struct vc_draft_totals totals = vc_draft_add_up(tree);

	return totals.errors + lambda * (totals.bits + SHAPE_BITS * (double)totals.splits);
}

double vc_draft_prune_node(struct vc_drafts *drafts, struct vc_draft *node, double below,
                           double lambda)
{
	const double as_leaf = node->errors + lambda * node->label_bits;
	const double as_split = below + lambda * (SHAPE_BITS + node->test_bits);

	if (node->left && as_split < as_leaf &&
	    (node->left->left || node->right->left || node->left->label != node->right->label))
		return as_split;
	vc_draft_adopt(drafts, node, NULL, NULL);
	return as_leaf;
}

double vc_draft_prune(struct vc_drafts *drafts, struct vc_draft *tree, double lambda)
{
	const double left = tree->left ? vc_draft_prune(drafts, tree->left, lambda) : 0;
	const double right = tree->left ? vc_draft_prune(drafts, tree->right, lambda) : 0;

	return vc_draft_prune_node(drafts, tree, left + right, lambda);
}

/* Adds the subtree's splits to `splits`. */
static double shape_bits(const struct vc_draft *tree, const struct vc_book *book, size_t *splits)
{
	size_t left = 0, right = 0;

	if (!tree->left)
		return 0;
	const double below =
	        shape_bits(tree->left, book, &left) + shape_bits(tree->right, book, &right);

	*splits += left + right + 1;
	return below + vc_share_bits(book, tree->left_parts, left, right);
}

double vc_draft_shape_bits(const struct vc_draft *tree, const struct vc_book *book)
{
	size_t splits = 0;
	const double bits = shape_bits(tree, book, &splits);

	return bits + vc_frame_bits(book, splits);
}

static double subtree_bits(struct vc_walk *walk, struct vc_site *site, const struct vc_draft *tree,
                           uint32_t barred)
{
	if (!tree->left)
		return vc_label_bits(walk, site, tree->label, barred);
	if (!vc_code_prepare(walk, site) || !vc_walk_divide(walk, site, &tree->test))
		return INFINITY;
	const double test = vc_test_bits(walk->book, site, &tree->test) +
	                    vc_share_bits(walk->book, vc_left_parts(walk, site),
	                                  vc_draft_add_up(tree->left).splits,
	                                  vc_draft_add_up(tree->right).splits);
	const double left = subtree_bits(walk, vc_walk_child(site, true), tree->left, VC_NONE);

	return test + left +
	       subtree_bits(walk, vc_walk_child(site, false), tree->right,
	                    tree->left->left ? VC_NONE : tree->left->label);
}

double vc_draft_bits(struct vc_walk *walk, const struct vc_draft *tree)
{
	return vc_frame_bits(walk->book, vc_draft_add_up(tree).splits) +
	       subtree_bits(walk, walk->sites, tree, VC_NONE);
}

static size_t count_levels(const struct vc_draft *tree)
{
	size_t count = 0;

	if (!tree->left)
		return 0;
	for (size_t word = 0; word < VC_COUNT(tree->test.levels); word++)
		count += (size_t)__builtin_popcountll(tree->test.levels[word]);
	return count + count_levels(tree->left) + count_levels(tree->right);
}

static uint32_t write_nodes(struct vc_tree *out, uint32_t *levels, const struct vc_draft *tree,
                            const struct vc_book *book)
{
	const uint32_t at = (uint32_t)out->count++;
	struct vc_node *node = &out->nodes[at];

	if (!tree->left) {
		node->label = tree->label;
		return at;
	}
	const struct vc_coded_feature *feature = &book->features[tree->test.feature];

	node->input = feature->input;
	node->missing_left = feature->missing_left;
	node->cut = feature->ordered ? feature->cuts[tree->test.cut] : 0;
	node->first_level = *levels;
	for (size_t level = 0; !feature->ordered && level < feature->count; level++) {
		if (!vc_lists_level(&tree->test, level))
			continue;
		if (feature->levels[level] == VC_MISSING)
			node->missing_left = true;
		else
			out->levels[(*levels)++] = feature->levels[level];
	}
	node->level_count = *levels - node->first_level;
	node->left = write_nodes(out, levels, tree->left, book);
	node->right = write_nodes(out, levels, tree->right, book);
	return at;
}

int vc_draft_to_model(struct vc_model *model, const struct vc_draft *tree,
                      const struct vc_book *book, struct vc_err *err)
{
	uint32_t levels = 0;

	VC_TAKE(&model->arena, model->tree.nodes, 2 * vc_draft_add_up(tree).splits + 1);
	VC_TAKE(&model->arena, model->tree.levels, count_levels(tree));
	if (model->arena.failed)
		return vc_fail_memory(err);
	write_nodes(&model->tree, &levels, tree, book);
	return 0;
}
