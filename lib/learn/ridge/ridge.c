/* Ridge regression (Hoerl and Kennard 1970): settings, the choice of a method, and the models that
 * it fills in. */
#include "learn/ridge/ridge.h"
#include "learn/kernel_class.h"
#include "learn/kernel_size.h"
#include "learn/ridge/problem.h"
#include <stdio.h>
#include <string.h>

enum ridge_method { PRIMAL, DUAL, ITERATE, LANDMARKS };

static const double default_lambda = 1;

/* A sparse table is factored only if that takes at most this many multiplications. */
static const double SPARSE_DIRECT_WORK = 3e10;

static int check(struct vc_learner *self, struct vc_err *err)
{
	struct vc_ridge_params *const params = (struct vc_ridge_params *)self;

	self->regress = !params->classify;
	self->counting = params->kernels.landmarks.count > 0 ? 0.04 : 0;
	if (params->lambdas.count == 0)
		params->lambdas = (struct vc_numbers){&default_lambda, 1};
	if (params->primal && params->dual)
		return vc_fail(err, VC_EUSAGE, "--primal and --dual clash; give one");
	if (params->dual && params->kernels.landmarks.count > 0)
		return vc_fail(err, VC_EUSAGE, "--dual and --landmarks clash; give one");
	if (params->primal && params->kernels.kind != VC_KERNEL_LINEAR)
		return vc_fail(err, VC_EUSAGE, "--primal needs the linear kernel");
	return vc_kernel_grid_check(&params->kernels, (double)params->lambdas.count, err);
}

static enum ridge_method choose(const struct vc_ridge_params *params,
                                const struct vc_ridge_problem *problem)
{
	const double order = (double)vc_min_size(problem->n, problem->features);

	if (problem->landmarks.count > 0)
		return LANDMARKS;
	if (params->primal || params->dual || params->kernels.kind != VC_KERNEL_LINEAR)
		return params->primal ? PRIMAL : DUAL;
	if (problem->features > problem->dense &&
	    (double)problem->n * order * order > SPARSE_DIRECT_WORK)
		return ITERATE;
	return problem->features < problem->n ? PRIMAL : DUAL;
}

/* Of the models of one kernel. */
static double model_bytes(const struct vc_ridge_problem *problem)
{
	const double n = (double)problem->n, targets = (double)problem->targets;
	const double terms = problem->landmarks.count > 0 ? (double)problem->landmarks.count : n;

	if (problem->keeps_weights)
		return (double)problem->count * (targets + 1) * (double)problem->features *
		       VC_WEIGHT_BYTES;
	return (double)problem->count * terms *
	       (targets * VC_TERM_BYTES + vc_cell_count(problem->task->data) / n * VC_WEIGHT_BYTES);
}

/* What a method needs besides the models and its matrices of that `order`. */
static double working_bytes(const struct vc_ridge_problem *problem, enum ridge_method method,
                            size_t order)
{
	const double rows = method == PRIMAL ? 0 : 12 * vc_cell_count(problem->task->data);

	return method == ITERATE ? 3 * rows + vc_ridge_iteration_bytes(problem)
	                         : rows + vc_ridge_system_bytes(problem, order);
}

/* Adds the models of the kernel in hand to *models. */
static int check_memory(double *models, const struct vc_ridge_params *params,
                        const struct vc_ridge_problem *problem, enum ridge_method method,
                        struct vc_err *err)
{
	const struct vc_data *const data = problem->task->data;
	const size_t n = problem->n, side = problem->features + problem->targets;
	const size_t order = method == LANDMARKS ? problem->landmarks.count
	                     : method == DUAL    ? n
	                                         : side;
	const double matrices = method == ITERATE ? 0
	                                          : sizeof(double) * (double)order * (double)order *
	                                                    (method == LANDMARKS ? 3 : 1);
	const double working = matrices + working_bytes(problem, method, order);
	const char *advice = params->primal || params->dual ? "leave out --primal and --dual"
	                                                    : "use fewer rows, or svm-dual";
	char what[96];

	if (params->kernels.kind != VC_KERNEL_LINEAR)
		advice = params->kernels.landmarks.count > 0         ? "use fewer --landmarks"
		         : params->kernels.kind == VC_KERNEL_SIGMOID ? "use fewer rows, or svm-dual"
		                                                     : "use --landmarks 1000";
	vc_progress_advice(problem->task->run,
	                   method == ITERATE ? "raise --lambda, or try fewer values at once"
	                                     : advice);
	snprintf(what, sizeof what, "the %zu x %zu %smatrix", order, order,
	         method == PRIMAL ? "" : "kernel ");
	if (vc_check_size(data, matrices, what, advice, err) < 0)
		return -1;
	*models += model_bytes(problem);
	if (*models < working && method != ITERATE)
		return vc_check_size(data, *models + working, "solving", advice, err);
	snprintf(what, sizeof what, "a fit with a weight for each %s%s%s",
	         problem->keeps_weights ? "feature"
	         : method == LANDMARKS  ? "landmark"
	                                : "row",
	         problem->targets > 1 ? " and class" : "",
	         problem->count > 1 ? ", at each lambda," : "");
	return vc_check_size(data, *models + working, what,
	                     problem->count > 1     ? "try fewer values at once"
	                     : problem->targets > 1 ? "use fewer classes, features or rows"
	                                            : "use fewer features or rows",
	                     err);
}

/* Refuse what the shape of the table already rules out. */
static int check_shape(const struct vc_ridge_params *params, const struct vc_ridge_problem *problem,
                       enum ridge_method method, struct vc_err *err)
{
	const char *const file = vc_data_file(problem->task->data, 0);
	const bool linear = params->kernels.kind == VC_KERNEL_LINEAR;
	const size_t n = problem->n, d = problem->features;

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
	const bool linear = problem->keeps_weights;
	const size_t terms = problem->landmarks.count > 0 ? problem->landmarks.count : data->n;

	model->kernel = problem->kernel;
	model->rule = !data->labels ? VC_VALUE : problem->targets == 1 ? VC_VOTE : VC_LARGEST;
	if (!VC_TAKE(&model->arena, model->machines, problem->targets))
		return vc_fail_memory(err);
	model->machine_count = problem->targets;
	for (uint32_t t = 0; t < problem->targets; t++) {
		struct vc_machine *const machine = &model->machines[t];

		machine->positive = model->rule == VC_VOTE ? 1 : t;
		machine->term_count = linear ? 0 : terms;
		if (linear ? !VC_TAKE(&model->arena, machine->w, problem->features)
		           : !VC_TAKE(&model->arena, machine->terms, terms))
			return vc_fail_memory(err);
	}
	if (problem->landmarks.count > 0)
		return 0;
	if (!linear)
		return vc_rows_gather(&model->vectors, data->x, data->d, 0, data->n, err);
	if (!VC_TAKE(&model->arena, model->spread, problem->features))
		return vc_fail_memory(err);
	memcpy(model->spread, problem->spread, problem->features * sizeof *model->spread);
	return 0;
}

static int add_fits(struct vc_ridge_problem *problem, const struct vc_kernel_grid *kernels,
                    size_t index, struct vc_fits *fits, struct vc_err *err)
{
	const enum vc_form form = problem->keeps_weights ? VC_LINEAR : VC_EXPANSION;

	for (size_t s = 0; s < problem->count; s++) {
		struct vc_fit *fit;

		if (vc_fits_append(&fit, fits, "ridge", form, problem->task->data, err) < 0)
			return -1;
		if (start_model(&fit->model, problem, err) < 0)
			return -1;
		vc_put_number(&fit->params, "lambda", problem->lambdas[s]);
		vc_fit_chose(fit, "lambda", problem->lambdas[s], default_lambda);
		vc_put_kernel(fit, kernels, index, problem->features);
	}
	problem->fits = fits->items + fits->count - problem->count;
	return 0;
}

/* The problem for one kernel of the grid, and its method. Landmarks that are all the distinct rows
 * give the exact machine, which the dual finds sooner unless many rows repeat. */
static enum ridge_method set_up(struct vc_ridge_problem *problem,
                                const struct vc_ridge_params *params, size_t distinct, size_t index)
{
	const size_t landmarks = vc_kernel_grid_landmarks(&params->kernels, index);

	problem->kernel = vc_kernel_grid_at(&params->kernels, index, problem->features);
	problem->landmarks.count = landmarks < problem->n ? vc_min_size(landmarks, distinct) : 0;
	const enum ridge_method method = choose(params, problem);

	problem->keeps_weights =
	        method == PRIMAL || (problem->kernel.kind == VC_KERNEL_LINEAR &&
	                             !vc_keeps_vectors(problem->task->data, problem->targets,
	                                               problem->n * problem->targets));
	return method;
}

static int fit_grid(struct vc_ridge_problem *problem, const struct vc_ridge_params *params,
                    struct vc_fits *fits, struct vc_err *err)
{
	static int (*const solvers[])(const struct vc_ridge_problem *,
	                              struct vc_err *) = {[PRIMAL] = vc_ridge_primal,
	                                                  [DUAL] = vc_ridge_dual,
	                                                  [ITERATE] = vc_ridge_iterate,
	                                                  [LANDMARKS] = vc_ridge_landmarks};
	const size_t count = vc_kernel_grid_count(&params->kernels),
	             distinct = problem->landmarks.count;
	enum ridge_method method = PRIMAL;
	double models = 0;

	for (size_t k = 0; k < count; k++) {
		method = set_up(problem, params, distinct, k);
		if (check_memory(&models, params, problem, method, err) < 0)
			return -1;
	}
	if (check_shape(params, problem, method, err) < 0)
		return -1;
	for (size_t k = 0; k < count; k++) {
		struct vc_run_part part;

		*problem->meter = (struct vc_meter){
		        .what = "fitting",
		        .run = vc_run_part(&part, problem->task->run, NULL,
		                           (double)k / (double)count,
		                           (double)(k + 1) / (double)count, false)};
		method = set_up(problem, params, distinct, k);
		if (add_fits(problem, &params->kernels, k, fits, err) < 0)
			return -1;
		if (solvers[method](problem, err) < 0)
			return -1;
		/* A ridge classifier is one of the functions that an SVM chooses among. */
		for (size_t s = 0; s < problem->count; s++)
			vc_put_kernel_class(&problem->fits[s], &problem->kernel, problem->task, 0);
	}
	if (method == ITERATE && problem->task->fold_count == 0)
		vc_tell(problem->task->run, VC_NOTE,
		        "a sparse table of this size is solved by iteration, which gives no dof or "
		        "loo; use --folds to choose lambda");
	return 0;
}

static int order_landmarks(struct vc_ridge_problem *problem, struct vc_err *err)
{
	const struct vc_data *const data = problem->task->data;
	struct vc_rows rows = {0};
	int result = vc_rows_gather(&rows, data->x, data->d, 0, data->n, err);

	if (result == 0)
		result = vc_order_landmarks(&problem->landmarks, &rows, problem->task,
		                            &problem->arena, err);
	vc_rows_free(&rows);
	return result;
}

static int fit_all(const struct vc_learner *self, const struct vc_task *task, struct vc_fits *fits,
                   struct vc_err *err)
{
	const struct vc_ridge_params *const params = (const struct vc_ridge_params *)self;
	struct vc_ridge_problem problem = {0};
	struct vc_meter meter;
	int result = vc_ridge_describe(&problem, task, err);

	problem.meter = &meter;
	problem.lambdas = params->lambdas.items;
	problem.count = params->lambdas.count;
	if (result == 0 && params->kernels.landmarks.count > 0)
		result = order_landmarks(&problem, err);
	if (result == 0)
		result = fit_grid(&problem, params, fits, err);
	vc_arena_free(&problem.arena);
	return result;
}

struct vc_ridge_params vc_ridge_defaults(void)
{
	return (struct vc_ridge_params){.learner = {.takes = VC_TAKES_SPARSE | VC_TAKES_WEIGHTS,
	                                            .check = check,
	                                            .fit = fit_all},
	                                .kernels.kind = VC_KERNEL_LINEAR};
}
