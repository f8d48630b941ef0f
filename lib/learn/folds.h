/* Dealing the rows into the folds of cross-validation. */
#ifndef VC_LEARN_FOLDS_H
#define VC_LEARN_FOLDS_H
#include "data/data.h"

/* Give each row one of `count` folds, so that the folds have equal shares of every class, to within
 * a row. Groups are dealt whole, by the class of their first row. Rows with times are cut into
 * periods. Fails if a fold would be empty, or would train on a single class. */
int vc_assign_folds(uint32_t *fold, const struct vc_data *data, size_t count, uint64_t seed,
                    struct vc_err *err);
#endif
