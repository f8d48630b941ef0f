/* Ridge regression (Hoerl and Kennard 1970): settings, the choice of a method, and the models that
 * it fills in. */
#include "learn/ridge/ridge.h"
#include "learn/kernel_class.h"
#include "learn/ridge/problem.h"
#include <string.h>

enum method { PRIMAL, DUAL, ITERATE };

/* A sparse table is factored only if that takes at most this many multiplications. */
static const double SPARSE_DIRECT_WORK = 3e10;

static int check(struct vc_learner *self, struct vc_err *err)
{
	static const double one = 1;
	struct vc_ridge_params *const params = (struct vc_ridge_params *)self;

	self->regress = !params->classify;
	if (params->lambdas.count == 0)
		params->lambdas = (struct vc_numbers){&one, 1};
	if (params->primal && params->dual)
		return vc_fail(err, VC_EUSAGE, "--primal and --dual clash; give one");
	if (params->primal && params->kernels.kind != VC_KERNEL_LINEAR)
		return vc_fail(err, VC_EUSAGE, "--primal needs the linear kernel");
	return vc_kernel_grid_check(&params->kernels, (double)params->lambdas.count, err);
}

static enum method choose(const struct vc_ridge_params *params,
                          const struct vc_ridge_problem *problem)
{
	const double order = (double)vc_min_size(problem->n, problem->features);

	if (params->primal || params->dual || params->kernels.kind != VC_KERNEL_LINEAR)
		return params->primal ? PRIMAL : DUAL;
	if (problem->features > problem->dense &&
	    (double)problem->n * order * order > SPARSE_DIRECT_WORK)
		return ITERATE;
	return problem->features < problem->n ? PRIMAL : DUAL;
}

/* Refuse what the shape of the table already rules out. */
static int check_shape(const struct vc_ridge_params *params, const struct vc_ridge_problem *problem,
                       enum method method, struct vc_err *err)
{
	const char *const file = vc_data_file(problem->task->data, 0);
	const bool linear = params->kernels.kind == VC_KERNEL_LINEAR;
	const size_t n = problem->n, d = problem->features,
	             order = method == DUAL ? n : d + problem->targets;
	const double gigabytes = 8e-9 * (double)order * (double)order,
	             limit = 1e-9 * (double)vc_memory_limit();

	if (method != ITERATE && gigabytes > 0.8 * limit)
		return vc_fail(err, VC_ELIMIT,
		               "%s: the %zu x %zu %s needs %.1f GB of memory, of %.1f; use %s",
		               file, order, order, method == DUAL ? "kernel matrix" : "matrix",
		               gigabytes, limit,
		               linear && order > vc_min_size(n, d + problem->targets)
		                       ? "the other form"
		                       : "fewer rows, or svm-dual");
	for (size_t s = 0; linear && s < params->lambdas.count; s++) {
		if (params->lambdas.items[s] > 0)
			continue;
		if (method == ITERATE)
			return vc_fail(err, VC_EDATA,
			               "%s: a sparse table of this size needs a --lambda above 0",
			               file);
		if (d >= n || (method == DUAL && d + 1 < n))
			return vc_fail(err, VC_EDATA,
			               "%s: with %zu rows and %zu features the %ssystem is "
			               "singular at lambda 0; raise --lambda%s",
			               file, n, d, d < n ? "dual " : "",
			               d < n ? ", or use --primal" : "");
	}
	return 0;
}

static int start_model(struct vc_model *model, const struct vc_ridge_problem *problem,
                       struct vc_err *err)
{
	const struct vc_data *const data = problem->task->data;
	const bool linear = problem->kernel.kind == VC_KERNEL_LINEAR;

	model->kernel = problem->kernel;
	model->rule = !data->labels ? VC_VALUE : problem->targets == 1 ? VC_VOTE : VC_LARGEST;
	if (!VC_TAKE(&model->arena, model->machines, problem->targets))
		return vc_fail_memory(err);
	model->machine_count = problem->targets;
	for (uint32_t t = 0; t < problem->targets; t++) {
		struct vc_machine *const machine = &model->machines[t];

		machine->positive = model->rule == VC_VOTE ? 1 : t;
		machine->term_count = linear ? 0 : data->n;
		if (linear ? !VC_TAKE(&model->arena, machine->w, problem->features)
		           : !VC_TAKE(&model->arena, machine->terms, data->n))
			return vc_fail_memory(err);
	}
	if (!linear)
		return vc_rows_gather(&model->vectors, data->x, data->d, 0, data->n, err);
	if (!VC_TAKE(&model->arena, model->spread, problem->features))
		return vc_fail_memory(err);
	memcpy(model->spread, problem->spread, problem->features * sizeof *model->spread);
	return 0;
}

static int fit_kernel(struct vc_ridge_problem *problem, enum method method, struct vc_fits *fits,
                      struct vc_err *err)
{
	static int (*const solvers[])(const struct vc_ridge_problem *, struct vc_err *) = {
	        [PRIMAL] = vc_ridge_primal, [DUAL] = vc_ridge_dual, [ITERATE] = vc_ridge_iterate};
	const enum vc_form form =
	        problem->kernel.kind == VC_KERNEL_LINEAR ? VC_LINEAR : VC_EXPANSION;

	for (size_t s = 0; s < problem->count; s++) {
		struct vc_fit *fit;

		if (vc_fits_append(&fit, fits, "ridge", form, problem->task->data, err) < 0)
			return -1;
		if (start_model(&fit->model, problem, err) < 0)
			return -1;
		vc_put_number(&fit->params, "lambda", problem->lambdas[s]);
	}
	problem->fits = fits->items + fits->count - problem->count;
	if (solvers[method](problem, err) < 0)
		return -1;
	/* A ridge classifier is one of the functions that an SVM with its kernel chooses among. */
	for (size_t s = 0; s < problem->count; s++)
		vc_put_kernel_class(&problem->fits[s], &problem->kernel, problem->task, 0);
	return 0;
}

static int fit_all(const struct vc_learner *self, const struct vc_task *task, struct vc_fits *fits,
                   struct vc_err *err)
{
	const struct vc_ridge_params *const params = (const struct vc_ridge_params *)self;
	struct vc_ridge_problem problem = {0};
	int result = vc_ridge_describe(&problem, task, err);
	const enum method method = choose(params, &problem);

	problem.lambdas = params->lambdas.items;
	problem.count = params->lambdas.count;
	if (result == 0)
		result = check_shape(params, &problem, method, err);
	for (size_t i = 0; result == 0 && i < vc_kernel_grid_count(&params->kernels); i++) {
		problem.kernel = vc_kernel_grid_at(&params->kernels, i, problem.features);
		result = fit_kernel(&problem, method, fits, err);
	}
	if (result == 0 && method == ITERATE && task->fold_count == 0)
		vc_tell(task->run, VC_NOTE,
		        "a sparse table of this size is solved by iteration, which gives no dof or "
		        "loo; use --folds to choose lambda");
	vc_arena_free(&problem.arena);
	return result;
}

struct vc_ridge_params vc_ridge_defaults(void)
{
	return (struct vc_ridge_params){
	        .learner = {.takes = VC_TAKES_SPARSE, .check = check, .fit = fit_all},
	        .kernels.kind = VC_KERNEL_LINEAR};
}
