/* Settings, the path of warm starts, and the models.
 *
 * A small lambda is reached through the powers of ten above it, each solved roughly from the one
 * before (Friedman, Hastie and Tibshirani 2010). That path depends on the table alone, so a model
 * does not depend on the rest of the list. */
#include "learn/logit/logit.h"
#include "base/sort.h"
#include "learn/kernel_class.h"
#include "learn/kernel_size.h"
#include "learn/logit/logit_solver.h"
#include <math.h>
#include <string.h>

enum { MOST_POWERS = 8 };

static const double TOLERANCE = 1e-10, PATH_TOLERANCE = 1e-3;
static const double ABSENT_BIAS = -40; /* of a class without rows */

struct logit_job {
	const struct vc_logit_params *params;
	const struct vc_task *task;
	struct vc_logit_rows rows;
	struct vc_logit_solver solver;
	uint32_t *output_of; /* for each class; VC_NONE if it has no rows */
	double *spread;
	double total_weight;
	double *warm;          /* the latest point of the path */
	int power, last_power; /* of ten, for its next point and its last */
	struct vc_arena arena;
};

static int check(struct vc_learner *self, struct vc_err *err)
{
	static const double one = 1;
	struct vc_logit_params *const params = (struct vc_logit_params *)self;

	if (params->lambdas.count == 0)
		params->lambdas = (struct vc_numbers){&one, 1};
	if (params->lambdas.count > VC_GRID_MAX)
		return vc_fail(err, VC_EUSAGE, "--lambda: more values than the limit of %d",
		               VC_GRID_MAX);
	return 0;
}

/* Give each row its output and its weight, and start from the best intercepts alone. */
static int weigh_rows(struct logit_job *job, struct vc_err *err)
{
	const struct vc_data *const data = job->task->data;
	const double *const class_weights = job->task->class_weights;
	const size_t classes = vc_class_count(&data->target);
	struct vc_log_loss *const loss = &job->solver.loss;
	double *weights, *totals;
	uint32_t *labels, present = 0;

	VC_TAKE(&job->arena, job->output_of, classes);
	VC_TAKE(&job->arena, totals, classes);
	VC_TAKE(&job->arena, weights, data->n);
	VC_TAKE(&job->arena, labels, data->n);
	if (job->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; i++) {
		weights[i] = (data->weights ? data->weights[i] : 1) *
		             (class_weights ? class_weights[data->labels[i]] : 1);
		totals[data->labels[i]] += weights[i];
		job->total_weight += weights[i];
	}
	for (size_t c = 0; c < classes; c++)
		job->output_of[c] = totals[c] > 0 ? present++ : VC_NONE;
	if (present < 2 || !isfinite(job->total_weight))
		return vc_fail(err, VC_EDATA,
		               "%s: the weights are too large, or leave only one class; bring them "
		               "nearer to 1",
		               vc_data_file(data, 0));
	for (size_t i = 0; i < data->n; i++)
		labels[i] = weights[i] > 0 ? job->output_of[data->labels[i]] : 0;
	*loss = (struct vc_log_loss){.rows = &job->rows,
	                             .labels = labels,
	                             .weights = weights,
	                             .outputs = classes == 2 ? 1 : present,
	                             .run = job->task->run};
	const double lambdas = (double)job->params->lambdas.count;
	const double bytes =
	        vc_logit_solver_bytes(&job->rows, loss->outputs) +
	        VC_WEIGHT_BYTES * lambdas * (double)classes * (double)job->rows.features;

	if (vc_check_size(data, bytes, "a fit with a weight for each feature and class",
	                  "use fewer features, classes or values of --lambda", err) < 0)
		return -1;
	if (!VC_TAKE(&job->arena, job->warm, job->rows.features * loss->outputs) ||
	    !VC_TAKE(&job->arena, job->solver.w, job->rows.features * loss->outputs))
		return vc_fail_memory(err);
	for (size_t c = 0; classes > 2 && c < classes; c++)
		if (job->output_of[c] != VC_NONE)
			job->warm[job->output_of[c]] = log(totals[c]) - log(job->total_weight);
	if (classes == 2)
		job->warm[0] = log(totals[1]) - log(totals[0]);
	return 0;
}

static int find_spread(struct logit_job *job, struct vc_err *err)
{
	if (!VC_TAKE(&job->arena, job->spread, job->rows.features))
		return vc_fail_memory(err);
	if (vc_logit_spread(job->spread, &job->rows, job->task->data->weights, err) < 0)
		return -1;
	for (size_t f = 0; f + 1 < job->rows.features; f++)
		if (!(job->spread[f] < 1e100))
			return vc_fail(err, VC_EDATA,
			               "%s: the numbers are too large to fit; pipe the table "
			               "through feature-code",
			               vc_data_file(job->task->data, 0));
	return 0;
}

/* The path starts at 1. Where L1 must find a few features among very many, it starts just under
 * the lambda that leaves none. */
static int start_path(struct logit_job *job, struct vc_err *err)
{
	struct vc_logit_solver *const solver = &job->solver;
	double steepest = 0;

	if (solver->columns.starts) {
		memcpy(solver->w, job->warm, solver->loss.size * sizeof *solver->w);
		if (vc_logit_evaluate(solver, err) < 0)
			return -1;
		for (size_t i = 0; i < solver->loss.size; i++)
			steepest = fmax(steepest, fabs(solver->gradient[i]));
		job->power = (int)floor(log10(fmin(fmax(steepest, 1e-30), 1e30)));
	}
	job->last_power = job->power - MOST_POWERS + 1;
	return 0;
}

static int solve_from_path(struct logit_job *job, double lambda, double tolerance,
                           const struct vc_run *progress, struct vc_err *err)
{
	struct vc_logit_solver *const solver = &job->solver;

	memcpy(solver->w, job->warm, solver->loss.size * sizeof *solver->w);
	solver->l1 = lambda * job->params->l1_share;
	solver->l2 = lambda * (1 - job->params->l1_share);
	return vc_logit_solve(solver, tolerance, progress, err);
}

/* Solve at each power of ten on the way, and then at lambda, which takes about twice as long. */
static int follow_path(struct logit_job *job, double lambda, const struct vc_run *progress,
                       struct vc_err *err)
{
	struct vc_run_part part;
	int stops = 0;

	while (job->power - stops >= job->last_power && pow(10, job->power - stops) > 2 * lambda)
		stops++;
	const double share = 1.0 / (stops + 2);

	for (int i = 0; i < stops; i++, job->power--) {
		if (solve_from_path(
		            job, pow(10, job->power), PATH_TOLERANCE,
		            vc_run_part(&part, progress, NULL, i * share, (i + 1) * share, false),
		            err) < 0)
			return -1;
		memcpy(job->warm, job->solver.w, job->solver.loss.size * sizeof *job->warm);
	}
	return solve_from_path(job, lambda, TOLERANCE,
	                       vc_run_part(&part, progress, NULL, stops * share, 1, false), err);
}

static int fill_model(struct vc_model *model, size_t *nonzero, const struct logit_job *job,
                      struct vc_err *err)
{
	const struct vc_logit_rows *const rows = &job->rows;
	const size_t classes = vc_class_count(&model->target), outputs = job->solver.loss.outputs;
	const size_t features = rows->features - 1;

	model->rule = VC_SOFTMAX;
	if (!VC_TAKE(&model->arena, model->machines, classes) ||
	    !VC_TAKE(&model->arena, model->spread, features))
		return vc_fail_memory(err);
	model->machine_count = classes == 2 ? 1 : classes;
	memcpy(model->spread, job->spread, features * sizeof *model->spread);
	for (uint32_t m = 0; m < model->machine_count; m++) {
		struct vc_machine *const machine = &model->machines[m];
		const uint32_t output = classes == 2 ? 0 : job->output_of[m];

		if (!VC_TAKE(&model->arena, machine->w, features))
			return vc_fail_memory(err);
		machine->positive = classes == 2 ? 1 : m;
		machine->bias = output == VC_NONE ? ABSENT_BIAS : job->solver.w[output];
		for (size_t f = 0; output != VC_NONE && f < features; f++) {
			machine->w[f] = job->solver.w[rows->place[f] * outputs + output];
			machine->bias -= machine->w[f] * rows->shift[rows->place[f]];
			*nonzero += machine->w[f] != 0;
		}
	}
	return 0;
}

static void tell_doubts(const struct logit_job *job, double lambda)
{
	const struct vc_logit_solver *const solver = &job->solver;

	if (!solver->converged)
		vc_tell(job->task->run, VC_WARNING,
		        "lambda %g: stopped short of the best fit; raise --lambda, or scale the "
		        "columns with feature-code",
		        lambda);
	else if (lambda == 0 && solver->loss_value < 1e-5)
		vc_tell(job->task->run, VC_NOTE,
		        "lambda 0: the classes are fully separated, so larger weights always fit "
		        "better; the fit ends where no loss is left");
}

static int fill_fit(struct vc_fit *fit, const struct logit_job *job, double lambda,
                    struct vc_err *err)
{
	const struct vc_kernel linear = {.kind = VC_KERNEL_LINEAR};
	size_t nonzero = 0;

	if (fill_model(&fit->model, &nonzero, job, err) < 0)
		return -1;
	vc_fit_chose(fit, "lambda", lambda, 1);
	vc_put_number(&fit->params, "lambda", lambda);
	vc_put_number(&fit->params, "l1", job->params->l1_share);
	if (job->task->like)
		return 0;
	vc_put_number(&fit->evidence, "objective", job->solver.objective);
	vc_put_number(&fit->evidence, "loss", job->solver.loss_value / job->total_weight);
	vc_put_number(&fit->evidence, "nonzero", (double)nonzero);
	vc_put_word(&fit->evidence, "converged", job->solver.converged ? "yes" : "no");
	vc_put_kernel_class(fit, &linear, job->task, 0);
	tell_doubts(job, lambda);
	return 0;
}

/* From the largest lambda down, which is the way of the path. */
static int fit_lambdas(struct logit_job *job, struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_numbers lambdas = job->params->lambdas;
	const size_t first = fits->count;
	struct vc_fit *fit;
	uint32_t *order;

	if (!VC_TAKE(&job->arena, order, lambdas.count))
		return vc_fail_memory(err);
	if (vc_sort_order(order, lambdas.items, lambdas.count, err) < 0)
		return -1;
	for (size_t i = 0; i < lambdas.count; i++)
		if (vc_fits_append(&fit, fits, "logit", VC_LINEAR, job->task->data, err) < 0)
			return -1;
	for (size_t done = 0; done < lambdas.count; done++) {
		const size_t index = order[lambdas.count - 1 - done];
		const double lambda = lambdas.items[index], count = (double)lambdas.count;
		struct vc_run_part part;
		const struct vc_run *progress =
		        vc_run_part(&part, job->task->run, NULL, (double)done / count,
		                    (double)(done + 1) / count, false);

		if (follow_path(job, lambda, progress, err) < 0)
			return -1;
		if (fill_fit(&fits->items[first + index], job, lambda, err) < 0)
			return -1;
	}
	return 0;
}

static int run_job(struct logit_job *job, struct vc_fits *fits, struct vc_err *err)
{
	if (vc_logit_rows_make(&job->rows, job->task->data, job->task->run, err) < 0)
		return -1;
	if (find_spread(job, err) < 0)
		return -1;
	if (weigh_rows(job, err) < 0)
		return -1;
	if (vc_logit_solver_open(&job->solver, job->params->l1_share > 0, err) < 0)
		return -1;
	if (start_path(job, err) < 0)
		return -1;
	return fit_lambdas(job, fits, err);
}

static int fit_all(const struct vc_learner *self, const struct vc_task *task, struct vc_fits *fits,
                   struct vc_err *err)
{
	struct logit_job job = {.params = (const struct vc_logit_params *)self, .task = task};
	const int status = run_job(&job, fits, err);

	vc_arena_free(&job.solver.arena);
	vc_arena_free(&job.arena);
	vc_logit_rows_free(&job.rows);
	return status;
}

struct vc_logit_params vc_logit_defaults(void)
{
	return (struct vc_logit_params){.learner = {.takes = VC_TAKES_SPARSE | VC_TAKES_WEIGHTS,
	                                            .check = check,
	                                            .fit = fit_all}};
}
