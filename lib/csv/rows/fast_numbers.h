/* The fast path of the reader: plain numbers, from the text straight into their columns. */
#ifndef VC_CSV_ROWS_FAST_NUMBERS_H
#define VC_CSV_ROWS_FAST_NUMBERS_H
#include "csv/cells.h"

/* Where a field goes, without being split, if it is a number in the plain form. */
struct vc_plain {
	double *values; /* NULL if it must always be split; a 0 may be left unwritten */
	char mark;
};

/* Store the fields from `field` to `last` at `row`, for as long as they are plain numbers. Returns
 * the first field that is left, with the cursor at its start; its value may have been overwritten.
 */
size_t vc_take_plain(struct vc_cursor *cursor, const struct vc_plain *plain, size_t field,
                     size_t last, size_t row);
#endif
