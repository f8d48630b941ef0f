/* tree-boost: ladders of boosted trees, by their number of rounds. */
#include "cli/fitter.h"
#include "learn/tree/boost/boost.h"

int main(int argc, char **argv)
{
	struct vc_boost_params params = vc_boost_defaults();
	const struct vc_option options[] = {
	        VC_NUMBERS("k", &params.k, "numbers of rounds (5,10,20,30,50,... while they help)",
	                   VC_WHOLE(0, VC_BOOST_ROUNDS_MAX)),
	        VC_NUMBERS("rate", &params.rate, "the share of each tree that is added (0.1)",
	                   VC_ABOVE(0, 1)),
	        VC_NUMBERS("leaves", &params.leaves, "the most leaves in a tree (31)",
	                   VC_WHOLE(2, VC_BOOST_LEAVES_MAX)),
	        VC_SIZE("depth", "D", &params.depth, "at most D tests on a path (no limit)",
	                VC_FROM(1, VC_ROWS_MAX)),
	        VC_NUMBERS("min-leaf", &params.min_leaf, "the fewest rows in a leaf (10)",
	                   VC_WHOLE(1, VC_ROWS_MAX)),
	        VC_NUMBERS("l2", &params.l2, "the penalty on a leaf's squared value (0.1)",
	                   VC_FROM(0, 1e15)),
	        VC_FLAG("additive", &params.additive, "fit a scorecard: no tree mixes columns"),
	        VC_NAMES("monotone", &params.monotone,
	                 "COL=up or COL=down: the prediction only rises, or falls, with COL"),
	        VC_STRING("class-weight", "SPEC", &params.learner.class_weight,
	                  "balanced, or LABEL=W,... (all 1)"),
	        VC_FLAG("regress", &params.learner.regress, "predict a number"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "tree-boost",
	        .about = "fit a ladder of boosted trees",
	        .example = "data-hold census.tsv | tree-boost | bound | srm-select",
	        .options = options,
	};

	return vc_fitter_main(&program, &params.learner, argc, argv);
}
