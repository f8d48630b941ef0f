#include "learn/svm/thin_rows.h"
#include <string.h>

enum { BLOCK = 1024, SAMPLE = 63, ROWS_MIN = 4 * BLOCK };

struct thinning {
	struct vc_rows *rows;
	const struct vc_data *data;
	const uint32_t *columns;
};

static bool is_thin(const double *values, size_t n)
{
	size_t count = 0;

	for (size_t k = 0; k < SAMPLE; k++)
		count += values[k * (n / SAMPLE)] != 0;
	return 3 * count <= SAMPLE;
}

/* Leaves each row's number of keys in the start of the next. */
static int count_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct thinning *thinning = context;
	const struct vc_rows *rows = thinning->rows;
	const size_t first = index * BLOCK, count = vc_min_size(BLOCK, rows->n - first);
	double lengths[BLOCK] = {0};

	(void)worker, (void)err;
	for (size_t j = rows->dense; j < thinning->data->d; j++) {
		const double *values = thinning->data->x[thinning->columns[j]].values + first;

		for (size_t i = 0; i < count; i++)
			lengths[i] += values[i] != 0 ? 1.0 : 0.0;
	}
	for (size_t i = 0; i < count; i++)
		rows->starts[first + i + 1] = (size_t)lengths[i];
	return 0;
}

static int fill_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct thinning *thinning = context;
	const struct vc_rows rows = *thinning->rows;
	const size_t first = index * BLOCK, count = vc_min_size(BLOCK, rows.n - first);
	size_t ends[BLOCK];
	uint16_t found[BLOCK];

	(void)worker, (void)err;
	memcpy(ends, rows.starts + first, count * sizeof *ends);
	for (size_t j = 0; j < thinning->data->d; j++) {
		const double *values = thinning->data->x[thinning->columns[j]].values + first;
		size_t cells = 0;

		for (size_t i = 0; j < rows.dense && i < count; i++)
			rows.x[(first + i) * rows.dense + j] = values[i];
		for (size_t i = 0; j >= rows.dense && i < count; i++) {
			uint64_t bits;

			memcpy(&bits, &values[i], sizeof bits);
			found[cells] = (uint16_t)i;
			cells += bits << 1 != 0;
		}
		for (size_t k = 0; k < cells; k++) {
			const size_t at = ends[found[k]]++;

			rows.keys[at] = (uint32_t)(j - rows.dense);
			rows.values[at] = values[found[k]];
		}
	}
	return 0;
}

static int fill_rows(struct thinning *thinning, const struct vc_run *run, struct vc_err *err)
{
	struct vc_rows *rows = thinning->rows;
	const size_t blocks = (rows->n + BLOCK - 1) / BLOCK;

	if (!VC_NEW(rows->x, rows->n * rows->dense) || !VC_NEW(rows->starts, rows->n + 1))
		return vc_fail_memory(err);
	if (vc_parallel(run, blocks, count_block, thinning, err) < 0)
		return -1;
	for (size_t i = 0; i < rows->n; i++)
		rows->starts[i + 1] += rows->starts[i];
	if (!VC_NEW(rows->keys, rows->starts[rows->n]) ||
	    !VC_NEW(rows->values, rows->starts[rows->n]))
		return vc_fail_memory(err);
	return vc_parallel(run, blocks, fill_block, thinning, err);
}

int vc_gather_thin_rows(struct vc_rows *rows, uint32_t **columns, const struct vc_data *data,
                        struct vc_arena *arena, const struct vc_run *run, struct vc_err *err)
{
	struct vc_rows shape = {.n = data->n};
	uint32_t *order;
	bool worth = data->n >= ROWS_MIN;

	*columns = NULL;
	if (!VC_TAKE(arena, order, data->d))
		return vc_fail_memory(err);
	for (uint32_t j = 0; worth && j < data->d; j++) {
		worth = data->x[j].type != VC_SPARSE;
		if (worth)
			order[is_thin(data->x[j].values, data->n) ? data->d - ++shape.sparse
			                                          : shape.dense++] = j;
	}
	if (!worth || shape.sparse <= shape.dense)
		return vc_rows_gather(rows, data->x, data->d, 0, data->n, err);
	*rows = shape;
	*columns = order;
	return fill_rows(&(struct thinning){rows, data, order}, run, err);
}
