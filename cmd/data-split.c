/* data-split: one part of a seeded split, or the first rows of a seeded shuffle. */
#include "cli/cli.h"
#include "convert/holding.h"
#include "csv/writer.h"
#include <string.h>

enum { FLUSH_SIZE = 64 << 10 };

struct settings {
	double train, test;
	size_t rows, seed;
	bool stratify;
	const char *rest;
};

struct part {
	size_t first, end; /* places in the shuffle */
	struct vc_hold hold;
};

static size_t training_rows(const struct settings *settings, const struct vc_shuffle *shuffle)
{
	if (settings->rows)
		return vc_shuffle_floor(shuffle, settings->rows);
	return vc_shuffle_cut(
	        shuffle,
	        (uint64_t)(settings->train > 0
	                           ? llround(settings->train * VC_SHARE_PARTS)
	                           : VC_SHARE_PARTS - llround(settings->test * VC_SHARE_PARTS)));
}

/* The part that is asked for, and the rest if that is too. */
static int cut_parts(struct part parts[2], struct vc_cli *cli, const struct vc_shuffle *shuffle,
                     const struct settings *settings)
{
	const char *const unit = vc_shuffle_unit_name(shuffle);
	const size_t cut = training_rows(settings, shuffle);

	if (settings->rows > shuffle->n)
		return vc_fail(&cli->err, VC_EDATA,
		               "%zu rows are asked for, but the table has %zu; lower -n",
		               settings->rows, shuffle->n);
	if (shuffle->units == 1 && shuffle->by != VC_HELD_BY_ROW)
		return vc_fail(&cli->err, VC_EDATA,
		               "the table has only one %s, and a split needs at least two", unit);
	parts[settings->test > 0] = (struct part){.end = cut};
	parts[settings->test <= 0] = (struct part){.first = cut, .end = shuffle->n};
	if (parts[0].first == parts[0].end)
		return vc_fail(&cli->err, VC_EDATA, "that share of %zu %ss is no %s; ask for more",
		               shuffle->units, unit, unit);
	if (settings->rest && parts[1].first == parts[1].end)
		return vc_fail(&cli->err, VC_EDATA,
		               "that share of %zu %ss leaves no row for the rest; ask for less",
		               shuffle->units, unit);
	if (!shuffle->hold.present)
		return 0;
	const double bits =
	        vc_stage_bits(&cli->stage, &shuffle->counts, NULL, 0) + 1; /* which part */

	if (vc_hold_part(&parts[0].hold, shuffle, parts[0].first, parts[0].end, bits, &cli->err) <
	    0)
		return -1;
	if (settings->rest && vc_hold_part(&parts[1].hold, shuffle, parts[1].first, parts[1].end,
	                                   bits, &cli->err) < 0)
		return -1;
	return 0;
}

static int write_part(FILE *stream, const struct vc_shuffle *shuffle, const struct part *part,
                      struct vc_err *err)
{
	struct vc_buf text = {0};
	int status = vc_shuffle_header(&text, shuffle, &part->hold, err);

	for (size_t place = part->first; status == 0 && place < part->end; place++) {
		const struct vc_span row = vc_shuffle_row(shuffle, shuffle->order[place]);

		vc_buf_add(&text, row.text, row.length);
		if (text.length >= FLUSH_SIZE || place + 1 == part->end)
			status = vc_write_flush(stream, &text, err);
	}
	vc_buf_free(&text);
	return status;
}

static int write_rest(const char *name, const struct vc_shuffle *shuffle, const struct part *part,
                      struct vc_err *err)
{
	struct vc_staged file = {0};
	int status = vc_staged_open(&file, name, err);

	if (status == 0)
		status = write_part(file.stream, shuffle, part, err);
	if (status == 0)
		status = vc_staged_commit(&file, err);
	vc_staged_discard(&file);
	return status;
}

/* The rest is in place before a pipe gets a row, as a later program there may read it. Under -o it
 * comes last, so that a failure leaves both files as they were. */
static int write_parts(struct vc_cli *cli, const struct vc_shuffle *shuffle,
                       const struct part parts[2], const char *rest)
{
	if (rest && !cli->output_name && write_rest(rest, shuffle, &parts[1], &cli->err) < 0)
		return -1;
	if (vc_cli_output(cli) < 0)
		return -1;
	if (write_part(cli->out, shuffle, &parts[0], &cli->err) < 0)
		return -1;
	return rest && cli->output_name ? write_rest(rest, shuffle, &parts[1], &cli->err) : 0;
}

static int split(struct vc_cli *cli, const struct settings *settings)
{
	struct vc_shuffle shuffle = {0};
	struct part parts[2] = {0};

	if ((settings->train > 0) + (settings->test > 0) + (settings->rows > 0) != 1)
		return vc_fail(&cli->err, VC_EUSAGE, "give one of --train, --test and -n");
	if (settings->rest && strcmp(settings->rest, "-") == 0)
		return vc_fail(&cli->err, VC_EUSAGE, "--rest takes the name of a file");
	int status = vc_staged_check(settings->rest, &cli->err);

	if (status == 0)
		status = vc_shuffle_read(&shuffle, &cli->source, settings->seed,
		                         settings->stratify ? VC_TO_STRATIFY : VC_TO_SPLIT,
		                         &cli->run, &cli->err);
	if (status == 0)
		status = cut_parts(parts, cli, &shuffle, settings);
	if (status == 0)
		status = write_parts(cli, &shuffle, parts, settings->rest);
	vc_shuffle_free(&shuffle);
	return status;
}

int main(int argc, char **argv)
{
	struct settings settings = {.seed = 1};
	const struct vc_option options[] = {
	        VC_REAL("train", "F", &settings.train,
	                "write the first share F of the shuffled rows", VC_ABOVE(0, 1)),
	        VC_REAL("test", "F", &settings.test,
	                "write the last share F: what --train 1-F leaves", VC_ABOVE(0, 1)),
	        VC_SIZE("n", "ROWS", &settings.rows, "write the first ROWS shuffled rows",
	                VC_FROM(1, INT32_MAX)),
	        VC_STRING("rest", "FILE", &settings.rest, "write the other rows to FILE",
	                  .free = true, .writes = true),
	        VC_SIZE("seed", "N", &settings.seed, "the seed of the shuffle (1)"),
	        VC_FLAG("stratify", &settings.stratify, "keep each class's share in each part"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "data-split",
	        .about = "write one part of a seeded split of a table",
	        .example = "data-split --train 0.8 --rest test.tsv census.tsv > train.tsv",
	        .options = options,
	        .shares = VC_READS_DATA,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	return vc_cli_finish(&cli, split(&cli, &settings));
}
