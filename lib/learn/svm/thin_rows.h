/* The rows of a table as vectors in which columns that are mostly 0, as those of coded text are,
 * have become sparse keys. A linear machine then never handles their zeros. */
#ifndef VC_LEARN_SVM_THIN_ROWS_H
#define VC_LEARN_SVM_THIN_ROWS_H
#include "base/run.h"
#include "data/data.h"
#include "numeric/rows.h"

/* Feature j of `rows` is column (*columns)[j], from `arena`. If the table has sparse columns, or
 * too few thin ones to matter, *columns is NULL and the rows are those of vc_rows_gather. */
int vc_gather_thin_rows(struct vc_rows *rows, uint32_t **columns, const struct vc_data *data,
                        struct vc_arena *arena, const struct vc_run *run, struct vc_err *err);
#endif
