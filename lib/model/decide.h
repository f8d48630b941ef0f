/* From a leaf to a row's prediction. For the predictor's own files. */
#ifndef VC_MODEL_DECIDE_H
#define VC_MODEL_DECIDE_H
#include "model/predict.h"

enum { VC_ROUTE_ROWS = 16384 };

/* Give the prediction of `leaf` to the `count` rows of `out` numbered at + rows[i]. */
void vc_decide_leaf(struct vc_predictions *out, size_t at, const uint16_t *rows, size_t count,
                    const struct vc_tree *tree, uint32_t leaf);

/* Predict rows first..first+n-1 of `x` into the rows of `out` from at + first. `scratch` has room
 * for 2 n numbers, and n is at most VC_ROUTE_ROWS. */
void vc_route_rows(struct vc_predictions *out, size_t at, const struct vc_tree *tree,
                   const struct vc_column *x, size_t first, size_t n, uint16_t *scratch);
#endif
