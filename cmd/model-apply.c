/* model-apply: append a model's predictions to a table. */
#include "cli/cli.h"
#include "csv/writer.h"
#include "model/bind.h"

struct application {
	bool scores;
	struct vc_model model;
	struct vc_typed_stream typed;
	struct vc_plan plan;
	struct vc_predictor *predictor;
	struct vc_buf text;
};

enum { FLUSH_BYTES = 1 << 18 };

/* Scores are wide when classes are many, so a batch is written in pieces. */
static int write_chunk(struct vc_cli *cli, struct application *job,
                       const struct vc_typed_batch *chunk)
{
	const struct vc_target *target = &job->model.target;
	const struct vc_batch *batch = &chunk->batch;
	struct vc_predictions predictions;
	int result = vc_predictions_open(&predictions, batch->n, vc_class_count(target),
	                                 job->scores, &cli->err);

	if (result == 0)
		result = vc_predict_chunk(&predictions, 0, job->predictor, &job->plan, chunk,
		                          &cli->err);

	for (size_t i = 0; i < batch->n && result == 0; i++) {
		vc_write_cells(&job->text, batch->cells + i * batch->width, batch->width);
		vc_write_prediction(&job->text, target, &predictions, i);
		vc_buf_char(&job->text, '\n');
		if (job->text.length > FLUSH_BYTES)
			result = vc_cli_write(cli, &job->text);
	}
	vc_predictions_free(&predictions);
	return result < 0 ? -1 : vc_cli_write(cli, &job->text);
}

static int stream(struct vc_cli *cli, struct application *job)
{
	const struct vc_dict *names = vc_reader_names(job->typed.reader);
	struct vc_typed_batch chunk;

	if (vc_dict_find(names, vc_span_of("predicted")) != VC_NONE)
		vc_tell(&cli->run, VC_WARNING,
		        "%s: there is already a column 'predicted'; the new one is the last",
		        vc_typed_stream_file(&job->typed));
	vc_write_header(&job->text, names->items, names->count);
	vc_write_prediction_names(&job->text, &job->model.target, job->scores);
	vc_buf_char(&job->text, '\n');
	do {
		struct vc_arena arena = {0};
		int result = vc_typed_stream_next(&job->typed, &chunk, &arena, &cli->err);

		if (result == 0)
			result = write_chunk(cli, job, &chunk);
		vc_arena_free(&arena);
		if (result < 0)
			return -1;
		vc_progress(&cli->run, "predicting", -1);
	} while (chunk.batch.n > 0);
	vc_typed_stream_report(&job->typed);
	return 0;
}

static int apply(struct vc_cli *cli, struct application *job)
{
	const struct vc_names operands = cli->operands;
	struct vc_err *err = &cli->err;

	if (operands.count == 0)
		return vc_fail(err, VC_EUSAGE,
		               "MODEL is missing; give a file with one candidate row, or -");
	cli->source.files = operands.items + 1;
	cli->source.file_count = operands.count - 1;
	if (vc_reads_stdin(operands.items, 1) &&
	    vc_reads_stdin(operands.items + 1, operands.count - 1))
		return vc_fail(err, VC_EUSAGE, "MODEL and DATA cannot both be standard input");
	if (vc_model_load_file(&job->model, operands.items[0], err) < 0)
		return -1;
	if (job->scores && !job->model.target.classes)
		vc_tell(&cli->run, VC_NOTE,
		        "a regression model has no classes, so --scores adds nothing");
	if (vc_typed_stream_open(&job->typed, &cli->source, &cli->run, err) < 0)
		return -1;
	if (vc_model_plan(&job->plan, &job->typed, &job->model, false, err) < 0)
		return -1;
	if (vc_predictor_open(&job->predictor, &job->model, &cli->run, err) < 0)
		return -1;
	return stream(cli, job);
}

int main(int argc, char **argv)
{
	struct application job = {0};
	const struct vc_option options[] = {
	        VC_FLAG("scores", &job.scores,
	                "also append a score for each class; higher is likelier"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "model-apply",
	        .operands = "MODEL [DATA]...",
	        .about = "append a model's predictions to a table",
	        .example = "model-apply best.tsv new.tsv",
	        .options = options,
	        .shares = VC_READS_DATA | VC_INPUTS_FIXED | VC_NO_LABEL | VC_THREADED,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	const int result = apply(&cli, &job);

	vc_predictor_close(job.predictor);
	vc_typed_stream_close(&job.typed);
	vc_model_free(&job.model);
	vc_buf_free(&job.text);
	return vc_cli_finish(&cli, result);
}
