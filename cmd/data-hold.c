/* data-hold: mark a share of the rows as held, so that any model can be proven on them. */
#include "cli/cli.h"
#include "feature/held_table.h"

enum { FLUSH_SIZE = 64 << 10 };

static int write_rows(struct vc_cli *cli, const struct vc_shuffle *table,
                      const struct vc_hold *hold)
{
	struct vc_buf text = {0};
	int status = vc_shuffle_header(&text, table, hold, &cli->err);

	for (size_t row = 0; status == 0 && row < table->n; row++) {
		vc_write_marked_row(&text, table, row);
		if (text.length >= FLUSH_SIZE || row + 1 == table->n)
			status = vc_cli_write(cli, &text);
	}
	vc_buf_free(&text);
	return status;
}

static int hold_rows(struct vc_cli *cli, struct vc_hold *hold)
{
	struct vc_shuffle table = {0};
	int status =
	        vc_read_and_hold(&table, hold, &cli->source, &cli->stage, &cli->run, &cli->err);

	if (status == 0)
		status = write_rows(cli, &table, hold);
	vc_shuffle_free(&table);
	return status;
}

int main(int argc, char **argv)
{
	struct vc_hold hold = {.share = 0.25, .seed = 1};
	const struct vc_option options[] = {
	        VC_REAL("share", "F", &hold.share,
	                "hold this share of the rows, or of the groups (0.25)", VC_INSIDE(0, 1)),
	        VC_SIZE("seed", "N", &hold.seed, "which random choice to make (1)"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "data-hold",
	        .about = "mark some rows as held, so that any model can be proven on them",
	        .example = "data-hold census.tsv | tree-boost | bound | srm-select",
	        .options = options,
	        .shares = VC_READS_DATA | VC_IN_PLACE,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	return vc_cli_finish(&cli, hold_rows(&cli, &hold));
}
