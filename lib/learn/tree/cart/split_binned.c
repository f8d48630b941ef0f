/* Splits of a text column, or of a column of few values, from the node's sums for each rank. With
 * two classes or in regression the best subset of levels is a prefix of their order by mean (Fisher
 * 1958; Breiman, Friedman, Olshen and Stone 1984). */
#include "learn/tree/cart/split.h"
#include <stdlib.h>
#include <string.h>

/* With more than two classes no order of the levels is sure to hold the best subset. So all subsets
 * of a few levels are tried, and of more levels the orders by each of several classes. */
enum { ALL_SUBSETS_TO = 10, ORDERS_MAX = 32, FLIP_PASSES = 4 };
enum { LANES = 4, FEW_BINS = 24 };

/* The left side of a split that is being tried. */
struct left_side {
	const struct vc_node_rows *part;
	size_t min_leaf, rows;
	double weight, *sums;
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

/* Move one rank's tallies into a bin, if it has any rows. */
static void drain_tally(struct vc_split_scratch *scratch, const struct vc_node_rows *part,
                        uint32_t rank)
{
	uint32_t *tally = scratch->tally + rank * part->width, rows = 0;
	double weight = 0;

	for (size_t r = 0; r < part->width; r++)
		rows += tally[r];
	if (rows == 0)
		return;
	struct vc_rank_bin *bin = add_bin(scratch, rank, part->width);

	for (size_t r = 0; r < part->width; r++) {
		weight += bin->sums[r] = tally[r] * part->runs[r].weight;
		tally[r] = 0;
	}
	bin->rows = rows;
	bin->weight = weight;
	if (scratch->tally_y) {
		bin->sums[0] = scratch->tally_y[rank];
		scratch->tally_y[rank] = 0;
	}
}

/* A long run is counted in several lanes, so that rows of one rank need not wait for each other. */
static void tally_run(uint32_t *tally, size_t width, const struct vc_ranked_column *column,
                      const uint32_t *rows, size_t count)
{
	const uint8_t *ranks = column->narrow;
	const size_t bins = (size_t)column->count + 1;
	size_t i = 0;

	if (count >= 32 + 2 * bins) {
		uint32_t lanes[VC_NARROW_MAX + 1][LANES];

		memset(lanes, 0, bins * sizeof *lanes);
		for (; i + LANES <= count; i += LANES)
			for (size_t lane = 0; lane < LANES; lane++)
				lanes[ranks[rows[i + lane]]][lane]++;
		for (size_t rank = 0; rank < bins; rank++)
			for (size_t lane = 0; lane < LANES; lane++)
				tally[rank * width] += lanes[rank][lane];
	}
	for (; i < count; i++)
		tally[ranks[rows[i]] * width]++;
}

static void bin_narrow(struct vc_split_scratch *scratch, const struct vc_tree_sample *sample,
                       const struct vc_node_rows *part, const struct vc_ranked_column *column)
{
	const uint32_t *rows = sample->rows + part->first;
	const uint8_t *ranks = column->narrow;
	const size_t width = part->width;
	uint64_t seen[(VC_NARROW_MAX + 1) / 64] = {0};

	for (size_t r = 0, start = 0; r < width; start = part->runs[r++].end)
		tally_run(scratch->tally + r, width, column, rows + start,
		          part->runs[r].end - start);
	for (size_t i = 0; sample->y && i < part->count; i++)
		scratch->tally_y[ranks[rows[i]]] += sample->y[rows[i]] - part->mean;
	if (part->count > 2 * (size_t)column->count) {
		for (uint32_t rank = 0; rank < column->count + column->holed; rank++)
			drain_tally(scratch, part, rank);
		return;
	}
	for (size_t i = 0; i < part->count; i++)
		seen[ranks[rows[i]] / 64] |= (uint64_t)1 << ranks[rows[i]] % 64;
	for (uint32_t word = 0; word <= column->count / 64; word++)
		for (uint64_t bits = seen[word]; bits; bits &= bits - 1)
			drain_tally(scratch, part, word * 64 + (uint32_t)__builtin_ctzll(bits));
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

static void bin_wide(struct vc_split_scratch *scratch, const struct vc_tree_sample *sample,
                     const struct vc_node_rows *part, const struct vc_ranked_column *column)
{
	for (size_t r = 0, i = 0; r < part->width; r++)
		for (; i < part->runs[r].end; i++) {
			const uint32_t row = sample->rows[part->first + i],
			               rank = column->wide[row];

			if (!scratch->slots[rank]) {
				double *sums = add_bin(scratch, rank, part->width)->sums;

				for (size_t other = 0; other < part->width; other++)
					sums[other] = 0;
				scratch->slots[rank] = (uint32_t)scratch->bin_count;
			}
			struct vc_rank_bin *bin = &scratch->bins[scratch->slots[rank] - 1];

			bin->rows++;
			bin->weight += part->runs[r].weight;
			bin->sums[r] +=
			        sample->y ? sample->y[row] - part->mean : part->runs[r].weight;
		}
	for (size_t b = 0; b < scratch->bin_count; b++)
		scratch->slots[scratch->bins[b].rank] = 0;
	if (scratch->bin_count <= ALL_SUBSETS_TO)
		sort_bins(scratch->bins, scratch->bin_count);
}

static void clear_side(struct left_side *side)
{
	side->rows = 0;
	side->weight = 0;
	for (size_t r = 0; r < side->part->width; r++)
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

	side->rows = to_left ? side->rows + bin->rows : side->rows - bin->rows;
	for (size_t r = 0; r < part->width; r++) {
		const double sum = side->sums[r] += sign * bin->sums[r];
		const double lean = sum * total - left * part->runs[r].total;

		square += lean * lean;
	}
	if (side->rows < side->min_leaf || part->count - side->rows < side->min_leaf || spread <= 0)
		return -1;
	return square / spread;
}

static void best_cut(struct vc_cart_split *best, struct left_side *side,
                     const struct vc_split_scratch *scratch, uint32_t column, uint32_t missing_rank)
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
				        .left_rows = (uint32_t)side->rows,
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
static double best_prefix(struct left_side *side, struct vc_split_scratch *scratch, size_t run,
                          double best)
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

static double best_subset(struct left_side *side, struct vc_split_scratch *scratch)
{
	const size_t width = side->part->width, orders = vc_min_size(width, ORDERS_MAX);
	double best = -1;

	if (width <= 2 && side->min_leaf == 1)
		return best_prefix(side, scratch, 0, best);
	if (scratch->bin_count <= ALL_SUBSETS_TO)
		return best_of_all_subsets(side, scratch);
	for (size_t order = 0; order < orders; order++)
		best = best_prefix(side, scratch, order * width / orders, best);
	return improve_by_flips(side, scratch, best);
}

int vc_split_binned(struct vc_cart_split *best, const struct vc_tree_sample *sample,
                    const struct vc_node_rows *part, uint32_t column,
                    struct vc_split_scratch *scratch, struct vc_err *err)
{
	const struct vc_ranked_column *ranked = &sample->ranked[column];
	struct left_side side = {.part = part, .min_leaf = sample->min_leaf, .sums = scratch->left};

	if (!reserve_bins(scratch, vc_min_size(part->count, (size_t)ranked->count + 1),
	                  part->width))
		return vc_fail_memory(err);
	if (ranked->narrow)
		bin_narrow(scratch, sample, part, ranked);
	else
		bin_wide(scratch, sample, part, ranked);
	if (scratch->bin_count < 2)
		return 0;
	if (ranked->ordered) {
		best_cut(best, &side, scratch, column, ranked->count);
		return 0;
	}
	const double gain = best_subset(&side, scratch);

	if (gain > best->gain)
		*best = (struct vc_cart_split){.gain = gain, .column = column};
	return 0;
}
