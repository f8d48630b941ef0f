/* model-apply: append a model's predictions to a table. */
#include "cli/cli.h"
#include "score/apply/application.h"

/* The header waits for the first rows, so that an early error leaves no output. */
static int stream(struct vc_cli *cli, struct vc_application *job, struct vc_buf *header)
{
	int count = vc_application_next(job, &cli->err);

	if (count < 0 || vc_cli_write(cli, header) < 0)
		return -1;
	for (; count > 0; count = vc_application_next(job, &cli->err))
		for (int i = 0; i < count; i++)
			if (vc_cli_write(cli, &job->pieces[i]) < 0)
				return -1;
	return count;
}

static int apply(struct vc_cli *cli, struct vc_application *job, struct vc_model *model,
                 struct vc_buf *header)
{
	const struct vc_names operands = cli->operands;
	struct vc_err *err = &cli->err;

	if (operands.count == 0)
		return vc_fail(err, VC_EUSAGE,
		               "MODEL is missing; give a file with one candidate row, or -");
	cli->source.every_row = true;
	cli->source.files = operands.items + 1;
	cli->source.file_count = operands.count - 1;
	if (vc_reads_stdin(operands.items, 1) &&
	    vc_reads_stdin(operands.items + 1, operands.count - 1))
		return vc_fail(err, VC_EUSAGE, "MODEL and DATA cannot both be standard input");
	if (vc_model_load_file(model, operands.items[0], err) < 0)
		return -1;
	if (job->scores && !model->target.classes)
		vc_tell(&cli->run, VC_NOTE,
		        "a regression model has no classes, so --scores adds nothing");
	if (vc_application_open(job, header, model, &cli->source, &cli->run, err) < 0)
		return -1;
	return stream(cli, job, header);
}

int main(int argc, char **argv)
{
	struct vc_application job = {0};
	struct vc_model model = {0};
	struct vc_buf header = {0};
	const struct vc_option options[] = {
	        VC_FLAG("scores", &job.scores,
	                "also append a score for each class; higher is likelier"),
	        VC_FLAG("explain", &job.explain,
	                "also append what each column adds to the prediction"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "model-apply",
	        .operands = "MODEL [DATA]...",
	        .about = "append a model's predictions to a table",
	        .example = "model-apply best.tsv new.tsv",
	        .options = options,
	        .shares = VC_READS_DATA | VC_INPUTS_FIXED | VC_NO_LABEL | VC_THREADED |
	                  VC_IN_PLACE_BUT_FIRST,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	const int result = apply(&cli, &job, &model, &header);

	vc_application_close(&job);
	vc_model_free(&model);
	vc_buf_free(&header);
	return vc_cli_finish(&cli, result);
}
