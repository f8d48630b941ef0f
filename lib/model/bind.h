/* Binding a model to a stream of data, raw or derived. */
#ifndef VC_MODEL_BIND_H
#define VC_MODEL_BIND_H
#include "feature/column_plan.h"
#include "model/predict.h"

/* Plan the model's inputs. With `copy`, the plan also serves the same model decoded again later. */
int vc_model_plan(struct vc_plan *plan, struct vc_typed_stream *typed, const struct vc_model *model,
                  bool copy, struct vc_err *err);

/* A few raw columns can yield very many derived ones, so they are made this many rows at a time. */
static inline size_t vc_plan_slice(const struct vc_plan *plan)
{
	return vc_max_size(((size_t)1 << 20) / (plan->count + 1), 16);
}

/* Predict the rows of `chunk` into the rows of `out` from `at`. Errors carry the line. */
int vc_predict_chunk(struct vc_predictions *out, size_t at, struct vc_predictor *predictor,
                     const struct vc_plan *plan, const struct vc_typed_batch *chunk,
                     struct vc_err *err);

/* Load the model of a file that must hold exactly one row. */
int vc_model_load_file(struct vc_model *model, const char *file, struct vc_err *err);

/* Append the names that vc_write_prediction fills, or row i of `predictions`, each after a tab. */
void vc_write_prediction_names(struct vc_buf *out, const struct vc_target *target, bool scores);
void vc_write_prediction(struct vc_buf *out, const struct vc_target *target,
                         const struct vc_predictions *predictions, size_t i);
#endif
