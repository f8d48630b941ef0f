/* Which rows and fields a chart draws. For the chart's own files. */
#ifndef VC_PLOT_CHART_PLAN_H
#define VC_PLOT_CHART_PLAN_H
#include "describe/show.h"
#include "plot/chart.h"

/* The rows that share a value of the field `per`. */
struct vc_chart_group {
	const char *name;
	const char *x; /* its field, or NULL to number the rows */
	uint32_t *rows;
	size_t count;
};

struct vc_chart_plan {
	struct vc_names y;
	const char *per;
	struct vc_chart_group *groups;
	size_t group_count;
};

/* Fill in what the request leaves open, and set chart->classic. */
int vc_chart_survey(struct vc_chart_plan *plan, struct vc_chart *chart,
                    const struct vc_candidates *candidates, const struct vc_chart_request *request,
                    struct vc_err *err);

/* The row with the least value of `field`, among proven ones if asked; or VC_NONE. */
uint32_t vc_least_row(const struct vc_candidates *candidates, const struct vc_chart_group *group,
                      const char *field, bool proven);

#endif
