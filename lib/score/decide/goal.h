/* What a cut or a cover is asked for, and what each claim about it costs. */
#ifndef VC_SCORE_DECIDE_GOAL_H
#define VC_SCORE_DECIDE_GOAL_H
#include <stdbool.h>
#include <stddef.h>

enum vc_aim {
	VC_AIM_RECALL,
	VC_AIM_PRECISION,
	VC_AIM_ALARMS,
	VC_AIM_TOP,
	VC_AIM_COST,
	VC_AIM_AT,
	VC_AIM_COVERAGE
};

struct vc_goal {
	double value;
	enum vc_aim aim;
	bool on_average;
};

/* The chance of failure that one model's claims have between them. */
struct vc_allowance {
	double log_delta;
	bool once;      /* the rows are looked at once, so the goal's own claim has it all */
	bool two_class; /* the model could have a cut, so a cover has only a part */
};

/* A cut has four claims: error, recall, precision and false alarms. */
#define VC_CLAIM_BITS 2.0

/* The cost of a cut's positive class and threshold: one of a grid, or any number. */
double vc_grid_bits(size_t count);
double vc_threshold_bits(double at);

/* The logarithm of the chance of failure for a claim that pays for the goal's value in place of a
 * threshold: a recall, a share of false alarms or a coverage. */
double vc_goal_log_delta(struct vc_goal goal, struct vc_allowance allowance);

/* ceil(share (m + 1)): of m exchangeable values, the one of this rank is at least a new one with
 * probability `share`. */
double vc_average_rank(double share, double m);

/* The fewest trials on which `share` is reached, on average or with that chance of failure. */
double vc_trials_needed(double share, bool on_average, double log_delta);
#endif
