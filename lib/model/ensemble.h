/* The form of a sum of trees, as boosting fits it. */
#ifndef VC_MODEL_ENSEMBLE_H
#define VC_MODEL_ENSEMBLE_H
#include "model/form.h"

/* To be stored exactly, a tree's leaf values must be whole multiples of this power of two, where
 * `largest` is at least the size of each. That keeps 14 bits, which take three letters. */
double vc_leaf_quantum(double largest);

/* Give each test the sum of its children's rows. */
void vc_sum_node_rows(struct vc_tree *tree);

/* The form's operations for prediction. */
int vc_ensemble_open(struct vc_prepared_model *prepared, struct vc_err *err);
int vc_ensemble_predict(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                        struct vc_err *err);
void vc_ensemble_close(struct vc_prepared_model *prepared);
#endif
