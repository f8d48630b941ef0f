/* A decision tree, and sending rows down it. */
#ifndef VC_MODEL_TREE_H
#define VC_MODEL_TREE_H
#include "data/column.h"
#include <math.h>

/* Node 0 is the root, and children come after their parent. An ordered input goes left if it is
 * <= cut; a text input goes left if its level is listed, so unseen levels go right. */
struct vc_node {
	uint32_t left, right; /* both 0 in a leaf */
	uint32_t input;
	uint32_t first_level, level_count; /* a rising run of vc_tree.levels */
	bool missing_left;
	double cut;
	/* Leaves only. */
	uint32_t label;
	uint32_t rows; /* training rows that end here */
	double value;  /* the prediction in regression */
	double loss;   /* the errors among `rows`, or their sum of squared residuals */
};

struct vc_tree {
	struct vc_node *nodes;
	size_t count;
	uint32_t *levels;
	/* count x classes, read for leaves only: the weight of each class among the rows that chose
	 * the label, which has the most. Scores are its shares. NULL in regression. */
	double *mass;
};

static inline bool vc_level_goes_left(const struct vc_tree *tree, const struct vc_node *node,
                                      uint32_t code)
{
	size_t low = node->first_level, high = low + node->level_count;

	if (code == VC_MISSING)
		return node->missing_left;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (tree->levels[middle] == code)
			return true;
		if (tree->levels[middle] < code)
			low = middle + 1;
		else
			high = middle;
	}
	return false;
}

/* `column` holds the cells of the node's input. */
static inline bool vc_goes_left(const struct vc_tree *tree, const struct vc_node *node,
                                const struct vc_column *column, size_t i)
{
	if (column->type == VC_TEXT)
		return vc_level_goes_left(tree, node, column->codes[i]);
	return isnan(column->values[i]) ? node->missing_left : column->values[i] <= node->cut;
}

/* The leaf that row i of `x` ends in. */
uint32_t vc_tree_leaf(const struct vc_tree *tree, const struct vc_column *x, size_t i);

/* The scores of a leaf: the share of each class in its mass. */
void vc_leaf_shares(double *scores, const struct vc_tree *tree, uint32_t leaf, size_t classes);
#endif
