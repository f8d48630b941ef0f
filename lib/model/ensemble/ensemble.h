/* The form of a sum of trees, as boosting fits it. */
#ifndef VC_MODEL_ENSEMBLE_ENSEMBLE_H
#define VC_MODEL_ENSEMBLE_ENSEMBLE_H
#include "model/form.h"

/* Round the values of one tree's leaves to what a cell stores exactly: whole multiples of one power
 * of two, with 14 bits for the largest. Their order is kept. */
void vc_round_leaf_values(double *values, size_t count);

/* Give each test the sum of its children's rows. */
void vc_sum_node_rows(struct vc_tree *tree);

/* The form's operations for prediction. */
int vc_ensemble_open(struct vc_prepared_model *prepared, struct vc_err *err);
int vc_ensemble_predict(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                        struct vc_err *err);
void vc_ensemble_close(struct vc_prepared_model *prepared);
#endif
