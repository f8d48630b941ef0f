/* tree-grow: ladders of decision trees, by their number of splits. */
#include "cli/fitter.h"
#include "learn/tree/ladders/ladders.h"

int main(int argc, char **argv)
{
	static const char *const codes[] = {"both", "plain", "guided", NULL};
	struct vc_tree_params params = vc_tree_defaults();
	/* Each row pays for its own search, code and size, in place of the options marked free. */
	const struct vc_option options[] = {
	        VC_FLAG("cart", &params.cart, "grow greedily, then prune to each size",
	                .free = true),
	        VC_FLAG("mdl", &params.mdl, "trees of short description, for the tightest bounds",
	                .free = true),
	        VC_FLAG("exact", &params.exact, "search for the trees with the fewest errors",
	                .free = true),
	        VC_FLAG("dyadic", &params.dyadic, "the best trees whose cuts halve a box",
	                .free = true),
	        VC_NUMBERS("k", &params.k, "numbers of splits, or max (0..32, then geometric)",
	                   VC_WHOLE(0, INFINITY), .free = true),
	        VC_SIZE("depth", "D", &params.depth, "at most D tests on a path (no limit)",
	                VC_FROM(0, VC_ROWS_MAX)),
	        VC_SIZE("min-leaf", "N", &params.min_leaf, "at least N rows in a leaf (1)",
	                VC_FROM(1, VC_ROWS_MAX)),
	        VC_STRING("class-weight", "SPEC", &params.learner.class_weight,
	                  "balanced, or LABEL=W,... (all 1)"),
	        VC_FLAG("regress", &params.learner.regress, "predict a number"),
	        VC_CHOICE("code", "NAME", &params.code, codes, "the tree code of --mdl (both)",
	                  .free = true),
	        VC_REAL("time-limit", "SECONDS", &params.time_limit,
	                "end an exact search after this long (a fixed number of steps)",
	                VC_ABOVE(0, INFINITY)),
	        {0},
	};
	const struct vc_program program = {
	        .name = "tree-grow",
	        .about = "fit ladders of decision trees; --cart --mdl unless others are named",
	        .example = "tree-grow census.tsv | bound | srm-select",
	        .options = options,
	};

	return vc_fitter_main(&program, &params.learner, argc, argv);
}
