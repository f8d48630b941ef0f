/* The threads of an exact search: their memory, and the steps that they spend.
 * Steps depend on neither the processor nor the number of threads, so neither does a search that
 * runs out of them. One is about the time in which a scan takes in one cell. */
#ifndef VC_LEARN_TREE_EXACT_SEARCHER_H
#define VC_LEARN_TREE_EXACT_SEARCHER_H
#include "learn/tree/exact/cache.h"
#include "learn/tree/exact/frontier.h"
#include "learn/tree/stump/stump.h"
#include <stdatomic.h>

enum {
	VC_CACHE_LIMIT = 1 << 21, /* memos that all threads share */
	VC_NOTES_LIMIT = 1 << 16, /* memos from one trial */
	VC_SORT_STEPS = 2,        /* for each cell */
	VC_ROW_STEPS = 10,        /* to pick a row for a part */
	VC_TEST_STEPS = 150,
	VC_CALL_STEPS = 300
};

/* What one level of the recursion needs. */
struct vc_search_frame {
	struct vc_sorted_view child;
	struct vc_frontier frontier;
	struct vc_test_batch batch;
	uint32_t *marks;
	size_t mark_capacity;
};

/* One test of a round at the root. */
struct vc_root_trial {
	struct vc_best_subtree sides[2];
	struct vc_subtree_cache notes;
	uint64_t spent;
	bool pending;
};

/* One thread's share of a search. */
struct vc_searcher {
	struct vc_search *search;
	struct vc_search_frame *frames[VC_PLAN_MAX];
	struct vc_subtree_cache *notes; /* where it writes what it learns */
	uint64_t spent, allowance, next_look;
	uint64_t reported; /* of `spent` */
	bool timed_out;    /* a deadline has ever stopped it */
	struct vc_stump_room stump_room;
	struct vc_arena scan_arena;
	void *scan_room;
	size_t scan_bytes;
};

struct vc_search {
	const struct vc_run *run;
	enum vc_simd_level simd;
	bool scans;        /* the vector scan can serve this table */
	uint64_t patience; /* subsets of one column that a node tries, unless it insists */
	struct vc_subtree_cache cache;
	struct vc_searcher lead;      /* works at the root, between rounds */
	struct vc_searcher *workers;  /* one for each thread */
	struct vc_root_trial *trials; /* one for each test of a round */
	double deadline;              /* by vc_seconds; may be INFINITY */
	/* For progress, over all allowances: the steps that may be spent, or else the time. */
	double all_steps, start, end;
	atomic_uint_fast64_t reported;
};

/* For views of `table`. */
int vc_search_open(struct vc_search *search, const struct vc_sorted_view *table,
                   const struct vc_run *run, struct vc_err *err);
void vc_search_close(struct vc_search *search);

/* Let the calls that follow spend this many steps in all, and run until the deadline. */
void vc_search_allow(struct vc_search *search, uint64_t steps, double deadline);

/* Whether a deadline has stopped any call, so that results depend on the clock. */
bool vc_search_timed_out(const struct vc_search *search);

/* Count steps. False once the allowance is spent or the time is up. */
bool vc_searcher_spend(struct vc_searcher *searcher, uint64_t steps);

static inline bool vc_searcher_leads(const struct vc_searcher *searcher)
{
	return searcher == &searcher->search->lead;
}

/* The frame of a level, with marks for this many rows; NULL if memory ran out. */
struct vc_search_frame *vc_searcher_frame(struct vc_searcher *searcher, size_t level, size_t rows);

/* The steps of vc_best_stump on all columns. */
uint64_t vc_stump_steps(const struct vc_sorted_view *view);

/* vc_view_sort, with its steps counted. */
void vc_searcher_sort(struct vc_searcher *searcher, struct vc_sorted_view *view);

/* Run a scan, of which the view, marks and lanes are set, over all columns. */
int vc_searcher_scan(struct vc_searcher *searcher, struct vc_scan *scan, struct vc_err *err);
#endif
