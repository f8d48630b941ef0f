/* The training rows as the solver walks them. A free intercept makes a shift of any feature
 * harmless, so one that mostly has a single value is moved by it and becomes sparse, as indicators
 * are, and any other is centred. */
#ifndef VC_LEARN_LOGIT_LOGIT_ROWS_H
#define VC_LEARN_LOGIT_LOGIT_ROWS_H
#include "base/run.h"
#include "data/data.h"

enum { VC_LOGIT_CHUNK = 256 }; /* rows, at most */

/* Rows first..first+n-1. Feature j < dense of row i is x[i * dense + j]. Feature keys[p] is
 * values[p], for p from starts[i] up to starts[i + 1]; keys rise within a row. */
struct vc_logit_chunk {
	size_t first, n;
	size_t cells; /* that are sparse */
	double pairs; /* summed over the rows: the square of their number */
	double *x, *values;
	size_t *starts;
	uint32_t *keys;
	uint8_t *owners; /* the i of each p, so that one loop can walk all the short rows */
};

/* Feature 0 is the constant 1. The other dense features follow it, and then the sparse ones. */
struct vc_logit_rows {
	size_t n, dense, features;
	size_t sparse_cells;
	double sparse_pairs;
	struct vc_logit_chunk *chunks;
	size_t chunk_count;
	uint32_t *place; /* for each feature in the order of vc_rows_gather: its number here */
	double *shift;   /* for each feature here: what was subtracted */
	struct vc_arena arena, *arenas;
	size_t arena_count;
};

int vc_logit_rows_make(struct vc_logit_rows *rows, const struct vc_data *data,
                       const struct vc_run *run, struct vc_err *err);

/* The standard deviation of each feature, in the order of vc_rows_gather. `weights` may be NULL. */
int vc_logit_spread(double *spread, const struct vc_logit_rows *rows, const double *weights,
                    struct vc_err *err);

/* The same cells by feature: j has values[p] in rows[p], for p from starts[j] up to starts[j + 1].
 */
struct vc_logit_columns {
	size_t *starts;
	uint32_t *rows;
	double *values;
};

int vc_logit_transpose(struct vc_logit_columns *out, const struct vc_logit_rows *rows,
                       struct vc_arena *arena, struct vc_err *err);

void vc_logit_rows_free(struct vc_logit_rows *rows);
#endif
