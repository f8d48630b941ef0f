#include "learn/tree/exact/local_search.h"
#include "base/sort.h"
#include <stdlib.h>

struct vc_subtree {
	uint32_t depth, splits, errors;
	uint32_t owner; /* the number of the chosen subtree that holds this one, or VC_NONE */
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
		at[i] = (struct vc_subtree){0};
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

	if (shop->surveyed == &best->sketch)
		return 0;
	best->sketch = (struct vc_sketch){0};
	const bool failed = vc_sketch_copy(&best->sketch, &old.tree, err) ||
	                    survey(shop, &best->sketch.tree, err);

	vc_sketch_free(&old);
	if (failed)
		return -1;
	shop->surveyed = &best->sketch;
	best->splits = shop->subtrees[0].splits;
	best->errors = shop->subtrees[0].errors;
	return 0;
}

int vc_incumbent_offer(struct vc_incumbent *best, struct vc_workshop *shop,
                       const struct vc_tree *tree, uint32_t errors, struct vc_err *err)
{
	if (best->sketch.tree.count > 0 && errors >= best->errors)
		return 0;
	shop->surveyed = NULL;
	if (vc_sketch_copy(&best->sketch, tree, err))
		return -1;
	best->splits = best->sketch.tree.count / 2;
	best->errors = errors;
	return 0;
}

static bool has_steps(struct vc_workshop *shop)
{
	return vc_searcher_spend(&shop->search.lead, 0);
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

/* Solve `goal` for the rows of `node`, which are `view`. Graft a better tree, if there is a sketch.
 */
static int replace(struct vc_outcome *out, struct graft graft, uint32_t node, struct vc_view *view,
                   struct vc_view *spare, struct vc_goal goal, struct vc_err *err)
{
	const struct vc_subtree *old = &graft.shop->subtrees[node];

	goal.depth = vc_min_size(goal.depth, graft.shop->depth - old->depth);
	goal.target = old->errors;
	if (vc_searcher_solve(&graft.shop->search.lead, view, 0, goal, out, err))
		return -1;
	if (!graft.sketch || out->errors >= old->errors)
		return 0;
	graft.sketch->tree.nodes[node] = (struct vc_node){0};
	graft.shop->surveyed = NULL;
	graft.next = out->plan;
	return out->count == 0 ? 0 : graft_at(&graft, node, view, spare, err);
}

/* One visit to each of some subtrees that do not overlap. */
struct pass {
	struct vc_workshop *shop;
	struct vc_sketch *sketch; /* NULL for only the changes */
	struct vc_goal reach;
	bool may_grow;
	size_t count;
	uint32_t *nodes, *order;
	double *changes; /* in errors */
	struct vc_arena arena;
};

static int open_pass(struct pass *pass, struct vc_incumbent *best, struct vc_err *err)
{
	const size_t count = best->sketch.tree.count;

	VC_TAKE(&pass->arena, pass->nodes, count);
	VC_TAKE(&pass->arena, pass->order, count);
	VC_TAKE(&pass->arena, pass->changes, count);
	if (pass->arena.failed)
		return vc_fail_memory(err);
	if (tidy(best, pass->shop, err))
		return -1;
	for (size_t node = 0; node < best->sketch.tree.count; node++)
		pass->shop->subtrees[node].owner = VC_NONE;
	return 0;
}

static void choose(struct pass *pass, uint32_t node)
{
	pass->shop->subtrees[node].owner = (uint32_t)pass->count;
	pass->nodes[pass->count++] = node;
}

static int visit_one(const struct pass *pass, size_t i, struct vc_view *view, struct vc_err *err)
{
	const struct vc_subtree *old = &pass->shop->subtrees[pass->nodes[i]];
	const struct vc_goal goal = {.depth = pass->reach.depth,
	                             .splits = pass->may_grow ? pass->reach.splits : old->splits};
	const struct graft graft = {.shop = pass->shop, .sketch = pass->sketch};
	struct vc_outcome outcome;

	if (replace(&outcome, graft, pass->nodes[i], view, view + 1, goal, err))
		return -1;
	pass->changes[i] = (double)outcome.errors - old->errors;
	return 0;
}

/* Visit subtrees first..end-1, whose rows are among those of `within`. The list is halved again and
 * again, so that a row is filtered only a few times however many subtrees there are. */
static int visit(const struct pass *pass, size_t first, size_t end, struct vc_view *within,
                 struct vc_view *view, struct vc_err *err)
{
	struct vc_workshop *shop = pass->shop;
	const size_t middle = first + (end - first) / 2;

	if (first == end || !vc_searcher_spend(&shop->search.lead, VC_ROW_STEPS * within->n))
		return 0;
	vc_searcher_sort(&shop->search.lead, within);
	for (size_t i = 0; i < within->n; i++) {
		const uint32_t owner = shop->subtrees[shop->leaf_of[within->rows[i]]].owner;

		shop->marks[i] = owner >= first && owner < end;
	}
	if (vc_view_part(view, within, shop->marks, 1, err))
		return -1;
	if (end - first == 1)
		return visit_one(pass, first, view, err);
	return visit(pass, first, middle, view, view + 1, err)
	               ? -1
	               : visit(pass, middle, end, view, view + 1, err);
}

static int visit_all(const struct pass *pass, struct vc_err *err)
{
	return visit(pass, 0, pass->count, &pass->shop->table, pass->shop->parts, err);
}

static int split_leaves(struct pass *pass, struct vc_incumbent *best, size_t spare,
                        struct vc_err *err)
{
	struct vc_subtree *at = pass->shop->subtrees;
	size_t kept = 0;

	for (uint32_t node = 0; node < best->sketch.tree.count; node++)
		if (at[node].splits == 0 && at[node].errors > 0 &&
		    at[node].depth < pass->shop->depth)
			choose(pass, node);
	if (visit_all(pass, err) || vc_sort_order(pass->order, pass->changes, pass->count, err))
		return -1;
	for (size_t i = 0; i < pass->count; i++) {
		const uint32_t node = pass->nodes[pass->order[i]];

		at[node].owner = VC_NONE;
		if (kept < spare && pass->changes[pass->order[i]] < 0)
			pass->order[kept++] = node;
	}
	pass->count = 0;
	pass->sketch = &best->sketch;
	for (size_t i = 0; i < kept; i++)
		choose(pass, pass->order[i]);
	return visit_all(pass, err);
}

int vc_improve_leaves(struct vc_incumbent *best, struct vc_workshop *shop, size_t splits,
                      struct vc_err *err)
{
	struct pass pass = {.shop = shop, .reach = {.depth = 1, .splits = 1}, .may_grow = true};

	if (!has_steps(shop))
		return 0;
	const bool failed = open_pass(&pass, best, err) ||
	                    split_leaves(&pass, best, splits - best->splits, err);

	vc_arena_free(&pass.arena);
	return failed ? -1 : tidy(best, shop, err);
}

/* Replace each largest subtree, short of the whole tree, that the pass's reach can stand in for. */
static int replace_subtrees(struct pass *pass, struct vc_err *err)
{
	const struct vc_tree *tree = &pass->sketch->tree;
	struct vc_subtree *at = pass->shop->subtrees;

	for (uint32_t node = 1; node < tree->count; node++) {
		const struct vc_node *test = &tree->nodes[node];
		const size_t splits = at[node].splits, room = pass->shop->depth - at[node].depth;
		const bool within = pass->may_grow
		                            ? room > 0 && (splits == 0 || room <= pass->reach.depth)
		                            : splits > 0 && splits <= pass->reach.splits;

		if (within && at[node].owner == VC_NONE && at[node].errors > 0)
			choose(pass, node);
		if (test->left)
			at[test->left].owner = at[test->right].owner = at[node].owner;
	}
	return visit_all(pass, err);
}

int vc_improve_subtrees(struct vc_incumbent *best, struct vc_workshop *shop, bool may_grow,
                        struct vc_err *err)
{
	/* Depths and splits, by rising cost. */
	static const uint8_t sized[][2] = {{2, 2}, {2, 3}, {3, 3}, {3, 5}, {3, 7}};
	const size_t passes = may_grow ? VC_PLAN_DEPTH_MAX : VC_COUNT(sized);

	for (size_t i = 0; i < passes && has_steps(shop); i++) {
		struct pass pass = {.shop = shop, .sketch = &best->sketch, .may_grow = may_grow};

		pass.reach.depth = may_grow ? i + 1 : sized[i][0];
		pass.reach.splits = may_grow ? vc_full_splits(i + 1) : sized[i][1];
		if (best->errors == shop->table.twin_errors || (may_grow && i + 1 >= shop->depth))
			break;
		const bool failed = open_pass(&pass, best, err) || replace_subtrees(&pass, err);

		vc_arena_free(&pass.arena);
		if (failed || tidy(best, shop, err))
			return -1;
	}
	return 0;
}

int vc_improve_whole(struct vc_incumbent *best, struct vc_workshop *shop, size_t splits,
                     uint32_t *floor, struct vc_err *err)
{
	struct vc_goal goal = {.depth = shop->depth, .splits = splits, .floor = *floor};
	const struct graft graft = {.shop = shop, .sketch = &best->sketch};
	const struct vc_searcher *lead = &shop->search.lead;
	struct vc_outcome outcome;

	if (tidy(best, shop, err))
		return -1;
	/* Each attempt costs several times the last, so none begins that is unlikely to end. */
	do {
		if (replace(&outcome, graft, 0, &shop->table, shop->parts, goal, err) ||
		    tidy(best, shop, err))
			return -1;
		*floor = goal.floor = outcome.floor;
		goal.insistence += 2;
	} while (*floor < best->errors && goal.insistence <= VC_INSISTENCE_MAX && has_steps(shop) &&
	         lead->spent < lead->allowance / 4);
	return 0;
}
