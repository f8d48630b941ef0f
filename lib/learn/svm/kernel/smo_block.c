/* Sequential minimal optimisation within the working set (Platt 1998), with the second-order choice
 * of pairs (Fan, Chen and Lin 2005).
 *
 * The block's residuals are centred and divided by the gap, so single precision can narrow any
 * gap. They only steer: the true residuals are updated afterwards from the change in beta. */
#include "learn/svm/kernel/smo_set.h"
#include <float.h>

enum { STEPS_PER_MEMBER = 20 };

#define RUNAWAY 1e6 /* a gap that has grown so many times needs a fresh scale */

static const void *row_of(struct vc_smo_set *set, size_t member)
{
	return set->rows[member] ? set->rows[member] : vc_smo_find_row(set, member);
}

static void set_offsets(const struct vc_smo_set *set, size_t member, double unit)
{
	const struct vc_smo *smo = set->smo;
	const double up = vc_smo_up(vc_smo_member(set, member), smo->epsilon / unit);
	const double down = vc_smo_down(vc_smo_member(set, member), smo->epsilon / unit);

	vc_simd_set(smo->ops, set->block.up, member, up < -VC_BLOCKED ? -VC_BLOCKED : up);
	vc_simd_set(smo->ops, set->block.down, member, down > VC_BLOCKED ? VC_BLOCKED : down);
}

static void start_round(struct vc_smo_set *set, double unit)
{
	const struct vc_smo *smo = set->smo;
	const double middle = (smo->top + smo->bottom) / 2, far = VC_BLOCKED / 16;

	for (size_t i = 0; i < set->count; i++) {
		const double residual = (smo->residual[set->places[i]] - middle) / unit;

		set->before[i] = vc_smo_member(set, i)->beta;
		vc_simd_set(smo->ops, set->block.residual, i,
		            residual > far    ? far
		            : residual < -far ? -far
		                              : residual);
		set_offsets(set, i, unit);
	}
	for (size_t i = set->count; i < set->block.size; i++) {
		vc_simd_set(smo->ops, set->block.residual, i, 0);
		vc_simd_set(smo->ops, set->block.up, i, -VC_BLOCKED);
		vc_simd_set(smo->ops, set->block.down, i, VC_BLOCKED);
	}
}

static void end_round(struct vc_smo_set *set)
{
	struct vc_smo *smo = set->smo;

	smo->terms.count = 0;
	for (size_t i = 0; i < set->count; i++) {
		const struct vc_smo_variable *variable = vc_smo_member(set, i);
		const double change = variable->beta - set->before[i];

		vc_smo_add_term(&smo->terms, set->members[i], change);
		smo->path_length += fabs(change) * smo->data->size[variable->point];
		smo->squares += change * (variable->beta + set->before[i]);
		smo->up[variable->place] = vc_smo_up(variable, smo->epsilon);
		smo->down[variable->place] = vc_smo_down(variable, smo->epsilon);
	}
	smo->rounds++;
}

/* Move `rising` up and `falling` down by the best equal amount, which is returned; infinite, with
 * nothing moved, if there is no best. A move stops at 0, where the slope in regression jumps. */
static double move_pair(struct vc_smo_variable *rising, struct vc_smo_variable *falling,
                        double violation, double curvature, double flat)
{
	const double ceiling = rising->beta < 0 ? 0 : rising->high;
	const double floor = falling->beta > 0 ? 0 : falling->low;
	const double room_up = ceiling - rising->beta, room_down = falling->beta - floor;
	const double room = room_up < room_down ? room_up : room_down;

	if (curvature <= flat && isinf(room))
		return INFINITY;
	const double best = violation / (curvature > flat ? curvature : flat);
	const double step = best < room ? best : room;
	/* What rounding leaves between a variable and its limit would make it a support vector. */
	const double reach = step * (1 + 16 * DBL_EPSILON);

	rising->beta = reach >= room_up ? ceiling : rising->beta + step;
	falling->beta = reach >= room_down ? floor : falling->beta - step;
	return step;
}

/* Returns false if the objective has no maximum. Gaps are in multiples of `unit`. */
static bool take_steps(struct vc_smo_set *set, double unit, double goal)
{
	struct vc_smo *smo = set->smo;
	const struct vc_simd_ops *ops = smo->ops;
	const struct vc_block *block = &set->block;
	const double rounding = ops == smo->data->exact ? DBL_EPSILON : FLT_EPSILON;
	struct vc_extremes extremes = ops->step(block, block->diagonal, block->diagonal, 0);

	for (size_t left = STEPS_PER_MEMBER * block->size; left > 0; left--, smo->steps++) {
		const size_t i = extremes.highest;
		const double slope =
		        vc_simd_get(ops, block->residual, i) + vc_simd_get(ops, block->up, i);

		if (slope - extremes.lowest <= goal || slope - extremes.lowest > RUNAWAY)
			break;
		const void *row_i = row_of(set, i);
		const size_t j =
		        ops->partner(block, row_i, vc_simd_get(ops, block->diagonal, i), slope);
		const double violation = slope - vc_simd_get(ops, block->residual, j) -
		                         vc_simd_get(ops, block->down, j);

		if (!(violation > 0))
			break;
		const void *row_j = row_of(set, j);
		const double own_i = vc_simd_get(ops, row_i, i), own_j = vc_simd_get(ops, row_j, j);
		const double step = move_pair(
		        vc_smo_member(set, i), vc_smo_member(set, j), violation * unit,
		        own_i + own_j - vc_simd_get(ops, row_i, j) - vc_simd_get(ops, row_j, i),
		        rounding * (fabs(own_i) + fabs(own_j)) + 1e-200);

		if (isinf(step))
			return false;
		set_offsets(set, i, unit);
		set_offsets(set, j, unit);
		extremes = ops->step(block, row_i, row_j, step / unit);
	}
	return true;
}

int vc_smo_improve(struct vc_smo_set *set, double goal, bool *unbounded, struct vc_err *err)
{
	const struct vc_smo *smo = set->smo;
	const double gap = smo->top - smo->bottom;

	if (set->layout != smo->layout && vc_smo_arrange_set(set, err) < 0)
		return -1;
	start_round(set, gap);
	*unbounded = !take_steps(set, gap, goal / gap);
	end_round(set);
	return 0;
}
