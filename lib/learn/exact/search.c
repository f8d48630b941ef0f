#include "learn/exact/search.h"
#include "base/rng.h"
#include <math.h>
#include <stdlib.h>

enum {
	CACHE_LIMIT = 1 << 21, /* memos that all threads share */
	NOTES_LIMIT = 1 << 16, /* memos from one trial */
	ROUND_LEAST = 4,
	SCAN_BLOCKS = 8,
	BLOCK_CELLS = 1 << 16, /* a scan of fewer is not worth sharing out */
	LOOK_STEPS = 1 << 20,  /* between readings of the clock */
	/* A step is about the time in which a scan takes in one cell. */
	SORT_STEPS = 2,
	STUMP_STEPS = 8,
	ROW_STEPS = 10,
	TEST_STEPS = 150,
	CALL_STEPS = 300
};

/* The search for the best test at one node, for one way to share the splits between its sides. */
struct node {
	struct vc_searcher *searcher;
	const struct vc_view *view;
	size_t level;            /* of the frame in use */
	size_t depth, splits[2]; /* of the subtrees */
	struct vc_search_frame *frame;
	struct vc_outcome *best;
};

/* One test of a round at the root. */
struct vc_trial {
	struct vc_outcome sides[2];
	struct vc_cache notes;
	uint64_t spent;
	bool pending;
};

static int solve(struct vc_searcher *searcher, struct vc_view *view, size_t level,
                 struct vc_goal goal, struct vc_outcome *out, struct vc_err *err);

static bool leads(const struct vc_searcher *searcher)
{
	return searcher == &searcher->search->lead;
}

/* Report progress, and end the allowance if the time is up. */
static void look_up(struct vc_searcher *searcher)
{
	const struct vc_search *search = searcher->search;
	const double now = vc_seconds();
	const uint64_t spent = search->lead.spent + (leads(searcher) ? 0 : searcher->spent);

	vc_progress(search->run, "exact search, share of the budget",
	            fmin(1, isinf(search->deadline)
	                            ? (double)spent / (double)search->lead.allowance
	                            : (now - search->start) / (search->deadline - search->start)));
	searcher->next_look = searcher->spent + LOOK_STEPS;
	if (now >= search->deadline)
		searcher->allowance = searcher->spent;
}

bool vc_searcher_spend(struct vc_searcher *searcher, uint64_t steps)
{
	searcher->spent += steps;
	if (searcher->spent >= searcher->next_look && searcher->spent < searcher->allowance)
		look_up(searcher);
	return searcher->spent < searcher->allowance;
}

static struct vc_search_frame *frame_at(struct vc_searcher *searcher, size_t level, size_t rows)
{
	if (!searcher->frames[level] && !VC_NEW(searcher->frames[level], 1))
		return NULL;
	struct vc_search_frame *frame = searcher->frames[level];

	return VC_RESERVE(frame->marks, frame->mark_capacity, rows) ? frame : NULL;
}

static void offer(const struct node *node, struct vc_test test, const struct vc_outcome sides[2])
{
	struct vc_frontier *frontier = &node->frame->frontier;

	if ((uint64_t)sides[0].errors + sides[1].errors >= (uint64_t)frontier->target)
		return;
	vc_outcome_join(node->best, test, sides);
	frontier->target = (int32_t)node->best->errors;
}

/* The exact outcome of a class of at most one split. */
static void settle(struct vc_outcome *out, uint32_t leaf_errors, uint32_t errors)
{
	out->floor = out->errors = errors;
	out->count = errors < leaf_errors;
	out->plan[0] = (struct vc_test){.feature = VC_NONE};
}

static int scan_with(struct vc_searcher *searcher, struct vc_scan *scan, struct vc_err *err)
{
	const size_t bytes = vc_scan_room(scan->view);

	if (bytes > searcher->scan_bytes) {
		vc_arena_free(&searcher->scan_arena);
		searcher->scan_room = vc_arena_take(&searcher->scan_arena, bytes, 1);
		searcher->scan_bytes = searcher->scan_room ? bytes : 0;
		if (!searcher->scan_room)
			return vc_fail_memory(err);
	}
	scan->room = searcher->scan_room;
	vc_scan_stumps(scan, searcher->search->simd);
	return 0;
}

struct shared_scan {
	struct vc_search *search;
	struct vc_scan blocks[SCAN_BLOCKS];
};

static int scan_block(void *context, size_t block, size_t worker, struct vc_err *err)
{
	struct shared_scan *shared = context;

	return scan_with(&shared->search->crew[worker], &shared->blocks[block], err);
}

/* At the root, threads share out the columns. */
static int scan_in_parallel(struct vc_search *search, struct vc_scan *scan, struct vc_err *err)
{
	const size_t d = scan->end, count = vc_min_size(d, SCAN_BLOCKS);
	struct shared_scan shared = {.search = search};

	for (size_t block = 0; block < count; block++) {
		shared.blocks[block] = *scan;
		shared.blocks[block].first = d * block / count;
		shared.blocks[block].end = d * (block + 1) / count;
	}
	if (vc_parallel(search->run, count, scan_block, &shared, err))
		return -1;
	*scan = shared.blocks[0];
	for (size_t block = 1; block < count; block++)
		for (size_t side = 0; side < 2; side++)
			for (size_t lane = 0; lane < scan->lanes; lane++)
				scan->stump[side][lane] =
				        vc_max_int(scan->stump[side][lane],
				                   shared.blocks[block].stump[side][lane]);
	return 0;
}

static uint64_t scan_steps(const struct vc_view *view)
{
	const uint64_t n = view->n, classes = view->classes;
	uint64_t steps = 2 * n;

	for (const struct vc_order *order = view->orders; order < view->orders + view->d; order++)
		if (order->groups > 1 && classes == 2)
			steps += n - (order->big_end - order->big_start) + 20;
		else if (order->groups > 1)
			steps += 3 * n + classes * (order->text ? order->groups * classes / 2 : 4);
	return n > INT16_MAX ? 2 * steps : steps;
}

static int run_scan(struct vc_searcher *searcher, struct vc_scan *scan, struct vc_err *err)
{
	const struct vc_view *view = scan->view;

	scan->end = view->d;
	searcher->spent += scan_steps(view) + (TEST_STEPS + view->n / 4) * scan->lanes;
	return leads(searcher) && view->n * view->d >= BLOCK_CELLS
	               ? scan_in_parallel(searcher->search, scan, err)
	               : scan_with(searcher, scan, err);
}

/* Try a batch of tests whose subtrees have at most one split each. */
static int try_by_scan(const struct node *node, struct vc_err *err)
{
	struct vc_batch *batch = &node->frame->batch;
	struct vc_scan scan = {
	        .view = node->view, .marks = node->frame->marks, .lanes = batch->count};
	struct vc_outcome sides[2];

	vc_mark_tests(node->frame->marks, node->view, batch->tests, batch->count);
	if (run_scan(node->searcher, &scan, err))
		return -1;
	for (size_t lane = 0; lane < batch->count; lane++) {
		batch->points[lane].rows = scan.rows[VC_LEFT][lane];
		for (size_t side = 0; side < 2; side++) {
			const int32_t rows = scan.rows[side][lane],
			              leaf = rows - scan.leaf[side][lane];
			const int32_t errors =
			        node->splits[side] ? rows - scan.stump[side][lane] : leaf;

			batch->points[lane].floor[side] = errors;
			settle(&sides[side], (uint32_t)leaf, (uint32_t)errors);
		}
		offer(node, batch->tests[lane], sides);
	}
	return 0;
}

/* How many errors on one side are worth proving. The test itself is ruled out once the two sides
 * reach the target, and each error past that rules out one more row's worth of its neighbours. */
static int32_t side_target(const struct vc_interval *span, const struct vc_point *point,
                           size_t side, int32_t target)
{
	const bool cuts = span->first > 0;
	const int32_t behind = point->rows - (cuts ? span->first : span->low.rows);
	const int32_t ahead = (cuts ? span->last : span->high.rows) - point->rows;
	/* Towards `shrinking` this side loses rows; the other way its bound holds as it is. */
	const int32_t shrinking = side == VC_LEFT ? behind : ahead;
	const struct vc_point *growing = side == VC_LEFT ? &span->high : &span->low;
	const int32_t other = point->floor[1 - side];
	const int32_t reach =
	        vc_max_int(target + shrinking - other, target - growing->floor[1 - side]);

	return reach;
}

/* Try test i of the node's batch by solving its two sides, with `searcher`'s frames. */
static int try_by_recursion(struct vc_searcher *searcher, const struct node *node, size_t i,
                            struct vc_outcome sides[2], struct vc_err *err)
{
	struct vc_batch *batch = &node->frame->batch;
	struct vc_point *point = &batch->points[i];
	const struct vc_view *view = node->view;
	const int32_t target = node->frame->frontier.target;
	struct vc_search_frame *frame = frame_at(searcher, node->level, view->n);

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

	for (size_t turn = 0; turn < 2; turn++, side = 1 - side) {
		const int32_t reach = side_target(&batch->spans[i], point, side, target);
		const struct vc_goal goal = {node->depth, node->splits[side],
		                             (uint32_t)point->floor[side], (uint32_t)reach};

		if (reach <= point->floor[side])
			continue;
		searcher->spent += ROW_STEPS * view->n + CALL_STEPS;
		if (vc_view_part(&frame->child, view, frame->marks, side == VC_LEFT, err) ||
		    solve(searcher, &frame->child, node->level + 1, goal, &sides[side], err))
			return -1;
		point->floor[side] = (int32_t)sides[side].floor;
	}
	return 0;
}

struct round {
	const struct node *node;
	uint64_t allowance; /* of each trial */
};

static int run_trial(void *context, size_t i, size_t worker, struct vc_err *err)
{
	const struct round *round = context;
	struct vc_search *search = round->node->searcher->search;
	struct vc_searcher *searcher = &search->crew[worker];
	struct vc_trial *trial = &search->trials[i];

	if (!trial->pending)
		return 0;
	searcher->notes = &trial->notes;
	searcher->spent = searcher->next_look = 0;
	searcher->allowance = round->allowance;
	const int result = try_by_recursion(searcher, round->node, i, trial->sides, err);

	trial->spent = searcher->spent;
	trial->pending = searcher->spent >= searcher->allowance;
	return result;
}

static int collect_trial(const struct node *node, size_t i, struct vc_err *err)
{
	struct vc_search *search = node->searcher->search;
	struct vc_trial *trial = &search->trials[i];
	const struct vc_cache *notes = &trial->notes;

	for (size_t memo = 0; memo < notes->count; memo++)
		if (vc_cache_note(&search->cache, &notes->memos[memo], notes->tests, CACHE_LIMIT,
		                  err))
			return -1;
	vc_cache_free(&trial->notes);
	search->lead.spent += trial->spent;
	trial->spent = 0;
	offer(node, node->frame->batch.tests[i], trial->sides);
	return 0;
}

/* The trials share the steps equally. Those that run out go on with what the others left. */
static int try_in_parallel(const struct node *node, struct vc_err *err)
{
	struct vc_searcher *lead = node->searcher;
	struct vc_search *search = lead->search;
	const size_t count = node->frame->batch.count;
	size_t pending = count;

	for (size_t i = 0; i < count; i++)
		search->trials[i].pending = true;
	do {
		struct round round = {node, (lead->allowance - lead->spent) / pending + 1};

		if (vc_parallel(search->run, count, run_trial, &round, err))
			return -1;
		pending = 0;
		for (size_t i = 0; i < count; i++) {
			if (collect_trial(node, i, err))
				return -1;
			pending += search->trials[i].pending;
		}
		lead->next_look = 0;
	} while (pending > 0 && vc_searcher_spend(lead, 0));
	return 0;
}

static int try_alone(const struct node *node, struct vc_err *err)
{
	struct vc_outcome sides[2];

	if (try_by_recursion(node->searcher, node, 0, sides, err))
		return -1;
	offer(node, node->frame->batch.tests[0], sides);
	return 0;
}

/* Try tests until all are ruled out, or a tree reaches `floor`. */
static int explore(const struct node *node, uint32_t floor, struct vc_err *err)
{
	struct vc_frontier *frontier = &node->frame->frontier;
	struct vc_batch *batch = &node->frame->batch;
	const bool scans = node->searcher->search->scans && node->splits[VC_LEFT] <= 1 &&
	                   node->splits[VC_RIGHT] <= 1;
	const bool rounds = !scans && leads(node->searcher);
	const size_t least = scans ? VC_LANES : rounds ? ROUND_LEAST : 1;
	size_t most = least;

	while (frontier->target > (int32_t)floor && vc_searcher_spend(node->searcher, 0)) {
		vc_frontier_take(frontier, batch, least, most);
		if (batch->count == 0)
			break;
		const int result = scans    ? try_by_scan(node, err)
		                   : rounds ? try_in_parallel(node, err)
		                            : try_alone(node, err);

		if (result || vc_frontier_update(frontier, batch, err))
			return -1;
		if (rounds)
			most = vc_min_size(most + ROUND_LEAST, VC_LANES);
	}
	return 0;
}

static void adopt(struct vc_outcome *out, uint32_t errors, const struct vc_test *plan, size_t first,
                  uint32_t count)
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

static bool settled(const struct vc_outcome *out, uint32_t target)
{
	return out->floor >= least_of(out->errors, target);
}

/* Search the trees whose root gives `left` splits to its left side and the others to its right.
 * Lowers `floor` to what is proven for them. */
static int solve_share(struct vc_searcher *searcher, struct vc_view *view, size_t level,
                       struct vc_goal goal, size_t left, struct vc_outcome *out, uint32_t *floor,
                       struct vc_err *err)
{
	struct node node = {searcher, view, level, goal.depth - 1, {left, goal.splits - 1 - left},
	                    NULL,     out};
	int32_t whole[2];

	/* Either subtree alone is a tree of the class, and bounds the cuts near that end. */
	for (size_t side = 0; side < 2; side++) {
		const struct vc_goal smaller = {node.depth, node.splits[side], out->floor, VC_NONE};
		struct vc_outcome alone;

		if (solve(searcher, view, level, smaller, &alone, err))
			return -1;
		whole[side] = (int32_t)alone.floor;
		adopt(out, alone.errors, alone.plan, 0, alone.count);
	}
	if (!(node.frame = frame_at(searcher, level, view->n)))
		return vc_fail_memory(err);
	searcher->spent += (TEST_STEPS + view->n / 8) * view->d;
	if (vc_frontier_start(&node.frame->frontier, view, whole,
	                      (int32_t)least_of(out->errors, goal.target), err) ||
	    explore(&node, out->floor, err))
		return -1;
	*floor = least_of(*floor, (uint32_t)vc_frontier_floor(&node.frame->frontier));
	return 0;
}

static int solve_shares(struct vc_searcher *searcher, struct vc_view *view, size_t level,
                        struct vc_goal goal, struct vc_outcome *out, struct vc_err *err)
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
			                mirror ? larger : below - larger, out, &floor, err))
				return -1;
		}
	if (floor > out->floor)
		out->floor = least_of(floor, out->errors);
	return 0;
}

static int solve_stump(struct vc_searcher *searcher, const struct vc_view *view, size_t level,
                       struct vc_outcome *out, struct vc_err *err)
{
	struct vc_search_frame *frame = frame_at(searcher, level, view->n);
	struct vc_stump stump;

	if (!frame)
		return vc_fail_memory(err);
	if (searcher->search->scans) {
		struct vc_scan scan = {.view = view, .marks = frame->marks, .lanes = 1};

		vc_mark_tests(frame->marks, view, NULL, 0);
		if (run_scan(searcher, &scan, err))
			return -1;
		stump.errors = (uint32_t)(scan.rows[VC_RIGHT][0] - scan.stump[VC_RIGHT][0]);
	} else {
		searcher->spent += STUMP_STEPS * (view->n + view->classes) * view->d;
		if (vc_best_stump(&stump, view, 0, view->d, &searcher->stump_room, err))
			return -1;
	}
	settle(out, vc_view_leaf_errors(view), stump.errors);
	return 0;
}

uint32_t vc_plain_floor(const struct vc_view *view, size_t leaves)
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

static void recall(struct vc_outcome *out, const struct vc_cache *cache, struct vc_set_key key)
{
	const struct vc_memo *memo = vc_cache_find(cache, key);

	if (!memo)
		return;
	adopt(out, memo->errors, cache->tests, memo->first, memo->count);
	out->floor = memo->floor > out->floor ? memo->floor : out->floor;
}

/* The recursion is no deeper than the goal has splits. */
static int solve(struct vc_searcher *searcher, struct vc_view *view, size_t level,
                 struct vc_goal goal, struct vc_outcome *out, struct vc_err *err)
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
	if (settled(out, goal.target) || !vc_searcher_spend(searcher, CALL_STEPS))
		return 0;
	if (!view->sorted)
		searcher->spent += SORT_STEPS * view->parent->n * view->d;
	vc_view_sort(view);
	if (goal.splits == 1 ? solve_stump(searcher, view, level, out, err)
	                     : solve_shares(searcher, view, level, goal, out, err))
		return -1;
	const struct vc_memo memo = {key, out->floor, out->errors, 0, out->count};

	return vc_cache_note(searcher->notes, &memo, out->plan,
	                     leads(searcher) ? CACHE_LIMIT : NOTES_LIMIT, err);
}

int vc_search_solve(struct vc_search *search, struct vc_view *view, struct vc_goal goal,
                    struct vc_outcome *out, struct vc_err *err)
{
	return solve(&search->lead, view, 0, goal, out, err);
}

void vc_search_allow(struct vc_search *search, uint64_t steps, double deadline)
{
	search->lead.spent = search->lead.next_look = 0;
	search->lead.allowance = steps;
	search->start = vc_seconds();
	search->deadline = deadline;
}

int vc_search_open(struct vc_search *search, const struct vc_view *table, const struct vc_run *run,
                   struct vc_err *err)
{
	*search = (struct vc_search){.run = run, .simd = vc_simd_level(), .scans = true};
	search->lead = (struct vc_searcher){.search = search, .notes = &search->cache};
	for (size_t j = 0; j < table->d; j++)
		if (table->orders[j].text && table->classes > VC_SCAN_TEXT_CLASSES_MAX)
			search->scans = false;
	if (!VC_NEW(search->crew, vc_workers(run)) || !VC_NEW(search->trials, VC_LANES))
		return vc_fail_memory(err);
	for (size_t i = 0; i < vc_workers(run); i++)
		search->crew[i].search = search;
	return 0;
}

static void dismiss(struct vc_searcher *searcher)
{
	for (size_t level = 0; level < VC_PLAN_MAX; level++) {
		struct vc_search_frame *frame = searcher->frames[level];

		if (!frame)
			continue;
		vc_view_free(&frame->child);
		free(frame->frontier.heap);
		free(frame->marks);
		free(frame);
	}
	vc_arena_free(&searcher->stump_room.arena);
	vc_arena_free(&searcher->scan_arena);
}

void vc_search_close(struct vc_search *search)
{
	dismiss(&search->lead);
	for (size_t i = 0; search->crew && i < vc_workers(search->run); i++)
		dismiss(&search->crew[i]);
	for (size_t i = 0; search->trials && i < VC_LANES; i++)
		vc_cache_free(&search->trials[i].notes);
	vc_cache_free(&search->cache);
	free(search->crew);
	free(search->trials);
}
