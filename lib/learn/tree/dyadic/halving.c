/* Optimal dyadic trees (Blanchard, Schaefer, Rozenholc and Mueller 2007). Many orders of cuts lead
 * to one cell, so each cell that has rows is solved once. With d columns and depth D, a row is
 * visited about C(d + D, D) times. */
#include "learn/tree/dyadic/halving.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The best tree on a cell for one number of splits. */
struct dyadic_choice {
	uint32_t errors;
	uint32_t axis, left_splits;
};

/* A cell's choices for 0, 1, ... splits. The last is the first that has the fewest errors. */
struct dyadic_curve {
	uint32_t first, count;
};

/* A cell's name, whatever the order of the cuts that made it: for each axis that was halved, in
 * rising order, the axis in the high word and the interval in the low one. Interval 1 is the whole
 * range, and the halves of interval i are 2i and 2i + 1. */
struct dyadic_cell {
	size_t count;
	uint64_t sides[VC_HALVING_DEPTH_MAX];
};

/* What one level of the recursion needs. */
struct dyadic_level {
	uint32_t *rows;
	struct dyadic_choice *choices;
	size_t capacity;
};

struct vc_halving {
	const struct vc_task *task;
	const struct vc_dyadic_axis *axes;
	size_t axis_count, classes, depth;
	uint32_t *paths;     /* rows x axes: the side at each halving, from the top bit */
	uint32_t *next_bits; /* by axis: the bit of the next halving in the cell at hand */
	uint32_t *counts;    /* by class, then by axis and class */
	struct dyadic_level levels[VC_HALVING_DEPTH_MAX + 1];
	struct vc_dict cells;
	struct dyadic_curve *curves; /* by cell */
	struct dyadic_choice *choices;
	size_t curve_capacity, choice_count, choice_capacity;
	struct dyadic_curve root;
	double rows_seen, rows_to_see; /* summed over cells; the second is an upper limit */
	struct vc_arena arena;
};

struct vc_halving_cost vc_halving_cost(size_t n, size_t axes, size_t classes, size_t depth)
{
	const double rows = (double)n, d = (double)axes;
	struct vc_halving_cost cost = {0};
	double shapes = 1; /* ways to share `level` halvings among the axes */

	for (size_t level = 0; level < depth; level++) {
		const double cells = fmin(2 * rows, exp2((double)level));
		const double lengths =
		        fmin(exp2((double)depth), rows * (double)(depth - level + 1));
		const double longest = fmin(exp2((double)(depth - level - 1)), rows);

		cost.steps += shapes * d * (rows + cells * (double)classes + lengths * longest / 2);
		cost.bytes += shapes * (cells * (64 + 8 * fmin(d, (double)level)) + 12 * lengths);
		shapes *= (d + (double)level) / (double)(level + 1);
	}
	return cost;
}

static double middle(double low, double high)
{
	return low / 2 + high / 2;
}

double vc_usual_value(struct vc_dyadic_axis axis, const double *values, const bool *pilot, size_t n)
{
	double least = axis.low,
	       most = axis.high; /* of the pilot's values that are still in play */

	for (size_t level = 0; level < VC_HALVING_DEPTH_MAX && least < most; level++) {
		const double cut = middle(axis.low, axis.high);
		double lows[2] = {INFINITY, INFINITY}, highs[2] = {-INFINITY, -INFINITY};
		size_t rows[2] = {0};

		for (size_t i = 0; i < n; i++)
			if (pilot[i] && least <= values[i] && values[i] <= most) {
				const bool right = values[i] > cut;

				rows[right]++;
				lows[right] = fmin(lows[right], values[i]);
				highs[right] = fmax(highs[right], values[i]);
			}
		const bool right = rows[1] >= rows[0];

		*(right ? &axis.low : &axis.high) = cut;
		least = lows[right];
		most = highs[right];
	}
	return least;
}

static uint32_t path_of(double value, struct vc_dyadic_axis axis, size_t depth)
{
	uint32_t path = 0;

	for (size_t level = 0; level < depth; level++) {
		const double cut = middle(axis.low, axis.high);
		const bool right = !((isnan(value) ? axis.blank : value) <= cut);

		*(right ? &axis.low : &axis.high) = cut;
		path |= (uint32_t)right << (31 - level);
	}
	return path;
}

static struct dyadic_cell half_of(const struct dyadic_cell *cell, uint32_t axis, uint32_t side)
{
	struct dyadic_cell half = *cell;
	size_t at = 0;

	while (at < cell->count && cell->sides[at] >> 32 < axis)
		at++;
	if (at == cell->count || cell->sides[at] >> 32 > axis) {
		memmove(half.sides + at + 1, half.sides + at,
		        (half.count++ - at) * sizeof *half.sides);
		half.sides[at] = (uint64_t)axis << 32 | 1;
	}
	half.sides[at] += (uint32_t)half.sides[at] + side;
	return half;
}

static struct vc_span name_of(const struct dyadic_cell *cell)
{
	return (struct vc_span){(const char *)cell->sides, cell->count * sizeof *cell->sides};
}

static bool recall(struct dyadic_curve *curve, const struct vc_halving *halving,
                   const struct dyadic_cell *cell)
{
	const uint32_t number = vc_dict_find(&halving->cells, name_of(cell));

	if (number != VC_NONE)
		*curve = halving->curves[number];
	return number != VC_NONE;
}

static int remember(struct dyadic_curve *curve, struct vc_halving *halving,
                    const struct dyadic_cell *cell, const struct dyadic_choice *choices,
                    size_t count, struct vc_err *err)
{
	const uint32_t number = vc_dict_add(&halving->cells, name_of(cell));

	while (count > 1 && choices[count - 1].errors == choices[count - 2].errors)
		count--;
	if (number == VC_NONE ||
	    !VC_RESERVE(halving->curves, halving->curve_capacity, (size_t)number + 1) ||
	    !VC_RESERVE(halving->choices, halving->choice_capacity, halving->choice_count + count))
		return vc_fail_memory(err);
	*curve = halving->curves[number] =
	        (struct dyadic_curve){(uint32_t)halving->choice_count, (uint32_t)count};
	memcpy(halving->choices + halving->choice_count, choices, count * sizeof *choices);
	halving->choice_count += count;
	return 0;
}

/* Also leaves the rows of each class in halving->counts. */
static uint32_t leaf_errors(const struct vc_halving *halving, const uint32_t *rows, size_t n)
{
	uint32_t most = 0;

	memset(halving->counts, 0, halving->classes * sizeof *halving->counts);
	for (size_t i = 0; i < n; i++) {
		const uint32_t count = ++halving->counts[halving->task->data->labels[rows[i]]];

		most = count > most ? count : most;
	}
	return (uint32_t)n - most;
}

/* The best cut of a cell whose halves are leaves, after leaf_errors. Most cells are such. */
static struct dyadic_choice last_cut(const struct vc_halving *halving, const uint32_t *rows,
                                     size_t n, struct dyadic_choice best)
{
	const size_t d = halving->axis_count, classes = halving->classes;
	const uint32_t *totals = halving->counts, *restrict next_bits = halving->next_bits;
	uint32_t *rights = halving->counts + classes;

	memset(rights, 0, classes * d * sizeof *rights);
	for (size_t i = 0; i < n; i++) {
		const uint32_t *restrict paths = halving->paths + rows[i] * d;
		uint32_t *restrict right = rights + halving->task->data->labels[rows[i]] * d;

		for (size_t axis = 0; axis < d; axis++)
			right[axis] += (paths[axis] & next_bits[axis]) != 0;
	}
	for (uint32_t axis = 0; axis < d; axis++) {
		uint32_t left = 0, right = 0;

		for (size_t label = 0; label < classes; label++) {
			const uint32_t count = rights[label * d + axis];

			right = count > right ? count : right;
			left = totals[label] - count > left ? totals[label] - count : left;
		}
		if (n - left - right < best.errors)
			best = (struct dyadic_choice){(uint32_t)n - left - right, axis, 0};
	}
	return best;
}

/* Lower the `count` choices of a level by the trees that cut `axis` first. */
static int combine(struct dyadic_level *level, size_t *count, const struct vc_halving *halving,
                   uint32_t axis, const struct dyadic_curve halves[2], struct vc_err *err)
{
	const struct dyadic_choice *left = halving->choices + halves[0].first;
	const struct dyadic_choice *right = halving->choices + halves[1].first;
	const size_t length = (size_t)halves[0].count + halves[1].count;

	if (!VC_RESERVE(level->choices, level->capacity, length))
		return vc_fail_memory(err);
	for (; *count < length; ++*count)
		level->choices[*count] = level->choices[*count - 1];
	for (uint32_t i = 0; i < halves[0].count; i++)
		for (size_t j = 0; j < halves[1].count; j++)
			if (left[i].errors + right[j].errors < level->choices[i + j + 1].errors)
				level->choices[i + j + 1] = (struct dyadic_choice){
				        left[i].errors + right[j].errors, axis, i};
	for (size_t k = length; k < *count; k++)
		if (level->choices[k - 1].errors < level->choices[k].errors)
			level->choices[k] = level->choices[k - 1];
	return 0;
}

static int solve_cell(struct dyadic_curve *curve, struct vc_halving *halving,
                      const struct dyadic_cell *cell, size_t depth, size_t n, struct vc_err *err);

static int solve_half(struct dyadic_curve *curve, struct vc_halving *halving,
                      const struct dyadic_cell *cell, size_t depth, size_t n, uint32_t axis,
                      uint32_t side, struct vc_err *err)
{
	const struct dyadic_cell half = half_of(cell, axis, side);
	const uint32_t *rows = halving->levels[depth].rows, bit = halving->next_bits[axis];
	uint32_t *kept = halving->levels[depth + 1].rows;
	size_t count = 0;

	if (recall(curve, halving, &half))
		return 0;
	for (size_t i = 0; i < n; i++) {
		kept[count] = rows[i];
		count +=
		        ((halving->paths[rows[i] * halving->axis_count + axis] & bit) != 0) == side;
	}
	halving->next_bits[axis] = bit >> 1;
	const int result = solve_cell(curve, halving, &half, depth + 1, count, err);

	halving->next_bits[axis] = bit;
	return result;
}

/* The cell's n rows are those of the level of its depth. */
static int solve_cell(struct dyadic_curve *curve, struct vc_halving *halving,
                      const struct dyadic_cell *cell, size_t depth, size_t n, struct vc_err *err)
{
	struct dyadic_level *level = &halving->levels[depth];
	size_t count = 1;

	halving->rows_seen += (double)n;
	if (!VC_RESERVE(level->choices, level->capacity, 2))
		return vc_fail_memory(err);
	level->choices[0] = (struct dyadic_choice){.errors = leaf_errors(halving, level->rows, n)};
	const size_t room = level->choices[0].errors > 0 ? halving->depth - depth : 0;

	if (room == 1)
		level->choices[count++] = last_cut(halving, level->rows, n, level->choices[0]);
	for (uint32_t axis = 0; room > 1 && axis < halving->axis_count; axis++) {
		struct dyadic_curve halves[2];

		if (depth < 3)
			vc_progress(halving->task->run, "searching dyadic trees",
			            fmin(1, halving->rows_seen / halving->rows_to_see));
		if (solve_half(&halves[0], halving, cell, depth, n, axis, 0, err) < 0)
			return -1;
		if (solve_half(&halves[1], halving, cell, depth, n, axis, 1, err) < 0)
			return -1;
		if (combine(level, &count, halving, axis, halves, err) < 0)
			return -1;
	}
	return remember(curve, halving, cell, level->choices, count, err);
}

int vc_halving_solve(struct vc_halving **out, const struct vc_task *task,
                     const struct vc_dyadic_axis *axes, size_t axis_count, size_t depth,
                     struct vc_err *err)
{
	const struct vc_data *data = task->data;
	const struct dyadic_cell whole = {0};
	struct vc_halving *halving = VC_NEW(*out, 1);

	if (!halving)
		return vc_fail_memory(err);
	*halving = (struct vc_halving){.task = task,
	                               .axes = axes,
	                               .axis_count = axis_count,
	                               .classes = vc_class_count(&data->target),
	                               .depth = depth,
	                               .rows_to_see = (double)data->n};
	for (size_t level = 1; level < depth; level++)
		halving->rows_to_see *= (double)(axis_count + level) / (double)level;
	VC_TAKE(&halving->arena, halving->paths, data->n * axis_count);
	VC_TAKE(&halving->arena, halving->next_bits, axis_count);
	VC_TAKE(&halving->arena, halving->counts, halving->classes * (axis_count + 1));
	for (size_t level = 0; level <= depth; level++)
		VC_TAKE(&halving->arena, halving->levels[level].rows, data->n);
	if (halving->arena.failed)
		return vc_fail_memory(err);
	for (size_t axis = 0; axis < axis_count; axis++)
		halving->next_bits[axis] = UINT32_C(1) << 31;
	for (uint32_t i = 0; i < data->n; i++) {
		halving->levels[0].rows[i] = i;
		for (size_t axis = 0; axis < axis_count; axis++)
			halving->paths[i * axis_count + axis] =
			        path_of(data->x[axes[axis].input].values[i], axes[axis], depth);
	}
	return solve_cell(&halving->root, halving, &whole, 0, data->n, err);
}

void vc_halving_close(struct vc_halving *halving)
{
	if (!halving)
		return;
	for (size_t level = 0; level < VC_COUNT(halving->levels); level++)
		free(halving->levels[level].choices);
	vc_dict_free(&halving->cells);
	free(halving->curves);
	free(halving->choices);
	vc_arena_free(&halving->arena);
	free(halving);
}

size_t vc_halving_splits(const struct vc_halving *halving)
{
	return halving->root.count - 1;
}

/* The middle of the cell along an axis, by the same arithmetic as path_of. */
static double cut_of(const struct dyadic_cell *cell, struct vc_dyadic_axis range, uint32_t axis)
{
	uint32_t interval = 1, bit = 1;

	for (size_t i = 0; i < cell->count; i++)
		interval = cell->sides[i] >> 32 == axis ? (uint32_t)cell->sides[i] : interval;
	while (2 * bit <= interval)
		bit *= 2;
	while (bit /= 2)
		*(interval & bit ? &range.low : &range.high) = middle(range.low, range.high);
	return middle(range.low, range.high);
}

/* The recursion is no deeper than the tree. Cells at the full depth have no curve, and get k = 0.
 */
static int build(struct vc_tree_builder *builder, uint32_t node, const struct vc_halving *halving,
                 const struct dyadic_cell *cell, size_t k, struct vc_err *err)
{
	struct dyadic_curve curve;

	if (k == 0 || !recall(&curve, halving, cell))
		return 0;
	const struct dyadic_choice *choices = halving->choices + curve.first;

	k = vc_min_size(k, curve.count - 1);
	while (k > 0 && choices[k].errors == choices[k - 1].errors)
		k--;
	if (k == 0)
		return 0;
	const uint32_t axis = choices[k].axis;
	const double cut = cut_of(cell, halving->axes[axis], axis);
	const struct vc_node test = {.input = halving->axes[axis].input,
	                             .missing_left = halving->axes[axis].blank <= cut,
	                             .cut = cut};
	const size_t shares[2] = {choices[k].left_splits, k - 1 - choices[k].left_splits};

	if (vc_builder_split(builder, node, test, err) < 0)
		return -1;
	for (uint32_t side = 0; side < 2; side++) {
		const struct dyadic_cell half = half_of(cell, axis, side);

		if (build(builder, builder->tree.nodes[node].left + side, halving, &half,
		          shares[side], err) < 0)
			return -1;
	}
	return 0;
}

int vc_halving_tree(struct vc_tree_builder *builder, size_t *errors,
                    const struct vc_halving *halving, size_t k, struct vc_err *err)
{
	const struct dyadic_cell whole = {0};

	*errors = halving->choices[halving->root.first + vc_min_size(k, halving->root.count - 1)]
	                  .errors;
	return vc_builder_start(builder, err) < 0 ? -1 : build(builder, 0, halving, &whole, k, err);
}
