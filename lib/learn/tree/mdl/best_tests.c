#include "learn/tree/mdl/best_tests.h"
#include <math.h>
#include <string.h>

enum { FLIP_PASSES = 3 };

/* The search through one feature's tests. `best.score` starts as the score to beat. */
struct trial {
	struct vc_walk *walk;
	const struct vc_site *site;
	const struct vc_question *question;
	const struct vc_coded_feature *feature;
	const int32_t *tallies;
	int64_t *all, *left, total;
	size_t leader;  /* the largest channel */
	double entropy; /* of the whole node */
	struct vc_choice best;
	bool swapped; /* of the value last worked out */
};

static double purify_value(const struct trial *trial)
{
	const struct vc_question *question = trial->question;
	int64_t left = 0;

	for (size_t c = 0; c < question->width; c++)
		left += trial->left[c];
	if (left < question->least || trial->total - left < question->least)
		return INFINITY;
	return vc_split_entropy(trial->walk->book, trial->left, trial->all, question->width) -
	       trial->entropy;
}

static double carve_value(struct trial *trial)
{
	int64_t right_now[2] = {0}, largest[2] = {0};

	for (size_t c = 0; c < trial->question->width; c += 2) {
		const int64_t left = trial->left[c] + trial->left[c + 1];
		const int64_t right = trial->all[c] + trial->all[c + 1] - left;

		right_now[0] += trial->left[c];
		right_now[1] += trial->all[c] - trial->left[c];
		largest[0] = left > largest[0] ? left : largest[0];
		largest[1] = right > largest[1] ? right : largest[1];
	}
	trial->swapped = right_now[1] - largest[1] < right_now[0] - largest[0];
	return (double)(right_now[trial->swapped] - largest[trial->swapped]);
}

static double value_of(struct trial *trial)
{
	if (trial->question->aim == VC_PURIFY)
		return purify_value(trial);
	if (trial->question->aim == VC_CARVE)
		return carve_value(trial);
	trial->swapped = trial->all[0] - trial->left[0] < trial->left[0];
	return (double)(trial->swapped ? trial->all[0] - trial->left[0] : trial->left[0]);
}

static bool improves(struct trial *trial, double value, double bits)
{
	const double score = value + trial->question->price * bits;

	if (!(score < trial->best.score))
		return false;
	trial->best.value = value;
	trial->best.score = score;
	trial->best.swapped = trial->swapped;
	return true;
}

static void clear_left(struct trial *trial)
{
	memset(trial->left, 0, trial->question->width * sizeof *trial->left);
}

/* Cuts with no rows between them have one value, and the cheapest of them is priced. */
static void try_cuts(struct trial *trial)
{
	const struct vc_book *book = trial->walk->book;
	const struct vc_coded_feature *feature = trial->feature;
	const size_t width = trial->question->width;
	const double *weights = book->guided ? trial->site->test_weights + feature->first : NULL;
	const double toll =
	        weights ? 0 : trial->question->price * vc_cut_bits(book, trial->site, feature, 0);
	double value = INFINITY, priced = 0;

	clear_left(trial);
	for (uint32_t cut = 0; cut < feature->count; cut++) {
		const double weight = weights ? weights[cut] : 1;

		if (vc_add_bin(trial->left, trial->tallies + cut * width, width))
			value = value_of(trial), priced = 0;
		if (value + toll >= trial->best.score || weight <= priced)
			continue;
		priced = weight;
		if (improves(trial, value, vc_cut_bits(book, trial->site, feature, cut)))
			trial->best.test.cut = cut;
	}
}

/* A set of levels, with its sums in the trial's `left`. */
struct subset {
	struct vc_coded_test test;
	struct vc_subset_price price;
	double hopeless; /* a value that even the cheapest subset could not bring under the limit */
};

static void flip(struct trial *trial, struct subset *subset, size_t level)
{
	const size_t width = trial->question->width;
	const bool add = !vc_lists_level(&subset->test, level);

	vc_toggle_level(&subset->test, level);
	vc_reprice_subset(&subset->price, level, add);
	for (size_t c = 0; c < width; c++)
		trial->left[c] += (add ? 1 : -1) * (int64_t)trial->tallies[level * width + c];
}

static bool try_flip(struct trial *trial, struct subset *subset, size_t level)
{
	flip(trial, subset, level);
	const double value = value_of(trial);

	if (value >= subset->hopeless || value >= trial->best.score ||
	    !improves(trial, value, vc_subset_bits(&subset->price)))
		return false;
	trial->best.test = subset->test;
	return true;
}

static size_t order_levels(struct vc_keyed_level *order, const struct trial *trial)
{
	const size_t width = trial->question->width;
	size_t count = 0;

	for (uint32_t level = 0; level < trial->feature->count; level++) {
		const int32_t *bin = trial->tallies + level * width;
		double total = 0, odd = 0;

		for (size_t c = 0; c < width; c++) {
			total += bin[c];
			odd += c % 2 ? bin[c] : 0;
		}
		if (total != 0)
			order[count++] = (struct vc_keyed_level){
			        trial->question->aim == VC_PURIFY    ? bin[trial->leader] / total
			        : trial->question->aim == VC_REROUTE ? total
			                                             : odd / total,
			        level};
	}
	vc_sort_keyed_levels(order, count);
	return count;
}

static void flip_levels(struct trial *trial, struct subset subset)
{
	const struct vc_coded_test start = trial->best.test;
	bool moved = true;

	clear_left(trial);
	for (size_t level = 0; level < trial->feature->count; level++)
		if (vc_lists_level(&start, level))
			flip(trial, &subset, level);
	for (size_t pass = 0; moved && pass < FLIP_PASSES; pass++) {
		moved = false;
		for (size_t level = 0; level < trial->feature->count; level++) {
			if (!vc_is_open(trial->site, trial->feature, level))
				continue;
			if (try_flip(trial, &subset, level))
				moved = true;
			else
				flip(trial, &subset, level);
		}
	}
}

/* Single levels, then the prefixes and suffixes of an order. The best is kept even above the limit,
 * since flips may yet make it cheaper. */
static void try_subsets(struct trial *trial)
{
	struct vc_keyed_level order[VC_CHOICES_MAX];
	const size_t count = order_levels(order, trial);
	const struct vc_book *book = trial->walk->book;
	const struct subset empty = {
	        trial->best.test, vc_empty_subset(book, trial->site, trial->feature),
	        trial->best.score - trial->question->price * vc_least_subset_bits(book, trial->site,
	                                                                          trial->feature)};
	struct subset subset = empty;

	trial->best.score = INFINITY;
	clear_left(trial);
	for (size_t i = 0; i < count; i++) {
		try_flip(trial, &subset, order[i].level);
		flip(trial, &subset, order[i].level);
	}
	for (size_t way = 0; way < 2; way++) {
		subset = empty;
		clear_left(trial);
		for (size_t i = 0; i < count; i++)
			try_flip(trial, &subset, order[way ? count - 1 - i : i].level);
	}
	if (trial->question->thorough && isfinite(trial->best.score))
		flip_levels(trial, empty);
	trial->walk->work += 256 * (size_t)trial->feature->count;
}

static size_t insert(struct vc_choice *best, size_t count, size_t wanted,
                     const struct vc_choice *choice)
{
	size_t at = count < wanted ? count++ : wanted - 1;

	for (; at > 0 && best[at - 1].score > choice->score; at--)
		best[at] = best[at - 1];
	best[at] = *choice;
	return count;
}

static void add_up(struct trial *trial)
{
	const struct vc_question *question = trial->question;
	const struct vc_walk *walk = trial->walk;

	memset(walk->sums, 0, 2 * question->width * sizeof *walk->sums);
	for (size_t i = 0; i < question->count; i++)
		trial->all[walk->channels[i]] += walk->amounts[i];
	for (size_t c = 0; c < question->width; c++) {
		trial->total += trial->all[c];
		trial->leader = trial->all[c] > trial->all[trial->leader] ? c : trial->leader;
	}
	if (question->aim == VC_PURIFY)
		trial->entropy =
		        vc_split_entropy(walk->book, trial->left, trial->all, question->width);
}

size_t vc_choose_tests(struct vc_choice *best, size_t wanted, double limit, struct vc_walk *walk,
                       const struct vc_site *site, const struct vc_question *question)
{
	const struct vc_book *book = walk->book;
	const size_t width = question->width;
	struct trial trial = {walk, site, question, .all = walk->sums, .left = walk->sums + width};
	size_t count = 0;

	add_up(&trial);
	for (size_t f = 0; f < book->feature_count;) {
		const size_t base = book->features[f].first;
		const size_t end = vc_walk_tally(walk, question->rows, question->count, width, f);

		for (; f < end; f++) {
			trial.feature = &book->features[f];
			trial.tallies = walk->tallies + (trial.feature->first - base) * width;
			trial.best =
			        (struct vc_choice){.test.feature = (uint32_t)f, .score = limit};
			(trial.feature->ordered ? try_cuts : try_subsets)(&trial);
			if (trial.best.score < limit)
				count = insert(best, count, wanted, &trial.best);
			if (count == wanted)
				limit = best[wanted - 1].score;
		}
	}
	return count;
}
