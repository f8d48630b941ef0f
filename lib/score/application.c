#include "score/application.h"
#include "csv/writer.h"

enum { PIECE_CELLS = 1 << 13 };

int vc_application_open(struct vc_application *job, struct vc_buf *header,
                        const struct vc_model *model, const struct vc_source *source,
                        const struct vc_run *run, struct vc_err *err)
{
	job->model = model;
	if (job->explain && vc_explainer_open(&job->explainer, model, err) < 0)
		return -1;
	if (vc_typed_stream_open(&job->typed, source, run, err) < 0)
		return -1;
	if (vc_model_plan(&job->plan, &job->typed, model, false, err) < 0)
		return -1;
	if (vc_predictor_open(&job->predictor, model, run, err) < 0)
		return -1;
	const struct vc_dict *names = vc_reader_names(job->typed.reader),
	                     *explained = &job->explainer.columns;

	if (vc_dict_find(names, vc_span_of("predicted")) != VC_NONE)
		vc_tell(run, VC_WARNING,
		        "%s: there is already a column 'predicted'; the new one is the last",
		        vc_typed_stream_file(&job->typed));
	vc_write_header(header, names->items, names->count);
	if (job->scores)
		vc_write_score_names(header, model);
	vc_buf_text(header, job->explain ? "\tbaseline" : "");
	for (size_t j = 0; j < explained->count; j++)
		vc_write_named(header, "from", explained->items[j]);
	vc_write_answer_names(header, model);
	vc_buf_char(header, '\n');
	job->piece_rows = 1 + PIECE_CELLS / (names->count +
	                                     (job->scores ? vc_class_count(&model->target) : 0) +
	                                     (job->explain ? 4 * model->input_count : 0));
	return vc_buf_check(header, err);
}

static void write_explanation(struct vc_buf *out, const double *parts, size_t count)
{
	for (size_t j = 0; j < count; j++) {
		vc_buf_char(out, '\t');
		vc_buf_number(out, parts[j] + 0.0);
	}
}

static int write_piece(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct vc_application *job = context;
	const struct vc_batch *batch = &job->chunk.batch;
	const size_t first = job->done + index * job->piece_rows,
	             n = vc_min_size(job->piece_rows, batch->n - first);
	struct vc_buf text = job->pieces[index]; /* a copy, so that threads share no cache line */
	struct vc_arena arena = {0};
	const struct vc_column *x = NULL;
	double *scratch = NULL;
	int result = 0;

	(void)worker;
	if (job->explain)
		result = VC_TAKE(&arena, scratch, job->explainer.scratch)
		                 ? vc_model_columns(&x, job->model, &job->plan, &job->chunk, first,
		                                    n, &arena, err)
		                 : vc_fail_memory(err);
	vc_buf_clear(&text);
	for (size_t i = first; result == 0 && i < first + n; i++) {
		vc_write_cells(&text, batch->cells + i * batch->width, batch->width);
		if (job->scores)
			vc_write_scores(&text, &job->predictions, i);
		if (job->explain)
			write_explanation(&text,
			                  vc_explain(&job->explainer, x, i - first,
			                             &job->predictions, i, scratch),
			                  1 + job->explainer.columns.count);
		vc_write_answer(&text, job->model, &job->predictions, i);
		vc_buf_char(&text, '\n');
	}
	job->pieces[index] = text;
	vc_arena_free(&arena);
	return result < 0 ? -1 : vc_buf_check(&text, err);
}

static int next_batch(struct vc_application *job, struct vc_err *err)
{
	const struct vc_model *model = job->model;

	vc_arena_free(&job->arena);
	vc_predictions_free(&job->predictions);
	job->done = 0;
	vc_progress(job->typed.run, "predicting", -1);
	if (vc_typed_stream_next(&job->typed, &job->chunk, &job->arena, err) < 0)
		return -1;
	if (vc_predictions_open(&job->predictions, job->chunk.batch.n,
	                        vc_class_count(&model->target), job->scores || model->cover.present,
	                        err) < 0)
		return -1;
	return vc_predict_chunk(&job->predictions, 0, job->predictor, &job->plan, &job->chunk, err);
}

int vc_application_next(struct vc_application *job, struct vc_err *err)
{
	if (job->done >= job->chunk.batch.n && next_batch(job, err) < 0)
		return -1;
	const size_t count = vc_min_size(VC_APPLIED_PIECES,
	                                 (job->chunk.batch.n - job->done + job->piece_rows - 1) /
	                                         job->piece_rows);

	if (count == 0) {
		vc_typed_stream_report(&job->typed);
		vc_predictor_report(job->predictor);
	}
	if (vc_parallel(job->typed.run, count, write_piece, job, err) < 0)
		return -1;
	job->done += count * job->piece_rows;
	return (int)count;
}

void vc_application_close(struct vc_application *job)
{
	for (size_t i = 0; i < VC_APPLIED_PIECES; i++)
		vc_buf_free(&job->pieces[i]);
	vc_arena_free(&job->arena);
	vc_predictions_free(&job->predictions);
	vc_explainer_close(&job->explainer);
	vc_predictor_close(job->predictor);
	vc_typed_stream_close(&job->typed);
}
