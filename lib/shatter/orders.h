/* Searches over all sets of points, for trees and boxes. Breaking a tie loses no labeling, so it is
 * enough to try every order of the points along each axis. Each search has a budget of steps. */
#ifndef VC_SHATTER_ORDERS_H
#define VC_SHATTER_ORDERS_H
#include "shatter/class.h"
#include <stdint.h>

enum { VC_ORDER_POINTS_MAX = 14, VC_ORDER_AXES_MAX = 8 };

/* *most starts as an upper bound on the labelings of n points. If the search attains it or comes
 * to its end, *proven is set and *most is the true maximum. */
int vc_orders_most_labelings(uint64_t *most, bool *proven, const struct vc_shatter_class *class,
                             size_t n, struct vc_err *err);

struct vc_shattered_order {
	size_t n, d; /* d is the class's, or VC_ORDER_AXES_MAX if that is less */
	uint32_t ranks[VC_ORDER_POINTS_MAX * VC_ORDER_AXES_MAX]; /* n x d */
	bool largest;                                            /* no larger set is shattered */
};

/* The largest shattered set that is found, stopping at `enough` points. */
int vc_orders_shattered(struct vc_shattered_order *out, const struct vc_shatter_class *class,
                        size_t enough, struct vc_err *err);

/* For trees: is there any hope that that search comes to its end? */
bool vc_orders_are_few(const struct vc_shatter_class *class);
#endif
