/* model-cover: give a model intervals or sets of classes, with proven coverage. */
#include "cli/decider.h"

static int cover(struct vc_cli *cli, const struct vc_deciding *deciding)
{
	if (deciding->goal.value == 0)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--coverage is missing; give a share, such as 0.9");
	return vc_cli_decide(cli, deciding);
}

int main(int argc, char **argv)
{
	struct vc_cli cli;
	struct vc_deciding deciding = {
	        .goal.aim = VC_AIM_COVERAGE, .delta = 0.05, .stage = &cli.stage};
	/* score/decide/goal.c prices these options, so the frame must not. */
	const struct vc_option options[] = {
	        VC_REAL("coverage", "P", &deciding.goal.value,
	                "contain the truth for at least this share of new rows", VC_INSIDE(0, 1),
	                .free = true),
	        VC_DECIDER_OPTIONS(deciding),
	        {0},
	};
	const struct vc_program program = {
	        .name = "model-cover",
	        .operands = "DATA [CANDIDATES]...",
	        .about = "give predictions a range, or a set of classes, that is proven to contain "
	                 "the truth",
	        .example = "model-cover --coverage 0.9 held.tsv best.tsv > range.tsv",
	        .options = options,
	        .shares = VC_DECIDER_SHARES,
	};

	vc_cli_start(&cli, &program, argc, argv);
	return vc_cli_finish(&cli, cover(&cli, &deciding));
}
