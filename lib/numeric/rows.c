#include "numeric/rows.h"
#include "base/mem.h"
#include "base/rng.h"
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

static uint64_t hash_cell(size_t feature, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof bits);
	bits = (bits ^ bits >> 32 ^ feature << 12) * 0x9e3779b97f4a7c15U;
	return value == 0 ? 0 : bits ^ bits >> 29;
}

static uint64_t hash_row(const struct vc_rows *rows, size_t i)
{
	uint64_t hash = 0;

	for (size_t j = 0; j < rows->dense; j++)
		hash += hash_cell(j, rows->x[i * rows->dense + j]);
	if (rows->starts)
		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
			hash += hash_cell(rows->dense + rows->keys[p], rows->values[p]);
	return hash;
}

static size_t skip_zeros(const struct vc_rows *rows, size_t p, size_t end)
{
	while (p < end && rows->values[p] == 0)
		p++;
	return p;
}

static bool equal_rows(const struct vc_rows *rows, size_t a, size_t b)
{
	for (size_t j = 0; j < rows->dense; j++)
		if (rows->x[a * rows->dense + j] != rows->x[b * rows->dense + j])
			return false;
	if (!rows->starts)
		return true;
	const size_t p_end = rows->starts[a + 1], q_end = rows->starts[b + 1];

	for (size_t p = rows->starts[a], q = rows->starts[b];; p++, q++) {
		p = skip_zeros(rows, p, p_end);
		q = skip_zeros(rows, q, q_end);
		if (p == p_end || q == q_end)
			return p == p_end && q == q_end;
		if (rows->keys[p] != rows->keys[q] || rows->values[p] != rows->values[q])
			return false;
	}
}

int vc_rows_find_twins(uint32_t *twin, const struct vc_rows *rows, struct vc_err *err)
{
	size_t slots = 2;
	uint32_t *table; /* 1 + a row, or 0 */

	while (slots < 3 * rows->n)
		slots *= 2;
	if (!VC_NEW(table, slots))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < rows->n; i++) {
		size_t slot = vc_mix(hash_row(rows, i)) & (slots - 1);

		while (table[slot] && !equal_rows(rows, table[slot] - 1, i))
			slot = (slot + 1) & (slots - 1);
		if (!table[slot])
			table[slot] = i + 1;
		twin[i] = table[slot] - 1;
	}
	free(table);
	return 0;
}

void vc_rows_free(struct vc_rows *rows)
{
	free(rows->x);
	free(rows->starts);
	free(rows->keys);
	free(rows->values);
	*rows = (struct vc_rows){0};
}
