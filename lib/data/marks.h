/* Reading the cells of the columns that have a row role. */
#ifndef VC_DATA_MARKS_H
#define VC_DATA_MARKS_H
#include "data/match.h"
#include "data/row_roles.h"

/* Set the member of `marks` for `role`. `seen` is as in vc_match_column, and `groups` holds the
 * groups so far. */
int vc_read_marks(struct vc_row_marks *marks, enum vc_row_role role, struct vc_matcher *matcher,
                  struct vc_column_format *seen, const struct vc_cells *cells,
                  struct vc_dict *groups, struct vc_err *err);
#endif
