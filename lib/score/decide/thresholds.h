/* Choosing the threshold of a cut, and the limits that it then has. */
#ifndef VC_SCORE_DECIDE_THRESHOLDS_H
#define VC_SCORE_DECIDE_THRESHOLDS_H
#include "score/decide/goal.h"
#include "score/metrics.h"

enum { VC_THRESHOLDS_MAX = 256 };

struct vc_threshold {
	double at;
	double flagged, caught; /* the rows whose score is at least `at`, and the positive ones */
};

/* Rising. `items` is from malloc. */
struct vc_thresholds {
	struct vc_threshold *items;
	size_t count;
	double rows, positives;
};

/* At most `most` thresholds among `steps`, none of them on a score: every gap if there is room, and
 * else a grid that is finer towards both ends. */
int vc_thresholds_make(struct vc_thresholds *out, const struct vc_score_steps *steps, size_t most,
                       bool probabilities, struct vc_err *err);

/* Fill in the counts, from the rows that the cut is chosen on. */
void vc_thresholds_count(struct vc_thresholds *thresholds, const struct vc_score_steps *steps);

/* A limit that is not claimed is NaN. */
struct vc_cut_choice {
	struct vc_threshold threshold;
	double bits; /* of the threshold */
	double recall_floor, precision_floor, alarm_ceiling;
	bool nominal; /* a limit rests on a choice that was not paid for */
	double best;  /* after a failure: how near these rows come, where more is nearer */
};

/* For VC_AIM_AT there is one threshold. A goal that the rows cannot prove is VC_EDATA. */
int vc_choose_cut(struct vc_cut_choice *out, const struct vc_thresholds *thresholds,
                  struct vc_goal goal, struct vc_allowance allowance, struct vc_err *err);

struct vc_cover_choice {
	size_t rank; /* from 1, among rising distances */
	double floor;
	double best; /* as above */
};

/* Which of m distances is the radius of a cover (Wilks 1941; Vovk 2012). */
int vc_choose_cover(struct vc_cover_choice *out, size_t m, struct vc_goal goal,
                    struct vc_allowance allowance, struct vc_err *err);
#endif
