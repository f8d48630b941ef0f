/* Planes from simpler learners, which the search must not do worse than. Each is d + 1 numbers,
 * the bias first, and is positive for class 1. */
#ifndef VC_LEARN_PLANE_STARTS_H
#define VC_LEARN_PLANE_STARTS_H
#include "base/run.h"
#include "learn/plane/weighted_points.h"

/* The best plane that is square to an axis, or that misses all the points. */
int vc_plane_from_stump(double *plane, const struct vc_weighted_points *points, struct vc_err *err);

/* The linear SVM with svm-dual's defaults. Both classes have rows. */
int vc_plane_from_svm(double *plane, const struct vc_rows *rows, const uint32_t *labels,
                      const struct vc_run *run, struct vc_err *err);
#endif
