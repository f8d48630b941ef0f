/* One model's cover: the distances of the rows, and the one that becomes its radius. */
#include "base/sort.h"
#include "score/decide/decision_job.h"
#include "score/decide/thresholds.h"
#include <stdlib.h>

/* A radius with which the cover holds row i's truth, however its ends are rounded. */
static double distance_of(const struct vc_model *model, const struct vc_outcome *outcome, size_t i)
{
	const struct vc_predictions *predictions = &outcome->predictions;

	if (outcome->labels)
		return outcome->labels[i] < predictions->classes
		               ? vc_class_distance(model,
		                                   predictions->scores + i * predictions->classes,
		                                   outcome->labels[i])
		               : INFINITY;
	const double f = predictions->values[i], y = outcome->y[i];
	double distance = fabs(y - f);

	while (f - distance > y || f + distance < y)
		distance = nextafter(distance, INFINITY);
	return distance;
}

int vc_cover_row(struct vc_decision_job *job, struct vc_err *err)
{
	struct vc_evaluation *eval = &job->eval;
	const size_t m = eval->outcome.predictions.n;
	struct vc_cover_choice choice;
	double *distances;

	if (vc_choose_cover(&choice, m, job->deciding->goal, job->allowance, err) < 0) {
		job->best = choice.best;
		return -1;
	}
	if (!VC_NEW(distances, m))
		return vc_fail_memory(err);
	for (size_t i = 0; i < m; i++)
		distances[i] = distance_of(&eval->model, &eval->outcome, i);
	qsort(distances, m, sizeof *distances, vc_compare_doubles);
	double radius = distances[choice.rank - 1];

	free(distances);
	/* Many rows may have just this distance, and an export's rounding must not lose them. */
	if (eval->outcome.labels)
		radius += 1e-11 * (radius + 0.01);
	if (!isfinite(2 * radius))
		return vc_fail(
		        err, VC_EDATA,
		        "%s: no cover holds enough of the rows, as too many have %s; ask for less",
		        vc_decision_file(job),
		        eval->outcome.labels ? "labels that the model never saw"
		                             : "errors that overflow");
	eval->model.cover = (struct vc_cover){true, radius};
	const struct vc_figure figures[] = {
	        {"coverage_floor", vc_round_limit(choice.floor, VC_DOWN)},
	        {"width", vc_cover_width(&eval->model, &eval->outcome.predictions)}};

	if (vc_clear_stale(job, 0, err) < 0)
		return -1;
	return vc_evaluation_put(eval, figures, VC_COUNT(figures), err);
}
