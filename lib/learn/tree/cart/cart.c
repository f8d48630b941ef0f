#include "learn/tree/cart/cart.h"
#include "learn/tree/cart/grow.h"
#include "learn/tree/cart/prune.h"
#include "learn/tree/finish.h"
#include <math.h>
#include <stdlib.h>

static const double GROWING = 0.8; /* its share of the time */

struct vc_cart {
	const struct vc_task *task;
	struct vc_tree_sample sample;
	struct vc_tree_builder grown;
	struct vc_prunings prunings; /* found when they are first needed */
};

/* A node of the pruned tree: where it is in the grown one, the splits that it keeps, and where its
 * rows begin in the sample's list. */
struct kept_node {
	uint32_t at, splits, first;
};

int vc_cart_grow(struct vc_cart **cart, const struct vc_task *task, size_t depth, size_t min_leaf,
                 struct vc_err *err)
{
	if (!VC_NEW(*cart, 1))
		return vc_fail_memory(err);
	(*cart)->task = task;
	if (vc_tree_sample_open(&(*cart)->sample, task, min_leaf, err) < 0)
		return -1;
	return vc_grow_tree(&(*cart)->grown, &(*cart)->sample, depth, task->run, err);
}

void vc_cart_close(struct vc_cart *cart)
{
	if (!cart)
		return;
	vc_tree_sample_close(&cart->sample);
	vc_builder_free(&cart->grown);
	vc_arena_free(&cart->prunings.arena);
	free(cart);
}

size_t vc_cart_splits(const struct vc_cart *cart)
{
	return cart->grown.tree.count / 2;
}

/* A leaf's `rows` and `loss` count every row once, whatever its weight. */
static void copy_leaf(struct vc_tree *tree, size_t leaf, const struct vc_cart *cart,
                      struct kept_node kept)
{
	const struct vc_tree_sample *sample = &cart->sample;
	const struct vc_node *grown = &cart->grown.tree.nodes[kept.at];
	const uint32_t *rows = sample->rows + kept.first;
	struct vc_node *node = &tree->nodes[leaf];

	node->rows = grown->rows;
	if (sample->y) {
		double loss = sample->weights ? 0 : grown->loss;

		for (size_t i = 0; sample->weights && i < node->rows; i++)
			loss += (sample->y[rows[i]] - grown->value) *
			        (sample->y[rows[i]] - grown->value);
		node->value = ldexp(grown->value, sample->exponent);
		node->loss = ldexp(loss, 2 * sample->exponent);
		return;
	}
	double *mass = tree->mass + leaf * vc_class_count(&sample->data->target);
	uint32_t wrong = 0;

	for (size_t i = 0; i < node->rows; i++)
		mass[sample->labels[rows[i]]] += sample->weights ? sample->weights[rows[i]] : 1;
	vc_label_leaf(tree, leaf, cart->task);
	for (size_t i = 0; i < node->rows; i++)
		wrong += sample->labels[rows[i]] != node->label;
	node->loss = wrong;
}

/* Breadth first, so that the numbering does not depend on how the work was shared out. */
static int copy_tests(struct vc_tree_builder *builder, const struct vc_cart *cart,
                      struct kept_node *kept, struct vc_err *err)
{
	const struct vc_tree *grown = &cart->grown.tree;
	const bool all = kept[0].splits == vc_cart_splits(cart);

	if (vc_builder_start(builder, err) < 0)
		return -1;
	for (uint32_t i = 0; i < builder->tree.count; i++) {
		const struct kept_node own = kept[i];
		const struct vc_node *from = &grown->nodes[own.at];

		if (all ? !from->left : own.splits == 0)
			continue;
		const uint32_t share =
		        all ? 0
		            : (uint32_t)vc_left_share(&cart->prunings, grown, own.at, own.splits);

		kept[builder->tree.count] = (struct kept_node){from->left, share, own.first};
		kept[builder->tree.count + 1] =
		        (struct kept_node){from->right, all ? 0 : own.splits - 1 - share,
		                           own.first + grown->nodes[from->left].rows};
		if (vc_builder_split_like(builder, i, grown, own.at, err) < 0)
			return -1;
	}
	return 0;
}

static int copy_pruning(struct vc_model *model, const struct vc_cart *cart, size_t k,
                        struct vc_err *err)
{
	const size_t classes = vc_class_count(&model->target), count = 2 * k + 1;
	struct kept_node *kept = vc_alloc(count, sizeof *kept);
	struct vc_tree_builder builder = {0};
	int result;

	if (!kept || (classes && !VC_TAKE(&model->arena, model->tree.mass, count * classes))) {
		result = vc_fail_memory(err);
	} else {
		kept[0] = (struct kept_node){.splits = (uint32_t)k};
		result = copy_tests(&builder, cart, kept, err);
	}
	if (result == 0)
		result = vc_builder_finish(&model->tree, &model->arena, &builder, err);
	for (size_t i = 0; result == 0 && i < model->tree.count; i++)
		if (!model->tree.nodes[i].left)
			copy_leaf(&model->tree, i, cart, kept[i]);
	vc_builder_free(&builder);
	free(kept);
	return result;
}

int vc_cart_prune(struct vc_model *model, struct vc_cart *cart, size_t k, struct vc_err *err)
{
	if (k > 0 && k < vc_cart_splits(cart) && !cart->prunings.shares &&
	    vc_find_prunings(&cart->prunings, &cart->grown.tree, cart->sample.whole, err) < 0)
		return -1;
	return copy_pruning(model, cart, vc_min_size(k, vc_cart_splits(cart)), err);
}

static int add_rung(struct vc_fits *fits, struct vc_cart *cart, const struct vc_tree_params *params,
                    double size, struct vc_err *err)
{
	struct vc_fit *fit;

	if (vc_fits_append(&fit, fits, "tree", VC_TREE, cart->task->data, err) < 0)
		return -1;
	fit->variant = VC_GREEDY_TREES;
	fit->setting = size;
	fit->k = fmin(size, (double)vc_cart_splits(cart));
	if (vc_cart_prune(&fit->model, cart, (size_t)fit->k, err) < 0)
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
	struct vc_run_part part;
	struct vc_task growing = *task;

	growing.run = vc_run_part(&part, task->run, NULL, 0, GROWING, false);
	int result = vc_cart_grow(&cart, &growing, params->depth, params->min_leaf, err);

	if (result == 0)
		result = vc_tree_ladder(&sizes, params, task, vc_cart_splits(cart), &arena, err);
	if (result == 0 && !task->like)
		result = vc_check_ladder_size(sizes, vc_cart_splits(cart), task->data, err);
	for (size_t i = 0; result == 0 && i < sizes.count; i++) {
		vc_progress(task->run, "pruning",
		            GROWING + (1 - GROWING) * (double)i / (double)sizes.count);
		result = add_rung(fits, cart, params, sizes.items[i], err);
	}
	vc_cart_close(cart);
	vc_arena_free(&arena);
	return result;
}
