/* Sending rows down a tree. A block of rows is divided at each node, which costs no branch for
 * each row and reads one column at a time. */
#include "model/decide.h"
#include <math.h>
#include <string.h>

static bool level_goes_left(const struct vc_tree *tree, const struct vc_node *node, uint32_t code)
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

static bool goes_left(const struct vc_tree *tree, const struct vc_node *node,
                      const struct vc_column *column, size_t i)
{
	if (column->type == VC_TEXT)
		return level_goes_left(tree, node, column->codes[i]);
	return isnan(column->values[i]) ? node->missing_left : column->values[i] <= node->cut;
}

static uint32_t walk(const struct vc_tree *tree, uint32_t at, const struct vc_column *x, size_t i)
{
	while (tree->nodes[at].left) {
		const struct vc_node *node = &tree->nodes[at];

		at = goes_left(tree, node, &x[node->input], i) ? node->left : node->right;
	}
	return at;
}

uint32_t vc_tree_leaf(const struct vc_tree *tree, const struct vc_column *x, size_t i)
{
	return walk(tree, 0, x, i);
}

/* Rows that go left close up in place, and the others gather in `right`. */
struct division {
	uint16_t *left, *right;
};

static inline void place(struct division *division, uint16_t row, bool left)
{
	*division->left = *division->right = row;
	division->left += left;
	division->right += !left;
}

static struct division divide_values(struct division division, size_t count,
                                     const struct vc_node *node, const double *values)
{
	const uint16_t *rows = division.left;
	const double cut = node->cut;

	if (node->missing_left)
		for (size_t i = 0; i < count; i++)
			place(&division, rows[i], !(values[rows[i]] > cut));
	else
		for (size_t i = 0; i < count; i++)
			place(&division, rows[i], values[rows[i]] <= cut);
	return division;
}

enum { TABLE_LEVELS = 254 };

static struct division divide_levels(struct division division, size_t count,
                                     const struct vc_tree *tree, const struct vc_node *node,
                                     const struct vc_column *column, size_t first)
{
	const uint16_t *rows = division.left;
	const uint32_t *codes = column->codes + first;

	if (!column->levels || column->levels->count > TABLE_LEVELS) {
		for (size_t i = 0; i < count; i++)
			place(&division, rows[i], level_goes_left(tree, node, codes[rows[i]]));
		return division;
	}
	/* The low bytes of VC_UNSEEN and VC_MISSING are the two entries past the levels. */
	bool left[TABLE_LEVELS + 2] = {0};

	for (size_t i = 0; i < node->level_count; i++)
		left[(uint8_t)tree->levels[node->first_level + i]] = true;
	left[(uint8_t)VC_MISSING] = node->missing_left;
	for (size_t i = 0; i < count; i++)
		place(&division, rows[i], left[(uint8_t)codes[rows[i]]]);
	return division;
}

struct part {
	uint32_t node;
	uint16_t *rows;
	size_t count;
};

/* Put the rows that go left first, and return their number. */
static size_t divide(struct part part, uint16_t *spare, const struct vc_tree *tree,
                     const struct vc_column *x, size_t first)
{
	const struct vc_node *node = &tree->nodes[part.node];
	const struct vc_column *column = &x[node->input];
	struct division division = {part.rows, spare};

	if (column->type == VC_TEXT)
		division = divide_levels(division, part.count, tree, node, column, first);
	else
		division = divide_values(division, part.count, node, column->values + first);
	memcpy(division.left, spare, (size_t)(division.right - spare) * sizeof *spare);
	return (size_t)(division.left - part.rows);
}

void vc_route_rows(struct vc_predictions *out, size_t at, const struct vc_tree *tree,
                   const struct vc_column *x, size_t first, size_t n, uint16_t *scratch)
{
	/* The smaller side is taken first, so at most log2(n) parts wait. */
	struct part waiting[32] = {{0, scratch, n}};

	for (size_t i = 0; i < n; i++)
		scratch[i] = (uint16_t)i;
	for (size_t depth = n > 0; depth > 0;) {
		const struct part part = waiting[--depth];
		const struct vc_node *node = &tree->nodes[part.node];

		if (!node->left || part.count == 1) {
			vc_decide_leaf(out, at + first, part.rows, part.count, tree,
			               walk(tree, part.node, x, first + part.rows[0]));
			continue;
		}
		const size_t count = divide(part, scratch + n, tree, x, first);
		const struct part sides[] = {{node->left, part.rows, count},
		                             {node->right, part.rows + count, part.count - count}};
		const size_t larger = sides[1].count > count;

		waiting[depth++] = sides[larger];
		if (sides[!larger].count)
			waiting[depth++] = sides[!larger];
	}
}
