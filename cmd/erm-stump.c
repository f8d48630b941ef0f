/* erm-stump: the one-split rule with the fewest training errors. */
#include "cli/fitter.h"
#include "learn/tree/stump/stump_learner.h"

int main(int argc, char **argv)
{
	struct vc_stump_params params = {0};
	const struct vc_option options[] = {
	        VC_FLAG("each", &params.each_feature, "write the best stump of every input column"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "erm-stump",
	        .about = "fit the one-split rule with the fewest training errors",
	        .example = "erm-stump census.tsv | bound",
	        .options = options,
	};

	return vc_fitter_main(&program, vc_stump_learner(&params), argc, argv);
}
