#include "numeric/rows.h"
#include "base/mem.h"
#include <stdlib.h>
#include <string.h>

static bool pick_sparse(struct vc_rows *out, const struct vc_rows *rows, const uint32_t *which)
{
	if (!VC_NEW(out->starts, out->n + 1))
		return false;
	for (size_t i = 0; i < out->n; i++)
		out->starts[i + 1] =
		        out->starts[i] + rows->starts[which[i] + 1] - rows->starts[which[i]];
	if (!VC_NEW(out->keys, out->starts[out->n]) || !VC_NEW(out->values, out->starts[out->n]))
		return false;
	for (size_t i = 0; i < out->n; i++) {
		const size_t from = rows->starts[which[i]], to = out->starts[i];

		for (size_t p = 0; p < out->starts[i + 1] - to; p++) {
			out->keys[to + p] = rows->keys[from + p];
			out->values[to + p] = rows->values[from + p];
		}
	}
	return true;
}

int vc_rows_pick(struct vc_rows *out, const struct vc_rows *rows, const uint32_t *which,
                 size_t count, struct vc_err *err)
{
	const size_t size = rows->dense * sizeof *rows->x;

	*out = (struct vc_rows){.n = count,
	                        .dense = rows->dense,
	                        .sparse = rows->sparse,
	                        .x = vc_alloc(count, size)};
	if (!out->x || (rows->starts && !pick_sparse(out, rows, which))) {
		vc_rows_free(out);
		return vc_fail_memory(err);
	}
	for (size_t i = 0; size > 0 && i < count; i++)
		memcpy(out->x + i * rows->dense, rows->x + which[i] * rows->dense, size);
	return 0;
}

double vc_rows_dot(const struct vc_rows *rows, size_t i, const double *w)
{
	double sum = 0;

	for (size_t j = 0; j < rows->dense; j++)
		sum += rows->x[i * rows->dense + j] * w[j];
	if (rows->starts)
		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
			sum += rows->values[p] * w[rows->dense + rows->keys[p]];
	return sum;
}

void vc_rows_free(struct vc_rows *rows)
{
	free(rows->x);
	free(rows->starts);
	free(rows->keys);
	free(rows->values);
	*rows = (struct vc_rows){0};
}
