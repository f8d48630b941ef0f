/* What reports put under their last row: totals and footnotes. */
#ifndef VC_CSV_FOOTER_H
#define VC_CSV_FOOTER_H
#include "csv/layout.h"

/* Shorten `rows`, which are whole and end their file, by their footer, with a note. A row of totals
 * that could also be data is kept, with a warning. */
int vc_cut_footer(struct vc_span *rows, const struct vc_layout *layout, const char *file,
                  const struct vc_run *run, struct vc_err *err);

/* Shorten `rows`, which more text follows, by the lines that vc_cut_footer may need to see. */
int vc_hold_footer(struct vc_span *rows, const struct vc_layout *layout, struct vc_err *err);
#endif
