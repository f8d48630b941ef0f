#include "learn/tree/boost/boost_rows.h"
#include "base/number.h"
#include "base/rng.h"
#include "base/sort.h"
#include "learn/tree/bins.h"
#include "learn/tree/finish.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	WEIGHT_BITS = 22,      /* weights are scaled down to a total near 2^22, or the rows */
	RANKED_MOST = 1 << 16, /* rows that the cuts are taken from */
	LANES_MOST = 32,       /* for one input */
	CUTS_MOST = VC_LANE_CUTS - 1, /* a model may add one, between present and missing */
	ALL_BINS = 1 << 15,
	FEWEST_BINS = 16,
	TWINS_BITS = 22
};

double vc_coarse(double value, int bits)
{
	int exponent;
	const double fraction = frexp(value, &exponent);

	return ldexp(rint(ldexp(fraction, bits)), exponent - bits);
}

size_t vc_boost_bins(double rows, size_t inputs)
{
	return (size_t)fmin(fmax(fmax(rows / 32, ALL_BINS / (double)inputs), FEWEST_BINS),
	                    CUTS_MOST + 1);
}

/* What is found for one input before the lanes are laid out. */
struct lane_plan {
	size_t count; /* of cuts or levels */
	size_t first_lane, lane_count;
	bool holed;
	double *cuts;
	uint32_t *levels; /* heaviest first */
};

struct lane_job {
	struct vc_boost_rows *rows;
	struct lane_plan *plans;
	uint32_t *ranked; /* the rows that the cuts are taken from */
	double *ranked_weights;
	size_t ranked_count;
};

/* Give the rows that have weight 1 their own weights. */
static void scale_weights(struct vc_boost_rows *rows, const double *weights)
{
	double heaviest = 0, sum = 0, kept = 0;

	for (size_t i = 0; i < rows->n; i++) {
		heaviest = rows->weight[i] > 0 && weights[i] > heaviest ? weights[i] : heaviest;
		kept += rows->weight[i];
	}
	for (size_t i = 0; i < rows->n; i++)
		sum += rows->weight[i] > 0 ? weights[i] / heaviest : 0;
	/* Weights that average less than 1 are shares, not numbers of rows. */
	const double most_rows = fmax(heaviest, kept / sum);
	const double excess = most_rows * sum / fmax(kept, 1 << WEIGHT_BITS);

	rows->unit = excess > 1 ? ldexp(1, -ilogb(excess)) : 1;
	for (size_t i = 0; i < rows->n; i++)
		if (rows->weight[i] > 0)
			rows->weight[i] = (float)(weights[i] / heaviest * (most_rows * rows->unit));
}

/* Scaled to leave the total mass that of the weights. */
static void weigh_classes(struct vc_boost_rows *rows, const double *class_weights)
{
	const uint32_t *labels = rows->data->labels;
	double mass = 0;

	for (size_t i = 0; i < rows->n; i++)
		mass += rows->weight[i] * class_weights[labels[i]];
	for (size_t i = 0; i < rows->n; i++) {
		const float factor =
		        (float)vc_coarse(class_weights[labels[i]] * rows->total_weight / mass, 12);

		rows->mass[i] *= factor;
		rows->pull[i] *= factor;
	}
}

static void weigh_rows(struct vc_boost_rows *rows, const struct vc_task *task, const uint32_t *fold,
                       uint32_t out)
{
	rows->unit = 1;
	for (size_t i = 0; i < rows->n; i++)
		rows->weight[i] = fold && fold[i] == out ? 0.0F : 1.0F;
	if (task->data->weights)
		scale_weights(rows, task->data->weights);
	for (size_t i = 0; i < rows->n; i++) {
		rows->total_weight += rows->mass[i] = rows->weight[i];
		rows->pull[i] = rows->weight[i] > 0 ? 1.0F : 0.0F;
	}
	if (task->class_weights)
		weigh_classes(rows, task->class_weights);
}

/* Where the bins end among a column's distinct values. */
struct bin_ends {
	size_t count;
	size_t last[CUTS_MOST]; /* the index of a bin's last value */
	bool loose[CUTS_MOST];  /* it ends only because it is full */
};

/* Merge `count` rising values into about `most` bins of like weight. A value that outweighs a bin
 * gets its own, and the others share the rest. A bin also ends once it spans a good part of the
 * range, so that thin tails and gaps keep their detail. False if that makes too many. */
static bool merge_values(struct bin_ends *ends, const double *values, const double *weights,
                         size_t count, size_t most)
{
	const double parts = (double)most / 8;
	const double widest = values[count - 1] / parts - values[0] / parts;
	double light = 0, total = 0, filled = 0, start = values[0];
	size_t bins = most;

	for (size_t v = 0; v < count; v++)
		total += weights[v];
	const double heavy = count <= most ? 0 : total / (double)most;

	for (size_t v = 0; v < count; v++) {
		light += weights[v] > heavy ? 0 : weights[v];
		bins -= weights[v] > heavy;
	}
	ends->count = 0;
	for (size_t v = 0; v + 1 < count; v++) {
		const bool loose = weights[v] <= heavy && weights[v + 1] <= heavy &&
		                   values[v + 1] - start <= widest;

		filled += weights[v] > heavy ? 0 : weights[v];
		if (loose && filled * (double)bins < light)
			continue;
		if (ends->count == CUTS_MOST)
			return false;
		ends->loose[ends->count] = loose;
		ends->last[ends->count++] = v;
		bins -= filled > 0 && bins > 1;
		light -= filled;
		filled = 0;
		start = values[v + 1];
	}
	return true;
}

/* The number of fewest digits with low <= cut < high. */
static double roundest(const struct vc_column *column, double low, double high)
{
	const double middle = low / 2 + high / 2;

	if (low <= 0 && high > 0)
		return 0;
	for (int digits = 1; column->type == VC_NUMBER && digits < 8; digits++) {
		const double cut = vc_round_digits(middle, digits, VC_NEAREST);

		if (low <= cut && cut < high)
			return cut;
	}
	return vc_cut_between(column, low, high);
}

/* A loose cut may move up to the middle of either bin, to be a round number. Those read better, and
 * are where people put the thresholds that a table reflects. */
static void place_cuts(struct lane_plan *plan, const struct vc_column *column,
                       const struct vc_ranked_column *ranked, const double *weights, size_t most)
{
	struct bin_ends ends = {0};

	while (ranked->count > 0 &&
	       !merge_values(&ends, ranked->values, weights, ranked->count, most))
		most -= most / 16;
	for (size_t c = 0; c < ends.count; c++) {
		const size_t last = ends.last[c], first = c > 0 ? ends.last[c - 1] + 1 : 0;
		const size_t next_last = c + 1 < ends.count ? ends.last[c + 1] : ranked->count - 1;
		const size_t low = ends.loose[c] ? (first + last) / 2 : last;
		const size_t high = ends.loose[c] ? (last + 1 + next_last) / 2 : last + 1;

		plan->cuts[c] = (high > low + 1 ? roundest : vc_cut_between)(
		        column, ranked->values[low], ranked->values[high]);
	}
	plan->count = ends.count;
}

static int plan_cuts(struct lane_plan *plan, const struct lane_job *job,
                     const struct vc_column *column, struct vc_err *err)
{
	const struct vc_boost_rows *rows = job->rows;
	struct vc_ranked_column ranked = {0};
	double *weights = NULL;
	int result = vc_rank_column(&ranked, column, job->ranked, job->ranked_count, false, err);

	if (result == 0 && (!VC_NEW(weights, ranked.count + 1) ||
	                    !VC_NEW(plan->cuts, vc_min_size(ranked.count, VC_LANE_CUTS))))
		result = vc_fail_memory(err);
	if (result == 0) {
		for (size_t i = 0; i < job->ranked_count; i++)
			weights[vc_rank_at(&ranked, i)] += job->ranked_weights[i];
		place_cuts(plan, column, &ranked, weights,
		           vc_boost_bins(rows->total_weight, rows->data->d));
		for (size_t i = 0; column->missing > 0 && !plan->holed && i < rows->n; i++)
			plan->holed = rows->weight[i] > 0 && isnan(column->values[i]);
		plan->lane_count = plan->count > 0 || plan->holed;
	}
	free(weights);
	vc_ranked_column_free(&ranked);
	return result;
}

/* Levels are kept from the heaviest down. Past one lane, a level needs a few rows to be kept. */
static int plan_levels(struct lane_plan *plan, const struct vc_boost_rows *rows,
                       const struct vc_column *column, struct vc_err *err)
{
	const size_t count = column->levels->count;
	double *lack; /* minus the weight */

	if (!VC_NEW(plan->levels, count) || !VC_NEW(lack, count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < rows->n; i++) {
		if (column->codes[i] < count)
			lack[column->codes[i]] -= rows->weight[i];
		else
			plan->holed |= rows->weight[i] > 0;
	}
	const int result = vc_sort_order(plan->levels, lack, count, err);

	while (result == 0 &&
	       plan->count < vc_min_size(count, LANES_MOST * (size_t)VC_LANE_LEVELS) &&
	       -lack[plan->levels[plan->count]] >
	               (plan->count < VC_LANE_LEVELS ? 0 : 7 * rows->unit))
		plan->count++;
	plan->lane_count = (plan->count + VC_LANE_LEVELS - 1) / VC_LANE_LEVELS;
	free(lack);
	return result;
}

static int plan_input(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct lane_job *job = context;
	const struct vc_column *column = &job->rows->data->x[j];

	(void)worker;
	return vc_is_ordered(column) ? plan_cuts(&job->plans[j], job, column, err)
	                             : plan_levels(&job->plans[j], job->rows, column, err);
}

static void lay_out_lane(struct vc_boost_rows *rows, const struct lane_plan *plan, size_t j,
                         size_t part)
{
	struct vc_boost_lane *lane = &rows->lanes[plan->first_lane + part];
	const size_t first = part * VC_LANE_LEVELS;
	const size_t count = vc_min_size(plan->count - first, VC_LANE_LEVELS);

	*lane = (struct vc_boost_lane){.input = (uint32_t)j,
	                               .bins = (uint32_t)count + 2,
	                               .offset = rows->bins,
	                               .text = plan->levels != NULL,
	                               .holed = plan->holed};
	rows->bins += lane->bins;
	if (plan->cuts && VC_TAKE(&rows->arena, lane->cuts, count))
		memcpy(lane->cuts, plan->cuts, count * sizeof *lane->cuts);
	if (plan->levels && VC_TAKE(&rows->arena, lane->levels, count)) {
		memcpy(lane->levels, plan->levels + first, count * sizeof *lane->levels);
		qsort(lane->levels, count, sizeof *lane->levels, vc_compare_u32);
	}
}

static int lay_out(const struct lane_job *job, struct vc_err *err)
{
	struct vc_boost_rows *rows = job->rows;

	for (size_t j = 0; j < rows->data->d; j++) {
		job->plans[j].first_lane = rows->lane_count;
		rows->lane_count += job->plans[j].lane_count;
	}
	if (!VC_TAKE(&rows->arena, rows->lanes, rows->lane_count) ||
	    !VC_TAKE(&rows->arena, rows->bytes, rows->lane_count * rows->stride))
		return vc_fail_memory(err);
	for (size_t j = 0; j < rows->data->d; j++)
		for (size_t part = 0; part < job->plans[j].lane_count; part++)
			lay_out_lane(rows, &job->plans[j], j, part);
	return rows->arena.failed ? vc_fail_memory(err) : 0;
}

static int fill_lane(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_boost_rows *rows = context;
	const struct vc_boost_lane *lane = &rows->lanes[index];
	const struct vc_column *column = &rows->data->x[lane->input];
	uint8_t *bytes = rows->bytes + index * rows->stride, *by_level;

	(void)worker;
	if (!lane->text) {
		vc_lane_fill(bytes, column->values, rows->n, lane->cuts, lane->bins - 2);
		return 0;
	}
	if (!VC_NEW(by_level, column->levels->count))
		return vc_fail_memory(err);
	memset(by_level, VC_BYTE_OTHER, column->levels->count);
	for (size_t b = VC_BYTE_FIRST_LEVEL; b < lane->bins; b++)
		by_level[lane->levels[b - VC_BYTE_FIRST_LEVEL]] = (uint8_t)b;
	vc_lane_fill_text(bytes, column->codes, rows->n, by_level, column->levels->count);
	free(by_level);
	return 0;
}

static int key_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_boost_rows *rows = context;
	const size_t first = index * VC_LANE_BLOCK;
	const size_t n = vc_min_size(VC_LANE_BLOCK, rows->n - first);
	uint32_t *restrict key = rows->key + first;

	(void)worker;
	(void)err;
	for (size_t i = 0; rows->data->labels && i < n; i++)
		key[i] = rows->data->labels[first + i] << 8;
	for (size_t j = 0; j < rows->lane_count; j++) {
		const uint8_t *restrict bytes = rows->bytes + j * rows->stride + first;

		for (size_t i = 0; i < n; i++) {
			key[i] = (key[i] + bytes[i] + 1) * 0x9e3779b1U;
			key[i] ^= key[i] >> 15;
		}
	}
	return 0;
}

/* Rows are counted by some bits of their keys. Chance meetings are few to a slot, and do no harm:
 * any pull leaves the sample unbiased. */
static int pull_twins(struct vc_boost_rows *rows, struct vc_err *err)
{
	const int bits = (int)vc_min_size((size_t)ilogb(rows->total_weight + 1) + 2, TWINS_BITS);
	float *twins;

	if (!VC_NEW(twins, (size_t)1 << bits))
		return vc_fail_memory(err);
	for (size_t i = 0; i < rows->n; i++)
		twins[rows->key[i] >> (32 - bits)] += rows->weight[i];
	for (size_t i = 0; i < rows->n; i++) {
		const float count = twins[rows->key[i] >> (32 - bits)];

		rows->pull[i] *= count > 3 ? count / 3 : 1;
	}
	free(twins);
	return 0;
}

/* Choose the rows that the cuts are taken from: all with weight, or in a large table a sample. Rare
 * classes count for more, so that their rows do not drown in the bins of others. */
static void choose_ranked(struct lane_job *job, double *by_class)
{
	const struct vc_boost_rows *rows = job->rows;
	const uint32_t *labels = rows->data->labels;
	const size_t classes = vc_class_count(&rows->data->target);
	struct vc_rng rng = vc_rng_seed(0, "cuts");
	size_t kept = 0;

	for (size_t i = 0; i < rows->n; i++) {
		kept += rows->weight[i] > 0;
		by_class[labels ? labels[i] : 0] += rows->weight[i];
	}
	for (size_t c = 0; c < classes; c++)
		by_class[c] = vc_coarse(0.75 + 0.25 * rows->total_weight / (double)classes /
		                                        fmax(by_class[c], rows->unit),
		                        8);
	const double bar = kept > RANKED_MOST ? rows->total_weight / RANKED_MOST : 0;

	for (uint32_t i = 0; i < rows->n; i++) {
		const double weight = rows->weight[i] * (labels ? by_class[labels[i]] : 1);

		if (rows->weight[i] > 0 && weight > bar * vc_rng_uniform(&rng)) {
			job->ranked_weights[job->ranked_count] = fmax(weight, bar);
			job->ranked[job->ranked_count++] = i;
		}
	}
}

static int bin_inputs(struct lane_job *job, const struct vc_run *run, struct vc_err *err)
{
	struct vc_boost_rows *rows = job->rows;

	if (vc_parallel(run, rows->data->d, plan_input, job, err) < 0)
		return -1;
	if (lay_out(job, err) < 0)
		return -1;
	if (vc_parallel(run, rows->lane_count, fill_lane, rows, err) < 0)
		return -1;
	if (vc_parallel(run, (rows->n + VC_LANE_BLOCK - 1) / VC_LANE_BLOCK, key_block, rows, err) <
	    0)
		return -1;
	return pull_twins(rows, err);
}

int vc_boost_rows_open(struct vc_boost_rows *rows, const struct vc_task *task, const uint32_t *fold,
                       uint32_t out, const struct vc_run *run, struct vc_err *err)
{
	const struct vc_data *data = task->data;
	struct lane_job job = {.rows = rows};
	double *by_class;

	/* An odd number of cache lines, so that lanes do not all meet in one set of the cache. */
	*rows = (struct vc_boost_rows){
	        .data = data, .n = data->n, .stride = ((data->n + 63) / 64 | 1) * 64};
	VC_TAKE(&rows->arena, rows->weight, rows->stride);
	VC_TAKE(&rows->arena, rows->mass, rows->stride);
	VC_TAKE(&rows->arena, rows->key, rows->stride);
	VC_TAKE(&rows->arena, rows->pull, rows->stride);
	VC_TAKE(&rows->arena, job.plans, data->d);
	VC_TAKE(&rows->arena, job.ranked, data->n);
	VC_TAKE(&rows->arena, job.ranked_weights, data->n);
	VC_TAKE(&rows->arena, by_class, vc_class_count(&data->target) + 1);
	if (rows->arena.failed)
		return vc_fail_memory(err);
	weigh_rows(rows, task, fold, out);
	choose_ranked(&job, by_class);
	const int result = bin_inputs(&job, run, err);

	for (size_t j = 0; j < data->d; j++) {
		free(job.plans[j].cuts);
		free(job.plans[j].levels);
	}
	return result;
}

void vc_boost_rows_close(struct vc_boost_rows *rows)
{
	vc_arena_free(&rows->arena);
}
