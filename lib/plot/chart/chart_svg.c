/* A chart as SVG. Series differ in shape and dash as well as in colour. */
#include "describe/words.h"
#include "plot/chart/chart.h"
#include "plot/svg.h"
#include <math.h>

enum {
	INSET = 8,
	BETWEEN = 40,
	BELOW = 66,
	LINE = 22,
	SAMPLE = 34,
	MARKER_SPACING = 11,
	NAME_COLUMNS = 40
};

static void open_line(struct vc_buf *out, const struct vc_chart *chart, size_t style)
{
	static const char *const dashes[] = {"none", "9 4", "2 3", "9 3 2 3", "5 3", "12 3"};
	const bool bound =
	        chart->classic ? style == VC_STYLE_BOUND : chart->marks == VC_PATH && !style;

	vc_buf_printf(out,
	              "<path fill='none' stroke='%s' stroke-width='%d' stroke-dasharray='%s' "
	              "stroke-linejoin='round' d='",
	              vc_svg_colour(style), bound ? 3 : 2,
	              dashes[bound ? 0 : style % VC_COUNT(dashes)]);
}

static void open_guide(struct vc_buf *out, const struct vc_chart_series *guide)
{
	vc_buf_printf(
	        out, "<path fill='none' stroke='#777' stroke-width='1.5' stroke-dasharray='%s' d='",
	        guide->style ? "2 3" : "7 5");
}

static double y_of(const struct vc_box *box, const struct vc_chart *chart, double y)
{
	return fmax(vc_svg_y(box, &chart->y, y), box->top - 20 * box->height);
}

static void draw_band(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                      const struct vc_plot_axis *axis, const struct vc_chart_series *series)
{
	const struct vc_chart_point *points = series->points;
	const bool bars = series->count == 1;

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

/* Path data, less the points that lie within half a pixel of the one before. */
static void trace(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                  const struct vc_plot_axis *axis, const struct vc_chart_series *series)
{
	double last_x = 0, last_y = 0;

	for (size_t i = 0; i < series->count; i++) {
		const double x = vc_svg_x(box, axis, series->points[i].x),
		             y = y_of(box, chart, series->points[i].mean);

		if (i && i + 1 < series->count && hypot(x - last_x, y - last_y) < 0.5)
			continue;
		VC_SVG(out, i ? "L@ @" : "M@ @", x, y);
		last_x = x;
		last_y = y;
	}
	vc_buf_text(out, "'/>\n");
}

/* The more points there are, the smaller and fainter, so that a crowd shows as darker. */
static void draw_points(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                        const struct vc_plot_axis *axis, const struct vc_chart_series *series)
{
	const bool many = series->count > 500;

	vc_buf_printf(out, "<g fill='%s' fill-opacity='%s'>\n", vc_svg_colour(series->style),
	              many ? ".35" : ".7");
	for (size_t i = 0; i < series->count; i++) {
		vc_buf_text(out, "<path d='");
		vc_svg_shape(out, series->style, vc_svg_x(box, axis, series->points[i].x),
		             y_of(box, chart, series->points[i].mean), many ? 2.4 : 3.6);
		vc_buf_text(out, "'/>\n");
	}
	vc_buf_text(out, "</g>\n");
}

static void draw_series(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                        const struct vc_plot_axis *axis, const struct vc_chart_series *series)
{
	if (!series->count)
		return;
	if (chart->marks == VC_POINTS) {
		draw_points(out, chart, box, axis, series);
		return;
	}
	if (chart->banded)
		draw_band(out, chart, box, axis, series);
	open_line(out, chart, series->style);
	trace(out, chart, box, axis, series);
	if (chart->marks != VC_PATH)
		draw_markers(out, chart, box, axis, series);
}

static double name_pitch(const struct vc_chart *chart, const struct vc_panel *panel)
{
	return chart->bars ? fmax(24, 6 + 13 * (double)panel->series_count) : 19;
}

static void draw_bars(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                      const struct vc_panel *panel, size_t s)
{
	const struct vc_chart_series *series = &panel->series[s];
	const double pitch = box->height / (double)panel->names.count;
	const double thick =
	        (fmin(pitch, 2 * name_pitch(chart, panel)) * 0.75) / (double)panel->series_count;
	const double zero = chart->y.logarithmic ? box->left - INSET : vc_svg_x(box, &chart->y, 0);

	for (const struct vc_chart_point *point = series->points;
	     point < series->points + series->count; point++) {
		const double x = vc_svg_x(box, &chart->y, point->mean);
		const double y =
		        box->top + pitch * (point->x + 0.5) +
		        (chart->bars ? thick * ((double)s + 0.5 - (double)panel->series_count / 2)
		                     : 0);

		if (chart->bars) {
			vc_buf_printf(out, "<rect fill='%s' stroke='%s' ",
			              point->heuristic ? "#fff" : vc_svg_colour(series->style),
			              vc_svg_colour(series->style));
			VC_SVG(out, "x='@' y='@' width='@' height='@'/>\n", fmin(x, zero),
			       y - thick / 2, fmax(fabs(x - zero), 0.1), thick - 1);
		} else {
			vc_svg_marker(out, series->style, point->heuristic, x, y, 4);
		}
		if (point->least < point->most)
			VC_SVG(out, "<path stroke='#222' d='M@ @H@'/>\n",
			       vc_svg_x(box, &chart->y, point->least), y,
			       vc_svg_x(box, &chart->y, point->most));
	}
}

/* Names run down the left, each in full as far as `room` allows, and the values across. */
static void draw_named(struct vc_buf *out, const struct vc_chart *chart, struct vc_box box,
                       const struct vc_panel *panel, double margin)
{
	const size_t room = chart->panel_count > 1 ? NAME_COLUMNS / 2 + 2 : NAME_COLUMNS;
	const double pitch = box.height / (double)panel->names.count;
	double ticks[VC_TICKS_MAX], widest = 0;
	struct vc_buf name = {0};

	for (size_t i = 0; i < panel->names.count; i++, vc_buf_clear(&name)) {
		vc_axis_say(&name, &panel->x, (double)i);
		vc_cut_text(&name, room);
		widest = fmax(widest, vc_svg_width(vc_buf_string(&name)) + 2 * INSET - margin);
	}
	box.left += widest;
	box.width -= widest;
	vc_buf_text(out, "<path stroke='#e6e6e6' d='");
	for (size_t t = chart->bars ? vc_axis_ticks(ticks, &chart->y, (size_t)(box.width / 55) + 2)
	                            : 0;
	     t--;)
		VC_SVG(out, "M@ @v@", vc_svg_x(&box, &chart->y, ticks[t]), box.top,
		       box.height + INSET);
	for (size_t i = 0; !chart->bars && i < panel->names.count; i++)
		VC_SVG(out, "M@ @h@", box.left, box.top + pitch * ((double)i + 0.5), box.width);
	vc_buf_text(out, "'/>\n");
	for (size_t i = 0; i < panel->names.count; i++, vc_buf_clear(&name)) {
		vc_axis_say(&name, &panel->x, (double)i);
		vc_cut_text(&name, room);
		vc_svg_text(out, box.left - INSET - 2, box.top + pitch * ((double)i + 0.5) + 5,
		            VC_SVG_END, vc_buf_string(&name));
	}
	vc_buf_retire(&name, out);
	vc_svg_x_axis(out, &box, &chart->y, INSET);
	vc_svg_clip(out, &box, INSET);
	for (size_t s = 0; s < panel->series_count; s++)
		draw_bars(out, chart, &box, panel, s);
	vc_svg_close(out);
}

static void draw_panel(struct vc_buf *out, const struct vc_chart *chart, const struct vc_box *box,
                       const struct vc_panel *panel, bool labelled)
{
	const double above = box->top - INSET - 10, middle = box->left + box->width / 2;
	double ticks[VC_TICKS_MAX];

	vc_svg_text(out, middle, above - (panel->least ? 19 : 0), VC_SVG_MIDDLE VC_SVG_BOLD,
	            panel->title);
	vc_svg_text(out, middle, above, VC_SVG_MIDDLE, panel->least ? panel->least : "");
	if (panel->x.names) {
		draw_named(out, chart, *box, panel,
		           labelled ? vc_svg_y_margin(out, &chart->y) : BETWEEN / 2.0);
		return;
	}
	vc_buf_text(out, "<path stroke='#e6e6e6' d='");
	for (size_t t = vc_axis_ticks(ticks, &chart->y, 9); t--;)
		VC_SVG(out, "M@ @h@", box->left - INSET, vc_svg_y(box, &chart->y, ticks[t]),
		       box->width + 2 * INSET);
	vc_buf_text(out, "'/>\n");
	vc_svg_x_axis(out, box, &panel->x, INSET);
	vc_svg_y_axis(out, box, &chart->y, INSET, labelled);
	vc_svg_clip(out, box, INSET);
	for (size_t g = 0; g < chart->guide_count; g++) {
		open_guide(out, &chart->guides[g]);
		trace(out, chart, box, &panel->x, &chart->guides[g]);
	}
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

static void draw_key(struct vc_buf *out, const struct vc_chart *chart, size_t k, double x, double y)
{
	const struct vc_chart_key *key = k < chart->key_count ? &chart->keys[k] : NULL;

	if (!key || !(chart->bars || chart->marks == VC_POINTS)) {
		if (key)
			open_line(out, chart, key->style);
		else
			open_guide(out, &chart->guides[k - chart->key_count]);
		VC_SVG(out, "M@ @h@'/>\n", x, y, SAMPLE);
	}
	if (key && chart->marks != VC_PATH)
		vc_svg_marker(out, key->style, key->heuristic, x + SAMPLE / 2.0, y,
		              chart->bars ? 6 : 4);
}

/* Returns the legend's height. With `out` NULL it only measures. */
static double draw_legend(struct vc_buf *out, const struct vc_chart *chart, struct vc_box room)
{
	const char *const notes[] = {
	        chart->banded
	                ? chart->panels->x.names
	                          ? "Rows of one name give a mean, and a line over their range."
	                          : "Lines are means; bands run from the least value to the "
	                            "greatest."
	                : NULL,
	        chart->note};
	double x = room.left, y = room.top;

	for (size_t k = 0; k < chart->key_count + chart->guide_count; k++) {
		const char *name = k < chart->key_count ? chart->keys[k].name
		                                        : chart->guides[k - chart->key_count].name;
		const double width = SAMPLE + 6 + vc_svg_width(name);

		if (x > room.left && x + width > room.left + room.width) {
			x = room.left;
			y += LINE;
		}
		if (out) {
			draw_key(out, chart, k, x, y);
			vc_svg_text(out, x + SAMPLE + 6, y + 5, "", name);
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

/* The height of the panels in one row of them. */
static double row_height(const struct vc_chart *chart, size_t first, size_t across, double usual)
{
	double height = 0;

	for (size_t p = first; p < vc_min_size(first + across, chart->panel_count); p++) {
		const struct vc_panel *panel = &chart->panels[p];

		height = fmax(height,
		              panel->x.names ? name_pitch(chart, panel) * (double)panel->names.count
		                             : usual);
	}
	return height;
}

void vc_chart_svg(struct vc_buf *out, const struct vc_chart *chart)
{
	const size_t count = chart->panel_count, across = count == 4 ? 2 : vc_min_size(count, 3);
	const double left = vc_svg_y_margin(out, &chart->y) + INSET, top = chart->title ? 40 : 4;
	const double head = chart->classic ? 58 : *chart->panels[0].title ? 40 : 20;
	const double usual = chart->square ? 420 : count > across ? 250 : 330;
	struct vc_box box = {.top = top + head,
	                     .width = chart->square ? usual
	                              : across == 1 ? 600
	                              : across == 2 ? 380
	                                            : 320};
	bool mixed = false; /* a panel of names has no axis of y for its neighbours to share */

	for (size_t p = 0; p < count; p++)
		mixed |= chart->panels[p].x.names != NULL;
	const double step = box.width + (mixed ? left + 2 * INSET : BETWEEN);
	struct vc_box legend = {.left = left - INSET,
	                        .top = top + 8,
	                        .width = (double)(across - 1) * step + box.width + BETWEEN - INSET};
	const double width = legend.left + legend.width + INSET;

	for (size_t p = 0; p < count; p += across)
		legend.top += head + row_height(chart, p, across, usual) + BELOW;
	vc_svg_open(out, width, legend.top + draw_legend(NULL, chart, legend),
	            chart->title ? chart->title : chart->y.label);
	if (chart->title)
		vc_svg_text(out, width / 2, 28, VC_SVG_TITLE, chart->title);
	for (size_t p = 0; p < count; p++) {
		const size_t column = p % across;

		if (!column) {
			box.top += p ? box.height + BELOW + head : 0;
			box.height = row_height(chart, p, across, usual);
		}
		box.left = left + (double)column * step;
		draw_panel(out, chart, &box, &chart->panels[p], mixed || column == 0);
	}
	draw_legend(out, chart, legend);
	vc_svg_close(out);
}
