#include "theory/claim.h"
#include "theory/inequality.h"
#include <math.h>

struct vc_claim vc_claim_of(enum vc_metric metric, double count, double trials)
{
	return (struct vc_claim){
	        metric, count, trials,
	        metric == VC_METRIC_ERROR || metric == VC_METRIC_ALARMS ? VC_AT_MOST : VC_AT_LEAST};
}

double vc_claim_limit(struct vc_claim claim, double log_delta)
{
	if (claim.side == VC_AT_MOST)
		return vc_binomial_bound(claim.count, claim.trials, log_delta);
	return nextafter(1 - vc_binomial_bound(claim.trials - claim.count, claim.trials, log_delta),
	                 0);
}

bool vc_refutes(double errors, double n, double bound)
{
	const struct vc_claim claim = {VC_METRIC_ERROR, errors, n, VC_AT_LEAST};

	return errors > bound * n && vc_claim_limit(claim, log(0.01)) > bound;
}
