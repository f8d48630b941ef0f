/* Among independent draws each possible row occurs a nearly Poisson number of times. So if f(k)
 * rows occur k times, k! f(k) is a sequence of moments, and f(k)^2 <= (1 + 1/k) f(k-1) f(k+1) by
 * Cauchy and Schwarz. Copying piles rows up at one k, and breaks that. */
#include "theory/repeats.h"
#include "base/mem.h"
#include "base/sort.h"
#include <math.h>
#include <stdlib.h>

enum { SLOTS = 2 * VC_REPEATS_MAX };

/* Count the rows whose hash is at most `limit`. False if too many are distinct. */
static bool count_up_to(struct vc_repeats *repeats, const uint64_t *hashes, size_t n,
                        uint64_t limit)
{
	uint16_t slots[SLOTS] = {0}; /* one more than the place in `repeats` */

	repeats->count = 0;
	for (size_t i = 0; i < n; i++) {
		if (hashes[i] > limit)
			continue;
		size_t slot = hashes[i] % SLOTS;

		while (slots[slot] && hashes[repeats->first[slots[slot] - 1]] != hashes[i])
			slot = (slot + 1) % SLOTS;
		if (!slots[slot]) {
			if (repeats->count == VC_REPEATS_MAX)
				return false;
			repeats->first[repeats->count] = (uint32_t)i;
			repeats->times[repeats->count++] = 0;
			slots[slot] = (uint16_t)repeats->count;
		}
		repeats->times[slots[slot] - 1]++;
	}
	return true;
}

void vc_sample_repeats(struct vc_repeats *repeats, const uint64_t *hashes, size_t n)
{
	uint64_t guess = UINT64_MAX; /* right if few rows repeat */

	for (size_t rows = n; rows > VC_REPEATS_MAX; rows /= 2)
		guess /= 2;
	if (count_up_to(repeats, hashes, n, guess) &&
	    (guess == UINT64_MAX || 2 * repeats->count >= VC_REPEATS_MAX))
		return;
	for (uint64_t limit = UINT64_MAX; !count_up_to(repeats, hashes, n, limit);)
		limit /= 2;
}

/* The root of a count has a standard error of about 1/2. */
static double shifted(size_t count, double errors)
{
	const double root = fmax(0, sqrt((double)count) + errors / 2);

	return root * root;
}

static size_t run_length(const uint32_t *times, size_t from, size_t count, uint32_t value)
{
	size_t end = from;

	while (end < count && times[end] == value)
		end++;
	return end - from;
}

/* A mixture of Poisson counts also has a variance of at least its mean. Copies of which a split has
 * kept a part vary less, though they spread over several k. */
static bool vary_too_little(const struct vc_repeats *repeats, double rows)
{
	const double count = (double)repeats->count, mean = rows / count;
	double squares = 0;

	for (size_t i = 0; i < repeats->count; i++)
		squares += (repeats->times[i] - mean) * (repeats->times[i] - mean);
	return count >= 30 && mean >= 3 && squares / count < mean * 0.8 * exp(-4 * sqrt(2 / count));
}

bool vc_repeats_are_uniform(const struct vc_repeats *repeats)
{
	uint32_t times[VC_REPEATS_MAX];
	double rows = 0;
	size_t single = 0;

	/* Most rows occur once, and need no sorting. */
	for (size_t i = 0, end = repeats->count; i < repeats->count; i++)
		times[repeats->times[i] == 1 ? single++ : --end] = repeats->times[i];
	qsort(times + single, repeats->count - single, sizeof *times, vc_compare_u32);
	for (size_t i = 0; i < repeats->count; i++)
		rows += times[i];
	for (size_t i = 0, last = 0, at; i < repeats->count; i += at, last = at) {
		const uint32_t k = times[i];

		at = run_length(times, i, repeats->count, k);
		const size_t below = i > 0 && times[i - 1] == k - 1 ? last : 0;
		const size_t above = run_length(times, i + at, repeats->count, k + 1);

		/* With fewer copies, some k of some class would often pass by chance. */
		if ((double)at * (k - 1) >= rows / 8 &&
		    shifted(at, -3) > sqrt((1 + 1.0 / k) * shifted(below, 3) * shifted(above, 3)))
			return true;
	}
	return vary_too_little(repeats, rows);
}

bool vc_has_copies(const uint64_t *hashes, size_t n)
{
	struct vc_repeats repeats;

	vc_sample_repeats(&repeats, hashes, n);
	return vc_repeats_are_uniform(&repeats);
}

enum { OFTEN = 4 };

/* f[k] is set to the number of rows that occur k times, where OFTEN stands for more too. */
static int count_all(size_t f[OFTEN + 1], const uint64_t *hashes, size_t n, struct vc_err *err)
{
	const size_t size = vc_min_size(2 * n, UINT32_MAX);
	struct repeat_slot {
		uint32_t first, times;
	} * slots;

	if (!VC_NEW(slots, size))
		return vc_fail_memory(err);
	for (size_t i = 0; i < n; i++) {
		size_t at = (size_t)((hashes[i] >> 32) * size >> 32);

		while (slots[at].times && hashes[slots[at].first] != hashes[i])
			at = at + 1 == size ? 0 : at + 1;
		slots[at].first = (uint32_t)i;
		slots[at].times++;
	}
	for (size_t at = 0; at < size; at++)
		f[vc_min_size(slots[at].times, OFTEN)]++;
	free(slots);
	return 0;
}

int vc_too_many_pairs(const struct vc_repeats *sample, const uint64_t *hashes, size_t n,
                      struct vc_err *err)
{
	size_t some[OFTEN + 1] = {0}, all[OFTEN + 1] = {0};

	for (size_t i = 0; i < sample->count; i++)
		some[vc_min_size(sample->times[i], OFTEN)]++;
	if ((double)some[2] * sqrt((double)n) <= 1.5 * (double)sample->count ||
	    shifted(some[2], 1) <= sqrt(1.5 * (double)some[1] * shifted(some[3], -1)))
		return 0;
	if (count_all(all, hashes, n, err) < 0)
		return -1;
	/* One more, since the root of a count near 0 varies more than that. */
	return shifted(all[2], -3) > sqrt(1.5 * shifted(all[1], 3) * shifted(all[3] + 1, 3));
}
