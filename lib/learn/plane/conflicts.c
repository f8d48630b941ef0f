/* Every plane errs in each infeasible subsystem, so the errors are a cover of them all (Parker and
 * Ryan 1996; Pfetsch 2008). Some best plane passes through no point, so a point that is given up
 * may be held on the wrong side. That makes the branches disjoint. */
#include "learn/plane/conflicts.h"
#include "learn/plane/margin.h"
#include <string.h>

enum { DEPTH_MAX = 64 };

struct conflict_search {
	const struct vc_frame *frame;
	struct vc_incumbent *best;
	struct vc_effort *effort;
	struct vc_margin margin;
	unsigned char *held; /* the vc_side that the branch has fixed for each point */
	uint32_t *spare;     /* the weight of each point that no conflict has claimed */
	uint32_t *branches;  /* a conflict for each depth */
	size_t aim;          /* branches that cannot do better than this are cut */
	size_t least;        /* the lowest bound of any branch that has ended */
	struct vc_exact exact;
	struct vc_integer_matrix rows;
	struct vc_simplex simplex;
};

/* Check the conflict in integers, on all columns. */
static bool is_exact_conflict(struct conflict_search *search)
{
	const struct vc_margin *margin = &search->margin;
	struct vc_effort *effort = search->effort;
	struct vc_err ignored; /* exact.arena.failed tells it */

	if (!search->rows.cells &&
	    (vc_simplex_open(&search->simplex, &search->exact, search->frame->d + 1, &ignored) <
	             0 ||
	     vc_integer_matrix_open(&search->exact, &search->rows, search->frame->width + 1,
	                            search->frame->d + 1, &ignored) < 0))
		return false;
	search->exact.steps = effort->steps;
	for (size_t i = 0; i < margin->conflict_count; i++) {
		struct vc_weighted_point point = search->frame->points[margin->conflict[i]];

		point.positive ^= margin->sides[margin->conflict[i]] == VC_SIDE_WRONG;
		vc_point_integers(&search->exact, vc_integer_row(&search->rows, i), &point);
	}
	const enum vc_separation found = vc_simplex_solve(&search->simplex, &search->rows,
	                                                  margin->conflict_count, effort->limit);

	effort->steps = search->exact.steps;
	return found == VC_INSEPARABLE;
}

static bool find_conflict(struct conflict_search *search)
{
	const enum vc_separation found = vc_margin_solve(&search->margin, search->effort);

	vc_effort_report(search->effort);
	if (found == VC_SEPARABLE) {
		vc_frame_offer(search->frame, search->best, search->margin.v);
		search->effort->steps += search->frame->count * (search->frame->width / 2 + 2);
	}
	return found == VC_INSEPARABLE &&
	       (vc_margin_is_sure(&search->margin, search->effort) || is_exact_conflict(search));
}

/* Keep the points of the conflict that are not held, and charge each the least spare weight among
 * them. Returns that weight, which is huge if there are none. */
static size_t charge(struct conflict_search *search)
{
	struct vc_margin *margin = &search->margin;
	uint32_t least = INT32_MAX;
	size_t loose = 0;

	for (size_t i = 0; i < margin->conflict_count; i++) {
		const uint32_t point = margin->conflict[i];

		if (search->held[point] != VC_SIDE_ANY)
			continue;
		margin->conflict[loose++] = point;
		least = search->spare[point] < least ? search->spare[point] : least;
	}
	margin->conflict_count = loose;
	for (size_t i = 0; i < loose; i++)
		if ((search->spare[margin->conflict[i]] -= least) == 0)
			margin->sides[margin->conflict[i]] = VC_SIDE_ANY;
	return least;
}

static size_t cutoff(const struct conflict_search *search)
{
	return vc_min_size(search->aim, search->best->errors);
}

/* Add disjoint conflicts to `bound`, and leave the smallest in `branch`. */
static size_t pack(struct conflict_search *search, size_t bound, uint32_t *branch, size_t *size)
{
	struct vc_margin *margin = &search->margin;

	*size = 0;
	for (size_t i = 0; i < search->frame->count; i++) {
		search->spare[i] = search->frame->points[i].weight;
		margin->sides[i] = search->held[i] == VC_SIDE_ANY ? VC_SIDE_RIGHT : search->held[i];
	}
	search->effort->steps += search->frame->count;
	while (bound < cutoff(search) && find_conflict(search)) {
		bound += charge(search);
		if (*size == 0 || margin->conflict_count < *size) {
			*size = margin->conflict_count;
			memcpy(branch, margin->conflict, *size * sizeof *branch);
		}
	}
	return bound;
}

static void explore(struct conflict_search *search, size_t cost, size_t depth)
{
	uint32_t *branch = search->branches + depth * (search->frame->width + 1);
	size_t size;
	const size_t bound = pack(search, cost, branch, &size);

	if (bound >= cutoff(search) || size == 0 || depth == DEPTH_MAX ||
	    vc_effort_is_spent(search->effort)) {
		search->least = vc_min_size(search->least, bound);
		return;
	}
	for (size_t i = 0; i < size; i++) {
		const uint32_t point = branch[i];
		const bool costly = search->margin.costly[point];

		search->held[point] = VC_SIDE_WRONG;
		search->margin.costly[point] = false;
		explore(search, cost + search->frame->points[point].weight, depth + 1);
		search->held[point] = VC_SIDE_RIGHT;
		search->margin.costly[point] = costly;
	}
	for (size_t i = 0; i < size; i++)
		search->held[branch[i]] = VC_SIDE_ANY;
}

/* Every conflict needs an error of the incumbent, so the most fit if each uses only one. */
static void mark_costly(struct conflict_search *search)
{
	for (size_t i = 0; i < search->frame->count; i++)
		search->margin.costly[i] = !vc_frame_is_right(search->frame, i, search->best->v);
}

static void deepen(struct conflict_search *search, size_t *floor, size_t reach)
{
	size_t size;

	mark_costly(search);
	search->aim = SIZE_MAX;
	*floor = vc_max_size(*floor, pack(search, 0, search->branches, &size));
	while (*floor < search->best->errors && search->best->errors - *floor <= reach) {
		mark_costly(search);
		search->aim = *floor + 1;
		search->least = search->best->errors;
		explore(search, 0, 0);
		if (search->least <= *floor)
			return;
		*floor = search->least;
	}
}

int vc_plane_conflicts(size_t *floor, bool *stuck, struct vc_incumbent *best,
                       const struct vc_frame *frame, size_t reach, struct vc_effort *effort,
                       struct vc_err *err)
{
	struct conflict_search search = {.frame = frame, .best = best, .effort = effort};
	struct vc_arena *arena = &search.exact.arena;

	VC_TAKE(arena, search.held, frame->count);
	VC_TAKE(arena, search.spare, frame->count);
	VC_TAKE(arena, search.branches, (DEPTH_MAX + 1) * (frame->width + 1));
	if (vc_margin_open(&search.margin, frame, arena, err) == 0)
		deepen(&search, floor, reach);
	const int result = vc_exact_check(&search.exact, err);

	*stuck = !vc_effort_is_spent(effort);
	vc_exact_free(&search.exact);
	return result;
}
