#include "plot/svg.h"
#include "describe/words.h"
#include <math.h>
#include <string.h>

enum { Y_TICKS = 9, TICK = 5 };

void vc_svg_fill(struct vc_buf *out, const char *form, const double *numbers, size_t count)
{
	for (const char *at; count && (at = strchr(form, '@')); form = at + 1, count--) {
		vc_buf_add(out, form, (size_t)(at - form));
		vc_buf_plain(out, round(fmax(-1e9, fmin(*numbers++, 1e9)) * 10) / 10 + 0.0);
	}
	vc_buf_text(out, form);
}

bool vc_svg_replace(struct vc_buf *out, const char **at)
{
	if (strncmp(*at, "\xef\xbf\xbe", 3) != 0 && strncmp(*at, "\xef\xbf\xbf", 3) != 0)
		return false;
	vc_buf_text(out, "\xef\xbf\xbd");
	*at += 2;
	return true;
}

void vc_svg_escape(struct vc_buf *out, const char *text)
{
	struct vc_buf safe = {0};

	vc_say_text(&safe, text);
	for (const char *at = vc_buf_string(&safe); *at; at++) {
		if (vc_svg_replace(out, &at))
			continue;
		if (strchr("<>&", *at)) {
			vc_buf_text(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
		} else {
			vc_buf_char(out, *at);
		}
	}
	vc_buf_retire(&safe, out);
}

void vc_svg_open(struct vc_buf *out, double width, double height, const char *title)
{
	VC_SVG(out,
	       "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"@\" height=\"@\" viewBox=\"0 0 @ "
	       "@\" "
	       "font-family=\"Helvetica,Arial,sans-serif\" font-size=\"@\" fill=\"#222\">\n<title>",
	       ceil(width), ceil(height), ceil(width), ceil(height), VC_SVG_FONT);
	vc_svg_escape(out, title);
	vc_buf_text(out, "</title>\n<rect width='100%' height='100%' fill='#fff'/>\n");
}

void vc_svg_clip(struct vc_buf *out, const struct vc_box *box, double gap)
{
	const double edges[] = {box->left - gap, box->top - gap, box->width + 2 * gap,
	                        box->height + 2 * gap};

	vc_svg_fill(out, "<svg x='@' y='@' width='@' height='@'", edges, VC_COUNT(edges));
	vc_svg_fill(out, " viewBox='@ @ @ @'>\n", edges, VC_COUNT(edges));
}

void vc_svg_close(struct vc_buf *out)
{
	vc_buf_text(out, "</svg>\n");
}

void vc_svg_text(struct vc_buf *out, double x, double y, const char *attributes, const char *text)
{
	if (!*text)
		return;
	VC_SVG(out, "<text x='@' y='@'", x, y);
	vc_buf_printf(out, "%s>", attributes);
	vc_svg_escape(out, text);
	vc_buf_text(out, "</text>\n");
}

double vc_svg_width(const char *text)
{
	return 0.56 * VC_SVG_FONT * (double)vc_text_width(vc_span_of(text));
}

/* Okabe and Ito's palette, with grey and brown for the yellow that is lost on white. */
const char *vc_svg_colour(size_t style)
{
	static const char *const colours[VC_SVG_STYLES] = {"#0072b2", "#d55e00", "#009e73",
	                                                   "#e69f00", "#cc79a7", "#56b4e9",
	                                                   "#444444", "#8c5a2b"};

	return colours[style % VC_SVG_STYLES];
}

const char *vc_svg_tint(size_t style)
{
	static const char *const tints[VC_SVG_STYLES] = {"#c9e0ef", "#fbe6d4", "#bfe7dc",
	                                                 "#fdf3c8", "#f2dde9", "#e8f5fc",
	                                                 "#dddddd", "#e2d2c2"};

	return tints[style % VC_SVG_STYLES];
}

void vc_svg_shape(struct vc_buf *out, size_t style, double x, double y, double radius)
{
	const double r = round(radius * 5) / 5, s = round(radius * 8.5) / 10,
	             t = round(r * 12) / 10;

	switch (style % 7) {
	case 0:
		VC_SVG(out, "M@ @a@ @ 0 1 0 .1 0z", x, y - r, r, r);
		break;
	case 1:
		VC_SVG(out, "M@ @h@v@h@z", x - s, y - s, 2 * s, 2 * s, -2 * s);
		break;
	case 2:
		VC_SVG(out, "M@ @l@ @h@z", x, y - t, t, 2 * r, -2 * t);
		break;
	case 3:
		VC_SVG(out, "M@ @l@ @ @ @ @ @z", x, y - t, t, t, -t, t, -t, -t);
		break;
	case 4:
		VC_SVG(out, "M@ @l@ @h@z", x, y + t, t, -2 * r, -2 * t);
		break;
	case 5:
		VC_SVG(out, "M@ @l@ @v@z", x + t, y, -2 * r, t, -2 * t);
		break;
	default:
		VC_SVG(out, "M@ @h@l@ @h@z", x - r, y - r, 2 * r, -2 * r, 2 * r, 2 * r);
	}
}

void vc_svg_marker(struct vc_buf *out, size_t style, bool hollow, double x, double y, double radius)
{
	vc_buf_printf(out, "<path fill='%s' stroke='%s' d='",
	              hollow ? "#fff" : vc_svg_colour(style), vc_svg_colour(style));
	vc_svg_shape(out, style, x, y, radius);
	vc_buf_text(out, "'/>\n");
}

double vc_svg_x(const struct vc_box *box, const struct vc_plot_axis *axis, double value)
{
	return box->left + box->width * vc_axis_place(axis, value);
}

double vc_svg_y(const struct vc_box *box, const struct vc_plot_axis *axis, double value)
{
	return box->top + box->height * (1 - vc_axis_place(axis, value));
}

static void say_label(struct vc_buf *out, const struct vc_plot_axis *axis, double room)
{
	vc_buf_clear(out);
	vc_say_text(out, axis->label);
	vc_buf_text(out, axis->logarithmic ? " (log scale)" : "");
	vc_cut_text(out, (size_t)(room / vc_svg_width("x")));
}

void vc_svg_x_axis(struct vc_buf *out, const struct vc_box *box, const struct vc_plot_axis *axis,
                   double gap)
{
	const double base = box->top + box->height + gap;
	double ticks[VC_TICKS_MAX], taken = -INFINITY;
	const size_t count =
	        vc_axis_ticks(ticks, axis, (size_t)(box->width / (axis->date ? 110 : 55)) + 2);
	struct vc_buf text = {0};

	VC_SVG(out, "<path stroke='#444' d='M@ @h@", box->left - gap, base, box->width + 2 * gap);
	for (size_t t = 0; t < count; t++)
		VC_SVG(out, "M@ @v@", vc_svg_x(box, axis, ticks[t]), base, TICK);
	vc_buf_text(out, "'/>\n");
	for (size_t t = 0; t < count; t++) {
		const double x = vc_svg_x(box, axis, ticks[t]);

		vc_buf_clear(&text);
		vc_axis_say(&text, axis, ticks[t]);
		vc_cut_text(&text, 20);
		const double half = vc_svg_width(vc_buf_string(&text)) / 2;

		if (x - half < taken)
			continue;
		vc_svg_text(out, x, base + 20, VC_SVG_MIDDLE, vc_buf_string(&text));
		taken = x + half + 4;
	}
	say_label(&text, axis, box->width);
	vc_svg_text(out, box->left + box->width / 2, base + 42, VC_SVG_MIDDLE,
	            vc_buf_string(&text));
	vc_buf_retire(&text, out);
}

double vc_svg_y_margin(struct vc_buf *out, const struct vc_plot_axis *axis)
{
	double ticks[VC_TICKS_MAX], widest = 0;
	struct vc_buf text = {0};

	for (size_t t = vc_axis_ticks(ticks, axis, Y_TICKS); t--; vc_buf_clear(&text)) {
		vc_axis_say(&text, axis, ticks[t]);
		widest = fmax(widest, vc_svg_width(vc_buf_string(&text)));
	}
	vc_buf_retire(&text, out);
	return widest + 44;
}

void vc_svg_y_axis(struct vc_buf *out, const struct vc_box *box, const struct vc_plot_axis *axis,
                   double gap, bool labelled)
{
	const double edge = box->left - gap;
	double ticks[VC_TICKS_MAX];
	const size_t count = vc_axis_ticks(ticks, axis, Y_TICKS);
	struct vc_buf text = {0};

	VC_SVG(out, "<path stroke='#444' d='M@ @v@", edge, box->top - gap, box->height + 2 * gap);
	for (size_t t = 0; t < count; t++)
		VC_SVG(out, "M@ @h@", edge, vc_svg_y(box, axis, ticks[t]), -TICK);
	vc_buf_text(out, "'/>\n");
	if (!labelled)
		return;
	for (size_t t = 0; t < count; t++, vc_buf_clear(&text)) {
		vc_axis_say(&text, axis, ticks[t]);
		vc_svg_text(out, edge - 8, vc_svg_y(box, axis, ticks[t]) + 5, VC_SVG_END,
		            vc_buf_string(&text));
	}
	say_label(&text, axis, box->height + 40);
	vc_svg_text(out, -box->top - box->height / 2, edge - vc_svg_y_margin(out, axis) + 22,
	            VC_SVG_MIDDLE " transform='rotate(-90)'", vc_buf_string(&text));
	vc_buf_retire(&text, out);
}
