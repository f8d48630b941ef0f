/* The distinct points of a table of two classes. Rows at one point get one prediction, so twins of
 * opposite classes cancel, at the price of an error. */
#ifndef VC_LEARN_PLANE_WEIGHTED_POINTS_H
#define VC_LEARN_PLANE_WEIGHTED_POINTS_H
#include "numeric/big.h"
#include "numeric/rows.h"

struct vc_weighted_point {
	const double *x;
	size_t d;
	uint32_t weight; /* the rows by which its class outnumbers the other there; never 0 */
	bool positive;
};

/* Sorted by coordinates, so the order of the rows does not matter. Borrows the rows. */
struct vc_weighted_points {
	struct vc_weighted_point *items; /* from malloc */
	size_t count, d;
	size_t forced; /* the errors that opposite twins force */
};

/* Class 1 is positive. */
int vc_merge_points(struct vc_weighted_points *points, const struct vc_rows *rows,
                    const uint32_t *labels, struct vc_err *err);

/* The d + 1 whole numbers that every proof is about: (1, x), times a power of ten and the sign of
 * the class. Each x is the shortest decimal that reads back as its double. */
void vc_point_integers(struct vc_exact *exact, struct vc_big *row,
                       const struct vc_weighted_point *point);
#endif
