/* Marching squares. The grid gets a ring of cells that are below every level, so all loops close.
 */
#include "plot/contour.h"
#include <math.h>
#include <stdlib.h>

enum { OUTSIDE = 6, LONGEST_RUN = 256 };

struct contour_point {
	double x, y;
};

struct tracer {
	const struct vc_surface *surface;
	double level;
	bool *seen; /* for each node: the crossing to its right has been passed, going down */
	struct contour_point run[LONGEST_RUN]; /* the last point written, then those passed since */
	size_t length;
	struct vc_buf *out;
};

static bool on_grid(const struct vc_surface *surface, long x, long y)
{
	return x >= 0 && y >= 0 && x < (long)surface->across && y < (long)surface->down;
}

static double height(const struct tracer *tracer, long x, long y)
{
	const struct vc_surface *surface = tracer->surface;

	return on_grid(surface, x, y)
	               ? surface->values[(size_t)y * surface->across + (size_t)x] - tracer->level
	               : -1;
}

/* Between the node (x, y), which is above the level, and its neighbour (x + dx, y + dy). */
static struct contour_point crossing(const struct tracer *tracer, long x, long y, long dx, long dy)
{
	const struct vc_surface *surface = tracer->surface;
	const double wide = surface->box.width / (double)(surface->across - 1);
	const double tall = surface->box.height / (double)(surface->down - 1);
	const double inside = height(tracer, x, y);
	double share = inside / (inside - height(tracer, x + dx, y + dy));

	if (!on_grid(surface, x + dx, y + dy))
		share = OUTSIDE / (dx ? wide : tall);
	else if (isnan(share))
		share = 0.5;
	return (struct contour_point){surface->box.left + wide * ((double)x + share * (double)dx),
	                              surface->box.top + tall * ((double)y + share * (double)dy)};
}

static bool stays_near(const struct tracer *tracer, struct contour_point end)
{
	const struct contour_point start = tracer->run[0];
	const double dx = end.x - start.x, dy = end.y - start.y, square = dx * dx + dy * dy;

	for (size_t i = 1; i < tracer->length; i++) {
		const double px = tracer->run[i].x - start.x, py = tracer->run[i].y - start.y;
		const double along =
		        square > 0 ? fmax(0, fmin((px * dx + py * dy) / square, 1)) : 0;
		const double ex = px - along * dx, ey = py - along * dy;

		if (ex * ex + ey * ey > tracer->surface->tolerance * tracer->surface->tolerance)
			return false;
	}
	return true;
}

static void pass(struct tracer *tracer, struct contour_point point)
{
	if (!tracer->length) {
		VC_SVG(tracer->out, "M@ @", point.x, point.y);
	} else if (tracer->length == LONGEST_RUN || !stays_near(tracer, point)) {
		tracer->run[0] = tracer->run[tracer->length - 1];
		tracer->length = 1;
		VC_SVG(tracer->out, " @ @", tracer->run[0].x, tracer->run[0].y);
	}
	tracer->run[tracer->length++] = point;
}

/* Walk with a node above the level on one hand, and (dx, dy) pointing to one that is not. */
static void trace(struct tracer *tracer, const long start_x, const long start_y)
{
	long x = start_x, y = start_y, dx = 1, dy = 0;

	tracer->length = 0;
	do {
		const long ahead_x = -dy, ahead_y = dx;

		pass(tracer, crossing(tracer, x, y, dx, dy));
		if (dx == 1)
			tracer->seen[(size_t)y * tracer->surface->across + (size_t)x] = true;
		if (!(height(tracer, x + ahead_x, y + ahead_y) > 0)) {
			dx = ahead_x;
			dy = ahead_y;
		} else if (!(height(tracer, x + ahead_x + dx, y + ahead_y + dy) > 0)) {
			x += ahead_x;
			y += ahead_y;
		} else {
			x += ahead_x + dx;
			y += ahead_y + dy;
			dx = -ahead_x;
			dy = -ahead_y;
		}
	} while (x != start_x || y != start_y || dx != 1);
	pass(tracer, crossing(tracer, x, y, dx, dy));
	vc_buf_char(tracer->out, 'z');
}

void vc_svg_contour(struct vc_buf *out, const struct vc_surface *surface, double level)
{
	struct tracer tracer = {.surface = surface, .level = level, .out = out};

	if (!VC_NEW(tracer.seen, surface->across * surface->down)) {
		out->failed = true;
		return;
	}
	for (long y = 0; y < (long)surface->down; y++)
		for (long x = 0; x < (long)surface->across; x++)
			if (height(&tracer, x, y) > 0 && !(height(&tracer, x + 1, y) > 0) &&
			    !tracer.seen[(size_t)y * surface->across + (size_t)x])
				trace(&tracer, x, y);
	free(tracer.seen);
}
