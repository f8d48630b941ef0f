/* What model-cut and model-cover share. */
#ifndef VC_CLI_DECIDER_H
#define VC_CLI_DECIDER_H
#include "cli/cli.h"
#include "score/decide/decision.h"

enum { VC_DECIDER_SHARES = VC_READS_DATA | VC_INPUTS_FIXED | VC_THREADED | VC_IN_PLACE_BUT_FIRST };

/* Rows of an option table. score/decide/goal.c prices what they choose, so the frame must not. */
#define VC_DECIDER_OPTIONS(deciding)                                                               \
	VC_FLAG("on-average", &(deciding).goal.on_average,                                         \
	        "meet the target on average, not with a proof", .free = true),                     \
	        VC_REAL("delta", "P", &(deciding).delta,                                           \
	                "the chance that the guarantee fails (0.05)", VC_INSIDE(0, 1),             \
	                .free = true)

/* Read the operands, decide for each candidate, and write the table. */
int vc_cli_decide(struct vc_cli *cli, const struct vc_deciding *deciding);
#endif
