/* Columns of sparse vectors: cells of key:value pairs joined by commas. */
#ifndef VC_DATA_SPARSE_H
#define VC_DATA_SPARSE_H
#include "data/column.h"

/* Row i's cell is cells[i * stride]. */
struct vc_sparse_cells {
	const struct vc_span *cells;
	size_t n, stride;
	const char *column;
	const size_t *lines;
	const uint32_t *files; /* into `file_names`; NULL if there is one */
	const char *const *file_names;
};

/* Fill out->starts, codes and values from `arena`, and the empty `keys` with the keys: in numeric
 * order if all are whole numbers, else in byte order. */
int vc_sparse_read(struct vc_column *out, struct vc_dict *keys, const struct vc_sparse_cells *cells,
                   struct vc_arena *arena, const struct vc_run *run, struct vc_err *err);

/* The same with the keys out->levels; pairs with other keys are dropped. */
int vc_sparse_match(struct vc_column *out, const struct vc_sparse_cells *cells,
                    struct vc_arena *arena, const struct vc_run *run, struct vc_err *err);
#endif
