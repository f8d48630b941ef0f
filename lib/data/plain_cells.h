/* The fast path of the streaming reader: columns whose cells in a batch are all plain numbers. */
#ifndef VC_DATA_PLAIN_CELLS_H
#define VC_DATA_PLAIN_CELLS_H
#include "base/run.h"
#include "csv/batch.h"
#include <stdatomic.h>

struct vc_plain_column {
	size_t index; /* in the batch */
	bool points;  /* a dot is known to be a decimal point */
	double *values;
	atomic_bool failed; /* some cell is not plain, and the values are void */
};

int vc_read_plain_cells(struct vc_plain_column *columns, size_t count, const struct vc_batch *batch,
                        const struct vc_run *run, struct vc_err *err);
#endif
