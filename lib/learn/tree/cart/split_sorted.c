/* Cuts in a column of many values, by one pass over the node's sorted cells. */
#include "learn/tree/cart/split.h"
#include <math.h>

enum { BLOCK = 16 };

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

/* With a and b of the node's A and B rows on the left, the gain is a constant times
 * (bA - aB)^2 / (left weight x right weight). A block whose corners cannot win is only counted. */
static void pass_two_classes(struct sorted_pass *pass)
{
	const struct vc_node_rows *part = pass->part;
	const struct vc_sorted_cell *cells = pass->cells;
	const uint32_t boundary = pass->sample->rows[part->first + part->runs[0].end];
	const double all_a = part->runs[0].end, all_b = (double)part->count - all_a;
	const double wa = part->runs[0].weight, wb = part->runs[1].weight, total = part->weight;
	const double scale = 2 * wa * wa * wb * wb / total;
	double b = count_from(cells + part->count - pass->extra, pass->extra, boundary);
	double a = (double)pass->extra - b, target = pass->gain / scale;

	for (size_t i = 0; i < pass->to;) {
		const size_t end = vc_min_size(i + BLOCK, pass->to);

		if (end == i + BLOCK) {
			const double next_b = b + count_from(cells + i, BLOCK, boundary);
			const double next_a = a + BLOCK - (next_b - b);
			const double up = next_b * all_a - a * all_b,
			             down = b * all_a - next_a * all_b;
			const double before = a * wa + b * wb, after = next_a * wa + next_b * wb;
			const double top = up * up > down * down ? up * up : down * down;

			if (top < target * before * (total - before) &&
			    top < target * after * (total - after)) {
				a = next_a, b = next_b, i = end;
				continue;
			}
		}
		for (; i < end; i++) {
			const double is_b = cells[i].row >= boundary;

			b += is_b;
			a += 1 - is_b;
			const double lean = b * all_a - a * all_b, left = a * wa + b * wb;
			const double spread = left * (total - left);

			if (lean * lean > target * spread && spread > 0 && can_cut(pass, i) &&
			    lean * lean / spread * scale > pass->gain) {
				target = lean * lean / spread;
				pass->gain = target * scale;
				pass->found = i;
			}
		}
	}
}

/* The left sums squared, and their product with the node's totals, are kept as each row moves. */
struct gini {
	double *left, *totals; /* by label */
	double weight, square, cross;
};

static void move_left(struct gini *gini, const struct vc_tree_sample *sample, uint32_t row)
{
	const uint32_t label = sample->labels[row];
	const double weight = sample->weights[label];

	gini->square += weight * (2 * gini->left[label] + weight);
	gini->cross += weight * gini->totals[label];
	gini->left[label] += weight;
	gini->weight += weight;
}

static void pass_many_classes(struct sorted_pass *pass, struct vc_split_scratch *scratch)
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
		move_left(&gini, pass->sample, pass->cells[i].row);
	for (size_t i = 0; i < pass->to; i++) {
		move_left(&gini, pass->sample, pass->cells[i].row);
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

static void pass_values(struct sorted_pass *pass)
{
	const struct vc_node_rows *part = pass->part;
	const double *y = pass->sample->y, total = part->weight, all = part->runs[0].total;
	double sum = 0, left = (double)pass->extra;

	for (size_t i = part->count - pass->extra; i < part->count; i++)
		sum += y[pass->cells[i].row] - part->mean;
	for (size_t i = 0; i < pass->to; i++) {
		sum += y[pass->cells[i].row] - part->mean;
		left++;
		const double lean = sum * total - left * all,
		             spread = left * (total - left) * total;

		if (lean * lean > pass->gain * spread && can_cut(pass, i) &&
		    lean * lean / spread > pass->gain) {
			pass->gain = lean * lean / spread;
			pass->found = i;
		}
	}
}

void vc_split_sorted(struct vc_cart_split *best, const struct vc_tree_sample *sample,
                     const struct vc_node_rows *part, uint32_t column,
                     struct vc_split_scratch *scratch)
{
	const struct vc_sorted_cell *cells = sample->sorted[column] + part->first;
	const size_t min_leaf = sample->min_leaf;
	size_t present = part->count;

	while (present > 0 && cells[present - 1].rank == VC_MISSING)
		present--;
	if (cells[0].rank == cells[part->count - 1].rank)
		return;
	const size_t missing = part->count - present;

	for (size_t side = 0; side < (missing ? 2U : 1U); side++) {
		struct sorted_pass pass = {sample, part, cells, .extra = side * missing};

		if (part->count < pass.extra + min_leaf)
			break;
		pass.from = min_leaf > pass.extra ? min_leaf - pass.extra - 1 : 0;
		pass.to = vc_min_size(present, part->count - pass.extra - min_leaf);
		pass.gain = best->gain;
		if (sample->y)
			pass_values(&pass);
		else if (part->width == 2)
			pass_two_classes(&pass);
		else
			pass_many_classes(&pass, scratch);
		if (pass.gain > best->gain)
			*best = (struct vc_cart_split){
			        .gain = pass.gain,
			        .column = column,
			        .last_left = (uint32_t)pass.found,
			        .first_right = pass.found + 1 < present ? (uint32_t)pass.found + 1
			                                                : VC_MISSING,
			        .left_rows = (uint32_t)(pass.found + 1 + pass.extra),
			        .missing_left = side == 1,
			        .saw_missing = missing > 0};
	}
}
