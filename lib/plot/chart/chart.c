#include "base/sort.h"
#include "describe/words.h"
#include "parse/date.h"
#include "plot/chart/chart_plan.h"
#include <math.h>
#include <string.h>

struct chart_maker {
	struct vc_chart *chart;
	const struct vc_candidates *candidates;
	const struct vc_chart_request *request;
	struct vc_chart_plan plan;
	double *x;       /* of each row; NaN if it has none */
	double *scratch; /* room for two numbers for each row and field */
	uint32_t *order;
	bool together; /* the groups are the series of one panel */
};

/* Whether two groups, or their panels, are drawn on one axis of x. */
static bool same_x(const struct chart_maker *maker, size_t a, size_t b)
{
	return a == b ||
	       (!maker->plan.effects && maker->plan.groups[a].x == maker->plan.groups[b].x);
}

static bool x_text(struct vc_span *text, const struct chart_maker *maker,
                   const struct vc_chart_group *group, size_t i)
{
	return group->x && vc_candidates_field(text, maker->candidates, group->rows[i], group->x) &&
	       text->length;
}

/* Whether all the values of x on group g's axis are numbers, or else dates. In a table of effects,
 * a missing cell has a place only among names. */
static bool x_is(const struct chart_maker *maker, size_t g, bool dates)
{
	const struct vc_chart_group *groups = maker->plan.groups;
	struct vc_span text;
	double value;

	for (size_t other = 0; other < maker->plan.group_count; other++)
		for (size_t i = 0; same_x(maker, g, other) && i < groups[other].count; i++)
			if (x_text(&text, maker, &groups[other], i) &&
			    !(maker->plan.effects && vc_span_is(text, "(missing)")) &&
			    !(dates ? vc_read_date(&value, text, VC_DATES_AUTO)
			            : vc_parse_number(&value, text)))
				return false;
	return !maker->request->bars;
}

/* The x of each row of a group: a number, a date, or a name in the order of appearance. */
static int read_x(struct chart_maker *maker, struct vc_panel *panel, size_t g, struct vc_err *err)
{
	const struct vc_chart_group *group = &maker->plan.groups[g];

	if (!maker->together || !g) {
		const bool numbers = !group->x || x_is(maker, g, false);

		panel->x.date = !numbers && x_is(maker, g, true);
		panel->x.names = numbers || panel->x.date ? NULL : &panel->names;
	}
	for (size_t i = 0; i < group->count; i++) {
		double *x = &maker->x[group->rows[i]];
		struct vc_span text;

		*x = group->x ? NAN : (double)i + 1;
		if (!x_text(&text, maker, group, i))
			continue;
		if (panel->x.names && (*x = vc_dict_add(&panel->names, text)) == VC_NONE)
			return vc_fail_memory(err);
		if (!panel->x.names && !(panel->x.date ? vc_read_date(x, text, VC_DATES_AUTO)
		                                       : vc_parse_number(x, text)))
			*x = NAN;
	}
	if (panel->names.count > VC_BARS_MAX)
		return vc_fail(
		        err, VC_ELIMIT,
		        "'%.80s' has more than %d names, and each needs a line; draw fewer rows",
		        group->x, VC_BARS_MAX);
	return 0;
}

static int make_series(struct vc_chart_series *series, struct chart_maker *maker,
                       const struct vc_chart_group *group, const char *field, struct vc_err *err)
{
	const bool bounds = strcmp(field, "bound") == 0, means = maker->chart->marks == VC_MEANS;
	struct vc_chart_point *point = NULL;
	double rows = 0, y;

	for (size_t i = 0; i < group->count; i++)
		maker->scratch[i] = means ? maker->x[group->rows[i]] : 0;
	if (vc_sort_order(maker->order, maker->scratch, group->count, err) < 0)
		return -1;
	if (!VC_TAKE(&maker->chart->arena, series->points, group->count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < group->count; i++) {
		const uint32_t row = group->rows[maker->order[i]];
		const double x = maker->x[row];

		if (vc_candidates_number(&y, maker->candidates, row, field, err) < 0)
			return -1;
		if (!(x > -INFINITY) || !(y > -INFINITY))
			continue;
		if (!point || point->x != x || !means) {
			point = &series->points[series->count++];
			*point = (struct vc_chart_point){x, y, y, y, false};
			rows = 0;
		}
		rows++;
		point->least = fmin(point->least, y);
		point->most = fmax(point->most, y);
		point->mean = isinf(point->most) ? INFINITY
		                                 : point->mean + (y / rows - point->mean / rows);
		point->heuristic |=
		        bounds && vc_field_is(maker->candidates, row, "status", "heuristic");
		maker->chart->banded |= point->least < point->most;
	}
	return 0;
}

static void say_least(struct vc_buf *out, const struct chart_maker *maker,
                      const struct vc_chart_group *group, uint32_t row, const char *field)
{
	const double value = vc_field_value(maker->candidates, row, field);
	const struct vc_plot_axis *x = &maker->chart->panels[group - maker->plan.groups].x;

	vc_buf_number(out, vc_round_digits(value, 3, strcmp(field, "bound") ? VC_NEAREST : VC_UP));
	vc_buf_printf(out, " at %s = ", group->x ? group->x : "row");
	vc_axis_say(out, &(struct vc_plot_axis){.date = x->date, .names = x->names}, maker->x[row]);
}

static void mark_least(struct vc_panel *panel, struct chart_maker *maker,
                       const struct vc_chart_group *group)
{
	const char *field;
	const uint32_t row = vc_best_row(&field, maker->candidates, group);
	struct vc_buf text = {0};
	struct vc_span status;

	if (row == VC_NONE || isnan(maker->x[row]))
		return;
	vc_buf_printf(&text, "least %s ", field);
	say_least(&text, maker, group, row, field);
	if (strcmp(field, "bound") == 0 &&
	    vc_candidates_field(&status, maker->candidates, row, "status"))
		vc_buf_printf(&text, ", %.*s", VC_QUOTE(status));
	panel->least = vc_keep_text(&text, &maker->chart->arena);
	panel->least_x = maker->x[row];
	panel->least_y = vc_field_value(maker->candidates, row, field);
}

/* srm-select takes proven rows first, so say which that is if no panel marks it. */
static void note_least_proven(struct chart_maker *maker)
{
	const struct vc_chart_group *owner = NULL;
	struct vc_buf text = {0};
	double least = INFINITY;
	uint32_t best = VC_NONE;

	for (size_t g = 0; g < maker->plan.group_count; g++) {
		const struct vc_chart_group *group = &maker->plan.groups[g];
		const uint32_t row = vc_least_row(maker->candidates, group, "bound", true);

		if (row != VC_NONE && vc_field_value(maker->candidates, row, "bound") < least) {
			least = vc_field_value(maker->candidates, row, "bound");
			best = row;
			owner = group;
		}
	}
	if (!owner || best == vc_least_row(maker->candidates, owner, "bound", false))
		return;
	vc_buf_text(&text, "least proven bound ");
	say_least(&text, maker, owner, best, "bound");
	vc_buf_printf(&text, "%s%s", *owner->name ? ", " : "", owner->name);
	maker->chart->note = vc_keep_text(&text, &maker->chart->arena);
}

static size_t style_of(const struct vc_chart *chart, const char *field, size_t place)
{
	static const char *const fields[] = {"risk",    "bound",   "test_risk",
	                                     "penalty", "cv_risk", "held_risk"};

	for (size_t i = 0; chart->classic && i < VC_COUNT(fields); i++)
		if (strcmp(field, fields[i]) == 0)
			return i;
	return place;
}

/* With one field to draw, the groups are the series of one panel; else each has a panel. */
static int make_panels(struct chart_maker *maker, struct vc_err *err)
{
	const struct vc_chart_plan *plan = &maker->plan;
	struct vc_chart *chart = maker->chart;
	bool together = plan->y.count == 1 && plan->group_count > 1 && !chart->classic;

	for (size_t g = 0; g < plan->group_count; g++)
		together = together && same_x(maker, g, 0);
	maker->together = together;
	const size_t count = together ? 1 : plan->group_count;

	if (count > VC_PANELS_MAX)
		return vc_fail(
		        err, VC_ELIMIT,
		        "'%.80s' has %zu values, and a picture holds %d panels; draw one field "
		        "with -y, or fewer rows",
		        plan->per, count, VC_PANELS_MAX);
	if (!VC_TAKE(&chart->arena, chart->panels, count))
		return vc_fail_memory(err);
	chart->panel_count = count;
	for (size_t p = 0; p < chart->panel_count; p++) {
		struct vc_panel *panel = &chart->panels[p];

		panel->title = together ? "" : plan->groups[p].name;
		panel->series_count = together ? plan->group_count : plan->y.count;
		if (!VC_TAKE(&chart->arena, panel->series, panel->series_count))
			return vc_fail_memory(err);
		for (size_t s = 0; s < panel->series_count; s++) {
			const struct vc_chart_group *group = &plan->groups[together ? s : p];
			const char *field = plan->y.items[together ? 0 : s];

			panel->series[s].name = together ? group->name : field;
			panel->series[s].style = style_of(chart, field, s);
			if ((together || !s) && read_x(maker, panel, together ? s : p, err) < 0)
				return -1;
			if (make_series(&panel->series[s], maker, group, field, err) < 0)
				return -1;
		}
		if (chart->classic)
			mark_least(panel, maker, &plan->groups[p]);
	}
	return 0;
}

/* Panels with the same field for x get the same axis, so that they can be compared. */
static void fit_x(struct chart_maker *maker, size_t p)
{
	const struct vc_chart_group *groups = maker->plan.groups;
	struct vc_chart *chart = maker->chart;
	struct vc_plot_axis *axis = &chart->panels[p].x;
	size_t count = 0;

	for (size_t other = 0; other < chart->panel_count; other++) {
		const struct vc_panel *panel = &chart->panels[other];

		for (size_t s = 0; same_x(maker, p, other) && (!axis->names || other == p) &&
		                   s < panel->series_count;
		     s++)
			for (size_t i = 0; i < panel->series[s].count; i++)
				maker->scratch[count++] = panel->series[s].points[i].x;
	}
	axis->label = maker->request->x_label ? maker->request->x_label
	              : maker->plan.curve     ? maker->plan.curve->x_label
	              : maker->plan.effects   ? ""
	              : groups[p].x           ? groups[p].x
	                                      : "row";
	const bool linear = axis->date || ((maker->plan.curve || maker->plan.effects) &&
	                                   maker->request->x_scale == VC_AXIS_AUTO);

	vc_axis_fit(axis, maker->scratch, count, linear ? VC_AXIS_LINEAR : maker->request->x_scale);
	if (maker->plan.curve && !axis->logarithmic) {
		axis->whole = false;
		vc_axis_limit(axis,
		              (struct vc_axis_limits){fmin(axis->low, 0), fmax(axis->high, 1)});
	}
	if (!axis->names)
		vc_axis_limit(axis, maker->request->x_limits);
}

/* Bounds far above their minimum would flatten all else, so they run off the top. */
static double classic_ceiling(const struct vc_chart *chart)
{
	double risk = 0, bound = 0;

	for (size_t p = 0; p < chart->panel_count; p++) {
		for (size_t s = 0; s < chart->panels[p].series_count; s++) {
			const struct vc_chart_series *series = &chart->panels[p].series[s];

			for (size_t i = 0; i < series->count; i++)
				if (series->style != VC_STYLE_BOUND &&
				    series->style != VC_STYLE_PENALTY &&
				    isfinite(series->points[i].most))
					risk = fmax(risk, series->points[i].most);
		}
	}
	for (size_t p = 0; p < chart->panel_count; p++)
		if (chart->panels[p].least && chart->panels[p].least_y <= fmax(1.5, 6 * risk))
			bound = fmax(bound, chart->panels[p].least_y);
	return risk + bound > 0 ? fmax(1.3 * risk, 1.7 * bound) : INFINITY;
}

static size_t fit_y(struct chart_maker *maker)
{
	struct vc_chart *chart = maker->chart;
	const enum vc_axis_scale asked = maker->request->y_scale;
	const bool cropped = chart->classic && asked != VC_AXIS_LOG;
	const char *x = maker->plan.groups->x;
	const bool learning =
	        x && strcmp(x, "n") == 0; /* where the fall of the bound is the point */
	const double ceiling = cropped && !learning ? classic_ceiling(chart) : INFINITY;
	const struct vc_axis_limits across = maker->request->x_limits;
	size_t count = 0;
	bool zero = false;

	for (size_t p = 0; p < chart->panel_count; p++) {
		for (size_t s = 0; s < chart->panels[p].series_count; s++) {
			const struct vc_chart_series *series = &chart->panels[p].series[s];

			for (size_t i = 0; i < series->count; i++) {
				if (!chart->panels[p].x.names &&
				    (series->points[i].x < across.low ||
				     series->points[i].x > across.high))
					continue;
				maker->scratch[count++] = fmin(series->points[i].least, ceiling);
				maker->scratch[count++] = fmin(series->points[i].most, ceiling);
				zero |= series->points[i].least == 0;
			}
		}
	}
	const bool linear = cropped || (asked == VC_AXIS_AUTO &&
	                                (chart->bars || maker->plan.curve || maker->plan.effects ||
	                                 (zero && vc_candidates_has(maker->candidates, "risk"))));

	vc_axis_fit(&chart->y, maker->scratch, count, linear ? VC_AXIS_LINEAR : asked);
	chart->y.infinity = false;
	if (!chart->y.logarithmic && chart->y.low > 0 &&
	    (cropped || chart->bars || maker->plan.curve || chart->y.low < chart->y.high / 4))
		chart->y.low = 0;
	if (chart->bars && !chart->y.logarithmic)
		chart->y.high = fmax(chart->y.high, 0);
	if (chart->square) {
		chart->y.whole = false;
		chart->y.high = fmax(chart->y.high, 1);
	}
	/* A sliver of a bar below 0 does not earn a whole step of the axis. */
	const double low = chart->y.low;

	vc_axis_round(&chart->y, 9);
	if (chart->bars && !chart->y.logarithmic)
		chart->y.low = low;
	vc_axis_limit(&chart->y, maker->request->y_limits);
	return count;
}

static void add_key(struct vc_chart *chart, size_t s, bool heuristic)
{
	const struct vc_chart_series *first = &chart->panels[0].series[s];
	struct vc_buf name = {0};
	bool drawn = false;

	for (size_t p = 0; p < chart->panel_count; p++)
		for (size_t i = 0; i < chart->panels[p].series[s].count; i++)
			drawn |= chart->panels[p].series[s].points[i].heuristic == heuristic;
	if (!drawn || chart->key_count == VC_KEYS_MAX)
		return;
	vc_buf_printf(&name, "%s%s", first->name, heuristic ? " (heuristic)" : "");
	chart->keys[chart->key_count++] =
	        (struct vc_chart_key){vc_keep_text(&name, &chart->arena), first->style, heuristic};
}

static void add_labels(struct chart_maker *maker)
{
	struct vc_chart *chart = maker->chart;
	const struct vc_known_curve *curve = maker->plan.curve;
	struct vc_buf label = {0};

	for (size_t s = 0; s < chart->panels[0].series_count; s++) {
		add_key(chart, s, false);
		add_key(chart, s, true);
	}
	for (size_t i = 0; i < maker->plan.y.count && !chart->classic; i++)
		vc_buf_printf(&label, "%s%s", i ? ", " : "", maker->plan.y.items[i]);
	if (chart->classic) {
		const bool squares = vc_candidates_has(maker->candidates, "errors") &&
		                     isnan(vc_field_value(maker->candidates, 0, "errors"));

		vc_buf_text(&label, squares ? "mean squared error" : "error rate");
		note_least_proven(maker);
	}
	chart->y.label = vc_keep_text(&label, &chart->arena);
	if (maker->request->y_label || curve)
		chart->y.label = maker->request->y_label ? maker->request->y_label : curve->y_label;
	chart->title = maker->request->title || !curve ? maker->request->title : curve->title;
	if (curve && chart->key_count == 1 && !maker->together)
		chart->keys->name = "model";
	else if (chart->key_count == 1 && !chart->keys->heuristic && !maker->together &&
	         (chart->bars || maker->plan.effects || chart->marks == VC_POINTS))
		chart->key_count = 0;
}

int vc_chart_make(struct vc_chart *chart, const struct vc_candidates *candidates,
                  const struct vc_chart_request *request, struct vc_err *err)
{
	struct chart_maker maker = {.chart = chart, .candidates = candidates, .request = request};

	if (vc_chart_survey(&maker.plan, chart, candidates, request, err) < 0)
		return -1;
	if (!VC_TAKE(&chart->arena, maker.x, candidates->n) ||
	    !VC_TAKE(&chart->arena, maker.order, candidates->n) ||
	    !VC_TAKE(&chart->arena, maker.scratch, 2 * candidates->n * maker.plan.y.count) ||
	    !VC_TAKE(&chart->arena, chart->keys, VC_KEYS_MAX))
		return vc_fail_memory(err);
	if (request->scatter)
		chart->marks = VC_POINTS;
	if (make_panels(&maker, err) < 0)
		return -1;
	chart->bars = chart->panels->x.names && !request->scatter && !maker.plan.effects;
	if (!fit_y(&maker))
		return vc_fail(
		        err, VC_EDATA,
		        "%s: no row has both an x and a y to draw; name fields with -x and -y",
		        candidates->rows[0].file);
	for (size_t p = 0; p < chart->panel_count; p++)
		fit_x(&maker, p);
	add_labels(&maker);
	return chart->arena.failed ? vc_fail_memory(err) : 0;
}

void vc_chart_free(struct vc_chart *chart)
{
	vc_dict_free(&chart->groups);
	for (size_t p = 0; p < chart->panel_count; p++)
		vc_dict_free(&chart->panels[p].names);
	vc_arena_free(&chart->arena);
}

int vc_draw_table(struct vc_buf *out, const struct vc_candidates *table, struct vc_err *err)
{
	const struct vc_chart_request request = {.x_limits = {NAN, NAN}, .y_limits = {NAN, NAN}};
	struct vc_chart chart = {0};
	const int result = vc_chart_make(&chart, table, &request, err);

	if (result == 0)
		vc_chart_svg(out, &chart);
	vc_chart_free(&chart);
	return result;
}
