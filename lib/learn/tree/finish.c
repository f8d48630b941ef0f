#include "learn/tree/finish.h"
#include "base/number.h"
#include "theory/growth.h"
#include "theory/prior.h"
#include <math.h>
#include <stdlib.h>

enum { DAY = 86400 };

double vc_cut_between(const struct vc_column *column, double low, double high)
{
	const double midnight = floor((low / 2 + high / 2) / DAY) * DAY;

	if (column->type == VC_DATE && low <= midnight && midnight < high)
		return midnight + 0.0;
	return vc_number_between(low + 0.0, high + 0.0);
}

void vc_label_leaf(struct vc_tree *tree, size_t leaf, const struct vc_task *task)
{
	const size_t classes = vc_class_count(&task->data->target);
	struct vc_node *node = &tree->nodes[leaf];
	double *mass = tree->mass + leaf * classes;

	for (size_t label = 0; task->class_weights && label < classes; label++)
		mass[label] *= task->class_weights[label];
	for (uint32_t label = 0; label < classes; label++)
		if (mass[label] > mass[node->label])
			node->label = label;
}

int vc_finish_tree(struct vc_model *model, const struct vc_tree_builder *builder,
                   const struct vc_task *task, struct vc_err *err)
{
	const struct vc_data *data = task->data;
	const size_t classes = vc_class_count(&data->target);
	struct vc_tree *tree = &model->tree;
	uint32_t *leaves;

	if (vc_builder_finish(tree, &model->arena, builder, err) < 0)
		return -1;
	if (!VC_TAKE(&model->arena, tree->mass, tree->count * classes) || !VC_NEW(leaves, data->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; i++) {
		leaves[i] = vc_tree_leaf(tree, data->x, i);
		tree->mass[leaves[i] * classes + data->labels[i]]++;
		tree->nodes[leaves[i]].rows++;
	}
	for (size_t leaf = 0; leaf < tree->count; leaf++)
		if (!tree->nodes[leaf].left)
			vc_label_leaf(tree, leaf, task);
	for (size_t i = 0; i < data->n; i++)
		tree->nodes[leaves[i]].loss += tree->nodes[leaves[i]].label != data->labels[i];
	free(leaves);
	return 0;
}

void vc_send_blanks_with_most(struct vc_tree *tree, const struct vc_data *data)
{
	struct vc_node *nodes = tree->nodes;

	for (size_t i = tree->count; i-- > 0;) {
		if (!nodes[i].left)
			continue;
		const uint32_t left = nodes[nodes[i].left].rows, right = nodes[nodes[i].right].rows;

		nodes[i].rows = left + right;
		if (data->x[nodes[i].input].missing == 0)
			nodes[i].missing_left = left > right;
	}
	for (size_t i = 0; i < tree->count; i++)
		nodes[i].rows = nodes[i].left ? 0 : nodes[i].rows;
}

/* ln of the sum of 2^L over the text columns, with a missing cell as one more level. */
static double log_subset_count(const struct vc_data *data)
{
	double total = -INFINITY;

	for (size_t j = 0; j < data->d; j++)
		if (data->x[j].type == VC_TEXT) {
			const size_t levels = data->x[j].levels->count + (data->x[j].missing > 0);
			const double term = (double)levels * log(2);

			total = fmax(total, term) + log1p(exp(-fabs(total - term)));
		}
	return total;
}

/* The smallest class that holds the tree. Unless it tests text, the class is fixed before the data:
 * every input column counts as ordered, whether or not it is in use, and all or none as holed.
 *
 * A tree that sends some blanks left is holed, unless no column that it tests has one. Then, with
 * one split, it lies in the class that sends all blanks left, which mirrors the plain one and has
 * slot 10 or 11 to itself. With more, it is bounded in slot 8 under the loss that counts as an
 * error every row with a blank in any column that the tree tests. That loss is no less than the
 * true one and equal on these rows. The columns fix which rows those are, and on the others the
 * tree is a plain one, so the plain count holds. */
static struct vc_tests tests_of(const struct vc_tree *tree, const struct vc_data *data)
{
	struct vc_tests tests = {.ordered = data->all_count,
	                         .log_subsets = -INFINITY,
	                         .classes = vc_class_count(&data->target)};
	bool text = false, left = false, blanks = false;

	for (size_t i = 0; i < tree->count; i++)
		if (tree->nodes[i].left) {
			const struct vc_column *column = &data->x[tree->nodes[i].input];
			const bool ordered = vc_is_ordered(column);

			text |= !ordered;
			left |= ordered && tree->nodes[i].missing_left;
			blanks |= ordered && column->missing > 0;
		}
	if (text) {
		tests.log_subsets = log_subset_count(data);
		for (size_t j = 0; j < data->d; j++)
			tests.ordered -= data->x[j].type == VC_TEXT;
	}
	tests.holed = left && blanks ? tests.ordered : 0;
	return tests;
}

void vc_put_tree_evidence(struct vc_fit *fit, const struct vc_task *task, enum vc_tree_class kind)
{
	const struct vc_data *data = task->data;
	const size_t k = kind == VC_ALL_STUMPS ? 1 : (size_t)fit->k;
	const unsigned kinds = kind == VC_CODED_TREES ? VC_EV_VC : VC_EV_VC | VC_EV_GROWTH;

	if (task->like)
		return;
	if (!data->labels) {
		/* A split that was searched for spends several degrees of freedom (Ye 1998). */
		vc_put_number(&fit->evidence, "dof",
		              1 + (double)k * fmax(1, log2((double)data->n) / 2));
		return;
	}
	const struct vc_tests tests = tests_of(&fit->model.tree, data);
	const bool text = tests.log_subsets > -INFINITY;

	fit->vc = k == 1 && !text && !tests.holed && tests.classes == 2 && tests.ordered > 0
	                  ? (double)vc_dimension_stump(tests.ordered)
	                  : vc_dimension_tree(k, &tests);
	if (kind == VC_CODED_TREES) {
		vc_fit_doubt(fit, kinds, VC_WHY_NO_SLOT);
		return;
	}
	/* Those slots are all of equal weight. */
	vc_put_number(&fit->evidence, "prior",
	              kind == VC_ALL_STUMPS ? vc_prior_whole_slot() : vc_prior_size(k));
	vc_put_number(&fit->evidence, "log_growth",
	              vc_log_growth_tree(5 * (double)data->n, k, &tests));
	if (text)
		vc_fit_doubt(fit, kinds, VC_WHY_LEVELS);
	if (task->survey.derived && !task->survey.rescaled)
		vc_fit_doubt(fit, kinds, VC_WHY_RECIPE);
}

uint32_t vc_filled_tree_errors(const struct vc_tree *tree)
{
	uint32_t errors = 0;

	for (size_t i = 0; i < tree->count; i++)
		errors += tree->nodes[i].left ? 0 : (uint32_t)tree->nodes[i].loss;
	return errors;
}

void vc_put_tree_proof(struct vc_fit *fit, size_t floor)
{
	vc_put_word(&fit->evidence, "optimal",
	            vc_filled_tree_errors(&fit->model.tree) == floor ? "yes" : "no");
	vc_put_number(&fit->evidence, "floor", (double)floor);
}
