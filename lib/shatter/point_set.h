/* Points whose coordinates are decimals, held exactly as they were written. */
#ifndef VC_SHATTER_POINT_SET_H
#define VC_SHATTER_POINT_SET_H
#include "numeric/exact_decimal.h"

enum { VC_POINTS_MAX = 10000, VC_COORDINATES_MAX = 2000000, VC_PLACES_MAX = 1100 };

/* Starts as {0} with `d` set. Add the coordinates point by point, then finish. */
struct vc_points {
	size_t n, d;
	size_t distinct; /* points, without their twins */
	size_t places;
	struct vc_big *cells; /* n x d: each coordinate times 10^places */
	uint32_t *ranks;      /* n x d: how many distinct values of its column are lower */
	size_t *levels;       /* the distinct values of each column */
	uint32_t *orders;     /* d x n: the points by their rising value in each column */
	struct vc_exact exact;

	size_t count, capacity, exponent_capacity;
	long *exponents;
};

/* Text that is no decimal number is VC_EDATA, and too much of it VC_ELIMIT. */
int vc_points_add(struct vc_points *points, struct vc_span coordinate, struct vc_err *err);
int vc_points_finish(struct vc_points *points, struct vc_err *err);

/* Coordinate j of point i, to double precision; NaN, with exact.arena.failed, if memory ran out. */
double vc_points_value(struct vc_points *points, size_t i, size_t j);

void vc_points_free(struct vc_points *points);
#endif
