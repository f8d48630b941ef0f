/* What every search for a tree does last: fill in the leaves, and write the evidence. */
#ifndef VC_LEARN_TREE_FINISH_H
#define VC_LEARN_TREE_FINISH_H
#include "learn/learner.h"
#include "learn/tree/tree_builder.h"

static inline double vc_class_weight(const struct vc_task *task, size_t label)
{
	return task->class_weights ? task->class_weights[label] : 1;
}

/* A cut that reads well, with low <= cut < high: few digits, or in a date a whole day. */
double vc_cut_between(const struct vc_column *column, double low, double high);

/* Put a classification tree into an empty model, and set each leaf's rows, loss, mass and label
 * from the task's rows, which have no weights, and its class weights. */
int vc_finish_tree(struct vc_model *model, const struct vc_tree_builder *builder,
                   const struct vc_task *task, struct vc_err *err);

/* Apply the class weights to a leaf's mass, and give it the heaviest class. Of equals, that is the
 * label that it has, or else the earliest. */
void vc_label_leaf(struct vc_tree *tree, size_t leaf, const struct vc_task *task);

/* In a finished tree, have each test on a column without blanks send a blank the way of most rows.
 */
void vc_send_blanks_with_most(struct vc_tree *tree, const struct vc_data *data);

enum vc_tree_class {
	VC_ALL_STUMPS, /* vc, log_growth and prior */
	VC_ALL_TREES,  /* the same, for trees of at most fit->k splits */
	VC_CODED_TREES /* only vc, as unproven; the caller writes bits and prior */
};

/* Set vc, and write the evidence and doubts of the class that holds the fit's finished tree.
 * Set fit->k first. A regression tree gets only `dof`. */
void vc_put_tree_evidence(struct vc_fit *fit, const struct vc_task *task, enum vc_tree_class kind);

/* The training errors of a tree whose leaves are filled. */
uint32_t vc_filled_tree_errors(const struct vc_tree *tree);

/* Write `optimal` and `floor` for a finished tree, given a proven least number of errors. */
void vc_put_tree_proof(struct vc_fit *fit, size_t floor);
#endif
