/* Branch and bound for the tree with the fewest errors.
 *
 * Work is counted in steps, which depend on neither the processor nor the threads. The tests at the
 * root are tried in rounds, in parallel; each sees only what was known when its round began. So the
 * result is always the same, also when the steps run out. */
#ifndef VC_LEARN_EXACT_SEARCH_H
#define VC_LEARN_EXACT_SEARCH_H
#include "learn/exact/cache.h"
#include "learn/exact/frontier.h"
#include "learn/exact/stump.h"

/* The trees of at most `depth` and `splits`, of which only those with fewer than `target` errors
 * matter. None is known to make fewer than `floor`. One of the two limits must keep the splits
 * within VC_PLAN_MAX. */
struct vc_goal {
	size_t depth, splits;
	uint32_t floor, target;
};

/* What one level of the recursion needs. */
struct vc_search_frame {
	struct vc_view child;
	struct vc_frontier frontier;
	struct vc_batch batch;
	uint32_t *marks;
	size_t mark_capacity;
};

/* One thread's share of a search. */
struct vc_searcher {
	struct vc_search *search;
	struct vc_search_frame *frames[VC_PLAN_MAX];
	struct vc_cache *notes; /* where it writes what it learns */
	uint64_t spent, allowance, next_look;
	struct vc_stump_room stump_room;
	struct vc_arena scan_arena;
	void *scan_room;
	size_t scan_bytes;
};

struct vc_search {
	const struct vc_run *run;
	enum vc_simd_level simd;
	bool scans; /* the vector scan can serve this table */
	struct vc_cache cache;
	struct vc_searcher lead;  /* works at the root, between rounds */
	struct vc_searcher *crew; /* one for each thread */
	struct vc_trial *trials;  /* one for each test of a round */
	double start, deadline;   /* by vc_seconds; the deadline may be INFINITY */
};

/* For views of `table`. Close it even after a failure. */
int vc_search_open(struct vc_search *search, const struct vc_view *table, const struct vc_run *run,
                   struct vc_err *err);
void vc_search_close(struct vc_search *search);

/* Let the calls that follow spend this many steps in all, and run until the deadline. */
void vc_search_allow(struct vc_search *search, uint64_t steps, double deadline);

/* Count steps. False once the allowance is spent or the time is up. */
bool vc_searcher_spend(struct vc_searcher *searcher, uint64_t steps);

/* Unless it is cut short, or a text column has more than VC_LEVEL_BITS levels, this ends with
 * out->floor equal to out->errors or at least the target. */
int vc_search_solve(struct vc_search *search, struct vc_view *view, struct vc_goal goal,
                    struct vc_outcome *out, struct vc_err *err);

/* The bound that needs no search: twins, and classes that get no leaf. */
uint32_t vc_plain_floor(const struct vc_view *view, size_t leaves);

/* The most splits that a depth allows, or SIZE_MAX. */
static inline size_t vc_full_splits(size_t depth)
{
	return depth < 31 ? ((size_t)1 << depth) - 1 : SIZE_MAX;
}
#endif
