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

struct exact_rung {
	struct vc_best_tree best;
	uint32_t floor;
};

struct exact_ladder {
	const struct vc_tree_params *params;
	const struct vc_task *task;
	struct vc_local_search local;
	struct vc_cart *cart;
	struct vc_task greedy; /* its task, which takes no share of the progress */
	struct vc_run_part part;
	size_t full;             /* the splits from which on only depth limits a tree */
	struct vc_numbers usual; /* the sizes below `full` that are climbed */
	size_t climbed;
	struct exact_rung below; /* the last of those so far */
	struct exact_rung top;   /* the class that only depth limits */
	uint64_t steps;          /* left for proofs on the way up */
	double deadline;         /* by vc_seconds, or INFINITY */
	size_t unproven;         /* fits so far */
	struct vc_arena arena;
};

static bool timed(const struct exact_ladder *climb)
{
	return isfinite(climb->deadline);
}

/* Allow these steps, or under a time limit this share of the time that is left. */
static void allow(struct exact_ladder *climb, uint64_t steps, double share)
{
	const double now = vc_seconds();

	if (timed(climb))
		vc_search_allow(&climb->local.search, UNLIMITED,
		                now + (climb->deadline - now) * share);
	else
		vc_search_allow(&climb->local.search, steps, INFINITY);
}

static int offer_greedy(struct exact_rung *rung, struct exact_ladder *climb, size_t k,
                        struct vc_err *err)
{
	struct vc_model greedy;

	vc_model_start(&greedy, VC_TREE, climb->task->data);
	int result = vc_cart_prune(&greedy, climb->cart, k, err);

	if (result == 0)
		result = vc_offer_tree(&rung->best, &climb->local, &greedy.tree,
		                       vc_filled_tree_errors(&greedy.tree), err);
	vc_model_free(&greedy);
	return result;
}

/* Take `rung` from the tree of a smaller size, if it holds one, to the best that has k splits. */
static int raise_rung(struct exact_rung *rung, struct exact_ladder *climb, size_t k,
                      struct vc_err *err)
{
	struct vc_local_search *local = &climb->local;
	struct vc_best_tree *best = &rung->best;
	const bool started = best->builder.tree.count > 0;

	rung->floor = vc_plain_floor(&local->table, k + 1);
	if (started && best->errors == rung->floor)
		return 0;
	/* Past this size some rungs are off the usual ladder, and must leave no trace. */
	if (k > PROVEN_RUNGS)
		vc_cache_free(&local->search.cache);
	vc_search_allow(&local->search, RUNG_STEPS, climb->deadline);
	if (started && vc_improve_leaves(best, local, k, err) < 0)
		return -1;
	if (offer_greedy(rung, climb, k, err) < 0)
		return -1;
	if (vc_improve_subtrees(best, local, false, err) < 0)
		return -1;
	if (k > PROVEN_RUNGS || climb->steps == 0)
		return 0;
	allow(climb, climb->steps, 0.9);
	if (vc_improve_whole(best, local, k, &rung->floor, err) < 0)
		return -1;
	const bool steps_left = vc_searcher_spend(&local->search.lead, 0);

	climb->steps = steps_left ? local->search.lead.allowance - local->search.lead.spent : 0;
	return 0;
}

/* Climb the usual rungs up to k. */
static int climb_to(struct exact_ladder *climb, size_t k, struct vc_err *err)
{
	for (; climb->usual.items[climb->climbed] <= (double)k; climb->climbed++)
		if (raise_rung(&climb->below, climb, (size_t)climb->usual.items[climb->climbed],
		               err) < 0)
			return -1;
	return 0;
}

static int solve_top(struct exact_ladder *climb, double share, struct vc_err *err)
{
	struct vc_local_search *local = &climb->local;
	struct exact_rung *top = &climb->top;
	const bool searchable = local->depth <= VC_PLAN_DEPTH_MAX;

	top->floor = vc_plain_floor(&local->table, climb->full + 1);
	if (offer_greedy(top, climb, climb->full, err) < 0)
		return -1;
	allow(climb, PROOF_STEPS / 4, searchable ? share / 2 : share);
	if (vc_improve_subtrees(&top->best, local, true, err) < 0)
		return -1;
	allow(climb, PROOF_STEPS, share);
	if (searchable &&
	    vc_improve_whole(&top->best, local, vc_full_splits(local->depth), &top->floor, err) < 0)
		return -1;
	vc_cache_free(&local->search.cache);
	return 0;
}

static int add_fit(struct vc_fits *fits, struct exact_ladder *climb, const struct exact_rung *rung,
                   double size, struct vc_err *err)
{
	struct vc_fit *fit;

	if (vc_fits_append(&fit, fits, "tree", VC_TREE, climb->task->data, err) < 0)
		return -1;
	if (vc_finish_tree(&fit->model, &rung->best.builder, climb->task, err) < 0)
		return -1;
	vc_send_blanks_with_most(&fit->model.tree, climb->task->data);
	fit->variant = VC_EXACT_TREES;
	fit->setting = size;
	fit->k = isinf(size) ? (double)rung->best.splits : size;
	vc_put_word(&fit->params, "search", "exact");
	vc_put_tree_limits(fit, climb->params);
	vc_put_tree_evidence(fit, climb->task, VC_ALL_TREES);
	vc_put_tree_proof(fit, rung->floor);
	/* Under a time limit, even which tree is found may rest on the clock or the other sizes. */
	if (timed(climb) &&
	    (rung->best.errors > rung->floor || vc_search_timed_out(&climb->local.search)))
		vc_fit_doubt(fit, VC_EV_HELD | VC_EV_TEST, VC_WHY_LIMIT);
	climb->unproven += rung->best.errors > rung->floor;
	return 0;
}

/* A top that was cut short may have been passed on the way up to it. */
static int add_top(struct vc_fits *fits, struct exact_ladder *climb, double size,
                   struct vc_err *err)
{
	struct exact_rung *top = &climb->top;

	if (top->best.errors > top->floor && !timed(climb) && climb_to(climb, climb->full, err) < 0)
		return -1;
	if (climb->climbed > 0 &&
	    vc_offer_tree(&top->best, &climb->local, &climb->below.best.builder.tree,
	                  climb->below.best.errors, err) < 0)
		return -1;
	return add_fit(fits, climb, top, size, err);
}

static int add_rung(struct vc_fits *fits, struct exact_ladder *climb, double size,
                    struct vc_err *err)
{
	struct exact_rung aside = {0};

	if (size >= (double)climb->full)
		return add_top(fits, climb, size, err);
	if (climb_to(climb, (size_t)size, err) < 0)
		return -1;
	if (climb->usual.items[climb->climbed - 1] == size)
		return add_fit(fits, climb, &climb->below, size, err);
	int result = vc_offer_tree(&aside.best, &climb->local, &climb->below.best.builder.tree,
	                           climb->below.best.errors, err);

	if (result == 0)
		result = raise_rung(&aside, climb, (size_t)size, err);
	if (result == 0)
		result = add_fit(fits, climb, &aside, size, err);
	vc_builder_free(&aside.best.builder);
	return result;
}

/* Sort the table, grow the greedy tree, and list the usual rungs. */
static int prepare(struct exact_ladder *climb, struct vc_err *err)
{
	const struct vc_tree_params usual = {0};
	const size_t depth = climb->params->depth;
	struct vc_task whole = *climb->task;

	if (vc_local_search_open(&climb->local, climb->task, depth, err) < 0)
		return -1;
	climb->greedy = whole;
	climb->greedy.run = vc_run_part(&climb->part, whole.run, NULL, 0, 0, false);
	if (vc_cart_grow(&climb->cart, &climb->greedy, depth, 1, err) < 0)
		return -1;
	whole.like = NULL;
	climb->full = vc_min_size(vc_full_splits(depth), whole.data->n - 1);
	return vc_tree_ladder(&climb->usual, &usual, &whole, climb->full, &climb->arena, err);
}

/* Have progress run over all the steps that these sizes may take. */
static void plan_progress(struct exact_ladder *climb, struct vc_numbers sizes)
{
	struct vc_search *search = &climb->local.search;
	const double last = sizes.items[sizes.count - 1];

	search->start = vc_seconds();
	search->end = climb->deadline;
	search->all_steps = (double)PROOF_STEPS * (last >= (double)climb->full ? 2.25 : 1);
	for (size_t i = 0; i < climb->usual.count && climb->usual.items[i] <= last; i++)
		search->all_steps += (double)RUNG_STEPS;
	vc_progress_budget(search->run, isfinite(search->end)
	                                        ? "lower --depth, -k or --time-limit"
	                                        : "lower --depth or -k, or set --time-limit");
}

static void tell_what_was_hard(const struct exact_ladder *climb)
{
	const struct vc_data *data = climb->task->data;
	const struct vc_order *orders = climb->local.table.orders;
	const char *trees = climb->unproven > 1 ? "trees are" : "tree is";
	size_t widest = 0, levels = 0;

	for (size_t j = 0; j < data->d; j++)
		if (orders[j].text && orders[j].groups > levels)
			widest = j, levels = orders[j].groups;
	if (levels > (climb->local.gave_up ? 0 : VC_LEVEL_BITS))
		vc_tell(climb->task->run, VC_NOTE,
		        "%zu exact %s not proven to have the fewest errors, as the %zu levels of "
		        "column '%.80s' have too many subsets to try; merge levels, or --ignore it",
		        climb->unproven, trees, levels, data->x[widest].name);
	else
		vc_tell(climb->task->run, VC_NOTE,
		        "%zu exact %s not proven to have the fewest errors, as the search ran out "
		        "of %s on trees so large, with %zu rows and %zu columns; lower --depth or "
		        "-k, or allow longer with --time-limit",
		        climb->unproven, trees, timed(climb) ? "time" : "steps", data->n, data->d);
}

static int fit_ladder(struct vc_fits *fits, struct exact_ladder *climb, struct vc_err *err)
{
	const bool asked = climb->params->k.count > 0 || climb->task->like;
	struct vc_numbers sizes;

	if (prepare(climb, err) < 0)
		return -1;
	const bool shallow = climb->params->depth <= VC_PLAN_DEPTH_MAX;
	const size_t most = asked ? SIZE_MAX : shallow ? climb->full : vc_cart_splits(climb->cart);

	if (vc_tree_ladder(&sizes, climb->params, climb->task, most, &climb->arena, err) < 0)
		return -1;
	if (!climb->task->like &&
	    vc_check_ladder_size(sizes, vc_cart_splits(climb->cart), climb->task->data, err) < 0)
		return -1;
	plan_progress(climb, sizes);
	if (sizes.items[sizes.count - 1] >= (double)climb->full &&
	    solve_top(climb, sizes.count > 1 ? 0.5 : 1, err) < 0)
		return -1;
	for (size_t i = 0; i < sizes.count; i++) {
		const bool last_usual = !asked && shallow && isinf(sizes.items[i]);

		if (add_rung(fits, climb, last_usual ? (double)climb->full : sizes.items[i], err) <
		    0)
			return -1;
		if (!asked && climb->below.best.errors == climb->local.table.twin_errors)
			break;
	}
	if (climb->unproven > 0 && !climb->task->like)
		tell_what_was_hard(climb);
	return 0;
}

int vc_fit_exact_trees(const struct vc_tree_params *params, const struct vc_task *task,
                       struct vc_fits *fits, struct vc_err *err)
{
	struct exact_ladder climb = {
	        .params = params,
	        .task = task,
	        .steps = PROOF_STEPS,
	        .deadline = params->time_limit > 0 ? vc_seconds() + params->time_limit : INFINITY};
	const int result = fit_ladder(fits, &climb, err);

	vc_cart_close(climb.cart);
	vc_local_search_close(&climb.local);
	vc_builder_free(&climb.below.best.builder);
	vc_builder_free(&climb.top.best.builder);
	vc_arena_free(&climb.arena);
	return result;
}
