/* A model's trees and machines as expressions. Sums keep the predictor's order. */
#include "export/formula.h"
#include "model/predict.h"

enum { MOST_NEST = 7 }; /* SQLite's parser has room for about a dozen open conditionals */

/* The test that a row goes to one side of a node. */
static const struct vc_expr *goes(struct vc_formula *f, const struct vc_tree *tree,
                                  const struct vc_node *node, bool left)
{
	const struct vc_expr *x = f->inputs[node->input], *test;

	if (f->model->inputs[node->input].type != VC_TEXT)
		test = vc_x_with(f, x, left ? VC_X_AT_MOST : VC_X_ABOVE, node->cut);
	else
		test = vc_x_node(
		        f, (struct vc_expr){.op = left ? VC_X_IN : VC_X_NOT_IN,
		                            .a = x,
		                            .levels = node->level_count
		                                              ? tree->levels + node->first_level
		                                              : NULL,
		                            .count = node->level_count});
	return vc_x_or_missing(f, test, node->missing_left == left);
}

/* Join the leaves' expressions, which `at` holds by node. The side with fewer conditionals open
 * is the one that is tested for, so they nest only as the logarithm of the leaves (Ershov 1958). */
static const struct vc_expr *lower_tree(struct vc_formula *f, const struct vc_tree *tree,
                                        const struct vc_expr **at)
{
	for (size_t i = tree->count; i--;) {
		const struct vc_node *node = &tree->nodes[i];

		if (!node->left)
			continue;
		const struct vc_expr *left = at[node->left], *right = at[node->right];
		const bool constant = left->op == VC_X_NUMBER || left->op == VC_X_CLASS;

		if (constant && left->op == right->op && left->number == right->number &&
		    left->index == right->index)
			at[i] = left;
		else if (left->nest <= right->nest)
			at[i] = vc_x_if(f, goes(f, tree, node, true), left, right);
		else
			at[i] = vc_x_if(f, goes(f, tree, node, false), right, left);
		if (at[i]->nest >= MOST_NEST && i)
			at[i] = vc_x_let(f, at[i]);
	}
	return at[0];
}

/* The tree with its leaves' values, or with their classes. */
static const struct vc_expr *lower_plain_tree(struct vc_formula *f, const struct vc_tree *tree,
                                              bool classes)
{
	const struct vc_expr **at = vc_x_list(f, tree->count);

	if (!at)
		return vc_x_number(f, 0);
	for (size_t i = 0; i < tree->count; i++)
		if (!tree->nodes[i].left)
			at[i] = classes ? vc_x_class(f, tree->nodes[i].label)
			                : vc_x_number(f, tree->nodes[i].value);
	return lower_tree(f, tree, at);
}

static void lower_single_tree(struct vc_formula *f, const struct vc_tree *tree)
{
	const struct vc_expr **at = vc_x_list(f, tree->count), *zero = vc_x_number(f, 0);
	double *shares;

	f->predicted = vc_x_let(f, lower_plain_tree(f, tree, f->classes > 0));
	if (!at || !VC_TAKE(&f->arena, shares, tree->count * f->classes))
		return;
	for (uint32_t i = 0; f->classes && i < tree->count; i++)
		if (!tree->nodes[i].left)
			vc_leaf_shares(shares + i * f->classes, tree, i, f->classes);
	for (size_t c = 0; c < f->classes; c++) {
		for (size_t i = 0; i < tree->count; i++)
			at[i] = shares[i * f->classes + c] > 0
			                ? vc_x_number(f, shares[i * f->classes + c])
			                : zero;
		f->scores[c] = vc_x_let(f, lower_tree(f, tree, at));
	}
}

static void lower_forest(struct vc_formula *f, const struct vc_forest *forest)
{
	for (size_t k = 0; k < forest->outputs; k++) {
		const struct vc_expr **terms = vc_x_list(f, forest->count / forest->outputs + 2);
		size_t count = 0;

		if (!terms)
			return;
		terms[count++] = vc_x_number(f, forest->base[k]);
		for (size_t t = k; t < forest->count; t += forest->outputs)
			terms[count++] = lower_plain_tree(f, &forest->trees[t], false);
		f->sums[k] = vc_x_sum(f, terms, count);
	}
}

static const struct vc_expr *lower_dot(struct vc_formula *f, const struct vc_expr **features,
                                       size_t dense, const double *w)
{
	const struct vc_expr **terms = vc_x_list(f, dense);
	size_t count = 0;

	for (size_t j = 0; terms && j < dense; j++)
		if (w[j] != 0)
			terms[count++] = vc_x_with(f, features[j], VC_X_MUL, w[j]);
	const struct vc_expr *sum = vc_x_sum(f, terms, count);

	w += dense;
	for (size_t j = 0; j < f->model->input_count; j++) {
		const struct vc_column *input = &f->model->inputs[j];

		if (input->type != VC_SPARSE)
			continue;
		sum = vc_x_let(
		        f, vc_x_node(f, (struct vc_expr){.op = VC_X_KEYS,
		                                         .a = sum,
		                                         .b = f->inputs[j],
		                                         .weights = w,
		                                         .count = (uint32_t)input->levels->count}));
		w += input->levels->count;
	}
	return sum;
}

static void lower_machines(struct vc_formula *f, const struct vc_showing *show)
{
	const struct vc_model *model = f->model;
	const struct vc_expr **features = vc_x_list(f, model->input_count);
	const bool listed = vc_lists_weights(model);
	uint32_t dense = 0;

	for (size_t j = 0; features && j < model->input_count; j++) {
		const struct vc_expr *x = f->inputs[j];

		if (model->inputs[j].type != VC_SPARSE)
			features[dense++] = vc_x_may_miss(f, x)
			                            ? vc_x_let(f, vc_x_unless_missing(f, x, 0, x))
			                            : x;
	}
	for (uint32_t m = 0; features && m < model->machine_count; m++) {
		const struct vc_expr kernel = {
		        .op = VC_X_KERNEL, .index = m, .terms = features, .count = dense};

		double *w;

		if (!listed)
			f->sums[m] = vc_x_let(f, vc_x_node(f, kernel));
		else if (VC_TAKE(&f->arena, w, show->feature_count)) {
			vc_machine_weights(w, model, m);
			f->sums[m] = lower_dot(f, features, dense, w);
		}
	}
	for (size_t m = 0; m < model->machine_count; m++)
		f->sums[m] = vc_x_let(
		        f, vc_x(f, vc_x_with(f, f->sums[m], VC_X_ADD, model->machines[m].bias),
		                VC_X_FINITE, NULL));
}

int vc_formula_lower(struct vc_formula *f, const struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const struct vc_forest *forest = vc_model_forest(model);

	f->model = model;
	f->classes = vc_class_count(&model->target);
	f->sum_count = forest ? forest->outputs : model->machine_count;
	f->inputs = vc_x_list(f, model->input_count);
	f->sums = vc_x_list(f, f->sum_count);
	f->scores = vc_x_list(f, f->classes);
	if (f->arena.failed)
		return vc_fail_memory(err);
	vc_lower_inputs(f, show->recipes);
	if (vc_model_tree(model))
		lower_single_tree(f, vc_model_tree(model));
	else if (forest)
		lower_forest(f, forest);
	else
		lower_machines(f, show);
	if (!f->predicted)
		vc_lower_decision(f);
	if (!f->arena.failed)
		vc_lower_cut_and_cover(f);
	return f->arena.failed ? vc_fail_memory(err) : 0;
}
