#include "learn/svm/svm_evidence.h"
#include "base/number.h"
#include "learn/kernel_class.h"
#include <float.h>
#include <math.h>

enum { OBJECTIVE_DIGITS = 12, DIAGNOSTIC_DIGITS = 10, EVIDENCE_DIGITS = 8 };

static void put_rounded(struct vc_fit *fit, const char *key, double value, int digits,
                        enum vc_rounding way)
{
	if (isfinite(value))
		vc_put_number(&fit->evidence, key, vc_round_digits(value, digits, way));
}

/* On huge values the rounding of a polynomial kernel can outweigh the margin. The saved model is
 * then no polynomial, and a solver may have fitted the rounding itself. */
static bool is_lost_in_rounding(const struct vc_svm_summary *summary,
                                const struct vc_svm_geometry *geometry)
{
	return geometry->kernel.kind == VC_KERNEL_POLY && !summary->converged &&
	       DBL_EPSILON * summary->mass * geometry->largest > 1e-3;
}

static void put_diagnostics(struct vc_fit *fit, const struct vc_svm_summary *summary,
                            const struct vc_svm_geometry *geometry, const struct vc_data *data)
{
	const bool definite = vc_kernel_is_definite(&geometry->kernel);

	put_rounded(fit, "objective", summary->objective, OBJECTIVE_DIGITS, VC_NEAREST);
	vc_put_number(&fit->evidence, "sv", (double)summary->support);
	put_rounded(fit, "norm2", summary->norm2, DIAGNOSTIC_DIGITS, VC_NEAREST);
	if (definite && data->labels && !summary->on_landmarks)
		put_rounded(fit, "margin", 1 / sqrt(summary->norm2), DIAGNOSTIC_DIGITS, VC_NEAREST);
	if (!is_lost_in_rounding(summary, geometry))
		put_rounded(fit, "radius", geometry->radius, DIAGNOSTIC_DIGITS, VC_UP);
	vc_put_word(&fit->evidence, "converged", summary->converged ? "yes" : "no");
	if (summary->on_landmarks)
		return;
	if (!data->labels)
		vc_put_number(&fit->evidence, "dof", fmax((double)summary->free_count, 1));
	else if (definite && summary->converged && vc_rows_stand_alone(data))
		vc_put_number(&fit->evidence, "loo", (double)summary->suspects / (double)data->n);
}

void vc_svm_put_evidence(struct vc_fit *fit, const struct vc_svm_summary *summary,
                         const struct vc_svm_geometry *geometry, const struct vc_task *task)
{
	const struct vc_data *data = task->data;
	const struct vc_kernel *kernel = &geometry->kernel;

	put_diagnostics(fit, summary, geometry, data);
	if (is_lost_in_rounding(summary, geometry)) {
		fit->vc = INFINITY;
		return;
	}
	if (vc_class_count(&data->target) == 2 && vc_kernel_is_definite(kernel) &&
	    summary->norm2 >= 0 && !summary->on_landmarks) {
		const double ratio = geometry->radius * geometry->radius * summary->norm2;
		const double dimension =
		        vc_kernel_dimension(kernel, vc_feature_count(data->x, data->d));

		vc_put_number(&fit->evidence, "margin_vc", fmin(ceil(ratio), dimension) + 1);
	}
	vc_put_kernel_class(fit, kernel, task, summary->posterior.known ? VC_EV_GIBBS : 0);
	if (summary->posterior.known) {
		put_rounded(fit, "gibbs", summary->posterior.gibbs, EVIDENCE_DIGITS, VC_UP);
		put_rounded(fit, "kl", summary->posterior.kl, EVIDENCE_DIGITS, VC_UP);
	}
}
