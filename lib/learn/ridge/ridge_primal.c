/* The primal form: (X'X + lambda I) w = X'y, with X and y centred. It reads the table's columns a
 * block of rows at a time, and makes no copy of them. */
#include "base/sort.h"
#include "learn/ridge/problem.h"
#include "numeric/matrix.h"
#include "numeric/vector.h"
#include <math.h>
#include <string.h>

enum { R = VC_RIDGE_BLOCK, STRIPE = 384, SLABS = 16 };

/* A row whose leverage is nearer 1 than this cannot be predicted from the others. */
static const double LEAST_SLACK = 1e-10;

struct ridge_primal {
	struct vc_ridge_system system;
	uint32_t *place; /* of each feature among the unknowns, which go from widest to narrowest */
	size_t side;     /* of the products: the unknowns, then the targets */
	size_t slabs;    /* runs of rows that are summed apart, for the threads to share */
	double *products;
	double *blocks; /* one for each worker */
};

static void load_sparse(double *z, const struct ridge_primal *primal,
                        const struct vc_column *column, size_t offset, size_t first, size_t count)
{
	const uint32_t *const place = primal->place + offset;

	for (size_t key = 0; key < column->levels->count; key++)
		for (size_t i = 0; i < count; i++)
			z[place[key] * count + i] = -primal->system.problem->means[offset + key];
	for (size_t i = 0; i < count; i++)
		for (size_t p = column->starts[first + i]; p < column->starts[first + i + 1]; p++)
			z[place[column->codes[p]] * count + i] += column->values[p];
}

static void load_rows(const struct vc_ridge_system *self, double *z, size_t first, size_t count)
{
	const struct ridge_primal *const primal = (const struct ridge_primal *)self;
	const struct vc_data *const data = self->problem->task->data;

	for (size_t j = 0, dense = 0, sparse = self->problem->dense; j < data->d; j++) {
		const struct vc_column *const column = &data->x[j];

		if (column->type == VC_SPARSE) {
			load_sparse(z, primal, column, sparse, first, count);
			sparse += column->levels->count;
			continue;
		}
		const double mean = self->problem->means[dense];
		double *const row = z + primal->place[dense++] * count;

		for (size_t i = 0; i < count; i++)
			row[i] = column->values[first + i] - mean;
	}
	for (size_t j = 0; self->problem->roots && j < self->m; j++)
		for (size_t i = 0; i < count; i++)
			z[j * count + i] *= self->problem->roots[first + i];
}

static int load(const struct vc_ridge_system *self, double *z, void *spare, size_t first,
                size_t count, struct vc_err *err)
{
	(void)spare, (void)err;
	load_rows(self, z, first, count);
	return 0;
}

void vc_ridge_leave_out_primal(const struct vc_ridge_system *self, double *forms, double *residuals,
                               const struct vc_ridge_solution *solution, const double *z,
                               size_t first, size_t count)
{
	const size_t targets = self->problem->targets;

	vc_ridge_load_targets(residuals, self->problem, first, count);
	vc_matrix_add_product(
	        residuals, count, -1,
	        vc_view_transposed(vc_view_of(solution->x, self->m, targets, targets)),
	        vc_view_of(z, self->m, count, count));
	for (size_t i = 0; i < count; i++) {
		const double root = vc_ridge_root(self->problem, first + i);

		forms[i] += root * root / self->problem->total;
		for (size_t t = 0; t < targets; t++)
			residuals[t * count + i] /=
			        1 - forms[i] > LEAST_SLACK ? (1 - forms[i]) * root : NAN;
	}
}

static double store(const struct vc_ridge_system *self, struct vc_fit *fit,
                    const struct vc_ridge_solution *solution)
{
	const uint32_t *const place = ((const struct ridge_primal *)self)->place;
	const size_t targets = self->problem->targets;

	for (size_t t = 0; t < targets; t++) {
		for (size_t j = 0; j < self->m; j++)
			fit->model.machines[t].w[j] = solution->x[place[j] * targets + t];
		vc_ridge_store_linear(&fit->model.machines[t], t, fit->model.machines[t].w, NULL, 0,
		                      self->problem);
	}
	return vc_vector_dot(solution->x, solution->x, self->m * targets);
}

/* One stripe of the lower triangle of the products, over one slab of rows. */
static int multiply(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_primal *const primal = context;
	const struct vc_ridge_problem *const problem = primal->system.problem;
	const size_t side = primal->side, slab = index % primal->slabs,
	             top = index / primal->slabs * STRIPE;
	const size_t height = vc_min_size(STRIPE, side - top),
	             end = problem->n * (slab + 1) / primal->slabs;
	double *const z = primal->blocks + worker * side * R;

	(void)err;
	for (size_t first = problem->n * slab / primal->slabs; first < end; first += R) {
		const size_t count = vc_min_size(R, end - first);

		vc_meter_add(problem->meter, (double)(count * height * (top + height)));
		load_rows(&primal->system, z, first, count);
		vc_ridge_load_targets(z + primal->system.m * count, problem, first, count);
		vc_matrix_add_product(
		        primal->products + (slab * side + top) * side, side, 1,
		        vc_view_of(z + top * count, height, count, count),
		        vc_view_transposed(vc_view_of(z, top + height, count, count)));
	}
	return 0;
}

/* Add up the slabs, and pack X'X into the front of the same memory. */
static void collect(struct ridge_primal *primal)
{
	struct vc_ridge_system *const system = &primal->system;
	const size_t m = system->m, side = primal->side, targets = side - m;
	double *const a = system->a = primal->products;

	for (size_t slab = 1; slab < primal->slabs; slab++)
		vc_vector_add(a, 1, a + slab * side * side, side * side);
	for (size_t j = 0; j < m; j++)
		for (size_t t = 0; t < targets; t++)
			system->b[j * targets + t] = a[(m + t) * side + j];
	for (size_t i = 0; i < m; i++)
		memmove(a + i * m, a + i * side, m * sizeof *a);
	vc_matrix_mirror(a, m);
}

static int order_unknowns(struct ridge_primal *primal, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_ridge_problem *const problem = primal->system.problem;
	const struct vc_data *const data = problem->task->data;
	const size_t m = problem->features;
	const char **names = NULL;
	uint32_t *order = NULL;
	double *keys = NULL;

	if (!VC_TAKE(arena, primal->place, m) || !VC_TAKE(arena, order, m) ||
	    !VC_TAKE(arena, keys, m) || !VC_TAKE(arena, names, m))
		return vc_fail_memory(err);
	for (size_t j = 0; j < m; j++)
		keys[j] = -problem->spread[j];
	if (vc_sort_order(order, keys, m, err) < 0)
		return -1;
	for (uint32_t i = 0; i < m; i++)
		primal->place[order[i]] = i;
	if (problem->dense == data->d) {
		for (size_t i = 0; i < m; i++)
			names[i] = data->x[order[i]].name;
		primal->system.names = names;
	}
	return 0;
}

static int form_and_solve(struct ridge_primal *primal, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_ridge_problem *const problem = primal->system.problem;
	const struct vc_run *const run = problem->task->run;
	const size_t side = primal->side;

	if (!VC_TAKE(arena, primal->products, primal->slabs * side * side) ||
	    !VC_TAKE(arena, primal->blocks, vc_workers(run) * side * R) ||
	    !VC_TAKE(arena, primal->system.b, problem->features * problem->targets))
		return vc_fail_memory(err);
	problem->meter->work = vc_ridge_system_work(&primal->system);
	for (size_t top = 0; top < side; top += STRIPE)
		problem->meter->work +=
		        (double)problem->n *
		        (double)(vc_min_size(STRIPE, side - top) * vc_min_size(top + STRIPE, side));
	if (order_unknowns(primal, arena, err) < 0)
		return -1;
	if (vc_parallel(run, primal->slabs * ((side + STRIPE - 1) / STRIPE), multiply, primal,
	                err) < 0)
		return -1;
	collect(primal);
	return vc_ridge_solve_system(&primal->system, err);
}

int vc_ridge_primal(const struct vc_ridge_problem *problem, struct vc_err *err)
{
	const size_t side = problem->features + problem->targets;
	struct ridge_primal primal = {
	        .system = {.problem = problem,
	                   .m = problem->features,
	                   .load = load,
	                   .leave_out = vc_ridge_leave_out_primal,
	                   .store = store},
	        .side = side,
	        .slabs = side > (size_t)2 * STRIPE ? 1 : vc_min_size(SLABS, 1 + problem->n / R / 8),
	};
	struct vc_arena arena = {0};
	const int result = form_and_solve(&primal, &arena, err);

	vc_arena_free(&arena);
	return result;
}
