/* data-split: one part of a seeded split, or the first rows of a seeded shuffle. */
#include "cli/cli.h"
#include "convert/shuffle.h"

/* Shares are counted in whole parts, so that 0.2 is exactly what 0.8 leaves. */
enum { PARTS = 1000000000, FLUSH_SIZE = 64 << 10 };

struct settings {
	double train, test;
	size_t rows, seed;
	bool stratify;
};

static size_t training_rows(const struct settings *settings, size_t n)
{
	const uint64_t parts =
	        (uint64_t)(settings->train > 0 ? llround(settings->train * PARTS)
	                                       : PARTS - llround(settings->test * PARTS));

	return settings->rows ? settings->rows : (size_t)((parts * n + PARTS / 2) / PARTS);
}

static int write_part(struct vc_cli *cli, const struct vc_shuffle *shuffle,
                      const struct settings *settings)
{
	const size_t cut = training_rows(settings, shuffle->n);
	const size_t first = settings->test > 0 ? cut : 0,
	             end = settings->test > 0 ? shuffle->n : cut;
	struct vc_buf text = {0};
	int status = 0;

	if (end > shuffle->n)
		return vc_fail(&cli->err, VC_EDATA,
		               "%zu rows are asked for, but the table has %zu; lower -n", end,
		               shuffle->n);
	if (first == end)
		return vc_fail(&cli->err, VC_EDATA,
		               "that share of %zu rows is no row; ask for more", shuffle->n);
	vc_buf_add(&text, shuffle->text.text, shuffle->ends[0]);
	for (size_t place = first; status == 0 && place < end; place++) {
		const struct vc_span row = vc_shuffle_row(shuffle, place);

		vc_buf_add(&text, row.text, row.length);
		if (text.length >= FLUSH_SIZE || place + 1 == end)
			status = vc_cli_write(cli, &text);
	}
	vc_buf_free(&text);
	return status;
}

static int split(struct vc_cli *cli, const struct settings *settings)
{
	struct vc_shuffle shuffle = {0};

	if ((settings->train > 0) + (settings->test > 0) + (settings->rows > 0) != 1)
		return vc_fail(&cli->err, VC_EUSAGE, "give one of --train, --test and -n");
	int status = vc_shuffle_read(&shuffle, &cli->source, settings->seed, settings->stratify,
	                             &cli->run, &cli->err);

	if (status == 0)
		status = write_part(cli, &shuffle, settings);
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
	        VC_SIZE("seed", "N", &settings.seed, "the seed of the shuffle (1)"),
	        VC_FLAG("stratify", &settings.stratify, "keep each class's share in each part"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "data-split",
	        .about = "write one part of a seeded split of a table",
	        .example = "data-split --test 0.2 census.tsv > held.tsv",
	        .options = options,
	        .shares = VC_READS_DATA,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	return vc_cli_finish(&cli, split(&cli, &settings));
}
