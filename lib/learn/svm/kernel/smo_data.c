#include "learn/svm/kernel/smo_data.h"
#include "numeric/moments.h"
#include <float.h>
#include <math.h>

/* Past these, sums of kernel values may overflow; and single precision keeps too few digits. */
#define LARGEST_SIZE 1e50
#define LARGEST_SINGLE_NORM 4096.0

enum { RARE_COST = 300 }; /* matching sparse keys cannot use vectors */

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

static bool single_will_do(const struct vc_kernel_points *points)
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
	if (measure_rows(data, err) < 0)
		return -1;
	if (vc_points_open(&data->points, &plan, &batch->kernel, batch->rows, arena, err) < 0)
		return -1;
	if (vc_rows_find_twins(data->twin, batch->rows, err) < 0)
		return -1;
	data->cost =
	        10 + vc_source_cells(&data->points) + (data->points.rare.sparse ? RARE_COST : 0);
	if (batch->kernel.kind != VC_KERNEL_RBF)
		return 0;
	if (vc_points_centre(&data->points, arena, err) < 0)
		return -1;
	if (single_will_do(&data->points))
		data->single = vc_simd_single();
	return 0;
}

static double target_size(const struct vc_svm_problem *problem)
{
	const double size = problem->regress ? vc_mean_deviation(problem->target, problem->n) : 0;

	return size > 0 ? size : 1;
}

double vc_smo_unit(const struct vc_svm_problem *problem)
{
	return fmin(target_size(problem), 1);
}

double vc_smo_tolerance(const struct vc_smo_data *data, const struct vc_svm_problem *problem)
{
	const double asked = data->batch->tolerance, size = target_size(problem);
	const double digits = problem->regress ? 16 * DBL_EPSILON * fabs(problem->target[0]) : 0;

	return fmax(fmax(asked * fmin(size, 1), fmin(asked, 1e-9) * size), digits);
}

const struct vc_simd_ops *vc_smo_first_ops(const struct vc_smo_data *data,
                                           const struct vc_svm_problem *problem)
{
	const double hard = VC_SMO_HARD_COST * vc_smo_unit(problem);

	for (size_t i = 0; i < problem->n; i++)
		if (!(problem->cost[i] > 1 / VC_SMO_HARD_COST && problem->cost[i] < hard))
			return data->exact;
	return data->single ? data->single : data->exact;
}
