/* Writing tab-separated text. */
#ifndef VC_TABLE_WRITER_H
#define VC_TABLE_WRITER_H
#include "table/column.h"
#include <stdio.h>

/* The last line of a filter that failed after it had written rows. Every reader refuses it. */
#define VC_ERROR_LINE "#vckit-error"

/* One cell, escaped so that the reader gives the same text back. */
void vc_write_cell(struct vc_buf *out, struct vc_span cell);

/* `count` cells with tabs between them and no line end. */
void vc_write_cells(struct vc_buf *out, const struct vc_span *cells, size_t count);

/* Seconds since 1970 as YYYY-MM-DD, with Thh:mm:ss and any fraction unless it is midnight. */
void vc_write_date(struct vc_buf *out, double seconds);

/* Write `text` to `stream` and clear it. Fails if an append to it or the write failed. */
int vc_write_flush(FILE *stream, struct vc_buf *text, struct vc_err *err);
#endif
