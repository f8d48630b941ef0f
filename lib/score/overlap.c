/* Honest rows repeat too, so a match proves nothing by itself. Pool the training sample with the
 * test rows, and group equal rows. If all are independent draws, the side that each came from is
 * as if dealt at random, which gives the chance that a group of k has rows of both sides. The
 * number of such groups is judged by Chernoff's bound. */
#include "score/overlap.h"
#include "model/training.h"
#include <math.h>
#include <stdlib.h>

/* The sample keeps at most four equal rows, so four may stand for more. */
enum { LARGEST_GROUP = 256, LARGEST_WHOLE_GROUP = 3 };

struct twin_groups {
	double of_size[LARGEST_GROUP + 1]; /* from 2 on */
	double mixed;
};

struct twin_slot {
	uint32_t hash;
	uint16_t trained, tested; /* rows, counted to just past LARGEST_GROUP */
};

static struct twin_slot *find_slot(struct twin_slot *slots, size_t size, uint32_t hash)
{
	size_t at = (size_t)((uint64_t)hash * size >> 32);

	while ((slots[at].trained || slots[at].tested) && slots[at].hash != hash)
		at = at + 1 == size ? 0 : at + 1;
	slots[at].hash = hash;
	return &slots[at];
}

static void count_row(struct twin_groups *groups, struct twin_slot *slot, uint16_t *side)
{
	const size_t size = (size_t)slot->trained + slot->tested;
	const bool was_mixed = slot->trained && slot->tested;

	if (*side <= LARGEST_GROUP)
		++*side;
	if (size == 0 || size > LARGEST_GROUP)
		return;
	groups->of_size[size]--;
	groups->mixed -= was_mixed;
	if (size == LARGEST_GROUP)
		return;
	groups->of_size[size + 1]++;
	groups->mixed += slot->trained && slot->tested;
}

/* The logarithm of a bound on the chance of so many mixed groups. */
static double log_chance(const struct twin_groups *groups, double s, double m)
{
	double least = 0;
	size_t largest = LARGEST_GROUP;

	while (largest > 1 && groups->of_size[largest] <= 0)
		largest--;
	for (int step = -12; step <= 8; step++) {
		const double t = pow(2, step / 2.0);
		double sum = -t * groups->mixed, all_trained = s / (s + m),
		       all_tested = m / (s + m);

		for (size_t k = 2; k <= largest && (double)k <= s + m; k++) {
			const double drawn = (double)k - 1;

			all_trained *= fmax(s - drawn, 0) / (s + m - drawn);
			all_tested *= fmax(m - drawn, 0) / (s + m - drawn);
			if (groups->of_size[k] > 0)
				sum += groups->of_size[k] *
				       log1p((1 - all_trained - all_tested) * expm1(t));
		}
		least = fmin(least, sum);
	}
	return least;
}

/* Equal training rows are sampled together, so a group in the sample has all its members among the
 * n training rows, unless it is large. Were the sides dealt at random, a small group would then
 * seldom have a test row, and one or two that have are a sign. Of rare events whose chances add up
 * to c, j occur with a chance of at most c^j / j!. Rows may also share only their stored hash. */
static double log_chance_in_all_rows(const struct twin_slot *slots, size_t size, double s, double m,
                                     double n)
{
	const double tested = m / (m + n);
	double expected = s * m / 0x1p32, sum = 0;
	size_t mixed = 0;

	for (const struct twin_slot *slot = slots; slot < slots + size; slot++) {
		const int rows = slot->trained + slot->tested;

		if (!slot->trained || rows < 2 || rows > LARGEST_WHOLE_GROUP)
			continue;
		expected += 1 - pow(1 - tested, rows) / (1 - pow(tested, rows));
		mixed += slot->tested > 0;
	}
	for (size_t j = 1; j <= mixed; j++)
		sum += log(expected / (double)j);
	return sum;
}

int vc_judge_overlap(struct vc_overlap *out, const uint32_t *trained, size_t trained_count,
                     size_t sampled_from, const uint64_t *tested, size_t tested_count,
                     struct vc_err *err)
{
	const size_t size = vc_min_size(3 * (trained_count + tested_count), UINT32_MAX);
	struct twin_groups groups = {0};
	struct twin_slot *slots, *slot;

	if (!VC_NEW(slots, size))
		return vc_fail_memory(err);
	for (size_t i = 0; i < tested_count; i++) {
		slot = find_slot(slots, size, vc_stored_hash(tested[i]));
		count_row(&groups, slot, &slot->tested);
	}
	out->found = 0;
	for (size_t i = 0; i < trained_count; i++) {
		slot = find_slot(slots, size, trained[i]);
		out->found += slot->tested > 0;
		count_row(&groups, slot, &slot->trained);
	}
	const double s = (double)trained_count, m = (double)tested_count;

	out->excessive =
	        log_chance(&groups, s, m) < log(1e-3) ||
	        (sampled_from > 0 &&
	         log_chance_in_all_rows(slots, size, s, m, (double)sampled_from) < log(0.01));
	free(slots);
	return 0;
}
