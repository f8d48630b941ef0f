/* Which rows and fields a chart draws. For the chart's own files. */
#ifndef VC_PLOT_CHART_CHART_PLAN_H
#define VC_PLOT_CHART_CHART_PLAN_H
#include "describe/show.h"
#include "plot/chart/chart.h"

/* The rows that share a value of the field `per`. */
struct vc_chart_group {
	const char *name;
	const char *x; /* its field, or NULL to number the rows */
	uint32_t *rows;
	size_t count;
};

/* A table of model-score --curve, known by its first two columns. */
struct vc_known_curve {
	const char *x, *y, *title, *x_label, *y_label;
};

const struct vc_known_curve *vc_find_curve(const struct vc_candidates *table); /* or NULL */

/* Set the chart's guides, marks and shape. */
void vc_add_guides(struct vc_chart *chart, const struct vc_known_curve *curve,
                   const struct vc_candidates *table);

struct vc_chart_plan {
	const struct vc_known_curve *curve; /* or NULL */
	bool effects; /* a table of model-show --as effect: each group has an x of its own */
	struct vc_names y;
	const char *per;
	struct vc_chart_group *groups;
	size_t group_count;
};

/* Fill in what the request leaves open, and set chart->classic. */
int vc_chart_survey(struct vc_chart_plan *plan, struct vc_chart *chart,
                    const struct vc_candidates *candidates, const struct vc_chart_request *asked,
                    struct vc_err *err);

/* The row with the least value of `field`, among proven ones if asked; or VC_NONE. */
uint32_t vc_least_row(const struct vc_candidates *candidates, const struct vc_chart_group *group,
                      const char *field, bool proven);

/* The row with the least bound, or failing that held or cross-validated error, which is *field. */
uint32_t vc_best_row(const char **field, const struct vc_candidates *candidates,
                     const struct vc_chart_group *group);
#endif
