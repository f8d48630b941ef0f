/* erm-plane: the hyperplane with the fewest training errors. */
#include "cli/fitter.h"
#include "learn/plane/plane.h"

int main(int argc, char **argv)
{
	struct vc_plane_params params = {0};
	const struct vc_option options[] = {
	        VC_REAL("steps", "N", &params.steps, "end the search after about N steps (2.5e10)",
	                VC_FROM(1, 1e18)),
	        VC_REAL("time-limit", "SECONDS", &params.time_limit,
	                "end it after this long instead", VC_ABOVE(0, INFINITY)),
	        {0},
	};
	const struct vc_program program = {
	        .name = "erm-plane",
	        .about = "fit the hyperplane with the fewest training errors",
	        .example = "data-draw plane -n 1000 --noise 0.1 | erm-plane | bound",
	        .options = options,
	};

	return vc_fitter_main(&program, vc_plane_learner(&params), argc, argv);
}
