/* A term is the product of the two halves of a cell's bits, each offset by a key, as in NH (Black,
 * Halevi, Krawczyk, Krovetz and Rogaway 1999). Vector units do that at the speed of memory. */
#include "data/row_hashes.h"
#include "base/rng.h"
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 2048, LANES = 8 };

struct pass_job {
	const struct vc_data *data;
	uint64_t *hashes;
	double *sums; /* for each block, of each input */
};

static inline uint64_t term_of(uint64_t bits, uint64_t key)
{
	bits ^= key;
	return (uint64_t)(uint32_t)bits * (bits >> 32) + bits;
}

/* The reader gives every missing number the same bits. */
static inline uint64_t bits_of(double value)
{
	uint64_t bits;

	value += 0.0;
	memcpy(&bits, &value, sizeof bits);
	return bits;
}

/* `flip` is 0 to add and all ones to take away. */
static inline void add_terms(uint64_t *restrict hashes, const struct vc_column *column,
                             size_t place, size_t first, size_t end, uint64_t flip)
{
	const uint64_t key = vc_mix(place + 1);
	const double *restrict const values = column->values;
	const uint32_t *restrict const codes = column->codes;

	if (column->type == VC_TEXT) {
		for (size_t i = first; i < end; i++)
			hashes[i] += (term_of(codes[i] * (uint64_t)UINT32_MAX, key) ^ flip) - flip;
	} else if (column->type != VC_SPARSE) {
		for (size_t i = first; i < end; i++)
			hashes[i] += (term_of(bits_of(values[i]), key) ^ flip) - flip;
	} else {
		for (size_t i = first; i < end; i++) {
			uint64_t sum = 0;

			for (size_t p = column->starts[i]; p < column->starts[i + 1]; p++)
				sum += values[p] != 0
				               ? term_of(bits_of(values[p]), vc_mix(key + codes[p]))
				               : 0;
			hashes[i] += (sum ^ flip) - flip;
		}
	}
}

void vc_add_hash_terms(uint64_t *hashes, const struct vc_column *column, size_t place, size_t n,
                       int sign)
{
	add_terms(hashes, column, place, 0, n, sign < 0 ? UINT64_MAX : 0);
}

static double sum_of(const double *values, const double *weights, size_t first, size_t end)
{
	double lanes[LANES] = {0}, sum = 0;
	size_t i = first;

	for (; !weights && i + LANES <= end; i += LANES)
		for (size_t lane = 0; lane < LANES; lane++)
			lanes[lane] += values[i + lane];
	for (; i < end; i++)
		sum += values[i] * (weights ? weights[i] : 1);
	for (size_t lane = 0; lane < LANES; lane++)
		sum += lanes[lane];
	return sum;
}

static int pass_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct pass_job *const job = context;
	const struct vc_data *const data = job->data;
	const size_t first = index * BLOCK_ROWS, end = vc_min_size(first + BLOCK_ROWS, data->n);

	(void)worker, (void)err;
	for (size_t j = 0; j < data->d; j++) {
		add_terms(job->hashes, &data->x[j], j, first, end, 0);
		if (vc_is_ordered(&data->x[j]))
			job->sums[index * data->d + j] =
			        sum_of(data->x[j].values, data->weights, first, end);
	}
	return 0;
}

int vc_pass_over_inputs(struct vc_input_pass *pass, const struct vc_data *data,
                        struct vc_arena *arena, const struct vc_run *run, struct vc_err *err)
{
	const size_t blocks = (data->n + BLOCK_ROWS - 1) / BLOCK_ROWS;
	struct pass_job job = {.data = data};

	job.hashes = VC_TAKE(arena, pass->hashes, data->n);
	if (!job.hashes || !VC_TAKE(arena, pass->sums, data->d) ||
	    !VC_NEW(job.sums, blocks * data->d))
		return vc_fail_memory(err);
	const int result = vc_parallel(run, blocks, pass_block, &job, err);

	for (size_t block = 0; block < blocks; block++)
		for (size_t j = 0; j < data->d; j++)
			pass->sums[j] += job.sums[block * data->d + j];
	free(job.sums);
	return result;
}
