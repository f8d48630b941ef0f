/* The fast path of the reader: plain numbers, and levels that it has met before, from the text
 * straight into their columns. */
#ifndef VC_CSV_ROWS_FAST_CELLS_H
#define VC_CSV_ROWS_FAST_CELLS_H
#include "csv/cells.h"
#include "csv/rows/known_cells.h"

/* As a mark, one that no number has. */
#define VC_NO_MARK '0'

/* Where a field goes without being split. It has `values`, or `codes`, or must always be split. */
struct vc_plain {
	double *values; /* a 0 may be left unwritten */
	uint32_t *codes;
	uint32_t run; /* of fields with values, from this one to before the last */
	char mark;
};

struct vc_plain_row {
	const struct vc_plain *fields;
	size_t last, row;
	struct vc_known_cells *known; /* NULL if no field has codes */
};

/* Fill in `run`, once the other members are set. */
void vc_count_runs(struct vc_plain *fields, size_t count);

/* Store the fields from `field` on, for as long as they are plain numbers or known levels. Returns
 * the first field that is left, with the cursor at its start; its value may have been overwritten.
 */
size_t vc_take_plain(struct vc_cursor *cursor, const struct vc_plain_row *target, size_t field);

/* Remember `cell`, whose code is in its place, and whose bytes run from `start` to the cursor. */
void vc_keep_known(const struct vc_plain_row *target, size_t field, const char *start,
                   struct vc_span cell, const struct vc_cursor *cursor);
#endif
