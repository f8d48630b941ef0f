/* The dual form (Saunders, Gammerman and Vovk 1998): (K + lambda I) a = y, with K centred in its
 * rows and columns, and y centred. Centring makes K singular along the vector of roots. No solution
 * has a part along it, so that eigenvalue is lifted to a typical size, and its share is taken out
 * of the inverse again. */
#include "learn/ridge/problem.h"
#include "numeric/matrix.h"
#include "numeric/vector.h"
#include <math.h>

enum { STRIPE = 48 };

struct ridge_dual {
	struct vc_ridge_system system;
	struct vc_rows rows; /* centred for the linear kernel */
	struct vc_basis *basis;
	double *row_means; /* of K before centring */
	double *w;         /* room for the weights of a linear machine */
	double lift;
};

static int load(const struct vc_ridge_system *self, double *z, void *spare, size_t first,
                size_t count, struct vc_err *err)
{
	(void)self, (void)spare, (void)err;
	for (size_t i = 0; i < count; i++)
		z[(first + i) * count + i] = 1;
	return 0;
}

/* With g a diagonal entry of the inverse, the residual is lambda a and the leverage 1 - lambda g.
 */
static void leave_out(const struct vc_ridge_system *self, double *forms, double *residuals,
                      const struct vc_ridge_solution *solution, const double *z, size_t first,
                      size_t count)
{
	const size_t targets = self->problem->targets;
	const double lifted = 1 / (self->problem->total *
	                           (((const struct ridge_dual *)self)->lift + solution->lambda));

	(void)z;
	for (size_t i = 0; i < count; i++) {
		const double root = vc_ridge_root(self->problem, first + i);
		const double g = forms[i] - root * root * lifted;

		forms[i] = 1 - solution->lambda * g;
		for (size_t t = 0; t < targets; t++)
			residuals[t * count + i] =
			        self->m > 1 ? solution->x[(first + i) * targets + t] / (g * root)
			                    : NAN;
	}
}

/* |w|^2 = a'Ka = a'(y - lambda a). */
static double store_expansion(struct vc_machine *machine, const struct ridge_dual *dual,
                              size_t target, const struct vc_ridge_solution *solution)
{
	const struct vc_ridge_problem *const problem = dual->system.problem;
	double norm2 = 0;

	machine->bias = problem->target_means[target];
	for (uint32_t i = 0; i < problem->n; i++) {
		const double x = solution->x[i * problem->targets + target];
		const double root = vc_ridge_root(problem, i), coef = x * root;

		machine->terms[i] = (struct vc_term){.vector = i, .row = i, .coef = coef};
		machine->bias -= coef * dual->row_means[i];
		norm2 += x * (vc_ridge_target(problem, target, i) * root - solution->lambda * x);
	}
	return norm2;
}

static double store(const struct vc_ridge_system *self, struct vc_fit *fit,
                    const struct vc_ridge_solution *solution)
{
	const struct ridge_dual *const dual = (const struct ridge_dual *)self;
	const struct vc_ridge_problem *const problem = self->problem;
	double norm2 = 0;

	for (size_t t = 0; t < problem->targets; t++) {
		struct vc_machine *const machine = &fit->model.machines[t];

		/* The coefficients add up to 0. Rounding that says otherwise would meet the
		 * uncentred kernel. */
		vc_ridge_centre(solution->x + t, problem->targets, problem);
		if (problem->kernel.kind != VC_KERNEL_LINEAR) {
			norm2 += store_expansion(machine, dual, t, solution);
			continue;
		}
		vc_ridge_combine(dual->w, &dual->rows, solution->x + t, problem->targets, problem);
		norm2 += vc_ridge_store_linear(machine, t, dual->w, solution->x + t,
		                               problem->targets, problem);
	}
	return norm2;
}

static double work_of_row(const struct vc_rows *rows)
{
	return (double)rows->n * (double)(VC_RIDGE_VALUE_WORK + 2 * rows->dense);
}

static int fill_stripe(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_dual *const dual = context;
	const struct vc_ridge_problem *const problem = dual->system.problem;
	const double *const weights = problem->task->data->weights;
	const struct vc_rows *const rows = &dual->rows;
	const size_t n = rows->n, first = index * STRIPE, count = vc_min_size(STRIPE, n - first);
	double *const stripe = dual->system.a + first * n;

	(void)worker;
	vc_meter_add(problem->meter, (double)count * work_of_row(rows));
	if (!dual->basis)
		vc_matrix_add_product(
		        stripe, n, 1,
		        vc_view_of(rows->x + first * rows->dense, count, rows->dense, rows->dense),
		        vc_view_transposed(vc_view_of(rows->x, n, rows->dense, rows->dense)));
	else if (vc_basis_values(stripe, dual->basis, rows, first, count, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++) {
		double sum = 0;

		for (size_t j = 0; j < n; j++)
			sum += stripe[i * n + j] * (weights ? weights[j] : 1);
		dual->row_means[first + i] = sum / problem->total;
	}
	return 0;
}

static void centre(struct ridge_dual *dual)
{
	const struct vc_ridge_problem *const problem = dual->system.problem;
	const size_t n = dual->system.m;
	const double total = problem->total;
	double *const k = dual->system.a;
	double mean = 0, trace = 0;

	for (size_t i = 0; i < n; i++) {
		const double weight = vc_ridge_root(problem, i) * vc_ridge_root(problem, i);

		mean += weight * dual->row_means[i] / total;
		trace += weight * k[i * n + i];
	}
	dual->lift = (trace / total > mean ? trace / total - mean : 1) * (total / (double)n);
	for (size_t i = 0; i < n; i++) {
		for (size_t j = 0; j < n; j++)
			k[i * n + j] += mean + dual->lift / total -
			                (dual->row_means[i] + dual->row_means[j]);
		for (size_t j = 0; problem->roots && j < n; j++)
			k[i * n + j] *= problem->roots[i] * problem->roots[j];
	}
}

static int form_and_solve(struct ridge_dual *dual, struct vc_arena *arena, struct vc_err *err)
{
	struct vc_ridge_system *const system = &dual->system;
	const struct vc_ridge_problem *const problem = system->problem;
	const struct vc_data *const data = problem->task->data;
	const bool linear = problem->kernel.kind == VC_KERNEL_LINEAR;
	const size_t n = problem->n;

	if (!VC_TAKE(arena, system->a, n * n) || !VC_TAKE(arena, system->b, n * problem->targets) ||
	    !VC_TAKE(arena, dual->row_means, n) || !VC_TAKE(arena, dual->w, problem->features))
		return vc_fail_memory(err);
	if ((linear ? vc_ridge_centred_rows(&dual->rows, problem, err)
	            : vc_rows_gather(&dual->rows, data->x, data->d, 0, n, err)) < 0)
		return -1;
	if ((!linear || dual->rows.sparse > 0) &&
	    vc_basis_open(&dual->basis, &problem->kernel, &dual->rows, err) < 0)
		return -1;
	problem->meter->work = (double)n * work_of_row(&dual->rows) + vc_ridge_system_work(system);
	if (vc_parallel(problem->task->run, (n + STRIPE - 1) / STRIPE, fill_stripe, dual, err) < 0)
		return -1;
	centre(dual);
	for (size_t i = 0; i < n; i++)
		for (size_t t = 0; t < problem->targets; t++)
			system->b[i * problem->targets + t] =
			        vc_ridge_target(problem, t, i) * vc_ridge_root(problem, i);
	return vc_ridge_solve_system(system, err);
}

int vc_ridge_dual(const struct vc_ridge_problem *problem, struct vc_err *err)
{
	struct ridge_dual dual = {.system = {.problem = problem,
	                                     .m = problem->n,
	                                     .load = load,
	                                     .leave_out = leave_out,
	                                     .store = store}};
	struct vc_arena arena = {0};
	const int result = form_and_solve(&dual, &arena, err);

	if (dual.basis)
		vc_basis_close(dual.basis);
	vc_rows_free(&dual.rows);
	vc_arena_free(&arena);
	return result;
}
