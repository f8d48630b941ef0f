/* The ladder of --dyadic. The pilot fixes the box, so the class is finite and each tree has a code.
 */
#include "learn/tree/dyadic/dyadic.h"
#include "base/number.h"
#include "feature/pilot.h"
#include "learn/tree/dyadic/halving.h"
#include "learn/tree/finish.h"
#include "theory/growth.h"
#include "theory/prior.h"
#include <math.h>

enum { USUAL_DEPTH_MAX = 12 };

static const struct vc_halving_cost usual_cost = {2e9, 256e6}, highest_cost = {1e11, 4e9};

struct dyadic {
	const struct vc_tree_params *params;
	const struct vc_task *task;
	struct vc_pilot pilot;
	struct vc_dyadic_axis *axes;
	size_t axis_count, depth;
	struct vc_halving *halving;
	struct vc_tree_builder builder;
	struct vc_arena arena;
};

/* The axes are the ordered columns that have a value in the pilot. It alone decides where blanks
 * go. */
static int find_axes(struct dyadic *dyadic, struct vc_err *err)
{
	const struct vc_data *data = dyadic->task->data;
	const char *text = NULL;
	size_t texts = 0;

	if (!VC_TAKE(&dyadic->arena, dyadic->axes, data->d))
		return vc_fail_memory(err);
	for (uint32_t j = 0; j < data->d; j++) {
		struct vc_dyadic_axis axis = {j, INFINITY, -INFINITY, NAN};
		bool holed = false;

		if (!vc_is_ordered(&data->x[j])) {
			text = texts++ ? text : data->x[j].name;
			continue;
		}
		for (size_t i = 0; i < data->n; i++)
			if (dyadic->pilot.member[i]) {
				axis.low = fmin(axis.low, data->x[j].values[i]);
				axis.high = fmax(axis.high, data->x[j].values[i]);
				holed |= isnan(data->x[j].values[i]);
			}
		if (!holed)
			axis.blank = vc_usual_value(axis, data->x[j].values, dyadic->pilot.member,
			                            data->n);
		if (axis.low <= axis.high)
			dyadic->axes[dyadic->axis_count++] = axis;
	}
	if (text && texts == data->d)
		return vc_fail(
		        err, VC_EDATA,
		        "column '%s': a dyadic tree halves numbers, and all inputs are text; "
		        "use --exact, or feature-code",
		        text);
	if (text && !dyadic->task->like)
		vc_tell(dyadic->task->run, VC_NOTE,
		        "dyadic trees halve numbers only, and leave out the text of column '%s'%s",
		        text, texts > 1 ? " and others" : "");
	return 0;
}

static size_t deepest_within(const struct dyadic *dyadic, struct vc_halving_cost limit,
                             size_t depth)
{
	const struct vc_data *data = dyadic->task->data;

	for (; depth > 1; depth--) {
		const struct vc_halving_cost cost = vc_halving_cost(
		        data->n, dyadic->axis_count, vc_class_count(&data->target), depth);

		if (cost.steps <= limit.steps && cost.bytes <= limit.bytes)
			break;
	}
	return depth;
}

/* A fold keeps the depth of the whole table, so that it cross-validates the same class. */
static int choose_depth(struct dyadic *dyadic, struct vc_err *err)
{
	const struct vc_fits *like = dyadic->task->like;
	const size_t most = deepest_within(dyadic, highest_cost, VC_HALVING_DEPTH_MAX);

	dyadic->depth = dyadic->params->depth;
	if (like)
		dyadic->depth = like->items[0].variant - VC_DYADIC_TREES;
	else if (dyadic->depth == VC_ANY_DEPTH)
		dyadic->depth = deepest_within(dyadic, usual_cost, USUAL_DEPTH_MAX);
	else if (dyadic->depth > most)
		return vc_fail(
		        err, VC_ELIMIT,
		        "dyadic trees on %zu rows and %zu columns reach depth %zu at most; lower "
		        "--depth, or choose columns with -x",
		        dyadic->task->data->n, dyadic->axis_count, most);
	return 0;
}

/* A leaf with no rows takes the class that is commonest in its parent. */
static void label_empty_leaves(struct vc_tree *tree, size_t classes)
{
	for (size_t i = tree->count; i-- > 0;) {
		const uint32_t children[2] = {tree->nodes[i].left, tree->nodes[i].right};
		double *mass = tree->mass + i * classes;
		uint32_t commonest = 0;

		for (uint32_t label = 0; children[0] && label < classes; label++) {
			mass[label] = tree->mass[children[0] * classes + label] +
			              tree->mass[children[1] * classes + label];
			commonest = mass[label] > mass[commonest] ? label : commonest;
		}
		for (size_t side = 0; children[0] && side < 2; side++)
			if (!tree->nodes[children[side]].left &&
			    tree->nodes[children[side]].rows == 0)
				tree->nodes[children[side]].label = commonest;
	}
}

/* A tree of fewer than k splits has the code of one of k splits that predicts the same. */
static void put_code(struct vc_fit *fit, const struct dyadic *dyadic)
{
	const struct vc_data *data = dyadic->task->data;
	const struct vc_tree *tree = &fit->model.tree;
	const double classes = (double)vc_class_count(&data->target);
	const double bits = vc_log_catalan((size_t)fit->k) / log(2) +
	                    fit->k * log2((double)data->all_count) + (fit->k + 1) * log2(classes);
	size_t errors = 0;

	for (size_t i = 0; i < data->n; i++)
		errors += !dyadic->pilot.member[i] &&
		          tree->nodes[vc_tree_leaf(tree, data->x, i)].label != data->labels[i];
	vc_put_number(&fit->evidence, "counted_n", (double)(data->n - dyadic->pilot.count));
	vc_put_number(&fit->evidence, "counted_errors", (double)errors);
	vc_put_number(&fit->evidence, "prior", vc_prior_size((size_t)fit->k));
	vc_put_number(&fit->evidence, "bits", vc_round_digits(bits * (1 + 1e-13), 12, VC_UP));
	if (dyadic->task->survey.derived)
		vc_fit_doubt(fit, VC_EV_BITS, VC_WHY_RECIPE);
}

static int add_fit(struct vc_fits *fits, struct dyadic *dyadic, double size, struct vc_err *err)
{
	const struct vc_task *task = dyadic->task;
	const size_t k = isinf(size) ? vc_halving_splits(dyadic->halving) : (size_t)size;
	struct vc_fit *fit;
	size_t errors;

	if (vc_fits_append(&fit, fits, "dyadic-tree", VC_TREE, task->data, err) < 0)
		return -1;
	if (vc_halving_tree(&dyadic->builder, &errors, dyadic->halving, k, err) < 0)
		return -1;
	if (vc_finish_tree(&fit->model, &dyadic->builder, task, err) < 0)
		return -1;
	label_empty_leaves(&fit->model.tree, vc_class_count(&task->data->target));
	fit->variant = VC_DYADIC_TREES + (unsigned)dyadic->depth;
	fit->setting = size;
	fit->k = (double)k;
	vc_put_number(&fit->params, "depth", (double)dyadic->depth);
	vc_put_tree_evidence(fit, task, VC_CODED_TREES);
	if (!task->like)
		put_code(fit, dyadic);
	vc_put_tree_proof(fit, errors);
	return 0;
}

static int fit_ladder(struct vc_fits *fits, struct dyadic *dyadic, struct vc_err *err)
{
	const struct vc_task *task = dyadic->task;
	struct vc_numbers sizes;

	if (vc_pilot_draw(&dyadic->pilot, task->data->n, &dyadic->arena, err) < 0)
		return -1;
	if (find_axes(dyadic, err) < 0)
		return -1;
	if (choose_depth(dyadic, err) < 0)
		return -1;
	if (vc_halving_solve(&dyadic->halving, task, dyadic->axes, dyadic->axis_count,
	                     dyadic->depth, err) < 0)
		return -1;
	const size_t most = dyadic->params->k.count ? SIZE_MAX : vc_halving_splits(dyadic->halving);

	if (vc_tree_ladder(&sizes, dyadic->params, task, most, &dyadic->arena, err) < 0)
		return -1;
	if (vc_check_ladder_size(sizes, vc_halving_splits(dyadic->halving), task->data, err) < 0)
		return -1;
	for (size_t i = 0; i < sizes.count; i++)
		if (add_fit(fits, dyadic, sizes.items[i], err) < 0)
			return -1;
	return 0;
}

int vc_fit_dyadic_trees(const struct vc_tree_params *params, const struct vc_task *task,
                        struct vc_fits *fits, struct vc_err *err)
{
	struct dyadic dyadic = {.params = params, .task = task};
	const int result = fit_ladder(fits, &dyadic, err);

	vc_halving_close(dyadic.halving);
	vc_builder_free(&dyadic.builder);
	vc_arena_free(&dyadic.arena);
	return result;
}
