#include "learn/tree/exact/node_search.h"

enum { ROUND_LEAST = 4, FEW_LEVELS = 4 };

static void offer(const struct vc_node_search *node, struct vc_test test,
                  const struct vc_best_subtree sides[2])
{
	struct vc_frontier *frontier = &node->frame->frontier;

	if ((uint64_t)sides[0].errors + sides[1].errors >= (uint64_t)frontier->target)
		return;
	vc_join_subtrees(node->best, test, sides);
	frontier->target = (int32_t)node->best->errors;
}

/* Try a batch of tests whose subtrees have at most one split each. */
static int try_by_scan(const struct vc_node_search *node, struct vc_err *err)
{
	struct vc_test_batch *batch = &node->frame->batch;
	struct vc_scan scan = {
	        .view = node->view, .marks = node->frame->marks, .lanes = batch->count};
	struct vc_best_subtree sides[2];

	vc_mark_tests(node->frame->marks, node->view, batch->tests, batch->count);
	if (vc_searcher_scan(node->searcher, &scan, err) < 0)
		return -1;
	for (size_t lane = 0; lane < batch->count; lane++) {
		batch->points[lane].rows = scan.rows[VC_LEFT][lane];
		for (size_t side = 0; side < 2; side++) {
			const int32_t rows = scan.rows[side][lane],
			              leaf = rows - scan.leaf[side][lane];
			const int32_t errors =
			        node->splits[side] ? rows - scan.stump[side][lane] : leaf;

			batch->points[lane].floor[side] = errors;
			vc_subtree_of_stump(&sides[side], (uint32_t)leaf, (uint32_t)errors);
		}
		offer(node, batch->tests[lane], sides);
	}
	return 0;
}

/* How many errors on one side are worth proving. The test itself is ruled out once the two sides
 * reach the target, and each error past that rules out one more row's worth of its neighbours. */
static int32_t side_target(const struct vc_interval *span, const struct vc_tried_test *point,
                           size_t side, int32_t target)
{
	const bool cuts = span->first > 0;
	const int32_t behind = point->rows - (cuts ? span->first : span->low.rows);
	const int32_t ahead = (cuts ? span->last : span->high.rows) - point->rows;
	/* Towards `shrinking` this side loses rows; the other way its bound holds as it is. */
	const int32_t shrinking = side == VC_LEFT ? behind : ahead;
	const struct vc_tried_test *growing = side == VC_LEFT ? &span->high : &span->low;
	const int32_t other = point->floor[1 - side];

	return vc_max_int(target + shrinking - other, target - growing->floor[1 - side]);
}

/* Try test i of the node's batch by solving its two sides, with `searcher`'s frames. */
static int try_by_recursion(struct vc_searcher *searcher, const struct vc_node_search *node,
                            size_t i, struct vc_best_subtree sides[2], struct vc_err *err)
{
	struct vc_test_batch *batch = &node->frame->batch;
	struct vc_tried_test *point = &batch->points[i];
	const struct vc_sorted_view *view = node->view;
	const int32_t target = node->frame->frontier.target;
	struct vc_search_frame *frame = vc_searcher_frame(searcher, node->level, view->n);

	if (!frame)
		return vc_fail_memory(err);
	vc_mark_tests(frame->marks, view, &batch->tests[i], 1);
	point->rows = 0;
	for (size_t row = 0; row < view->n; row++)
		point->rows += (int32_t)frame->marks[row];
	for (size_t side = 0; side < 2; side++) {
		point->floor[side] = vc_interval_floor(&batch->spans[i], side, point->rows);
		sides[side].errors = VC_NONE;
	}
	/* The cheaper side first, since its errors may spare work on the other. */
	size_t side = node->splits[VC_LEFT] != node->splits[VC_RIGHT]
	                      ? node->splits[VC_LEFT] > node->splits[VC_RIGHT]
	                      : 2 * (size_t)point->rows > view->n;

	/* Insist, in two more turns, only if the test is still in question, and only that far. */
	for (size_t turn = 0; turn < (node->insistence ? 4U : 2U); turn++, side = 1 - side) {
		const int32_t reach = turn < 2 ? side_target(&batch->spans[i], point, side, target)
		                               : target - point->floor[1 - side];
		const struct vc_search_goal goal = {node->depth, node->splits[side],
		                                    (uint32_t)point->floor[side], (uint32_t)reach,
		                                    turn < 2 ? 0 : node->insistence};

		if (reach <= point->floor[side] || sides[side].errors == goal.floor)
			continue;
		searcher->spent += VC_ROW_STEPS * view->n + VC_CALL_STEPS;
		if (vc_view_part(&frame->child, view, frame->marks, side == VC_LEFT, err) < 0)
			return -1;
		if (vc_searcher_solve(searcher, &frame->child, node->level + 1, goal, &sides[side],
		                      err) < 0)
			return -1;
		point->floor[side] = (int32_t)sides[side].floor;
	}
	return 0;
}

struct trial_round {
	const struct vc_node_search *node;
	uint64_t allowance; /* of each trial */
};

static int run_trial(void *context, size_t i, size_t worker, struct vc_err *err)
{
	const struct trial_round *round = context;
	struct vc_search *search = round->node->searcher->search;
	struct vc_searcher *searcher = &search->workers[worker];
	struct vc_root_trial *trial = &search->trials[i];

	if (!trial->pending)
		return 0;
	searcher->notes = &trial->notes;
	searcher->spent = searcher->reported = searcher->next_look = 0;
	searcher->allowance = round->allowance;
	const int result = try_by_recursion(searcher, round->node, i, trial->sides, err);

	trial->spent = searcher->spent;
	trial->pending = searcher->spent >= searcher->allowance;
	return result;
}

static int collect_trial(const struct vc_node_search *node, size_t i, struct vc_err *err)
{
	struct vc_search *search = node->searcher->search;
	struct vc_root_trial *trial = &search->trials[i];
	const struct vc_subtree_cache *notes = &trial->notes;

	for (size_t memo = 0; memo < notes->count; memo++)
		if (vc_cache_note(&search->cache, &notes->memos[memo], notes->tests, VC_CACHE_LIMIT,
		                  err) < 0)
			return -1;
	vc_cache_free(&trial->notes);
	search->lead.spent += trial->spent;
	search->lead.reported += trial->spent;
	trial->spent = 0;
	offer(node, node->frame->batch.tests[i], trial->sides);
	return 0;
}

/* The trials share the steps equally. Those that run out go on with what the others left. */
static int try_in_parallel(const struct vc_node_search *node, struct vc_err *err)
{
	struct vc_searcher *lead = node->searcher;
	struct vc_search *search = lead->search;
	const size_t count = node->frame->batch.count;
	size_t pending = count;

	for (size_t i = 0; i < count; i++)
		search->trials[i].pending = true;
	do {
		struct trial_round round = {node, (lead->allowance - lead->spent) / pending + 1};

		if (vc_parallel(search->run, count, run_trial, &round, err) < 0)
			return -1;
		pending = 0;
		for (size_t i = 0; i < count; i++) {
			if (collect_trial(node, i, err) < 0)
				return -1;
			pending += search->trials[i].pending;
		}
		lead->next_look = 0;
	} while (pending > 0 && vc_searcher_spend(lead, 0));
	return 0;
}

static int try_alone(const struct vc_node_search *node, struct vc_err *err)
{
	struct vc_best_subtree sides[2];

	if (try_by_recursion(node->searcher, node, 0, sides, err) < 0)
		return -1;
	offer(node, node->frame->batch.tests[0], sides);
	return 0;
}

static bool can_scan(const struct vc_node_search *node)
{
	return node->searcher->search->scans && node->splits[VC_LEFT] <= 1 &&
	       node->splits[VC_RIGHT] <= 1;
}

/* Tests that each send one group left, and where the errors on that group belong. */
struct lone_levels {
	size_t count;
	struct vc_test tests[VC_LANES];
	int32_t *floors[VC_LANES];
};

static int solve_lone_levels(const struct vc_node_search *node, struct lone_levels *lone,
                             struct vc_err *err)
{
	struct vc_search_frame *frame = node->frame;
	const struct vc_search_goal goal = {
	        node->depth, vc_max_size(node->splits[0], node->splits[1]), 0, VC_NONE, 0};
	struct vc_scan scan = {.view = node->view, .marks = frame->marks, .lanes = lone->count};
	struct vc_best_subtree outcome;

	lone->count = 0;
	if (scan.lanes == 0 || !vc_searcher_spend(node->searcher, 0))
		return 0;
	if (can_scan(node)) {
		vc_mark_tests(frame->marks, node->view, lone->tests, scan.lanes);
		if (vc_searcher_scan(node->searcher, &scan, err) < 0)
			return -1;
		for (size_t i = 0; i < scan.lanes; i++)
			*lone->floors[i] = scan.rows[VC_LEFT][i] - scan.stump[VC_LEFT][i];
		return 0;
	}
	for (size_t i = 0; i < scan.lanes; i++) {
		vc_mark_tests(frame->marks, node->view, &lone->tests[i], 1);
		node->searcher->spent += VC_ROW_STEPS * node->view->n + VC_CALL_STEPS;
		if (vc_view_part(&frame->child, node->view, frame->marks, 1, err) < 0)
			return -1;
		if (vc_searcher_solve(node->searcher, &frame->child, node->level + 1, goal,
		                      &outcome, err) < 0)
			return -1;
		*lone->floors[i] = (int32_t)outcome.floor;
	}
	return 0;
}

/* A last bit that stands for several groups keeps the floor 0, since those need not stay together.
 */
static int bound_levels(const struct vc_node_search *node, struct vc_err *err)
{
	struct vc_frontier *frontier = &node->frame->frontier;
	const struct vc_sorted_view *view = node->view;
	struct lone_levels lone = {0};
	size_t count = 0;

	for (size_t j = 0; j < view->d; j++)
		count += vc_level_bits(&view->orders[j]);
	if (!VC_RESERVE(frontier->level_floors, frontier->level_capacity, count))
		return vc_fail_memory(err);
	int32_t *floor = frontier->level_floors;

	for (uint32_t j = 0; j < view->d; j++)
		for (size_t level = 0; level < vc_level_bits(&view->orders[j]); level++, floor++) {
			*floor = 0;
			if (view->orders[j].groups <= FEW_LEVELS || level + 1 == VC_LEVEL_BITS)
				continue;
			lone.tests[lone.count] =
			        (struct vc_test){.choice = UINT64_C(1) << level, .feature = j};
			lone.floors[lone.count++] = floor;
			if (lone.count == VC_LANES && solve_lone_levels(node, &lone, err) < 0)
				return -1;
		}
	return solve_lone_levels(node, &lone, err);
}

int vc_node_search_start(const struct vc_node_search *node, const int32_t whole[2], int32_t target,
                         struct vc_err *err)
{
	const struct vc_sorted_view *view = node->view;
	const size_t leaf_side = node->splits[VC_LEFT] == 0    ? VC_LEFT
	                         : node->splits[VC_RIGHT] == 0 ? VC_RIGHT
	                                                       : VC_NO_SIDE;

	node->searcher->spent +=
	        (VC_TEST_STEPS + view->n / (leaf_side == VC_NO_SIDE ? 8 : 1)) * view->d;
	node->frame->frontier.patience = node->searcher->search->patience << node->insistence;
	if (bound_levels(node, err) < 0)
		return -1;
	return vc_frontier_start(&node->frame->frontier, view, whole, leaf_side, target, err);
}

int vc_node_search_explore(const struct vc_node_search *node, uint32_t floor, struct vc_err *err)
{
	struct vc_frontier *frontier = &node->frame->frontier;
	struct vc_test_batch *batch = &node->frame->batch;
	const bool scans = can_scan(node);
	const bool rounds = !scans && vc_searcher_leads(node->searcher);
	const size_t least = scans ? VC_LANES : rounds ? ROUND_LEAST : 1;
	size_t most = least;

	while (frontier->target > (int32_t)floor && vc_searcher_spend(node->searcher, 0)) {
		vc_frontier_take(frontier, batch, least, most);
		if (batch->count == 0)
			break;
		const int result = scans    ? try_by_scan(node, err)
		                   : rounds ? try_in_parallel(node, err)
		                            : try_alone(node, err);

		if (result < 0 || vc_frontier_update(frontier, batch, err) < 0)
			return -1;
		if (rounds)
			most = vc_min_size(most + ROUND_LEAST, VC_LANES);
	}
	return 0;
}
