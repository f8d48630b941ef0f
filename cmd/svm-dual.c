/* svm-dual: support vector machines with a hard or soft margin, for classes and for regression. */
#include "cli/fitter.h"
#include "cli/kernel_options.h"
#include "learn/svm/svm.h"

int main(int argc, char **argv)
{
	struct vc_svm_params params = vc_svm_defaults();
	const struct vc_kernel_options kernel = vc_kernel_options_for(&params.kernels);
	const struct vc_option options[] = {
	        VC_NUMBERS("C", &params.costs, "cost of slack; inf is the hard margin (1)",
	                   VC_ABOVE(0, INFINITY)),
	        VC_REAL("tol", "E", &params.tolerance,
	                "largest violation of the optimality conditions (0.001)", VC_ABOVE(0, 1)),
	        VC_REAL("cache", "MB", &params.cache_megabytes, "memory for kernel rows (512)",
	                VC_ABOVE(0, 1e9), .free = true),
	        VC_STRING("class-weight", "SPEC", &params.learner.class_weight,
	                  "multiply C for each class: balanced, or LABEL=W,..."),
	        VC_FLAG("probability", &params.probability,
	                "make the scores probabilities, calibrated on held-out folds"),
	        VC_FLAG("regress", &params.learner.regress, "predict a number"),
	        VC_NUMBERS("epsilon", &params.epsilons,
	                   "with --regress, the residual that costs nothing (0.1)",
	                   .range = {.low = 0, .high = INFINITY, .open_high = true}),
	        {0},
	};
	const struct vc_program program = {
	        .name = "svm-dual",
	        .about = "fit support vector machines, one row for each setting of a grid",
	        .example = "feature-code d.tsv | svm-dual -C 0.1,1,10 --folds 5 | "
	                   "srm-select --by cv_risk",
	        .options = options,
	        .more_options = kernel.table,
	};

	return vc_fitter_main(&program, &params.learner, argc, argv);
}
