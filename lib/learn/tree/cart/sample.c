#include "learn/tree/cart/sample.h"
#include "base/sort.h"
#include "learn/tree/cart/sorted_loops.h"
#include "learn/tree/finish.h"
#include "numeric/simd/level.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Each of these two is stable, from the order in `rows`. */
static int order_by_class(struct vc_tree_sample *sample, const struct vc_task *task,
                          struct vc_err *err)
{
	const struct vc_data *data = task->data;
	const size_t classes = vc_class_count(&data->target);
	double heaviest = 0;
	size_t *next;

	VC_TAKE(&sample->arena, sample->labels, data->n);
	VC_TAKE(&sample->arena, sample->class_weights, classes);
	VC_TAKE(&sample->arena, next, classes + 1);
	if (sample->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; i++)
		next[data->labels[i] + 1]++;
	for (size_t label = 0; label < classes; label++) {
		next[label + 1] += next[label];
		heaviest = fmax(heaviest, vc_class_weight(task, label));
	}
	for (size_t label = 0; label < classes; label++)
		sample->class_weights[label] = vc_class_weight(task, label) / heaviest;
	for (size_t at = 0; at < data->n; at++) {
		const uint32_t i = sample->rows[at];
		const size_t row = next[data->labels[i]]++;

		sample->origin[row] = i;
		sample->labels[row] = data->labels[i];
	}
	return 0;
}

static int order_by_value(struct vc_tree_sample *sample, struct vc_err *err)
{
	const struct vc_data *data = sample->data;
	double largest = 0;

	if (!VC_TAKE(&sample->arena, sample->y, data->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; i++)
		sample->y[i] = data->y[sample->rows[i]];
	if (vc_sort_order(sample->origin, sample->y, data->n, err) < 0)
		return -1;
	for (size_t i = 0; i < data->n; i++)
		sample->origin[i] = sample->rows[sample->origin[i]];
	for (size_t i = 0; i < data->n; i++)
		largest = fmax(largest, fabs(data->y[i]));
	frexp(largest, &sample->exponent);
	for (size_t i = 0; i < data->n; i++)
		sample->y[i] = ldexp(data->y[sample->origin[i]], -sample->exponent) + 0.0;
	return 0;
}

/* Extreme weights are scaled, so that their fourth powers stay in range. */
static int take_weights(struct vc_tree_sample *sample, struct vc_err *err)
{
	const struct vc_data *data = sample->data;
	const double heaviest = data->weights[sample->rows[data->n - 1]];
	const int exponent = abs(ilogb(heaviest)) > 60 ? ilogb(heaviest) : 0;

	if (!VC_TAKE(&sample->arena, sample->weights, data->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; i++) {
		sample->weights[i] =
		        fmax(ldexp(data->weights[sample->origin[i]], -exponent), DBL_MIN);
		sample->whole &=
		        heaviest < 0x1p20 && sample->weights[i] == floor(sample->weights[i]);
	}
	sample->least = ldexp(sample->least, -exponent);
	sample->lightest = fmax(ldexp(data->weights[sample->rows[0]], -exponent), DBL_MIN);
	return 0;
}

static int sort_column(struct vc_tree_sample *sample, size_t j, struct vc_err *err)
{
	const size_t n = sample->data->n;
	struct vc_sorted_cell *cells = sample->sorted[j] = vc_alloc(n, sizeof *cells);
	double *values = vc_alloc(n, sizeof *values), previous = NAN;
	uint32_t *order = vc_alloc(n, sizeof *order), rank = 0;
	int result = cells && values && order ? 0 : vc_fail_memory(err);

	for (size_t i = 0; result == 0 && i < n; i++)
		values[i] = sample->data->x[j].values[sample->origin[i]];
	if (result == 0)
		result = vc_sort_order(order, values, n, err);
	for (size_t i = 0; result == 0 && i < n; i++) {
		const double value = values[order[i]];

		rank += value != previous;
		cells[i] = (struct vc_sorted_cell){isnan(value) ? VC_MISSING : rank, order[i]};
		previous = isnan(value) ? previous : value;
	}
	sample->largest[j] = previous + 0.0;
	free(values);
	free(order);
	return result;
}

static int prepare_column(void *context, size_t j, size_t worker, struct vc_err *err)
{
	struct vc_tree_sample *sample = context;
	struct vc_ranked_column *ranked = &sample->ranked[j];

	(void)worker;
	if (vc_rank_column(ranked, &sample->data->x[j], sample->origin, sample->data->n, true,
	                   err) < 0)
		return -1;
	return ranked->narrow || ranked->wide ? 0 : sort_column(sample, j, err);
}

/* Only counts of rows can be subtracted without rounding. */
static void lay_out_histogram(struct vc_tree_sample *sample)
{
	for (uint32_t j = 0; sample->labels && !sample->weights && j < sample->data->d; j++) {
		if (sample->ranked[j].narrow) {
			sample->counted[sample->counted_count++] = j;
			sample->histogram_size +=
			        (sample->ranked[j].count + sample->ranked[j].holed) *
			        vc_class_count(&sample->data->target);
		}
		sample->count_starts[j + 1] = sample->histogram_size;
	}
}

int vc_tree_sample_open(struct vc_tree_sample *sample, const struct vc_task *task, size_t min_leaf,
                        struct vc_err *err)
{
	const struct vc_data *data = task->data;

	*sample = (struct vc_tree_sample){.data = data,
	                                  .least = (double)min_leaf,
	                                  .lightest = 1,
	                                  .whole = data->labels && !task->class_weights};
#if defined(__x86_64__)
	if (vc_simd_level() >= VC_SIMD_AVX2)
		sample->loops = &vc_sorted_loops_avx2;
#endif
	VC_TAKE(&sample->arena, sample->origin, data->n);
	VC_TAKE(&sample->arena, sample->rows, data->n);
	VC_TAKE(&sample->arena, sample->ranked, data->d);
	VC_TAKE(&sample->arena, sample->sorted, data->d);
	VC_TAKE(&sample->arena, sample->largest, data->d);
	VC_TAKE(&sample->arena, sample->counted, data->d);
	VC_TAKE(&sample->arena, sample->count_starts, data->d + 1);
	if (sample->arena.failed)
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < data->n; i++)
		sample->rows[i] = i;
	if (data->weights && vc_sort_order(sample->rows, data->weights, data->n, err) < 0)
		return -1;
	if ((data->labels ? order_by_class(sample, task, err) : order_by_value(sample, err)) < 0)
		return -1;
	if (data->weights && take_weights(sample, err) < 0)
		return -1;
	sample->limited = min_leaf > 1;
	if (!sample->limited) /* any row makes a leaf, however light */
		sample->least = sample->lightest / 2;
	for (uint32_t i = 0; data->weights && i < data->n; i++)
		sample->rows[i] = i;
	if (vc_parallel(task->run, data->d, prepare_column, sample, err) < 0)
		return -1;
	lay_out_histogram(sample);
	return 0;
}

void vc_tree_sample_drop_columns(struct vc_tree_sample *sample)
{
	for (size_t j = 0; sample->ranked && sample->sorted && j < sample->data->d; j++) {
		vc_ranked_column_free(&sample->ranked[j]);
		free(sample->sorted[j]);
		sample->sorted[j] = NULL;
	}
}

void vc_tree_sample_close(struct vc_tree_sample *sample)
{
	vc_tree_sample_drop_columns(sample);
	vc_arena_free(&sample->arena);
}
