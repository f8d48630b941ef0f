#include "learn/tree/mdl/mdl.h"
#include "base/number.h"
#include "learn/meter.h"
#include "learn/tree/finish.h"
#include "theory/prior.h"
#include <math.h>

/* Far more than rounding can take from a sum of logarithms, or add to a sum of weights. */
static const double BITS_MARGIN = 1e-9;

struct coded_ladder {
	struct vc_tree_coding coding;
	struct vc_codebook codebook;
	struct vc_refiner refiner;
	struct vc_rung rungs[VC_RUNGS];
};

/* A tree on its way to being a fit. */
struct picked_rung {
	const struct coded_ladder *ladder;
	const struct vc_rung *rung;
};

struct mdl_job {
	const struct vc_tree_params *params;
	const struct vc_task *task;
	struct coded_ladder ladders[2];
	size_t ladder_count;
	struct picked_rung *picks;
	size_t pick_count;
	struct vc_fit *fits; /* one for each pick */
	struct vc_arena arena;
	struct vc_meter meter;
};

static enum vc_tree_variant variant_of(const struct coded_ladder *ladder)
{
	return ladder->coding.guided ? VC_GUIDED_TREES : VC_PLAIN_TREES;
}

/* With class weights the search rounds them, so near a tie the model's label may be another. */
static void take_labels(struct vc_search_tree *searched, const struct vc_tree *tree, size_t at)
{
	if (!searched->left) {
		searched->label = tree->nodes[at].label;
		return;
	}
	take_labels(searched->left, tree, tree->nodes[at].left);
	take_labels(searched->right, tree, tree->nodes[at].right);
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

static int put_evidence(struct vc_fit *fit, const struct picked_rung *pick, struct vc_walk *walk,
                        const struct vc_task *task, struct vc_err *err)
{
	const struct coded_ladder *ladder = pick->ladder;

	take_labels(pick->rung->tree, &fit->model.tree, 0);
	const double bits = vc_search_tree_bits(walk, pick->rung->tree);

	if (walk->arena.failed)
		return vc_fail_memory(err);
	vc_put_number(&fit->evidence, "counted_n", (double)ladder->codebook.counted);
	vc_put_number(&fit->evidence, "counted_errors",
	              counted_errors(&fit->model.tree, task->data, &ladder->coding.pilot));
	vc_put_number(&fit->evidence, "prior", vc_prior_size((size_t)fit->k));
	if (isfinite(bits))
		vc_put_number(&fit->evidence, "bits",
		              vc_round_digits(bits + BITS_MARGIN * (bits + 1), 9, VC_UP));
	vc_put_tree_evidence(fit, task, VC_CODED_TREES);
	if (task->survey.derived)
		vc_fit_doubt(fit, VC_EV_BITS, VC_WHY_RECIPE);
	return 0;
}

/* The walk sees no counted row, so that none can reach the code or the way of a blank. */
static int finish_fit(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct mdl_job *job = context;
	const struct picked_rung *pick = &job->picks[index];
	struct vc_fit *fit = &job->fits[index];
	struct vc_tree_builder builder = {0};
	struct vc_walk walk = {0};
	int result = vc_walk_open(&walk, &pick->ladder->codebook, true, err);

	(void)worker;
	fit->variant = variant_of(pick->ladder);
	fit->setting = fit->k = (double)pick->rung->totals.splits;
	vc_put_word(&fit->params, "code", pick->ladder->coding.guided ? "guided" : "plain");
	vc_put_tree_limits(fit, job->params);
	if (result == 0)
		result = vc_builder_start(&builder, err);
	if (result == 0)
		result = vc_search_tree_build(&builder, 0, pick->rung->tree, &walk, walk.path, err);
	if (result == 0)
		result = vc_finish_tree(&fit->model, &builder, job->task, err);
	if (result == 0 && !job->task->like)
		result = put_evidence(fit, pick, &walk, job->task, err);
	vc_builder_free(&builder);
	vc_arena_free(&walk.arena);
	return result;
}

static const struct vc_rung *largest_within(const struct coded_ladder *ladder, double size)
{
	const struct vc_rung *rung = ladder->rungs + VC_RUNGS - 1;

	while (!rung->tree || (double)rung->totals.splits > size)
		rung--;
	return rung;
}

static void pick_rungs(struct mdl_job *job, const struct coded_ladder *ladder)
{
	const struct vc_fits *like = job->task->like;
	const struct vc_numbers *sizes = &job->params->k;
	bool asked[VC_RUNGS] = {0};

	for (size_t i = 0; like && i < like->count; i++)
		if (like->items[i].variant == variant_of(ladder))
			job->picks[job->pick_count++] = (struct picked_rung){
			        ladder, largest_within(ladder, like->items[i].setting)};
	for (size_t i = 0; i < sizes->count; i++)
		asked[largest_within(ladder, sizes->items[i]) - ladder->rungs] = true;
	for (size_t i = 0; !like && i < VC_RUNGS; i++)
		if (ladder->rungs[i].tree && (asked[i] || sizes->count == 0))
			job->picks[job->pick_count++] =
			        (struct picked_rung){ladder, &ladder->rungs[i]};
}

static int search_ladder(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct mdl_job *job = context;
	struct coded_ladder *ladder = &job->ladders[index];
	const struct vc_task *task = job->task;
	struct vc_meter_part part;
	const struct vc_run *run = vc_meter_part(&part, &job->meter, 1);

	(void)worker;
	if (vc_codebook_open(&ladder->codebook, task->data, &ladder->coding.pilot,
	                     ladder->coding.guided, task->run, err) < 0)
		return -1;
	if (vc_refiner_open(&ladder->refiner, &ladder->codebook, task->class_weights,
	                    job->params->depth, job->params->min_leaf, err) < 0)
		return -1;
	return vc_search_coded_trees(ladder->rungs, &ladder->refiner, ladder->coding.effort, run,
	                             err);
}

static int run_job(struct mdl_job *job, struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_task *task = job->task;

	job->meter = (struct vc_meter){.run = task->run,
	                               .what = "searching for coded trees",
	                               .work = (double)job->ladder_count};
	if (vc_parallel(task->run, job->ladder_count, search_ladder, job, err) < 0)
		return -1;
	if (!VC_TAKE(&job->arena, job->picks, job->ladder_count * VC_RUNGS))
		return vc_fail_memory(err);
	for (size_t i = 0; i < job->ladder_count; i++)
		pick_rungs(job, &job->ladders[i]);
	for (size_t i = 0; i < job->pick_count; i++)
		if (vc_fits_append(&job->fits, fits, "mdl-tree", VC_TREE, task->data, err) < 0)
			return -1;
	job->fits = fits->items + fits->count - job->pick_count;
	return vc_parallel(task->run, job->pick_count, finish_fit, job, err);
}

static int close_job(struct mdl_job *job, int result)
{
	for (size_t i = 0; i < job->ladder_count; i++) {
		vc_refiner_close(&job->ladders[i].refiner);
		vc_arena_free(&job->ladders[i].codebook.arena);
	}
	vc_arena_free(&job->arena);
	return result;
}

int vc_fit_coded_trees(const struct vc_tree_params *params, const struct vc_tree_coding *coding,
                       const struct vc_task *task, struct vc_fits *fits, struct vc_err *err)
{
	struct mdl_job job = {params, task, {{.coding = *coding}}, .ladder_count = 1};

	return close_job(&job, run_job(&job, fits, err));
}

int vc_fit_mdl_trees(const struct vc_tree_params *params, const struct vc_task *task,
                     struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_data *data = task->data;
	struct mdl_job job = {params, task, .ladder_count = 0};
	int result = 0;

	if (params->code != VC_GUIDED_CODE) {
		struct vc_tree_coding *coding = &job.ladders[job.ladder_count++].coding;

		coding->effort = VC_REFINE;
		result = vc_pilot_draw(&coding->pilot, data->n, &job.arena, err);
	}
	if (result == 0 && params->code != VC_PLAIN_CODE) {
		struct vc_tree_coding *coding = &job.ladders[job.ladder_count++].coding;

		coding->guided = true;
		coding->effort = task->like ? VC_EXPLORE_BRIEFLY : VC_EXPLORE;
		result = vc_pilot_draw_larger(&coding->pilot, data->n,
		                              vc_class_count(&data->target), &job.arena, err);
	}
	return close_job(&job, result < 0 ? -1 : run_job(&job, fits, err));
}
