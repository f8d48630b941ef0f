/* srm-select: the rows with the least bound, or the best by another field. */
#include "base/number.h"
#include "bound/rank.h"
#include "cli/cli.h"
#include <string.h>

static int work(struct vc_cli *cli, struct vc_selection *selection, const char *top)
{
	struct vc_candidates candidates = {0};

	if (selection->min && selection->max)
		return vc_fail(&cli->err, VC_EUSAGE, "--min and --max clash; give one");
	if (strcmp(top, "all") == 0)
		selection->top = SIZE_MAX;
	else if (!vc_parse_size(&selection->top, vc_span_of(top)) || selection->top == 0)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--top takes a number from 1, or all, not '%.80s'", top);
	int result = vc_candidates_read(&candidates, cli->operands.items, cli->operands.count,
	                                &cli->err);

	if (result == 0)
		result = vc_rank(&candidates, selection, &cli->run, &cli->err);
	if (result == 0)
		result = vc_cli_write_table(cli, &candidates);
	vc_candidates_free(&candidates);
	return result;
}

int main(int argc, char **argv)
{
	static const char *const usual_fields[] = {
	        "bound",   "cv_risk",   "test_risk", "risk",      "loo", "cv_auc",
	        "cv_loss", "held_risk", "held_auc",  "held_loss", NULL};
	struct vc_selection selection = {0};
	const char *top = "1";
	const struct vc_option options[] = {
	        VC_STRING("by", "FIELD", &selection.by, "the column or key to rank by (bound)",
	                  .choices = usual_fields),
	        VC_FLAG("min", &selection.min, "take the least value, even where more is better"),
	        VC_FLAG("max", &selection.max, "take the largest value, even where less is better"),
	        VC_FLAG("one-se", &selection.one_se,
	                "take the simplest model within a standard error of the best"),
	        VC_STRING("top", "N", &top, "write the best N rows, or all (1)"),
	        VC_NAMES("per", &selection.per,
	                 "choose apart among rows that agree on these fields"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "srm-select",
	        .about = "choose the candidate with the least bound, or the best by another field",
	        .example = "tree-grow census.tsv | bound | srm-select > best.tsv",
	        .options = options,
	        .shares = VC_IN_PLACE,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	return vc_cli_finish(&cli, work(&cli, &selection, top));
}
