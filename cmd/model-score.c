/* model-score: each model's results on another data table. */
#include "cli/cli.h"
#include "score/score.h"

static int score(struct vc_cli *cli, struct vc_candidates *candidates,
                 const struct vc_scoring *scoring)
{
	struct vc_err *err = &cli->err;

	if (scoring->confusion && scoring->curves)
		return vc_fail(err, VC_EUSAGE,
		               "--confusion and --curve each write their own table; give one");
	if (vc_read_after_data(candidates, &cli->source, err) < 0)
		return -1;
	if (vc_score_candidates(candidates, &cli->source, scoring, &cli->run, err) < 0)
		return -1;
	return vc_cli_write_table(cli, scoring->confusion ? scoring->confusion
	                               : scoring->curves  ? scoring->curves
	                                                  : candidates);
}

int main(int argc, char **argv)
{
	struct vc_scoring scoring = {0};
	struct vc_candidates candidates = {0}, table = {0};
	bool confusion = false, curve = false;
	const struct vc_option options[] = {
	        VC_STRING("positive", "LABEL", &scoring.positive,
	                  "the class of precision, recall and test_auc (the model's own)"),
	        VC_FLAG("confusion", &confusion, "write the confusion matrix instead"),
	        VC_CHOICE("curve", "KIND", &scoring.curve, vc_curve_names,
	                  "write this curve instead, for srm-plot", .given = &curve),
	        {0},
	};
	const struct vc_program program = {
	        .name = "model-score",
	        .operands = "DATA [CANDIDATES]...",
	        .about = "add each model's results on another data table",
	        .example = "tree-grow train.tsv | model-score test.tsv | srm-select --by test_risk",
	        .options = options,
	        .shares = VC_READS_DATA | VC_INPUTS_FIXED | VC_THREADED | VC_IN_PLACE_BUT_FIRST,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	scoring.confusion = confusion ? &table : NULL;
	scoring.curves = curve ? &table : NULL;
	const int result = score(&cli, &candidates, &scoring);

	vc_candidates_free(&candidates);
	vc_candidates_free(&table);
	return vc_cli_finish(&cli, result);
}
