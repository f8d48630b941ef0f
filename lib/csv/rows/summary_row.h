/* A last row that sums up the others without saying Total. */
#ifndef VC_CSV_ROWS_SUMMARY_ROW_H
#define VC_CSV_ROWS_SUMMARY_ROW_H
#include "csv/layout.h"

enum vc_summary_verdict { VC_NO_SUMMARY, VC_MAYBE_SUMMARY, VC_SURELY_SUMMARY };

struct vc_summary_row {
	enum vc_summary_verdict verdict;
	size_t start, end; /* offsets into the text */
};

struct vc_field_total {
	double sum;
	size_t count; /* of its numbers */
};

/* `text` holds the last rows of a table. `before` has each field's total over the rows before them,
 * or is NULL if that is unknown; a number then counts as a sum if it exceeds that of the rows just
 * above. A fault in the rows gives no verdict, and is left for the reader. */
int vc_find_summary_row(struct vc_summary_row *found, struct vc_span text,
                        const struct vc_field_total *before, const struct vc_layout *layout,
                        struct vc_err *err);

/* A number as totals add it up: with the table's decimal mark, or else the point. */
bool vc_read_amount(double *value, struct vc_span cell, const struct vc_layout *layout);
#endif
