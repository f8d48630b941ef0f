#include "learn/tree/exact/sketch.h"
#include "base/sort.h"
#include "learn/tree/finish.h"
#include <stdlib.h>
#include <string.h>

void vc_sketch_free(struct vc_sketch *sketch)
{
	free(sketch->tree.nodes);
	free(sketch->tree.levels);
	*sketch = (struct vc_sketch){0};
}

int vc_sketch_start(struct vc_sketch *sketch, struct vc_err *err)
{
	if (!VC_RESERVE(sketch->tree.nodes, sketch->node_capacity, 1))
		return vc_fail_memory(err);
	sketch->tree.nodes[0] = (struct vc_node){0};
	sketch->tree.count = 1;
	sketch->level_count = 0;
	return 0;
}

int vc_sketch_branch(struct vc_sketch *sketch, uint32_t node, struct vc_node test,
                     struct vc_err *err)
{
	struct vc_tree *tree = &sketch->tree;

	if (!VC_RESERVE(tree->nodes, sketch->node_capacity, tree->count + 2))
		return vc_fail_memory(err);
	test.left = (uint32_t)tree->count++;
	test.right = (uint32_t)tree->count++;
	tree->nodes[node] = test;
	tree->nodes[test.left] = tree->nodes[test.right] = (struct vc_node){0};
	return 0;
}

static int add_level(struct vc_sketch *sketch, uint32_t level, struct vc_err *err)
{
	if (!VC_RESERVE(sketch->tree.levels, sketch->level_capacity, sketch->level_count + 1))
		return vc_fail_memory(err);
	sketch->tree.levels[sketch->level_count++] = level;
	return 0;
}

/* Breadth first. A node that waits for its turn is a plain copy, and still refers to `tree`. */
int vc_sketch_copy(struct vc_sketch *sketch, const struct vc_tree *tree, struct vc_err *err)
{
	if (vc_sketch_start(sketch, err))
		return -1;
	sketch->tree.nodes[0] = tree->nodes[0];
	for (uint32_t i = 0; i < sketch->tree.count; i++) {
		const struct vc_node old = sketch->tree.nodes[i];
		const struct vc_node test = {.input = old.input,
		                             .first_level = (uint32_t)sketch->level_count,
		                             .level_count = old.level_count,
		                             .missing_left = old.missing_left,
		                             .cut = old.cut};

		sketch->tree.nodes[i] = (struct vc_node){0};
		if (!old.left)
			continue;
		for (size_t level = 0; level < old.level_count; level++)
			if (add_level(sketch, tree->levels[old.first_level + level], err))
				return -1;
		if (vc_sketch_branch(sketch, i, test, err))
			return -1;
		sketch->tree.nodes[sketch->tree.count - 2] = tree->nodes[old.left];
		sketch->tree.nodes[sketch->tree.count - 1] = tree->nodes[old.right];
	}
	return 0;
}

static uint32_t table_row(const struct vc_view *view, const struct vc_order *order, size_t at)
{
	return view->rows[vc_entry_row(order->entries[at])];
}

static void choose_cut(struct vc_node *test, const struct vc_column *column,
                       const struct vc_view *view, const uint32_t *marks)
{
	const struct vc_order *order = &view->orders[test->input];
	const double *values = column->values;
	size_t end = 1;

	while (end < order->present && marks[vc_entry_row(order->entries[end])])
		end++;
	test->cut = values[table_row(view, order, end - 1)];
	if (end < order->present)
		test->cut = vc_cut_between(column, test->cut, values[table_row(view, order, end)]);
	test->missing_left =
	        order->present < view->n && marks[vc_entry_row(order->entries[order->present])];
}

static int choose_levels(struct vc_sketch *sketch, struct vc_node *test, const uint32_t *codes,
                         const struct vc_view *view, const uint32_t *marks, struct vc_err *err)
{
	const struct vc_order *order = &view->orders[test->input];

	test->first_level = (uint32_t)sketch->level_count;
	for (uint32_t i = 0; i < view->n; i = vc_group_end(order, i, view->n)) {
		const uint32_t code = codes[table_row(view, order, i)];

		if (!marks[vc_entry_row(order->entries[i])])
			continue;
		if (code == VC_MISSING)
			test->missing_left = true;
		else if (add_level(sketch, code, err))
			return -1;
	}
	test->level_count = (uint32_t)sketch->level_count - test->first_level;
	if (test->level_count > 1)
		qsort(sketch->tree.levels + test->first_level, test->level_count,
		      sizeof *sketch->tree.levels, vc_compare_u32);
	return 0;
}

int vc_sketch_split(struct vc_sketch *sketch, uint32_t node, const struct vc_data *data,
                    const struct vc_view *view, uint32_t feature, const uint32_t *marks,
                    struct vc_err *err)
{
	const struct vc_column *column = &data->x[feature];
	struct vc_node test = {.input = feature};

	if (vc_is_ordered(column))
		choose_cut(&test, column, view, marks);
	else if (choose_levels(sketch, &test, column->codes, view, marks, err))
		return -1;
	return vc_sketch_branch(sketch, node, test, err);
}

static int move_into(struct vc_model *model, const struct vc_sketch *sketch, struct vc_err *err)
{
	struct vc_tree *tree = &model->tree;

	tree->count = sketch->tree.count;
	if (!VC_TAKE(&model->arena, tree->nodes, tree->count) ||
	    !VC_TAKE(&model->arena, tree->levels, sketch->level_count))
		return vc_fail_memory(err);
	memcpy(tree->nodes, sketch->tree.nodes, tree->count * sizeof *tree->nodes);
	for (size_t i = 0; i < sketch->level_count; i++)
		tree->levels[i] = sketch->tree.levels[i];
	return 0;
}

int vc_sketch_finish(struct vc_model *model, const struct vc_sketch *sketch,
                     const struct vc_task *task, struct vc_err *err)
{
	struct vc_sketch tidy = {0};
	const bool failed =
	        vc_sketch_copy(&tidy, &sketch->tree, err) || move_into(model, &tidy, err);

	vc_sketch_free(&tidy);
	return failed ? -1 : vc_fill_leaves(model, task, NULL, err);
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
