/* How much a tree or a linear model leans on each raw column. */
#include "base/sort.h"
#include "describe/tabulate.h"
#include "describe/weights.h"
#include <math.h>
#include <stdlib.h>

struct ledger {
	struct vc_dict columns;
	double *credit;
	size_t capacity;
	bool failed;
};

static void credit_column(struct ledger *ledger, struct vc_span name, double amount)
{
	const size_t known = ledger->columns.count;
	const uint32_t column = VC_RESERVE(ledger->credit, ledger->capacity, known + 1)
	                                ? vc_dict_add(&ledger->columns, name)
	                                : VC_NONE;

	if (column == VC_NONE)
		ledger->failed = true;
	else
		ledger->credit[column] = amount + (column < known ? ledger->credit[column] : 0);
}

/* The factors of a product share its credit equally. */
static void credit_recipe(struct ledger *ledger, const struct vc_recipe *recipe, double amount)
{
	double parts = 0;

	if (recipe->op == VC_OP_RAW) {
		credit_column(ledger, vc_span_of(recipe->name), amount);
		return;
	}
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		parts++;
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		credit_recipe(ledger, part, amount / parts);
}

/* Gini impurity is the squared error of the 0/1 class indicators, so one formula gives both falls:
 * the squared distance between the two sides' means, times wl wr / (wl + wr). */
static int split_gains(double *gains, const struct vc_model *model, struct vc_arena *arena,
                       struct vc_err *err)
{
	const struct vc_tree *tree = &model->tree;
	const size_t classes = vc_class_count(&model->target), width = vc_max_size(classes, 1);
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

static int credit_model(struct ledger *ledger, struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const size_t count = vc_feature_count(model->inputs, model->input_count);
	const struct vc_feature *features = vc_list_features(model, &show->arena, err);
	struct vc_buf name = {0};
	double *amounts;

	if (!features)
		return -1;
	if (!VC_TAKE(&show->arena, amounts, count))
		return vc_fail_memory(err);
	if (model->form == VC_TREE && split_gains(amounts, model, &show->arena, err))
		return -1;
	for (size_t m = 0; m < model->machine_count; m++)
		for (size_t j = 0; j < count; j++)
			amounts[j] += fabs(model->machines[m].w[j]) *
			              (model->spread ? model->spread[j] : 1);
	for (size_t j = 0; j < count; j++) {
		if (!features[j].key) {
			credit_recipe(ledger, features[j].recipe, amounts[j]);
			continue;
		}
		vc_buf_clear(&name);
		vc_feature_name(&name, &features[j]);
		credit_column(ledger, vc_span_in(&name), amounts[j]);
	}
	ledger->failed |= name.failed;
	vc_buf_free(&name);
	return ledger->failed ? vc_fail_memory(err) : 0;
}

static int write_ledger(struct vc_showing *show, const struct ledger *ledger, struct vc_err *err)
{
	const size_t count = ledger->columns.count;
	struct vc_tabulator tab = {.show = show, .err = err};
	double total = 0, *keys;
	uint32_t *order;
	size_t index;

	if (!VC_TAKE(&show->arena, order, count) || !VC_TAKE(&show->arena, keys, count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < count; j++) {
		total += ledger->credit[j];
		keys[j] = -ledger->credit[j];
	}
	if (vc_sort_order(order, keys, count, err) ||
	    vc_candidates_column(&show->table, &index, "column", err) ||
	    vc_candidates_column(&show->table, &index, "importance", err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		vc_tab_row(&tab);
		vc_tab_text(&tab, "column", ledger->columns.items[order[i]].text);
		vc_tab_number(&tab, "importance", total > 0 ? ledger->credit[order[i]] / total : 0);
	}
	return vc_tab_finish(&tab);
}

int vc_show_importance(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	struct ledger ledger = {0};

	if (model->form == VC_EXPANSION)
		return vc_show_refuse(model, "importance", "a tree or a linear model", err);
	if (model->form == VC_LINEAR && !model->spread)
		vc_tell(show->run, VC_WARNING,
		        "the model does not record how its features vary, so all count as varying "
		        "alike");
	const bool failed = credit_model(&ledger, show, err) || write_ledger(show, &ledger, err);

	vc_dict_free(&ledger.columns);
	free(ledger.credit);
	return failed ? -1 : 0;
}
