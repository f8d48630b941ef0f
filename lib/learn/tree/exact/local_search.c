/* Replacing a subtree with the best one for its rows never adds an error. Small subtrees go first,
 * so that a search that is cut short still beats the greedy tree, and branch and bound at the root
 * starts with a tight upper bound. */
#include "learn/tree/exact/local_search.h"
#include "base/sort.h"
#include <math.h>
#include <stdlib.h>

struct vc_subtree {
	uint32_t depth, splits, errors;
	uint32_t owner; /* the number of the chosen subtree that holds this one, or VC_NONE */
	uint32_t label, run, most; /* a leaf's class being counted, its rows, and the most so far */
};

int vc_local_search_open(struct vc_local_search *local, const struct vc_task *task, size_t depth,
                         struct vc_err *err)
{
	struct vc_run_part no_share;
	const struct vc_data *data = task->data;
	uint32_t *next;

	local->data = data;
	local->depth = depth;
	VC_TAKE(&local->arena, local->marks, data->n);
	VC_TAKE(&local->arena, local->leaf_of, data->n);
	VC_TAKE(&local->arena, local->by_class, data->n);
	VC_TAKE(&local->arena, next, vc_class_count(&data->target));
	if (local->arena.failed)
		return vc_fail_memory(err);
	if (vc_view_table(&local->table, data, vc_run_part(&no_share, task->run, NULL, 0, 0, true),
	                  err) < 0)
		return -1;
	if (vc_view_find_twins(&local->table, err) < 0)
		return -1;
	for (size_t label = 1; label < local->table.classes; label++)
		next[label] = next[label - 1] + local->table.totals[label - 1];
	for (uint32_t i = 0; i < data->n; i++)
		local->by_class[next[data->labels[i]]++] = i;
	return vc_search_open(&local->search, &local->table, task->run, err);
}

void vc_local_search_close(struct vc_local_search *local)
{
	vc_search_close(&local->search);
	vc_view_free(&local->table);
	for (size_t i = 0; i < VC_COUNT(local->parts); i++)
		vc_view_free(&local->parts[i]);
	free(local->subtrees);
	vc_arena_free(&local->arena);
}

/* Rows come class by class, so that each leaf needs only one count at a time. */
static void count_leaf_errors(const struct vc_local_search *local, const struct vc_tree *tree)
{
	const struct vc_data *data = local->data;

	for (size_t i = 0; i < data->n; i++)
		local->leaf_of[i] = vc_tree_leaf(tree, data->x, i);
	for (size_t i = 0; i < data->n; i++) {
		const uint32_t row = local->by_class[i];
		struct vc_subtree *leaf = &local->subtrees[local->leaf_of[row]];

		leaf->run = leaf->label == data->labels[row] ? leaf->run + 1 : 1;
		leaf->label = data->labels[row];
		if (leaf->run > leaf->most)
			leaf->most = leaf->run;
		else
			leaf->errors++;
	}
}

/* Fill local->subtrees and local->leaf_of for a tree whose root reaches all its nodes. */
static int survey(struct vc_local_search *local, const struct vc_tree *tree, struct vc_err *err)
{
	const struct vc_node *nodes = tree->nodes;

	if (!VC_RESERVE(local->subtrees, local->subtree_capacity, tree->count))
		return vc_fail_memory(err);
	struct vc_subtree *at = local->subtrees;

	for (size_t i = 0; i < tree->count; i++)
		at[i] = (struct vc_subtree){0};
	count_leaf_errors(local, tree);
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
static int tidy(struct vc_best_tree *best, struct vc_local_search *local, struct vc_err *err)
{
	struct vc_tree_builder old = best->builder;

	if (local->surveyed == &best->builder)
		return 0;
	best->builder = (struct vc_tree_builder){0};
	const int result = vc_builder_copy(&best->builder, &old.tree, err);

	vc_builder_free(&old);
	if (result < 0 || survey(local, &best->builder.tree, err) < 0)
		return -1;
	local->search.lead.spent +=
	        VC_ROW_STEPS * local->data->n * (size_t)log2(2.0 + local->subtrees[0].splits);
	local->surveyed = &best->builder;
	best->splits = local->subtrees[0].splits;
	best->errors = local->subtrees[0].errors;
	return 0;
}

int vc_offer_tree(struct vc_best_tree *best, struct vc_local_search *local,
                  const struct vc_tree *tree, uint32_t errors, struct vc_err *err)
{
	if (best->builder.tree.count > 0 && errors >= best->errors)
		return 0;
	local->surveyed = NULL;
	if (vc_builder_copy(&best->builder, tree, err) < 0)
		return -1;
	best->splits = best->builder.tree.count / 2;
	best->errors = errors;
	return 0;
}

static bool has_steps(struct vc_local_search *local)
{
	return vc_searcher_spend(&local->search.lead, 0);
}

/* A plan on its way into a tree. */
struct graft {
	struct vc_local_search *local;
	struct vc_tree_builder *builder;
	const struct vc_test *next;
};

/* Put the plan's next subtree at `node`, whose rows are `view`. The views from `spare` on are free.
 * The recursion is no deeper than a plan is long. */
static int graft_at(struct graft *graft, uint32_t node, struct vc_sorted_view *view,
                    struct vc_sorted_view *spare, struct vc_err *err)
{
	struct vc_local_search *local = graft->local;
	const struct vc_test test = *graft->next++;
	const bool grows[2] = {test.left_grows, test.right_grows};
	struct vc_stump stump = {.feature = test.feature};
	bool swapped;

	vc_view_sort(view);
	if (test.feature != VC_NONE)
		vc_mark_tests(local->marks, view, &test, 1);
	else if (vc_best_stump(&stump, view, 0, view->d, &local->search.lead.stump_room, err) < 0)
		return -1;
	else
		vc_stump_mark(local->marks, &stump, view);
	if (vc_split_as_marked(&swapped, graft->builder, node, local->data, view, stump.feature,
	                       local->marks, err) < 0)
		return -1;
	for (uint32_t side = 0; side < 2; side++) {
		if (!grows[side])
			continue;
		vc_mark_tests(local->marks, view, &test, 1);
		if (vc_view_part(spare, view, local->marks, side == VC_LEFT, err) < 0)
			return -1;
		if (graft_at(graft, graft->builder->tree.nodes[node].left + (side ^ swapped), spare,
		             spare + 1, err) < 0)
			return -1;
	}
	return 0;
}

/* Solve `goal` for the rows of `node`, which are `view`. With a builder, graft a better tree. */
static int replace(struct vc_best_subtree *out, struct graft graft, uint32_t node,
                   struct vc_sorted_view *view, struct vc_sorted_view *spare,
                   struct vc_search_goal goal, struct vc_err *err)
{
	const struct vc_subtree *old = &graft.local->subtrees[node];

	goal.depth = vc_min_size(goal.depth, graft.local->depth - old->depth);
	goal.target = old->errors;
	if (vc_searcher_solve(&graft.local->search.lead, view, 0, goal, out, err) < 0)
		return -1;
	if (!graft.builder || out->errors >= old->errors)
		return 0;
	graft.builder->tree.nodes[node] = (struct vc_node){0};
	graft.local->surveyed = NULL;
	graft.next = out->plan;
	return out->count == 0 ? 0 : graft_at(&graft, node, view, spare, err);
}

/* One visit to each of some subtrees that do not overlap. */
struct subtree_pass {
	struct vc_local_search *local;
	struct vc_tree_builder *builder; /* NULL for only the changes */
	struct vc_search_goal reach;
	bool may_grow;
	size_t count;
	uint32_t *nodes, *order;
	double *changes; /* in errors */
	struct vc_arena arena;
};

static int open_pass(struct subtree_pass *pass, struct vc_best_tree *best, struct vc_err *err)
{
	const size_t count = best->builder.tree.count;

	VC_TAKE(&pass->arena, pass->nodes, count);
	VC_TAKE(&pass->arena, pass->order, count);
	VC_TAKE(&pass->arena, pass->changes, count);
	if (pass->arena.failed)
		return vc_fail_memory(err);
	if (tidy(best, pass->local, err) < 0)
		return -1;
	for (size_t node = 0; node < best->builder.tree.count; node++)
		pass->local->subtrees[node].owner = VC_NONE;
	return 0;
}

static void choose(struct subtree_pass *pass, uint32_t node)
{
	pass->local->subtrees[node].owner = (uint32_t)pass->count;
	pass->nodes[pass->count++] = node;
}

static int visit_one(const struct subtree_pass *pass, size_t i, struct vc_sorted_view *view,
                     struct vc_err *err)
{
	const struct vc_subtree *old = &pass->local->subtrees[pass->nodes[i]];
	const struct vc_search_goal goal = {.depth = pass->reach.depth,
	                                    .splits = pass->may_grow ? pass->reach.splits
	                                                             : old->splits};
	const struct graft graft = {.local = pass->local, .builder = pass->builder};
	struct vc_best_subtree outcome;

	if (replace(&outcome, graft, pass->nodes[i], view, view + 1, goal, err) < 0)
		return -1;
	pass->changes[i] = (double)outcome.errors - old->errors;
	return 0;
}

/* Visit subtrees first..end-1, whose rows are among those of `within`. The list is halved again and
 * again, so that a row is filtered only a few times however many subtrees there are. */
static int visit(const struct subtree_pass *pass, size_t first, size_t end,
                 struct vc_sorted_view *within, struct vc_sorted_view *view, struct vc_err *err)
{
	struct vc_local_search *local = pass->local;
	const size_t middle = first + (end - first) / 2;

	if (first == end || !vc_searcher_spend(&local->search.lead, VC_ROW_STEPS * within->n))
		return 0;
	vc_searcher_sort(&local->search.lead, within);
	for (size_t i = 0; i < within->n; i++) {
		const uint32_t owner = local->subtrees[local->leaf_of[within->rows[i]]].owner;

		local->marks[i] = owner >= first && owner < end;
	}
	if (vc_view_part(view, within, local->marks, 1, err) < 0)
		return -1;
	if (end - first == 1)
		return visit_one(pass, first, view, err);
	if (visit(pass, first, middle, view, view + 1, err) < 0)
		return -1;
	return visit(pass, middle, end, view, view + 1, err);
}

static int visit_all(const struct subtree_pass *pass, struct vc_err *err)
{
	return visit(pass, 0, pass->count, &pass->local->table, pass->local->parts, err);
}

static int split_leaves(struct subtree_pass *pass, struct vc_best_tree *best, size_t spare,
                        struct vc_err *err)
{
	struct vc_subtree *at = pass->local->subtrees;
	size_t kept = 0;

	for (uint32_t node = 0; node < best->builder.tree.count; node++)
		if (at[node].splits == 0 && at[node].errors > 0 &&
		    at[node].depth < pass->local->depth)
			choose(pass, node);
	if (visit_all(pass, err) < 0)
		return -1;
	if (vc_sort_order(pass->order, pass->changes, pass->count, err) < 0)
		return -1;
	for (size_t i = 0; i < pass->count; i++) {
		const uint32_t node = pass->nodes[pass->order[i]];

		at[node].owner = VC_NONE;
		if (kept < spare && pass->changes[pass->order[i]] < 0)
			pass->order[kept++] = node;
	}
	pass->count = 0;
	pass->builder = &best->builder;
	for (size_t i = 0; i < kept; i++)
		choose(pass, pass->order[i]);
	return visit_all(pass, err);
}

int vc_improve_leaves(struct vc_best_tree *best, struct vc_local_search *local, size_t splits,
                      struct vc_err *err)
{
	struct subtree_pass pass = {
	        .local = local, .reach = {.depth = 1, .splits = 1}, .may_grow = true};

	if (!has_steps(local))
		return 0;
	int result = open_pass(&pass, best, err);

	if (result == 0)
		result = split_leaves(&pass, best, splits - best->splits, err);
	vc_arena_free(&pass.arena);
	return result < 0 ? -1 : tidy(best, local, err);
}

/* Replace each largest subtree, short of the whole tree, that the pass's reach can stand in for. */
static int replace_subtrees(struct subtree_pass *pass, struct vc_err *err)
{
	const struct vc_tree *tree = &pass->builder->tree;
	struct vc_subtree *at = pass->local->subtrees;

	for (uint32_t node = 1; node < tree->count; node++) {
		const struct vc_node *test = &tree->nodes[node];
		const size_t splits = at[node].splits, room = pass->local->depth - at[node].depth;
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

int vc_improve_subtrees(struct vc_best_tree *best, struct vc_local_search *local, bool may_grow,
                        struct vc_err *err)
{
	/* Depths and splits, by rising cost. */
	static const uint8_t sized[][2] = {{2, 2}, {2, 3}, {3, 3}, {3, 5}, {3, 7}};
	const size_t passes = may_grow ? VC_PLAN_DEPTH_MAX : VC_COUNT(sized);

	for (size_t i = 0; i < passes && has_steps(local); i++) {
		struct subtree_pass pass = {
		        .local = local, .builder = &best->builder, .may_grow = may_grow};

		pass.reach.depth = may_grow ? i + 1 : sized[i][0];
		pass.reach.splits = may_grow ? vc_full_splits(i + 1) : sized[i][1];
		if (best->errors == local->table.twin_errors || (may_grow && i + 1 >= local->depth))
			break;
		int result = open_pass(&pass, best, err);

		if (result == 0)
			result = replace_subtrees(&pass, err);
		vc_arena_free(&pass.arena);
		if (result < 0 || tidy(best, local, err) < 0)
			return -1;
	}
	return 0;
}

/* An attempt that insists more costs about four times the last, and closes about as much of the gap
 * between floor and errors. None begins unless the steps should last until it is shut. */
static bool worth_insisting(const struct vc_search *search, uint32_t gap, uint32_t closed)
{
	const double spent = (double)search->lead.spent,
	             usable = (double)search->lead.allowance / 3;

	if (isfinite(search->deadline) || spent < usable / 64)
		return true;
	return 4 * spent < usable && gap < closed * log2(usable / spent);
}

int vc_improve_whole(struct vc_best_tree *best, struct vc_local_search *local, size_t splits,
                     uint32_t *floor, struct vc_err *err)
{
	struct vc_search_goal goal = {.depth = local->depth, .splits = splits, .floor = *floor};
	const struct graft graft = {.local = local, .builder = &best->builder};
	struct vc_best_subtree outcome;

	if (tidy(best, local, err) < 0)
		return -1;
	for (;; goal.insistence += 2) {
		const uint32_t before = best->errors - *floor;

		if (replace(&outcome, graft, 0, &local->table, local->parts, goal, err) < 0)
			return -1;
		if (tidy(best, local, err) < 0)
			return -1;
		*floor = goal.floor = outcome.floor;
		const uint32_t gap = best->errors - *floor;

		if (gap == 0 || !has_steps(local))
			return 0;
		if (goal.insistence == VC_INSISTENCE_MAX ||
		    !worth_insisting(&local->search, gap, before - gap)) {
			local->gave_up = true;
			return 0;
		}
	}
}
