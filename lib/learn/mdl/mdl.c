#include "learn/mdl/mdl.h"
#include "base/number.h"
#include "learn/tree/finish.h"
#include "theory/prior.h"
#include <math.h>

/* Far more than rounding can take from a sum of logarithms, or add to a sum of weights. */
static const double BITS_MARGIN = 1e-9;

struct ladder {
	const struct vc_tree_params *params;
	const struct vc_coding *coding;
	const struct vc_task *task;
	struct vc_book book;
	struct vc_refiner refiner;
	struct vc_rung rungs[VC_RUNGS];
	struct vc_walk pilot_walk; /* sees no counted row, so none can reach the code */
};

/* With class weights the search rounds them, so near a tie the model's label may be another. */
static void take_labels(struct vc_draft *draft, const struct vc_tree *tree, size_t at)
{
	if (!draft->left) {
		draft->label = tree->nodes[at].label;
		return;
	}
	take_labels(draft->left, tree, tree->nodes[at].left);
	take_labels(draft->right, tree, tree->nodes[at].right);
}

static double counted_errors(const struct vc_tree *tree, const struct vc_data *data,
                             const struct vc_pilot *pilot)
{
	double errors = 0;

	for (size_t at = 0; at < tree->count; at++)
		errors += tree->nodes[at].left ? 0 : tree->nodes[at].loss;
	for (size_t i = 0; i < data->n; i++)
		if (pilot->member[i])
			errors -= tree->nodes[vc_tree_leaf(tree, data->x, i)].label !=
			          data->labels[i];
	return errors;
}

static int put_evidence(struct vc_fit *fit, struct ladder *ladder, struct vc_draft *draft,
                        struct vc_err *err)
{
	const struct vc_task *task = ladder->task;

	take_labels(draft, &fit->model.tree, 0);
	const double bits = vc_draft_bits(&ladder->pilot_walk, draft);

	if (ladder->pilot_walk.arena.failed)
		return vc_fail_memory(err);
	vc_put_number(&fit->evidence, "counted_n", (double)ladder->book.counted);
	vc_put_number(&fit->evidence, "counted_errors",
	              counted_errors(&fit->model.tree, task->data, &ladder->coding->pilot));
	vc_put_number(&fit->evidence, "prior", vc_prior_size((size_t)fit->k));
	if (isfinite(bits))
		vc_put_number(&fit->evidence, "bits",
		              vc_round_digits(bits + BITS_MARGIN * (bits + 1), 9, VC_UP));
	vc_put_tree_evidence(fit, task, VC_CODED_TREES);
	if (task->survey.derived)
		vc_fit_doubt(fit, VC_EV_BITS, VC_WHY_RECIPE);
	return 0;
}

static int add_rung(struct vc_fits *fits, struct ladder *ladder, const struct vc_rung *rung,
                    struct vc_err *err)
{
	const struct vc_task *task = ladder->task;
	struct vc_fit *fit = vc_fits_add(fits, "mdl-tree", VC_TREE, task->data, err);

	if (!fit || vc_draft_to_model(&fit->model, rung->tree, &ladder->book, err) ||
	    vc_fill_leaves(&fit->model, task, ladder->coding->pilot.member, err))
		return -1;
	fit->setting = fit->k = (double)rung->totals.splits;
	vc_put_word(&fit->params, "code", ladder->coding->guided ? "guided" : "plain");
	vc_put_tree_limits(fit, ladder->params);
	return task->like ? 0 : put_evidence(fit, ladder, rung->tree, err);
}

static const struct vc_rung *largest_within(const struct vc_rung *rungs, double size)
{
	const struct vc_rung *rung = rungs + VC_RUNGS - 1;

	while (!rung->tree || (double)rung->totals.splits > size)
		rung--;
	return rung;
}

static int add_rungs(struct vc_fits *fits, struct ladder *ladder, struct vc_err *err)
{
	const struct vc_fits *like = ladder->task->like;
	const struct vc_numbers *sizes = &ladder->params->k;
	bool asked[VC_RUNGS] = {0};

	for (size_t i = 0; like && i < like->count; i++)
		if (add_rung(fits, ladder, largest_within(ladder->rungs, like->items[i].setting),
		             err))
			return -1;
	for (size_t i = 0; i < sizes->count; i++)
		asked[largest_within(ladder->rungs, sizes->items[i]) - ladder->rungs] = true;
	for (size_t i = 0; !like && i < VC_RUNGS; i++)
		if (ladder->rungs[i].tree && (asked[i] || sizes->count == 0) &&
		    add_rung(fits, ladder, &ladder->rungs[i], err))
			return -1;
	return 0;
}

int vc_fit_coded_trees(const struct vc_tree_params *params, const struct vc_coding *coding,
                       const struct vc_task *task, struct vc_fits *fits, struct vc_err *err)
{
	struct ladder ladder = {.params = params, .coding = coding, .task = task};
	const bool failed = vc_book_open(&ladder.book, task->data, &coding->pilot, coding->guided,
	                                 task->run, err) ||
	                    vc_refiner_open(&ladder.refiner, &ladder.book, task->class_weights,
	                                    params->depth, params->min_leaf, err) ||
	                    vc_search_coded_trees(ladder.rungs, &ladder.refiner, coding->effort,
	                                          task->run, err) ||
	                    vc_walk_open(&ladder.pilot_walk, &ladder.book, true, err) ||
	                    add_rungs(fits, &ladder, err);

	vc_arena_free(&ladder.pilot_walk.arena);
	vc_refiner_close(&ladder.refiner);
	vc_arena_free(&ladder.book.arena);
	return failed ? -1 : 0;
}

static int fit_with_own_pilot(const struct vc_tree_params *params, struct vc_coding coding,
                              const struct vc_task *task, struct vc_fits *fits, struct vc_err *err)
{
	struct vc_arena arena = {0};
	int result = vc_pilot_draw(&coding.pilot, task->data->n, &arena, err);

	if (result == 0)
		result = vc_fit_coded_trees(params, &coding, task, fits, err);
	vc_arena_free(&arena);
	return result;
}

int vc_fit_plain_trees(const struct vc_tree_params *params, const struct vc_task *task,
                       struct vc_fits *fits, struct vc_err *err)
{
	return fit_with_own_pilot(params, (struct vc_coding){.effort = VC_REFINE}, task, fits, err);
}

int vc_fit_guided_trees(const struct vc_tree_params *params, const struct vc_task *task,
                        struct vc_fits *fits, struct vc_err *err)
{
	return fit_with_own_pilot(params, (struct vc_coding){.guided = true, .effort = VC_EXPLORE},
	                          task, fits, err);
}
