/* The ladder of --exact.
 *
 * The rungs of the usual ladder are climbed in order, whichever were asked for: each starts from
 * the tree below it, and all draw on one budget. So errors never rise along it, a row does not
 * depend on the others in its run, and a ladder costs no more than its top rung. The class that
 * only depth limits is much cheaper to search than the rungs below it, and has a budget of its own.
 */
#include "learn/tree/exact/exact.h"
#include "learn/tree/cart/cart.h"
#include "learn/tree/exact/local_search.h"
#include "learn/tree/finish.h"
#include <math.h>

#define PROOF_STEPS UINT64_C(20000000000)
#define RUNG_STEPS UINT64_C(100000000) /* to improve the start of one rung */
#define UNLIMITED (UINT64_MAX / 4)

enum { PROVEN_RUNGS = 32 };

struct rung {
	struct vc_incumbent best;
	uint32_t floor;
};

struct climb {
	const struct vc_tree_params *params;
	const struct vc_task *task;
	struct vc_workshop shop;
	struct vc_cart *cart;
	size_t full;             /* the splits from which on only depth limits a tree */
	struct vc_numbers usual; /* the sizes below `full` that are climbed */
	size_t climbed;
	struct rung below; /* the last of those so far */
	struct rung top;   /* the class that only depth limits */
	uint64_t steps;    /* left for proofs on the way up */
	double deadline;   /* by vc_seconds, or INFINITY */
	struct vc_arena arena;
};

int vc_check_exact_trees(const struct vc_tree_params *params, struct vc_err *err)
{
	const char *clash = params->learner.regress        ? "--regress"
	                    : params->learner.class_weight ? "--class-weight"
	                    : params->min_leaf > 1         ? "--min-leaf"
	                                                   : NULL;

	if (clash && (params->exact || params->dyadic))
		return vc_fail(
		        err, VC_EUSAGE,
		        "%s finds the fewest errors among all trees of a size, and cannot take "
		        "%s; use --cart",
		        params->exact ? "--exact" : "--dyadic", clash);
	return 0;
}

static bool timed(const struct climb *climb)
{
	return isfinite(climb->deadline);
}

/* Allow these steps, or under a time limit this share of the time that is left. */
static void allow(struct climb *climb, uint64_t steps, double share)
{
	const double now = vc_seconds();

	if (timed(climb))
		vc_search_allow(&climb->shop.search, UNLIMITED,
		                now + (climb->deadline - now) * share);
	else
		vc_search_allow(&climb->shop.search, steps, INFINITY);
}

static int offer_greedy(struct rung *rung, struct climb *climb, size_t k, struct vc_err *err)
{
	struct vc_model greedy;

	vc_model_start(&greedy, VC_TREE, climb->task->data);
	const bool failed = vc_cart_prune(&greedy, climb->cart, k, err) ||
	                    vc_incumbent_offer(&rung->best, &climb->shop, &greedy.tree,
	                                       vc_filled_tree_errors(&greedy.tree), err);

	vc_model_free(&greedy);
	return failed ? -1 : 0;
}

/* Take `rung` from the tree of a smaller size, if it holds one, to the best that has k splits. */
static int raise_rung(struct rung *rung, struct climb *climb, size_t k, struct vc_err *err)
{
	struct vc_workshop *shop = &climb->shop;
	struct vc_incumbent *best = &rung->best;
	const bool started = best->sketch.tree.count > 0;

	rung->floor = vc_plain_floor(&shop->table, k + 1);
	if (started && best->errors == rung->floor)
		return 0;
	/* Past this size some rungs are off the usual ladder, and must leave no trace. */
	if (k > PROVEN_RUNGS)
		vc_cache_free(&shop->search.cache);
	vc_search_allow(&shop->search, RUNG_STEPS, climb->deadline);
	if ((started && vc_improve_leaves(best, shop, k, err)) ||
	    offer_greedy(rung, climb, k, err) || vc_improve_subtrees(best, shop, false, err))
		return -1;
	if (k > PROVEN_RUNGS || climb->steps == 0)
		return 0;
	allow(climb, climb->steps, 0.9);
	if (vc_improve_whole(best, shop, k, &rung->floor, err))
		return -1;
	const bool steps_left = vc_searcher_spend(&shop->search.lead, 0);

	climb->steps = steps_left ? shop->search.lead.allowance - shop->search.lead.spent : 0;
	return 0;
}

/* Climb the usual rungs up to k. */
static int climb_to(struct climb *climb, size_t k, struct vc_err *err)
{
	for (; climb->usual.items[climb->climbed] <= (double)k; climb->climbed++)
		if (raise_rung(&climb->below, climb, (size_t)climb->usual.items[climb->climbed],
		               err))
			return -1;
	return 0;
}

static int solve_top(struct climb *climb, double share, struct vc_err *err)
{
	struct vc_workshop *shop = &climb->shop;
	struct rung *top = &climb->top;
	const bool searchable = shop->depth <= VC_PLAN_DEPTH_MAX;

	top->floor = vc_plain_floor(&shop->table, climb->full + 1);
	if (offer_greedy(top, climb, climb->full, err))
		return -1;
	allow(climb, PROOF_STEPS / 4, searchable ? share / 2 : share);
	if (vc_improve_subtrees(&top->best, shop, true, err))
		return -1;
	allow(climb, PROOF_STEPS, share);
	if (searchable &&
	    vc_improve_whole(&top->best, shop, vc_full_splits(shop->depth), &top->floor, err))
		return -1;
	vc_cache_free(&shop->search.cache);
	return 0;
}

static int add_fit(struct vc_fits *fits, const struct climb *climb, const struct rung *rung,
                   double size, struct vc_err *err)
{
	struct vc_fit *fit = vc_fits_add(fits, "tree", VC_TREE, climb->task->data, err);

	if (!fit || vc_sketch_finish(&fit->model, &rung->best.sketch, climb->task, err))
		return -1;
	fit->setting = size;
	fit->k = isinf(size) ? (double)rung->best.splits : size;
	vc_put_word(&fit->params, "search", "exact");
	vc_put_tree_limits(fit, climb->params);
	vc_put_tree_evidence(fit, climb->task, VC_ALL_TREES);
	vc_put_tree_proof(fit, rung->floor);
	return 0;
}

/* A top that was cut short may have been passed on the way up to it. */
static int add_top(struct vc_fits *fits, struct climb *climb, double size, struct vc_err *err)
{
	struct rung *top = &climb->top;

	if (top->best.errors > top->floor && !timed(climb) && climb_to(climb, climb->full, err))
		return -1;
	if (climb->climbed > 0 &&
	    vc_incumbent_offer(&top->best, &climb->shop, &climb->below.best.sketch.tree,
	                       climb->below.best.errors, err))
		return -1;
	return add_fit(fits, climb, top, size, err);
}

static int add_rung(struct vc_fits *fits, struct climb *climb, double size, struct vc_err *err)
{
	struct rung aside = {0};

	if (size >= (double)climb->full)
		return add_top(fits, climb, size, err);
	if (climb_to(climb, (size_t)size, err))
		return -1;
	if (climb->usual.items[climb->climbed - 1] == size)
		return add_fit(fits, climb, &climb->below, size, err);
	const bool failed =
	        vc_incumbent_offer(&aside.best, &climb->shop, &climb->below.best.sketch.tree,
	                           climb->below.best.errors, err) ||
	        raise_rung(&aside, climb, (size_t)size, err) ||
	        add_fit(fits, climb, &aside, size, err);

	vc_sketch_free(&aside.best.sketch);
	return failed ? -1 : 0;
}

/* Sort the table, grow the greedy tree, and list the usual rungs. */
static int prepare(struct climb *climb, struct vc_err *err)
{
	const struct vc_tree_params usual = {0};
	const size_t depth = climb->params->depth;
	struct vc_task whole = *climb->task;

	if (vc_workshop_open(&climb->shop, climb->task, depth, err) ||
	    vc_cart_grow(&climb->cart, climb->task, depth, 1, err))
		return -1;
	whole.like = NULL;
	climb->full = vc_min_size(vc_full_splits(depth), whole.data->n - 1);
	return vc_tree_ladder(&climb->usual, &usual, &whole, climb->full, &climb->arena, err);
}

static int fit_ladder(struct vc_fits *fits, struct climb *climb, struct vc_err *err)
{
	const bool asked = climb->params->k.count > 0 || climb->task->like;
	struct vc_numbers sizes;

	if (prepare(climb, err))
		return -1;
	const bool shallow = climb->params->depth <= VC_PLAN_DEPTH_MAX;
	const size_t most = asked ? SIZE_MAX : shallow ? climb->full : vc_cart_splits(climb->cart);

	if (vc_tree_ladder(&sizes, climb->params, climb->task, most, &climb->arena, err))
		return -1;
	if (sizes.items[sizes.count - 1] >= (double)climb->full &&
	    solve_top(climb, sizes.count > 1 ? 0.5 : 1, err))
		return -1;
	for (size_t i = 0; i < sizes.count; i++) {
		const bool last_usual = !asked && shallow && isinf(sizes.items[i]);

		if (add_rung(fits, climb, last_usual ? (double)climb->full : sizes.items[i], err))
			return -1;
		if (!asked && climb->below.best.errors == climb->shop.table.twin_errors)
			break;
	}
	return 0;
}

int vc_fit_exact_trees(const struct vc_tree_params *params, const struct vc_task *task,
                       struct vc_fits *fits, struct vc_err *err)
{
	struct climb climb = {.params = params,
	                      .task = task,
	                      .steps = PROOF_STEPS,
	                      .deadline = params->time_limit > 0 ? vc_seconds() + params->time_limit
	                                                         : INFINITY};
	const bool failed = vc_check_exact_trees(params, err) || fit_ladder(fits, &climb, err);

	vc_cart_close(climb.cart);
	vc_workshop_close(&climb.shop);
	vc_sketch_free(&climb.below.best.sketch);
	vc_sketch_free(&climb.top.best.sketch);
	vc_arena_free(&climb.arena);
	return failed ? -1 : 0;
}
