#include "learn/kernel_landmarks.h"
#include "base/rng.h"
#include "base/sort.h"
#include <math.h>

static int interleave_classes(struct vc_landmark_order *order, const struct vc_data *data,
                              struct vc_arena *scratch, struct vc_err *err)
{
	const size_t classes = vc_class_count(&data->target);
	double *sizes = vc_arena_take(scratch, classes, sizeof *sizes);
	double *dealt = vc_arena_take(scratch, classes, sizeof *dealt);
	double *turns = vc_arena_take(scratch, order->count, sizeof *turns);
	uint32_t *sorted = vc_arena_take(scratch, order->count, sizeof *sorted);

	if (scratch->failed)
		return vc_fail_memory(err);
	for (size_t k = 0; k < order->count; k++)
		sizes[data->labels[order->rows[k]]]++;
	for (size_t k = 0; k < order->count; k++) {
		const uint32_t label = data->labels[order->rows[k]];

		turns[k] = dealt[label]++ / sqrt(sizes[label]);
	}
	if (vc_sort_order(sorted, turns, order->count, err) < 0)
		return -1;
	for (size_t k = 0; k < order->count; k++)
		sorted[k] = order->rows[sorted[k]];
	for (size_t k = 0; k < order->count; k++)
		order->rows[k] = sorted[k];
	return 0;
}

int vc_order_landmarks(struct vc_landmark_order *order, const struct vc_rows *rows,
                       const struct vc_task *task, struct vc_arena *arena, struct vc_err *err)
{
	struct vc_rng rng = vc_rng_seed(task->seed, "landmarks");
	struct vc_arena scratch = {0};

	if (!VC_TAKE(arena, order->rows, rows->n))
		return vc_fail_memory(err);
	if (vc_rows_find_twins(order->rows, rows, err) < 0)
		return -1;
	order->count = 0;
	for (uint32_t i = 0; i < rows->n; i++)
		if (order->rows[i] == i)
			order->rows[order->count++] = i;
	vc_rng_shuffle(&rng, order->rows, order->count);
	const int result =
	        task->data->labels ? interleave_classes(order, task->data, &scratch, err) : 0;

	vc_arena_free(&scratch);
	return result;
}
