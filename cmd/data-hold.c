/* data-hold: mark a share of the rows as held, so that any model can be proven on them. */
#include "cli/cli.h"
#include "convert/holding.h"
#include "feature/recipe.h"

enum { FLUSH_SIZE = 64 << 10 };

/* Products and dates take nothing from other rows; means, ranks and lists of levels do. */
static bool uses_other_rows(const struct vc_recipe *recipe)
{
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		if (uses_other_rows(part))
			return true;
	return recipe->op != VC_OP_RAW && recipe->op != VC_OP_EPOCH && recipe->op != VC_OP_MUL &&
	       recipe->op != VC_OP_POW;
}

static int price(struct vc_hold *hold, struct vc_cli *cli, const struct vc_shuffle *table)
{
	hold->bits = vc_stage_bits(&cli->stage, &table->counts, NULL, 0);
	for (size_t j = 0; j < table->width && isfinite(hold->bits); j++) {
		struct vc_recipe *recipe;

		if (vc_recipe_parse(&recipe, table->names[j].text, VC_NUMBER, &cli->arena,
		                    &cli->err) < 0)
			return -1;
		if (!uses_other_rows(recipe))
			continue;
		hold->bits = INFINITY;
		vc_tell(&cli->run, VC_WARNING,
		        "column '%.80s' was coded from all the rows, the held ones too, so no "
		        "bound will be proven; run data-hold before feature-code",
		        table->names[j].text);
	}
	return 0;
}

static int write_rows(struct vc_cli *cli, const struct vc_shuffle *table,
                      const struct vc_hold *hold)
{
	struct vc_buf text = {0};
	int status = vc_shuffle_header(&text, table, hold, &cli->err);

	for (size_t row = 0; status == 0 && row < table->n; row++) {
		const struct vc_span cells = vc_shuffle_row(table, row);

		vc_buf_add(&text, table->held[row] ? "1\t" : "0\t", 2);
		vc_buf_add(&text, cells.text, cells.length);
		if (text.length >= FLUSH_SIZE || row + 1 == table->n)
			status = vc_cli_write(cli, &text);
	}
	vc_buf_free(&text);
	return status;
}

static int hold_rows(struct vc_cli *cli, struct vc_hold *hold)
{
	struct vc_shuffle table = {0};
	int status = vc_shuffle_read(&table, &cli->source, hold->seed, "hold", false, &cli->run,
	                             &cli->err);

	if (status == 0)
		status = vc_hold_rows(hold, &table, &cli->err);
	if (status == 0)
		status = price(hold, cli, &table);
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
