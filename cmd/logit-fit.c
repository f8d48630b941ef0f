/* logit-fit: logistic regression, with a penalty of L2, L1 or both. */
#include "cli/fitter.h"
#include "learn/logit/logit.h"

int main(int argc, char **argv)
{
	struct vc_logit_params params = vc_logit_defaults();
	const struct vc_option options[] = {
	        VC_NUMBERS("lambda", &params.lambdas,
	                   "the strength of the penalty on the weights (1)",
	                   .range = {.low = 0, .high = INFINITY, .open_high = true}),
	        VC_REAL("l1", "SHARE", &params.l1_share,
	                "the penalty's share that makes weights exactly 0 (0)", VC_FROM(0, 1)),
	        VC_STRING("class-weight", "SPEC", &params.learner.class_weight,
	                  "weigh each class's rows: balanced, or LABEL=W,..."),
	        {0},
	};
	const struct vc_program program = {
	        .name = "logit-fit",
	        .about = "fit logistic regression, one row for each lambda",
	        .example = "feature-code d.tsv | logit-fit --lambda 0.1,1,10 --folds 5 | "
	                   "srm-select --by cv_loss",
	        .options = options,
	};

	return vc_fitter_main(&program, &params.learner, argc, argv);
}
