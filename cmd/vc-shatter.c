/* vc-shatter: which labelings a class realises, its growth function and its VC dimension. */
#include "cli/cli.h"
#include "describe/capacity_table.h"
#include "plot/labelings_svg.h"
#include "shatter/sets.h"

enum { FLUSH_BYTES = 1 << 16 };

struct job {
	struct vc_cli cli;
	const char *name, *delimiter;
	size_t d, n;
	bool labelings, svg, dim, witness, header, no_header;
	struct vc_numbers growth;
	struct vc_shatter_class class;
	struct vc_points points;
	struct vc_buf text;
};

static int check(struct job *job, struct vc_err *err)
{
	const int of_class = job->dim + job->witness + (job->growth.count > 0);

	if (!job->name)
		return vc_fail(err, VC_EUSAGE, "name a class, such as --class plane");
	if (vc_shatter_class_parse(&job->class, job->name, err) < 0)
		return -1;
	if (of_class + job->labelings > 1)
		return vc_fail(err, VC_EUSAGE,
		               "use only one of --labelings, --dim, --growth and --witness");
	job->svg |= vc_cli_names_svg(&job->cli);
	if (job->svg && !job->labelings)
		return vc_fail(err, VC_EUSAGE, "--svg goes with --labelings, as does -o FILE.svg");
	if (job->n && !job->witness)
		return vc_fail(err, VC_EUSAGE, "-n goes with --witness");
	if (of_class && job->cli.operands.count > 0)
		return vc_fail(err, VC_EUSAGE, "--dim, --growth and --witness read no points");
	if (job->class.on_line && job->d > 1)
		return vc_fail(err, VC_EUSAGE, "class %s exists only for -d 1", job->name);
	job->class.d = job->class.on_line ? 1 : job->d;
	if (of_class && job->class.d == 0)
		return vc_fail(err, VC_EUSAGE, "give the number of features with -d");
	return 0;
}

static int read_points(struct job *job, struct vc_reader *reader, struct vc_err *err)
{
	const struct vc_dict *names = vc_reader_names(reader);
	struct vc_batch batch;

	if (job->class.d && job->class.d != names->count)
		return vc_fail(err, VC_EDATA,
		               "the points have %zu columns, but %s needs %zu; give no label",
		               names->count, job->class.on_line ? job->name : "-d", job->class.d);
	job->class.d = job->points.d = names->count;
	do {
		if (vc_reader_next(reader, &batch, err) < 0)
			return -1;
		for (size_t i = 0; i < batch.n * batch.width; i++)
			if (vc_points_add(&job->points, batch.cells[i], err) < 0) {
				vc_err_prefix(err, "%s:%zu: column '%.*s': ", batch.file,
				              batch.lines[i / batch.width],
				              VC_QUOTE(names->items[i % batch.width]));
				return -1;
			}
	} while (batch.n > 0);
	if (job->points.count == 0)
		return vc_fail(err, VC_EDATA, "there are no points, only a header");
	return vc_points_finish(&job->points, err);
}

static int write_labeling(void *context, const struct vc_labeling *labeling, struct vc_err *err)
{
	struct job *job = context;

	vc_buf_printf(&job->text, "%s\t%s\t%s\n", labeling->signs,
	              vc_verdict_name(labeling->realised),
	              labeling->witness ? vc_buf_string(&labeling->witness->text) : "NA");
	return job->text.length < FLUSH_BYTES ? vc_buf_check(&job->text, err)
	                                      : vc_cli_write(&job->cli, &job->text);
}

static int judge_points(struct job *job, struct vc_err *err)
{
	struct vc_source *source = &job->cli.source;
	struct vc_reader *reader;

	source->delimiter = job->delimiter;
	source->header = job->header;
	source->no_header = job->no_header;
	if (vc_reader_open(&reader, source, &job->cli.run, err) < 0)
		return -1;
	const int result = read_points(job, reader, err);

	vc_reader_close(reader);
	if (result)
		return -1;
	vc_progress_advice(&job->cli.run, "use fewer points, or --growth");
	if (!job->labelings)
		return vc_tabulate_shattering(&job->text, job->name, &job->class, &job->points,
		                              &job->cli.run, err);
	if (job->svg)
		return vc_draw_labelings(&job->text, job->name, &job->class, &job->points,
		                         &job->cli.run, err);
	vc_buf_text(&job->text, "labeling\trealised\twitness\n");
	return vc_shatter_list(&job->class, &job->points, write_labeling, job, &job->cli.run, err);
}

static int write_set(struct job *job, struct vc_err *err)
{
	bool largest;

	if (vc_shattered_set(&job->text, &largest, &job->class, job->n, err) < 0)
		return -1;
	if (!largest && job->n == 0)
		vc_tell(&job->cli.run, VC_NOTE, "a larger set may be shattered too");
	return 0;
}

static int answer(struct job *job, struct vc_err *err)
{
	if (job->dim)
		return vc_tabulate_dimension(&job->text, job->name, &job->class, err);
	if (job->growth.count)
		return vc_tabulate_growth(&job->text, job->name, &job->class, job->growth.items,
		                          job->growth.count, err);
	return job->witness ? write_set(job, err) : judge_points(job, err);
}

static int work(struct job *job, struct vc_err *err)
{
	const bool failed = check(job, err) < 0 || answer(job, err) < 0;
	const int result = failed ? -1 : vc_cli_write(&job->cli, &job->text);

	vc_points_free(&job->points);
	vc_buf_free(&job->text);
	return result;
}

int main(int argc, char **argv)
{
	static const char *const classes[] = {"threshold", "stump", "interval", "rectangle",
	                                      "ball",      "plane", "poly:2",   "tree:2",
	                                      "sine",      NULL};
	struct job job = {0};
	const struct vc_option options[] = {
	        VC_STRING("class", "CLASS", &job.name,
	                  "threshold, stump, interval, rectangle, ball, plane, poly:P, tree:K or "
	                  "sine",
	                  .choices = classes),
	        VC_FLAG("labelings", &job.labelings,
	                "list each labeling, with a rule that realises it"),
	        VC_FLAG("svg", &job.svg, "draw the labelings and their rules"),
	        VC_FLAG("dim", &job.dim, "write the VC dimension"),
	        VC_NUMBERS("growth", &job.growth,
	                   "write the growth function at these numbers of points",
	                   VC_WHOLE(1, 4e9)),
	        VC_FLAG("witness", &job.witness, "write a set of points that is shattered"),
	        VC_SIZE("d", "D", &job.d, "the number of features",
	                VC_FROM(1, VC_SHATTER_DIMENSIONS_MAX)),
	        VC_SIZE("n", "N", &job.n, "the points of --witness (as many as possible)",
	                VC_FROM(1, 1e9)),
	        VC_STRING("delimiter", "C", &job.delimiter,
	                  "what separates coordinates (detected)"),
	        VC_FLAG("header", &job.header, "the first line names the columns (detected)"),
	        VC_FLAG("no-header", &job.no_header, "the first line is a point"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "vc-shatter",
	        .operands = "[POINTS]...",
	        .about = "count the labelings that a class of rules gives to points",
	        .example = "vc-shatter --class plane -d 2 --witness | vc-shatter --class plane "
	                   "--labelings",
	        .options = options,
	};

	vc_cli_start(&job.cli, &program, argc, argv);
	return vc_cli_finish(&job.cli, work(&job, &job.cli.err));
}
