/* Outlines of the places where a function on a grid is above a level. */
#ifndef VC_PLOT_CONTOUR_H
#define VC_PLOT_CONTOUR_H
#include "plot/svg.h"

/* The grid's corners are those of `box`. Values go row by row from the top. */
struct vc_surface {
	const double *values;
	size_t across, down; /* at least 2 each */
	struct vc_box box;
	double tolerance; /* pixels by which an outline may stray, to be short and smooth */
};

/* Append path data: closed loops, for the even-odd rule. Where a region meets the edge, its loop
 * runs a little outside the box, so clip to the box. Lack of memory sets out->failed. */
void vc_svg_contour(struct vc_buf *out, const struct vc_surface *surface, double level);
#endif
