/* The best tree on a set of rows is a test above the best trees on its two parts. Those are cached
 * by their rows and searched under upper bounds, as in DL8.5 (Aglin, Nijssen and Schaus 2020) and
 * MurTree (Demirovic et al. 2022). The errors at two cuts bound those at every cut between them, as
 * in ConTree (Brita, van der Linden and Demirovic 2025); frontier.h extends that to subsets of
 * levels. The two lowest levels are solved by scan.h. */
#include "learn/tree/exact/branch_and_bound.h"
#include "base/rng.h"
#include "learn/tree/exact/node_search.h"

static void adopt(struct vc_best_subtree *out, uint32_t errors, const struct vc_test *plan,
                  size_t first, uint32_t count)
{
	if (errors >= out->errors)
		return;
	out->errors = errors;
	out->count = count;
	for (size_t i = 0; i < count; i++)
		out->plan[i] = plan[first + i];
}

static uint32_t least_of(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

static bool settled(const struct vc_best_subtree *out, uint32_t target)
{
	return out->floor >= least_of(out->errors, target);
}

/* Search the trees whose root gives `left` splits to its left side and the others to its right.
 * Lowers `floor` to what is proven for them. */
static int solve_share(struct vc_searcher *searcher, struct vc_sorted_view *view, size_t level,
                       struct vc_search_goal goal, size_t left, struct vc_best_subtree *out,
                       uint32_t *floor, struct vc_err *err)
{
	struct vc_node_search node = {.searcher = searcher,
	                              .view = view,
	                              .level = level,
	                              .depth = goal.depth - 1,
	                              .splits = {left, goal.splits - 1 - left},
	                              .insistence = goal.insistence,
	                              .best = out};
	int32_t whole[2];

	/* Either subtree alone is a tree of the class, and bounds the cuts near that end. */
	for (size_t side = 0; side < 2; side++) {
		const struct vc_search_goal smaller = {node.depth, node.splits[side], out->floor,
		                                       VC_NONE, 0};
		struct vc_best_subtree alone;

		if (vc_searcher_solve(searcher, view, level, smaller, &alone, err) < 0)
			return -1;
		whole[side] = (int32_t)alone.floor;
		adopt(out, alone.errors, alone.plan, 0, alone.count);
	}
	if (!(node.frame = vc_searcher_frame(searcher, level, view->n)))
		return vc_fail_memory(err);
	if (vc_node_search_start(&node, whole, (int32_t)least_of(out->errors, goal.target), err) <
	    0)
		return -1;
	if (vc_node_search_explore(&node, out->floor, err) < 0)
		return -1;
	*floor = least_of(*floor, (uint32_t)vc_frontier_floor(&node.frame->frontier));
	return 0;
}

static int solve_shares(struct vc_searcher *searcher, struct vc_sorted_view *view, size_t level,
                        struct vc_search_goal goal, struct vc_best_subtree *out, struct vc_err *err)
{
	const size_t below = goal.splits - 1,
	             most = vc_min_size(below, vc_full_splits(goal.depth - 1));
	uint32_t floor = goal.target;

	/* Even shares first: they are the cheapest, and often the best. */
	for (size_t larger = (below + 1) / 2; larger <= most; larger++)
		for (size_t mirror = 0; mirror < (2 * larger == below ? 1U : 2U); mirror++) {
			if (settled(out, goal.target) || !vc_searcher_spend(searcher, 0))
				return 0;
			if (solve_share(searcher, view, level, goal,
			                mirror ? larger : below - larger, out, &floor, err) < 0)
				return -1;
		}
	if (floor > out->floor)
		out->floor = least_of(floor, out->errors);
	return 0;
}

static int solve_stump(struct vc_searcher *searcher, const struct vc_sorted_view *view,
                       size_t level, struct vc_best_subtree *out, struct vc_err *err)
{
	struct vc_search_frame *frame = vc_searcher_frame(searcher, level, view->n);
	struct vc_stump stump;

	if (!frame)
		return vc_fail_memory(err);
	if (searcher->search->scans) {
		struct vc_scan scan = {.view = view, .marks = frame->marks, .lanes = 1};

		vc_mark_tests(frame->marks, view, NULL, 0);
		if (vc_searcher_scan(searcher, &scan, err) < 0)
			return -1;
		stump.errors = (uint32_t)(scan.rows[VC_RIGHT][0] - scan.stump[VC_RIGHT][0]);
	} else {
		searcher->spent += vc_stump_steps(view);
		if (vc_best_stump(&stump, view, 0, view->d, &searcher->stump_room, err) < 0)
			return -1;
	}
	vc_subtree_of_stump(out, vc_view_leaf_errors(view), stump.errors);
	return 0;
}

uint32_t vc_plain_floor(const struct vc_sorted_view *view, size_t leaves)
{
	uint32_t rest = (uint32_t)view->n, limit = VC_NONE;

	if (leaves >= view->classes || leaves > VC_PLAN_MAX + 1)
		return view->twin_errors;
	/* Take away the largest classes, all those of one size at a time. */
	while (leaves > 0 && rest > 0) {
		uint32_t size = 0, count = 0;

		for (size_t label = 0; label < view->classes; label++) {
			const uint32_t rows = view->totals[label];

			count = rows < limit && rows > size ? 1 : count + (rows == size);
			size = rows < limit && rows > size ? rows : size;
		}
		count = least_of(count, (uint32_t)leaves);
		rest -= count * size;
		leaves -= count;
		limit = size;
	}
	return rest > view->twin_errors ? rest : view->twin_errors;
}

static void recall(struct vc_best_subtree *out, const struct vc_subtree_cache *cache,
                   struct vc_set_key key)
{
	const struct vc_memo *memo = vc_cache_find(cache, key);

	if (!memo)
		return;
	adopt(out, memo->errors, cache->tests, memo->first, memo->count);
	out->floor = memo->floor > out->floor ? memo->floor : out->floor;
}

/* The recursion is no deeper than the goal has splits. */
int vc_searcher_solve(struct vc_searcher *searcher, struct vc_sorted_view *view, size_t level,
                      struct vc_search_goal goal, struct vc_best_subtree *out, struct vc_err *err)
{
	goal.splits = vc_min_size(goal.splits, vc_full_splits(goal.depth));
	goal.splits = vc_min_size(goal.splits, view->n - 1);
	goal.depth = vc_min_size(goal.depth, goal.splits);
	const uint32_t plain = vc_plain_floor(view, goal.splits + 1);
	const struct vc_set_key key = {view->key.low + vc_mix(goal.depth << 8 | goal.splits),
	                               view->key.high};

	out->count = 0;
	out->errors = vc_view_leaf_errors(view);
	out->floor = goal.splits == 0 ? out->errors : plain > goal.floor ? plain : goal.floor;
	if (settled(out, goal.target))
		return 0;
	recall(out, &searcher->search->cache, key);
	recall(out, searcher->notes, key);
	if (settled(out, goal.target) ||
	    !vc_searcher_spend(searcher, VC_CALL_STEPS + (goal.splits + 2) * (view->classes - 2)))
		return 0;
	vc_searcher_sort(searcher, view);
	if ((goal.splits == 1 ? solve_stump(searcher, view, level, out, err)
	                      : solve_shares(searcher, view, level, goal, out, err)) < 0)
		return -1;
	const struct vc_memo memo = {key, out->floor, out->errors, 0, out->count};

	return vc_cache_note(searcher->notes, &memo, out->plan,
	                     vc_searcher_leads(searcher) ? VC_CACHE_LIMIT : VC_NOTES_LIMIT, err);
}
