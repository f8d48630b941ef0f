/* The pieces of every SVG picture. Coordinates are in pixels, from the top left. */
#ifndef VC_PLOT_SVG_H
#define VC_PLOT_SVG_H
#include "plot/axis.h"

struct vc_box {
	double left, top, width, height;
};

enum { VC_SVG_FONT = 14, VC_SVG_STYLES = 8 };

/* Begin a picture with a white ground, and end it. */
void vc_svg_open(struct vc_buf *out, double width, double height, const char *title);
void vc_svg_close(struct vc_buf *out);

/* Clip to `box` and `gap` around it, until vc_svg_close. It needs no id, so pictures can share a
 * page. */
void vc_svg_clip(struct vc_buf *out, const struct vc_box *box, double gap);

/* Append `form` with each @ replaced by the next of `numbers`, to a tenth, in any locale. */
void vc_svg_fill(struct vc_buf *out, const char *form, const double *numbers, size_t count);
#define VC_SVG(out, form, ...)                                                                     \
	vc_svg_fill(out, form, (const double[]){__VA_ARGS__},                                      \
	            VC_COUNT(((const double[]){__VA_ARGS__})))

/* XML has no U+FFFE or U+FFFF. If one is at *at, append U+FFFD and move *at to its last byte. */
bool vc_svg_replace(struct vc_buf *out, const char **at);

/* Any bytes as character data. */
void vc_svg_escape(struct vc_buf *out, const char *text);

#define VC_SVG_MIDDLE " text-anchor='middle'"
#define VC_SVG_END " text-anchor='end'"
#define VC_SVG_BOLD " font-weight='bold'"

#define VC_SVG_TITLE VC_SVG_MIDDLE VC_SVG_BOLD " font-size='18'"

/* A line of text. `attributes` is empty, or begins with a space. */
void vc_svg_text(struct vc_buf *out, double x, double y, const char *attributes, const char *text);

/* A generous guess at the width of text in the usual font. */
double vc_svg_width(const char *text);

/* A colour that the colour-blind can tell from the others, and a pale ground to match. */
const char *vc_svg_colour(size_t style);
const char *vc_svg_tint(size_t style);

/* Path data for the shape of a style, and a whole element. Shapes and colours run in cycles of
 * different lengths, so that many styles stay distinct. */
void vc_svg_shape(struct vc_buf *out, size_t style, double x, double y, double radius);
void vc_svg_marker(struct vc_buf *out, size_t style, bool hollow, double x, double y,
                   double radius);

/* Where values fall in a box. */
double vc_svg_x(const struct vc_box *box, const struct vc_plot_axis *axis, double value);
double vc_svg_y(const struct vc_box *box, const struct vc_plot_axis *axis, double value);

/* Ticks and labels below and to the left of `box`, `gap` pixels away. */
void vc_svg_x_axis(struct vc_buf *out, const struct vc_box *box, const struct vc_plot_axis *axis,
                   double gap);
void vc_svg_y_axis(struct vc_buf *out, const struct vc_box *box, const struct vc_plot_axis *axis,
                   double gap, bool labelled);

/* The room that the labels of a y axis take. */
double vc_svg_y_margin(struct vc_buf *out, const struct vc_plot_axis *axis);
#endif
