/* No loop over rows has a branch that depends on the data. */
#include "learn/tree/cart/divide.h"
#include "learn/tree/cart/sorted_loops.h"
#include "learn/tree/finish.h"
#include <string.h>

/* The smaller side goes left, so that levels which the node never saw follow most of its rows. */
static void mark_subset(struct vc_split_scratch *scratch, const struct vc_ranked_column *ranked,
                        const struct vc_node_rows *part, const uint32_t *rows)
{
	struct vc_rank_bin *bins = scratch->bins;
	uint32_t *slots = scratch->slots;
	bool *goes_left = scratch->goes_left;
	double marked = 0;

	for (size_t b = 0; b < scratch->bin_count; b++)
		marked += bins[b].left ? bins[b].size : 0;
	for (size_t b = 0; b < scratch->bin_count; b++)
		slots[bins[b].rank] = bins[b].left ^= 2 * marked > part->size;
	for (size_t i = 0, count = part->count; i < count; i++)
		goes_left[rows[i]] = slots[vc_rank_at(ranked, rows[i])];
	for (size_t b = 0; b < scratch->bin_count; b++)
		slots[bins[b].rank] = 0;
}

/* Each of these two returns the cut. */
static double mark_sorted_cut(bool *goes_left, const struct vc_cart_split *split,
                              const struct vc_tree_sample *sample, const struct vc_node_rows *part)
{
	const struct vc_column *column = &sample->data->x[split->column];
	const struct vc_sorted_cell *cells = sample->sorted[split->column] + part->first;
	const size_t last = split->last_left, count = part->count;
	const bool missing_left = split->missing_left;

	for (size_t i = 0; i < count; i++)
		goes_left[cells[i].row] =
		        (i <= last) | (missing_left & (cells[i].rank == VC_MISSING));
	if (split->first_right == VC_MISSING)
		return sample->largest[split->column];
	return vc_cut_between(column, column->values[sample->origin[cells[last].row]],
	                      column->values[sample->origin[cells[last + 1].row]]);
}

static double mark_binned_cut(bool *goes_left, struct vc_cart_split split,
                              const struct vc_tree_sample *sample, const struct vc_node_rows *part)
{
	const struct vc_ranked_column *ranked = &sample->ranked[split.column];
	const uint32_t *rows = sample->rows + part->first;
	const uint32_t also = split.missing_left ? ranked->count : 0;
	const uint8_t *ranks = ranked->narrow;

	for (size_t i = 0, count = part->count; i < count; i++) {
		const uint32_t row = rows[i], rank = ranks[row];

		goes_left[row] = (rank <= split.last_left) | (rank == also);
	}
	if (split.first_right == VC_MISSING)
		return ranked->values[ranked->count - 1];
	return vc_cut_between(&sample->data->x[split.column], ranked->values[split.last_left],
	                      ranked->values[split.first_right]);
}

void vc_divide_cells(struct vc_sorted_cell *cells, size_t count, const bool *goes_left,
                     struct vc_sorted_cell *spare, const struct vc_sorted_loops *loops)
{
	const size_t start = loops ? count / 4 * 4 : 0;
	size_t left = start ? loops->divide(cells, start, goes_left, spare) : 0;

	for (size_t i = start; i < count; i++) {
		const struct vc_sorted_cell cell = cells[i];

		cells[left] = spare[i - left] = cell;
		left += goes_left[cell.row];
	}
	memcpy(cells + left, spare, (count - left) * sizeof *cells);
}

static size_t divide_rows(uint32_t *rows, size_t count, const bool *goes_left, uint32_t *spare)
{
	size_t left = 0;

	for (size_t i = 0; i < count; i++) {
		const uint32_t row = rows[i];

		rows[left] = spare[i - left] = row;
		left += goes_left[row];
	}
	memcpy(rows + left, spare, (count - left) * sizeof *rows);
	return left;
}

int vc_apply_split(size_t *left_rows, struct vc_tree_builder *builder, uint32_t node,
                   const struct vc_cart_split *split, struct vc_tree_sample *sample,
                   const struct vc_node_rows *part, struct vc_split_scratch *scratch,
                   struct vc_err *err)
{
	const struct vc_ranked_column *ranked = &sample->ranked[split->column];
	uint32_t *rows = sample->rows + part->first;
	struct vc_node test = builder->tree.nodes[node];
	struct vc_cart_split again = {.gain = -1};

	if (sample->sorted[split->column])
		test.cut = mark_sorted_cut(scratch->goes_left, split, sample, part);
	else if (ranked->ordered)
		test.cut = mark_binned_cut(scratch->goes_left, *split, sample, part);
	else if (vc_split_binned(&again, sample, part, split->column, scratch, err) < 0)
		return -1;
	else
		mark_subset(scratch, ranked, part, rows);
	*left_rows = divide_rows(rows, part->count, scratch->goes_left, scratch->spare_rows) %
	             part->count;
	if (*left_rows == 0)
		return 0;
	for (size_t b = 0; !ranked->ordered && b < scratch->bin_count; b++) {
		const struct vc_rank_bin *bin = &scratch->bins[b];
		const uint32_t level = bin->rank == ranked->count ? VC_MISSING : bin->rank;

		if (bin->left && vc_builder_list(builder, level, err) < 0)
			return -1;
	}
	test.input = split->column;
	if (ranked->ordered)
		test.missing_left =
		        split->saw_missing
		                ? split->missing_left
		                : 2 * vc_size_of_rows(sample, rows, *left_rows) > part->size;
	return vc_builder_split(builder, node, test, err);
}
