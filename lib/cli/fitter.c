#include "cli/fitter.h"
#include "learn/train.h"
#include "model/cell.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int write_model_file(const char *path, struct vc_span cell, struct vc_err *err)
{
	struct vc_staged file;

	if (vc_staged_open(&file, path, err) < 0)
		return -1;
	if (fwrite(cell.text, 1, cell.length, file.stream) == cell.length &&
	    putc('\n', file.stream) != EOF)
		return vc_staged_commit(&file, err);
	vc_err_set(err, VC_ESYSTEM, "%s: cannot write: %s", path, strerror(errno));
	vc_staged_discard(&file);
	return -1;
}

/* Move a row's model into a file in `folder`, and leave that file's name in the cell. */
static int store_model(struct vc_candidates *candidates, size_t row, const char *folder,
                       struct vc_err *err)
{
	const struct vc_span cell = candidates->rows[row].cells[VC_COL_MODEL],
	                     sum = vc_model_checksum(cell);
	struct vc_buf path = {0}, link = {0};
	int result = -1;

	vc_buf_printf(&path, "%s/%.*s", folder, VC_QUOTE(sum));
	vc_buf_char(&link, '@');
	vc_percent_encode(&link, (struct vc_span){path.text, path.length});
	if (vc_buf_check(&path, err) == 0 && vc_buf_check(&link, err) == 0 &&
	    write_model_file(path.text, cell, err) == 0)
		result = vc_candidates_set(candidates, row, VC_COL_MODEL, vc_span_of(link.text),
		                           err);
	vc_buf_free(&path);
	vc_buf_free(&link);
	return result;
}

/* Make the folder if it is absent, and give its absolute path. */
static int open_folder(char **absolute, const char *name, struct vc_err *err)
{
	struct stat status;

	if (mkdir(name, 0777) == 0 || errno == EEXIST)
		*absolute = realpath(name, NULL);
	if (*absolute && stat(*absolute, &status) == 0 && S_ISDIR(status.st_mode))
		return 0;
	return vc_fail(err, VC_ESYSTEM, "%s: cannot keep models there: %s", name,
	               strerror(*absolute ? ENOTDIR : errno));
}

/* How this program is told to do the task that it is not doing; NULL if it has only one. */
static const char *other_task(const struct vc_program *program, bool regress)
{
	for (const struct vc_option *option = program->options; option && option->name; option++) {
		if (strcmp(option->name, "regress") == 0)
			return regress ? "leave out --regress" : "use --regress";
		if (strcmp(option->name, "classify") == 0)
			return regress ? "use --classify" : "leave out --classify";
	}
	return NULL;
}

static int fit_and_write(struct vc_cli *cli, const struct vc_program *program,
                         struct vc_learner *learner, const struct vc_training *training,
                         const char *models)
{
	struct vc_err *const err = &cli->err;
	struct vc_data data = {0};
	struct vc_candidates candidates = {0};
	char *folder = NULL;
	int result = vc_training_check(learner, training, err);

	cli->source.other_task = other_task(program, learner->regress);
	if (result == 0)
		result = vc_data_read(&data, &cli->source,
		                      learner->regress ? VC_REGRESS : VC_CLASSIFY, &cli->run, err);
	if (result == 0 && models)
		result = open_folder(&folder, models, err);
	if (result == 0)
		result = vc_train(&candidates, learner, &data, training, &cli->run, err);
	for (size_t row = 0; result == 0 && folder && row < candidates.n; row++)
		result = store_model(&candidates, row, folder, err);
	if (result == 0)
		result = vc_cli_write_table(cli, &candidates);
	free(folder);
	vc_candidates_free(&candidates);
	vc_data_free(&data);
	return result;
}

int vc_fitter_main(const struct vc_program *program, struct vc_learner *learner, int argc,
                   char **argv)
{
	struct vc_training training = {.seed = VC_DEFAULT_SEED};
	const char *models = NULL;
	const struct vc_option options[] = {
	        VC_SIZE("folds", "K", &training.folds, "fill in cv_risk by K-fold cross-validation",
	                VC_FROM(2, (double)VC_ROWS_MAX), .free = true),
	        VC_SIZE("seed", "N", &training.seed,
	                "the seed of the folds and of any random search (1)"),
	        VC_STRING("models", "DIR", &models, "store the models as files in DIR",
	                  .free = true),
	        {.kind = VC_OPT_NAMES,
	         .name = "tag",
	         .argument = "KEY=VALUE",
	         .target.names = &training.tags,
	         .help = "add a key to params; may be repeated",
	         .free = true},
	        VC_STRING("positive", "LABEL", &training.positive,
	                  "the class that auc ranks (the last in order)",
	                  .means = VC_SETTING_CLASS),
	        {0},
	};
	struct vc_program fitter = *program;
	struct vc_cli cli;

	fitter.shares |= VC_READS_DATA | VC_THREADED;
	fitter.shared_options = options;
	vc_cli_start(&cli, &fitter, argc, argv);
	training.stage = cli.stage;
	return vc_cli_finish(&cli, fit_and_write(&cli, program, learner, &training, models));
}
