/* How good predictions are. */
#ifndef VC_SCORE_METRICS_H
#define VC_SCORE_METRICS_H
#include "model/predict.h"

/* The number of wrong labels, or in regression the sum of squared residuals. */
double vc_total_loss(const struct vc_predictions *predictions, const struct vc_data *data);

/* The sum of -ln(the probability of the row's label), which is taken to be at least 1e-15. Here and
 * below a label may be one that the model never saw: any number past its classes. */
double vc_log_loss(const struct vc_predictions *predictions, const uint32_t *labels);

/* For a model with a cover: the share of rows whose interval or set holds the truth, which is in
 * `labels` or `y`; and the mean length or size. Classes need their scores. */
double vc_cover_share(const struct vc_model *model, const struct vc_predictions *predictions,
                      const uint32_t *labels, const double *y);
double vc_cover_width(const struct vc_model *model, const struct vc_predictions *predictions);

/* The rows, and the positive ones among them, that have at least a score. */
struct vc_score_step {
	double score, rows, positives;
};

/* items[0] is an infinite score, and items[1..count] are the distinct ones, falling. From malloc.
 */
struct vc_score_steps {
	struct vc_score_step *items;
	size_t count;
};

/* By the scores of the class `positive`. `labels` may be NULL. */
int vc_score_steps_make(struct vc_score_steps *steps, const struct vc_predictions *predictions,
                        const uint32_t *labels, uint32_t positive, struct vc_err *err);

struct vc_ranking {
	double auc;   /* a tie counts half; NaN unless there are rows of both kinds */
	double share; /* of the rows that are positive */
	double gain[VC_GAIN_POINTS];
};

/* How well the scores of the class `positive` rank its rows above the others. */
int vc_rank_quality(struct vc_ranking *out, const struct vc_predictions *predictions,
                    const uint32_t *labels, uint32_t positive, struct vc_err *err);

/* The same for the training rows of a two-class tree, from the rows and errors of its leaves. */
int vc_rank_leaves(struct vc_ranking *out, const struct vc_tree *tree, uint32_t positive,
                   struct vc_err *err);

/* The indicator kr: 1 less the area between the gain curves of `test` and `trained`, as a share of
 * the area between a perfect and a random ranking of the test rows. Never below 0. */
double vc_gain_robustness(const struct vc_ranking *test, const double trained[VC_GAIN_POINTS]);
#endif
