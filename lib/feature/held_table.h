/* The work of data-hold. It stands here because it must know a recipe when it sees one. */
#ifndef VC_FEATURE_HELD_TABLE_H
#define VC_FEATURE_HELD_TABLE_H
#include "convert/shuffle.h"

/* Read a table, choose its held rows by `hold->share` and `hold->seed`, and fill in the rest of
 * `hold`, with the cost of `stage`. vc_shuffle_header then gives the header. */
int vc_read_and_hold(struct vc_shuffle *table, struct vc_hold *hold, const struct vc_source *source,
                     const struct vc_stage *stage, const struct vc_run *run, struct vc_err *err);

/* Append a row behind its mark, with its line end. */
void vc_write_marked_row(struct vc_buf *out, const struct vc_shuffle *table, size_t row);
#endif
