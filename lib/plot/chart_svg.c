/* A chart as SVG. Series differ in shape and dash as well as in colour. */
#include "plot/chart.h"
#include "plot/svg.h"
#include <math.h>

enum { INSET = 8, BETWEEN = 40, BELOW = 66, LINE = 22, SAMPLE = 34, MARKER_SPACING = 11 };

static void open_line(struct vc_buf *out, const struct vc_chart *chart, size_t style)
{
	static const char *const dashes[] = {"none", "9 4", "2 3", "9 3 2 3", "5 3"};
	const bool bound = chart->classic && style == VC_STYLE_BOUND;

	vc_buf_printf(out,
	              "<path fill='none' stroke='%s' stroke-width='%d' stroke-dasharray='%s' "
	              "stroke-linejoin='round' d='",
	              vc_svg_colour(style), bound ? 3 : 2,
	              dashes[bound ? 0 : style % VC_COUNT(dashes)]);
}

static double y_of(const struct vc_box *box, const struct vc_chart *chart, double y)
{
	return fmax(vc_svg_y(box, &chart->y, y), box->top - 20 * box->height);
}

static void draw_band(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                      const struct vc_plot_axis *axis, const struct vc_chart_series *series)
{
	const struct vc_chart_point *points = series->points;
	const bool bars = axis->names || series->count == 1;

	vc_buf_printf(out, "<path %s='%s' opacity='.2' stroke-width='10' d='",
	              bars ? "stroke" : "fill", vc_svg_colour(series->style));
	for (size_t i = 0; i < series->count; i++) {
		VC_SVG(out, i && !bars ? "L@ @" : "M@ @", vc_svg_x(box, axis, points[i].x),
		       y_of(box, chart, points[i].most));
		if (bars)
			VC_SVG(out, "V@", y_of(box, chart, points[i].least));
	}
	for (size_t i = bars ? 0 : series->count; i--;)
		VC_SVG(out, "L@ @", vc_svg_x(box, axis, points[i].x),
		       y_of(box, chart, points[i].least));
	vc_buf_text(out, "'/>\n");
}

/* Markers that would crowd are left out, but never one where the status changes. */
static void draw_markers(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                         const struct vc_plot_axis *axis, const struct vc_chart_series *series)
{
	double last_x = -INFINITY, last_y = 0;

	for (size_t i = 0; i < series->count; i++) {
		const struct vc_chart_point *point = &series->points[i];
		const double x = vc_svg_x(box, axis, point->x), y = y_of(box, chart, point->mean);
		const bool crowds =
		        x - last_x < 1 || hypot(x - last_x, y - last_y) < MARKER_SPACING;

		if (y < box->top - INSET / 2.0) {
			/* A line that leaves the picture shows itself; a series that starts above
			 * it needs an arrow. */
			if (!i) {
				vc_buf_printf(out,
				              "<path fill='none' stroke='%s' stroke-width='2' ",
				              vc_svg_colour(series->style));
				VC_SVG(out, "d='M@ @v-18m-5 6l5-6 5 6'/>\n", x, box->top + 12);
			}
			continue;
		}
		if (i && i + 1 < series->count && crowds && point->heuristic == point[-1].heuristic)
			continue;
		vc_svg_marker(out, series->style, point->heuristic, x, y, 3.6);
		last_x = x;
		last_y = y;
	}
}

static void draw_series(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                        const struct vc_plot_axis *axis, const struct vc_chart_series *series)
{
	if (!series->count)
		return;
	if (chart->banded)
		draw_band(out, chart, box, axis, series);
	if (!axis->names) {
		open_line(out, chart, series->style);
		for (size_t i = 0; i < series->count; i++)
			VC_SVG(out, i ? "L@ @" : "M@ @", vc_svg_x(box, axis, series->points[i].x),
			       y_of(box, chart, series->points[i].mean));
		vc_buf_text(out, "'/>\n");
	}
	draw_markers(out, chart, box, axis, series);
}

static void draw_panel(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                       const struct vc_panel *panel, bool first)
{
	const double above = box->top - INSET - 10, middle = box->left + box->width / 2;
	double ticks[VC_TICKS_MAX];

	vc_svg_text(out, middle, above - (panel->least ? 19 : 0), VC_SVG_MIDDLE VC_SVG_BOLD,
	            panel->title);
	vc_svg_text(out, middle, above, VC_SVG_MIDDLE, panel->least ? panel->least : "");
	vc_buf_text(out, "<path stroke='#e6e6e6' d='");
	for (size_t t = vc_axis_ticks(ticks, &chart->y, 9); t--;)
		VC_SVG(out, "M@ @h@", box->left - INSET, vc_svg_y(box, &chart->y, ticks[t]),
		       box->width + 2 * INSET);
	vc_buf_text(out, "'/>\n");
	vc_svg_x_axis(out, box, &panel->x, INSET);
	vc_svg_y_axis(out, box, &chart->y, INSET, first);
	vc_svg_clip(out, box, INSET);
	for (size_t s = 0; s < panel->series_count; s++)
		draw_series(out, chart, box, &panel->x, &panel->series[s]);
	vc_svg_close(out);
	const double x = vc_svg_x(box, &panel->x, panel->least_x),
	             y = y_of(box, chart, panel->least_y);

	if (panel->least && y >= box->top - 1)
		VC_SVG(out,
		       "<g fill='none' stroke='#222'><path stroke-dasharray='3 3' d='M@ @V@'/>"
		       "<circle cx='@' cy='@' r='9' stroke-width='2'/></g>\n",
		       x, y + 9, box->top + box->height + INSET, x, y);
}

/* Returns the legend's height. With `out` NULL it only measures. */
static double draw_legend(struct vc_buf *out, const struct vc_chart *chart, struct vc_box room)
{
	const char *const notes[] = {
	        chart->banded ? "Lines are means; bands run from the least value to the greatest."
	                      : NULL,
	        chart->note};
	double x = room.left, y = room.top;

	for (const struct vc_chart_key *key = chart->keys; key < chart->keys + chart->key_count;
	     key++) {
		const double width = SAMPLE + 6 + vc_svg_width(key->name);

		if (x > room.left && x + width > room.left + room.width) {
			x = room.left;
			y += LINE;
		}
		if (out) {
			open_line(out, chart, key->style);
			VC_SVG(out, "M@ @h@'/>\n", x, y, SAMPLE);
			vc_svg_marker(out, key->style, key->heuristic, x + SAMPLE / 2.0, y, 4);
			vc_svg_text(out, x + SAMPLE + 6, y + 5, "", key->name);
		}
		x += 1.08 * width + 18; /* wide fonts overrun the estimate */
	}
	for (size_t i = 0; i < VC_COUNT(notes); i++) {
		y += notes[i] ? LINE : 0;
		if (out && notes[i])
			vc_svg_text(out, room.left, y + 5, " fill='#555'", notes[i]);
	}
	return y - room.top + LINE;
}

void vc_chart_svg(struct vc_buf *out, const struct vc_chart *chart)
{
	const size_t count = chart->panel_count, across = count == 4 ? 2 : vc_min_size(count, 3);
	const size_t down = (count + across - 1) / across;
	const double left = vc_svg_y_margin(out, &chart->y) + INSET, top = chart->title ? 40 : 4;
	const double head = chart->classic ? 58 : *chart->panels[0].title ? 40 : 20;
	struct vc_box box = {.width = across == 1   ? 600
	                              : across == 2 ? 380
	                                            : 320,
	                     .height = down > 1 ? 250 : 330};
	const double pitch = head + box.height + BELOW;
	const struct vc_box legend = {.left = left - INSET,
	                              .top = top + (double)down * pitch + 8,
	                              .width = (double)across * (box.width + BETWEEN) - INSET};
	const double width = legend.left + legend.width + INSET;

	vc_svg_open(out, width, legend.top + draw_legend(NULL, chart, legend),
	            chart->title ? chart->title : chart->y.label);
	if (chart->title)
		vc_svg_text(out, width / 2, 28, VC_SVG_TITLE, chart->title);
	for (size_t p = 0; p < count; p++) {
		const size_t row = p / across, column = p % across;

		box.left = left + (double)column * (box.width + BETWEEN);
		box.top = top + (double)row * pitch + head;
		draw_panel(out, chart, &box, &chart->panels[p], column == 0);
	}
	draw_legend(out, chart, legend);
	vc_svg_close(out);
}
