#include "learn/ridge/problem.h"
#include "numeric/moments.h"
#include "numeric/offsets.h"
#include "numeric/vector.h"
#include <math.h>
#include <string.h>

/* Measured from the first value, so that an offset costs no digits and a constant is exact. */
static void find_moments(double *mean, double *spread, const double *values,
                         const struct vc_ridge_problem *problem)
{
	const double *const weights = problem->task->data->weights;
	const size_t n = problem->n;
	double sums[4] = {0}, squares[4] = {0};

	for (size_t i = 0; i < n; i += 4) {
		for (size_t lane = 0; lane < 4; lane++) {
			const double apart = i + lane < n ? values[i + lane] - values[0] : 0;
			const double weighted =
			        weights && i + lane < n ? weights[i + lane] * apart : apart;

			sums[lane] += weighted;
			squares[lane] += weighted * apart;
		}
	}
	const double shift = (sums[0] + sums[1] + sums[2] + sums[3]) / problem->total;

	*mean = values[0] + shift;
	*spread = sqrt(fmax((squares[0] + squares[1] + squares[2] + squares[3]) / problem->total -
	                            shift * shift,
	                    0));
}

struct ridge_survey {
	struct vc_ridge_problem *problem;
	size_t *offsets; /* each column's first feature */
};

static int survey_column(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct ridge_survey *const survey = context;
	const struct vc_ridge_problem *const problem = survey->problem;
	const struct vc_column *const column = &problem->task->data->x[index];
	const size_t at = survey->offsets[index];

	(void)worker;
	if (column->type != VC_SPARSE) {
		find_moments(problem->means + at, problem->spread + at, column->values, problem);
		return 0;
	}
	const struct vc_sparse_view cells = {problem->n,     column->levels->count,
	                                     column->starts, column->codes,
	                                     column->values, problem->task->data->weights};

	return vc_sparse_moments(problem->means + at, problem->spread + at, &cells, err);
}

int vc_ridge_describe(struct vc_ridge_problem *problem, const struct vc_task *task,
                      struct vc_err *err)
{
	const struct vc_data *const data = task->data;
	const size_t classes = vc_class_count(&data->target);
	struct vc_arena *const arena = &problem->arena;
	struct ridge_survey survey = {.problem = problem};
	double spread = 0;

	*problem = (struct vc_ridge_problem){.task = task,
	                                     .n = data->n,
	                                     .total = data->weights ? 0 : (double)data->n,
	                                     .features = vc_feature_count(data->x, data->d),
	                                     .targets = classes > 2 ? classes : 1};
	if (!VC_TAKE(arena, problem->target_means, problem->targets) ||
	    !VC_TAKE(arena, problem->means, problem->features) ||
	    !VC_TAKE(arena, problem->spread, problem->features) ||
	    !VC_TAKE(arena, survey.offsets, data->d))
		return vc_fail_memory(err);
	if (data->weights && !VC_TAKE(arena, problem->roots, data->n))
		return vc_fail_memory(err);
	for (size_t i = 0; data->weights && i < data->n; i++) {
		problem->roots[i] = sqrt(data->weights[i]);
		problem->total += data->weights[i];
	}
	for (size_t j = 0; j < data->d; j++)
		if (data->x[j].type != VC_SPARSE)
			survey.offsets[j] = problem->dense++;
	for (size_t j = 0, next = problem->dense; j < data->d; j++) {
		if (data->x[j].type == VC_SPARSE) {
			survey.offsets[j] = next;
			next += data->x[j].levels->count;
		}
	}
	if (data->y)
		find_moments(problem->target_means, &spread, data->y, problem);
	for (size_t t = 0; data->labels && t < problem->targets; t++) {
		double sum = 0;

		for (size_t i = 0; i < data->n; i++)
			sum += vc_ridge_target(problem, t, i) *
			       (data->weights ? data->weights[i] : 1);
		problem->target_means[t] = sum / problem->total;
	}
	return vc_parallel(task->run, data->d, survey_column, &survey, err);
}

int vc_ridge_centred_rows(struct vc_rows *rows, const struct vc_ridge_problem *problem,
                          struct vc_err *err)
{
	const struct vc_data *const data = problem->task->data;
	struct vc_arena arena = {0};
	struct vc_offsets offsets;

	if (vc_rows_gather(rows, data->x, data->d, 0, data->n, err) < 0)
		return -1;
	for (size_t i = 0; rows->dense > 0 && i < rows->n; i++)
		vc_vector_add(rows->x + i * rows->dense, -1, problem->means, rows->dense);
	const int result = vc_offsets_find(&offsets, rows, &arena, err);

	if (result == 0)
		vc_offsets_subtract(rows, &offsets);
	vc_arena_free(&arena);
	return result;
}

void vc_ridge_load_targets(double *y, const struct vc_ridge_problem *problem, size_t first,
                           size_t count)
{
	for (size_t t = 0; t < problem->targets; t++)
		for (size_t i = 0; i < count; i++)
			y[t * count + i] = vc_ridge_target(problem, t, first + i) *
			                   vc_ridge_root(problem, first + i);
}

void vc_ridge_centre(double *x, size_t stride, const struct vc_ridge_problem *problem)
{
	double sum = 0;

	for (size_t i = 0; i < problem->n; i++)
		sum += x[i * stride] * vc_ridge_root(problem, i);
	for (size_t i = 0; i < problem->n; i++)
		x[i * stride] -= sum / problem->total * vc_ridge_root(problem, i);
}

void vc_ridge_combine(double *w, const struct vc_rows *rows, const double *x, size_t stride,
                      const struct vc_ridge_problem *problem)
{
	memset(w, 0, problem->features * sizeof *w);
	for (size_t i = 0; i < rows->n; i++)
		vc_row_add(w, x[i * stride] * vc_ridge_root(problem, i), rows, i);
}

double vc_ridge_store_linear(struct vc_machine *machine, size_t target, const double *w,
                             const double *x, size_t stride, const struct vc_ridge_problem *problem)
{
	if (machine->w && machine->w != w)
		memcpy(machine->w, w, problem->features * sizeof *w);
	for (uint32_t i = 0; i < machine->term_count; i++)
		machine->terms[i] = (struct vc_term){
		        .vector = i, .row = i, .coef = x[i * stride] * vc_ridge_root(problem, i)};
	machine->bias =
	        problem->target_means[target] - vc_vector_dot(w, problem->means, problem->features);
	return vc_vector_dot(w, w, problem->features);
}

int vc_ridge_overflow(const struct vc_ridge_problem *problem, struct vc_err *err)
{
	return vc_fail(err, VC_EDATA,
	               "%s: the numbers are so large that their products overflow; scale them with "
	               "feature-code",
	               vc_data_file(problem->task->data, 0));
}
