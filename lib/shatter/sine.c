/* The rule sin(w x) > 0. With X = x 10^places and w = pi t 10^places, a point changes sides where
 * t |X| is whole: its crossings. Widely spaced points can be given their signs one by one. For any
 * others, t sweeps over the crossings in order, through one period. */
#include "base/dict.h"
#include "shatter/cuts.h"
#include "shatter/judge.h"
#include <math.h>
#include <stdlib.h>

enum { SWEEP_STEPS = 1 << 24, LABELINGS_MAX = 1 << 21 };

/* Where a labeling is met: at t = crossing / |X| of a point, or just after that. */
struct sighting {
	uint32_t point, crossing;
	bool after;
};

struct sine {
	struct vc_judge judge;
	struct vc_exact *exact;
	struct vc_big *sizes; /* |X| */
	uint32_t *rising;     /* the points by size */
	bool spaced, complete;
	struct vc_dict seen; /* masks of positives, as bytes */
	struct sighting *sightings;
	size_t capacity;
	struct vc_big above, below, whole, digits, unit;
};

static bool is_negative(const struct sine *sine, size_t point)
{
	return sine->judge.points->cells[point].negative;
}

static struct vc_span bytes_of(const uint64_t *mask)
{
	return (struct vc_span){(const char *)mask, sizeof *mask};
}

/* Between two crossings of one point, the next must have a whole arc of either sign. It has if it
 * is a whole multiple, at least twice as large, or any multiple at least three times as large. */
static bool are_spaced(struct sine *sine)
{
	for (size_t i = 1; i < sine->judge.points->n; i++) {
		const bool whole =
		        vc_big_divide(sine->exact, &sine->whole, &sine->sizes[sine->rising[i]],
		                      &sine->sizes[sine->rising[i - 1]]);

		if (vc_big_double(&sine->whole, 0) < (whole ? 2 : 3))
			return false;
	}
	return vc_big_sign(&sine->sizes[sine->rising[0]]) != 0;
}

/* Merge the two ends of the sorted points, the largest size first. */
static void sort_sizes(struct sine *sine)
{
	const struct vc_points *points = sine->judge.points;
	const uint32_t *low = points->orders, *high = low + points->n - 1;

	for (size_t i = points->n; i-- > 0;) {
		const bool take_low =
		        vc_big_compare_sizes(&points->cells[*low], &points->cells[*high]) >= 0;

		sine->rising[i] = take_low ? *low++ : *high--;
		vc_big_copy(sine->exact, &sine->sizes[i], &points->cells[i]);
		sine->sizes[i].negative = false;
	}
}

/* The crossings in one period: twice the sum of the sizes over their greatest common divisor. */
static double period(struct sine *sine)
{
	struct vc_big *a = &sine->above, *b = &sine->below;
	double crossings = 0;

	vc_big_set(sine->exact, a, 0);
	for (size_t i = 0; i < sine->judge.points->n; i++) {
		vc_big_copy(sine->exact, b, &sine->sizes[i]);
		while (vc_big_sign(b) != 0 && !sine->exact->arena.failed) {
			struct vc_big *rest = a;

			vc_big_divide(sine->exact, &sine->whole, a, b);
			vc_big_multiply(sine->exact, &sine->whole, &sine->whole, b);
			vc_big_subtract(sine->exact, rest, a, &sine->whole);
			a = b;
			b = rest;
		}
	}
	for (size_t i = 0; i < sine->judge.points->n && vc_big_sign(a) != 0; i++)
		crossings += 2 * vc_big_ratio(&sine->sizes[i], a);
	return crossings;
}

/* A sighting just after a crossing is kept over one at it, where rounding could not follow. */
static int note(struct sine *sine, uint64_t positives, struct sighting sighting, size_t *open_count,
                struct vc_err *err)
{
	const size_t before = sine->seen.count;
	const uint32_t index = vc_dict_add(&sine->seen, bytes_of(&positives));

	if (index == VC_NONE || !VC_RESERVE(sine->sightings, sine->capacity, sine->seen.count))
		return vc_fail_memory(err);
	if (index == before || (sighting.after && !sine->sightings[index].after)) {
		sine->sightings[index] = sighting;
		*open_count += sighting.after;
	}
	return 0;
}

struct hand {
	uint32_t crossing; /* the next one */
	double pace, due;
};

/* The order of the next crossings of two points. Doubles decide it only when they are far apart. */
static int compare_hands(struct sine *sine, const struct hand *hands, size_t a, size_t b)
{
	if (hands[a].due > hands[b].due * (1 + 0x1p-40))
		return 1;
	if (hands[b].due > hands[a].due * (1 + 0x1p-40))
		return -1;
	vc_big_copy(sine->exact, &sine->above, &sine->sizes[b]);
	vc_big_copy(sine->exact, &sine->below, &sine->sizes[a]);
	vc_big_scale(sine->exact, &sine->above, hands[a].crossing, 0);
	vc_big_scale(sine->exact, &sine->below, hands[b].crossing, 0);
	return vc_big_compare(&sine->above, &sine->below);
}

/* The points, among those `moving`, that cross next. *lead is one of them. */
static uint64_t next_crossing(struct sine *sine, const struct hand *hands, uint64_t moving,
                              uint32_t *lead)
{
	uint64_t crossing = 0;

	for (uint32_t i = 0; i < sine->judge.points->n; i++) {
		if (!(moving >> i & 1))
			continue;
		const int order = crossing ? compare_hands(sine, hands, i, *lead) : -1;

		if (order < 0) {
			crossing = 0;
			*lead = i;
		}
		crossing |= (uint64_t)(order <= 0) << i;
	}
	return crossing;
}

static int sweep(struct sine *sine, struct vc_err *err)
{
	const size_t n = sine->judge.points->n;
	const double possible = exp2((double)sine->judge.points->distinct);
	struct hand hands[VC_CUT_POINTS_MAX] = {{0}};
	uint64_t moving = 0, start = 0;
	size_t open_count = 0;

	for (size_t i = 0; i < n; i++) {
		moving |= (uint64_t)(vc_big_sign(&sine->sizes[i]) != 0) << i;
		start |= (uint64_t)is_negative(sine, i) << i;
		hands[i].pace = fmin(
		        0x1p900, vc_big_ratio(&sine->sizes[sine->rising[n - 1]], &sine->sizes[i]));
	}
	uint64_t positives = start; /* just before t = 0 */

	for (size_t step = 0; step < SWEEP_STEPS; step++) {
		uint32_t lead = 0;
		const uint64_t crossing = next_crossing(sine, hands, moving, &lead);
		const struct sighting at = {lead, hands[lead].crossing, false};
		const struct sighting after = {lead, hands[lead].crossing, crossing != 0};

		sine->complete = (step > 0 && crossing == moving && positives == start) ||
		                 (double)open_count == possible;
		if (sine->complete)
			break;
		/* A lone point on its zero is negative, as it is on one side of it. */
		if (((crossing & (crossing - 1)) &&
		     note(sine, positives & ~crossing, at, &open_count, err) < 0) ||
		    note(sine, positives ^= crossing, after, &open_count, err) < 0)
			return -1;
		for (size_t i = 0; i < n; i++)
			if (crossing >> i & 1)
				hands[i].due = ++hands[i].crossing * hands[i].pace;
	}
	sine->complete = sine->complete || (double)sine->seen.count == possible;
	return 0;
}

static int prepare(struct vc_judge *judge, struct vc_err *err)
{
	struct sine *sine = (struct sine *)judge;
	const size_t n = judge->points->n;

	sine->exact = &judge->points->exact;
	if (!VC_TAKE(&sine->exact->arena, sine->sizes, n) ||
	    !VC_TAKE(&sine->exact->arena, sine->rising, n))
		return vc_fail_memory(err);
	sort_sizes(sine);
	sine->spaced = are_spaced(sine);
	if (sine->spaced)
		return 0;
	if (n > VC_CUT_POINTS_MAX || fmin(exp2((double)n), period(sine)) > LABELINGS_MAX)
		return vc_fail(
		        err, VC_ELIMIT,
		        "too many labelings to enumerate: the limit for sines is 21 points, or %d "
		        "with few digits; use fewer points",
		        VC_CUT_POINTS_MAX);
	return sweep(sine, err);
}

static int count(struct vc_judge *judge, struct vc_shattering *out, struct vc_err *err)
{
	struct sine *sine = (struct sine *)judge;
	const struct vc_points *points = judge->points;

	if (prepare(judge, err) < 0)
		return -1;
	if (sine->spaced)
		vc_judge_count_all(judge, out);
	else if (sine->complete)
		vc_big_set(sine->exact, &out->labelings, (int64_t)sine->seen.count);
	else if (points->distinct == points->n && vc_big_sign(&sine->sizes[sine->rising[0]]) != 0)
		out->shattered = VC_VERDICT_UNDECIDED;
	return 0;
}

/* Leave t = above / below at the start of an arc of the largest point where all signs are right. */
static void place_one_by_one(struct sine *sine, uint64_t positives)
{
	vc_big_set(sine->exact, &sine->above, 0);
	vc_big_set(sine->exact, &sine->below, 1);
	for (size_t i = 0; i < sine->judge.points->n; i++) {
		const size_t point = sine->rising[i];
		const bool odd = (positives >> point & 1) == is_negative(sine, point);

		vc_big_multiply(sine->exact, &sine->above, &sine->above, &sine->sizes[point]);
		if (!vc_big_divide(sine->exact, &sine->above, &sine->above, &sine->below))
			vc_big_scale(sine->exact, &sine->above, 1, 1);
		if (vc_big_is_odd(&sine->above) != odd)
			vc_big_scale(sine->exact, &sine->above, 1, 1);
		vc_big_copy(sine->exact, &sine->below, &sine->sizes[point]);
	}
}

/* Does t = digits / unit give these signs, with no point on a zero that could be off it? */
static bool gives_signs(struct sine *sine, uint64_t positives)
{
	for (size_t i = sine->judge.points->n; i-- > 0;) {
		const size_t point = sine->rising[i];

		if (vc_big_sign(&sine->sizes[point]) == 0)
			break;
		vc_big_multiply(sine->exact, &sine->whole, &sine->digits, &sine->sizes[point]);
		if (vc_big_divide(sine->exact, &sine->whole, &sine->whole, &sine->unit) ||
		    (vc_big_is_odd(&sine->whole) == is_negative(sine, point)) !=
		            (positives >> point & 1))
			return sine->exact->arena.failed;
	}
	return true;
}

/* Write w / pi as the first decimal after t = above / below that is close enough. */
static double write_after(struct sine *sine, uint64_t positives)
{
	vc_big_set(sine->exact, &sine->unit, 1);
	vc_big_shift(sine->exact, &sine->unit, 10, sine->judge.points->places);
	for (size_t places = 0;; places++) {
		vc_big_multiply(sine->exact, &sine->digits, &sine->above, &sine->unit);
		vc_big_divide(sine->exact, &sine->digits, &sine->digits, &sine->below);
		vc_big_scale(sine->exact, &sine->digits, 1, 1);
		if (gives_signs(sine, positives))
			return vc_write_decimal(sine->exact, &sine->judge.witness.text,
			                        &sine->digits, places);
		vc_big_scale(sine->exact, &sine->unit, 10, 0);
	}
}

static double write_at(struct sine *sine)
{
	struct vc_buf *text = &sine->judge.witness.text;
	const double crossing = vc_write_decimal(sine->exact, text, &sine->above, 0);

	if (crossing == 0)
		return 0;
	vc_buf_char(text, '/');
	return crossing /
	       vc_write_decimal(sine->exact, text, &sine->below, sine->judge.points->places);
}

static enum vc_verdict decide(struct vc_judge *judge, uint64_t positives)
{
	struct sine *sine = (struct sine *)judge;
	bool after = true;

	if (sine->spaced) {
		place_one_by_one(sine, positives);
	} else {
		const uint32_t index = vc_dict_find(&sine->seen, bytes_of(&positives));

		if (index == VC_NONE)
			return sine->complete ? VC_VERDICT_NO : VC_VERDICT_UNDECIDED;
		after = sine->sightings[index].after;
		vc_big_set(sine->exact, &sine->above, sine->sightings[index].crossing);
		vc_big_copy(sine->exact, &sine->below, &sine->sizes[sine->sightings[index].point]);
	}
	vc_buf_text(&judge->witness.text, "sin(pi*");
	judge->witness.frequency = M_PI * (after ? write_after(sine, positives) : write_at(sine));
	vc_buf_text(&judge->witness.text, "*x1)>0");
	return VC_VERDICT_YES;
}

static void close_sine(struct vc_judge *judge)
{
	struct sine *sine = (struct sine *)judge;

	vc_dict_free(&sine->seen);
	free(sine->sightings);
}

struct vc_judge *vc_sine_judge(struct vc_arena *arena)
{
	struct sine *sine;

	if (!VC_TAKE(arena, sine, 1))
		return NULL;
	sine->judge = (struct vc_judge){
	        .count = count, .prepare = prepare, .decide = decide, .close = close_sine};
	return &sine->judge;
}
