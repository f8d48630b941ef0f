/* Points as unit vectors, such that a plane is a vector v, and gets a point right if their product
 * is positive. The coordinates are a linear map of (1, x) that spreads the points evenly. */
#ifndef VC_LEARN_PLANE_FRAME_H
#define VC_LEARN_PLANE_FRAME_H
#include "learn/plane/effort.h"
#include "learn/plane/weighted_points.h"

/* A row holds `width` coordinates, then its slop, then its weight. The slop is at least the sum of
 * the errors of the coordinates, with room for the rounding of a product with any v whose entries
 * are at most 1 in size and within VC_VERTEX_ERROR of the truth. */
enum { VC_SLOP, VC_POINT_WEIGHT, VC_ROW_EXTRA };

#define VC_VERTEX_ERROR 0x1p-44

struct vc_frame {
	const struct vc_weighted_point *points;
	size_t count, d, width;
	double *rows;
	double worst_slop;
	/* Columns that are nearly spanned by earlier ones are left out. This says that they are
	 * spanned exactly, so that what is proven in the frame holds for all planes. */
	bool faithful;

	uint32_t *columns;      /* `width` of them, where 0 is the constant and j + 1 is x[j] */
	double *centre, *scale; /* of each of x */
	double *map;            /* width x width: coordinate k draws on columns 0..k */
	double *shrink;         /* of each point: its weight in vc_frame_from_plane */
	uint64_t steps;         /* that it took to make */
	struct vc_arena arena;
};

/* Borrows `points`, of which there is at least one. */
int vc_frame_open(struct vc_frame *frame, const struct vc_weighted_point *points, size_t count,
                  struct vc_err *err);

static inline const double *vc_frame_row(const struct vc_frame *frame, size_t i)
{
	return frame->rows + i * (frame->width + VC_ROW_EXTRA);
}

static inline double vc_frame_dot(const double *a, const double *b, size_t width)
{
	double sums[4] = {0};
	size_t j = 0;

	for (; j + 4 <= width; j += 4)
		for (size_t lane = 0; lane < 4; lane++)
			sums[lane] += a[j + lane] * b[j + lane];
	for (; j < width; j++)
		sums[0] += a[j] * b[j];
	return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* a += factor b. */
static inline void vc_frame_add(double *restrict a, double factor, const double *restrict b,
                                size_t width)
{
	for (size_t j = 0; j < width; j++)
		a[j] += factor * b[j];
}

/* Scale to length 1, unless the length is 0. Returns that length. */
double vc_frame_normalise(double *v, size_t width);

/* Is point i right beyond rounding? No entry of v is above 1 in size. */
static inline bool vc_frame_is_right(const struct vc_frame *frame, size_t i, const double *v)
{
	const double *row = vc_frame_row(frame, i);

	return vc_frame_dot(row, v, frame->width) > row[frame->width + VC_SLOP];
}

/* The best plane so far, and the weight of the points that it does not get right. */
struct vc_incumbent {
	size_t errors;
	double *v;
};

/* Let `v` replace the incumbent if it is better. */
void vc_frame_offer(const struct vc_frame *frame, struct vc_incumbent *best, const double *v);

/* Between v and a plane in the table's own terms: d + 1 numbers, the bias first. */
void vc_frame_to_plane(const struct vc_frame *frame, double *plane, const double *v);
void vc_frame_from_plane(const struct vc_frame *frame, double *v, const double *plane);
#endif
