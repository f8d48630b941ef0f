/* Hashes that tell the rows of one table apart. They are never stored. A row's hash is the sum of
 * one term for each column, so columns can be added and taken away in any order; pass the sum
 * through vc_mix before using its bits. */
#ifndef VC_DATA_ROW_HASHES_H
#define VC_DATA_ROW_HASHES_H
#include "base/run.h"
#include "data/data.h"

/* Add the terms of a column to `hashes`, which has `n` rows, or with a `sign` of -1 take them away.
 * Columns that count for one hash have different places; that of data->x[j] is j. */
void vc_add_hash_terms(uint64_t *hashes, const struct vc_column *column, size_t place, size_t n,
                       int sign);

/* What one pass over the inputs gives. */
struct vc_input_pass {
	uint64_t *hashes; /* of each row's inputs */
	double *sums; /* of each input that is numbers or dates, weighted, and 0 for the others */
};

/* Its arrays come from `arena`. */
int vc_pass_over_inputs(struct vc_input_pass *pass, const struct vc_data *data,
                        struct vc_arena *arena, const struct vc_run *run, struct vc_err *err);
#endif
