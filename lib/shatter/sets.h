/* Constructing sets of points that a class shatters. */
#ifndef VC_SHATTER_SETS_H
#define VC_SHATTER_SETS_H
#include "shatter/class.h"

enum { VC_SINE_POINTS_MAX = 1000 };

/* The size of the set that needs no search. It is the VC dimension, but for trees of two or more
 * splits on two or more features. INFINITY for sines. */
double vc_constructed_size(const struct vc_shatter_class *class);

/* Write a table of `wanted` shattered points, or with 0 of as many as can be found; a sine needs a
 * number. *largest says that no larger set is shattered. Asking for too many is VC_EDATA. */
int vc_shattered_set(struct vc_buf *table, bool *largest, const struct vc_shatter_class *class,
                     size_t wanted, struct vc_err *err);
#endif
