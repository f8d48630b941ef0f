/* Gradient boosting (Friedman 2001): each round adds a tree fitted to the gradient of the loss, for
 * each output, with a shortened Newton step in each leaf. */
#include "learn/tree/boost/booster.h"
#include "model/ensemble/ensemble.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { BASE_BITS = 20 };

static void start_from_shares(struct vc_booster *booster, double *masses)
{
	const struct vc_boost_rows *rows = booster->rows;
	const size_t classes = vc_class_count(&rows->data->target);

	for (size_t i = 0; i < rows->n; i++)
		masses[rows->data->labels[i]] += rows->mass[i];
	for (size_t c = 0; c < classes; c++)
		masses[c] = log(fmax(masses[c] / rows->total_weight, 1e-10));
	for (size_t o = 0; o < booster->output_count; o++)
		booster->base[o] =
		        vc_coarse(classes == 2 ? masses[1] - masses[0] : masses[o], BASE_BITS);
	/* With more classes every output moves at once, so each takes a shorter step. */
	booster->curvature.curved = classes == 2 ? 1 : (float)classes / (float)(classes - 1);
	booster->unit = 1;
}

static void start_from_mean(struct vc_booster *booster)
{
	const struct vc_boost_rows *rows = booster->rows;
	const double *y = rows->data->y;
	double low = DBL_MAX, high = -DBL_MAX, sum = 0;

	for (size_t i = 0; i < rows->n; i++) {
		low = rows->weight[i] > 0 && y[i] < low ? y[i] : low;
		high = rows->weight[i] > 0 && y[i] > high ? y[i] : high;
	}
	const double unit = booster->unit = ldexp(1, ilogb(fmax(high / 2 - low / 2, 0x1p-960)));

	for (size_t i = 0; low < high && i < rows->n; i++)
		sum += rows->weight[i] > 0 ? rows->weight[i] * (y[i] / unit - low / unit) : 0;
	booster->base[0] =
	        low == high
	                ? low
	                : (low / unit + vc_coarse(sum / rows->total_weight, 2 * BASE_BITS - 10)) *
	                          unit;
	booster->curvature.flat = 1;
}

static void residuals(const struct vc_booster *booster, size_t first, size_t n)
{
	const double *y = booster->rows->data->y, scale = 1 / booster->unit;
	const float *weight = booster->rows->weight;

	for (size_t i = first; i < first + n; i++) {
		const double residual = (booster->scores[i] / 2 - y[i] / 2) * (2 * scale);

		/* Floats that small are slow, and mean nothing. */
		booster->g[i] = (float)(weight[i] > 0 && fabs(residual) > 1e-15 ? residual : 0);
	}
}

/* Add the last trees to the scores, and find the gradients for the next. */
static void update_block(const struct vc_booster *booster, size_t first, size_t n)
{
	const struct vc_boost_rows *rows = booster->rows;
	const uint32_t *labels = rows->data->labels;

	for (size_t o = 0; booster->rounds > 0 && o < booster->output_count; o++)
		booster->loops->lanes->add_values(booster->scores + o * rows->stride + first,
		                                  booster->outputs[o].leaves + first,
		                                  booster->outputs[o].values, n);
	if (!labels)
		residuals(booster, first, n);
	else if (booster->output_count == 1)
		booster->loops->logistic(booster->g + first, booster->scores + first,
		                         labels + first, n);
	else
		booster->loops->softmax(booster->g + first, booster->scores + first, labels + first,
		                        n, booster->output_count, rows->stride);
}

static int update_shard(void *context, size_t shard, size_t worker, struct vc_err *err)
{
	const struct vc_booster *booster = context;
	const struct vc_boost_chunks *chunks = &booster->chunks;
	const size_t block = booster->output_count > 1 ? 256 : VC_LANE_BLOCK; /* to stay in cache */

	(void)worker;
	(void)err;
	for (size_t c = vc_first_chunk(chunks, shard, booster->shards);
	     c < vc_first_chunk(chunks, shard + 1, booster->shards); c++) {
		const size_t end = vc_chunk_start(chunks, c + 1);

		for (size_t o = 0; o < booster->output_count; o++)
			booster->outputs[o].magnitudes[c] = (struct vc_totals){0};
		for (size_t i = vc_chunk_start(chunks, c); i < end; i += block) {
			const size_t n = vc_min_size(block, end - i);

			update_block(booster, i, n);
			for (size_t o = 0; o < booster->output_count; o++) {
				const struct vc_totals more = booster->loops->magnitude(
				        booster->outputs[o].g + i, booster->rows->mass + i, n,
				        booster->curvature);

				vc_totals_add(&booster->outputs[o].magnitudes[c], &more);
			}
		}
	}
	return 0;
}

static void open_output(struct vc_booster *booster, size_t o,
                        const struct vc_boost_setting *setting, struct vc_rng *rng)
{
	const struct vc_boost_rows *rows = booster->rows;
	struct vc_boost_output *output = &booster->outputs[o];
	const size_t leaves = vc_min_size(setting->leaves, rows->n);

	output->g = booster->g + o * rows->stride;
	output->rng.state = vc_rng_next(rng);
	VC_TAKE(&booster->arena, output->steps, leaves);
	VC_TAKE(&booster->arena, output->values, leaves);
	VC_TAKE(&booster->arena, output->weights, leaves);
	VC_TAKE(&booster->arena, output->leaves, rows->stride);
	if (setting->additive)
		VC_TAKE(&booster->arena, output->cut_before, rows->bins);
	for (size_t i = 0; i < rows->n; i++)
		booster->scores[o * rows->stride + i] = booster->base[o];
}

int vc_booster_open(struct vc_booster *booster, const struct vc_boost_rows *rows,
                    const struct vc_boost_setting *setting, uint64_t seed, const struct vc_run *run,
                    struct vc_err *err)
{
	static const struct vc_run alone = {0};
	const size_t classes = vc_class_count(&rows->data->target),
	             outputs = classes > 2 ? classes : 1;
	struct vc_rng rng = vc_rng_seed(seed, "boost");
	double *masses;

	*booster = (struct vc_booster){.rows = rows,
	                               .loops = vc_best_boost_loops(),
	                               .run = *run,
	                               .chunks = vc_boost_chunks_of(rows->n),
	                               .output_count = outputs,
	                               .grower_count =
	                                       outputs >= vc_workers(run) ? vc_workers(run) : 1};
	booster->shards = vc_shard_count(&booster->chunks, run);
	VC_TAKE(&booster->arena, masses, classes);
	VC_TAKE(&booster->arena, booster->base, outputs);
	VC_TAKE(&booster->arena, booster->scores, outputs * rows->stride);
	VC_TAKE(&booster->arena, booster->g, outputs * rows->stride);
	VC_TAKE(&booster->arena, booster->outputs, outputs);
	VC_TAKE(&booster->arena, booster->growers, booster->grower_count);
	if (booster->arena.failed)
		return vc_fail_memory(err);
	if (classes > 0)
		start_from_shares(booster, masses);
	else
		start_from_mean(booster);
	for (size_t o = 0; o < outputs; o++)
		open_output(booster, o, setting, &rng);
	for (size_t w = 0; w < booster->grower_count; w++)
		if (vc_boost_grower_open(&booster->growers[w], rows, setting, booster->curvature,
		                         booster->grower_count > 1 ? &alone : &booster->run,
		                         &booster->arena, err) < 0)
			return -1;
	return vc_parallel(run, booster->shards, update_shard, booster, err);
}

void vc_booster_close(struct vc_booster *booster)
{
	vc_arena_free(&booster->arena);
}

static int grow_output(void *context, size_t o, size_t worker, struct vc_err *err)
{
	const struct vc_booster *booster = context;
	struct vc_boost_output *output = &booster->outputs[o];

	if (vc_boost_grow(booster->growers[worker], output, err) < 0)
		return -1;
	for (size_t l = 0; l <= output->step_count; l++)
		output->values[l] *= booster->unit;
	vc_round_leaf_values(output->values, output->step_count + 1);
	return 0;
}

int vc_booster_advance(struct vc_booster *booster, struct vc_err *err)
{
	const struct vc_run alone = {0};

	if (vc_parallel(booster->grower_count > 1 ? &booster->run : &alone, booster->output_count,
	                grow_output, booster, err) < 0)
		return -1;
	booster->rounds++;
	return vc_parallel(&booster->run, booster->shards, update_shard, booster, err);
}

static int add_test(struct vc_tree_builder *builder, uint32_t node,
                    const struct vc_boost_lane *lane, const struct vc_lane_step *step,
                    struct vc_err *err)
{
	struct vc_node test = {.input = lane->input,
	                       .missing_left = vc_step_passes(step, VC_BYTE_MISSING)};

	if (!step->text)
		test.cut = step->high + 1U < lane->bins ? lane->cuts[step->high - 1] : DBL_MAX;
	for (size_t b = VC_BYTE_FIRST_LEVEL; step->text && b < lane->bins; b++)
		if (vc_step_passes(step, (uint8_t)b) &&
		    vc_builder_list(builder, lane->levels[b - VC_BYTE_FIRST_LEVEL], err) < 0)
			return -1;
	return vc_builder_split(builder, node, test, err);
}

int vc_booster_last_tree(struct vc_tree_builder *builder, const struct vc_booster *booster,
                         size_t o, struct vc_err *err)
{
	const struct vc_boost_output *output = &booster->outputs[o];
	/* Weights may add up to more rows than a node can record. */
	const double each =
	        fmin(1, VC_ROWS_MAX / (booster->rows->total_weight / booster->rows->unit));
	uint32_t node_of[VC_BOOST_LEAVES_MAX];

	if (vc_builder_start(builder, err) < 0)
		return -1;
	node_of[0] = 0;
	for (size_t s = 0; s < output->step_count; s++) {
		const struct vc_lane_step *step = &output->steps[s];

		if (add_test(builder, node_of[step->from], &booster->rows->lanes[step->lane], step,
		             err) < 0)
			return -1;
		node_of[step->from] = (uint32_t)builder->tree.count - 2;
		node_of[s + 1] = (uint32_t)builder->tree.count - 1;
	}
	for (size_t l = 0; l <= output->step_count; l++) {
		builder->tree.nodes[node_of[l]].value = output->values[l];
		builder->tree.nodes[node_of[l]].rows =
		        (uint32_t)fmax(output->weights[l] * each + 0.5, 1);
	}
	vc_sum_node_rows(&builder->tree);
	return 0;
}
