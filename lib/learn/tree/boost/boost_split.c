/* A test's gain is how far it lowers a second-order estimate of the loss (Chen and Guestrin 2016).
 * Gains are judged against `noise`, the gain that a test of a meaningless coin would have. */
#include "learn/tree/boost/boost_split.h"
#include "base/rng.h"
#include <math.h>
#include <string.h>

enum {
	BYTES = 256,
	COMMON_LEVEL = 5 /* rows that a level needs to be placed by itself; its mean is shrunk by as
	                    many */
};

/* In units of noise. */
static const float HANDICAP = 8; /* the most that luck takes from a lane */
static const float LEVEL_TOLL =
        0.64F; /* 2 / pi: what parting levels by their signs gains from each */
static const float FIRST_CUT_TOLL = 2, CUT_TOLL_RISE = 0.5F;

struct test_search {
	const struct vc_split_rules *rules;
	struct vc_cut_scan scan;
	float unsplit, noise;
	float best;     /* the greatest gain so far, with its lane's handicap */
	float handicap; /* of the lane in hand */
	struct vc_boost_split *split;
};

static struct vc_grad_sum sum_of(const struct vc_grad_sum *bins, size_t count)
{
	struct vc_grad_sum sum = {0};

	for (size_t b = 0; b < count; b++)
		sum = vc_grad_sum_plus(sum, bins[b]);
	return sum;
}

static bool left_is_heavier(const struct test_search *search, struct vc_grad_sum left)
{
	return left.weight > search->scan.total.weight - left.weight;
}

/* Have the next scan find only what beats the best so far and is worth more than `toll`. */
static void raise_bar(struct test_search *search, float toll)
{

	const float needed = search->best + search->handicap;

	search->scan.best = search->unsplit + toll + (needed > 0 ? needed : 0);
}

static void accept(struct test_search *search, uint32_t lane, struct vc_grad_sum left, float toll)
{
	const float gain = search->scan.best - search->unsplit - toll;

	search->best = gain - search->handicap;
	*search->split = (struct vc_boost_split){.gain = gain, .left = left, .step.lane = lane};
}

/* The scan of a lane that must rise or fall, or of an additive model. There a new cut is a new line
 * of the scorecard, so it keeps only half its gain and pays a toll that rises with the lines. */
static size_t scan_with_care(struct test_search *search, const struct vc_boost_lane *lane,
                             struct vc_grad_sum left, const struct vc_grad_sum *bins)
{
	const struct vc_split_rules *rules = search->rules;
	const float way = rules->monotone ? (float)rules->monotone[lane->input] : 0;
	struct vc_cut_scan *scan = &search->scan;
	float toll = FIRST_CUT_TOLL;
	size_t best = 0;

	for (size_t b = 1; rules->cut_before && b < lane->bins; b++)
		toll += rules->cut_before[lane->offset + b] ? CUT_TOLL_RISE : 0;
	for (size_t b = 1; b < lane->bins; b++) {
		left = vc_grad_sum_plus(left, bins[b]);
		const struct vc_grad_sum right = vc_grad_sum_minus(scan->total, left);
		const float rise = (float)(int32_t)left.g / ((float)left.h + scan->l2) -
		                   (float)(int32_t)right.g / ((float)right.h + scan->l2);
		float score = vc_cut_score(scan, left);

		if (rules->cut_before && !rules->cut_before[lane->offset + b])
			score = (score + search->unsplit) / 2 - toll * search->noise;
		if (way * rise >= 0 && score > scan->best) {
			scan->best = score;
			best = b;
		}
	}
	return best;
}

static void try_cuts(struct test_search *search, uint32_t index, const struct vc_grad_sum *bins,
                     bool missing_left)
{
	const struct vc_split_rules *rules = search->rules;
	const struct vc_boost_lane *lane = &rules->rows->lanes[index];
	const struct vc_grad_sum start =
	        missing_left ? bins[VC_BYTE_MISSING] : (struct vc_grad_sum){0};

	raise_bar(search, 0);
	const size_t high =
	        rules->cut_before || (rules->monotone && rules->monotone[lane->input])
	                ? scan_with_care(search, lane, start, bins)
	                : rules->loops->scan(&search->scan, start, bins + 1, lane->bins - 1);

	if (high == 0)
		return;
	accept(search, index, start, 0);
	search->split->step.low = !missing_left;
	search->split->step.high = (uint8_t)high;
}

/* Sum the left side, cut in the middle of any bins that are empty here, and if no cell here is
 * missing, send such cells with the most rows. */
static void finish_cut(const struct test_search *search, const struct vc_grad_sum *histogram)
{
	struct vc_boost_split *split = search->split;
	const struct vc_boost_lane *lane = &search->rules->rows->lanes[split->step.lane];
	const struct vc_grad_sum *bins = histogram + lane->offset;
	size_t end = split->step.high + 1U;

	split->left = vc_grad_sum_plus(split->left, sum_of(bins + 1, split->step.high));
	while (end < lane->bins && !bins[end].weight && !bins[end].g && !bins[end].h)
		end++;
	if (!search->rules->cut_before)
		split->step.high =
		        (uint8_t)(end == lane->bins ? end - 1 : (split->step.high + end - 1) / 2);
	if (!bins[VC_BYTE_MISSING].weight && !bins[VC_BYTE_MISSING].g && !bins[VC_BYTE_MISSING].h)
		split->step.low = !left_is_heavier(search, split->left);
}

/* An integer that rises with `value`, and has `byte` as its lowest bits. */
static int32_t level_key(float value, size_t byte)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof bits);
	bits ^= bits >> 31 ? 0x7fffffffU : 0;
	return (int32_t)((bits & ~0xffU) | (uint32_t)byte);
}

/* The best two sets of levels lie on either side of a cut in the order of their mean gradients
 * (Fisher 1958). Since that order is fitted to the same rows, noise alone gains in proportion to
 * the number of levels, and the test pays that much. Rare levels move as one with the unseen. */
static void try_levels(struct test_search *search, uint32_t index, const struct vc_grad_sum *bins)
{
	const struct vc_split_rules *rules = search->rules;
	const struct vc_grad_sum total = search->scan.total;
	const size_t bin_count = rules->rows->lanes[index].bins;
	const float mean = (float)(int32_t)total.g / ((float)total.h + rules->l2);
	const float smooth = rules->l2 + COMMON_LEVEL * (float)total.h * (float)rules->one_row /
	                                         (float)total.weight;
	const uint32_t common =
	        (uint32_t)vc_min_size(COMMON_LEVEL * (size_t)rules->one_row, (size_t)rules->least);
	struct vc_grad_sum rare = bins[VC_BYTE_OTHER], sorted[BYTES + VC_SCAN_PADDING];
	int32_t keys[BYTES + VC_SCAN_PADDING];
	uint8_t order[BYTES];
	size_t count = 0;

	for (size_t b = 0; b < bin_count; b++) {
		if (b != VC_BYTE_OTHER && bins[b].weight >= common)
			keys[count++] = (int32_t)b;
		else if (b != VC_BYTE_OTHER)
			rare = vc_grad_sum_plus(rare, bins[b]);
	}
	if (rare.weight || rare.g || rare.h)
		keys[count++] = VC_BYTE_OTHER;
	if (count < 2)
		return;
	for (size_t i = 0; i < count; i++) {
		const struct vc_grad_sum *bin = keys[i] == VC_BYTE_OTHER ? &rare : &bins[keys[i]];

		keys[i] = level_key(((float)(int32_t)bin->g - mean * (float)bin->h) /
		                            ((float)bin->h + smooth),
		                    (size_t)keys[i]);
	}
	for (size_t i = 0; i < VC_SCAN_PADDING; i++) {
		keys[count + i] = INT32_MAX;
		sorted[count + i] = (struct vc_grad_sum){0};
	}
	for (size_t i = 0; i < count; i++) {
		const uint8_t byte = (uint8_t)(keys[i] & 0xff);
		uint32_t rank = 0;

		for (size_t k = 0; k < (count + 7) / 8 * 8; k++)
			rank += keys[k] < keys[i];
		order[rank] = byte;
		sorted[rank] = byte == VC_BYTE_OTHER ? rare : bins[byte];
	}
	const float toll = LEVEL_TOLL * search->noise * (float)(count - 2);

	raise_bar(search, toll);
	const size_t cut =
	        rules->loops->scan(&search->scan, (struct vc_grad_sum){0}, sorted, count - 1);

	if (cut == 0)
		return;
	const struct vc_grad_sum first = sum_of(sorted, cut);
	const uint8_t *other = memchr(order, VC_BYTE_OTHER, count);
	/* Unlisted levels go right: with the rare ones if there are any, else with the most rows.
	 */
	const bool swap = other ? other < order + cut : left_is_heavier(search, first);

	accept(search, index, swap ? vc_grad_sum_minus(total, first) : first, toll);
	search->split->step.text = true;
	for (size_t i = swap ? cut : 0; i < (swap ? count : cut); i++)
		vc_step_admit(&search->split->step, order[i]);
}

void vc_boost_best_split(struct vc_boost_split *split, const struct vc_split_rules *rules,
                         const struct vc_grad_sum *histogram, struct vc_grad_sum total,
                         uint64_t luck)
{
	const float g = (float)(int32_t)total.g, h = (float)total.h + rules->l2;
	struct test_search search = {
	        .rules = rules,
	        .scan = {.total = total, .l2 = rules->l2, .least = rules->least},
	        .unsplit = g * g / h * (1 + 0x1p-20F), /* above any rounding */
	        .noise = rules->squares * (float)total.weight / h,
	        .best = -INFINITY,
	        .split = split};

	split->gain = 0;
	for (size_t k = 0; k < rules->sample->lane_count; k++) {
		const uint32_t index = rules->sample->lanes[k];
		const struct vc_boost_lane *lane = &rules->rows->lanes[index];
		const struct vc_grad_sum *bins = histogram + lane->offset;

		luck = luck * 6364136223846793005U + 1442695040888963407U;
		search.handicap = (rules->varied ? HANDICAP : 0) * search.noise *
		                  (float)(int32_t)(luck >> 40) * 0x1p-24F;
		if (lane->text) {
			try_levels(&search, index, bins);
			continue;
		}
		try_cuts(&search, index, bins, false);
		if (bins[VC_BYTE_MISSING].weight > 0)
			try_cuts(&search, index, bins, true);
	}
	if (split->gain > 0 && !split->step.text)
		finish_cut(&search, histogram);
}
