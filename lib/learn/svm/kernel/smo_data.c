/* What the kernel solver learns about the rows before it meets any problem. */
#include "base/rng.h"
#include "learn/svm/kernel/smo.h"
#include <stdlib.h>
#include <string.h>

/* Past these, sums of kernel values may overflow; and single precision keeps too few digits. */
#define LARGEST_SIZE 1e50
#define LARGEST_SINGLE_NORM 4096.0

enum { RARE_COST = 300 }; /* matching sparse keys cannot use vectors */

static uint64_t hash_values(uint64_t hash, const double *values, size_t count)
{
	for (size_t k = 0; k < count; k++) {
		uint64_t bits;

		memcpy(&bits, &values[k], sizeof bits);
		hash = ((hash << 23 | hash >> 41) ^ bits) * 0x9e3779b97f4a7c15U;
	}
	return hash;
}

static uint64_t hash_list(uint64_t hash, const struct vc_rows *rows, size_t i)
{
	for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
		hash = hash_values(hash + rows->keys[p], &rows->values[p], 1);
	return hash;
}

static bool same_list(const struct vc_rows *rows, size_t i, size_t j)
{
	const size_t p = rows->starts[i], q = rows->starts[j], length = rows->starts[i + 1] - p;

	return length == rows->starts[j + 1] - q &&
	       memcmp(rows->keys + p, rows->keys + q, length * sizeof *rows->keys) == 0 &&
	       memcmp(rows->values + p, rows->values + q, length * sizeof *rows->values) == 0;
}

static bool same_point(const struct vc_points *points, size_t i, size_t j)
{
	const size_t full = points->common.dense;

	for (size_t k = 0; k < full; k++)
		if (points->common.x[i * full + k] != points->common.x[j * full + k])
			return false;
	return same_list(&points->common, i, j) && same_list(&points->rare, i, j);
}

static int find_twins(uint32_t *twin, const struct vc_points *points, struct vc_err *err)
{
	const struct vc_rows *common = &points->common;
	size_t slots = 2;
	uint32_t *table; /* 1 + a row, or 0 */

	while (slots < 3 * common->n)
		slots *= 2;
	if (!VC_NEW(table, slots))
		return vc_fail_memory(err);
	for (size_t i = 0; i < common->n; i++) {
		const uint64_t hash = hash_values(1, common->x + i * common->dense, common->dense);
		size_t slot =
		        vc_mix(hash_list(hash_list(hash, common, i), &points->rare, i)) % slots;

		while (table[slot] && !same_point(points, table[slot] - 1, i))
			slot = (slot + 1) & (slots - 1);
		if (!table[slot])
			table[slot] = (uint32_t)i + 1;
		twin[i] = table[slot] - 1;
	}
	free(table);
	return 0;
}

/* By Cauchy and Schwarz, size[i] size[j] bounds the absolute terms that make up K(i, j). */
static double size_of(const struct vc_kernel *kernel, const struct vc_rows *rows, size_t i)
{
	const struct vc_kernel linear = {.kind = VC_KERNEL_LINEAR};
	const double norm = vc_kernel_value(&linear, rows, i, rows, i);
	const double inner = fabs(kernel->gamma) * norm + fabs(kernel->coef0);

	if (kernel->kind == VC_KERNEL_LINEAR)
		return sqrt(norm);
	return sqrt(kernel->kind == VC_KERNEL_POLY ? pow(inner, kernel->degree) : 1 + inner);
}

static int measure_rows(struct vc_smo_data *data, struct vc_err *err)
{
	const struct vc_kernel *kernel = &data->batch->kernel;
	const struct vc_rows *rows = data->batch->rows;
	const bool radial = kernel->kind == VC_KERNEL_RBF;
	size_t longest = 0;

	for (size_t i = 0; i < rows->n; i++) {
		data->size[i] = radial ? 1 : size_of(kernel, rows, i);
		data->diagonal[i] = radial ? 1 : vc_kernel_value(kernel, rows, i, rows, i);
		if (!(data->size[i] <= LARGEST_SIZE))
			return vc_fail(err, VC_EDATA,
			               "the values of the %s kernel are too large to add up; "
			               "scale the columns with feature-code",
			               vc_kernel_names[kernel->kind]);
		if (data->size[i] > data->largest_size)
			data->largest_size = data->size[i];
		if (rows->sparse)
			longest = vc_max_size(longest, rows->starts[i + 1] - rows->starts[i]);
	}
	data->terms = rows->dense + 2 * longest;
	return 0;
}

static bool single_will_do(const struct vc_points *points)
{
	for (size_t i = 0; i < points->common.n; i++)
		if (!(points->scaled_norms[i] <= LARGEST_SINGLE_NORM))
			return false;
	return points->scale > 1e-15 && points->scale < 1e15;
}

int vc_smo_prepare(struct vc_smo_data *data, const struct vc_svm_batch *batch,
                   struct vc_arena *arena, struct vc_err *err)
{
	struct vc_feature_plan plan;

	*data = (struct vc_smo_data){.batch = batch, .exact = vc_simd_double()};
	VC_TAKE(arena, data->twin, batch->rows->n);
	VC_TAKE(arena, data->diagonal, batch->rows->n);
	VC_TAKE(arena, data->size, batch->rows->n);
	if (arena->failed)
		return vc_fail_memory(err);
	if (measure_rows(data, err) ||
	    vc_points_open(&data->points, &plan, &batch->kernel, batch->rows, arena, err) ||
	    find_twins(data->twin, &data->points, err))
		return -1;
	data->cost =
	        10 + vc_source_cells(&data->points) + (data->points.rare.sparse ? RARE_COST : 0);
	if (batch->kernel.kind != VC_KERNEL_RBF)
		return 0;
	if (vc_points_centre(&data->points, arena, err))
		return -1;
	if (single_will_do(&data->points))
		data->single = vc_simd_single();
	return 0;
}
