/* The curves of model-score, as their readers know them: on fixed axes, between the lines of a
 * model that guesses and of one that is always right. */
#include "plot/chart/chart_plan.h"
#include <math.h>

enum curve_shape { CURVE_GAIN, CURVE_LIFT, CURVE_ROC, CURVE_PRECISION, CURVE_CALIBRATION };

static const struct vc_known_curve curves[] = {
        [CURVE_GAIN] = {"share", "recall", "Gain", "share of rows flagged, highest scores first",
                        "share of positives found (recall)"},
        [CURVE_LIFT] = {"share", "lift", "Lift", "share of rows flagged, highest scores first",
                        "lift over chance"},
        [CURVE_ROC] = {"alarms", "recall", "ROC curve", "false alarms (false positive rate)",
                       "recall (true positive rate)"},
        [CURVE_PRECISION] = {"recall", "precision", "Precision and recall", "recall", "precision"},
        [CURVE_CALIBRATION] = {"score", "observed", "Calibration", "predicted probability",
                               "observed share of positives"},
};

const struct vc_known_curve *vc_find_curve(const struct vc_candidates *table)
{
	for (size_t i = 0; table->columns.count > 1 && i < VC_COUNT(curves); i++)
		if (vc_span_is(table->columns.items[0], curves[i].x) &&
		    vc_span_is(table->columns.items[1], curves[i].y))
			return &curves[i];
	return NULL;
}

static void add_guide(struct vc_chart *chart, bool ideal, const double (*points)[2], size_t count)
{
	struct vc_chart_series *guide = &chart->guides[chart->guide_count];

	if (!VC_TAKE(&chart->arena, guide->points, count))
		return;
	guide->name = ideal ? "ideal" : "chance";
	guide->style = ideal;
	guide->count = count;
	for (size_t i = 0; i < count; i++)
		guide->points[i] = (struct vc_chart_point){points[i][0], points[i][1], points[i][1],
		                                           points[i][1], false};
	chart->guide_count++;
}

/* The ideal lift is level until every positive row is flagged, and then 1 / share. */
static void add_ideal_lift(struct vc_chart *chart, double positives)
{
	enum { STEPS = 60 };
	double points[STEPS + 2][2] = {{0, 1 / positives}};

	for (size_t i = 0; i <= STEPS; i++) {
		points[i + 1][0] = pow(positives, 1 - (double)i / STEPS);
		points[i + 1][1] = 1 / points[i + 1][0];
	}
	add_guide(chart, true, (const double(*)[2])points, STEPS + 2);
}

void vc_add_guides(struct vc_chart *chart, const struct vc_known_curve *curve,
                   const struct vc_candidates *table)
{
	static const double diagonal[][2] = {{0, 0}, {1, 1}};
	const enum curve_shape shape = (enum curve_shape)(curve - curves);
	const size_t last = table->n - 1;
	/* The last row flags them all, so its precision is the share of positive rows. */
	const double share = vc_field_value(table, last, curve->x) == 1
	                             ? vc_field_value(table, last, "precision")
	                             : NAN;
	const double corner = shape == CURVE_ROC ? 0 : share,
	             level = shape == CURVE_LIFT ? 1 : share;

	if (shape == CURVE_GAIN || shape == CURVE_ROC || shape == CURVE_CALIBRATION)
		add_guide(chart, shape == CURVE_CALIBRATION, diagonal, 2);
	else if (level > 0)
		add_guide(chart, false, (const double[][2]){{0, level}, {1, level}}, 2);
	if ((shape == CURVE_GAIN || shape == CURVE_ROC) && corner >= 0)
		add_guide(chart, true, (const double[][2]){{0, 0}, {corner, 1}, {1, 1}}, 3);
	if (shape == CURVE_LIFT && share > 0)
		add_ideal_lift(chart, share);
	if (shape == CURVE_PRECISION && share > 0)
		add_guide(chart, true, (const double[][2]){{0, 1}, {1, 1}, {1, share}}, 3);
	chart->square = shape != CURVE_LIFT;
	chart->marks = shape == CURVE_CALIBRATION ? VC_MARKED_PATH : VC_PATH;
}
