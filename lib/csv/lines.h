/* Lines and cells that are no data, whatever the table. */
#ifndef VC_CSV_LINES_H
#define VC_CSV_LINES_H
#include "base/text.h"

/* The last line of a filter that failed after it had written rows. Every reader refuses it. */
#define VC_ERROR_LINE "#vckit-error"

struct vc_span vc_without_line_end(struct vc_span line);

/* Nothing but separators, spaces, empty quotes and the end-of-file byte of DOS. */
bool vc_is_empty_row(const char *at, const char *end, char separator);

/* Whether the line at `at` is a database's border, +---+, or its count, such as (3 rows). */
bool vc_is_trimming(const char *at, const char *end);

/* Whether `text` begins with a # that stands alone or is doubled. */
bool vc_is_remark(struct vc_span text);

/* Fail if `line` is the one that ends the output of a filter that failed. */
int vc_check_error_line(struct vc_span line, const char *file, size_t number, struct vc_err *err);

/* Total, Grand total and the like. */
bool vc_is_totals_word(struct vc_span cell);
#endif
