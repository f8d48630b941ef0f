/* Columns that can be read, but probably not as their author means them. */
#ifndef VC_DATA_WHOLE_WARNINGS_H
#define VC_DATA_WHOLE_WARNINGS_H
#include "data/column.h"

/* If `levels` look like quantities or dates that the reader cannot order, say what would help;
 * else NULL. `example` is then one of them, whatever their order. */
const char *vc_suspect_text(struct vc_span *example, const struct vc_dict *levels);

/* An old index is one that pandas or R wrote, read back as data, and wrote again. */
enum vc_numbering { VC_NO_NUMBERING, VC_OLD_INDEX, VC_IDENTIFIER };

/* Whether the name and the `n` cells of `column` show that it only numbers the rows.
 * `after_index` says that it follows a row index. */
int vc_suspect_numbering(enum vc_numbering *out, const struct vc_column *column, size_t n,
                         bool after_index, struct vc_err *err);

/* Whether the `n` cells of `column` are whole numbers that rise or fall through a table of `total`
 * rows by about one in each row. */
bool vc_counts_rows(const struct vc_column *column, size_t n, size_t total);

/* With fewer cells than this, all may well be distinct in a column that is no identifier. */
enum { VC_FEWEST_FOR_IDENTIFIER = 20 };
#endif
