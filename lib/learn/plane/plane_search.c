#include "learn/plane/plane_search.h"
#include "learn/plane/anneal.h"
#include "learn/plane/margin.h"
#include "theory/growth.h"
#include <math.h>
#include <stdlib.h>

/* Branching takes about `width` times longer for each error that the floor lacks. */
enum { REACH = 24, FEW_DIMENSIONS = 4 };

#define FIRST_ROUND 1e5
#define LAST_RESORT 2e8 /* for whole numbers to settle what the cones could not */
#define STEPS_MAX 1e18

int vc_plane_search_open(struct vc_plane_search *search, struct vc_err *err)
{
	const struct vc_frame *frame = search->frame;
	double *mean;

	/* Annealing may take a sixth of the budget, conflicts a quarter, and cones all of it. */
	search->progress = (struct vc_plane_progress){
	        .run = search->run,
	        .start = vc_seconds(),
	        .total = search->budget * (1.0 / 6 + 1.0 / 4 + vc_cones_suit(frame))};
	search->best.errors = search->stuck_at = SIZE_MAX;
	search->cones =
	        (struct vc_cones){.frame = frame,
	                          .aim = SIZE_MAX,
	                          .face_steps = (uint64_t)fmin(search->budget / 64, STEPS_MAX)};
	if (!VC_TAKE(&search->arena, search->best.v, frame->width) ||
	    !VC_TAKE(&search->arena, mean, frame->width))
		return vc_fail_memory(err);
	for (size_t i = 0; i < frame->count; i++)
		vc_frame_add(mean, frame->points[i].weight, vc_frame_row(frame, i), frame->width);
	vc_frame_normalise(mean, frame->width);
	vc_frame_offer(frame, &search->best, frame->rows);
	vc_frame_offer(frame, &search->best, mean);
	return 0;
}

int vc_plane_search_offer(struct vc_plane_search *search, const double *plane, struct vc_err *err)
{
	double *v;

	if (!VC_TAKE(&search->arena, v, search->frame->width))
		return vc_fail_memory(err);
	vc_frame_from_plane(search->frame, v, plane);
	vc_frame_offer(search->frame, &search->best, v);
	return 0;
}

static struct vc_effort effort_of(struct vc_plane_search *search, double steps)
{
	search->progress.spent = search->annealed + search->branched + search->coned;
	return (struct vc_effort){0, (uint64_t)fmin(fmax(steps, 0), STEPS_MAX), search->deadline,
	                          &search->progress};
}

static bool is_proven(const struct vc_plane_search *search)
{
	return search->floor >= search->best.errors;
}

bool vc_plane_search_is_blurred(const struct vc_plane_search *search)
{
	return search->cones.begun && search->cones.waiting.count == 0 && !is_proven(search);
}

/* Where the cones do well, they leave the other methods a small part of each round. */
static double side_share(const struct vc_plane_search *search)
{
	if (!vc_cones_suit(search->frame))
		return 1;
	return search->frame->width <= FEW_DIMENSIONS ? 1.0 / 16 : 1.0 / 4;
}

/* Each of these three returns 1 if it did some work, 0 if it has no more to do, or -1. */
static int anneal(struct vc_plane_search *search, double steps, struct vc_err *err)
{
	const double cells = (double)search->frame->count * (double)search->frame->width;
	const double most =
	        fmin(search->budget / 6, isinf(search->budget) ? INFINITY : 3e4 * cells);
	struct vc_effort effort =
	        effort_of(search, fmin(steps * side_share(search), most - search->annealed));

	if (effort.limit == 0 || vc_plane_search_is_blurred(search))
		return 0;
	search->annealed += (double)effort.limit;
	while (effort.steps < effort.limit / 2 + 1 && !is_proven(search) &&
	       !vc_effort_is_spent(&effort)) {
		if (vc_plane_anneal(&search->best, search->frame, search->seed++, &effort,
		                    search->run, err) < 0)
			return -1;
		vc_effort_report(&effort);
	}
	return 1;
}

static int branch(struct vc_plane_search *search, double steps, struct vc_err *err)
{
	const size_t gap = search->best.errors - search->floor;
	const double share = search->budget / (gap > REACH ? 20 : 4);
	const double most = vc_plane_search_is_blurred(search) ? fmin(share, LAST_RESORT) : share;
	struct vc_effort effort =
	        effort_of(search, fmin(steps * side_share(search), most - search->branched));
	bool stuck;

	if (effort.limit == 0 || search->stuck_at == search->best.errors)
		return 0;
	if (vc_plane_conflicts(&search->floor, &stuck, &search->best, search->frame, REACH, &effort,
	                       err) < 0)
		return -1;
	search->branched += (double)effort.steps;
	search->stuck_at = stuck ? search->best.errors : SIZE_MAX;
	return 1;
}

/* Cones prove nothing until the last is done, so if that is far off, prove a lesser floor too. */
static int probe(struct vc_plane_search *search, double steps, struct vc_err *err)
{
	struct vc_effort effort = effort_of(search, steps);
	int result = 0;

	if (search->stride == 0)
		search->stride = (search->best.errors - search->floor + 3) / 4;
	while (result == 0 && search->stride > 0 && !vc_effort_is_spent(&effort) &&
	       !is_proven(search)) {
		struct vc_cones cones = {.frame = search->frame,
		                         .aim = search->floor + search->stride,
		                         .face_steps = effort.limit / 8};

		result = vc_cones_search(&cones, &search->best, &effort, search->run, err);
		search->floor = vc_max_size(search->floor, vc_cones_floor(&cones, &search->best));
		if (search->floor < cones.aim)
			search->stride /= 2;
		free(cones.waiting.items);
	}
	search->coned += (double)effort.steps;
	return result;
}

static int cut_cones(struct vc_plane_search *search, double steps, struct vc_err *err)
{
	const struct vc_frame *frame = search->frame;
	struct vc_cones *cones = &search->cones;
	/* A small table that takes far longer than listing its planes would is lost in rounding. */
	const double listing =
	        1e8 + 1e4 * exp2((double)frame->width) *
	                      exp(vc_log_sauer((double)frame->count, (double)frame->width - 1));
	const double most = fmin(search->budget, listing);
	struct vc_effort effort = effort_of(search, fmin(steps, most - search->coned));

	if (!vc_cones_suit(frame) || effort.limit == 0 ||
	    (cones->begun && cones->waiting.count == 0))
		return 0;
	if (vc_cones_search(cones, &search->best, &effort, search->run, err) < 0)
		return -1;
	search->coned += (double)effort.steps;
	search->floor = vc_max_size(search->floor, vc_cones_floor(cones, &search->best));
	if (cones->waiting.count > 0 && frame->faithful && steps > 1e8 &&
	    probe(search, (double)effort.limit / 8, err) < 0)
		return -1;
	return 1;
}

int vc_plane_search_round(struct vc_plane_search *search, struct vc_err *err)
{
	static int (*const methods[])(struct vc_plane_search *, double,
	                              struct vc_err *) = {anneal, branch, cut_cones};
	const double cells = (double)search->frame->count * (double)search->frame->width;
	const double steps = (FIRST_ROUND + 200 * cells) * pow(3, search->round++);
	const struct vc_effort clock = effort_of(search, 0);
	bool worked = false;

	for (size_t i = 0; i < VC_COUNT(methods) && !is_proven(search); i++) {
		const int result = methods[i](search, steps, err);

		if (result < 0)
			return -1;
		worked = worked || result > 0;
	}
	search->over = !worked || is_proven(search) || vc_effort_is_spent(&clock);
	return 0;
}

int vc_plane_search_widen(struct vc_plane_search *search, struct vc_err *err)
{
	const struct vc_frame *frame = search->frame;
	struct vc_incumbent wider = {search->best.errors + 1, search->best.v};
	struct vc_effort effort = {.limit = 300000000};
	struct vc_margin margin;

	if (vc_margin_open(&margin, frame, &search->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < frame->count; i++)
		margin.sides[i] =
		        vc_frame_is_right(frame, i, search->best.v) ? VC_SIDE_RIGHT : VC_SIDE_ANY;
	if (vc_margin_solve(&margin, &effort) == VC_SEPARABLE)
		vc_frame_offer(frame, &wider, margin.v);
	search->best.errors = vc_min_size(search->best.errors, wider.errors);
	return 0;
}

void vc_plane_search_free(struct vc_plane_search *search)
{
	free(search->cones.waiting.items);
	vc_arena_free(&search->arena);
}
