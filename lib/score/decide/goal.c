/* The code over cuts and covers: one more stage of the code over pipelines, in slot 15 of delta.
 * For each model the weights of all claims add up to at most 1:
 *
 *	a threshold of the grid   1/4  x 1/2 for the positive class x 1/size   x 1/4 for the claim
 *	any other threshold       1/16 x 1/2                        x its value x 1/4
 *	a target of recall        1/4  x 1/2                        x the share
 *	a target of false alarms  1/8  x 1/2                        x the share
 *	a cover                   5/16 x 7/8, or 1/8 on average     x the share
 *
 * A model that can have no cut gives all to its covers. A claim about a threshold does not depend
 * on how the threshold was chosen, so options that only choose one cost nothing. */
#include "score/decide/goal.h"
#include "base/mem.h"
#include "theory/pipeline.h"
#include <math.h>

double vc_grid_bits(size_t count)
{
	return 2 + 1 + vc_code_index(count);
}

double vc_threshold_bits(double at)
{
	return 4 + 1 + vc_code_number(at);
}

/* The usual targets have 11/16 between them. */
static double share_bits(double share, bool ceiling)
{
	static const struct {
		double floor, ceiling, weight;
	} usual[] = {{0.9, 0.1, 8},   {0.95, 0.05, 4}, {0.8, 0.2, 4},    {0.99, 0.01, 2},
	             {0.5, 0.001, 1}, {0.7, 0.02, 1},  {0.75, 0.005, 1}, {0.85, 0.25, 1}};
	double weight = 10 * exp2(-vc_code_number(share));

	for (size_t i = 0; i < VC_COUNT(usual); i++)
		if (share == (ceiling ? usual[i].ceiling : usual[i].floor))
			weight += usual[i].weight;
	return -log2(weight / 32);
}

double vc_goal_log_delta(struct vc_goal goal, struct vc_allowance allowance)
{
	double weight = goal.aim == VC_AIM_RECALL ? 1.0 / 8 : 1.0 / 16;

	if (allowance.once)
		return allowance.log_delta;
	if (goal.aim == VC_AIM_COVERAGE)
		weight = (allowance.two_class ? 5.0 / 16 : 1) *
		         (goal.on_average ? 1.0 / 8 : 7.0 / 8);
	return allowance.log_delta + log(weight) -
	       log(2) * share_bits(goal.value, goal.aim == VC_AIM_ALARMS);
}

double vc_average_rank(double share, double m)
{
	/* The double nearest to 0.7 or 0.9 must not push a whole product over to the next rank. */
	return ceil(share * (m + 1) * (1 - 0x1p-48));
}

double vc_trials_needed(double share, bool on_average, double log_delta)
{
	if (!on_average)
		return ceil(log_delta / log(share));
	const double m = fmax(1, floor(share / (1 - share)));

	return vc_average_rank(share, m) <= m ? m : m + 1;
}
