#include "learn/svm/evidence.h"
#include "base/number.h"
#include "learn/kernel_grid.h"
#include "theory/growth.h"
#include "theory/prior.h"
#include <math.h>

enum { OBJECTIVE_DIGITS = 12, DIAGNOSTIC_DIGITS = 10, EVIDENCE_DIGITS = 8 };

/* The rule needs 2 (max K(x,x) - min K(x,z)). With a free intercept the origin may be moved to the
 * centre of the ball, which makes that at most 4 radius^2; an RBF kernel is never negative. */
double vc_svm_loo_diameter(const struct vc_svm_geometry *geometry)
{
	const double diameter2 = 4 * geometry->radius * geometry->radius;

	return geometry->kernel.kind == VC_KERNEL_RBF ? fmin(diameter2, 2) : diameter2;
}

/* The dimension of the kernel's space on d features, without the constant. */
static double space_dimension(const struct vc_kernel *kernel, size_t d)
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

static void put_rounded(struct vc_fit *fit, const char *key, double value, int digits,
                        enum vc_rounding way)
{
	if (isfinite(value))
		vc_put_number(&fit->evidence, key, vc_round_digits(value, digits, way));
}

static void put_diagnostics(struct vc_fit *fit, const struct vc_svm_summary *summary,
                            const struct vc_svm_geometry *geometry, const struct vc_data *data)
{
	const bool definite = vc_kernel_is_definite(&geometry->kernel);

	put_rounded(fit, "objective", summary->objective, OBJECTIVE_DIGITS, VC_NEAREST);
	vc_put_number(&fit->evidence, "sv", (double)summary->support);
	put_rounded(fit, "norm2", summary->norm2, DIAGNOSTIC_DIGITS, VC_NEAREST);
	if (definite && data->labels)
		put_rounded(fit, "margin", 1 / sqrt(summary->norm2), DIAGNOSTIC_DIGITS, VC_NEAREST);
	put_rounded(fit, "radius", geometry->radius, DIAGNOSTIC_DIGITS, VC_UP);
	vc_put_word(&fit->evidence, "converged", summary->converged ? "yes" : "no");
	if (!data->labels)
		vc_put_number(&fit->evidence, "dof", fmax((double)summary->free_count, 1));
	else if (definite)
		vc_put_number(&fit->evidence, "loo", (double)summary->suspects / (double)data->n);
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

	put_rounded(fit, "log_growth", fmin(growth, points * log(classes)) * (1 + 1e-14),
	            EVIDENCE_DIGITS, VC_UP);
	return VC_EV_GROWTH;
}

void vc_svm_put_evidence(struct vc_fit *fit, const struct vc_svm_summary *summary,
                         const struct vc_svm_geometry *geometry, const struct vc_task *task)
{
	const struct vc_data *data = task->data;
	const struct vc_kernel *kernel = &geometry->kernel;
	const size_t features = vc_feature_count(data->x, data->d);
	const size_t classes = vc_class_count(&data->target);
	/* Columns that are not in use count too, so that choosing among them costs nothing. */
	const double dimension = space_dimension(kernel, features + data->all_count - data->d);
	unsigned kinds = VC_EV_VC;

	put_diagnostics(fit, summary, geometry, data);
	fit->vc = classes > 2 ? INFINITY : dimension + 1;
	if (classes == 0)
		return;
	if (classes == 2 && vc_kernel_is_definite(kernel) && summary->norm2 >= 0) {
		const double ratio = geometry->radius * geometry->radius * summary->norm2;

		vc_put_number(&fit->evidence, "margin_vc",
		              fmin(ceil(ratio), space_dimension(kernel, features)) + 1);
	}
	vc_put_number(&fit->evidence, "prior",
	              vc_prior_kernel(kernel, kernel->gamma == vc_default_gamma(features)));
	kinds |= put_growth(fit, dimension, data);
	if (summary->posterior.known) {
		put_rounded(fit, "gibbs", summary->posterior.gibbs, EVIDENCE_DIGITS, VC_UP);
		put_rounded(fit, "kl", summary->posterior.kl, EVIDENCE_DIGITS, VC_UP);
		kinds |= VC_EV_GIBBS;
	}
	put_doubts(fit, kinds, kernel, &task->survey);
}
