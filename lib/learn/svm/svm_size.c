#include "learn/svm/svm_size.h"
#include "learn/kernel_size.h"
#include <math.h>

/* Terms grow with a machine's rows, unless they are landmarks. */
void vc_svm_size_add(struct vc_svm_size *size, const struct vc_svm_plan *plan,
                     const struct vc_svm_job *job, size_t rows, size_t terms)
{
	const double all_rows =
	        (double)plan->task->data->n * (double)vc_max_size(plan->present - 1, 1);

	size->done += job->landmarks > 0 ? 1 / (double)plan->pair_count : (double)rows / all_rows;
	size->terms += (double)terms;
}

static double setting_bytes(const struct vc_svm_plan *plan, double terms)
{
	const struct vc_data *data = plan->task->data;
	const double n = (double)data->n, pairs = (double)plan->pair_count;
	const double numbers = plan->keeps_weights
	                               ? pairs * (double)vc_feature_count(data->x, data->d)
	                               : fmin(terms / n, 1) * vc_cell_count(data);
	const double scores =
	        plan->calibration_fold || plan->classes == 2 ? (double)plan->classes : 0;
	const double held_out = plan->task->fold_count > 0 ? n * (4 + 8 * scores) : 0;

	return pairs * sizeof(struct vc_machine) + terms * VC_TERM_BYTES +
	       numbers * VC_WEIGHT_BYTES + held_out;
}

/* Settings that are yet to start may need fewer terms, so they count for half. */
int vc_svm_size_check(const struct vc_svm_size *size, const struct vc_svm_plan *plan,
                      struct vc_err *err)
{
	const double each = size->done > 0 ? size->terms / size->done : 0;
	const double started = fmin(ceil(size->done), size->settings);
	const double bytes = started * setting_bytes(plan, each) +
	                     (size->settings - started) * setting_bytes(plan, each / 2);

	if (size->settings > 1)
		return vc_check_size(plan->task->data, bytes, "a model for each setting",
		                     "try fewer settings at once", err);
	return vc_check_size(plan->task->data, bytes,
	                     plan->present > 2 ? "a machine for each pair of classes" : "the model",
	                     plan->present > 2 ? "use fewer classes, rows or features"
	                                       : "use fewer rows or features",
	                     err);
}
