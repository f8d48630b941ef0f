/* Columns of sparse vectors: cells of key:value pairs joined by commas. */
#ifndef VC_DATA_SPARSE_H
#define VC_DATA_SPARSE_H
#include "data/column_cells.h"

/* Fill out->starts, codes and values from `arena`, and the empty `keys` with the keys: in numeric
 * order if all are whole numbers, else in byte order. */
int vc_sparse_read(struct vc_column *out, struct vc_dict *keys, const struct vc_cells *cells,
                   struct vc_arena *arena, const struct vc_run *run, struct vc_err *err);

/* The same with the keys out->levels; pairs with other keys go to out->unseen. */
int vc_sparse_match(struct vc_column *out, const struct vc_cells *cells, struct vc_arena *arena,
                    const struct vc_run *run, struct vc_err *err);
#endif
