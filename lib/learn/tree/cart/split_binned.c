/* Splits of a text column, or of a column of few values, from the node's sums for each rank. */
#include "learn/tree/cart/split.h"
#include <stdlib.h>
#include <string.h>

/* With more than two classes no order of the levels is sure to hold the best subset. So all subsets
 * of a few levels are tried, and of more levels the orders by each of several classes. */
enum { ALL_SUBSETS_TO = 10, ORDERS_MAX = 32, FLIP_PASSES = 4 };
enum { LANES = 4, FEW_BINS = 24 };

/* The left side of a split that is being tried. */
struct side {
	const struct vc_patch *patch;
	size_t min_leaf, rows;
	double weight, *sums;
};

static bool reserve_bins(struct vc_bench *bench, size_t count, size_t width)
{
	bench->bin_count = 0;
	return VC_RESERVE(bench->bins, bench->bin_capacity, count) &&
	       VC_RESERVE(bench->sums, bench->sum_capacity, count * width);
}

static struct vc_bin *add_bin(struct vc_bench *bench, uint32_t rank, size_t width)
{
	struct vc_bin *bin = &bench->bins[bench->bin_count];

	*bin = (struct vc_bin){.rank = rank, .sums = bench->sums + bench->bin_count++ * width};
	return bin;
}

/* Move one rank's tallies into a bin, if it has any rows. */
static void drain_tally(struct vc_bench *bench, const struct vc_patch *patch, uint32_t rank)
{
	uint32_t *tally = bench->tally + rank * patch->width, rows = 0;
	double weight = 0;

	for (size_t r = 0; r < patch->width; r++)
		rows += tally[r];
	if (rows == 0)
		return;
	struct vc_bin *bin = add_bin(bench, rank, patch->width);

	for (size_t r = 0; r < patch->width; r++) {
		weight += bin->sums[r] = tally[r] * patch->runs[r].weight;
		tally[r] = 0;
	}
	bin->rows = rows;
	bin->weight = weight;
	if (bench->tally_y) {
		bin->sums[0] = bench->tally_y[rank];
		bench->tally_y[rank] = 0;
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

static void bin_narrow(struct vc_bench *bench, const struct vc_tree_sample *sample,
                       const struct vc_patch *patch, const struct vc_ranked_column *column)
{
	const uint32_t *rows = sample->rows + patch->first;
	const uint8_t *ranks = column->narrow;
	const size_t width = patch->width;
	uint64_t seen[(VC_NARROW_MAX + 1) / 64] = {0};

	for (size_t r = 0, start = 0; r < width; start = patch->runs[r++].end)
		tally_run(bench->tally + r, width, column, rows + start,
		          patch->runs[r].end - start);
	for (size_t i = 0; sample->y && i < patch->count; i++)
		bench->tally_y[ranks[rows[i]]] += sample->y[rows[i]] - patch->mean;
	if (patch->count > 2 * (size_t)column->count) {
		for (uint32_t rank = 0; rank < column->count + column->holed; rank++)
			drain_tally(bench, patch, rank);
		return;
	}
	for (size_t i = 0; i < patch->count; i++)
		seen[ranks[rows[i]] / 64] |= (uint64_t)1 << ranks[rows[i]] % 64;
	for (uint32_t word = 0; word <= column->count / 64; word++)
		for (uint64_t bits = seen[word]; bits; bits &= bits - 1)
			drain_tally(bench, patch, word * 64 + (uint32_t)__builtin_ctzll(bits));
}

/* Keys tie by rank, so that the order of the rows does not matter. */
static int compare_bins(const void *a, const void *b)
{
	const struct vc_bin *x = a, *y = b;

	if (x->key != y->key)
		return x->key < y->key ? -1 : 1;
	return (x->rank > y->rank) - (x->rank < y->rank);
}

static void sort_bins(struct vc_bin *bins, size_t count)
{
	if (count > FEW_BINS) {
		qsort(bins, count, sizeof *bins, compare_bins);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		const struct vc_bin bin = bins[i];
		size_t at = i;

		for (; at > 0 && compare_bins(&bins[at - 1], &bin) > 0; at--)
			bins[at] = bins[at - 1];
		bins[at] = bin;
	}
}

static void bin_wide(struct vc_bench *bench, const struct vc_tree_sample *sample,
                     const struct vc_patch *patch, const struct vc_ranked_column *column)
{
	for (size_t r = 0, i = 0; r < patch->width; r++)
		for (; i < patch->runs[r].end; i++) {
			const uint32_t row = sample->rows[patch->first + i],
			               rank = column->wide[row];

			if (!bench->slots[rank]) {
				double *sums = add_bin(bench, rank, patch->width)->sums;

				for (size_t other = 0; other < patch->width; other++)
					sums[other] = 0;
				bench->slots[rank] = (uint32_t)bench->bin_count;
			}
			struct vc_bin *bin = &bench->bins[bench->slots[rank] - 1];

			bin->rows++;
			bin->weight += patch->runs[r].weight;
			bin->sums[r] +=
			        sample->y ? sample->y[row] - patch->mean : patch->runs[r].weight;
		}
	for (size_t b = 0; b < bench->bin_count; b++)
		bench->slots[bench->bins[b].rank] = 0;
	if (bench->bin_count <= ALL_SUBSETS_TO)
		sort_bins(bench->bins, bench->bin_count);
}

static void clear_side(struct side *side)
{
	side->rows = 0;
	side->weight = 0;
	for (size_t r = 0; r < side->patch->width; r++)
		side->sums[r] = 0;
}

/* Move a bin to the left or back, and give the gain, or -1 if a side is too small. */
static inline double shift(struct side *side, const struct vc_bin *bin, bool to_left)
{
	const struct vc_patch *patch = side->patch;
	const double sign = to_left ? 1 : -1, total = patch->weight;
	const double left = side->weight += sign * bin->weight;
	const double spread = left * (total - left) * total;
	double square = 0;

	side->rows = to_left ? side->rows + bin->rows : side->rows - bin->rows;
	for (size_t r = 0; r < patch->width; r++) {
		const double sum = side->sums[r] += sign * bin->sums[r];
		const double lean = sum * total - left * patch->runs[r].total;

		square += lean * lean;
	}
	if (side->rows < side->min_leaf || patch->count - side->rows < side->min_leaf ||
	    spread <= 0)
		return -1;
	return square / spread;
}

static void best_cut(struct vc_split *best, struct side *side, const struct vc_bench *bench,
                     uint32_t column, uint32_t missing_rank)
{
	const struct vc_bin *bins = bench->bins;
	const size_t holes = bins[bench->bin_count - 1].rank == missing_rank;
	const size_t present = bench->bin_count - holes;

	for (size_t way = 0; way <= holes; way++) {
		clear_side(side);
		if (way)
			shift(side, &bins[present], true);
		for (size_t b = 0; b + 1 + way < bench->bin_count; b++) {
			const double gain = shift(side, &bins[b], true);

			if (gain > best->gain)
				*best = (struct vc_split){.gain = gain,
				                          .column = column,
				                          .last_left = bins[b].rank,
				                          .first_right = b + 1 < present
				                                                 ? bins[b + 1].rank
				                                                 : VC_MISSING,
				                          .left_rows = (uint32_t)side->rows,
				                          .missing_left = way == 1,
				                          .saw_missing = holes == 1};
		}
	}
}

/* Each step of a Gray code moves one level; the last level stays on the right. */
static double best_of_all_subsets(struct side *side, struct vc_bench *bench)
{
	unsigned subset = 0, best_subset = 0;
	double best = -1;

	clear_side(side);
	for (unsigned step = 1; step < 1U << (bench->bin_count - 1); step++) {
		const int b = __builtin_ctz(step);

		subset ^= 1U << b;
		const double gain = shift(side, &bench->bins[b], subset >> b & 1);

		if (gain > best)
			best = gain, best_subset = subset;
	}
	for (size_t b = 0; b < bench->bin_count; b++)
		bench->bins[b].left = best_subset >> b & 1;
	return best;
}

/* Sort the levels by their share of one run, and mark the best prefix if it beats `best`. */
static double best_prefix(struct side *side, struct vc_bench *bench, size_t run, double best)
{
	struct vc_bin *bins = bench->bins;
	size_t length = 0;

	for (size_t b = 0; b < bench->bin_count; b++)
		bins[b].key = bins[b].weight > 0 ? bins[b].sums[run] / bins[b].weight : 0;
	sort_bins(bins, bench->bin_count);
	clear_side(side);
	for (size_t b = 0; b + 1 < bench->bin_count; b++) {
		const double gain = shift(side, &bins[b], true);

		if (gain > best)
			best = gain, length = b + 1;
	}
	for (size_t b = 0; length && b < bench->bin_count; b++)
		bins[b].left = b < length;
	return best;
}

static double improve_by_flips(struct side *side, struct vc_bench *bench, double best)
{
	double before = -1;

	clear_side(side);
	for (size_t b = 0; b < bench->bin_count; b++)
		if (bench->bins[b].left)
			shift(side, &bench->bins[b], true);
	for (size_t pass = 0; pass < FLIP_PASSES && best > before; pass++) {
		before = best;
		for (struct vc_bin *bin = bench->bins; bin < bench->bins + bench->bin_count;
		     bin++) {
			const double gain = shift(side, bin, !bin->left);

			if (gain > best)
				best = gain, bin->left = !bin->left;
			else
				shift(side, bin, bin->left);
		}
	}
	return best;
}

static double best_subset(struct side *side, struct vc_bench *bench)
{
	const size_t width = side->patch->width, orders = vc_min_size(width, ORDERS_MAX);
	double best = -1;

	if (width <= 2 && side->min_leaf == 1)
		return best_prefix(side, bench, 0, best);
	if (bench->bin_count <= ALL_SUBSETS_TO)
		return best_of_all_subsets(side, bench);
	for (size_t order = 0; order < orders; order++)
		best = best_prefix(side, bench, order * width / orders, best);
	return improve_by_flips(side, bench, best);
}

int vc_split_binned(struct vc_split *best, const struct vc_tree_sample *sample,
                    const struct vc_patch *patch, uint32_t column, struct vc_bench *bench,
                    struct vc_err *err)
{
	const struct vc_ranked_column *ranked = &sample->ranked[column];
	struct side side = {.patch = patch, .min_leaf = sample->min_leaf, .sums = bench->left};

	if (!reserve_bins(bench, vc_min_size(patch->count, (size_t)ranked->count + 1),
	                  patch->width))
		return vc_fail_memory(err);
	if (ranked->narrow)
		bin_narrow(bench, sample, patch, ranked);
	else
		bin_wide(bench, sample, patch, ranked);
	if (bench->bin_count < 2)
		return 0;
	if (ranked->ordered) {
		best_cut(best, &side, bench, column, ranked->count);
		return 0;
	}
	const double gain = best_subset(&side, bench);

	if (gain > best->gain)
		*best = (struct vc_split){.gain = gain, .column = column};
	return 0;
}
