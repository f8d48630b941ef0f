#include "plot/chart/chart_plan.h"
#include "base/sort.h"
#include "describe/show.h"
#include "describe/words.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

uint32_t vc_least_row(const struct vc_candidates *candidates, const struct vc_chart_group *group,
                      const char *field, bool proven)
{
	uint32_t best = VC_NONE;
	double least = INFINITY;

	for (size_t i = 0; i < group->count; i++) {
		const double value = vc_field_value(candidates, group->rows[i], field);

		if (value < least &&
		    (!proven || vc_field_is(candidates, group->rows[i], "status", "proven"))) {
			least = value;
			best = group->rows[i];
		}
	}
	return best;
}

uint32_t vc_best_row(const char **field, const struct vc_candidates *candidates,
                     const struct vc_chart_group *group)
{
	static const char *const judges[] = {"bound", "held_risk", "cv_risk"};
	uint32_t row = VC_NONE;

	for (size_t i = 0; i < VC_COUNT(judges) && row == VC_NONE; i++)
		row = vc_least_row(candidates, group, *field = judges[i], false);
	return row;
}

/* How many different numbers the field takes, counted up to 2. */
static int variety(const struct vc_candidates *candidates, const struct vc_chart_group *group,
                   const char *field)
{
	double first = NAN;

	for (size_t i = 0; i < group->count; i++) {
		const double value = vc_field_value(candidates, group->rows[i], field);

		if (isnan(first))
			first = value;
		else if (!isnan(value) && value != first)
			return 2;
	}
	return !isnan(first);
}

/* What a grid can vary. The first MEASURES measure complexity. */
static const char *const settings[] = {
        "k",    "C",      "lambda",   "gamma", "degree", "depth",  "epsilon", "landmarks",
        "n",    "vc",     "d",        "coef0", "bits",   "errors", "risk",    "kernel",
        "rate", "leaves", "min_leaf", "l2",    "search", "method"};
enum { MEASURES = 14 };

/* The first measure of complexity that varies; else the first that is there. */
static const char *complexity(const struct vc_candidates *candidates,
                              const struct vc_chart_group *group)
{
	for (int wanted = 2; wanted; wanted--)
		for (size_t i = 0; i < MEASURES; i++)
			if (variety(candidates, group, settings[i]) == wanted)
				return settings[i];
	return NULL;
}

static struct vc_span field_or_na(const struct vc_candidates *candidates, size_t row,
                                  const char *name)
{
	struct vc_span text;

	return name && vc_candidates_field(&text, candidates, row, name) ? text : vc_span_of("NA");
}

static size_t first_varying_column(const struct vc_candidates *candidates)
{
	for (size_t j = 0; j + 1 < candidates->columns.count; j++) {
		const char *name = candidates->columns.items[j].text;

		for (size_t row = 1; row < candidates->n; row++)
			if (vc_span_compare(field_or_na(candidates, row, name),
			                    field_or_na(candidates, 0, name)) != 0)
				return j;
	}
	return 0;
}

/* Whether the rows hold each pair of a value of `x` and one of `other` just once, with several
 * values of each, and few enough of `other` for a panel each. -1 if memory ran out. */
static int is_grid(const struct vc_candidates *candidates, const char *x, const char *other)
{
	struct vc_dict xs = {0}, others = {0};
	uint32_t *met = NULL; /* for each x, a bit for each value of `other` */
	int result = VC_NEW(met, candidates->n) ? 1 : -1;

	_Static_assert(VC_PANELS_MAX <= 32, "a bit for each panel");
	for (size_t row = 0; row < candidates->n && result == 1; row++) {
		const uint32_t i = vc_dict_add(&xs, field_or_na(candidates, row, x));
		const uint32_t j = vc_dict_add(&others, field_or_na(candidates, row, other));

		if (i == VC_NONE || j == VC_NONE)
			result = -1;
		else if (j >= VC_PANELS_MAX || met[i] >> j & 1)
			result = 0;
		else
			met[i] |= 1U << j;
	}
	if (result == 1)
		result = xs.count > 1 && others.count > 1 &&
		         xs.count * others.count == candidates->n;
	vc_dict_free(&xs);
	vc_dict_free(&others);
	free(met);
	return result;
}

static bool form_groups(struct vc_chart_plan *plan, struct vc_chart *chart,
                        const struct vc_candidates *candidates)
{
	uint32_t *group_of;

	if (!VC_TAKE(&chart->arena, group_of, candidates->n))
		return false;
	for (size_t row = 0; row < candidates->n; row++) {
		group_of[row] =
		        vc_dict_add(&chart->groups, field_or_na(candidates, row, plan->per));
		if (group_of[row] == VC_NONE)
			return false;
	}
	plan->group_count = chart->groups.count;
	if (!VC_TAKE(&chart->arena, plan->groups, plan->group_count))
		return false;
	for (size_t row = 0; row < candidates->n; row++)
		plan->groups[group_of[row]].count++;
	for (size_t g = 0; g < plan->group_count; g++) {
		struct vc_chart_group *group = &plan->groups[g];
		struct vc_buf name = {0};
		double number;

		if (!VC_TAKE(&chart->arena, group->rows, group->count))
			return false;
		if (plan->per && vc_parse_number(&number, chart->groups.items[g]))
			vc_buf_printf(&name, "%s = ", plan->per);
		vc_buf_text(&name, plan->per ? chart->groups.items[g].text : "");
		group->name = vc_keep_text(&name, &chart->arena);
		group->count = 0;
	}
	for (uint32_t row = 0; row < candidates->n; row++)
		plan->groups[group_of[row]].rows[plan->groups[group_of[row]].count++] = row;
	return true;
}

/* Groups that are all named by numbers rise; others stay in the order of their first rows. */
static int order_groups(struct vc_chart_plan *plan, struct vc_chart *chart, struct vc_err *err)
{
	const size_t count = plan->group_count;
	struct vc_chart_group *groups;
	uint32_t *order;
	double *values;

	if (!VC_TAKE(&chart->arena, values, count) || !VC_TAKE(&chart->arena, order, count) ||
	    !VC_TAKE(&chart->arena, groups, count))
		return vc_fail_memory(err);
	for (size_t g = 0; g < count; g++)
		if (!vc_parse_number(&values[g], chart->groups.items[g]))
			return 0;
	if (vc_sort_order(order, values, count, err) < 0)
		return -1;
	for (size_t g = 0; g < count; g++)
		groups[g] = plan->groups[order[g]];
	plan->groups = groups;
	return 0;
}

/* A mean over a grid's second setting would describe no row, so each of its values gets a group.
 * The plan has one group, whose x they all keep. */
static bool split_grid(struct vc_chart_plan *plan, struct vc_chart *chart,
                       const struct vc_candidates *candidates)
{
	const char *x = plan->groups->x;
	size_t i = 0;
	int found = 0;

	while (x && i < VC_COUNT(settings) && !(found = is_grid(candidates, x, settings[i])))
		i++;
	if (found <= 0)
		return found == 0;
	plan->per = settings[i];
	vc_dict_free(&chart->groups);
	chart->groups = (struct vc_dict){0};
	if (!form_groups(plan, chart, candidates))
		return false;
	for (size_t g = 0; g < plan->group_count; g++)
		plan->groups[g].x = x;
	return true;
}

/* A family's ladders under different codes, or boosted with different settings, have different
 * rungs, and one curve through them all would zigzag. The best ladder stands for the family. */
static void keep_best_ladder(struct vc_chart_group *group, struct vc_chart *chart,
                             const struct vc_candidates *candidates)
{
	const bool boosted = vc_field_is(candidates, group->rows[0], "family", "boost");
	const char *key = boosted ? "params" : "code", *field;
	const uint32_t best = vc_best_row(&field, candidates, group);
	const struct vc_span ladder =
	        field_or_na(candidates, best == VC_NONE ? group->rows[0] : best, key);
	struct vc_buf name = {0};
	size_t kept = 0;

	for (size_t i = 0; i < group->count; i++)
		if (!vc_span_compare(field_or_na(candidates, group->rows[i], key), ladder))
			group->rows[kept++] = group->rows[i];
	if (kept == group->count)
		return;
	group->count = kept;
	vc_buf_printf(&name, "%s, %s%.*s", group->name, boosted ? "" : "code=", VC_QUOTE(ladder));
	group->name = vc_keep_text(&name, &chart->arena);
}

static bool has_number(const struct vc_candidates *candidates, const char *field)
{
	for (size_t row = 0; row < candidates->n; row++)
		if (!isnan(vc_field_value(candidates, row, field)))
			return true;
	return false;
}

/* The table of `bound --epsilon`, in which a risk is only an input. */
static bool gives_rows_needed(const struct vc_candidates *candidates)
{
	const struct vc_span *end = candidates->columns.items + candidates->columns.count;

	return candidates->columns.count > 1 && vc_span_is(end[-2], "epsilon") &&
	       vc_span_is(end[-1], "n");
}

/* The fields of the classic picture that the table has; there may be none. */
static bool choose_classic(struct vc_chart_plan *plan, struct vc_chart *chart,
                           const struct vc_candidates *candidates, const char *x)
{
	static const char *const classic[] = {"risk",      "penalty",   "cv_risk",
	                                      "held_risk", "test_risk", "bound"};
	const char **fields;
	size_t count = 0;

	if (!VC_TAKE(&chart->arena, fields, VC_COUNT(classic)))
		return false;
	for (size_t i = 0; i < VC_COUNT(classic) && !gives_rows_needed(candidates); i++)
		if (has_number(candidates, classic[i]) && (!x || strcmp(x, classic[i]) != 0))
			fields[count++] = classic[i];
	chart->classic = count > 0;
	plan->y = (struct vc_names){fields, count};
	return true;
}

/* The numeric columns but x and `per`. With no x named, those after the first that varies. */
static bool choose_columns(struct vc_chart_plan *plan, struct vc_chart *chart,
                           const struct vc_candidates *candidates, const char *x)
{
	const char **fields;
	size_t count = 0;

	if (!VC_TAKE(&chart->arena, fields, candidates->columns.count))
		return false;
	for (size_t j = x ? 0 : first_varying_column(candidates) + 1; j < candidates->columns.count;
	     j++) {
		const char *name = candidates->columns.items[j].text;

		if (has_number(candidates, name) && (!x || strcmp(x, name) != 0) &&
		    (!plan->per || strcmp(plan->per, name) != 0))
			fields[count++] = name;
	}
	plan->y = (struct vc_names){fields, count};
	return true;
}

static int check_request(const struct vc_candidates *candidates,
                         const struct vc_chart_request *request, struct vc_err *err)
{
	for (size_t i = 0; i < request->y.count; i++)
		if (vc_check_field(candidates, request->y.items[i], err) < 0)
			return -1;
	if (request->x && vc_check_field(candidates, request->x, err) < 0)
		return -1;
	return request->per ? vc_check_field(candidates, request->per, err) : 0;
}

static void choose_x(struct vc_chart_plan *plan, const struct vc_chart *chart,
                     const struct vc_candidates *candidates, const char *x)
{
	const bool families = vc_candidates_has(candidates, "family");
	const bool measured = families || chart->classic;
	const char *column = candidates->columns.items[first_varying_column(candidates)].text;

	for (size_t g = 0; g < plan->group_count; g++) {
		struct vc_chart_group *group = &plan->groups[g];

		group->x = x ? x : measured ? complexity(candidates, group) : NULL;
		if (!group->x && !families)
			group->x = column;
	}
}

static bool begins(const struct vc_candidates *table, const char *first, const char *second)
{
	return table->columns.count > 1 && vc_span_is(table->columns.items[0], first) &&
	       vc_span_is(table->columns.items[1], second);
}

/* Complete the request for a table that model-score or model-show wrote, unless it names fields. */
static void recognise(struct vc_chart_request *request, struct vc_chart_plan *plan,
                      struct vc_chart *chart, const struct vc_candidates *table)
{
	const struct vc_span *columns = table->columns.items;
	const bool importance = begins(table, "column", "importance");

	if (request->x || request->bars)
		return;
	plan->effects = begins(table, "column", "value") && !request->per;
	if (plan->effects) {
		request->x = "value";
		request->per = "column";
	} else if (!request->y.count && (importance || vc_find_curve(table))) {
		request->x = columns[0].text;
		request->y = (struct vc_names){&columns[1].text, 1};
		plan->curve = vc_find_curve(table);
	}
	if (plan->curve && !request->per && vc_candidates_has(table, "candidate"))
		request->per = "candidate";
	if (plan->curve)
		vc_add_guides(chart, plan->curve, table);
}

int vc_chart_survey(struct vc_chart_plan *plan, struct vc_chart *chart,
                    const struct vc_candidates *candidates, const struct vc_chart_request *asked,
                    struct vc_err *err)
{
	struct vc_chart_request completed = *asked;
	const struct vc_chart_request *request = &completed;

	recognise(&completed, plan, chart, candidates);
	const bool by_family = !request->per && !plan->curve &&
	                       vc_candidates_has(candidates, "family") &&
	                       (!request->x || strcmp(request->x, "family") != 0);

	plan->y = request->y;
	plan->per = by_family ? "family" : request->per;
	if (check_request(candidates, request, err) < 0)
		return -1;
	if ((!plan->y.count && !choose_classic(plan, chart, candidates, request->x)) ||
	    !form_groups(plan, chart, candidates))
		return vc_fail_memory(err);
	choose_x(plan, chart, candidates, request->x);
	for (size_t g = 0; by_family && !request->scatter && g < plan->group_count; g++)
		if (plan->groups[g].x && strcmp(plan->groups[g].x, "k") == 0)
			keep_best_ladder(&plan->groups[g], chart, candidates);
	const bool whole = !request->per && !plan->curve && !request->scatter &&
	                   plan->groups->count == candidates->n;

	if ((whole && !split_grid(plan, chart, candidates)) ||
	    (!plan->y.count && !choose_columns(plan, chart, candidates, request->x)))
		return vc_fail_memory(err);
	if (!plan->effects)
		return order_groups(plan, chart, err);
	if (plan->group_count > VC_PANELS_MAX) {
		plan->group_count = VC_PANELS_MAX;
		chart->note = "The columns that matter least are left out.";
	}
	return 0;
}
