/* A chart in characters. Each series has its own marker, so that colour is never needed. */
#include "describe/words.h"
#include "plot/chart/chart.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 3, NARROWEST_PANEL = 30, VALUE_COLUMNS = 20 };

/* What a cell holds. A later layer covers an earlier one. */
enum text_layer { BLANK, BAND, GUIDE, LINE, MARKER, LEAST };

struct text_cell {
	const char *glyph;
	enum text_layer layer;
	size_t style;
};

struct canvas {
	const struct vc_chart *chart;
	const struct vc_screen *screen;
	struct vc_buf *out, text;
	size_t width, height, margin; /* of one panel, and the columns before the first */
	size_t column;                /* of the output, in its current line */
	double ticks[VC_TICKS_MAX];   /* of y */
	size_t tick_count;
	struct text_cell *cells; /* two panels */
	bool clipped;
};

static const char *pick(const struct canvas *canvas, const char *ascii, const char *unicode)
{
	return canvas->screen->unicode ? unicode : ascii;
}

static const char *marker(const struct canvas *canvas, size_t style, bool heuristic)
{
	static const char *const ascii[] = {"o", "#", "x", "+", "v", "%", "&", "="};
	static const char *const hollow_ascii[] = {"a", "*", "b", "c", "d", "e", "f", "g"};
	static const char *const unicode[] = {"●", "■", "×", "+", "▼", "◆", "▲", "★"};
	static const char *const hollow[] = {"○", "□", "⊗", "⊕", "▽", "◇", "△", "☆"};

	style %= VC_COUNT(ascii);
	return heuristic ? pick(canvas, hollow_ascii[style], hollow[style])
	                 : pick(canvas, ascii[style], unicode[style]);
}

/* `row` counts up from the bottom. */
static void paint(const struct canvas *canvas, struct text_cell *cells, double column, double row,
                  struct text_cell cell)
{
	const double x = round(column), y = round(row);

	if (!(x >= 0 && x < (double)canvas->width && y >= 0 && y < (double)canvas->height))
		return;
	struct text_cell *old = &cells[(size_t)y * canvas->width + (size_t)x];

	if (cell.layer >= old->layer)
		*old = cell;
}

static double column_of(const struct canvas *canvas, const struct vc_panel *panel, double x)
{
	return round(vc_axis_place(&panel->x, x) * (double)(canvas->width - 1));
}

static double row_of(const struct canvas *canvas, double y)
{
	return vc_axis_place(&canvas->chart->y, y) * (double)(canvas->height - 1);
}

static double between(const struct canvas *canvas, double a, double b, double share)
{
	return row_of(canvas, a) + (row_of(canvas, b) - row_of(canvas, a)) * share;
}

/* The line and the band from one point to the next. A dot's height in its cell triples the
 * resolution. */
static void paint_stretch(const struct canvas *canvas, struct text_cell *cells,
                          const struct vc_panel *panel, const struct vc_chart_point *a,
                          const struct vc_chart_point *b, size_t style)
{
	const double start = column_of(canvas, panel, a->x);
	const int columns = (int)(column_of(canvas, panel, b->x) - start);

	for (int step = 0; step <= columns; step++) {
		const double share = columns ? (double)step / columns : 0;
		const double row = between(canvas, a->mean, b->mean, share),
		             rise = row - round(row);
		const double least = round(between(canvas, a->least, b->least, share));
		const double most = round(between(canvas, a->most, b->most, share));
		const char *dot = rise > 0.17    ? pick(canvas, "'", "˙")
		                  : rise < -0.17 ? "."
		                                 : pick(canvas, "-", "·");

		for (int y = (int)fmax(least, 0);
		     most - least >= 1 && y <= fmin(most, (double)canvas->height); y++)
			paint(canvas, cells, start + step, y,
			      (struct text_cell){pick(canvas, ":", "░"), BAND, style});
		if (step && step < columns)
			paint(canvas, cells, start + step, row,
			      (struct text_cell){dot, LINE, style});
	}
}

/* An unbroken line, which may be steep or run backwards. */
static void paint_path(const struct canvas *canvas, struct text_cell *cells,
                       const struct vc_panel *panel, const struct vc_chart_series *series,
                       struct text_cell cell)
{
	for (size_t i = 0; i < series->count; i++) {
		const struct vc_chart_point *b = &series->points[i], *a = b - (i > 0);
		const double start = column_of(canvas, panel, a->x),
		             across = column_of(canvas, panel, b->x) - start;
		const int steps = (int)fmax(
		        1, fmax(fabs(across),
		                ceil(fabs(row_of(canvas, b->mean) - row_of(canvas, a->mean)))));

		for (int step = 0; step <= steps; step++)
			paint(canvas, cells, start + across * step / steps,
			      between(canvas, a->mean, b->mean, (double)step / steps), cell);
	}
}

static struct text_cell guide_cell(const struct canvas *canvas, const struct vc_chart_series *guide)
{
	return (struct text_cell){guide->style ? "+" : pick(canvas, ".", "·"), GUIDE, 0};
}

static void paint_series(struct canvas *canvas, struct text_cell *cells,
                         const struct vc_panel *panel, const struct vc_chart_series *series)
{
	const double top = (double)canvas->height - 1;
	const enum vc_marks marks = canvas->chart->marks;
	bool was_off = false;

	if (marks == VC_PATH)
		paint_path(canvas, cells, panel, series,
		           (struct text_cell){marker(canvas, series->style, false), LINE,
		                              series->style});
	for (size_t i = 0; i < series->count; i++) {
		const struct vc_chart_point *point = &series->points[i];
		const double column = column_of(canvas, panel, point->x);
		const bool off = row_of(canvas, point->mean) > top + 0.5 && column >= 0 &&
		                 column < (double)canvas->width;

		if (marks == VC_MEANS || marks == VC_MARKED_PATH)
			paint_stretch(canvas, cells, panel, point - (i > 0), point, series->style);
		paint(canvas, cells, column, row_of(canvas, point->mean),
		      (struct text_cell){marker(canvas, series->style, point->heuristic), MARKER,
		                         series->style});
		if (off && !was_off &&
		    !(canvas->chart->classic && series->style == VC_STYLE_PENALTY))
			paint(canvas, cells, column, top,
			      (struct text_cell){pick(canvas, "^", "↑"), MARKER, series->style});
		canvas->clipped |= off;
		was_off = off;
	}
}

static void paint_panel(struct canvas *canvas, struct text_cell *cells,
                        const struct vc_panel *panel)
{
	for (size_t i = 0; i < canvas->width * canvas->height; i++)
		cells[i] = (struct text_cell){" ", BLANK, 0};
	for (size_t g = 0; g < canvas->chart->guide_count; g++)
		paint_path(canvas, cells, panel, &canvas->chart->guides[g],
		           guide_cell(canvas, &canvas->chart->guides[g]));
	for (size_t s = 0; s < panel->series_count; s++)
		paint_series(canvas, cells, panel, &panel->series[s]);
	if (!panel->least)
		return;
	const double column = column_of(canvas, panel, panel->least_x);
	const double row = row_of(canvas, panel->least_y);

	for (size_t y = 0; y < canvas->height && (double)y < row; y++)
		paint(canvas, cells, column, (double)y,
		      (struct text_cell){pick(canvas, "|", "┊"), GUIDE, 0});
	paint(canvas, cells, column, row, (struct text_cell){"@", LEAST, VC_STYLE_BOUND});
}

static void pad(struct canvas *canvas, size_t column)
{
	for (; canvas->column < column; canvas->column++)
		vc_buf_char(canvas->out, ' ');
}

static void put(struct canvas *canvas, const char *text)
{
	vc_buf_text(canvas->out, text);
	canvas->column += vc_text_width(vc_span_of(text));
}

static void put_cell(struct canvas *canvas, struct text_cell cell)
{
	static const int colours[] = {32, 166, 36, 178, 175, 74, 244, 130}; /* of the 256 */
	const bool coloured = canvas->screen->colour && cell.layer != GUIDE;

	if (coloured)
		vc_buf_printf(canvas->out, "\033[%s38;5;%dm", cell.layer == LEAST ? "1;7;" : "",
		              colours[cell.style % VC_COUNT(colours)]);
	put(canvas, cell.glyph);
	vc_buf_text(canvas->out, coloured ? "\033[0m" : "");
}

static void end_line(struct canvas *canvas)
{
	vc_buf_char(canvas->out, '\n');
	canvas->column = 0;
}

/* Write canvas->text, cut to `room` columns, and clear it. */
static void put_text(struct canvas *canvas, size_t column, size_t room)
{
	vc_cut_text(&canvas->text, room);
	if (canvas->text.length)
		pad(canvas, column);
	put(canvas, vc_buf_string(&canvas->text));
	vc_buf_clear(&canvas->text);
}

static size_t text_width(const struct canvas *canvas)
{
	return vc_text_width(vc_span_in(&canvas->text));
}

static size_t panel_start(const struct canvas *canvas, size_t side)
{
	return canvas->margin + 1 + side * (canvas->width + GAP + 1);
}

static void write_row(struct canvas *canvas, size_t row, size_t sides)
{
	bool ticked = false;

	for (size_t t = 0; t < canvas->tick_count && !ticked; t++) {
		ticked = round(row_of(canvas, canvas->ticks[t])) == (double)row;
		if (ticked)
			vc_axis_say(&canvas->text, &canvas->chart->y, canvas->ticks[t]);
	}
	put_text(canvas, canvas->margin - 1 - text_width(canvas), canvas->margin);
	for (size_t side = 0; side < sides; side++) {
		const struct text_cell *cells =
		        canvas->cells + (side * canvas->height + row) * canvas->width;

		pad(canvas, panel_start(canvas, side) - 1);
		put(canvas, ticked ? pick(canvas, "+", "┤") : pick(canvas, "|", "│"));
		for (size_t x = 0; x < canvas->width; x++) {
			if (cells[x].layer != BLANK) {
				pad(canvas, panel_start(canvas, side) + x);
				put_cell(canvas, cells[x]);
			}
		}
	}
	end_line(canvas);
}

static void write_x_axis(struct canvas *canvas, const struct vc_panel *panel, size_t start,
                         bool labels)
{
	double ticks[VC_TICKS_MAX];
	const size_t count =
	        vc_axis_ticks(ticks, &panel->x, canvas->width / (panel->x.date ? 14 : 7) + 2);
	const size_t end = start + canvas->width + 1;

	if (!labels) {
		pad(canvas, start - 1);
		put(canvas, pick(canvas, "+", "└"));
	}
	for (size_t t = 0; t < count; t++) {
		const size_t column = start + (size_t)fmax(0, column_of(canvas, panel, ticks[t]));

		while (!labels && canvas->column <= column)
			put(canvas, canvas->column == column ? pick(canvas, "+", "┬")
			                                     : pick(canvas, "-", "─"));
		if (!labels)
			continue;
		vc_axis_say(&canvas->text, &panel->x, ticks[t]);
		vc_cut_text(&canvas->text, 20);
		const size_t width = text_width(canvas);
		const size_t from =
		        vc_min_size(column - vc_min_size(column, width / 2), end - width);

		if (from > canvas->column || !canvas->column)
			put_text(canvas, from, width);
		vc_buf_clear(&canvas->text);
	}
	while (!labels && canvas->column < start + canvas->width)
		put(canvas, pick(canvas, "-", "─"));
}

static void write_panels(struct canvas *canvas, const struct vc_panel *panels, size_t sides)
{
	for (size_t side = 0; side < sides; side++) {
		paint_panel(canvas, canvas->cells + side * canvas->width * canvas->height,
		            &panels[side]);
		vc_say_text(&canvas->text, panels[side].title);
		put_text(canvas, panel_start(canvas, side), canvas->width);
	}
	if (canvas->column)
		end_line(canvas);
	for (size_t row = canvas->height; row--;)
		write_row(canvas, row, sides);
	for (int labels = 0; labels < 2; labels++) {
		for (size_t side = 0; side < sides; side++)
			write_x_axis(canvas, &panels[side], panel_start(canvas, side), labels);
		end_line(canvas);
	}
	for (size_t side = 0; side < sides; side++) {
		vc_say_text(&canvas->text, panels[side].x.label);
		vc_buf_text(&canvas->text, panels[side].x.logarithmic ? " (log scale)" : "");
		vc_cut_text(&canvas->text, canvas->width);
		put_text(canvas,
		         panel_start(canvas, side) + (canvas->width - text_width(canvas)) / 2,
		         canvas->width);
	}
	if (canvas->column)
		end_line(canvas);
}

/* One name's line for one series: its value, and a bar or a marker. */
static void write_bar(struct canvas *canvas, const struct vc_chart_series *series,
                      const struct vc_chart_point *point, size_t start)
{
	const struct vc_chart *chart = canvas->chart;
	const double last = (double)(canvas->screen->width - start - 2);
	const double end = round(last * fmax(0, fmin(vc_axis_place(&chart->y, point->mean), 1)));
	const double zero = chart->y.logarithmic ? -1 : round(last * vc_axis_place(&chart->y, 0));
	const bool solid = chart->bars && !chart->key_count;
	const struct text_cell cell = {solid ? pick(canvas, "#", "█")
	                                     : marker(canvas, series->style, point->heuristic),
	                               MARKER, series->style};

	vc_say_digits(&canvas->text, point->mean, 3);
	put_text(canvas, start - 2 - text_width(canvas), VALUE_COLUMNS);
	pad(canvas, start - 1);
	put(canvas, pick(canvas, "|", "│"));
	for (size_t x = 0; (double)x <= last; x++) {
		const double at = (double)x;
		const bool filled = chart->bars
		                            ? (at >= zero && at < end) || (at < zero && at >= end)
		                            : at == end;

		if (filled) {
			pad(canvas, start + x);
			put_cell(canvas, cell);
		} else if (!chart->bars && at < end) {
			put(canvas, pick(canvas, ".", "·"));
		}
	}
	end_line(canvas);
}

/* A panel whose x is names: each has a line for each series. */
static void write_named(struct canvas *canvas, const struct vc_panel *panel)
{
	size_t room = 0, values = 0;

	for (size_t i = 0; i < panel->names.count; i++, vc_buf_clear(&canvas->text)) {
		vc_axis_say(&canvas->text, &panel->x, (double)i);
		room = vc_max_size(room,
		                   vc_min_size(text_width(canvas), canvas->screen->width / 2));
	}
	for (size_t s = 0; s < panel->series_count; s++) {
		for (size_t i = 0; i < panel->series[s].count; i++, vc_buf_clear(&canvas->text)) {
			vc_say_digits(&canvas->text, panel->series[s].points[i].mean, 3);
			values = vc_max_size(values, text_width(canvas));
		}
	}
	vc_say_text(&canvas->text, panel->title);
	put_text(canvas, 0, canvas->screen->width);
	if (canvas->column)
		end_line(canvas);
	for (size_t i = 0; i < panel->names.count; i++) {
		vc_axis_say(&canvas->text, &panel->x, (double)i);
		put_text(canvas, 0, vc_max_size(room, 3));
		for (const struct vc_chart_series *series = panel->series;
		     series < panel->series + panel->series_count; series++)
			for (size_t p = 0; p < series->count; p++)
				if (series->points[p].x == (double)i)
					write_bar(canvas, series, &series->points[p],
					          room + values + 4);
		if (canvas->column)
			end_line(canvas);
	}
}

static void write_key(struct canvas *canvas, struct text_cell cell, const char *name)
{
	vc_say_text(&canvas->text, name);
	if (canvas->column && canvas->column + text_width(canvas) + 5 > canvas->screen->width)
		end_line(canvas);
	pad(canvas, canvas->column ? canvas->column + 3 : canvas->margin);
	put_cell(canvas, cell);
	put_text(canvas, canvas->column + 1, canvas->screen->width - canvas->column - 1);
}

static void write_legend(struct canvas *canvas)
{
	const struct vc_chart *chart = canvas->chart;

	for (const struct vc_chart_key *key = chart->keys; key < chart->keys + chart->key_count;
	     key++)
		write_key(canvas,
		          (struct text_cell){marker(canvas, key->style, key->heuristic), MARKER,
		                             key->style},
		          key->name);
	for (size_t g = 0; g < chart->guide_count; g++)
		write_key(canvas, guide_cell(canvas, &chart->guides[g]), chart->guides[g].name);
	if (chart->banded && !chart->panels->x.names)
		write_key(canvas, (struct text_cell){pick(canvas, ":", "░"), GUIDE, 0},
		          "range about the mean");
	if (canvas->clipped)
		write_key(canvas, (struct text_cell){pick(canvas, "^", "↑"), GUIDE, 0},
		          "off the scale");
	if (canvas->column)
		end_line(canvas);
	for (const struct vc_panel *panel = chart->panels;
	     panel < chart->panels + chart->panel_count; panel++) {
		if (!panel->least)
			continue;
		vc_say_text(&canvas->text, panel->title);
		vc_buf_text(&canvas->text, *panel->title ? ": " : "");
		write_key(canvas, (struct text_cell){"@", LEAST, VC_STYLE_BOUND}, panel->least);
		end_line(canvas);
	}
	if (chart->note) {
		write_key(canvas, (struct text_cell){" ", GUIDE, 0}, chart->note);
		end_line(canvas);
	}
}

/* Choose the ticks of y, a height at which they fall on whole rows, and room for their labels. */
static void measure_y(struct canvas *canvas)
{
	const struct vc_plot_axis *axis = &canvas->chart->y;
	const size_t steps = canvas->screen->height - 1;

	canvas->tick_count = vc_axis_ticks(canvas->ticks, axis, 9);
	canvas->height = canvas->screen->height;
	if (!axis->logarithmic && canvas->tick_count > 1) {
		const double ticks =
		        (canvas->ticks[1] - canvas->ticks[0]) / (axis->high - axis->low);

		canvas->height = 1 + (size_t)round(fmax(1, round((double)steps * ticks)) / ticks);
	}
	for (size_t t = 0; t < canvas->tick_count; t++) {
		vc_axis_say(&canvas->text, axis, canvas->ticks[t]);
		canvas->margin = vc_max_size(canvas->margin, text_width(canvas));
		vc_buf_clear(&canvas->text);
	}
	canvas->margin++;
}

int vc_chart_text(struct vc_buf *out, const struct vc_chart *chart, const struct vc_screen *screen,
                  struct vc_err *err)
{
	struct canvas canvas = {.chart = chart, .screen = screen, .out = out};

	measure_y(&canvas);
	const size_t room = screen->width - canvas.margin - 2;
	const size_t sides = chart->panel_count > 1 && room > 2 * NARROWEST_PANEL + GAP ? 2 : 1;

	canvas.width = sides == 2 ? (room - GAP - 1) / 2 : room;
	if (!VC_NEW(canvas.cells, sides * canvas.width * canvas.height)) {
		vc_buf_free(&canvas.text);
		return vc_fail_memory(err);
	}
	if (chart->title) {
		vc_say_text(&canvas.text, chart->title);
		put_text(&canvas, 0, screen->width);
		end_line(&canvas);
		end_line(&canvas);
	}
	vc_say_text(&canvas.text, chart->y.label);
	vc_buf_text(&canvas.text, chart->y.logarithmic ? " (log scale)" : "");
	put_text(&canvas, 0, screen->width);
	end_line(&canvas);
	for (size_t p = 0; p < chart->panel_count; p++) {
		const struct vc_panel *panel = &chart->panels[p];
		const bool pair = sides == 2 && p + 1 < chart->panel_count && !panel->x.names &&
		                  !panel[1].x.names;

		if (panel->x.names)
			write_named(&canvas, panel);
		else
			write_panels(&canvas, panel, 1 + pair);
		p += pair;
		if (p + 1 < chart->panel_count || chart->key_count || chart->note)
			end_line(&canvas);
	}
	write_legend(&canvas);
	free(canvas.cells);
	vc_buf_retire(&canvas.text, out);
	return vc_buf_check(out, err);
}
