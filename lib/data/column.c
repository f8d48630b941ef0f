#include "data/column.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int pick_sparse(struct vc_column *out, const struct vc_column *column, const uint32_t *which,
                       size_t count, struct vc_arena *arena, struct vc_err *err)
{
	size_t *starts;
	uint32_t *codes;
	double *values, *unseen = NULL;

	if (!VC_TAKE(arena, starts, count + 1))
		return vc_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		starts[i + 1] = starts[i] + column->starts[which[i] + 1] - column->starts[which[i]];
	if (!VC_TAKE(arena, codes, starts[count]) || !VC_TAKE(arena, values, starts[count]))
		return vc_fail_memory(err);
	for (size_t i = 0; i < count; i++) {
		const size_t from = column->starts[which[i]], pairs = starts[i + 1] - starts[i];

		memcpy(codes + starts[i], column->codes + from, pairs * sizeof *codes);
		memcpy(values + starts[i], column->values + from, pairs * sizeof *values);
	}
	if (column->unseen && !VC_TAKE(arena, unseen, count))
		return vc_fail_memory(err);
	for (size_t i = 0; unseen && i < count; i++)
		unseen[i] = column->unseen[which[i]];
	out->unseen = unseen;
	out->starts = starts;
	out->codes = codes;
	out->values = values;
	return 0;
}

int vc_column_pick(struct vc_column *out, const struct vc_column *column, const uint32_t *which,
                   size_t count, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_column from = *column;
	uint32_t *codes;
	double *values;
	size_t missing = 0;

	*out = (struct vc_column){
	        .name = from.name, .type = from.type, .levels = from.levels, .format = from.format};
	if (from.type == VC_SPARSE)
		return pick_sparse(out, &from, which, count, arena, err);
	if (from.type == VC_TEXT) {
		if (!VC_TAKE(arena, codes, count))
			return vc_fail_memory(err);
		for (size_t i = 0; i < count; i++) {
			codes[i] = from.codes[which[i]];
			missing += codes[i] == VC_MISSING;
		}
		out->codes = codes;
	} else {
		if (!VC_TAKE(arena, values, count))
			return vc_fail_memory(err);
		for (size_t i = 0; i < count; i++) {
			values[i] = from.values[which[i]];
			missing += isnan(values[i]) != 0;
		}
		out->values = values;
	}
	out->missing = missing;
	return 0;
}

size_t vc_feature_count(const struct vc_column *columns, size_t d)
{
	size_t count = 0;

	for (size_t j = 0; j < d; j++)
		count += columns[j].type == VC_SPARSE ? columns[j].levels->count : 1;
	return count;
}

/* Transposes a few rows at a time, so that the lines being written stay in the cache. */
static void gather_dense(struct vc_rows *out, const struct vc_column *columns, size_t d,
                         size_t first)
{
	enum { TILE = 32 };

	for (size_t top = 0; top < out->n; top += TILE) {
		const size_t bottom = vc_min_size(top + TILE, out->n);
		double *x = out->x;

		for (size_t j = 0; j < d; j++) {
			if (!vc_is_ordered(&columns[j]))
				continue;
			for (size_t i = top; i < bottom; i++)
				x[i * out->dense] = columns[j].values[first + i];
			x++;
		}
	}
}

/* While it is filled, starts[i + 1] is the place of row i's next pair; so it ends up right. */
static void gather_sparse(struct vc_rows *out, const struct vc_column *columns, size_t d,
                          size_t first)
{
	uint32_t offset = 0;

	for (size_t j = 0; j < d; j++) {
		if (columns[j].type != VC_SPARSE)
			continue;
		for (size_t i = 0; i < out->n; i++)
			out->starts[i + 1] +=
			        columns[j].starts[first + i] - columns[j].starts[first];
	}
	for (size_t j = 0; j < d; j++) {
		const struct vc_column *column = &columns[j];

		if (column->type != VC_SPARSE)
			continue;
		for (size_t i = 0; i < out->n; i++) {
			const size_t end = column->starts[first + i + 1];
			size_t to = out->starts[i + 1];

			for (size_t p = column->starts[first + i]; p < end; p++, to++) {
				out->keys[to] = offset + column->codes[p];
				out->values[to] = column->values[p];
			}
			out->starts[i + 1] = to;
		}
		offset += (uint32_t)column->levels->count;
	}
}

int vc_rows_gather(struct vc_rows *out, const struct vc_column *columns, size_t d, size_t first,
                   size_t n, struct vc_err *err)
{
	size_t pairs = 0;

	*out = (struct vc_rows){.n = n};
	for (size_t j = 0; j < d; j++) {
		out->dense += vc_is_ordered(&columns[j]);
		if (columns[j].type == VC_SPARSE) {
			out->sparse += columns[j].levels->count;
			pairs += columns[j].starts[first + n] - columns[j].starts[first];
		}
	}
	if (out->sparse >= VC_UNSEEN)
		return vc_fail(err, VC_ELIMIT, "too many sparse keys");
	out->x = vc_alloc(n, out->dense * sizeof *out->x);
	if (!out->x || (out->sparse && (!VC_NEW(out->starts, n + 1) || !VC_NEW(out->keys, pairs) ||
	                                !VC_NEW(out->values, pairs)))) {
		vc_rows_free(out);
		return vc_fail_memory(err);
	}
	gather_dense(out, columns, d, first);
	if (out->sparse)
		gather_sparse(out, columns, d, first);
	return 0;
}
