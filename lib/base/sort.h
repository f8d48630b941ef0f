/* Sorting by doubles, in linear time. */
#ifndef VC_BASE_SORT_H
#define VC_BASE_SORT_H
#include "base/err.h"
#include <stdint.h>

/* Fill `order` with 0..n-1 by rising value. Stable; -0 equals 0; NaN comes last. */
int vc_sort_order(uint32_t *order, const double *values, size_t n, struct vc_err *err);

/* For qsort. */
int vc_compare_doubles(const void *a, const void *b);
int vc_compare_u32(const void *a, const void *b);
#endif
