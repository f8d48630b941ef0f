/* A chart of a table's fields: made once, then drawn as text or as SVG. */
#ifndef VC_PLOT_CHART_CHART_H
#define VC_PLOT_CHART_CHART_H
#include "base/list.h"
#include "base/run.h"
#include "candidates/candidates.h"
#include "plot/axis.h"

/* What the user asks for. A member that is NULL, NaN or empty is chosen from the table. */
struct vc_chart_request {
	const char *x, *per;
	struct vc_names y;
	const char *title, *x_label, *y_label;
	enum vc_axis_scale x_scale, y_scale;
	struct vc_axis_limits x_limits, y_limits;
	bool bars, scatter;
};

/* The rows that share one x. */
struct vc_chart_point {
	double x, mean, least, most;
	bool heuristic; /* a bound, and not proven in every row */
};

/* The styles of the classic picture; other series take the numbers in turn. */
enum { VC_STYLE_RISK, VC_STYLE_BOUND, VC_STYLE_TEST, VC_STYLE_PENALTY, VC_STYLE_CV, VC_STYLE_HELD };

struct vc_chart_series {
	const char *name;
	size_t style;
	struct vc_chart_point *points; /* by rising x */
	size_t count;
};

struct vc_panel {
	const char *title;
	struct vc_plot_axis x;
	struct vc_dict
	        names; /* the values of x, if they are not numbers: each gets a line across */
	struct vc_chart_series *series;
	size_t series_count;
	const char *least; /* words for the marked minimum, or NULL if there is none */
	double least_x, least_y;
};

/* One line of the legend. */
struct vc_chart_key {
	const char *name;
	size_t style;
	bool heuristic;
};

enum vc_marks {
	VC_MEANS,  /* rows with one x are one point, with a band; a line joins the points */
	VC_POINTS, /* each row is a point */
	VC_PATH,   /* a line runs through the rows in their order */
	VC_MARKED_PATH
};

/* Starts as {0}. Borrows from the table and the request. */
struct vc_chart {
	const char *title, *note; /* may be NULL */
	struct vc_plot_axis y;    /* shared by the panels */
	struct vc_panel *panels;
	size_t panel_count;
	struct vc_chart_key *keys;
	size_t key_count;
	struct vc_chart_series
	        guides[2]; /* lines to compare with, in every panel: style 1 is the ideal */
	size_t guide_count;
	enum vc_marks marks;
	bool classic, banded, square;
	bool bars; /* names get bars from 0, not markers */
	struct vc_dict groups;
	struct vc_arena arena;
};

enum { VC_PANELS_MAX = 24, VC_KEYS_MAX = 24, VC_BARS_MAX = 2000 };

int vc_chart_make(struct vc_chart *chart, const struct vc_candidates *candidates,
                  const struct vc_chart_request *request, struct vc_err *err);
void vc_chart_free(struct vc_chart *chart);

struct vc_screen {
	size_t width, height; /* columns of the whole, and rows of one panel */
	bool unicode, colour;
};

int vc_chart_text(struct vc_buf *out, const struct vc_chart *chart, const struct vc_screen *screen,
                  struct vc_err *err);
void vc_chart_svg(struct vc_buf *out, const struct vc_chart *chart);

/* Append the SVG of a table, with all left to the defaults. */
int vc_draw_table(struct vc_buf *out, const struct vc_candidates *table, struct vc_err *err);
#endif
