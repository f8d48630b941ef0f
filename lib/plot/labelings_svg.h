/* Every labeling of a few points, each with a rule that realises it, as SVG. */
#ifndef VC_PLOT_LABELINGS_SVG_H
#define VC_PLOT_LABELINGS_SVG_H
#include "shatter/labelings.h"

/* `name` is the class as the user wrote it. More than 8 points, or 2 dimensions, is an error. */
int vc_draw_labelings(struct vc_buf *out, const char *name, const struct vc_shatter_class *class,
                      struct vc_points *points, const struct vc_run *run, struct vc_err *err);
#endif
