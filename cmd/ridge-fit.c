/* ridge-fit: ridge regression, primal or dual, with kernels. */
#include "cli/fitter.h"
#include "cli/kernel_options.h"
#include "learn/ridge/ridge.h"

int main(int argc, char **argv)
{
	struct vc_ridge_params params = vc_ridge_defaults();
	const struct vc_kernel_options kernel = vc_kernel_options_for(&params.kernels);
	const struct vc_option options[] = {
	        VC_NUMBERS("lambda", &params.lambdas, "the weight of the penalty on |w|^2 (1)",
	                   .range = {.low = 0, .high = INFINITY, .open_high = true}),
	        VC_FLAG("classify", &params.classify, "predict a class, not a number"),
	        VC_FLAG("primal", &params.primal,
	                "solve for the weights (if rows outnumber features)"),
	        VC_FLAG("dual", &params.dual, "solve for a coefficient of each row (otherwise)"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "ridge-fit",
	        .about = "fit ridge regression, with the exact leave-one-out error of each lambda",
	        .example = "feature-code d.tsv | ridge-fit --lambda 0.01..100:x10 | srm-select "
	                   "--by loo",
	        .options = options,
	        .more_options = kernel.table,
	};

	return vc_fitter_main(&program, &params.learner, argc, argv);
}
