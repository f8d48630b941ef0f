/* A claim: a limit on one side of a rate, from a count among independent trials. It is the exact
 * binomial limit (Clopper and Pearson 1934). */
#ifndef VC_THEORY_CLAIM_H
#define VC_THEORY_CLAIM_H
#include <stdbool.h>

enum vc_metric {
	VC_METRIC_ERROR,     /* wrong predictions among rows */
	VC_METRIC_RECALL,    /* flagged rows among the positive */
	VC_METRIC_PRECISION, /* positive rows among the flagged */
	VC_METRIC_ALARMS,    /* flagged rows among the negative */
	VC_METRIC_COVERAGE   /* rows whose interval or set holds the truth */
};

enum vc_claim_side { VC_AT_MOST, VC_AT_LEAST };

struct vc_claim {
	enum vc_metric metric;
	double count, trials; /* whole, with count <= trials */
	enum vc_claim_side side;
};

/* On the side that is worth proving: at most for errors and false alarms, else at least. */
struct vc_claim vc_claim_of(enum vc_metric metric, double count, double trials);

/* The limit that fails with probability exp(log_delta), rounded outward. With no trials it is 1 or
 * 0, which says nothing. */
double vc_claim_limit(struct vc_claim claim, double log_delta);

/* Whether the lower 99% limit of these test errors lies above `bound`. False if any is NaN. */
bool vc_refutes(double errors, double n, double bound);
#endif
