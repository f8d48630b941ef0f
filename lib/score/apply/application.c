/* One thread reads the next batch while the others each predict and write a piece of this one. The
 * threads meet once for a batch, and a piece stays in one core's cache. */
#include "score/apply/application.h"
#include "csv/writer.h"
#include <stdlib.h>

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
	const size_t cells = names->count + (job->scores ? vc_class_count(&model->target) : 0) +
	                     (job->explain ? 4 * model->input_count : 0);
	const size_t rows = PIECE_CELLS / cells;

	job->piece_rows = vc_min_size(rows >= 64 ? rows / 64 * 64 : vc_max_size(rows, 1),
	                              vc_piece_rows(job->predictor, &job->plan));
	return VC_NEW(job->predicted, VC_APPLIED_PIECES) ? vc_buf_check(header, err)
	                                                 : vc_fail_memory(err);
}

static void write_explanation(struct vc_buf *out, const double *parts, size_t count)
{
	for (size_t j = 0; j < count; j++) {
		vc_buf_char(out, '\t');
		vc_buf_number(out, parts[j] + 0.0);
	}
}

static int write_piece(struct vc_application *job, size_t index, size_t worker, struct vc_err *err)
{
	struct vc_chunk_piece *piece = &job->predicted[index];
	const struct vc_predictions *predictions = &piece->predictions;
	const size_t *starts = job->now.starts + piece->first;
	struct vc_buf text = job->pieces[index]; /* a copy, so that threads share no cache line */
	double *scratch = NULL;

	if (vc_predict_piece(piece, job->predictor, &job->plan,
	                     job->scores || job->model->cover.present, worker, err) < 0)
		return -1;
	if (job->explain && !VC_TAKE(&piece->arena, scratch, job->explainer.scratch))
		return vc_fail_memory(err);
	vc_buf_clear(&text);
	for (size_t i = 0; i < piece->n; i++) {
		vc_buf_add(&text, vc_buf_string(&job->now.text) + starts[i],
		           starts[i + 1] - starts[i]);
		if (job->scores)
			vc_write_scores(&text, predictions, i);
		if (job->explain)
			write_explanation(
			        &text,
			        vc_explain(&job->explainer, piece->x, i, predictions, scratch),
			        1 + job->explainer.columns.count);
		vc_write_answer(&text, job->model, predictions, i);
		vc_buf_char(&text, '\n');
	}
	job->pieces[index] = text;
	return vc_buf_check(&text, err);
}

static int read_batch(struct vc_kept_batch *kept, struct vc_typed_stream *typed, struct vc_err *err)
{
	const struct vc_batch *batch = &kept->chunk.batch;

	vc_arena_free(&kept->arena);
	if (vc_typed_stream_next(typed, &kept->chunk, &kept->arena, err) < 0)
		return -1;
	if (!VC_TAKE(&kept->arena, kept->starts, batch->n + 1))
		return vc_fail_memory(err);
	struct vc_buf text = kept->text;

	vc_buf_clear(&text);
	for (size_t i = 0; i < batch->n; i++) {
		vc_write_cells(&text, batch->cells + i * batch->width, batch->width);
		kept->starts[i + 1] = text.length;
	}
	kept->text = text;
	return vc_buf_check(&text, err);
}

/* A failure to read waits until the rows before it are written. */
static void read_ahead(struct vc_application *job)
{
	if (read_batch(&job->next, &job->typed, &job->next.failure) == 0)
		job->next.failure.code = VC_OK;
}

static int take_turn(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct vc_application *job = context;

	if (job->has_next || index > 0)
		return write_piece(job, index - !job->has_next, worker, err);
	read_ahead(job);
	return 0;
}

static int move_on(struct vc_application *job, struct vc_err *err)
{
	if (!job->has_next)
		read_ahead(job);
	const struct vc_kept_batch spent = job->now;

	job->now = job->next;
	job->next = spent;
	job->has_next = false;
	job->done = 0;
	if (job->now.failure.code == VC_OK)
		return 0;
	*err = job->now.failure;
	return -1;
}

int vc_application_next(struct vc_application *job, struct vc_err *err)
{
	const struct vc_typed_batch *chunk = &job->now.chunk;
	size_t count = 0;

	if (job->done == chunk->batch.n && move_on(job, err) < 0)
		return -1;
	if (chunk->batch.n == 0) {
		vc_typed_stream_report(&job->typed);
		vc_predictor_report(job->predictor);
		return 0;
	}
	for (; count < VC_APPLIED_PIECES && job->done < chunk->batch.n;
	     job->done += job->predicted[count++].n)
		job->predicted[count] = (struct vc_chunk_piece){
		        .chunk = chunk,
		        .first = job->done,
		        .n = vc_min_size(job->piece_rows, chunk->batch.n - job->done)};
	const int result = vc_parallel(job->typed.run, count + !job->has_next, take_turn, job, err);

	job->has_next = true;
	for (size_t i = 0; i < count; i++)
		vc_piece_close(&job->predicted[i], job->predictor);
	return result < 0 ? -1 : (int)count;
}

void vc_application_close(struct vc_application *job)
{
	for (size_t i = 0; i < VC_APPLIED_PIECES; i++)
		vc_buf_free(&job->pieces[i]);
	free(job->predicted);
	vc_buf_free(&job->now.text);
	vc_buf_free(&job->next.text);
	vc_arena_free(&job->now.arena);
	vc_arena_free(&job->next.arena);
	vc_explainer_close(&job->explainer);
	vc_predictor_close(job->predictor);
	vc_typed_stream_close(&job->typed);
}
