#include "shatter/cuts.h"
#include "base/rng.h"
#include <math.h>

enum { MEMO_BITS = 16, CALL_STEPS = 8 };

/* `splits` is the fewest for `points` if `first` is a cut, and else only a lower limit. */
struct vc_cut_memo {
	uint64_t points, epoch;
	size_t splits, first;
};

int vc_cuts_open(struct vc_cuts *cuts, const struct vc_shatter_class *class, size_t most,
                 struct vc_arena *arena, struct vc_err *err)
{
	const size_t slots = (size_t)1 << vc_min_size(most + 1, MEMO_BITS);

	*cuts = (struct vc_cuts){.class = class, .memo_mask = slots - 1};
	if (!VC_TAKE(arena, cuts->items, most * class->d) || !VC_TAKE(arena, cuts->memo, slots))
		return vc_fail_memory(err);
	return 0;
}

void vc_cuts_place(struct vc_cuts *cuts, const uint32_t *ranks, size_t n)
{
	const size_t d = cuts->class->d;

	cuts->n = n;
	cuts->count = 0;
	cuts->steps += n * n * d;
	for (uint32_t j = 0; j < d; j++) {
		uint64_t below = 0;

		for (uint32_t rank = 0;; rank++) {
			for (size_t i = 0; i < n; i++)
				below |= (uint64_t)(ranks[i * d + j] == rank) << i;
			if (below == vc_first_points(n))
				break;
			cuts->items[cuts->count++] = (struct vc_axis_cut){below, j, rank};
		}
	}
}

static bool is_pure(uint64_t points, uint64_t positives)
{
	return (points & positives) == 0 || (points & ~positives) == 0;
}

static size_t one_split(struct vc_cuts *cuts, uint64_t points, size_t *first)
{
	const uint64_t positives = points & cuts->positives, negatives = points ^ positives;

	cuts->steps += cuts->count;
	for (size_t c = 0; c < cuts->count; c++) {
		const uint64_t left = points & cuts->items[c].below;

		if (left == positives || left == negatives) {
			*first = c;
			return 1;
		}
	}
	return 2;
}

/* Recurses at most 64 deep, since each cut takes a point away. */
size_t vc_cuts_splits(struct vc_cuts *cuts, uint64_t points, size_t limit, size_t *first)
{
	cuts->steps += CALL_STEPS;
	if (is_pure(points, cuts->positives))
		return 0;
	if (limit == 0)
		return 1;
	struct vc_cut_memo *slot = &cuts->memo[vc_mix(points) & cuts->memo_mask];
	struct vc_cut_memo known = *slot;

	if (known.points != points || known.epoch != cuts->epoch) {
		known = (struct vc_cut_memo){points, cuts->epoch, 0, SIZE_MAX};
		known.splits = one_split(cuts, points, &known.first);
	}
	if (known.first == SIZE_MAX && known.splits <= limit) {
		size_t best = limit + 1, unused;
		uint64_t previous = 0;

		for (size_t c = 0; c < cuts->count && best > known.splits; c++) {
			const uint64_t left = points & cuts->items[c].below;

			if (left == previous || left == 0 || left == points)
				continue;
			previous = left;
			size_t splits = 1 + vc_cuts_splits(cuts, left, best - 2, &unused);

			if (splits < best)
				splits += vc_cuts_splits(cuts, points ^ left, best - 1 - splits,
				                         &unused);
			if (splits < best) {
				best = splits;
				known.first = c;
			}
		}
		known.splits = best;
	}
	*slot = known;
	*first = known.first;
	return vc_min_size(known.splits, limit + 1);
}

/* The least box round the positives must hold nothing else. */
static bool box_realises(struct vc_cuts *cuts, uint64_t points, uint64_t positives)
{
	for (size_t c = 0; c < cuts->count; c++) {
		const uint64_t below = cuts->items[c].below;

		points &= (positives & below) == 0 ? ~below : UINT64_MAX;
		points &= (positives & ~below) == 0 ? below : UINT64_MAX;
	}
	cuts->steps += CALL_STEPS + cuts->count;
	return positives == 0 || points == positives;
}

bool vc_cuts_realise(struct vc_cuts *cuts, uint64_t points, uint64_t positives)
{
	const size_t limit = vc_min_size(cuts->class->order, cuts->n);
	size_t first;

	cuts->positives = positives;
	cuts->epoch++;
	if (cuts->class->shape == VC_SHAPE_BOX)
		return box_realises(cuts, points, positives);
	return vc_cuts_splits(cuts, points, limit, &first) <= limit;
}

/* The ways to go on from a realised labeling of the first `done` points. */
static uint64_t extensions(struct vc_cuts *cuts, size_t done, uint64_t positives)
{
	if (done == cuts->n)
		return 1;
	if (cuts->run && cuts->steps >= cuts->next_report) {
		vc_progress(cuts->run, "counting labelings",
		            fmin((double)cuts->steps / cuts->most_steps, 1));
		cuts->next_report = cuts->steps + (1 << 20);
	}
	const uint64_t points = vc_first_points(done + 1), more = positives | (uint64_t)1 << done;

	if (!vc_cuts_realise(cuts, points, more))
		return extensions(cuts, done + 1, positives);
	const bool both = vc_cuts_realise(cuts, points, positives);

	return extensions(cuts, done + 1, more) +
	       (both ? extensions(cuts, done + 1, positives) : 0);
}

/* The opposite of a tree is a tree, so their first point can be held negative. */
uint64_t vc_cuts_count(struct vc_cuts *cuts)
{
	return cuts->class->shape == VC_SHAPE_TREE ? 2 * extensions(cuts, 1, 0)
	                                           : extensions(cuts, 0, 0);
}

bool vc_cuts_shatter(struct vc_cuts *cuts)
{
	const uint64_t all = vc_first_points(cuts->n);
	const uint64_t last = cuts->class->shape == VC_SHAPE_TREE ? all >> 1 : all;

	/* Start from the labeling that alternates, since those near it fail soonest. */
	for (uint64_t i = 0; i <= last; i++)
		if (!vc_cuts_realise(cuts, all, (i ^ 0x5555555555555555U) & all))
			return false;
	return true;
}

double vc_cuts_cost(const struct vc_shatter_class *class, size_t n)
{
	const double count = (double)n, d = (double)class->d, cuts = count * d;

	if (class->shape == VC_SHAPE_BOX || class->order <= 1)
		return cuts + CALL_STEPS;
	/* Points in no special order fall into about 2 (n^2 / 2)^d d! / (2d)! distinct boxes. */
	const double boxes = pow(count * count / (2 * fmin(d, count) + 3), fmin(d, count)) * 2;
	const double reached = pow(2 * cuts, (double)class->order - 1);

	return cuts * fmin(fmin(exp2(count), boxes), reached) / 2;
}
