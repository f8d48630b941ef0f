#include "learn/tree/exact/searcher.h"
#include <math.h>
#include <stdlib.h>

enum {
	PATIENCE = 256,
	SCAN_BLOCKS = 8,
	CACHED_ROWS = 1 << 18, /* with more, most marks that a scan reads miss the cache */
	BLOCK_CELLS = 1 << 16, /* a scan of fewer is not worth sharing out */
	LOOK_STEPS = 1 << 20   /* between readings of the clock */
};

/* Report progress, and end the allowance if the time is up. */
static void check_clock(struct vc_searcher *searcher)
{
	struct vc_search *search = searcher->search;
	const double now = vc_seconds();
	const uint64_t fresh = searcher->spent - searcher->reported;
	const uint64_t steps = atomic_fetch_add(&search->reported, fresh) + fresh;

	vc_progress(search->run, "searching for exact trees",
	            fmin(1, isfinite(search->end)
	                            ? (now - search->start) / (search->end - search->start)
	                            : (double)steps / search->all_steps));
	searcher->reported = searcher->spent;
	searcher->next_look = searcher->spent + LOOK_STEPS;
	if (now >= search->deadline) {
		searcher->allowance = searcher->spent;
		searcher->timed_out = true;
	}
}

bool vc_search_timed_out(const struct vc_search *search)
{
	bool any = search->lead.timed_out;

	for (size_t i = 0; i < vc_workers(search->run); i++)
		any |= search->workers[i].timed_out;
	return any;
}

bool vc_searcher_spend(struct vc_searcher *searcher, uint64_t steps)
{
	searcher->spent += steps;
	if (searcher->spent >= searcher->next_look && searcher->spent < searcher->allowance)
		check_clock(searcher);
	return searcher->spent < searcher->allowance;
}

struct vc_search_frame *vc_searcher_frame(struct vc_searcher *searcher, size_t level, size_t rows)
{
	if (!searcher->frames[level] && !VC_NEW(searcher->frames[level], 1))
		return NULL;
	struct vc_search_frame *frame = searcher->frames[level];

	return VC_RESERVE(frame->marks, frame->mark_capacity, rows) ? frame : NULL;
}

void vc_searcher_sort(struct vc_searcher *searcher, struct vc_sorted_view *view)
{
	if (!view->sorted)
		searcher->spent += VC_SORT_STEPS * view->parent->n * view->d;
	vc_view_sort(view);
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

	return scan_with(&shared->search->workers[worker], &shared->blocks[block], err);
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
	if (vc_parallel(search->run, count, scan_block, &shared, err) < 0)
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

static uint64_t scan_steps(const struct vc_sorted_view *view)
{
	const uint64_t n = view->n, classes = view->classes;
	uint64_t steps = 2 * n;

	for (size_t j = 0; j < view->d; j++) {
		const struct vc_order *order = &view->orders[j];

		if (order->groups < 2)
			continue;
		const uint64_t read = n - (order->big_end - order->big_start);

		if (classes == 2)
			steps += read + 20;
		else if (order->text)
			steps += 2 * n + order->groups * classes * classes / 2;
		else if (vc_scans_by_group(view, order))
			steps += 2 * read + order->groups * (classes + 10);
		else
			steps += 4 * (n + classes);
	}
	return steps * (n <= INT16_MAX ? 1 : n <= CACHED_ROWS ? 3 : 6);
}

uint64_t vc_stump_steps(const struct vc_sorted_view *view)
{
	const uint64_t n = view->n, classes = view->classes;
	uint64_t steps = 0;

	/* Text pairs up the classes, and those within each level. */
	for (const struct vc_order *order = view->orders; order < view->orders + view->d; order++) {
		const uint64_t mixed = vc_min_size(classes, n / vc_max_size(order->groups, 1));

		steps += 8 * (n + classes) + (order->text ? classes * vc_min_size(classes, n) +
		                                                    order->groups * mixed * mixed
		                                          : 0);
	}
	return steps;
}

int vc_searcher_scan(struct vc_searcher *searcher, struct vc_scan *scan, struct vc_err *err)
{
	const struct vc_sorted_view *view = scan->view;

	scan->end = view->d;
	searcher->spent += scan_steps(view) + (VC_TEST_STEPS + view->n / 4) * scan->lanes;
	return vc_searcher_leads(searcher) && view->n * view->d >= BLOCK_CELLS
	               ? scan_in_parallel(searcher->search, scan, err)
	               : scan_with(searcher, scan, err);
}

void vc_search_allow(struct vc_search *search, uint64_t steps, double deadline)
{
	search->lead.spent = search->lead.reported = search->lead.next_look = 0;
	search->lead.allowance = steps;
	search->deadline = deadline;
}

int vc_search_open(struct vc_search *search, const struct vc_sorted_view *table,
                   const struct vc_run *run, struct vc_err *err)
{
	*search = (struct vc_search){.run = run,
	                             .simd = vc_simd_level(),
	                             .scans = true,
	                             .patience = PATIENCE,
	                             .all_steps = INFINITY,
	                             .end = INFINITY};
	search->lead = (struct vc_searcher){.search = search, .notes = &search->cache};
	for (size_t j = 0; j < table->d; j++)
		if (table->orders[j].text && table->classes > VC_SCAN_TEXT_CLASSES_MAX)
			search->scans = false;
	if (!VC_NEW(search->workers, vc_workers(run)) || !VC_NEW(search->trials, VC_LANES))
		return vc_fail_memory(err);
	for (size_t i = 0; i < vc_workers(run); i++)
		search->workers[i].search = search;
	return 0;
}

static void free_searcher(struct vc_searcher *searcher)
{
	for (size_t level = 0; level < VC_PLAN_MAX; level++) {
		struct vc_search_frame *frame = searcher->frames[level];

		if (!frame)
			continue;
		vc_view_free(&frame->child);
		vc_frontier_free(&frame->frontier);
		free(frame->marks);
		free(frame);
	}
	vc_arena_free(&searcher->stump_room.arena);
	vc_arena_free(&searcher->scan_arena);
}

void vc_search_close(struct vc_search *search)
{
	free_searcher(&search->lead);
	for (size_t i = 0; search->workers && i < vc_workers(search->run); i++)
		free_searcher(&search->workers[i]);
	for (size_t i = 0; search->trials && i < VC_LANES; i++)
		vc_cache_free(&search->trials[i].notes);
	vc_cache_free(&search->cache);
	free(search->workers);
	free(search->trials);
}
