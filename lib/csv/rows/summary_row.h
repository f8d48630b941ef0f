/* A last row that sums up the others without saying Total. */
#ifndef VC_CSV_ROWS_SUMMARY_ROW_H
#define VC_CSV_ROWS_SUMMARY_ROW_H
#include "csv/layout.h"

/* Bytes. A larger table is no report, and is not read twice for this. */
enum { VC_SUMMARY_REACH = 200 << 10 };

enum vc_summary_verdict { VC_NO_SUMMARY, VC_MAYBE_SUMMARY, VC_SURELY_SUMMARY };

struct vc_summary_row {
	enum vc_summary_verdict verdict;
	size_t start, end; /* offsets into the text */
};

/* `text` holds all the rows. A fault in them gives no verdict, and is left for the reader. */
int vc_find_summary_row(struct vc_summary_row *found, struct vc_span text,
                        const struct vc_layout *layout, struct vc_err *err);
#endif
