#include "learn/svm/kernel/smo_answer.h"
#include <float.h>

enum { BAND = 20 * VC_SUM_RUN };

static double bias_of(const struct vc_smo *smo)
{
	double sum = 0;
	size_t count = 0;

	for (size_t v = 0; v < smo->count; v++) {
		const struct vc_smo_variable *variable = &smo->variables[v];

		if (vc_smo_is_free(variable)) {
			sum += smo->residual[variable->place] + smo->up[variable->place];
			count++;
		}
	}
	return count ? sum / (double)count : (smo->top + smo->bottom) / 2;
}

/* The error of single precision. A kernel value has the same bits each time, so its error counts
 * once for the final beta; but the sums are rounded anew at every move.
 *
 * Let r be a source's scaled length, and D its scaled distance from a point of length s <= r + D.
 * No partial sum of their exponent exceeds D^2 + r^2 + s^2 in size, and the value is 2^-(D^2).
 * With K for the value, the product of the two is at most 2 r^2 + (2 r D + 2 D^2) K - 2 r^2 (1 -
 * K). The terms after the first peak, over r, at 2 D^2 K + D^2 K^2 / (2 - 2 K), which is
 * below 1.26.
 *
 * The exponent is rounded `depth` times as it is summed; twice in the features and twice in the
 * norms; and four times more if rare features have a part in it. The slack in ln 2 < 0.75 covers
 * higher orders while the exponent is out by under 0.05. */
static double single_error(const struct vc_smo *smo)
{
	const struct vc_kernel_points *points = &smo->data->points;
	const size_t full = points->common.dense;
	const size_t depth =
	        vc_min_size(full, VC_FEATURE_RUN) + full / VC_FEATURE_RUN + points->longest;
	const double unit = FLT_EPSILON / 2;
	const double per_term = (double)(depth + (points->rare.sparse ? 8 : 4)) * unit;
	double error = (VC_SUM_RUN + 3) * unit * 1.05 * smo->path_length;

	for (size_t v = 0; v < smo->count; v++) {
		const struct vc_smo_variable *variable = &smo->variables[v];
		const double r = sqrt(points->scaled_norms[variable->point]);

		if (variable->beta == 0)
			continue;
		/* Beyond D = 8 both the true and the computed value are below 2^-59. */
		if (per_term * 2 * (r + 8) * (r + 8) > 0.05)
			return INFINITY;
		error += fabs(variable->beta) * (0.75 * per_term * (2 * r * r + 1.26) + 4e-7);
	}
	return error;
}

/* The error of double precision, here and in the predictor, each in any order of summation. */
static double double_error(const struct vc_smo *smo)
{
	const struct vc_kernel *kernel = &smo->data->points.kernel;
	const double growth = kernel->kind == VC_KERNEL_RBF    ? 8 * VC_NORM_LIMIT
	                      : kernel->kind == VC_KERNEL_POLY ? kernel->degree + 1.0
	                                                       : 1;
	const double additions = (double)(smo->data->batch->rows->n + smo->rounds + 64);
	double level = fmax(fabs(smo->top), fabs(smo->bottom)) + smo->epsilon;

	for (size_t v = 0; v < smo->count; v++)
		if (fabs(smo->variables[v].target) > level)
			level = fabs(smo->variables[v].target);
	return 2 * DBL_EPSILON *
	       (smo->path_length * smo->data->largest_size *
	                (growth * (double)(smo->data->terms + 8) + additions) +
	        level * additions);
}

double vc_smo_error_bound(const struct vc_smo *smo)
{
	return double_error(smo) + (smo->ops == smo->data->exact ? 0 : single_error(smo));
}

/* beta' K beta in double precision: each band of the support with itself, and twice with the rest
 * of it. Uses up the arrays that go by place. */
static int exact_norm(double *norm2, struct vc_smo_gradient *gradient, struct vc_err *err)
{
	struct vc_smo *smo = gradient->smo;
	double *sums = smo->residual;

	smo->ops = smo->data->exact;
	*norm2 = 0;
	for (size_t i = 0; i < smo->terms.count; i++)
		smo->points[i] = smo->variables[smo->terms.variables[i]].point;
	for (size_t first = 0; first < smo->terms.count; first += BAND) {
		const size_t rest = smo->terms.count - first;
		const struct vc_smo_terms band = vc_smo_some_terms(smo->terms, first, BAND);

		for (size_t i = 0; i < rest; i++)
			sums[i] = 0;
		if (vc_smo_subtract(sums, smo->points + first, rest, band, gradient, err) < 0)
			return -1;
		for (size_t i = 0; i < rest; i++)
			*norm2 -= (i < band.count ? 1 : 2) * band.weights[i] * sums[i];
	}
	return 0;
}

/* Twins take their variable's beta in turn, each as much as it may: the fewest support vectors.
 * Uses up the variables. */
static void share_out(double *coef, struct vc_smo *smo, const struct vc_svm_problem *problem)
{
	for (size_t i = 0; i < problem->n; i++) {
		struct vc_smo_variable *variable = &smo->variables[smo->variable_of[i]];
		const double left = fabs(variable->beta), cost = problem->cost[i];

		if (left == 0)
			continue;
		coef[i] = copysign(left < cost ? left : cost, variable->beta);
		if (variable->beta == variable->low || variable->beta == variable->high)
			continue;
		variable->beta =
		        left <= cost * (1 + 16 * DBL_EPSILON) ? 0 : variable->beta - coef[i];
	}
}

int vc_smo_answer(struct vc_svm_solution *solution, struct vc_smo_gradient *gradient,
                  const struct vc_svm_problem *problem, struct vc_err *err)
{
	struct vc_smo *smo = gradient->smo;
	double linear = 0, mass = 0;

	VC_TAKE(&solution->arena, solution->coef, problem->n);
	VC_TAKE(&solution->arena, solution->f, problem->n);
	VC_TAKE(&solution->arena, solution->probe_f, problem->probe_count);
	if (solution->arena.failed)
		return vc_fail_memory(err);
	solution->gap = fmax(smo->top - smo->bottom, 0);
	solution->bias = bias_of(smo);
	solution->f_error = vc_smo_error_bound(smo);
	solution->norm2 = 0;
	for (size_t v = 0; v < smo->count; v++) {
		const struct vc_smo_variable *variable = &smo->variables[v];

		mass += fabs(variable->beta);
		linear += variable->beta * variable->target - smo->epsilon * fabs(variable->beta);
		solution->norm2 +=
		        variable->beta * (variable->target - smo->residual[variable->place]);
	}
	for (size_t i = 0; i < problem->n; i++) {
		const struct vc_smo_variable *variable = &smo->variables[smo->variable_of[i]];

		solution->f[i] = variable->target - smo->residual[variable->place] + solution->bias;
	}
	vc_smo_list_support(smo);
	if (vc_smo_subtract(solution->probe_f, problem->probes, problem->probe_count, smo->terms,
	                    gradient, err) < 0)
		return -1;
	for (size_t i = 0; i < problem->probe_count; i++)
		solution->probe_f[i] = solution->bias - solution->probe_f[i];
	/* Margin bounds rest on the norm of a fitted model; a fold's is only for show. */
	if (smo->ops != smo->data->exact && !problem->probe_count &&
	    exact_norm(&solution->norm2, gradient, err) < 0)
		return -1;
	solution->norm2_error =
	        mass * (smo->ops == smo->data->exact ? 2 * double_error(smo) : solution->f_error);
	solution->objective = linear - solution->norm2 / 2;
	solution->computed = smo->computed;
	share_out(solution->coef, smo, problem);
	return 0;
}
