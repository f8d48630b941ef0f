#include "learn/svm/geometry.h"
#include "learn/kernel_class.h"
#include "numeric/moments.h"
#include "numeric/postings.h"
#include "numeric/vector.h"
#include <math.h>

/* The search for the least ball takes as many steps as the budget, in cells read, pays for. */
enum { BALL_BUDGET = 1 << 19, BALL_STEPS_MIN = 2, BALL_STEPS_MAX = 200 };
enum { BLOCK_CELLS = 1 << 17, LANES = 4 };

/* One pass over the rows, each compared with the row `pivot`. */
struct ball_sweep {
	const struct vc_rows *rows;
	struct vc_svm_geometry *geometry;
	size_t block; /* rows in one task */
	size_t pivot;
	double *scattered; /* the pivot's sparse part, made dense */
	double scattered_square;
	double *distance; /* squared, in the kernel's space */
};

static double dense_distance(const double *a, const double *b, size_t count)
{
	double sum[LANES] = {0};
	size_t j = 0;

	for (; j + LANES <= count; j += LANES)
		for (size_t k = 0; k < LANES; k++)
			sum[k] += (a[j + k] - b[j + k]) * (a[j + k] - b[j + k]);
	for (; j < count; j++)
		sum[0] += (a[j] - b[j]) * (a[j] - b[j]);
	return sum[0] + sum[1] + sum[2] + sum[3];
}

static double sparse_square(const struct vc_rows *rows, size_t i)
{
	if (!rows->starts)
		return 0;
	const double *values = rows->values + rows->starts[i];

	return vc_vector_dot(values, values, rows->starts[i + 1] - rows->starts[i]);
}

static double from_product(const struct vc_kernel *kernel, double product)
{
	const double inner = kernel->gamma * product + kernel->coef0;

	if (kernel->kind == VC_KERNEL_LINEAR)
		return product;
	if (kernel->kind == VC_KERNEL_RBF)
		return 1;
	return kernel->kind == VC_KERNEL_POLY ? pow(inner, kernel->degree) : tanh(inner);
}

/* Leaves |x|^2 in `self`. */
static int square_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ball_sweep *sweep = context;
	const struct vc_rows *rows = sweep->rows;
	const size_t end = vc_min_size((index + 1) * sweep->block, rows->n);

	(void)worker, (void)err;
	for (size_t i = index * sweep->block; i < end; i++) {
		const double *x = rows->x + i * rows->dense;

		sweep->geometry->self[i] =
		        vc_vector_dot(x, x, rows->dense) + sparse_square(rows, i);
	}
	return 0;
}

/* From the sparse parts' product, unless they are so alike that it would leave few digits. */
static double sparse_distance(const struct ball_sweep *sweep, size_t i, double product)
{
	const double squares = sparse_square(sweep->rows, i) + sweep->scattered_square;

	if (squares - 2 * product >= 1e-3 * squares)
		return squares - 2 * product;
	return vc_sparse_compare(true, sweep->rows, i, sweep->rows, sweep->pivot);
}

static double distance_to_pivot(const struct ball_sweep *sweep, size_t i)
{
	const struct vc_rows *rows = sweep->rows;
	const struct vc_kernel *kernel = &sweep->geometry->kernel;
	const double *x = rows->x + i * rows->dense, *z = rows->x + sweep->pivot * rows->dense;
	const double *self = sweep->geometry->self;
	double product = 0;

	if (rows->starts)
		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
			product += rows->values[p] * sweep->scattered[rows->keys[p]];
	if (kernel->kind == VC_KERNEL_POLY)
		return self[i] + self[sweep->pivot] -
		       2 * from_product(kernel, product + vc_vector_dot(x, z, rows->dense));
	const double apart = dense_distance(x, z, rows->dense) + sparse_distance(sweep, i, product);

	return kernel->kind == VC_KERNEL_RBF ? -2 * expm1(-kernel->gamma * apart) : apart;
}

static int distance_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ball_sweep *sweep = context;
	const size_t end = vc_min_size((index + 1) * sweep->block, sweep->rows->n);

	(void)worker, (void)err;
	for (size_t i = index * sweep->block; i < end; i++)
		sweep->distance[i] = distance_to_pivot(sweep, i);
	return 0;
}

static size_t block_count(const struct ball_sweep *sweep)
{
	return (sweep->rows->n + sweep->block - 1) / sweep->block;
}

static void scatter_pivot(struct ball_sweep *sweep, double factor)
{
	const struct vc_rows *rows = sweep->rows;

	if (rows->starts)
		for (size_t p = rows->starts[sweep->pivot]; p < rows->starts[sweep->pivot + 1]; p++)
			sweep->scattered[rows->keys[p]] = factor * rows->values[p];
}

static int measure_distances(struct ball_sweep *sweep, const struct vc_run *run, struct vc_err *err)
{
	sweep->scattered_square = sparse_square(sweep->rows, sweep->pivot);
	scatter_pivot(sweep, 1);
	const int result = vc_parallel(run, block_count(sweep), distance_block, sweep, err);

	scatter_pivot(sweep, 0);
	return result;
}

/* The centre is a mixture of rows, which starts as row 0 and moves towards the farthest row (the
 * method of Frank and Wolfe). The mixture's variance is a lower bound on the least radius squared,
 * and each step is the one that raises it most. */
static int enclose(struct ball_sweep *sweep, size_t steps, const struct vc_run *run,
                   struct vc_err *err)
{
	struct vc_svm_geometry *geometry = sweep->geometry;
	double *from_centre, variance = 0, share = 1, least = geometry->largest;

	if (!VC_TAKE(&geometry->arena, from_centre, sweep->rows->n) ||
	    !VC_TAKE(&geometry->arena, sweep->distance, sweep->rows->n) ||
	    !VC_TAKE(&geometry->arena, sweep->scattered, sweep->rows->sparse))
		return vc_fail_memory(err);
	for (size_t step = 0; step <= steps; step++) {
		const double moved = share * (1 - share) * from_centre[sweep->pivot];

		if (measure_distances(sweep, run, err) < 0)
			return -1;
		variance = (1 - share) * variance + moved;
		for (size_t i = 0; i < sweep->rows->n; i++)
			from_centre[i] =
			        (1 - share) * from_centre[i] + share * sweep->distance[i] - moved;
		for (size_t i = 0; i < sweep->rows->n; i++)
			if (from_centre[i] > from_centre[sweep->pivot])
				sweep->pivot = i;
		const double farthest = from_centre[sweep->pivot];

		least = fmin(least, farthest);
		if (least <= variance * 1.002)
			break;
		share = (1 - variance / farthest) / 2;
	}
	geometry->radius = sqrt(fmax(least, 0));
	return 0;
}

static int measure_selves(struct ball_sweep *sweep, const struct vc_run *run, struct vc_err *err)
{
	struct vc_svm_geometry *geometry = sweep->geometry;
	struct vc_kernel upper = geometry->kernel;
	double square = 0;

	if (!VC_TAKE(&geometry->arena, geometry->self, sweep->rows->n))
		return vc_fail_memory(err);
	if (vc_parallel(run, block_count(sweep), square_block, sweep, err) < 0)
		return -1;
	for (size_t i = 0; i < sweep->rows->n; i++) {
		square = geometry->self[i] > square ? geometry->self[i] : square;
		geometry->self[i] = from_product(&geometry->kernel, geometry->self[i]);
	}
	upper.coef0 = fabs(upper.coef0);
	geometry->largest = from_product(&upper, square);
	/* Solvers add up many such values, so stay well short of the largest double. */
	if (!(square < 1e200 && geometry->largest < 1e200))
		return vc_fail(
		        err, VC_EDATA,
		        "the %s kernel overflows on values this large; scale the columns with "
		        "feature-code",
		        vc_kernel_names[upper.kind]);
	return 0;
}

int vc_svm_measure(struct vc_svm_geometry *geometry, const struct vc_kernel *kernel,
                   const struct vc_rows *rows, const struct vc_run *run, struct vc_err *err)
{
	/* A row costs about 16 cells' time besides its own cells. */
	const size_t row_cells =
	        16 + rows->dense + (rows->starts ? rows->starts[rows->n] / rows->n : 0);
	const size_t steps = vc_min_size(BALL_BUDGET / row_cells / rows->n, BALL_STEPS_MAX);
	struct ball_sweep sweep = {.rows = rows, .geometry = geometry};

	sweep.block = BLOCK_CELLS / row_cells + 1;
	*geometry = (struct vc_svm_geometry){.kernel = *kernel, .radius = NAN};
	if (measure_selves(&sweep, run, err) < 0)
		return -1;
	if (!vc_kernel_is_definite(kernel))
		return 0;
	/* Sparse rows surround the origin, so two steps would hardly improve on it as the centre.
	 */
	if (steps < BALL_STEPS_MIN && rows->dense == 0) {
		geometry->radius = sqrt(geometry->largest);
		return 0;
	}
	return enclose(&sweep, vc_max_size(steps, BALL_STEPS_MIN), run, err);
}

int vc_svm_spread(double **spread, const struct vc_rows *rows, const double *weights,
                  struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_sparse_view cells = {rows->n,    rows->sparse, rows->starts,
	                                     rows->keys, rows->values, weights};
	double n = 0;
	double *squares = VC_TAKE(arena, *spread, rows->dense + rows->sparse), *sums;

	if (!squares || !VC_TAKE(arena, sums, rows->dense))
		return vc_fail_memory(err);
	/* Measured from row 0, so that an offset in a column costs no digits. */
	for (size_t i = 0; i < rows->n; i++) {
		const double weight = weights ? weights[i] : 1;

		n += weight;
		for (size_t j = 0; j < rows->dense; j++) {
			const double apart = rows->x[i * rows->dense + j] - rows->x[j];

			sums[j] += weight * apart;
			squares[j] += weight * apart * apart;
		}
	}
	for (size_t j = 0; j < rows->dense; j++)
		(*spread)[j] = sqrt(fmax(squares[j] / n - sums[j] / n * (sums[j] / n), 0));
	return vc_sparse_moments(NULL, *spread + rows->dense, &cells, err);
}
