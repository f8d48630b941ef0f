/* What a class of rules can label, as tab-separated tables with a header. `name` is the class as
 * the user wrote it. */
#ifndef VC_DESCRIBE_CAPACITY_TABLE_H
#define VC_DESCRIBE_CAPACITY_TABLE_H
#include "shatter/labelings.h"

int vc_tabulate_shattering(struct vc_buf *out, const char *name,
                           const struct vc_shatter_class *class, struct vc_points *points,
                           const struct vc_run *run, struct vc_err *err);
int vc_tabulate_dimension(struct vc_buf *out, const char *name,
                          const struct vc_shatter_class *class, struct vc_err *err);
int vc_tabulate_growth(struct vc_buf *out, const char *name, const struct vc_shatter_class *class,
                       const double *sizes, size_t count, struct vc_err *err);
#endif
