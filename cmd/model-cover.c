/* model-cover: give a model intervals or sets of classes, with proven coverage. */
#include "cli/cli.h"
#include "score/decide/decision.h"
#include "score/evaluation.h"

static int cover(struct vc_cli *cli, struct vc_candidates *candidates,
                 const struct vc_deciding *deciding)
{
	if (deciding->goal.value == 0)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--coverage is missing; give a share, such as 0.9");
	if (vc_read_after_data(candidates, &cli->source, &cli->err) < 0)
		return -1;
	if (vc_decide_candidates(candidates, &cli->source, deciding, &cli->run, &cli->err) < 0)
		return -1;
	return vc_cli_write_table(cli, candidates);
}

int main(int argc, char **argv)
{
	struct vc_cli cli;
	struct vc_deciding deciding = {
	        .goal.aim = VC_AIM_COVERAGE, .delta = 0.05, .stage = &cli.stage};
	struct vc_candidates candidates = {0};
	/* score/decide/goal.c prices these options, so the frame must not. */
	const struct vc_option options[] = {
	        VC_REAL("coverage", "P", &deciding.goal.value,
	                "contain the truth for at least this share of new rows", VC_INSIDE(0, 1),
	                .free = true),
	        VC_FLAG("on-average", &deciding.goal.on_average,
	                "meet the target on average, not with a proof", .free = true),
	        VC_REAL("delta", "P", &deciding.delta, "the chance that the guarantee fails (0.05)",
	                VC_INSIDE(0, 1), .free = true),
	        {0},
	};
	const struct vc_program program = {
	        .name = "model-cover",
	        .operands = "DATA [CANDIDATES]...",
	        .about = "give predictions a range, or a set of classes, that is proven to contain "
	                 "the truth",
	        .example = "model-cover --coverage 0.9 held.tsv best.tsv > range.tsv",
	        .options = options,
	        .shares = VC_READS_DATA | VC_INPUTS_FIXED | VC_THREADED | VC_IN_PLACE_BUT_FIRST,
	};

	vc_cli_start(&cli, &program, argc, argv);
	const int result = cover(&cli, &candidates, &deciding);

	vc_candidates_free(&candidates);
	return vc_cli_finish(&cli, result);
}
