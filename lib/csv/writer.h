/* Writing tab-separated text. */
#ifndef VC_CSV_WRITER_H
#define VC_CSV_WRITER_H
#include "csv/lines.h"
#include <stdio.h>

/* One cell, escaped so that the reader gives the same text back. */
void vc_write_cell(struct vc_buf *out, struct vc_span cell);

/* The same, in quotes. */
void vc_write_quoted(struct vc_buf *out, struct vc_span cell);

/* `count` cells with tabs between them and no line end. */
void vc_write_cells(struct vc_buf *out, const struct vc_span *cells, size_t count);

/* The same for a header. Names that could pass for data are quoted, which marks them as names. */
void vc_write_header(struct vc_buf *out, const struct vc_span *names, size_t count);

/* A row or a header of CSV, with no line end. Text that a spreadsheet would run as a formula gets
 * an apostrophe before it. */
void vc_write_csv(struct vc_buf *out, const struct vc_span *cells, size_t count, bool header);

/* Seconds since 1970 as YYYY-MM-DD, with Thh:mm:ss and any fraction unless it is midnight. A moment
 * within the first day is a time without a date, hh:mm:ss. */
void vc_write_date(struct vc_buf *out, double seconds);

/* Write `text` to `stream` and clear it. Fails if an append to it or the write failed. */
int vc_write_flush(FILE *stream, struct vc_buf *text, struct vc_err *err);
#endif
