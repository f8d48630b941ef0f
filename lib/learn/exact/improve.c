#include "learn/exact/improve.h"
#include "base/sort.h"
#include <stdlib.h>

struct vc_subtree {
	uint32_t depth, splits, errors;
	uint32_t owner;            /* the chosen subtree that holds this one, or VC_NONE */
	uint32_t label, run, most; /* a leaf's class being counted, its rows, and the most so far */
};

int vc_workshop_open(struct vc_workshop *shop, const struct vc_task *task, size_t depth,
                     struct vc_err *err)
{
	const struct vc_data *data = task->data;
	uint32_t *next;

	shop->data = data;
	shop->depth = depth;
	VC_TAKE(&shop->arena, shop->marks, data->n);
	VC_TAKE(&shop->arena, shop->leaf_of, data->n);
	VC_TAKE(&shop->arena, shop->by_class, data->n);
	VC_TAKE(&shop->arena, next, vc_class_count(&data->target));
	if (shop->arena.failed)
		return vc_fail_memory(err);
	if (vc_view_table(&shop->table, data, task->run, err) ||
	    vc_view_find_twins(&shop->table, err))
		return -1;
	for (size_t label = 1; label < shop->table.classes; label++)
		next[label] = next[label - 1] + shop->table.totals[label - 1];
	for (uint32_t i = 0; i < data->n; i++)
		shop->by_class[next[data->labels[i]]++] = i;
	return vc_search_open(&shop->search, &shop->table, task->run, err);
}

void vc_workshop_close(struct vc_workshop *shop)
{
	vc_search_close(&shop->search);
	vc_view_free(&shop->table);
	for (size_t i = 0; i < VC_COUNT(shop->parts); i++)
		vc_view_free(&shop->parts[i]);
	free(shop->subtrees);
	vc_arena_free(&shop->arena);
}

/* Rows come class by class, so that each leaf needs only one count at a time. */
static void count_leaf_errors(const struct vc_workshop *shop, const struct vc_tree *tree)
{
	const struct vc_data *data = shop->data;

	for (size_t i = 0; i < data->n; i++)
		shop->leaf_of[i] = vc_tree_leaf(tree, data->x, i);
	for (size_t i = 0; i < data->n; i++) {
		const uint32_t row = shop->by_class[i];
		struct vc_subtree *leaf = &shop->subtrees[shop->leaf_of[row]];

		leaf->run = leaf->label == data->labels[row] ? leaf->run + 1 : 1;
		leaf->label = data->labels[row];
		if (leaf->run > leaf->most)
			leaf->most = leaf->run;
		else
			leaf->errors++;
	}
}

/* Fill shop->subtrees and shop->leaf_of for a tree whose root reaches all its nodes. */
static int survey(struct vc_workshop *shop, const struct vc_tree *tree, struct vc_err *err)
{
	const struct vc_node *nodes = tree->nodes;

	if (!VC_RESERVE(shop->subtrees, shop->subtree_capacity, tree->count))
		return vc_fail_memory(err);
	struct vc_subtree *at = shop->subtrees;

	for (size_t i = 0; i < tree->count; i++)
		at[i] = (struct vc_subtree){.owner = VC_NONE};
	count_leaf_errors(shop, tree);
	for (size_t i = 0; i < tree->count; i++)
		if (nodes[i].left)
			at[nodes[i].left].depth = at[nodes[i].right].depth = at[i].depth + 1;
	for (size_t i = tree->count; i-- > 0;)
		if (nodes[i].left) {
			at[i].splits = at[nodes[i].left].splits + at[nodes[i].right].splits + 1;
			at[i].errors = at[nodes[i].left].errors + at[nodes[i].right].errors;
		}
	return 0;
}

/* Drop the nodes that were replaced, and survey the rest. */
static int tidy(struct vc_incumbent *best, struct vc_workshop *shop, struct vc_err *err)
{
	struct vc_sketch old = best->sketch;

	best->sketch = (struct vc_sketch){0};
	const bool failed = vc_sketch_copy(&best->sketch, &old.tree, err) ||
	                    survey(shop, &best->sketch.tree, err);

	vc_sketch_free(&old);
	if (failed)
		return -1;
	best->splits = shop->subtrees[0].splits;
	best->errors = shop->subtrees[0].errors;
	return 0;
}

int vc_incumbent_offer(struct vc_incumbent *best, struct vc_workshop *shop,
                       const struct vc_tree *tree, struct vc_err *err)
{
	if (survey(shop, tree, err))
		return -1;
	if (best->sketch.tree.count > 0 && shop->subtrees[0].errors >= best->errors)
		return 0;
	best->splits = shop->subtrees[0].splits;
	best->errors = shop->subtrees[0].errors;
	return vc_sketch_copy(&best->sketch, tree, err);
}

/* A plan on its way into a sketch. */
struct graft {
	struct vc_workshop *shop;
	struct vc_sketch *sketch;
	const struct vc_test *next;
};

/* Put the plan's next subtree at `node`, whose rows are `view`. The views from `spare` on are free.
 * The recursion is no deeper than a plan is long. */
static int graft_at(struct graft *graft, uint32_t node, struct vc_view *view, struct vc_view *spare,
                    struct vc_err *err)
{
	struct vc_workshop *shop = graft->shop;
	const struct vc_test test = *graft->next++;
	const bool grows[2] = {test.left_grows, test.right_grows};
	struct vc_stump stump = {.feature = test.feature};

	vc_view_sort(view);
	if (test.feature != VC_NONE)
		vc_mark_tests(shop->marks, view, &test, 1);
	else if (vc_best_stump(&stump, view, 0, view->d, &shop->search.lead.stump_room, err))
		return -1;
	else
		vc_stump_mark(shop->marks, &stump, view);
	if (vc_sketch_split(graft->sketch, node, shop->data, view, stump.feature, shop->marks, err))
		return -1;
	for (uint32_t side = 0; side < 2; side++) {
		if (!grows[side])
			continue;
		vc_mark_tests(shop->marks, view, &test, 1);
		if (vc_view_part(spare, view, shop->marks, side == VC_LEFT, err) ||
		    graft_at(graft, graft->sketch->tree.nodes[node].left + side, spare, spare + 1,
		             err))
			return -1;
	}
	return 0;
}

/* Search on the rows of the leaves whose owner is `node`, and give them in `view`. */
static int solve_subtree(struct vc_outcome *out, struct vc_view **view, struct vc_workshop *shop,
                         uint32_t node, struct vc_goal goal, struct vc_err *err)
{
	*view = node == 0 ? &shop->table : &shop->parts[0];
	goal.depth = vc_min_size(goal.depth, shop->depth - shop->subtrees[node].depth);
	goal.target = shop->subtrees[node].errors;
	if (node > 0) {
		for (size_t i = 0; i < shop->table.n; i++)
			shop->marks[i] = shop->subtrees[shop->leaf_of[i]].owner == node;
		vc_searcher_spend(&shop->search.lead, VC_ROW_STEPS * shop->table.n);
		if (vc_view_part(*view, &shop->table, shop->marks, 1, err))
			return -1;
	}
	return vc_searcher_solve(&shop->search.lead, *view, 0, goal, out, err);
}

/* Solve, and keep the result if it is better. */
static int replace(struct vc_outcome *out, struct vc_sketch *sketch, struct vc_workshop *shop,
                   uint32_t node, struct vc_goal goal, struct vc_err *err)
{
	struct graft graft = {shop, sketch, out->plan};
	struct vc_view *view;

	if (solve_subtree(out, &view, shop, node, goal, err))
		return -1;
	if (out->errors >= shop->subtrees[node].errors)
		return 0;
	sketch->tree.nodes[node] = (struct vc_node){0};
	return out->count == 0 ? 0 : graft_at(&graft, node, view, &shop->parts[1], err);
}

static bool has_steps(struct vc_workshop *shop)
{
	return vc_searcher_spend(&shop->search.lead, 0);
}

/* `losses` and `order` have room for each node. */
static int split_leaves(struct vc_sketch *sketch, struct vc_workshop *shop, size_t spare,
                        double *losses, uint32_t *order, struct vc_err *err)
{
	const struct vc_goal stump = {.depth = 1, .splits = 1};
	const size_t count = sketch->tree.count;
	struct vc_outcome outcome;
	struct vc_view *view;

	for (uint32_t node = 0; node < count; node++)
		shop->subtrees[node].owner = node;
	for (uint32_t node = 0; node < count && has_steps(shop); node++) {
		const struct vc_subtree *leaf = &shop->subtrees[node];

		if (leaf->splits > 0 || leaf->errors == 0 || leaf->depth >= shop->depth)
			continue;
		if (solve_subtree(&outcome, &view, shop, node, stump, err))
			return -1;
		losses[node] = (double)outcome.errors - leaf->errors;
	}
	if (vc_sort_order(order, losses, count, err))
		return -1;
	for (size_t i = 0; i < spare && i < count && losses[order[i]] < 0; i++)
		if (replace(&outcome, sketch, shop, order[i], stump, err))
			return -1;
	return 0;
}

int vc_improve_leaves(struct vc_incumbent *best, struct vc_workshop *shop, size_t splits,
                      struct vc_err *err)
{
	const size_t count = best->sketch.tree.count;
	double *losses = NULL;
	uint32_t *order = NULL;
	int result = VC_NEW(losses, count) && VC_NEW(order, count) ? 0 : vc_fail_memory(err);

	if (result == 0 &&
	    (tidy(best, shop, err) ||
	     split_leaves(&best->sketch, shop, splits - best->splits, losses, order, err) ||
	     tidy(best, shop, err)))
		result = -1;
	free(losses);
	free(order);
	return result;
}

/* Replace each largest subtree that `reach` can stand in for. They do not overlap. */
static int improve_pass(struct vc_sketch *sketch, struct vc_workshop *shop, struct vc_goal reach,
                        bool may_grow, struct vc_err *err)
{
	struct vc_subtree *at = shop->subtrees;
	const size_t count = sketch->tree.count;
	struct vc_outcome outcome;

	for (uint32_t node = 0; node < count; node++) {
		const struct vc_node *test = &sketch->tree.nodes[node];
		const bool within = may_grow ? at[node].splits == 0 ||
		                                       shop->depth - at[node].depth <= reach.depth
		                             : at[node].splits <= reach.splits;

		if (at[node].owner == VC_NONE && within && node > 0)
			at[node].owner = node;
		if (test->left)
			at[test->left].owner = at[test->right].owner = at[node].owner;
	}
	for (uint32_t node = 0; node < count && has_steps(shop); node++) {
		const struct vc_goal goal = {.depth = reach.depth,
		                             .splits = may_grow ? reach.splits : at[node].splits};

		if (at[node].owner == node && at[node].errors > 0 && goal.splits > 0 &&
		    replace(&outcome, sketch, shop, node, goal, err))
			return -1;
	}
	return 0;
}

int vc_improve_subtrees(struct vc_incumbent *best, struct vc_workshop *shop, bool may_grow,
                        struct vc_err *err)
{
	/* Depths and splits, by rising cost. */
	static const uint8_t sized[][2] = {{2, 2}, {2, 3}, {3, 3}, {3, 5}, {3, 7}};
	const size_t passes = may_grow ? VC_PLAN_DEPTH_MAX : VC_COUNT(sized);

	if (tidy(best, shop, err))
		return -1;
	for (size_t pass = 0; pass < passes && has_steps(shop); pass++) {
		const struct vc_goal reach = {.depth = may_grow ? pass + 1 : sized[pass][0],
		                              .splits = may_grow ? vc_full_splits(pass + 1)
		                                                 : sized[pass][1]};

		if (best->errors == shop->table.twin_errors ||
		    (may_grow && reach.depth >= shop->depth))
			break;
		if (improve_pass(&best->sketch, shop, reach, may_grow, err) ||
		    tidy(best, shop, err))
			return -1;
	}
	return 0;
}

int vc_improve_whole(struct vc_incumbent *best, struct vc_workshop *shop, size_t splits,
                     uint32_t *floor, struct vc_err *err)
{
	const struct vc_goal goal = {.depth = shop->depth, .splits = splits, .floor = *floor};
	struct vc_outcome outcome;

	if (tidy(best, shop, err) || replace(&outcome, &best->sketch, shop, 0, goal, err))
		return -1;
	*floor = outcome.floor;
	return tidy(best, shop, err);
}
