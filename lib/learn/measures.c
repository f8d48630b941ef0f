#include "learn/measures.h"
#include "score/metrics.h"
#include <math.h>
#include <stdlib.h>

int vc_predict_for_measures(struct vc_predictions *out, const struct vc_model *model,
                            const struct vc_data *rows, const struct vc_run *run,
                            struct vc_err *err)
{
	const bool scores = vc_class_count(&model->target) == 2 ||
	                    (rows->labels && vc_model_has_probabilities(model));

	return vc_predict(out, model, rows->x, rows->n, scores, run, err);
}

int vc_measure(struct vc_measures *out, const struct vc_predictions *predictions,
               const struct vc_model *model, const struct vc_data *rows, struct vc_err *err)
{
	struct vc_ranking ranking = {.auc = NAN};

	if (vc_class_count(&model->target) == 2 &&
	    vc_rank_quality(&ranking, predictions, rows->labels, model->target.positive, err) < 0)
		return -1;
	*out = (struct vc_measures){vc_total_loss(predictions, rows), NAN, ranking.auc, NAN, NAN};
	if (!rows->labels)
		out->loss = out->errors;
	else if (predictions->scores && vc_model_has_probabilities(model))
		out->loss = vc_log_loss(predictions, rows->labels);
	return 0;
}

static int measure_groups(struct vc_measures *out, const struct vc_predictions *predictions,
                          const struct vc_data *rows, struct vc_err *err)
{
	struct {
		double loss, rows;
	} *tallies = NULL;
	double sum = 0;

	if (!VC_NEW(tallies, rows->group_count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < rows->n; i++) {
		const double miss = rows->labels ? predictions->labels[i] != rows->labels[i]
		                                 : predictions->values[i] - rows->y[i];

		tallies[rows->groups[i]].loss += miss * miss;
		tallies[rows->groups[i]].rows++;
	}
	out->groups = 0;
	for (size_t g = 0; g < rows->group_count; g++) {
		out->groups += tallies[g].rows > 0;
		sum += tallies[g].rows > 0 ? tallies[g].loss / tallies[g].rows : 0;
	}
	out->group_risk = sum / out->groups;
	free(tallies);
	return 0;
}

int vc_measure_held(struct vc_measures *out, const struct vc_task *task,
                    const struct vc_model *model, struct vc_err *err)
{
	const struct vc_data *const rows = task->held->rows;
	struct vc_predictions predictions = {0};
	int result = vc_predict_for_measures(&predictions, model, rows, task->run, err);

	if (result == 0)
		result = vc_measure(out, &predictions, model, rows, err);
	if (result == 0 && rows->groups)
		result = measure_groups(out, &predictions, rows, err);
	vc_predictions_free(&predictions);
	return result;
}

int vc_held_loss(double *loss, const struct vc_task *task, const struct vc_model *model,
                 struct vc_err *err)
{
	const struct vc_run silent = {.pool = task->run->pool};
	struct vc_task quiet = *task;
	struct vc_measures measures = {0};

	quiet.run = &silent;
	if (vc_measure_held(&measures, &quiet, model, err) < 0)
		return -1;
	*loss = (isnan(measures.loss) ? measures.errors : measures.loss) /
	        (double)task->held->rows->n;
	return 0;
}
