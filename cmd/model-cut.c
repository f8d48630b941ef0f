/* model-cut: move a two-class model's threshold, with proven limits. */
#include "cli/decider.h"

/* One for each enum vc_aim that a cut can have. */
struct cut_aims {
	double values[VC_AIM_AT + 1];
	bool given[VC_AIM_AT + 1];
};

static int choose_aim(struct vc_goal *goal, const struct cut_aims *aims, struct vc_err *err)
{
	size_t count = 0;

	for (size_t aim = 0; aim < VC_COUNT(aims->given); aim++) {
		if (aims->given[aim]) {
			goal->aim = (enum vc_aim)aim;
			goal->value = aims->values[aim];
			count++;
		}
	}
	if (count != 1)
		return vc_fail(err, VC_EUSAGE,
		               "give exactly one of --recall, --precision, --false-alarms, --top, "
		               "--cost and --at");
	if (goal->on_average && goal->aim > VC_AIM_ALARMS)
		return vc_fail(err, VC_EUSAGE,
		               "--on-average needs --recall, --precision or --false-alarms");
	return 0;
}

/* score/decide/goal.c prices what these options choose, so the frame must not. */
#define AIM(name, argument, aim, ...)                                                              \
	VC_REAL(name, argument, &aims.values[aim], __VA_ARGS__, .given = &aims.given[aim],         \
	        .free = true)

int main(int argc, char **argv)
{
	struct vc_cli cli;
	struct vc_deciding deciding = {.delta = 0.05, .stage = &cli.stage};
	struct cut_aims aims = {0};
	const struct vc_option options[] = {
	        AIM("recall", "P", VC_AIM_RECALL, "flag at least this share of the positive rows",
	            VC_INSIDE(0, 1)),
	        AIM("precision", "P", VC_AIM_PRECISION,
	            "have at least this share of the flagged rows positive", VC_INSIDE(0, 1)),
	        AIM("false-alarms", "P", VC_AIM_ALARMS,
	            "flag at most this share of the negative rows", VC_INSIDE(0, 1)),
	        AIM("top", "F", VC_AIM_TOP, "flag this share of all rows", VC_INSIDE(0, 1)),
	        AIM("cost", "R", VC_AIM_COST, "a miss costs as much as R false alarms",
	            VC_ABOVE(0, 1e15)),
	        AIM("at", "SCORE", VC_AIM_AT, "flag the rows that score at least this",
	            VC_FROM(-1e300, 1e300)),
	        VC_STRING("positive", "LABEL", &deciding.positive,
	                  "the class to flag (the model's own)", .free = true),
	        VC_DECIDER_OPTIONS(deciding),
	        {0},
	};
	const struct vc_program program = {
	        .name = "model-cut",
	        .operands = "DATA [CANDIDATES]...",
	        .about = "move a model's threshold, and prove its recall, precision and false "
	                 "alarms",
	        .example = "model-cut --recall 0.9 held.tsv best.tsv > alarm.tsv",
	        .options = options,
	        .shares = VC_DECIDER_SHARES,
	};

	vc_cli_start(&cli, &program, argc, argv);
	if (choose_aim(&deciding.goal, &aims, &cli.err) < 0)
		return vc_cli_finish(&cli, -1);
	return vc_cli_finish(&cli, vc_cli_decide(&cli, &deciding));
}
