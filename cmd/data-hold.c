/* data-hold: mark a share of the rows as held, so that any model can be proven on them. */
#include "cli/cli.h"
#include "feature/held_table.h"
#include "learn/independence/independence.h"

enum { FLUSH_SIZE = 64 << 10 };

/* Cells such as 1,234 and 01/02/2024 are for the next program to settle, and any one reading of
 * them shows the signs. A table that has no reading at all gets the error of the first. */
static int read_somehow(struct vc_data *data, const struct vc_source *given, struct vc_err *err)
{
	const int marks[] = {given->decimal, VC_DECIMAL_POINT, VC_DECIMAL_COMMA};
	const int orders[] = {given->dates, VC_DATES_DMY, VC_DATES_MDY};
	const struct vc_run silent = {0};
	struct vc_source source = *given;

	for (size_t i = 0; i < VC_COUNT(marks) * VC_COUNT(orders); i++) {
		struct vc_err fault = {0};

		source.decimal = marks[i % VC_COUNT(marks)];
		source.dates = orders[i / VC_COUNT(marks)];
		vc_data_free(data);
		if (vc_data_read(data, &source, VC_AS_WRITTEN, &silent, &fault) == 0)
			return 0;
		if (i == 0 || fault.code != VC_EDATA)
			*err = fault;
		if (fault.code != VC_EDATA)
			break;
	}
	return -1;
}

/* A fitter cannot see groups or time in a column that is dropped here, so look before it goes. */
static int find_doubts(unsigned *why, struct vc_cli *cli, const struct vc_shuffle *table)
{
	struct vc_source source = cli->source;
	struct vc_data data = {0};

	source.memory = table->uncut.text;
	source.memory_size = table->uncut.length;
	source.memory_name = source.file_count > 0 ? source.files[0] : "stdin";
	source.encoding = source.delimiter = NULL;
	source.skip = 0;
	source.header = true;
	source.no_header = false;
	int status = read_somehow(&data, &source, &cli->err);

	if (status == 0 && !data.doubt)
		status = vc_find_signs(why, &data, NULL, source.independent, &cli->run, &cli->err);
	vc_data_free(&data);
	return status;
}

static int record_doubts(struct vc_cli *cli, struct vc_shuffle *table, struct vc_buf *name)
{
	struct vc_buf words = {0};
	unsigned why = 0;

	if (find_doubts(&why, cli, table) < 0)
		return -1;
	if (!why)
		return 0;
	vc_write_doubts(&words, why);
	vc_write_role_name(name, VC_DOUBT, vc_span_of(vc_buf_string(&words)));
	name->failed |= words.failed;
	table->doubt = name->text;
	vc_buf_free(&words);
	return vc_buf_check(name, &cli->err);
}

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
	struct vc_buf doubt = {0};
	int status =
	        vc_read_and_hold(&table, hold, &cli->source, &cli->stage, &cli->run, &cli->err);

	if (status == 0 && table.uncut.length > 0)
		status = record_doubts(cli, &table, &doubt);
	if (status == 0)
		status = write_rows(cli, &table, hold);
	vc_buf_free(&doubt);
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
