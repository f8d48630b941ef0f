/* A prediction as a baseline plus one contribution from each raw column. model-apply(1) says what
 * they add up to. */
#ifndef VC_SCORE_APPLY_EXPLAIN_H
#define VC_SCORE_APPLY_EXPLAIN_H
#include "model/predict.h"
#include "score/apply/shapley.h"

struct vc_explainer {
	const struct vc_model *model;
	struct vc_dict columns; /* the raw ones that the inputs are made from */
	size_t scratch;         /* doubles that a row needs */

	/* A raw column is a player, and so is each input that is made from several. */
	uint32_t *players; /* of each input */
	size_t player_count;
	struct vc_column_share *shares; /* what those inputs give to each of their columns */
	size_t share_count, share_capacity;

	double *baselines; /* for each class, or one in regression */
	double *weights;   /* a linear model: for each of those, the features' */
	size_t features, dense;
	struct vc_shapley_tree *trees;
	double **leaf_values; /* for each tree, by node; for a single tree of classes, by node and
	                         class */
	struct vc_arena arena;
};

/* Borrows `model`. A kernel model is VC_EDATA. */
int vc_explainer_open(struct vc_explainer *explainer, const struct vc_model *model,
                      struct vc_err *err);

/* Row i of `x` and of `predictions`: the baseline, then each column's
 * contribution. They are in `scratch`. Safe from several threads. */
const double *vc_explain(const struct vc_explainer *explainer, const struct vc_column *x, size_t i,
                         const struct vc_predictions *predictions, double *scratch);

void vc_explainer_close(struct vc_explainer *explainer);
#endif
