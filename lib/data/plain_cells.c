#include "data/plain_cells.h"
#include "base/mem.h"
#include "base/number.h"
#include <float.h>

enum { BLOCK_CELLS = 2048, EXACT_DIGITS = 15 };

struct plain_job {
	struct vc_plain_column *columns;
	size_t count, block;
	const struct vc_batch *batch;
};

/* Both sides of the division are exact, so the value has the bits that vc_parse_finite gives. */
static inline bool read_plain(double *out, struct vc_span cell, bool points)
{
	static const double signs[] = {1, -1};
	static const double tens[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
	                                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

	if (!cell.length)
		return false;
	const bool negative = *cell.text == '-';
	const char *const first = cell.text + negative, *const end = cell.text + cell.length;
	const char *at = first, *fraction = end;
	uint64_t digits = 0;

	for (; at < end && (unsigned char)(*at - '0') < 10; at++)
		digits = 10 * digits + (uint64_t)(*at - '0');
	if (at == first)
		return false;
	if (at < end && *at == '.' && points)
		for (fraction = ++at; at < end && (unsigned char)(*at - '0') < 10; at++)
			digits = 10 * digits + (uint64_t)(*at - '0');
	if (at < end || end - first > EXACT_DIGITS || FLT_EVAL_METHOD != 0)
		return points && vc_parse_finite(out, cell);
	*out = (double)(int64_t)digits / tens[end - fraction] * signs[negative];
	return true;
}

static int read_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct plain_job *job = context;
	const struct vc_batch *batch = job->batch;
	const size_t first = index * job->block, end = vc_min_size(first + job->block, batch->n);

	(void)worker, (void)err;
	for (struct vc_plain_column *column = job->columns; column < job->columns + job->count;
	     column++) {
		const struct vc_span *cells = batch->cells + column->index;
		size_t i = first;

		if (column->failed)
			continue;
		while (i < end &&
		       read_plain(&column->values[i], cells[i * batch->width], column->points))
			i++;
		if (i < end)
			column->failed = true;
	}
	return 0;
}

int vc_read_plain_cells(struct vc_plain_column *columns, size_t count, const struct vc_batch *batch,
                        const struct vc_run *run, struct vc_err *err)
{
	/* A multiple of eight rows, so that threads do not write to the same cache line. */
	struct plain_job job = {columns, count, (BLOCK_CELLS / batch->width / 8 + 1) * 8, batch};

	return count ? vc_parallel(run, (batch->n + job.block - 1) / job.block, read_block, &job,
	                           err)
	             : 0;
}
