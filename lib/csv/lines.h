/* Lines and cells that are no data, whatever the table. */
#ifndef VC_CSV_LINES_H
#define VC_CSV_LINES_H
#include "parse/column_format.h"

/* The last line of a filter that failed after it had written rows. Every reader refuses it. */
#define VC_ERROR_LINE "#vckit-error"

/* The end-of-file byte of DOS, with which the sieve also fills lines that are no rows. */
#define VC_SIEVED '\x1a'

struct vc_span vc_without_line_end(struct vc_span line);

/* Whether the line at `at` is `line`, but for a byte-order mark. Unless `separator` is 0, quotes,
 * spaces and separators at the end may differ too. */
bool vc_is_line(const char *at, const char *end, struct vc_span line, char separator);

/* Nothing but separators, spaces, empty quotes and VC_SIEVED. */
bool vc_is_empty_row(const char *at, const char *end, char separator);

/* Whether the line at `at` is a database's border, +---+, or its count, such as (3 rows). */
bool vc_is_trimming(const char *at, const char *end);

/* Whether `text` begins with a # that stands alone or is doubled. */
bool vc_is_remark(struct vc_span text);

/* Fail if `line` is the one that ends the output of a filter that failed. */
int vc_check_error_line(struct vc_span line, const char *file, size_t number, struct vc_err *err);

/* What `cell` is, without regard to --na. */
enum vc_kind vc_cell_kind(struct vc_span cell);

/* Past any byte-order mark, which starts a line where files were joined. */
static inline const char *vc_after_order_mark(const char *at, const char *end)
{
	return end - at >= 3 && at[0] == '\xef' && at[1] == '\xbb' && at[2] == '\xbf' ? at + 3 : at;
}
#endif
