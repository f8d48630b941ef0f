/* data-convert: tables to and from CSV and LIBSVM's format, and from ARFF. */
#include "cli/cli.h"
#include "convert/arff.h"
#include "convert/copy.h"
#include "convert/libsvm.h"
#include "csv/writer.h"

enum { FROM_TABLE, FROM_LIBSVM, FROM_ARFF };
enum { TO_TSV, TO_CSV, TO_LIBSVM };
enum { FLUSH_SIZE = 64 << 10 };

struct job {
	struct vc_cli *cli;
	int from, to;
	bool sparse;
	const char *like;
	struct vc_buf text;
};

static int flush_if_full(struct job *job)
{
	return job->text.length >= FLUSH_SIZE || job->text.failed
	               ? vc_cli_write(job->cli, &job->text)
	               : 0;
}

static int write_row(struct job *job, const struct vc_span *cells, size_t count, bool header)
{
	if (job->to == TO_CSV)
		vc_write_csv(&job->text, cells, count, header);
	else if (header)
		vc_write_header(&job->text, cells, count);
	else
		vc_write_cells(&job->text, cells, count);
	vc_buf_char(&job->text, '\n');
	return flush_if_full(job);
}

static int copy_row(struct job *job, const struct vc_copier *copier, bool header)
{
	if (header || job->to == TO_CSV)
		return write_row(job, copier->cells, copier->width, header);
	vc_copier_write(&job->text, copier);
	vc_buf_char(&job->text, '\n');
	return flush_if_full(job);
}

static int copy_table(struct job *job)
{
	struct vc_cli *cli = job->cli;
	struct vc_copier copier;
	int found = vc_copier_open(&copier, &cli->source, &cli->run, &cli->err) < 0 ? -1 : 1;

	if (found > 0 && vc_copier_charge(&copier, &cli->stage, &cli->err) < 0)
		found = -1;
	for (bool header = true; found > 0; header = false)
		found = copy_row(job, &copier, header) < 0 ? -1
		                                           : vc_copier_next(&copier, &cli->err);
	vc_copier_close(&copier);
	return found;
}

static int import_libsvm(struct job *job)
{
	struct vc_cli *cli = job->cli;
	struct vc_libsvm table;
	int found = vc_libsvm_open(&table, &cli->source, job->sparse, &cli->run, &cli->err) < 0 ? -1
	                                                                                        : 1;

	for (bool header = true; found > 0; header = false)
		found = write_row(job, table.cells, table.width, header) < 0
		                ? -1
		                : vc_libsvm_next(&table, &cli->err);
	vc_libsvm_close(&table);
	return found;
}

static int import_arff(struct job *job)
{
	struct vc_cli *cli = job->cli;
	struct vc_arff table;
	int found = vc_arff_open(&table, &cli->source, &cli->run, &cli->err) < 0 ? -1 : 1;

	for (bool header = true; found > 0; header = false)
		found = write_row(job, table.cells, table.width, header) < 0
		                ? -1
		                : vc_arff_next(&table, &cli->err);
	vc_arff_close(&table);
	return found;
}

static int export_libsvm(struct job *job)
{
	struct vc_cli *cli = job->cli;
	struct vc_libsvm_export export;
	int status = vc_libsvm_prepare(&export, &cli->source, job->like, &cli->run, &cli->err);

	for (size_t row = 0; status == 0 && row < export.data.n; row++) {
		vc_libsvm_write_row(&job->text, &export, row);
		status = flush_if_full(job);
	}
	vc_data_free(&export.data);
	return status;
}

static int convert(struct job *job)
{
	const struct vc_source *source = &job->cli->source;
	struct vc_err *err = &job->cli->err;

	if (job->sparse && job->from != FROM_LIBSVM)
		return vc_fail(err, VC_EUSAGE, "--sparse needs --from libsvm");
	if (job->like && job->to != TO_LIBSVM)
		return vc_fail(err, VC_EUSAGE, "--like needs --to libsvm");
	if (job->from == FROM_TABLE)
		return job->to == TO_LIBSVM ? export_libsvm(job) : copy_table(job);
	if (job->to == TO_LIBSVM)
		return vc_fail(err, VC_EUSAGE,
		               "--to libsvm reads only a table; convert in two steps");
	if (source->label || source->inputs.count || source->ignore.count || source->text.count ||
	    source->na.count || source->delimiter || source->header || source->group ||
	    source->weight || source->time)
		return vc_fail(err, VC_EUSAGE,
		               "the options for tables do not apply to this --from; give them to "
		               "the next program");
	return job->from == FROM_ARFF ? import_arff(job) : import_libsvm(job);
}

int main(int argc, char **argv)
{
	static const char *const sources[] = {"table", "libsvm", "arff", NULL};
	static const char *const targets[] = {"tsv", "csv", "libsvm", NULL};
	struct vc_cli cli;
	struct job job = {.cli = &cli};
	const struct vc_option options[] = {
	        VC_CHOICE("from", "FORMAT", &job.from, sources, "format of the input (table)"),
	        VC_FLAG("sparse", &job.sparse, "with --from libsvm, write one sparse column"),
	        VC_CHOICE("to", "FORMAT", &job.to, targets, "format of the output (tsv)",
	                  .free = true),
	        VC_STRING("like", "FILE", &job.like,
	                  "with --to libsvm, number the features as in FILE"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "data-convert",
	        .about = "convert a table between CSV, TSV and LIBSVM's format, or from ARFF",
	        .example = "data-convert --from libsvm heart_scale | svm-dual",
	        .options = options,
	        .shares = VC_READS_DATA | VC_IN_PLACE,
	};

	vc_cli_start(&cli, &program, argc, argv);
	int status = convert(&job);

	if (status == 0)
		status = vc_cli_write(&cli, &job.text);
	vc_buf_free(&job.text);
	return vc_cli_finish(&cli, status);
}
