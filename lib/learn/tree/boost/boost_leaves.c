#include "learn/tree/boost/boost_leaves.h"
#include <math.h>

/* Newton's step for log loss grows without limit as a row's own class gets unlikely, and in a rare
 * class it then overshoots for ever. */
static const double LONGEST_STEP = 1;

void vc_leaf_work_take(struct vc_leaf_work *work, size_t leaves, struct vc_arena *arena)
{
	VC_TAKE(arena, work->left, leaves);
	VC_TAKE(arena, work->low, leaves);
	VC_TAKE(arena, work->high, leaves);
}

static double newton_step(const struct vc_totals *sum, const struct vc_boost_rows *rows,
                          const struct vc_boost_setting *setting, double low, double high)
{
	const double step = -setting->rate * sum->g / (sum->h + setting->l2 * rows->unit + 1e-30);

	return step < low ? low : step > high ? high : step;
}

static bool follow_majority(struct vc_lane_step *step, const struct vc_boost_rows *rows, bool left)
{
	const struct vc_boost_lane *lane = &rows->lanes[step->lane];

	if (lane->holed || vc_step_passes(step, VC_BYTE_MISSING) == left)
		return false;
	if (step->text)
		step->set[VC_BYTE_MISSING / 8] ^= 1U << VC_BYTE_MISSING % 8;
	else
		step->low = !left;
	return rows->data->x[lane->input].missing > 0;
}

/* Below a test of a monotone input, the two sides keep to either side of a value between theirs. */
static void narrow_ranges(const struct vc_boost_output *output, struct vc_totals *sums,
                          const struct vc_leaf_work *work, const struct vc_boost_rows *rows,
                          const struct vc_boost_setting *setting, size_t s)
{
	const struct vc_lane_step *step = &output->steps[s];
	const int way = setting->monotone ? setting->monotone[rows->lanes[step->lane].input] : 0;
	const size_t left = step->from, right = s + 1;
	const double low = work->low[right] = work->low[left];
	const double high = work->high[right] = work->high[left];

	sums[left] = work->left[s];
	if (way == 0)
		return;
	const double on_left = newton_step(&sums[left], rows, setting, low, high);
	const double on_right = newton_step(&sums[right], rows, setting, low, high);
	struct vc_totals both = sums[left];

	vc_totals_add(&both, &sums[right]);
	const double between = way * (on_right - on_left) >= 0
	                               ? (on_left + on_right) / 2
	                               : newton_step(&both, rows, setting, low, high);

	work->high[way > 0 ? left : right] = work->low[way > 0 ? right : left] = between;
}

bool vc_boost_fill_leaves(struct vc_boost_output *output, struct vc_totals *sums,
                          const struct vc_leaf_work *work, const struct vc_boost_rows *rows,
                          const struct vc_boost_setting *setting)
{
	const size_t leaves = output->step_count + 1;

	bool moved = false;

	for (size_t l = 0; l < leaves; l++)
		output->weights[l] = sums[l].weight / rows->unit;
	/* Undo the steps, to have the sums of both sides of each. */
	for (size_t s = output->step_count; s-- > 0;) {
		struct vc_lane_step *step = &output->steps[s];

		work->left[s] = sums[step->from];
		moved |= follow_majority(step, rows, work->left[s].weight > sums[s + 1].weight);
		vc_totals_add(&sums[step->from], &sums[s + 1]);
	}
	work->high[0] = rows->data->labels ? LONGEST_STEP : INFINITY;
	work->low[0] = -work->high[0];
	for (size_t s = 0; s < output->step_count; s++)
		narrow_ranges(output, sums, work, rows, setting, s);
	for (size_t l = 0; l < leaves; l++)
		output->values[l] =
		        newton_step(&sums[l], rows, setting, work->low[l], work->high[l]);
	return moved;
}
