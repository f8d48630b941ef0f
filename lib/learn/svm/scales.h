/* Signs that the columns need scaling. `spread` is that of each feature of the rows. */
#ifndef VC_LEARN_SVM_SCALES_H
#define VC_LEARN_SVM_SCALES_H
#include "learn/kernel_grid.h"

bool vc_is_badly_scaled(const struct vc_rows *rows, const double *spread);
bool vc_outgrows_default_gamma(const struct vc_kernel_grid *kernels, const struct vc_rows *rows,
                               const double *spread);
#endif
