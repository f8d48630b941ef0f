/* Predicting with a sum of trees. The cells of a block become bytes once, by the cuts and levels
 * that the trees use, and each tree then sweeps the block. */
#include "model/ensemble/ensemble.h"
#include "model/ensemble/ensemble_lanes.h"
#include <stdlib.h>
#include <string.h>

/* The lane of an input. One with more cuts or levels than a byte can name is `crowded`, and a tree
 * that tests it is walked row by row. */
struct input_lane {
	size_t count;
	bool used, crowded;
	uint32_t number;
	double *cuts;
	uint8_t *by_level;
};

struct swept_tree {
	struct vc_lane_step *steps; /* NULL if it is walked */
	size_t step_count;
	double *values;
};

struct swept_forest {
	struct input_lane *inputs;
	struct swept_tree *trees;
	size_t lane_count;
	const struct vc_lane_loops *loops;
	struct vc_arena arena;
};

/* How many of the lane's cuts are below this one. */
static size_t cuts_below(const struct input_lane *lane, double cut)
{
	size_t below = 0;

	for (size_t left = lane->count + 1; left > 1; left -= left / 2)
		below += lane->cuts[below + left / 2 - 1] < cut ? left / 2 : 0;
	return below;
}

static void note_cut(struct input_lane *lane, double cut)
{
	const size_t at = cuts_below(lane, cut);

	if (at < lane->count && lane->cuts[at] == cut)
		return;
	lane->crowded = lane->count == VC_LANE_CUTS;
	if (lane->crowded)
		return;
	memmove(lane->cuts + at + 1, lane->cuts + at, (lane->count++ - at) * sizeof cut);
	lane->cuts[at] = cut;
}

static void note_level(struct input_lane *lane, uint32_t level)
{
	if (lane->by_level[level] != VC_BYTE_OTHER)
		return;
	lane->crowded = lane->count == VC_LANE_LEVELS;
	if (!lane->crowded)
		lane->by_level[level] = (uint8_t)(VC_BYTE_FIRST_LEVEL + lane->count++);
}

static void note_test(struct swept_forest *swept, const struct vc_column *input,
                      const struct vc_tree *tree, const struct vc_node *node)
{
	struct input_lane *lane = &swept->inputs[node->input];

	if (!lane->used) {
		*lane = (struct input_lane){.used = true, .number = (uint32_t)swept->lane_count++};
		if (input->type != VC_TEXT)
			VC_TAKE(&swept->arena, lane->cuts, VC_LANE_CUTS);
		else if (VC_TAKE(&swept->arena, lane->by_level, input->levels->count))
			memset(lane->by_level, VC_BYTE_OTHER, input->levels->count);
	}
	if (lane->cuts)
		note_cut(lane, node->cut);
	for (size_t i = 0; lane->by_level && i < node->level_count; i++)
		note_level(lane, tree->levels[node->first_level + i]);
}

static struct vc_lane_step step_of(const struct input_lane *lane, const struct vc_tree *tree,
                                   const struct vc_node *node, uint16_t from)
{
	struct vc_lane_step step = {.lane = lane->number, .from = from, .text = !lane->cuts};

	if (lane->cuts) {
		step.low = !node->missing_left;
		step.high = (uint8_t)(cuts_below(lane, node->cut) + 1);
		return step;
	}
	if (node->missing_left)
		vc_step_admit(&step, VC_BYTE_MISSING);
	for (size_t i = 0; i < node->level_count; i++)
		vc_step_admit(&step, lane->by_level[tree->levels[node->first_level + i]]);
	return step;
}

/* A left child keeps its parent's number as a leaf. `numbers` has room for one for each node. */
static void lay_out_tree(struct swept_tree *out, struct swept_forest *swept,
                         const struct vc_tree *tree, uint16_t *numbers)
{
	for (size_t i = 0; i < tree->count; i++)
		if (tree->nodes[i].left && swept->inputs[tree->nodes[i].input].crowded)
			return;
	if (!VC_TAKE(&swept->arena, out->steps, tree->count / 2) ||
	    !VC_TAKE(&swept->arena, out->values, tree->count / 2 + 1))
		return;
	numbers[0] = 0;
	for (size_t i = 0; i < tree->count; i++) {
		const struct vc_node *node = &tree->nodes[i];

		if (!node->left) {
			out->values[numbers[i]] = node->value;
			continue;
		}
		out->steps[out->step_count++] =
		        step_of(&swept->inputs[node->input], tree, node, numbers[i]);
		numbers[node->left] = numbers[i];
		numbers[node->right] = (uint16_t)out->step_count;
	}
}

int vc_ensemble_open(struct vc_prepared_model *prepared, struct vc_err *err)
{
	enum { SWEPT_NODES = 4096, BLOCK_BYTES = 1 << 18 }; /* a larger tree is walked faster */
	const struct vc_model *model = prepared->model;
	const struct vc_forest *forest = &model->forest;
	uint16_t numbers[SWEPT_NODES] = {0};
	struct swept_forest *swept;

	if (!VC_NEW(swept, 1))
		return vc_fail_memory(err);
	prepared->state = swept;
	swept->loops = vc_best_lane_loops();
	VC_TAKE(&swept->arena, swept->inputs, model->input_count);
	VC_TAKE(&swept->arena, swept->trees, forest->count);
	for (size_t t = 0; t < forest->count && !swept->arena.failed; t++) {
		const struct vc_tree *tree = &forest->trees[t];

		for (const struct vc_node *node = tree->nodes; node < tree->nodes + tree->count;
		     node++)
			if (node->left)
				note_test(swept, &model->inputs[node->input], tree, node);
	}
	for (size_t t = 0; t < forest->count && !swept->arena.failed; t++)
		if (forest->trees[t].count <= SWEPT_NODES)
			lay_out_tree(&swept->trees[t], swept, &forest->trees[t], numbers);
	const size_t row_bytes = forest->outputs * sizeof(double) + swept->lane_count;

	prepared->block_rows = vc_min_size(BLOCK_BYTES / row_bytes / 64 * 64 + 64, 1088);
	prepared->scratch_bytes =
	        prepared->block_rows * row_bytes + forest->outputs * sizeof(double);
	return swept->arena.failed ? vc_fail_memory(err) : 0;
}

void vc_ensemble_close(struct vc_prepared_model *prepared)
{
	struct swept_forest *swept = prepared->state;

	if (swept)
		vc_arena_free(&swept->arena);
	free(swept);
}

static void fill_lanes(uint8_t *bytes, const struct vc_prepared_model *prepared,
                       const struct vc_row_block *block)
{
	const struct swept_forest *swept = prepared->state;
	const size_t n = block->out.n;

	for (size_t j = 0; j < prepared->model->input_count; j++) {
		const struct input_lane *lane = &swept->inputs[j];
		uint8_t *to = bytes + lane->number * prepared->block_rows;

		if (lane->cuts)
			vc_lane_fill(to, block->x[j].values + block->first, n, lane->cuts,
			             lane->count);
		if (lane->by_level)
			vc_lane_fill_text(to, block->x[j].codes + block->first, n, lane->by_level,
			                  prepared->model->inputs[j].levels->count);
	}
}

int vc_ensemble_predict(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                        struct vc_err *err)
{
	const struct vc_forest *forest = &prepared->model->forest;
	const struct swept_forest *swept = prepared->state;
	const size_t stride = prepared->block_rows, n = block->out.n;
	double *const f = block->scratch, *const sums = f + forest->outputs;
	uint8_t *const bytes = (uint8_t *)(sums + forest->outputs * stride);
	uint16_t leaves[VC_LANE_BLOCK];

	fill_lanes(bytes, prepared, block);
	for (size_t o = 0; o < forest->outputs; o++)
		for (size_t i = 0; i < n; i++)
			sums[o * stride + i] = forest->base[o];
	for (size_t t = 0, o = 0; t < forest->count; t++, o = o + 1 < forest->outputs ? o + 1 : 0) {
		const struct swept_tree *fast = &swept->trees[t];
		const struct vc_tree *tree = &forest->trees[t];
		double *const sum = sums + o * stride;

		if (fast->steps) {
			swept->loops->sweep(leaves, fast->steps, fast->step_count, bytes, stride,
			                    n);
			swept->loops->add_values(sum, leaves, fast->values, n);
			continue;
		}
		for (size_t i = 0; i < n; i++)
			sum[i] += tree->nodes[vc_tree_leaf(tree, block->x, block->first + i)].value;
	}
	for (size_t i = 0; i < n; i++) {
		for (size_t o = 0; o < forest->outputs; o++)
			f[o] = sums[o * stride + i];
		if (vc_decide_in_block(block, i, prepared->model, f, err) < 0)
			return -1;
	}
	return 0;
}
