/* Cuts in a column of many values, by one pass over the node's sorted cells. */
#include "learn/tree/cart/sorted_loops.h"
#include <math.h>

enum { BLOCK = 16, MOST_FOR_VECTORS = 4096 /* rows; above it, most blocks can be ruled out */ };

/* Cuts after cells `from` up to `to` leave enough rows on both sides. The last `extra` cells of
 * the node, which are missing, start on the left. */
struct sorted_pass {
	const struct vc_tree_sample *sample;
	const struct vc_node_rows *part;
	const struct vc_sorted_cell *cells;
	size_t from, to, extra;
	double gain; /* to beat */
	size_t found;
};

static bool can_cut(const struct sorted_pass *pass, size_t i)
{
	return i >= pass->from && pass->cells[i].rank != pass->cells[i + 1].rank;
}

static uint32_t count_from(const struct vc_sorted_cell *cells, size_t count, uint32_t boundary)
{
	uint32_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += cells[i].row >= boundary;
	return total;
}

/* A target just below the best of the cuts between the blocks from `start` on. From there, the pass
 * need not climb through every cut on the way to its best. `b` rows of the second class are left
 * of the start. */
static double raised_target(const struct sorted_pass *pass, size_t start, uint32_t boundary,
                            double b, double best)
{
	const struct vc_class_run *runs = pass->part->runs;
	const double first = best;

	for (size_t end = start + BLOCK; end <= pass->to; end += BLOCK) {
		b += count_from(pass->cells + end - BLOCK, BLOCK, boundary);
		const double a = (double)(pass->extra + end) - b;
		const double lean = b * runs[0].size - a * runs[1].size,
		             left = a * runs[0].weight + b * runs[1].weight;
		const double spread = left * (pass->part->weight - left);

		if (lean * lean > best * spread && spread > 0 && can_cut(pass, end - 1))
			best = lean * lean / spread;
	}
	return best * (1 - 1e-9) > first ? best * (1 - 1e-9) : first;
}

/* Move whole blocks left from `i` on, while their corners cannot win. Returns the first cell left.
 */
static inline size_t skip_blocks(struct vc_two_class_pass *state, size_t i, size_t to)
{
	const struct vc_class_run *runs = state->part->runs;
	const double all_a = runs[0].size, all_b = runs[1].size, wa = runs[0].weight,
	             wb = runs[1].weight;
	const double total = state->part->weight, target = state->target;

	for (; i + BLOCK <= to; i += BLOCK) {
		const double a = state->a, b = state->b;
		const double next_b = b + count_from(state->cells + i, BLOCK, state->boundary);
		const double next_a = a + BLOCK - (next_b - b);
		const double up = next_b * all_a - a * all_b, down = b * all_a - next_a * all_b;
		const double before = a * wa + b * wb, after = next_a * wa + next_b * wb;
		const double top = up * up > down * down ? up * up : down * down;

		if (!(top < target * before * (total - before) &&
		      top < target * after * (total - after)))
			break;
		state->a = next_a;
		state->b = next_b;
	}
	return i;
}

/* With a and b of the node's A and B rows on the left, the gain is a constant times
 * (bA - aB)^2 / (left weight x right weight). */
static inline void pass_two_classes(struct sorted_pass *pass, const double *weights)
{
	const struct vc_node_rows *part = pass->part;
	const struct vc_sorted_cell *cells = pass->cells;
	const struct vc_sorted_loops *loops =
	        part->count <= MOST_FOR_VECTORS && !weights ? pass->sample->loops : NULL;
	const uint32_t boundary = pass->sample->rows[part->first + part->runs[0].end];
	const double all_a = part->runs[0].size, all_b = part->runs[1].size;
	const double wa = part->runs[0].weight, wb = part->runs[1].weight, total = part->weight;
	const double scale = 2 * wa * wa * wb * wb / total, to_beat = pass->gain;
	struct vc_two_class_pass state = {cells, part, boundary, .target = pass->gain / scale};
	bool raised = weights != NULL;

	for (size_t i = part->count - pass->extra; i < part->count; i++)
		*(cells[i].row >= boundary ? &state.b : &state.a) +=
		        weights ? weights[cells[i].row] : 1;
	for (size_t i = 0; i < pass->to;) {
		if (!weights)
			i = loops ? loops->skip_cuts(&state, i, pass->to)
			          : skip_blocks(&state, i, pass->to);
		double a = state.a, b = state.b;

		for (const size_t end = vc_min_size(i + (loops ? 4 : BLOCK), pass->to); i < end;
		     i++) {
			const double size = weights ? weights[cells[i].row] : 1;
			const double of_b = (cells[i].row >= boundary) * size;

			b += of_b;
			a += size - of_b;
			const double lean = b * all_a - a * all_b, left = a * wa + b * wb;
			const double spread = left * (total - left);

			if (lean * lean > state.target * spread && spread > 0 && can_cut(pass, i) &&
			    lean * lean / spread * scale > pass->gain) {
				state.target = lean * lean / spread;
				pass->gain = state.target * scale;
				pass->found = i;
			}
		}
		state.a = a;
		state.b = b;
		if (!raised && pass->gain > to_beat) { /* most columns never get this far */
			state.target = raised_target(pass, i, boundary, b, state.target);
			raised = true;
		}
	}
}

/* The left sums squared, and their product with the node's totals, are kept as each row moves. */
struct gini {
	double *left, *totals; /* by label */
	double weight, square, cross;
};

static inline void move_left(struct gini *gini, const struct vc_tree_sample *sample,
                             const double *weights, uint32_t row)
{
	const uint32_t label = sample->labels[row];
	const unsigned copies = weights ? vc_copies(weights[row]) : 1;
	const double weight = sample->class_weights[label] * (weights ? weights[row] / copies : 1);

	for (unsigned copy = 0; copy < copies; copy++) {
		gini->square += weight * (2 * gini->left[label] + weight);
		gini->cross += weight * gini->totals[label];
		gini->left[label] += weight;
		gini->weight += weight;
	}
}

static inline void pass_many_classes(struct sorted_pass *pass, const double *weights,
                                     struct vc_split_scratch *scratch)
{
	const struct vc_node_rows *part = pass->part;
	const double total = part->weight;
	struct gini gini = {.left = scratch->left,
	                    .totals = scratch->left + vc_class_count(&pass->sample->data->target)};
	double total_square = 0;

	for (size_t r = 0; r < part->width; r++) {
		gini.left[part->runs[r].label] = 0;
		gini.totals[part->runs[r].label] = part->runs[r].total;
		total_square += part->runs[r].total * part->runs[r].total;
	}
	for (size_t i = part->count - pass->extra; i < part->count; i++)
		move_left(&gini, pass->sample, weights, pass->cells[i].row);
	for (size_t i = 0; i < pass->to; i++) {
		move_left(&gini, pass->sample, weights, pass->cells[i].row);
		const double left = gini.weight, spread = left * (total - left) * total;
		const double lean = (gini.square * total - 2 * gini.cross * left) * total +
		                    total_square * left * left;

		if (lean > pass->gain * spread && spread > 0 && can_cut(pass, i) &&
		    fmax(lean / spread, 0) > pass->gain) {
			pass->gain = fmax(lean / spread, 0);
			pass->found = i;
		}
	}
}

static inline void pass_values(struct sorted_pass *pass, const double *weights)
{
	const struct vc_node_rows *part = pass->part;
	const double *y = pass->sample->y, total = part->weight, all = part->runs[0].total;
	double sum = 0, left = 0;

	for (size_t i = part->count - pass->extra; i < part->count; i++) {
		const uint32_t row = pass->cells[i].row;

		sum = vc_add_weighted(sum, y[row] - part->mean, weights, row);
		left += weights ? weights[row] : 1;
	}
	for (size_t i = 0; i < pass->to; i++) {
		const uint32_t row = pass->cells[i].row;

		sum = vc_add_weighted(sum, y[row] - part->mean, weights, row);
		left += weights ? weights[row] : 1;
		const double lean = sum * total - left * all,
		             spread = left * (total - left) * total;

		if (lean * lean > pass->gain * spread && spread > 0 && can_cut(pass, i) &&
		    lean * lean / spread > pass->gain) {
			pass->gain = lean * lean / spread;
			pass->found = i;
		}
	}
}

static inline __attribute__((always_inline)) void
run_pass(struct sorted_pass *pass, const double *weights, struct vc_split_scratch *scratch)
{
	if (pass->sample->y)
		pass_values(pass, weights);
	else if (pass->part->width == 2)
		pass_two_classes(pass, weights);
	else
		pass_many_classes(pass, weights, scratch);
}

static double size_at(const struct sorted_pass *pass, size_t i)
{
	return pass->sample->weights ? pass->sample->weights[pass->cells[i].row] : 1;
}

/* Keep the cuts that leave both sides large enough. */
static void limit_pass(struct sorted_pass *pass, size_t present)
{
	const size_t count = pass->part->count;
	double left = size_at(pass, 0), right = 0;

	for (size_t i = count - pass->extra; i < count; i++)
		left += size_at(pass, i);
	while (left < pass->part->least && ++pass->from < present)
		left += size_at(pass, pass->from);
	for (pass->to = count - pass->extra; pass->to > 0 && right < pass->part->least;)
		right += size_at(pass, --pass->to);
	pass->to = vc_min_size(pass->to, present);
}

void vc_split_sorted(struct vc_cart_split *best, const struct vc_tree_sample *sample,
                     const struct vc_node_rows *part, uint32_t column,
                     struct vc_split_scratch *scratch)
{
	const struct vc_sorted_cell *cells = sample->sorted[column] + part->first;
	size_t present = part->count;

	scratch->constant = cells[0].rank == cells[part->count - 1].rank;
	if (scratch->constant)
		return;
	while (cells[present - 1].rank == VC_MISSING)
		present--;
	const size_t missing = part->count - present;

	for (size_t side = 0; side < (missing ? 2U : 1U); side++) {
		struct sorted_pass pass = {sample, part, cells, .extra = side * missing,
		                           .gain = best->gain};

		limit_pass(&pass, present);
		if (sample->weights)
			run_pass(&pass, sample->weights, scratch);
		else
			run_pass(&pass, NULL, scratch);
		if (pass.gain > best->gain)
			*best = (struct vc_cart_split){
			        .gain = pass.gain,
			        .column = column,
			        .last_left = (uint32_t)pass.found,
			        .first_right = pass.found + 1 < present ? (uint32_t)pass.found + 1
			                                                : VC_MISSING,
			        .missing_left = side == 1,
			        .saw_missing = missing > 0};
	}
}
