#include "learn/svm/linear/design.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE = 31 };

/* The median of a sample of the column. Returns whether at least two thirds of the sample has it.
 */
static bool sample_column(double *median, const struct vc_rows *rows, size_t column)
{
	/* At most an eighth of the rows, since a wide table would spend its time here. */
	const size_t count = vc_min_size(vc_min_size(rows->n / 16 + 3, SAMPLE), rows->n);
	double sorted[SAMPLE] = {0};
	size_t equal = 0;

	for (size_t k = 0; k < count; k++) {
		const size_t row = (2 * k + 1) * rows->n / (2 * count);
		const double value = rows->x[row * rows->dense + column];
		size_t at = k;

		for (; at > 0 && sorted[at - 1] > value; at--)
			sorted[at] = sorted[at - 1];
		sorted[at] = value;
	}
	*median = sorted[count / 2];
	for (size_t k = 0; k < count; k++)
		equal += sorted[k] == *median;
	return 3 * equal >= 2 * count;
}

/* Columns that stay dense fill the places from the front, and thin ones those from the back. */
static void choose_shifts(struct vc_design *design, const struct vc_rows *rows)
{
	size_t full = 0, thin = rows->dense;

	for (uint32_t j = 0; j < rows->dense; j++) {
		double median;
		const size_t at = sample_column(&median, rows, j) ? --thin : full++;

		design->source[at] = j;
		design->shift[at] = median;
	}
	design->rows = (struct vc_rows){
	        .n = rows->n, .dense = full, .sparse = rows->dense - full + rows->sparse};
}

/* The sparse part of row i goes to place `at`, where there is room for all its cells. Returns its
 * end. */
static size_t move_thin(struct vc_design *design, const struct vc_rows *rows, size_t i, size_t at)
{
	const size_t full = design->rows.dense, thin = design->moved - full;
	const double *x = rows->x + i * rows->dense, *shift = design->shift + full;
	const uint32_t *source = design->source + full;
	uint32_t *keys = design->rows.keys;
	double *values = design->rows.values;
	const size_t start = at;

	for (uint32_t k = 0; k < thin; k++) {
		const double value = x[source[k]] - shift[k];

		keys[at] = k;
		values[at] = value;
		at += fabs(value) > 0;
	}
	for (size_t p = start; p < at; p++)
		if (fabs(values[p]) > design->reach[full + keys[p]])
			design->reach[full + keys[p]] = fabs(values[p]);
	if (rows->starts)
		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++, at++) {
			keys[at] = (uint32_t)thin + rows->keys[p];
			values[at] = rows->values[p];
		}
	return at;
}

static int move_rows(struct vc_design *design, const struct vc_rows *rows, struct vc_err *err)
{
	struct vc_rows *out = &design->rows;
	size_t key_room = 0, value_room = 0;

	if (!VC_NEW(out->x, rows->n * out->dense) ||
	    (out->sparse > 0 && !VC_NEW(out->starts, rows->n + 1)))
		return vc_fail_memory(err);
	for (size_t i = 0; i < rows->n; i++) {
		for (size_t j = 0; j < out->dense; j++) {
			const double value =
			        rows->x[i * rows->dense + design->source[j]] - design->shift[j];

			out->x[i * out->dense + j] = value;
			design->reach[j] =
			        fabs(value) > design->reach[j] ? fabs(value) : design->reach[j];
		}
		if (!out->starts)
			continue;
		const size_t need = out->starts[i] + vc_row_cells(rows, i);

		if (!VC_RESERVE(out->keys, key_room, need) ||
		    !VC_RESERVE(out->values, value_room, need))
			return vc_fail_memory(err);
		out->starts[i + 1] = move_thin(design, rows, i, out->starts[i]);
	}
	return 0;
}

/* A column that was made thin is absent from some row, so it has no offset. */
static int remove_offsets(struct vc_design *design, struct vc_err *err)
{
	struct vc_rows *rows = &design->rows;
	const double *given = rows->values;

	if (vc_offsets_find(&design->offsets, rows, &design->arena, err) < 0)
		return -1;
	if (design->borrowed && rows->starts && design->offsets.count > 0) {
		if (!VC_TAKE(&design->arena, rows->values, rows->starts[rows->n]))
			return vc_fail_memory(err);
		memcpy(rows->values, given, rows->starts[rows->n] * sizeof *given);
	}
	vc_offsets_subtract(rows, &design->offsets);
	return 0;
}

int vc_design_open(struct vc_design *design, const struct vc_rows *rows, struct vc_err *err)
{
	const struct vc_rows *out = &design->rows;

	*design = (struct vc_design){.rows = *rows, .borrowed = true, .moved = rows->dense};
	VC_TAKE(&design->arena, design->source, rows->dense);
	VC_TAKE(&design->arena, design->shift, rows->dense);
	VC_TAKE(&design->arena, design->reach, rows->dense);
	VC_TAKE(&design->arena, design->squares, rows->n);
	if (design->arena.failed)
		return vc_fail_memory(err);
	if (rows->dense > 0) {
		choose_shifts(design, rows);
		design->borrowed = false;
		if (move_rows(design, rows, err) < 0)
			return -1;
	}
	if (remove_offsets(design, err) < 0)
		return -1;
	for (size_t i = 0; i < out->n; i++) {
		const size_t count = vc_row_cells(out, i) - out->dense;

		if (out->dense > 0)
			design->squares[i] = vc_vector_dot(out->x + i * out->dense,
			                                   out->x + i * out->dense, out->dense);
		if (count > 0)
			design->squares[i] += vc_vector_dot(out->values + out->starts[i],
			                                    out->values + out->starts[i], count);
	}
	return 0;
}

void vc_design_close(struct vc_design *design)
{
	if (!design->borrowed)
		vc_rows_free(&design->rows);
	vc_arena_free(&design->arena);
}
