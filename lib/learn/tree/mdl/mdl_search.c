/* Minimum description length for trees (Quinlan and Rivest 1989), steered by the Occam bound itself
 * (Langford 2005), under which any search is free. A tree is grown by entropy plus twice the bits
 * of each test, and pruned for errors + lambda x bits over a range of lambda. The best is then
 * refined, with lambda set to the errors that one bit is worth there. Under the guided code a
 * random search follows, with a fixed seed and a fixed budget of steps. */
#include "learn/tree/mdl/mdl_search.h"
#include "learn/tree/params.h"
#include "theory/inequality.h"
#include "theory/prior.h"
#include <math.h>

enum { LAMBDA_STEPS = 24, REFINE_ROUNDS = 3, SWEEPS = 2, IDLE_ROUNDS = 24 };

/* A table with more cells than this has its trees grown only while the splits roughly pay. */
static const double FULL_GROWTH_CELLS = 1e6;
static const double NEGLIGIBLE = 1.0 / 8192; /* errors, as a share of such a table's rows */

static const double STEERING_DELTA = 0.05;
static const double NEAR = 0.25; /* of the best tree's penalty */

/* Exploring takes at most so many steps for each cell of the table, and so many in all. */
static const double STEPS_A_CELL = 4000;
static const double STEPS_MAX = 1e9;

/* For progress: the usual steps a cell of growing a tree, and a round of refining against that. */
static const double GROWTH_STEPS = 80, ROUND_WORK = 3;

struct coded_search {
	struct vc_rung *rungs, *best;
	struct vc_refiner *refiner;
};

static double cell_count(const struct vc_data *data)
{
	return (double)data->n * (double)data->d;
}

static void offer(struct coded_search *search, const struct vc_search_tree *tree,
                  struct vc_tree_totals totals)
{
	struct vc_refiner *refiner = search->refiner;
	const struct vc_codebook *codebook = refiner->walk.codebook;
	const double n = fmax((double)codebook->counted, 1);
	const double nats = (totals.bits + vc_search_tree_shape_bits(tree, codebook)) * log(2) -
	                    log(STEERING_DELTA * vc_prior_size(totals.splits));
	const double bound = vc_binomial_bound(round(totals.errors), n, -nats);
	struct vc_rung *rung = search->rungs;

	for (size_t k = 1; k <= totals.splits; k = vc_next_tree_size(k))
		rung++;
	if (rung->tree && rung->bound <= bound)
		return;
	vc_search_tree_release(&refiner->pool, rung->tree);
	*rung = (struct vc_rung){vc_search_tree_copy(&refiner->pool, tree), totals, bound};
	if (bound < search->best->bound)
		search->best = rung;
}

/* Offer the prunings for lambda = 2^(j/4), ending in a leaf. This uses the tree up. */
static void offer_prunings(struct coded_search *search, struct vc_search_tree *tree)
{
	size_t splits = SIZE_MAX;

	for (int j = -LAMBDA_STEPS; splits > 0; j++) {
		vc_search_tree_prune(&search->refiner->pool, tree, exp2(j / 4.0));
		const struct vc_tree_totals totals = vc_search_tree_add_up(tree);

		if (totals.splits < splits)
			offer(search, tree, totals);
		splits = totals.splits;
	}
	vc_search_tree_release(&search->refiner->pool, tree);
}

/* A copy of a rung's tree, with lambda set to what a bit is worth there. */
static struct vc_search_tree *resume(struct coded_search *search, const struct vc_rung *rung)
{
	struct vc_refiner *refiner = search->refiner;
	const double n = fmax((double)refiner->walk.codebook->counted, 1);

	if (vc_refiner_failed(refiner))
		return NULL;
	const double r = fmax(rung->totals.errors, 0.5) / n, p = rung->bound;

	refiner->lambda = fmax(log(2) / log(p * (1 - r) / (r * (1 - p))), 1.0 / 64);
	return vc_search_tree_copy(&refiner->pool, rung->tree);
}

/* The bound is concave in the bits, so it can have a second valley at larger sizes, where bits are
 * cheaper. Any larger tree whose bound is near the best is worth a try. */
static const struct vc_rung *draw_rung(struct coded_search *search)
{
	const struct vc_rung *best = search->best, *drawn = best;
	const double r =
	        best->totals.errors / fmax((double)search->refiner->walk.codebook->counted, 1);
	size_t near = 1;

	for (const struct vc_rung *rung = best + 1; rung < search->rungs + VC_RUNGS; rung++)
		if (rung->tree && rung->bound - best->bound < NEAR * (best->bound - r) &&
		    vc_rng_below(&search->refiner->rng, ++near) == 0)
			drawn = rung;
	return drawn;
}

static void grow_fully(struct coded_search *search, struct vc_search_tree *tree)
{
	const struct vc_data *data = search->refiner->walk.codebook->data;
	struct vc_refine_pass pass = {.patience = SIZE_MAX};

	if (!tree)
		return;
	if (cell_count(data) > FULL_GROWTH_CELLS)
		pass = (struct vc_refine_pass){.patience = 3,
		                               .floor = NEGLIGIBLE * (double)data->n};
	vc_settle(search->refiner, tree, pass);
	offer_prunings(search, tree);
}

/* One round from a rung. True if it lowered the best bound. */
static bool improve(struct coded_search *search, const struct vc_rung *rung, bool explore)
{
	struct vc_search_tree *tree = resume(search, rung);

	if (!tree)
		return false;
	const double before = search->best->bound;

	if (!explore)
		vc_polish(search->refiner, tree);
	for (size_t sweep = 0; explore && sweep < SWEEPS; sweep++) {
		vc_explore(search->refiner, tree);
		offer(search, tree, vc_search_tree_add_up(tree));
	}
	offer_prunings(search, tree);
	return search->best->bound < before;
}

/* A tiny table gets fewer steps a cell, so that a tiny job stays quick. */
static double exploring_steps(double cells, enum vc_mdl_effort effort)
{
	if (effort <= VC_REFINE)
		return 0;
	return (effort == VC_EXPLORE ? 1 : 0.25) *
	       fmin(cells * fmin(cells, STEPS_A_CELL), STEPS_MAX);
}

static void explore(struct coded_search *search, double steps)
{
	struct vc_refiner *refiner = search->refiner;
	const double before = refiner->done;

	refiner->budget = refiner->walk.work + (uint64_t)steps;
	for (size_t idle = 0; idle < IDLE_ROUNDS && !vc_refiner_failed(refiner) &&
	                      refiner->walk.work < refiner->budget;) {
		refiner->done =
		        before +
		        refiner->share *
		                (1 - (double)(refiner->budget - refiner->walk.work) / steps);
		vc_progress(refiner->run, "searching for coded trees", refiner->done);
		idle = improve(search,
		               vc_rng_below(&refiner->rng, 2) ? draw_rung(search) : search->best,
		               true)
		               ? 0
		               : idle + 1;
	}
}

/* A larger tree is of use only if it has fewer errors or a lower bound. */
static void drop_outdone(struct vc_rung *rungs)
{
	const struct vc_rung *below = rungs;

	for (struct vc_rung *rung = rungs + 1; rung < rungs + VC_RUNGS; rung++)
		if (rung->tree &&
		    (rung->totals.errors < below->totals.errors || rung->bound < below->bound))
			below = rung;
		else
			rung->tree = NULL;
}

int vc_search_coded_trees(struct vc_rung rungs[VC_RUNGS], struct vc_refiner *refiner,
                          enum vc_mdl_effort effort, const struct vc_run *run, struct vc_err *err)
{
	struct coded_search search = {rungs, rungs, refiner};
	const double cells = cell_count(refiner->walk.codebook->data),
	             growth = GROWTH_STEPS * cells;
	const double steps = exploring_steps(cells, effort);
	const double rounds = fmin(ceil(2 * STEPS_MAX / (ROUND_WORK * growth)), REFINE_ROUNDS);
	/* All the work that is to be expected, where growing a tree is 1. */
	const double work = effort < VC_REFINE ? 1 : 1.6 + rounds * ROUND_WORK + steps / growth;

	rungs[0].bound = INFINITY;
	refiner->thorough = effort > VC_REFINE;
	refiner->run = run;
	refiner->share = 1 / work;
	grow_fully(&search, vc_search_tree_leaf(&refiner->pool));
	for (size_t round = 0; effort >= VC_REFINE && round < REFINE_ROUNDS; round++) {
		refiner->share = (double)round < rounds ? ROUND_WORK / work : 0;
		if (!improve(&search, search.best, false) ||
		    (double)refiner->walk.work > 2 * STEPS_MAX)
			break;
	}
	refiner->share = 1 - 0.6 / work - refiner->done;
	if (effort > VC_REFINE)
		explore(&search, steps);
	refiner->share = 1 - refiner->done;
	if (effort >= VC_REFINE)
		grow_fully(&search, resume(&search, search.best));
	if (vc_refiner_failed(refiner))
		return vc_fail_memory(err);
	drop_outdone(rungs);
	return 0;
}
