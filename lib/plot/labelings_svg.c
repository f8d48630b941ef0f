#include "plot/labelings_svg.h"
#include "describe/words.h"
#include "plot/contour.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 8, SIDE = 160, STRIP = 50, APART = 16, CAPTION = 22, TOP = 44 };

struct gallery {
	struct vc_buf body, text;
	size_t n, d, across, drawn, realised, undecided;
	double points[MOST_POINTS][2];
	double centre[2], span[2]; /* of the window on the points */
	double *values;
	struct vc_surface field;
};

/* Both axes get one scale, so that a ball is round, unless that would squash the points. */
static void frame_points(struct gallery *gallery, struct vc_points *points)
{
	double *span = gallery->span;

	for (size_t j = 0; j < gallery->d; j++) {
		double low = INFINITY, high = -INFINITY;

		for (size_t i = 0; i < gallery->n; i++) {
			gallery->points[i][j] = vc_points_value(points, i, j);
			low = fmin(low, gallery->points[i][j]);
			high = fmax(high, gallery->points[i][j]);
		}
		gallery->centre[j] = low / 2 + high / 2;
		span[j] = (gallery->d == 1 ? 1.4 : 1.7) * (high - low);
	}
	const double widest = fmax(span[0], span[1]), narrowest = fmin(span[0], span[1]);

	if (narrowest == 0 || widest < 5 * narrowest)
		span[0] = span[1] = widest > 0 ? widest : 2;
}

/* A box's witness leaves out the sides that part no points. They are drawn just inside the frame,
 * so that the region looks like a box. */
static double rule_value(const struct gallery *gallery, const struct vc_witness *witness,
                         const double *at)
{
	double value = vc_witness_value(witness, at);

	for (size_t j = 0; witness->shape == VC_SHAPE_BOX && j < vc_min_size(gallery->d, 2); j++)
		value = fmin(value, 0.43 * gallery->span[j] - fabs(at[j] - gallery->centre[j]));
	return value;
}

static void draw_rule(struct gallery *gallery, const struct vc_witness *witness)
{
	const struct vc_surface *field = &gallery->field;

	for (size_t y = 0, node = 0; y < field->down; y++) {
		for (size_t x = 0; x < field->across; x++) {
			const double at[] = {
			        gallery->centre[0] +
			                gallery->span[0] *
			                        ((double)x / (double)(field->across - 1) - 0.5),
			        gallery->centre[1] +
			                gallery->span[1] *
			                        (0.5 - (double)y / (double)(field->down - 1))};

			gallery->values[node++] = rule_value(gallery, witness, at);
		}
	}
	vc_svg_clip(&gallery->body, &field->box, 0);
	vc_buf_printf(&gallery->body,
	              "<path fill-rule='evenodd' fill='%s' stroke='#222' stroke-width='1.5' d='",
	              vc_svg_tint(0));
	vc_svg_contour(&gallery->body, field, 0);
	vc_buf_text(&gallery->body, "'/>\n");
	vc_svg_close(&gallery->body);
}

static void draw_points(struct gallery *gallery, const char *signs)
{
	const struct vc_box *box = &gallery->field.box;

	for (size_t i = 0; i < gallery->n; i++) {
		const double *point = gallery->points[i];
		const double x = box->left + box->width * (0.5 + (point[0] - gallery->centre[0]) /
		                                                         gallery->span[0]);
		const double y = box->top + box->height * (0.5 - (point[1] - gallery->centre[1]) /
		                                                         gallery->span[1]);
		const bool plus = signs[i] == '+';

		vc_svg_marker(&gallery->body, !plus, false, x, y, 7);
		VC_SVG(&gallery->body, "<path stroke='#fff' stroke-width='2' d='M@ @h8", x - 4, y);
		vc_buf_text(&gallery->body, plus ? "m-4-4v8'/>\n" : "'/>\n");
	}
}

static int draw_labeling(void *context, const struct vc_labeling *labeling, struct vc_err *err)
{
	struct gallery *gallery = context;
	struct vc_box *box = &gallery->field.box;
	struct vc_buf *out = &gallery->body;
	const size_t row = gallery->drawn / gallery->across,
	             column = gallery->drawn++ % gallery->across;
	const char *words = labeling->witness ? vc_buf_string(&labeling->witness->text)
	                    : labeling->realised == VC_VERDICT_NO ? "impossible"
	                                                          : "undecided";

	gallery->realised += labeling->realised == VC_VERDICT_YES;
	gallery->undecided += labeling->realised == VC_VERDICT_UNDECIDED;
	box->left = APART + (double)column * (box->width + APART);
	box->top = TOP + (double)row * (box->height + CAPTION + APART / 2.0);
	vc_buf_printf(out, "<g><title>%s ", labeling->signs);
	vc_svg_escape(out, words);
	VC_SVG(out, "</title>\n<rect x='@' y='@' width='@' height='@' ", box->left, box->top,
	       box->width, box->height);
	vc_buf_text(out, labeling->witness
	                         ? "fill='#fbe6d4'/>\n"
	                         : "fill='#fff' stroke='#222' stroke-dasharray='5 4'/>\n");
	if (labeling->witness)
		draw_rule(gallery, labeling->witness);
	draw_points(gallery, labeling->signs);
	vc_buf_clear(&gallery->text);
	vc_buf_text(&gallery->text, !labeling->witness              ? words
	                            : !strchr(labeling->signs, '-') ? "all +"
	                            : !strchr(labeling->signs, '+') ? "all -"
	                                                            : words);
	vc_cut_text(&gallery->text, (size_t)(box->width / 6.6));
	vc_svg_text(out, box->left + box->width / 2, box->top + box->height + 15,
	            labeling->witness ? VC_SVG_MIDDLE " font-size='11'"
	                              : VC_SVG_MIDDLE VC_SVG_BOLD " font-size='12'",
	            vc_buf_string(&gallery->text));
	vc_buf_text(out, "</g>\n");
	return vc_buf_check(out, err);
}

static void assemble(struct vc_buf *out, struct gallery *gallery, const char *name)
{
	const struct vc_box *last = &gallery->field.box;
	struct vc_buf *title = &gallery->text;

	vc_buf_clear(title);
	vc_buf_printf(
	        title, "%s: %zu of %zu labelings, %s", name, gallery->realised, gallery->drawn,
	        gallery->realised == gallery->drawn                        ? "shattered"
	        : gallery->realised + gallery->undecided == gallery->drawn ? "the rest undecided"
	                                                                   : "not shattered");
	const double width =
	        fmax(last->left + last->width + APART, 1.5 * vc_svg_width(vc_buf_string(title)));

	vc_svg_open(out, width, last->top + last->height + CAPTION + APART / 2.0,
	            vc_buf_string(title));
	vc_svg_text(out, width / 2, 28, VC_SVG_TITLE, vc_buf_string(title));
	vc_buf_text(out, vc_buf_string(&gallery->body));
	vc_svg_close(out);
}

int vc_draw_labelings(struct vc_buf *out, const char *name, const struct vc_shatter_class *class,
                      struct vc_points *points, const struct vc_run *run, struct vc_err *err)
{
	struct gallery gallery = {.n = points->n, .d = points->d};
	const bool flat = points->d == 1;

	if (points->d > 2 || points->n > MOST_POINTS)
		return vc_fail(
		        err, VC_ELIMIT,
		        "--svg draws at most %d points in 2 dimensions, and these are %zu in %zu",
		        MOST_POINTS, points->n, points->d);
	gallery.across = (size_t)1 << (flat             ? vc_min_size(points->n / 2, 2)
	                               : points->n == 2 ? 2
	                                                : (points->n + 1) / 2);
	gallery.field =
	        (struct vc_surface){.across = flat ? 12 * SIDE : SIDE + 1,
	                            .down = flat ? 2 : SIDE + 1,
	                            .box = {0, 0, flat ? 1.5 * SIDE : SIDE, flat ? STRIP : SIDE},
	                            .tolerance = 0.15};
	gallery.field.values = VC_NEW(gallery.values, gallery.field.across * gallery.field.down);
	frame_points(&gallery, points);
	int result = gallery.values ? vc_exact_check(&points->exact, err) : vc_fail_memory(err);

	if (result == 0 &&
	    !isfinite(gallery.span[0] + gallery.span[1] + gallery.centre[0] + gallery.centre[1]))
		result = vc_fail(err, VC_EDATA, "the coordinates are too large to draw");
	if (result == 0)
		result = vc_shatter_list(class, points, draw_labeling, &gallery, run, err);
	if (result == 0)
		assemble(out, &gallery, name);
	free(gallery.values);
	vc_buf_retire(&gallery.body, out);
	vc_buf_retire(&gallery.text, out);
	return result;
}
