#include "learn/tree/cart/cart.h"
#include "learn/tree/cart/prune.h"
#include "learn/tree/finish.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct vc_cart {
	const struct vc_task *task;
	struct vc_tree_sample sample;
	struct vc_grown grown;
	struct vc_prunings prunings; /* found when they are first needed */
};

/* A node of the pruned tree: where it is in the grown one, and the splits that it keeps. */
struct kept {
	uint32_t at, splits;
};

int vc_cart_grow(struct vc_cart **cart, const struct vc_task *task, size_t depth, size_t min_leaf,
                 struct vc_err *err)
{
	if (!VC_NEW(*cart, 1))
		return vc_fail_memory(err);
	(*cart)->task = task;
	if (vc_tree_sample_open(&(*cart)->sample, task, min_leaf, err))
		return -1;
	return vc_grow_tree(&(*cart)->grown, &(*cart)->sample, depth, task->run, err);
}

void vc_cart_close(struct vc_cart *cart)
{
	if (!cart)
		return;
	vc_tree_sample_close(&cart->sample);
	vc_grown_free(&cart->grown);
	vc_arena_free(&cart->prunings.arena);
	free(cart);
}

size_t vc_cart_splits(const struct vc_cart *cart)
{
	return cart->grown.count / 2;
}

static void copy_leaf(struct vc_tree *tree, size_t leaf, const struct vc_cart *cart, size_t at,
                      uint32_t *counts)
{
	const struct vc_tree_sample *sample = &cart->sample;
	const struct vc_grown_node *grown = &cart->grown.nodes[at];

	if (sample->y) {
		tree->nodes[leaf] =
		        (struct vc_node){.rows = grown->node.rows,
		                         .value = ldexp(grown->node.value, sample->exponent),
		                         .loss = ldexp(grown->node.loss, 2 * sample->exponent)};
		return;
	}
	memset(counts, 0, vc_class_count(&sample->data->target) * sizeof *counts);
	for (size_t i = 0; i < grown->node.rows; i++)
		counts[sample->labels[sample->rows[grown->first + i]]]++;
	vc_fill_leaf(tree, leaf, counts, cart->task);
}

/* Breadth first, so that the numbering does not depend on how the work was shared out. Returns the
 * levels that the tests list. */
static size_t copy_nodes(struct vc_tree *tree, const struct vc_cart *cart, struct kept *kept,
                         uint32_t *counts)
{
	const bool all = kept[0].splits == vc_cart_splits(cart);
	size_t levels = 0;

	tree->count = 1;
	for (size_t i = 0; i < tree->count; i++) {
		const struct vc_node *from = &cart->grown.nodes[kept[i].at].node;
		struct vc_node *node = &tree->nodes[i];

		if (all ? !from->left : kept[i].splits == 0) {
			copy_leaf(tree, i, cart, kept[i].at, counts);
			continue;
		}
		const uint32_t share = all ? 0
		                           : (uint32_t)vc_left_share(&cart->prunings, &cart->grown,
		                                                     kept[i].at, kept[i].splits);

		*node = *from;
		node->rows = 0;
		node->loss = node->value = 0;
		node->left = (uint32_t)tree->count++;
		node->right = (uint32_t)tree->count++;
		kept[node->left] = (struct kept){from->left, share};
		kept[node->right] =
		        (struct kept){from->right, all ? 0 : kept[i].splits - 1 - share};
		levels += node->level_count;
	}
	return levels;
}

static int copy_levels(struct vc_model *model, const struct vc_grown *grown, size_t total,
                       struct vc_err *err)
{
	struct vc_tree *tree = &model->tree;
	uint32_t count = 0;

	if (!VC_TAKE(&model->arena, tree->levels, total))
		return vc_fail_memory(err);
	for (struct vc_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
		for (size_t i = 0; i < node->level_count; i++)
			tree->levels[count + i] = grown->levels[node->first_level + i];
		node->first_level = count;
		count += node->level_count;
	}
	return 0;
}

static int copy_pruning(struct vc_model *model, const struct vc_cart *cart, size_t k,
                        struct vc_err *err)
{
	const size_t classes = vc_class_count(&model->target), count = 2 * k + 1;
	struct kept *kept = vc_alloc(count, sizeof *kept);
	uint32_t *counts = vc_alloc(classes, sizeof *counts);
	int result;

	VC_TAKE(&model->arena, model->tree.nodes, count);
	if (classes)
		VC_TAKE(&model->arena, model->tree.mass, count * classes);
	if (!kept || !counts || model->arena.failed) {
		result = vc_fail_memory(err);
	} else {
		kept[0] = (struct kept){0, (uint32_t)k};
		result = copy_levels(model, &cart->grown,
		                     copy_nodes(&model->tree, cart, kept, counts), err);
	}
	free(kept);
	free(counts);
	return result;
}

int vc_cart_prune(struct vc_model *model, struct vc_cart *cart, size_t k, struct vc_err *err)
{
	const bool whole = cart->sample.labels && !cart->task->class_weights;

	if (k > 0 && k < vc_cart_splits(cart) && !cart->prunings.shares &&
	    vc_find_prunings(&cart->prunings, &cart->grown, whole, err))
		return -1;
	return copy_pruning(model, cart, vc_min_size(k, vc_cart_splits(cart)), err);
}

static int add_rung(struct vc_fits *fits, struct vc_cart *cart, const struct vc_tree_params *params,
                    double size, struct vc_err *err)
{
	struct vc_fit *fit = vc_fits_add(fits, "tree", VC_TREE, cart->task->data, err);

	if (!fit)
		return -1;
	fit->setting = size;
	fit->k = fmin(size, (double)vc_cart_splits(cart));
	if (vc_cart_prune(&fit->model, cart, (size_t)fit->k, err))
		return -1;
	vc_put_word(&fit->params, "search", "greedy");
	vc_put_tree_limits(fit, params);
	vc_put_tree_evidence(fit, cart->task, VC_ALL_TREES);
	return 0;
}

int vc_fit_cart_trees(const struct vc_tree_params *params, const struct vc_task *task,
                      struct vc_fits *fits, struct vc_err *err)
{
	struct vc_cart *cart = NULL;
	struct vc_arena arena = {0};
	struct vc_numbers sizes = {0};
	int result = vc_cart_grow(&cart, task, params->depth, params->min_leaf, err);

	if (result == 0)
		result = vc_tree_ladder(&sizes, params, task, vc_cart_splits(cart), &arena, err);
	for (size_t i = 0; result == 0 && i < sizes.count; i++)
		result = add_rung(fits, cart, params, sizes.items[i], err);
	vc_cart_close(cart);
	vc_arena_free(&arena);
	return result;
}
