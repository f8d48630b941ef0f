#include "learn/kernel_class.h"
#include "base/number.h"
#include "learn/kernel_grid.h"
#include "theory/growth.h"
#include "theory/prior.h"
#include <math.h>

enum { GROWTH_DIGITS = 8 };

bool vc_kernel_is_definite(const struct vc_kernel *kernel)
{
	return kernel->kind != VC_KERNEL_SIGMOID && kernel->coef0 >= 0;
}

double vc_kernel_dimension(const struct vc_kernel *kernel, size_t d)
{
	double monomials = 1;

	if (kernel->kind == VC_KERNEL_LINEAR)
		return (double)d;
	if (kernel->kind != VC_KERNEL_POLY)
		return INFINITY;
	/* Each partial product is a binomial coefficient, so all is exact below 2^53. */
	for (unsigned p = 1; p <= kernel->degree; p++) {
		monomials *= (double)(d + p);
		if (monomials > 0x1p53)
			return INFINITY;
		monomials /= p;
	}
	return monomials - 1;
}

/* Planes and polynomials are the same class on any rising affine map of each column, and on a
 * subset of the columns they are part of the class on all. A norm is neither. */
static void put_doubts(struct vc_fit *fit, unsigned kinds, const struct vc_kernel *kernel,
                       const struct vc_survey *survey)
{
	const struct {
		bool applies;
		unsigned kinds;
		enum vc_doubt why;
	} doubts[] = {
	        {survey->derived, survey->rescaled ? VC_EV_GIBBS : VC_EV_ALL, VC_WHY_RECIPE},
	        {survey->sparse, VC_EV_ALL, VC_WHY_SPARSE},
	        {survey->subset, VC_EV_GIBBS, VC_WHY_SUBSET},
	        {!vc_kernel_is_definite(kernel), VC_EV_ALL, VC_WHY_INDEFINITE},
	};

	for (size_t i = 0; i < VC_COUNT(doubts); i++)
		if (doubts[i].applies && (doubts[i].kinds & kinds))
			vc_fit_doubt(fit, doubts[i].kinds & kinds, doubts[i].why);
}

/* One against one: a labeling is fixed by those of the pairs. Returns the kind, if it is written.
 */
static unsigned put_growth(struct vc_fit *fit, double dimension, const struct vc_data *data)
{
	const double classes = (double)vc_class_count(&data->target), points = 5 * (double)data->n;

	if (isinf(dimension))
		return 0;
	const double growth = classes * (classes - 1) / 2 * vc_log_growth_plane(points, dimension);

	vc_put_number(&fit->evidence, "log_growth",
	              vc_round_digits(fmin(growth, points * log(classes)) * (1 + 1e-14),
	                              GROWTH_DIGITS, VC_UP));
	return VC_EV_GROWTH;
}

void vc_put_kernel_class(struct vc_fit *fit, const struct vc_kernel *kernel,
                         const struct vc_task *task, unsigned more_kinds)
{
	const struct vc_data *data = task->data;
	const size_t features = vc_feature_count(data->x, data->d);
	const size_t classes = vc_class_count(&data->target);
	/* Columns that are not in use count too, so that choosing among them costs nothing. */
	const double dimension = vc_kernel_dimension(kernel, features + data->all_count - data->d);

	fit->vc = classes > 2 ? INFINITY : dimension + 1;
	if (classes == 0)
		return;
	vc_put_number(&fit->evidence, "prior",
	              vc_prior_kernel(kernel, kernel->gamma == vc_default_gamma(features)));
	put_doubts(fit, VC_EV_VC | put_growth(fit, dimension, data) | more_kinds, kernel,
	           &task->survey);
}
