/* Marching squares. The grid gets a ring of cells that are below every level, so all loops close.
 */
#include "plot/contour.h"
#include <math.h>
#include <stdlib.h>

enum { OUTSIDE = 6, LONGEST_RUN = 256 };

struct spot {
	double x, y;
};

struct tracer {
	const struct vc_field *field;
	double level;
	bool *seen; /* for each node: the crossing to its right has been passed, going down */
	struct spot run[LONGEST_RUN]; /* the last point written, then those passed since */
	size_t length;
	struct vc_buf *out;
};

static bool on_grid(const struct vc_field *field, long x, long y)
{
	return x >= 0 && y >= 0 && x < (long)field->across && y < (long)field->down;
}

static double height(const struct tracer *tracer, long x, long y)
{
	const struct vc_field *field = tracer->field;

	return on_grid(field, x, y)
	               ? field->values[(size_t)y * field->across + (size_t)x] - tracer->level
	               : -1;
}

/* Between the node (x, y), which is above the level, and its neighbour (x + dx, y + dy). */
static struct spot crossing(const struct tracer *tracer, long x, long y, long dx, long dy)
{
	const struct vc_field *field = tracer->field;
	const double wide = field->box.width / (double)(field->across - 1);
	const double tall = field->box.height / (double)(field->down - 1);
	const double inside = height(tracer, x, y);
	double share = inside / (inside - height(tracer, x + dx, y + dy));

	if (!on_grid(field, x + dx, y + dy))
		share = OUTSIDE / (dx ? wide : tall);
	else if (isnan(share))
		share = 0.5;
	return (struct spot){field->box.left + wide * ((double)x + share * (double)dx),
	                     field->box.top + tall * ((double)y + share * (double)dy)};
}

static bool stays_near(const struct tracer *tracer, struct spot end)
{
	const struct spot start = tracer->run[0];
	const double dx = end.x - start.x, dy = end.y - start.y, square = dx * dx + dy * dy;

	for (size_t i = 1; i < tracer->length; i++) {
		const double px = tracer->run[i].x - start.x, py = tracer->run[i].y - start.y;
		const double along =
		        square > 0 ? fmax(0, fmin((px * dx + py * dy) / square, 1)) : 0;
		const double ex = px - along * dx, ey = py - along * dy;

		if (ex * ex + ey * ey > tracer->field->tolerance * tracer->field->tolerance)
			return false;
	}
	return true;
}

static void pass(struct tracer *tracer, struct spot spot)
{
	if (!tracer->length) {
		VC_SVG(tracer->out, "M@ @", spot.x, spot.y);
	} else if (tracer->length == LONGEST_RUN || !stays_near(tracer, spot)) {
		tracer->run[0] = tracer->run[tracer->length - 1];
		tracer->length = 1;
		VC_SVG(tracer->out, " @ @", tracer->run[0].x, tracer->run[0].y);
	}
	tracer->run[tracer->length++] = spot;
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
			tracer->seen[(size_t)y * tracer->field->across + (size_t)x] = true;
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

void vc_svg_contour(struct vc_buf *out, const struct vc_field *field, double level)
{
	struct tracer tracer = {.field = field, .level = level, .out = out};

	if (!VC_NEW(tracer.seen, field->across * field->down)) {
		out->failed = true;
		return;
	}
	for (long y = 0; y < (long)field->down; y++)
		for (long x = 0; x < (long)field->across; x++)
			if (height(&tracer, x, y) > 0 && !(height(&tracer, x + 1, y) > 0) &&
			    !tracer.seen[(size_t)y * field->across + (size_t)x])
				trace(&tracer, x, y);
	free(tracer.seen);
}
