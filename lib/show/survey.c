#include "show/survey.h"
#include "base/sort.h"
#include "show/show.h"
#include "show/words.h"
#include <math.h>
#include <string.h>

const char *vc_chart_keep(struct vc_chart *chart, struct vc_buf *text)
{
	const char *copy = vc_arena_text(&chart->arena, vc_buf_string(text), text->length);

	chart->arena.failed |= text->failed;
	vc_buf_free(text);
	*text = (struct vc_buf){0};
	return copy ? copy : "";
}

uint32_t vc_least_row(const struct vc_sheet *sheet, const struct vc_group *group, const char *field,
                      bool proven)
{
	uint32_t best = VC_NONE;
	double least = INFINITY;

	for (size_t i = 0; i < group->count; i++) {
		const double value = vc_field_value(sheet, group->rows[i], field);

		if (value < least &&
		    (!proven || vc_field_is(sheet, group->rows[i], "status", "proven"))) {
			least = value;
			best = group->rows[i];
		}
	}
	return best;
}

/* How many different numbers the field takes, counted up to 2. */
static int variety(const struct vc_sheet *sheet, const struct vc_group *group, const char *field)
{
	double first = NAN;

	for (size_t i = 0; i < group->count; i++) {
		const double value = vc_field_value(sheet, group->rows[i], field);

		if (isnan(first))
			first = value;
		else if (!isnan(value) && value != first)
			return 2;
	}
	return !isnan(first);
}

/* The first measure of complexity that varies; else the first that is there. */
static const char *complexity(const struct vc_sheet *sheet, const struct vc_group *group)
{
	static const char *const fields[] = {"k",     "C",       "lambda", "gamma", "degree",
	                                     "depth", "epsilon", "n",      "vc",    "d",
	                                     "coef0", "bits",    "errors"};

	for (int wanted = 2; wanted; wanted--)
		for (size_t i = 0; i < VC_COUNT(fields); i++)
			if (variety(sheet, group, fields[i]) == wanted)
				return fields[i];
	return NULL;
}

static struct vc_span field_or_na(const struct vc_sheet *sheet, size_t row, const char *name)
{
	struct vc_span text;

	return name && vc_sheet_field(&text, sheet, row, name) ? text : vc_span_of("NA");
}

static bool form_groups(struct vc_chart_plan *plan, struct vc_chart *chart,
                        const struct vc_sheet *sheet)
{
	uint32_t *group_of;

	if (!VC_TAKE(&chart->arena, group_of, sheet->n))
		return false;
	for (size_t row = 0; row < sheet->n; row++) {
		group_of[row] = vc_dict_add(&chart->groups, field_or_na(sheet, row, plan->per));
		if (group_of[row] == VC_NONE)
			return false;
	}
	plan->group_count = chart->groups.count;
	if (!VC_TAKE(&chart->arena, plan->groups, plan->group_count))
		return false;
	for (size_t row = 0; row < sheet->n; row++)
		plan->groups[group_of[row]].count++;
	for (size_t g = 0; g < plan->group_count; g++) {
		struct vc_group *group = &plan->groups[g];
		struct vc_buf name = {0};
		double number;

		if (!VC_TAKE(&chart->arena, group->rows, group->count))
			return false;
		if (plan->per && vc_parse_number(&number, chart->groups.items[g]))
			vc_buf_printf(&name, "%s = ", plan->per);
		vc_buf_text(&name, plan->per ? chart->groups.items[g].text : "");
		group->name = vc_chart_keep(chart, &name);
		group->count = 0;
	}
	for (uint32_t row = 0; row < sheet->n; row++)
		plan->groups[group_of[row]].rows[plan->groups[group_of[row]].count++] = row;
	return true;
}

/* Groups that are all named by numbers rise; others stay in the order of their first rows. */
static int order_groups(struct vc_chart_plan *plan, struct vc_chart *chart, struct vc_err *err)
{
	const size_t count = plan->group_count;
	struct vc_group *groups;
	uint32_t *order;
	double *values;

	if (!VC_TAKE(&chart->arena, values, count) || !VC_TAKE(&chart->arena, order, count) ||
	    !VC_TAKE(&chart->arena, groups, count))
		return vc_fail_memory(err);
	for (size_t g = 0; g < count; g++)
		if (!vc_parse_number(&values[g], chart->groups.items[g]))
			return 0;
	if (vc_sort_order(order, values, count, err))
		return -1;
	for (size_t g = 0; g < count; g++)
		groups[g] = plan->groups[order[g]];
	plan->groups = groups;
	return 0;
}

/* A family's ladders under different codes have different rungs, and one curve through them all
 * would zigzag. The ladder with the least bound stands for the family. */
static void keep_best_ladder(struct vc_group *group, struct vc_chart *chart,
                             const struct vc_sheet *sheet)
{
	uint32_t best = vc_least_row(sheet, group, "bound", false);
	const struct vc_span code =
	        field_or_na(sheet, best == VC_NONE ? group->rows[0] : best, "code");
	struct vc_buf name = {0};
	size_t kept = 0;

	for (size_t i = 0; i < group->count; i++)
		if (!vc_span_compare(field_or_na(sheet, group->rows[i], "code"), code))
			group->rows[kept++] = group->rows[i];
	if (kept == group->count)
		return;
	group->count = kept;
	vc_buf_printf(&name, "%s, code=%.*s", group->name, VC_QUOTE(code));
	group->name = vc_chart_keep(chart, &name);
}

static bool has_number(const struct vc_sheet *sheet, const char *field)
{
	for (size_t row = 0; row < sheet->n; row++)
		if (!isnan(vc_field_value(sheet, row, field)))
			return true;
	return false;
}

/* The fields of the classic picture; or, in a table that has none, the numeric columns but x. */
static bool choose_y(struct vc_chart_plan *plan, struct vc_chart *chart,
                     const struct vc_sheet *sheet, const char *x)
{
	static const char *const classic[] = {"risk", "penalty", "cv_risk", "test_risk", "bound"};
	const char **fields;
	size_t count = 0;

	if (!VC_TAKE(&chart->arena, fields, sheet->columns.count + VC_COUNT(classic)))
		return false;
	for (size_t i = 0; i < VC_COUNT(classic); i++)
		if (has_number(sheet, classic[i]) && (!x || strcmp(x, classic[i]) != 0))
			fields[count++] = classic[i];
	chart->classic = count > 0;
	for (size_t j = !x; !chart->classic && j < sheet->columns.count; j++) {
		const char *name = sheet->columns.items[j].text;

		if (has_number(sheet, name) && (!x || strcmp(x, name) != 0) &&
		    (!plan->per || strcmp(plan->per, name) != 0))
			fields[count++] = name;
	}
	plan->y = (struct vc_names){fields, count};
	return true;
}

static int check_request(const struct vc_sheet *sheet, const struct vc_chart_request *request,
                         struct vc_err *err)
{
	for (size_t i = 0; i < request->y.count; i++)
		if (vc_check_field(sheet, request->y.items[i], err))
			return -1;
	if (request->x && vc_check_field(sheet, request->x, err))
		return -1;
	return request->per ? vc_check_field(sheet, request->per, err) : 0;
}

int vc_chart_survey(struct vc_chart_plan *plan, struct vc_chart *chart,
                    const struct vc_sheet *sheet, const struct vc_chart_request *request,
                    struct vc_err *err)
{
	const bool families = vc_sheet_has(sheet, "family");
	const bool by_family =
	        !request->per && families && (!request->x || strcmp(request->x, "family") != 0);

	*plan = (struct vc_chart_plan){.y = request->y, .per = by_family ? "family" : request->per};
	if (check_request(sheet, request, err))
		return -1;
	if ((!plan->y.count && !choose_y(plan, chart, sheet, request->x)) ||
	    !form_groups(plan, chart, sheet))
		return vc_fail_memory(err);
	if (order_groups(plan, chart, err))
		return -1;
	for (size_t g = 0; g < plan->group_count; g++) {
		struct vc_group *group = &plan->groups[g];

		if (request->x)
			group->x = request->x;
		else if (families || chart->classic)
			group->x = complexity(sheet, group);
		if (!group->x && !families)
			group->x = sheet->columns.items[0].text;
		if (by_family && group->x && strcmp(group->x, "k") == 0)
			keep_best_ladder(group, chart, sheet);
	}
	return 0;
}
