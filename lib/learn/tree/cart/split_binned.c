/* Splits of a text column, or of a column of few values, from the node's sums for each rank. With
 * two classes or in regression the best subset of levels is a prefix of their order by mean (Fisher
 * 1958; Breiman, Friedman, Olshen and Stone 1984). */
#include "learn/tree/cart/split.h"
#include <stdlib.h>
#include <string.h>

/* With more than two classes no order of the levels is sure to hold the best subset. So all subsets
 * of a few levels are tried, and of more levels the orders by each of several classes. */
enum { ALL_SUBSETS_TO = 10, ORDERS_MAX = 32, FLIP_PASSES = 4 };
enum { FEW_BINS = 24 };

/* The left side of a split that is being tried. */
struct left_side {
	const struct vc_node_rows *part;
	size_t width; /* the part's; the compiler knows it in the copy of the search for two classes
	               */
	double size, weight, *sums;
};

static bool reserve_bins(struct vc_split_scratch *scratch, size_t count, size_t width)
{
	scratch->bin_count = 0;
	return VC_RESERVE(scratch->bins, scratch->bin_capacity, count) &&
	       VC_RESERVE(scratch->sums, scratch->sum_capacity, count * width);
}

static struct vc_rank_bin *add_bin(struct vc_split_scratch *scratch, uint32_t rank, size_t width)
{
	struct vc_rank_bin *bin = &scratch->bins[scratch->bin_count];

	*bin = (struct vc_rank_bin){.rank = rank,
	                            .sums = scratch->sums + scratch->bin_count++ * width};
	return bin;
}

/* Make `bin` that of one rank, and return the next. `counts` are by run, or
 * else by label. */
static inline struct vc_rank_bin *add_counts(struct vc_rank_bin *bin, double **sums,
                                             const struct vc_class_run *restrict runs, size_t width,
                                             uint32_t rank, const uint32_t *counts, bool by_label)
{
	double *restrict own = *sums, weight = 0;
	uint32_t rows = 0;

	for (size_t r = 0; r < width; r++) {
		const uint32_t count = counts[by_label ? runs[r].label : r];

		rows += count;
		weight += own[r] = count * runs[r].weight;
	}
	*bin = (struct vc_rank_bin){.rank = rank, .size = rows, .weight = weight, .sums = own};
	*sums += width;
	return bin + 1;
}

static inline void bin_counted(struct vc_split_scratch *scratch,
                               const struct vc_tree_sample *sample, const struct vc_node_rows *part,
                               uint32_t column, size_t width)
{
	const size_t classes = vc_class_count(&sample->data->target);
	const uint32_t *counts = part->counts + sample->count_starts[column];
	const uint32_t ranks = sample->ranked[column].count + sample->ranked[column].holed;
	uint8_t present[VC_NARROW_MAX + 1];
	struct vc_rank_bin *bin = scratch->bins;
	double *sums = scratch->sums;
	size_t count = 0;

	for (uint32_t rank = 0; rank < ranks; rank++) {
		uint32_t any = 0;

		for (size_t r = 0; r < width; r++)
			any |= counts[rank * classes + part->runs[r].label];
		present[count] = (uint8_t)rank;
		count += any != 0;
	}
	for (size_t i = 0; i < count; i++)
		bin = add_counts(bin, &sums, part->runs, width, present[i],
		                 counts + present[i] * classes, true);
	scratch->bin_count = count;
}

static inline void bin_narrow(struct vc_split_scratch *scratch, const struct vc_tree_sample *sample,
                              const struct vc_node_rows *part,
                              const struct vc_ranked_column *column, size_t width)
{
	const uint32_t *rows = sample->rows + part->first;
	const uint8_t *ranks = column->narrow;
	const bool few = column->count < 64;
	uint32_t *tally = scratch->tally;
	struct vc_rank_bin *bin = scratch->bins;
	double *sums = scratch->sums;
	uint64_t seen[(VC_NARROW_MAX + 1) / 64] = {0}, low = 0;

	for (size_t r = 0, i = 0; r < width; r++)
		for (const size_t end = part->runs[r].end; i < end; i++) {
			const size_t rank = ranks[rows[i]];

			tally[rank * width + r]++;
			if (few)
				low |= UINT64_C(1) << rank;
			else
				seen[rank / 64] |= UINT64_C(1) << rank % 64;
		}
	seen[0] |= low;
	for (size_t i = 0; sample->y && i < part->count; i++)
		scratch->tally_y[ranks[rows[i]]] += sample->y[rows[i]] - part->mean;
	for (uint32_t word = 0; word <= column->count / 64; word++)
		for (uint64_t bits = seen[word]; bits; bits &= bits - 1) {
			const uint32_t rank = word * 64 + (uint32_t)__builtin_ctzll(bits);

			bin = add_counts(bin, &sums, part->runs, width, rank, tally + rank * width,
			                 false);
			memset(tally + rank * width, 0, width * sizeof *tally);
			if (width == 1) {
				sums[-1] = scratch->tally_y[rank];
				scratch->tally_y[rank] = 0;
			}
		}
	scratch->bin_count = (size_t)(bin - scratch->bins);
}

/* Keys tie by rank, so that the order of the rows does not matter. */
static int compare_bins(const void *a, const void *b)
{
	const struct vc_rank_bin *x = a, *y = b;

	if (x->key != y->key)
		return x->key < y->key ? -1 : 1;
	return (x->rank > y->rank) - (x->rank < y->rank);
}

static void sort_bins(struct vc_rank_bin *bins, size_t count)
{
	if (count > FEW_BINS) {
		qsort(bins, count, sizeof *bins, compare_bins);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		const struct vc_rank_bin bin = bins[i];
		size_t at = i;

		for (; at > 0 && compare_bins(&bins[at - 1], &bin) > 0; at--)
			bins[at] = bins[at - 1];
		bins[at] = bin;
	}
}

/* For any number of ranks, and for rows that have weights. */
static void bin_any(struct vc_split_scratch *scratch, const struct vc_tree_sample *sample,
                    const struct vc_node_rows *part, const struct vc_ranked_column *column)
{
	for (size_t r = 0, i = 0; r < part->width; r++)
		for (; i < part->runs[r].end; i++) {
			const uint32_t row = sample->rows[part->first + i],
			               rank = vc_rank_at(column, row);
			const double size = sample->weights ? sample->weights[row] : 1;

			if (!scratch->slots[rank]) {
				memset(add_bin(scratch, rank, part->width)->sums, 0,
				       part->width * sizeof *scratch->sums);
				scratch->slots[rank] = (uint32_t)scratch->bin_count;
			}
			struct vc_rank_bin *bin = &scratch->bins[scratch->slots[rank] - 1];

			bin->size += size;
			bin->sums[r] = sample->y ? vc_add_weighted(bin->sums[r],
			                                           sample->y[row] - part->mean,
			                                           sample->weights, row)
			                         : bin->sums[r] + size;
		}
	for (struct vc_rank_bin *bin = scratch->bins; bin < scratch->bins + scratch->bin_count;
	     bin++) {
		scratch->slots[bin->rank] = 0;
		bin->weight = sample->y ? bin->size : 0;
		for (size_t r = 0; !sample->y && r < part->width; r++)
			bin->weight += bin->sums[r] *= part->runs[r].weight;
	}
	if (column->ordered || scratch->bin_count <= ALL_SUBSETS_TO)
		sort_bins(scratch->bins, scratch->bin_count);
}

static inline void clear_side(struct left_side *side)
{
	side->size = side->weight = 0;
	for (size_t r = 0; r < side->width; r++)
		side->sums[r] = 0;
}

/* Move a bin to the left or back, and give the gain, or -1 if a side is too small. */
static inline double shift(struct left_side *side, const struct vc_rank_bin *bin, bool to_left)
{
	const struct vc_node_rows *part = side->part;
	const double sign = to_left ? 1 : -1, total = part->weight;
	const double left = side->weight += sign * bin->weight;
	const double spread = left * (total - left) * total;
	double square = 0;

	side->size += sign * bin->size;
	for (size_t r = 0; r < side->width; r++) {
		const double sum = side->sums[r] += sign * bin->sums[r];
		const double lean = sum * total - left * part->runs[r].total;

		square += lean * lean;
	}
	if (side->size < part->least || part->size - side->size < part->least || spread <= 0)
		return -1;
	return square / spread;
}

static inline void best_cut(struct vc_cart_split *best, struct left_side *side,
                            const struct vc_split_scratch *scratch, uint32_t column,
                            uint32_t missing_rank)
{
	const struct vc_rank_bin *bins = scratch->bins;
	const size_t holes = bins[scratch->bin_count - 1].rank == missing_rank;
	const size_t present = scratch->bin_count - holes;

	for (size_t way = 0; way <= holes; way++) {
		clear_side(side);
		if (way)
			shift(side, &bins[present], true);
		for (size_t b = 0; b + 1 + way < scratch->bin_count; b++) {
			const double gain = shift(side, &bins[b], true);

			if (gain > best->gain)
				*best = (struct vc_cart_split){
				        .gain = gain,
				        .column = column,
				        .last_left = bins[b].rank,
				        .first_right =
				                b + 1 < present ? bins[b + 1].rank : VC_MISSING,
				        .missing_left = way == 1,
				        .saw_missing = holes == 1};
		}
	}
}

/* Each step of a Gray code moves one level; the last level stays on the right. */
static double best_of_all_subsets(struct left_side *side, struct vc_split_scratch *scratch)
{
	unsigned subset = 0, best_subset = 0;
	double best = -1;

	clear_side(side);
	for (unsigned step = 1; step < 1U << (scratch->bin_count - 1); step++) {
		const int b = __builtin_ctz(step);

		subset ^= 1U << b;
		const double gain = shift(side, &scratch->bins[b], subset >> b & 1);

		if (gain > best)
			best = gain, best_subset = subset;
	}
	for (size_t b = 0; b < scratch->bin_count; b++)
		scratch->bins[b].left = best_subset >> b & 1;
	return best;
}

/* Sort the levels by their share of one run, and mark the best prefix if it beats `best`. */
static inline double best_prefix(struct left_side *side, struct vc_split_scratch *scratch,
                                 size_t run, double best)
{
	struct vc_rank_bin *bins = scratch->bins;
	size_t length = 0;

	for (size_t b = 0; b < scratch->bin_count; b++)
		bins[b].key = bins[b].weight > 0 ? bins[b].sums[run] / bins[b].weight : 0;
	sort_bins(bins, scratch->bin_count);
	clear_side(side);
	for (size_t b = 0; b + 1 < scratch->bin_count; b++) {
		const double gain = shift(side, &bins[b], true);

		if (gain > best)
			best = gain, length = b + 1;
	}
	for (size_t b = 0; length && b < scratch->bin_count; b++)
		bins[b].left = b < length;
	return best;
}

static double improve_by_flips(struct left_side *side, struct vc_split_scratch *scratch,
                               double best)
{
	double before = -1;

	clear_side(side);
	for (size_t b = 0; b < scratch->bin_count; b++)
		if (scratch->bins[b].left)
			shift(side, &scratch->bins[b], true);
	for (size_t pass = 0; pass < FLIP_PASSES && best > before; pass++) {
		before = best;
		for (struct vc_rank_bin *bin = scratch->bins;
		     bin < scratch->bins + scratch->bin_count; bin++) {
			const double gain = shift(side, bin, !bin->left);

			if (gain > best)
				best = gain, bin->left = !bin->left;
			else
				shift(side, bin, bin->left);
		}
	}
	return best;
}

static double best_subset(struct left_side side, struct vc_split_scratch *scratch)
{
	const size_t width = side.width, orders = vc_min_size(width, ORDERS_MAX);
	double best = -1;

	if (scratch->bin_count <= ALL_SUBSETS_TO)
		return best_of_all_subsets(&side, scratch);
	for (size_t order = 0; order < orders; order++)
		best = best_prefix(&side, scratch, order * width / orders, best);
	return improve_by_flips(&side, scratch, best);
}

static inline __attribute__((always_inline)) void
split_bins(struct vc_cart_split *best, const struct vc_tree_sample *sample,
           const struct vc_node_rows *part, uint32_t column, struct vc_split_scratch *scratch,
           size_t width)
{
	const struct vc_ranked_column *ranked = &sample->ranked[column];
	double few[2];
	struct left_side side = {
	        .part = part, .width = width, .sums = width <= 2 ? few : scratch->left};

	if (!ranked->narrow || sample->weights)
		bin_any(scratch, sample, part, ranked);
	else if (!part->counts)
		bin_narrow(scratch, sample, part, ranked, width);
	else
		bin_counted(scratch, sample, part, column, width);
	scratch->constant = scratch->bin_count < 2;
	if (scratch->constant)
		return;
	if (ranked->ordered) {
		best_cut(best, &side, scratch, column, ranked->count);
		return;
	}
	const bool any_size = !sample->limited && part->least == sample->least;
	const double gain = width <= 2 && any_size
	                            ? best_prefix(&side, scratch, 0, -1)
	                            : best_subset((struct left_side){.part = part,
	                                                             .width = width,
	                                                             .sums = scratch->left},
	                                          scratch);

	if (gain > best->gain)
		*best = (struct vc_cart_split){.gain = gain, .column = column};
}

int vc_split_binned(struct vc_cart_split *best, const struct vc_tree_sample *sample,
                    const struct vc_node_rows *part, uint32_t column,
                    struct vc_split_scratch *scratch, struct vc_err *err)
{
	if (!reserve_bins(scratch, vc_min_size(part->count, sample->ranked[column].count) + 1,
	                  part->width))
		return vc_fail_memory(err);
	if (part->width == 2)
		split_bins(best, sample, part, column, scratch, 2);
	else
		split_bins(best, sample, part, column, scratch, part->width);
	return 0;
}
