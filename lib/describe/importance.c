/* How much trees or a linear model lean on each raw column. */
#include "base/sort.h"
#include "describe/show.h"

#include <math.h>
#include <stdlib.h>

enum { BRIEF_ROWS = 20 };

struct column_credits {
	struct vc_dict columns;
	double *credit;
	size_t capacity;
	bool failed;
};

static void credit_column(struct column_credits *credits, struct vc_span name, double amount)
{
	const size_t known = credits->columns.count;
	const uint32_t column = VC_RESERVE(credits->credit, credits->capacity, known + 1)
	                                ? vc_dict_add(&credits->columns, name)
	                                : VC_NONE;

	if (column == VC_NONE)
		credits->failed = true;
	else
		credits->credit[column] = amount + (column < known ? credits->credit[column] : 0);
}

/* The factors of a product share its credit equally. */
static void credit_recipe(struct column_credits *credits, const struct vc_recipe *recipe,
                          double amount)
{
	double parts = 0;

	if (recipe->op == VC_OP_RAW) {
		credit_column(credits, vc_span_of(recipe->name), amount);
		return;
	}
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		parts++;
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		credit_recipe(credits, part, amount / parts);
}

/* Gini impurity is the squared error of the 0/1 class indicators, so one formula gives both falls:
 * the squared distance between the two sides' means, times wl wr / (wl + wr). */
static int split_gains(double *gains, const struct vc_tree *tree, size_t classes,
                       struct vc_arena *arena, struct vc_err *err)
{
	const size_t width = vc_max_size(classes, 1);
	double *sums, *weights;

	if (!VC_TAKE(arena, sums, tree->count * width) || !VC_TAKE(arena, weights, tree->count))
		return vc_fail_memory(err);
	for (size_t i = tree->count; i--;) {
		const struct vc_node *node = &tree->nodes[i];
		const double left = weights[node->left], right = weights[node->right];

		for (size_t c = 0; c < width && !node->left; c++) {
			sums[i * width + c] =
			        classes ? tree->mass[i * width + c] : node->rows * node->value;
			weights[i] += classes ? sums[i * width + c] : node->rows;
		}
		if (!node->left)
			continue;
		weights[i] = left + right;
		for (size_t c = 0; c < width; c++) {
			const double a = sums[node->left * width + c];
			const double b = sums[node->right * width + c];

			sums[i * width + c] = a + b;
			if (left > 0 && right > 0)
				gains[node->input] += pow(a / left - b / right, 2) * left * right /
				                      (left + right);
		}
	}
	return 0;
}

static int credit_model(struct column_credits *credits, struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const struct vc_feature *features = show->features;
	const size_t count = show->feature_count;
	const struct vc_tree *trees;
	const size_t tree_count = vc_model_trees(&trees, model);
	struct vc_buf name = {0};
	double *amounts;

	if (!VC_TAKE(&show->arena, amounts, count))
		return vc_fail_memory(err);
	for (size_t t = 0; t < tree_count; t++)
		if (split_gains(amounts, &trees[t],
		                trees[t].mass ? vc_class_count(&model->target) : 0, &show->arena,
		                err) < 0)
			return -1;
	for (size_t m = 0; m < model->machine_count; m++) {
		const double *w = vc_weights_of(show, m);

		for (size_t j = 0; j < count; j++)
			amounts[j] += fabs(w[j]) * (model->spread ? model->spread[j] : 1);
	}
	for (size_t j = 0; j < count; j++) {
		if (!features[j].key) {
			credit_recipe(credits, features[j].recipe, amounts[j]);
			continue;
		}
		vc_buf_clear(&name);
		vc_feature_name(&name, &features[j]);
		credit_column(credits, vc_span_in(&name), amounts[j]);
	}
	credits->failed |= name.failed;
	vc_buf_free(&name);
	return credits->failed ? vc_fail_memory(err) : 0;
}

static int write_credits(struct vc_showing *show, const struct column_credits *credits,
                         struct vc_err *err)
{
	const size_t count = credits->columns.count;
	double total = 0, *keys;
	uint32_t *order;

	if (!VC_TAKE(&show->arena, order, count) || !VC_TAKE(&show->arena, keys, count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < count; j++) {
		total += credits->credit[j];
		keys[j] = -credits->credit[j];
	}
	if (vc_sort_order(order, keys, count, err) < 0)
		return -1;
	vc_tab_columns(show, "column importance");
	show->omitted = show->brief && count > BRIEF_ROWS ? count - BRIEF_ROWS : 0;
	for (size_t i = 0; i < count - show->omitted; i++) {
		vc_tab_row(show);
		vc_tab_text(show, "column", credits->columns.items[order[i]].text);
		vc_tab_number(show, "importance",
		              total > 0 ? credits->credit[order[i]] / total : 0);
	}
	return 0;
}

int vc_show_importance(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	struct column_credits credits = {0};

	if (vc_model_kernel(model) && !vc_model_is_linear(model))
		return vc_show_refuse(model, "importance", "trees, a linear model or rows to try",
		                      "importance --data FILE", err);
	if (vc_model_is_linear(model) && !model->spread)
		vc_tell(show->run, VC_WARNING,
		        "the model does not record how its features vary, so all count as varying "
		        "alike");
	int result = credit_model(&credits, show, err);

	if (result == 0)
		result = write_credits(show, &credits, err);

	vc_dict_free(&credits.columns);
	free(credits.credit);
	return result;
}
