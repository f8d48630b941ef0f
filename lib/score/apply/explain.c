/* Trees give Shapley values. So does a linear model, whose features give weight times distance from
 * the training mean. */
#include "score/apply/explain.h"
#include "feature/recipe.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct vc_column_share {
	uint32_t input, column;
	double part;
};

/* Append a share for each raw column of `recipe` that is not among those from `first` on. */
static int add_shares(struct vc_explainer *explainer, size_t first, uint32_t input,
                      const struct vc_recipe *recipe, struct vc_err *err)
{
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		if (add_shares(explainer, first, input, part, err) < 0)
			return -1;
	if (recipe->op != VC_OP_RAW)
		return 0;
	const uint32_t column = vc_dict_add(&explainer->columns, vc_span_of(recipe->name));

	for (size_t s = first; s < explainer->share_count; s++)
		if (explainer->shares[s].column == column)
			return 0;
	if (column == VC_NONE ||
	    !VC_RESERVE(explainer->shares, explainer->share_capacity, explainer->share_count + 1))
		return vc_fail_memory(err);
	explainer->shares[explainer->share_count++] = (struct vc_column_share){input, column, 1};
	return 0;
}

static int find_players(struct vc_explainer *explainer, struct vc_err *err)
{
	const struct vc_model *model = explainer->model;

	if (!VC_TAKE(&explainer->arena, explainer->players, model->input_count))
		return vc_fail_memory(err);
	for (uint32_t j = 0; j < model->input_count; j++) {
		const size_t first = explainer->share_count;
		struct vc_recipe *recipe;

		if (vc_recipe_parse(&recipe, model->inputs[j].name, model->inputs[j].type,
		                    &explainer->arena, err) < 0)
			return -1;
		if (add_shares(explainer, first, j, recipe, err) < 0)
			return -1;
		const size_t count = explainer->share_count - first;

		explainer->players[j] =
		        count == 1 ? explainer->shares[--explainer->share_count].column : VC_NONE;
		for (size_t s = first; s < explainer->share_count; s++)
			explainer->shares[s].part = 1 / (double)count;
	}
	explainer->player_count = explainer->columns.count;
	for (size_t j = 0; j < model->input_count; j++)
		if (explainer->players[j] == VC_NONE)
			explainer->players[j] = (uint32_t)explainer->player_count++;
	return 0;
}

static void add_machine(struct vc_explainer *explainer, size_t class, double sign, double bias,
                        const double *w)
{
	const double *means = explainer->model->means;

	explainer->baselines[class] += sign * bias;
	for (size_t f = 0; f < explainer->features; f++)
		explainer->weights[class * explainer->features + f] += sign * w[f];
	for (size_t f = 0; means && f < explainer->dense; f++)
		explainer->baselines[class] += sign * w[f] * means[f];
}

/* A class's function is the sum of its machines, each signed in its favour. */
static int open_linear(struct vc_explainer *explainer, size_t outputs, struct vc_err *err)
{
	const struct vc_model *model = explainer->model;
	double *w;

	explainer->features = vc_feature_count(model->inputs, model->input_count);
	for (size_t j = 0; j < model->input_count; j++)
		explainer->dense += model->inputs[j].type != VC_SPARSE;
	if (explainer->features > vc_memory_limit() / sizeof *w / outputs)
		return vc_fail(err, VC_ELIMIT,
		               "the weights of %zu classes on %zu features do not fit in memory; "
		               "leave out --explain",
		               outputs, explainer->features);
	if (!VC_TAKE(&explainer->arena, explainer->weights, outputs * explainer->features) ||
	    !VC_TAKE(&explainer->arena, w, explainer->features))
		return vc_fail_memory(err);
	for (size_t m = 0; m < model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m];
		const bool odds = model->rule == VC_SOFTMAX && outputs == 2;

		vc_machine_weights(w, model, m);
		add_machine(explainer, model->rule == VC_SOFTMAX ? m + odds : machine->positive, 1,
		            machine->bias, w);
		if (model->rule == VC_VOTE || odds)
			add_machine(explainer, odds ? 0 : machine->negative, -1, machine->bias, w);
	}
	return 0;
}

static void open_tree(struct vc_explainer *explainer, size_t t, const struct vc_tree *tree,
                      size_t stride)
{
	double *values;

	vc_shapley_open(&explainer->trees[t], tree, explainer->players, &explainer->arena);
	if (!(explainer->leaf_values[t] = VC_TAKE(&explainer->arena, values, tree->count * stride)))
		return;
	explainer->scratch =
	        vc_max_size(explainer->scratch, vc_shapley_scratch(&explainer->trees[t]));
	for (uint32_t n = 0; n < tree->count; n++) {
		if (tree->mass && !tree->nodes[n].left)
			vc_leaf_shares(values + n * stride, tree, n, stride);
		else
			values[n * stride] = tree->nodes[n].value;
	}
}

static int open_trees(struct vc_explainer *explainer, size_t outputs, struct vc_err *err)
{
	const struct vc_forest *forest = vc_model_forest(explainer->model);
	const size_t count = forest ? forest->count : 1;

	VC_TAKE(&explainer->arena, explainer->trees, count);
	VC_TAKE(&explainer->arena, explainer->leaf_values, count);
	for (size_t t = 0; t < count && !explainer->arena.failed; t++)
		open_tree(explainer, t,
		          forest ? &forest->trees[t] : vc_model_tree(explainer->model),
		          forest ? 1 : outputs);
	if (explainer->arena.failed)
		return vc_fail_memory(err);
	for (size_t c = 0; !forest && c < outputs; c++)
		explainer->baselines[c] = vc_shapley_baseline(
		        explainer->trees, explainer->leaf_values[0] + c, outputs);
	if (!forest)
		return 0;
	memcpy(explainer->baselines, forest->base, forest->outputs * sizeof *forest->base);
	for (size_t t = 0; t < count; t++)
		explainer->baselines[t % forest->outputs] +=
		        vc_shapley_baseline(&explainer->trees[t], explainer->leaf_values[t], 1);
	return 0;
}

int vc_explainer_open(struct vc_explainer *explainer, const struct vc_model *model,
                      struct vc_err *err)
{
	const size_t outputs = vc_max_size(vc_class_count(&model->target), 1);
	const bool linear = vc_model_is_linear(model);

	explainer->model = model;
	if (!linear && !vc_model_tree(model) && !vc_model_forest(model))
		return vc_fail(err, VC_EDATA,
		               "the predictions of %s are no sum of parts from its columns; "
		               "leave out --explain, or try model-show --as importance --data FILE",
		               vc_model_noun(model));
	if (find_players(explainer, err) < 0)
		return -1;
	if (!VC_TAKE(&explainer->arena, explainer->baselines, outputs))
		return vc_fail_memory(err);
	const int result =
	        linear ? open_linear(explainer, outputs, err) : open_trees(explainer, outputs, err);

	explainer->scratch += 1 + explainer->player_count;
	return result;
}

static void explain_linear(double *parts, const struct vc_explainer *explainer,
                           const struct vc_column *x, size_t i, size_t class)
{
	const struct vc_model *model = explainer->model;
	const double *w = explainer->weights + class * explainer->features,
	             *sparse = w + explainer->dense;

	for (size_t j = 0, f = 0; j < model->input_count; j++) {
		double *part = &parts[explainer->players[j]];

		if (model->inputs[j].type != VC_SPARSE) {
			*part += w[f] * (x[j].values[i] - (model->means ? model->means[f] : 0));
			f++;
			continue;
		}
		for (size_t p = x[j].starts[i]; p < x[j].starts[i + 1]; p++)
			*part += sparse[x[j].codes[p]] * x[j].values[p];
		sparse += model->inputs[j].levels->count;
	}
}

/* Large values round at each of many steps. The largest contribution takes up what that leaves. */
static void settle(double *out, size_t count, double total)
{
	size_t largest = 0;

	for (size_t j = 0; j < count; j++) {
		total -= out[j];
		largest = j == 1 || fabs(out[j]) > fabs(out[largest]) ? j : largest;
	}
	out[largest] += out[largest] != 0 ? total : 0;
}

const double *vc_explain(const struct vc_explainer *explainer, const struct vc_column *x, size_t i,
                         const struct vc_predictions *predictions, double *scratch)
{
	const struct vc_model *model = explainer->model;
	const struct vc_forest *forest = vc_model_forest(model);
	const size_t classes = predictions->classes, count = 1 + explainer->columns.count;
	const size_t class = classes == 2 ? vc_model_positive(model)
	                     : classes    ? predictions->labels[i]
	                                  : 0;
	const size_t output = forest && forest->outputs == 1 ? 0 : class;
	double *parts = scratch + 1, *spare = parts + explainer->player_count;

	scratch[0] = explainer->baselines[output];
	memset(parts, 0, explainer->player_count * sizeof *parts);
	if (explainer->weights)
		explain_linear(parts, explainer, x, i, class);
	else if (!forest)
		vc_shapley_add(parts, explainer->trees, explainer->leaf_values[0] + class,
		               vc_max_size(classes, 1), x, i, spare);
	for (size_t t = output; forest && t < forest->count; t += forest->outputs)
		vc_shapley_add(parts, &explainer->trees[t], explainer->leaf_values[t], 1, x, i,
		               spare);
	for (size_t s = 0; s < explainer->share_count; s++) {
		const struct vc_column_share *share = &explainer->shares[s];

		parts[share->column] += share->part * parts[explainer->players[share->input]];
	}
	/* A forest's one output speaks for class 1. */
	for (size_t j = 0; forest && classes == 2 && class == 0 && j < count; j++)
		scratch[j] = 0 - scratch[j];
	if (!classes)
		settle(scratch, count, predictions->values[i]);
	return scratch;
}

void vc_explainer_close(struct vc_explainer *explainer)
{
	vc_dict_free(&explainer->columns);
	free(explainer->shares);
	vc_arena_free(&explainer->arena);
}
