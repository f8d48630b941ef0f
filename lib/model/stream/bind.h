/* Binding a model to a stream of data, raw or derived. */
#ifndef VC_MODEL_STREAM_BIND_H
#define VC_MODEL_STREAM_BIND_H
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

/* Some rows of a chunk, for a caller that shares them out among threads itself. */
struct vc_chunk_piece {
	const struct vc_typed_batch *chunk;
	size_t first, n; /* at most vc_piece_rows */
	/* The results. */
	const struct vc_column *x;
	struct vc_predictions predictions;
	struct vc_blank_count blanks;
	struct vc_arena arena;
};

size_t vc_piece_rows(const struct vc_predictor *predictor, const struct vc_plan *plan);

/* As vc_predict_chunk, on the calling thread alone, which is `worker` in a loop of vc_parallel. */
int vc_predict_piece(struct vc_chunk_piece *piece, struct vc_predictor *predictor,
                     const struct vc_plan *plan, bool scores, size_t worker, struct vc_err *err);

/* Free the results. Pieces that are closed in order add their blanks to vc_predictor_report. */
void vc_piece_close(struct vc_chunk_piece *piece, struct vc_predictor *predictor);

/* Load the model of a file that must hold exactly one row. */
int vc_model_load_file(struct vc_model *model, const char *file, struct vc_err *err);

/* Each appends names or cells of model-apply's output, with a tab before every one. */
void vc_write_named(struct vc_buf *out, const char *kind, struct vc_span inner); /* kind(inner) */
void vc_write_score_names(struct vc_buf *out, const struct vc_model *model);
void vc_write_scores(struct vc_buf *out, const struct vc_predictions *predictions, size_t i);

/* The cover, if there is one, and the prediction. A set of classes needs the scores. */
void vc_write_answer_names(struct vc_buf *out, const struct vc_model *model);
void vc_write_answer(struct vc_buf *out, const struct vc_model *model,
                     const struct vc_predictions *predictions, size_t i);
#endif
