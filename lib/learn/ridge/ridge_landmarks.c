/* The subset of regressors (Poggio and Girosi 1990): f is a sum over landmarks, fitted to all rows.
 * With k for a row's centred kernel values and L L' for the landmarks' own matrix, it is the primal
 * on the features L^-1 k. The products of k are summed a block of rows at a time. */
#include "learn/ridge/problem.h"
#include "numeric/cholesky.h"
#include "numeric/matrix.h"
#include <math.h>
#include <string.h>

enum { GROUP = 48, BLOCK = 16 * GROUP, STRIDE = BLOCK + 8, STRIPE = 96 };

/* This share of the products' diagonal outweighs their rounding, which L^-1 would magnify. */
#define DAMPING 1e-12

struct ridge_landmarks {
	struct vc_ridge_system system;
	struct vc_rows rows;
	struct vc_basis *basis;
	double *means;    /* of the kernel values; over the landmarks alone, until all are summed */
	double *inverse;  /* L^-1 */
	double *spare;    /* m x targets */
	double *products; /* side x side, and later room for an m x m matrix */

	/* A block's kernel values, roots and targets: by row, and the same transposed. */
	size_t side, first, count;
	double *by_row, *by_column;
};

/* The centred values of some rows, times their roots, into the columns of `z`. */
static int load_values(double *z, size_t stride, double *values,
                       const struct ridge_landmarks *landmarks, size_t first, size_t count,
                       struct vc_err *err)
{
	const size_t m = landmarks->system.m;

	if (vc_basis_values(values, landmarks->basis, &landmarks->rows, first, count, err) < 0)
		return -1;
	for (size_t j = 0; j < m; j++)
		for (size_t i = 0; i < count; i++)
			z[j * stride + i] = (values[i * m + j] - landmarks->means[j]) *
			                    vc_ridge_root(landmarks->system.problem, first + i);
	return 0;
}

static int load(const struct vc_ridge_system *self, double *z, void *spare, size_t first,
                size_t count, struct vc_err *err)
{
	for (size_t i = 0; i < count; i += GROUP)
		if (load_values(z + i, count, spare, (const struct ridge_landmarks *)self,
		                first + i, vc_min_size(GROUP, count - i), err) < 0)
			return -1;
	return 0;
}

/* Of one step on a triangular matrix. */
static double work_of_factor(size_t m)
{
	return pow((double)m, 3) / 3;
}

/* Leaves the landmarks' coefficients in place of the solution, as those go with z. */
static double store(const struct vc_ridge_system *self, struct vc_fit *fit,
                    const struct vc_ridge_solution *solution)
{
	const struct ridge_landmarks *const landmarks = (const struct ridge_landmarks *)self;
	const struct vc_ridge_problem *const problem = self->problem;
	const size_t m = self->m, targets = problem->targets, bytes = m * targets * sizeof(double);
	const double *const w = memcpy(landmarks->spare, solution->x, bytes);
	struct vc_meter_part part;

	vc_matrix_add_product(memset(solution->x, 0, bytes), targets, 1,
	                      vc_view_transposed(vc_view_of(landmarks->inverse, m, m, m)),
	                      vc_view_of(w, m, targets, targets));
	for (size_t t = 0; t < targets; t++) {
		struct vc_machine *const machine = &fit->model.machines[t];

		machine->bias = problem->target_means[t];
		for (uint32_t j = 0; j < m; j++) {
			machine->terms[j] = (struct vc_term){.vector = j,
			                                     .row = problem->landmarks.rows[j],
			                                     .coef = solution->x[j * targets + t]};
			machine->bias -= machine->terms[j].coef * landmarks->means[j];
		}
	}
	if (self->triangle)
		vc_cholesky_divide(landmarks->inverse, landmarks->products, m,
		                   vc_meter_part(&part, problem->meter, 2 * work_of_factor(m)));
	return vc_vector_dot(w, w, m * targets);
}

static int load_group(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_landmarks *const landmarks = context;
	const struct vc_ridge_problem *const problem = landmarks->system.problem;
	const size_t m = landmarks->system.m, side = landmarks->side,
	             first = landmarks->first + index * GROUP;
	const size_t count = vc_min_size(GROUP, landmarks->count - index * GROUP);
	double *const by_row = landmarks->by_row + index * GROUP * side;
	double *const z = landmarks->by_column + index * GROUP;

	(void)worker;
	if (load_values(z, STRIDE, by_row, landmarks, first, count, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++) {
		const double root = z[m * STRIDE + i] = vc_ridge_root(problem, first + i);

		for (size_t t = 0; t < problem->targets; t++)
			z[(m + 1 + t) * STRIDE + i] = root * vc_ridge_target(problem, t, first + i);
		for (size_t j = 0; j < side; j++)
			by_row[i * side + j] = z[j * STRIDE + i];
	}
	return 0;
}

static double work_of_row(const struct ridge_landmarks *landmarks)
{
	return (double)landmarks->side *
	       ((double)landmarks->side / 2 +
	        (double)(VC_RIDGE_VALUE_WORK + 2 * landmarks->rows.dense));
}

static int sum_products(struct ridge_landmarks *landmarks, struct vc_err *err)
{
	const struct vc_ridge_problem *const problem = landmarks->system.problem;
	const size_t side = landmarks->side;

	for (landmarks->first = 0; landmarks->first < problem->n; landmarks->first += BLOCK) {
		const size_t count = landmarks->count =
		        vc_min_size(BLOCK, problem->n - landmarks->first);

		if (vc_parallel(problem->task->run, (count + GROUP - 1) / GROUP, load_group,
		                landmarks, err) < 0)
			return -1;
		if (vc_matrix_add_lower(landmarks->products,
		                        vc_view_of(landmarks->by_column, side, count, STRIDE),
		                        vc_view_of(landmarks->by_row, count, side, side),
		                        problem->task->run, err) < 0)
			return -1;
		vc_meter_add(problem->meter, (double)count * work_of_row(landmarks));
	}
	return 0;
}

/* Some rows of L^-1 A, as far as the diagonal. The longest come first. */
static int multiply_left(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_landmarks *const landmarks = context;
	const size_t m = landmarks->system.m, end = m - index * STRIPE,
	             top = end - vc_min_size(STRIPE, end);

	(void)worker, (void)err;
	vc_matrix_add_product(landmarks->products + top * m, m, 1,
	                      vc_view_of(landmarks->inverse + top * m, end - top, end, m),
	                      vc_view_of(landmarks->system.a, end, end, m));
	vc_meter_add(landmarks->system.problem->meter,
	             (double)(end - top) * (double)end * (double)end);
	return 0;
}

/* The same of L^-1 A L^-T. */
static int multiply_right(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_landmarks *const landmarks = context;
	const size_t m = landmarks->system.m, end = m - index * STRIPE,
	             top = end - vc_min_size(STRIPE, end);

	(void)worker, (void)err;
	vc_matrix_add_product(landmarks->system.a + top * m, m, 1,
	                      vc_view_of(landmarks->products + top * m, end - top, end, m),
	                      vc_view_transposed(vc_view_of(landmarks->inverse, end, end, m)));
	vc_meter_add(landmarks->system.problem->meter,
	             (double)(end - top) * (double)end * (double)end);
	return 0;
}

/* Move the products to the true means, and from k to L^-1 k. */
static int form_system(struct ridge_landmarks *landmarks, struct vc_err *err)
{
	struct vc_ridge_system *const system = &landmarks->system;
	const struct vc_ridge_problem *const problem = system->problem;
	const size_t m = system->m, side = landmarks->side, bytes = m * m * sizeof(double);
	const struct vc_view inverse = vc_view_of(landmarks->inverse, m, m, m);
	double *const products = landmarks->products;
	const double *const sums = products + m * side;
	const size_t stripes = (m + STRIPE - 1) / STRIPE;

	for (size_t j = 0; j < m; j++) {
		landmarks->means[j] += sums[j] / problem->total;
		for (size_t k = 0; k <= j; k++)
			system->a[j * m + k] =
			        products[j * side + k] - sums[j] / problem->total * sums[k];
		system->a[j * m + j] += DAMPING * products[j * side + j];
	}
	vc_matrix_mirror(system->a, m);
	vc_matrix_add_product(
	        system->b, problem->targets, 1, inverse,
	        vc_view_transposed(vc_view_of(sums + side, problem->targets, m, side)));
	memset(products, 0, bytes);
	if (vc_parallel(problem->task->run, stripes, multiply_left, landmarks, err) < 0)
		return -1;
	memset(system->a, 0, bytes);
	if (vc_parallel(problem->task->run, stripes, multiply_right, landmarks, err) < 0)
		return -1;
	vc_matrix_mirror(system->a, m);
	return 0;
}

/* Fill in the system's basis, or the factor of A + lambda I from which its triangle will come. */
static int prepare_leverages(struct ridge_landmarks *landmarks, struct vc_err *err)
{
	struct vc_ridge_system *const system = &landmarks->system;
	const struct vc_ridge_problem *const problem = system->problem;
	const size_t m = system->m, bytes = m * m * sizeof(double);
	struct vc_meter_part part;
	size_t factored = m;

	if (system->triangle) {
		memcpy(landmarks->products, system->a, bytes);
		for (size_t j = 0; j < m; j++)
			landmarks->products[j * m + j] += problem->lambdas[0];
		if (vc_cholesky(landmarks->products, m, 0, &factored,
		                vc_meter_part(&part, problem->meter, work_of_factor(m)), err) < 0)
			return -1;
	}
	if (factored < m) {
		system->triangle = NULL;
		system->basis = landmarks->products;
	}
	if (system->basis)
		memcpy(system->basis, landmarks->inverse, bytes);
	return 0;
}

static double work_of_gram(const struct ridge_landmarks *landmarks)
{
	return 2 * pow((double)landmarks->system.m, 2) *
	       (double)(VC_RIDGE_VALUE_WORK + 2 * landmarks->rows.dense);
}

static int factor_landmarks(struct ridge_landmarks *landmarks, struct vc_err *err)
{
	const struct vc_ridge_problem *const problem = landmarks->system.problem;
	const size_t m = landmarks->system.m;
	double *const gram = landmarks->system.a;
	struct vc_meter_part part;
	size_t factored;

	if (vc_kernel_matrix(gram, &problem->kernel, &landmarks->rows, problem->landmarks.rows, m,
	                     vc_meter_part(&part, problem->meter, work_of_gram(landmarks)),
	                     err) < 0)
		return -1;
	for (size_t j = 0; j < m; j++)
		vc_vector_add(landmarks->means, 1 / (double)m, gram + j * m, m);
	if (vc_cholesky(gram, m, 0, &factored,
	                vc_meter_part(&part, problem->meter, work_of_factor(m)), err) < 0)
		return -1;
	if (factored < m)
		return vc_ridge_overflow(problem, err);
	for (size_t j = 0; j < m; j++)
		landmarks->inverse[j * m + j] = 1;
	vc_cholesky_divide(landmarks->inverse, gram, m,
	                   vc_meter_part(&part, problem->meter, 2 * work_of_factor(m)));
	return 0;
}

static int form_and_solve(struct ridge_landmarks *landmarks, struct vc_arena *arena,
                          struct vc_err *err)
{
	struct vc_ridge_system *const system = &landmarks->system;
	const struct vc_ridge_problem *const problem = system->problem;
	const struct vc_data *const data = problem->task->data;
	const size_t m = system->m, side = landmarks->side;

	VC_TAKE(arena, landmarks->products, side * side);
	VC_TAKE(arena, system->a, m * m);
	VC_TAKE(arena, system->b, m * problem->targets);
	VC_TAKE(arena, landmarks->means, m);
	VC_TAKE(arena, landmarks->inverse, m * m);
	VC_TAKE(arena, landmarks->spare, m * problem->targets);
	VC_TAKE(arena, landmarks->by_row, BLOCK * side);
	VC_TAKE(arena, landmarks->by_column, STRIDE * side);
	if (arena->failed)
		return vc_fail_memory(err);
	if (vc_rows_gather(&landmarks->rows, data->x, data->d, 0, data->n, err) < 0)
		return -1;
	for (size_t s = 0; s < problem->count; s++)
		if (vc_rows_pick(&problem->fits[s].model.vectors, &landmarks->rows,
		                 problem->landmarks.rows, m, err) < 0)
			return -1;
	if (vc_basis_open(&landmarks->basis, &problem->kernel, &problem->fits->model.vectors, err) <
	    0)
		return -1;
	if (!problem->task->like && problem->count == 1)
		system->triangle = landmarks->inverse;
	else if (!problem->task->like)
		system->basis = landmarks->products;
	problem->meter->work =
	        work_of_gram(landmarks) + (system->triangle ? 8 : 5) * work_of_factor(m) +
	        (double)data->n * work_of_row(landmarks) + vc_ridge_system_work(system);
	if (factor_landmarks(landmarks, err) < 0)
		return -1;
	if (sum_products(landmarks, err) < 0)
		return -1;
	if (form_system(landmarks, err) < 0)
		return -1;
	if (prepare_leverages(landmarks, err) < 0)
		return -1;
	return vc_ridge_solve_system(system, err);
}

int vc_ridge_landmarks(const struct vc_ridge_problem *problem, struct vc_err *err)
{
	struct ridge_landmarks landmarks = {.system = {.problem = problem,
	                                               .m = problem->landmarks.count,
	                                               .load = load,
	                                               .leave_out = vc_ridge_leave_out_primal,
	                                               .store = store},
	                                    .side = problem->landmarks.count + 1 +
	                                            problem->targets};
	struct vc_arena arena = {0};
	const int result = form_and_solve(&landmarks, &arena, err);

	vc_basis_close(landmarks.basis);
	vc_rows_free(&landmarks.rows);
	vc_arena_free(&arena);
	return result;
}
