/* A tree grows by splitting its best leaf, on histograms of a sample of the rows. Only the smaller
 * child is counted; the other's histogram is the rest of the parent's. The sample is drawn in
 * proportion to the gradients and weighted to stay unbiased (Ibragimov and Gusev 2019), so rows
 * that are already fitted cost almost nothing. The leaves' values then come from all the rows. */
#include "learn/tree/boost/boost_grow.h"
#include "learn/tree/boost/boost_leaves.h"
#include <math.h>
#include <string.h>

enum {
	SHARED_WORK = 8000, /* cells to count, below which threads cost more than they save */
	FEW_LANES = 4       /* a tree may test at least so many */
};

struct growing_leaf {
	struct vc_boost_split split;
	struct vc_grad_sum total, *histogram;
	size_t depth; /* its rows are in lists[depth % 2] */
	struct drawn_span {
		size_t first, count;
	} spans[VC_SHARDS_MAX];
};

struct vc_boost_grower {
	const struct vc_boost_rows *rows;
	const struct vc_boost_setting *setting;
	const struct vc_run *run;
	struct vc_boost_chunks chunks;
	size_t shards, most_leaves;
	struct vc_drawn_rows room, sample; /* the sample starts each tree with all the room */
	uint32_t *lists[2];
	struct vc_grad_sum *partial[VC_SHARDS_MAX]; /* a histogram for each shard but the first */
	struct growing_leaf *leaves;
	struct vc_totals *sums;     /* by chunk and leaf */
	struct vc_totals *fourfold; /* by shard, for vc_boost_loops.gather */
	struct vc_leaf_work work;
	double squares[VC_CHUNKS_MAX];
	struct vc_row_draw draw;
	struct vc_split_rules rules;
	/* The job in hand. */
	struct vc_boost_output *output;
	struct growing_leaf *left, *right, *counted;
	bool shared; /* threads take its shards */
	const uint8_t *tested;
	uint8_t passes[256];
};

struct vc_boost_chunks vc_boost_chunks_of(size_t n)
{
	const size_t blocks = (n + VC_LANE_BLOCK - 1) / VC_LANE_BLOCK;
	const size_t rows_each = (blocks + VC_CHUNKS_MAX - 1) / VC_CHUNKS_MAX * VC_LANE_BLOCK;

	return (struct vc_boost_chunks){n, rows_each, (n + rows_each - 1) / rows_each};
}

static size_t first_chunk(const struct vc_boost_grower *grower, size_t shard)
{
	return vc_first_chunk(&grower->chunks, shard, grower->shards);
}

static void set_rules(struct vc_boost_grower *grower)
{
	const struct vc_boost_rows *rows = grower->rows;
	const double scale = ldexp(1, 29 - ilogb(rows->total_weight)), one_row = rows->unit * scale;
	const double min_leaf = grower->setting->min_leaf;

	grower->draw.weight_scale = (float)scale;
	grower->rules =
	        (struct vc_split_rules){.rows = rows,
	                                .loops = vc_best_boost_loops(),
	                                .sample = &grower->sample,
	                                .least = (int32_t)fmin(ceil(min_leaf * one_row), 0x1p30),
	                                .one_row = (int32_t)ceil(one_row),
	                                .monotone = grower->setting->monotone};
	/* Each leaf needs a row, and its least weight. */
	grower->most_leaves = (size_t)fmin((double)vc_min_size(grower->setting->leaves, rows->n),
	                                   rows->total_weight / rows->unit / min_leaf + 1);
}

int vc_boost_grower_open(struct vc_boost_grower **out, const struct vc_boost_rows *rows,
                         const struct vc_boost_setting *setting, struct vc_curvature curvature,
                         const struct vc_run *run, struct vc_arena *arena, struct vc_err *err)
{
	const size_t bins = rows->bins + VC_SCAN_PADDING;
	struct vc_boost_grower *grower;
	struct vc_grad_sum *histograms;

	if (!VC_TAKE(arena, grower, 1))
		return vc_fail_memory(err);
	*grower = (struct vc_boost_grower){.rows = rows,
	                                   .setting = setting,
	                                   .run = run,
	                                   .chunks = vc_boost_chunks_of(rows->n),
	                                   .room.rows = rows,
	                                   .draw.curvature = curvature};
	grower->shards = vc_shard_count(&grower->chunks, run);
	VC_TAKE(arena, grower->room.lanes, rows->lane_count);
	set_rules(grower);
	VC_TAKE(arena, grower->room.drawn, rows->n);
	VC_TAKE(arena, grower->room.bytes, rows->lane_count * rows->stride);
	VC_TAKE(arena, grower->lists[0], rows->n);
	VC_TAKE(arena, grower->lists[1], rows->n);
	VC_TAKE(arena, grower->leaves, grower->most_leaves);
	VC_TAKE(arena, grower->sums, grower->chunks.count * grower->most_leaves);
	VC_TAKE(arena, grower->fourfold, grower->shards * 4 * grower->most_leaves);
	VC_TAKE(arena, histograms, (grower->most_leaves + grower->shards - 1) * bins);
	vc_leaf_work_take(&grower->work, grower->most_leaves, arena);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t l = 0; l < grower->most_leaves; l++)
		grower->leaves[l].histogram = histograms + l * bins;
	for (size_t s = 1; s < grower->shards; s++)
		grower->partial[s] = histograms + (grower->most_leaves + s - 1) * bins;
	*out = grower;
	return 0;
}

/* One row in about this many is drawn. The first tree sees all, and any in a tiny table nearly all.
 * A large table loses little by a thin sample, since the leaves' values come from every row. */
static double thinning_of(const struct vc_boost_grower *grower)
{
	const double total = grower->rows->total_weight;

	return grower->output->grown == 0 ? 1e-9 : fmax(fmin(total / 150, 2), cbrt(total) / 8);
}

/* Set the chances of the rows, half by gradient and half by hessian, and scales at which no sum can
 * overflow. False if there is nothing left to fit. */
static bool plan_sample(struct vc_boost_grower *grower)
{
	const double total = grower->rows->total_weight, thinning = thinning_of(grower);
	/* A drawn row counts for at most itself, or 2 thinning times the mean row. */
	const double scaled_total = 0x1p30 / (1 + 2 * thinning);
	struct vc_row_draw *draw = &grower->draw;
	double g = 0, h = 0;

	for (size_t c = 0; c < grower->chunks.count; c++) {
		g += grower->output->magnitudes[c].g;
		h += grower->output->magnitudes[c].h;
	}
	if (!(g > 1e-20 * total && h > 1e-20 * total))
		return false;
	g = vc_coarse(g, 4);
	h = vc_coarse(h, 4);
	draw->h_share = (float)(g / h);
	draw->rate = (float)(total / (2 * thinning * g));
	draw->g_scale = (float)(scaled_total / g);
	draw->h_scale = (float)(scaled_total / h);
	draw->salt = (uint32_t)vc_rng_next(&grower->output->rng);
	grower->rules.l2 = (float)fmin(
	        fmax(grower->setting->l2 * grower->rows->unit * draw->h_scale, 1), 0x1p50);
	grower->rules.cut_before = grower->output->cut_before;
	grower->rules.varied = !grower->setting->additive && grower->output->grown > 0;
	return true;
}

/* Trees that see different halves of the lanes make different mistakes, which average out. */
static void choose_lanes(struct vc_boost_grower *grower)
{
	const size_t all = grower->rows->lane_count;
	const size_t wanted = grower->rules.varied ? vc_max_size((all + 1) / 2, FEW_LANES) : all;
	size_t count = 0;

	grower->sample = grower->room;
	for (uint32_t j = 0; j < all; j++)
		if (vc_rng_below(&grower->output->rng, all - j) < wanted - count)
			grower->sample.lanes[count++] = j;
	grower->sample.lane_count = count;
}

/* An input's lanes are neighbours. */
static void keep_lanes_of(struct vc_drawn_rows *sample, uint32_t input)
{
	const struct vc_boost_lane *lanes = sample->rows->lanes;

	while (lanes[sample->lanes[sample->lane_count - 1]].input != input)
		sample->lane_count--;
	for (; lanes[sample->lanes[0]].input != input; sample->lane_count--) {
		sample->lanes++;
		sample->bytes += sample->rows->stride;
	}
}

/* Bins from *first up to the result belong to lanes in use, from the k-th on; k moves past them. */
static size_t next_run(const struct vc_boost_grower *grower, size_t *k, size_t *first)
{
	const struct vc_boost_lane *lane = &grower->rows->lanes[grower->sample.lanes[*k]];

	*first = lane->offset;
	while (++*k < grower->sample.lane_count &&
	       grower->sample.lanes[*k] == grower->sample.lanes[*k - 1] + 1)
		lane++;
	return lane->offset + lane->bins;
}

static void count_shard(const struct vc_boost_grower *grower, size_t shard)
{
	const struct growing_leaf *leaf = grower->counted;
	const struct drawn_span span = leaf->spans[shard];
	const bool apart = grower->shared && shard > 0;
	struct vc_grad_sum *histogram = apart ? grower->partial[shard] : leaf->histogram;

	for (size_t k = 0, first; (apart || shard == 0) && k < grower->sample.lane_count;) {
		const size_t end = next_run(grower, &k, &first);

		memset(histogram + first, 0, (end - first) * sizeof *histogram);
	}
	grower->rules.loops->count(histogram, &grower->sample,
	                           grower->lists[leaf->depth % 2] + span.first, span.count);
}

/* Add up the shards' counts, and take them from `rest`, unless that is NULL. */
static void settle_histograms(const struct vc_boost_grower *grower, struct vc_grad_sum *rest)
{
	const struct vc_boost_loops *loops = grower->rules.loops;
	struct vc_grad_sum *counted = grower->counted->histogram;

	for (size_t k = 0, first; k < grower->sample.lane_count;) {
		const size_t end = next_run(grower, &k, &first);

		for (size_t s = 1; grower->shared && s < grower->shards; s++)
			loops->add(counted + first, grower->partial[s] + first, end - first);
		if (rest)
			loops->subtract(rest + first, counted + first, end - first);
	}
}

static int each_shard(struct vc_boost_grower *grower, vc_task_fn *task, size_t work,
                      struct vc_err *err)
{
	const struct vc_run alone = {0};

	grower->shared = work >= SHARED_WORK + 2 * grower->rows->bins;
	return vc_parallel(grower->shared ? grower->run : &alone, grower->shards, task, grower,
	                   err);
}

/* Add the rows that are drawn from one block to a shard's. Returns their squared gradients. */
static double draw_block(const struct vc_boost_grower *grower, struct drawn_span *span,
                         size_t first, size_t n)
{
	const struct vc_boost_rows *rows = grower->rows;
	const struct vc_drawn_rows *sample = &grower->sample;
	const size_t at = span->first + span->count;
	double squares;
	const size_t count = grower->rules.loops->draw(sample->drawn + at, &squares, rows,
	                                               grower->output->g, first, n, &grower->draw);

	for (size_t k = 0; k < sample->lane_count; k++)
		grower->rules.loops->pick(sample->bytes + k * rows->stride + at,
		                          rows->bytes + sample->lanes[k] * rows->stride,
		                          sample->drawn + at, count);
	for (size_t i = at; i < at + count; i++)
		grower->lists[0][i] = (uint32_t)i;
	span->count += count;
	return squares;
}

static int draw_shard(void *context, size_t shard, size_t worker, struct vc_err *err)
{
	struct vc_boost_grower *grower = context;
	const struct vc_boost_chunks *chunks = &grower->chunks;
	struct drawn_span span = {vc_chunk_start(chunks, first_chunk(grower, shard)), 0};

	(void)worker;
	(void)err;
	for (size_t c = first_chunk(grower, shard); c < first_chunk(grower, shard + 1); c++) {
		const size_t end = vc_chunk_start(chunks, c + 1);
		double sum = 0;

		for (size_t i = vc_chunk_start(chunks, c); i < end; i += VC_LANE_BLOCK)
			sum += draw_block(grower, &span, i, vc_min_size(VC_LANE_BLOCK, end - i));
		grower->squares[c] = sum;
	}
	grower->leaves[0].spans[shard] = span;
	count_shard(grower, shard);
	return 0;
}

static bool may_split(const struct vc_boost_grower *grower, struct vc_grad_sum total, size_t depth)
{
	return depth < grower->setting->depth &&
	       total.weight >= 2 * (uint32_t)grower->rules.least &&
	       grower->output->step_count + 1 < grower->most_leaves;
}

static void find_split(struct vc_boost_grower *grower, struct growing_leaf *leaf)
{
	const uint64_t luck = vc_rng_next(&grower->output->rng);

	leaf->split.gain = 0;
	if (may_split(grower, leaf->total, leaf->depth))
		vc_boost_best_split(&leaf->split, &grower->rules, leaf->histogram, leaf->total,
		                    luck);
}

static int plant(struct vc_boost_grower *grower, struct vc_err *err)
{
	struct growing_leaf *root = grower->counted = grower->leaves;
	const struct vc_boost_lane *lane;
	double squares = 0;

	root->depth = 0;
	root->total = (struct vc_grad_sum){0};
	choose_lanes(grower);
	if (each_shard(grower, draw_shard, grower->rows->n * grower->sample.lane_count, err) < 0)
		return -1;
	settle_histograms(grower, NULL);
	lane = &grower->rows->lanes[grower->sample.lanes[0]];
	for (size_t b = 0; b < lane->bins; b++)
		root->total = vc_grad_sum_plus(root->total, root->histogram[lane->offset + b]);
	for (size_t c = 0; c < grower->chunks.count; c++)
		squares += grower->squares[c];
	grower->rules.squares = (float)(vc_coarse(squares, 4) / fmax(root->total.weight, 1));
	find_split(grower, root);
	/* In a balanced design no input may gain by itself, though two together would. The least
	 * imbalance gives every test some gain, so that the tree can start. */
	if (root->split.gain == 0 && !grower->setting->additive) {
		root->total.g++;
		find_split(grower, root);
	}
	if (grower->setting->additive && root->split.gain > 0)
		keep_lanes_of(&grower->sample, grower->rows->lanes[root->split.step.lane].input);
	return 0;
}

static int divide_shard(void *context, size_t shard, size_t worker, struct vc_err *err)
{
	const struct vc_boost_grower *grower = context;
	const struct drawn_span span = grower->left->spans[shard];
	const size_t depth = grower->left->depth;
	const size_t left = grower->rules.loops->divide(grower->lists[depth % 2] + span.first,
	                                                grower->lists[(depth - 1) % 2] + span.first,
	                                                span.count, grower->tested, grower->passes);

	(void)worker;
	(void)err;
	grower->left->spans[shard].count = left;
	grower->right->spans[shard] = (struct drawn_span){span.first + left, span.count - left};
	count_shard(grower, shard);
	return 0;
}

static int count_children(struct vc_boost_grower *grower, struct vc_err *err)
{
	struct growing_leaf *left = grower->left, *right = grower->right;
	const struct vc_lane_step *step = &left->split.step;
	const bool count_left = left->total.weight < right->total.weight;
	size_t drawn = 0;

	grower->counted = count_left ? left : right;
	if (count_left) { /* the parent's histogram goes to the larger child */
		struct vc_grad_sum *spare = right->histogram;

		right->histogram = left->histogram;
		left->histogram = spare;
	}
	for (size_t k = 0; k < grower->sample.lane_count; k++)
		if (grower->sample.lanes[k] == step->lane)
			grower->tested = grower->sample.bytes + k * grower->rows->stride;
	for (size_t b = 0; b < grower->rows->lanes[step->lane].bins; b++)
		grower->passes[b] = vc_step_passes(step, (uint8_t)b);
	for (size_t s = 0; s < grower->shards; s++)
		drawn += left->spans[s].count;
	const double share = (double)grower->counted->total.weight /
	                     ((double)left->total.weight + right->total.weight);

	if (each_shard(grower, divide_shard,
	               (size_t)((double)drawn * (2 + share * (double)grower->sample.lane_count)),
	               err) < 0)
		return -1;
	settle_histograms(grower, count_left ? right->histogram : left->histogram);
	return 0;
}

static int split_leaf(struct vc_boost_grower *grower, size_t index, struct vc_err *err)
{
	struct vc_boost_output *output = grower->output;
	struct growing_leaf *left = grower->left = &grower->leaves[index];
	struct growing_leaf *right = grower->right = &grower->leaves[output->step_count + 1];
	struct vc_lane_step *step = &output->steps[output->step_count++];

	*step = left->split.step;
	step->from = (uint16_t)index;
	if (output->cut_before && !step->text)
		output->cut_before[grower->rows->lanes[step->lane].offset + step->high] = true;
	right->total = vc_grad_sum_minus(left->total, left->split.left);
	left->total = left->split.left;
	right->depth = ++left->depth;
	if ((may_split(grower, left->total, left->depth) ||
	     may_split(grower, right->total, right->depth)) &&
	    count_children(grower, err) < 0)
		return -1;
	find_split(grower, left);
	find_split(grower, right);
	return 0;
}

static int choose_tests(struct vc_boost_grower *grower, struct vc_err *err)
{
	if (plant(grower, err) < 0)
		return -1;
	while (grower->output->step_count + 1 < grower->most_leaves) {
		size_t best = 0;

		for (size_t l = 1; l <= grower->output->step_count; l++)
			if (grower->leaves[l].split.gain > grower->leaves[best].split.gain)
				best = l;
		if (!(grower->leaves[best].split.gain > 0))
			break;
		if (split_leaf(grower, best, err) < 0)
			return -1;
	}
	return 0;
}

static int route_shard(void *context, size_t shard, size_t worker, struct vc_err *err)
{
	const struct vc_boost_grower *grower = context;
	const struct vc_boost_rows *rows = grower->rows;
	const struct vc_boost_output *output = grower->output;
	const size_t leaves = output->step_count + 1;
	struct vc_totals *fourfold = grower->fourfold + shard * 4 * grower->most_leaves;

	(void)worker;
	(void)err;
	for (size_t c = first_chunk(grower, shard); c < first_chunk(grower, shard + 1); c++) {
		const size_t end = vc_chunk_start(&grower->chunks, c + 1);
		struct vc_totals *sums = grower->sums + c * leaves;

		memset(fourfold, 0, 4 * leaves * sizeof *fourfold);
		memset(sums, 0, leaves * sizeof *sums);
		for (size_t i = vc_chunk_start(&grower->chunks, c); i < end; i += VC_LANE_BLOCK) {
			const size_t n = vc_min_size(VC_LANE_BLOCK, end - i);

			grower->rules.loops->lanes->sweep(output->leaves + i, output->steps,
			                                  output->step_count, rows->bytes + i,
			                                  rows->stride, n);
			grower->rules.loops->gather(fourfold, output->leaves + i, rows, output->g,
			                            i, n, grower->draw.curvature);
		}
		for (size_t k = 0; k < 4 * leaves; k++)
			vc_totals_add(&sums[k / 4], &fourfold[k]);
	}
	return 0;
}

int vc_boost_grow(struct vc_boost_grower *grower, struct vc_boost_output *output,
                  struct vc_err *err)
{
	grower->output = output;
	output->step_count = 0;
	if (grower->rows->lane_count > 0 && plan_sample(grower) && choose_tests(grower, err) < 0)
		return -1;
	const size_t leaves = output->step_count + 1;

	output->grown++;
	if (each_shard(grower, route_shard, 4 * grower->rows->n, err) < 0)
		return -1;
	for (size_t c = 1; c < grower->chunks.count; c++)
		for (size_t l = 0; l < leaves; l++)
			vc_totals_add(&grower->sums[l], &grower->sums[c * leaves + l]);
	if (!vc_boost_fill_leaves(output, grower->sums, &grower->work, grower->rows,
	                          grower->setting))
		return 0;
	return each_shard(grower, route_shard, 4 * grower->rows->n, err);
}
