/* Models and their predictions in the C API. */
#include "api/objects.h"
#include "model/cell.h"
#include "model/stream/bind.h"
#include <math.h>
#include <stdlib.h>

struct vckit_model {
	struct vc_model model;
};

struct vckit_predictions {
	double *values; /* a number, or the index of a class */
	size_t n, capacity;
	struct vc_dict classes; /* empty in regression */
};

vckit_model *vckit_model_load(vckit *kit, const vckit_candidates *candidates, size_t row)
{
	if (!vc_api_ready(kit, candidates))
		return NULL;
	if (row >= candidates->stored.n) {
		vc_err_set(&kit->err, VC_EUSAGE, "there is no row %zu among %zu candidates", row,
		           candidates->stored.n);
		return NULL;
	}
	vckit_model *const model = vc_api_object(kit, sizeof *model);

	if (!model || vc_model_load(&model->model, &candidates->stored, row, &kit->err) == 0)
		return model;
	vckit_model_free(model);
	return NULL;
}

void vckit_model_free(vckit_model *model)
{
	if (model)
		vc_model_free(&model->model);
	free(model);
}

static int copy_classes(struct vc_dict *classes, const struct vc_target *target, struct vc_err *err)
{
	for (size_t c = 0; c < vc_class_count(target); c++)
		if (vc_dict_add(classes, target->classes->items[c]) == VC_NONE)
			return vc_fail_memory(err);
	return 0;
}

static int add_chunk(vckit_predictions *all, struct vc_predictor *predictor,
                     const struct vc_plan *plan, const struct vc_typed_batch *chunk,
                     struct vc_err *err)
{
	struct vc_predictions some = {0};

	if (!VC_RESERVE(all->values, all->capacity, all->n + chunk->batch.n))
		return vc_fail_memory(err);
	int result = vc_predictions_open(&some, chunk->batch.n, all->classes.count, false, err);

	if (result == 0)
		result = vc_predict_chunk(&some, 0, predictor, plan, chunk, err);
	for (size_t i = 0; result == 0 && i < some.n; i++)
		all->values[all->n++] = some.labels ? some.labels[i] : some.values[i];
	vc_predictions_free(&some);
	return result;
}

static int predict_all(vckit_predictions *all, const struct vc_model *model,
                       struct vc_typed_stream *typed, struct vc_err *err)
{
	struct vc_plan plan = {0};
	struct vc_predictor *predictor = NULL;
	int result = copy_classes(&all->classes, &model->target, err);

	if (result == 0)
		result = vc_model_plan(&plan, typed, model, false, err);
	if (result == 0)
		result = vc_predictor_open(&predictor, model, typed->run, err);
	for (bool more = true; more && result == 0;) {
		struct vc_arena arena = {0};
		struct vc_typed_batch chunk = {0};

		result = vc_typed_stream_next(typed, &chunk, &arena, err);
		if (result == 0)
			result = add_chunk(all, predictor, &plan, &chunk, err);
		more = chunk.batch.n > 0;
		vc_arena_free(&arena);
	}
	if (result == 0)
		vc_typed_stream_report(typed);
	vc_predictor_close(predictor);
	return result;
}

vckit_predictions *vckit_predict(vckit *kit, const vckit_model *model, const vckit_table *table)
{
	if (!vc_api_ready(kit, model && table))
		return NULL;
	const struct vc_run *const run = vc_api_begin(kit);
	struct vc_source source = vc_api_source(table);
	vckit_predictions *const all = vc_api_object(kit, sizeof *all);
	struct vc_typed_stream typed = {0};

	source.every_row = true;
	int result = all ? vc_typed_stream_open(&typed, &source, run, &kit->err) : -1;

	if (result == 0)
		result = predict_all(all, &model->model, &typed, &kit->err);
	vc_typed_stream_close(&typed);
	if (result == 0)
		return all;
	vckit_predictions_free(all);
	return NULL;
}

size_t vckit_predictions_count(const vckit_predictions *predictions)
{
	return predictions ? predictions->n : 0;
}

const char *vckit_predictions_label(const vckit_predictions *predictions, size_t row)
{
	if (row >= vckit_predictions_count(predictions) || predictions->classes.count == 0)
		return NULL;
	return predictions->classes.items[(size_t)predictions->values[row]].text;
}

double vckit_predictions_value(const vckit_predictions *predictions, size_t row)
{
	return row < vckit_predictions_count(predictions) && predictions->classes.count == 0
	               ? predictions->values[row]
	               : NAN;
}

void vckit_predictions_free(vckit_predictions *predictions)
{
	if (!predictions)
		return;
	free(predictions->values);
	vc_dict_free(&predictions->classes);
	free(predictions);
}
