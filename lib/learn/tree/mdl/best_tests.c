#include "learn/tree/mdl/best_tests.h"
#include <math.h>
#include <string.h>

enum { FLIP_PASSES = 3 };

/* The search through one feature's tests. `best.score` starts as the score to beat. */
struct feature_search {
	struct vc_walk *walk;
	const struct vc_path_node *here;
	const struct vc_test_request *request;
	const struct vc_coded_feature *feature;
	const int32_t *tallies;
	int64_t *all, *left, total;
	size_t leader;  /* the largest channel */
	double entropy; /* of the whole node */
	struct vc_priced_test best;
	bool swapped; /* of the value last worked out */
};

static double purify_value(const struct feature_search *search)
{
	const struct vc_test_request *request = search->request;
	int64_t left = 0;

	for (size_t c = 0; c < request->width; c++)
		left += search->left[c];
	if (left < request->least || search->total - left < request->least)
		return INFINITY;
	return vc_split_entropy(search->walk->codebook, search->left, search->all, request->width) -
	       search->entropy;
}

static double carve_value(struct feature_search *search)
{
	int64_t right_now[2] = {0}, largest[2] = {0};

	for (size_t c = 0; c < search->request->width; c += 2) {
		const int64_t left = search->left[c] + search->left[c + 1];
		const int64_t right = search->all[c] + search->all[c + 1] - left;

		right_now[0] += search->left[c];
		right_now[1] += search->all[c] - search->left[c];
		largest[0] = left > largest[0] ? left : largest[0];
		largest[1] = right > largest[1] ? right : largest[1];
	}
	search->swapped = right_now[1] - largest[1] < right_now[0] - largest[0];
	return (double)(right_now[search->swapped] - largest[search->swapped]);
}

static double value_of(struct feature_search *search)
{
	if (search->request->aim == VC_PURIFY)
		return purify_value(search);
	if (search->request->aim == VC_CARVE)
		return carve_value(search);
	search->swapped = search->all[0] - search->left[0] < search->left[0];
	return (double)(search->swapped ? search->all[0] - search->left[0] : search->left[0]);
}

static bool improves(struct feature_search *search, double value, double bits)
{
	const double score = value + search->request->price * bits;

	if (!(score < search->best.score))
		return false;
	search->best.value = value;
	search->best.score = score;
	search->best.swapped = search->swapped;
	return true;
}

static void clear_left(struct feature_search *search)
{
	memset(search->left, 0, search->request->width * sizeof *search->left);
}

/* Cuts with no rows between them have one value, and the cheapest of them is priced. */
static void try_cuts(struct feature_search *search)
{
	const struct vc_codebook *codebook = search->walk->codebook;
	const struct vc_coded_feature *feature = search->feature;
	const size_t width = search->request->width;
	const double *weights =
	        codebook->guided ? search->here->test_weights + feature->first : NULL;
	const double toll =
	        weights ? 0
	                : search->request->price * vc_cut_bits(codebook, search->here, feature, 0);
	double value = INFINITY, priced = 0;

	clear_left(search);
	for (uint32_t cut = 0; cut < feature->count; cut++) {
		const double weight = weights ? weights[cut] : 1;

		if (vc_add_bin(search->left, search->tallies + cut * width, width))
			value = value_of(search), priced = 0;
		if (value + toll >= search->best.score || weight <= priced)
			continue;
		priced = weight;
		if (improves(search, value, vc_cut_bits(codebook, search->here, feature, cut)))
			search->best.test.cut = cut;
	}
}

/* A set of levels, with its sums in the search's `left`. */
struct priced_subset {
	struct vc_coded_test test;
	struct vc_subset_price price;
	double hopeless; /* a value that even the cheapest subset could not bring under the limit */
};

static void flip(struct feature_search *search, struct priced_subset *subset, size_t level)
{
	const size_t width = search->request->width;
	const bool add = !vc_lists_level(&subset->test, level);

	vc_toggle_level(&subset->test, level);
	vc_reprice_subset(&subset->price, level, add);
	for (size_t c = 0; c < width; c++)
		search->left[c] += (add ? 1 : -1) * (int64_t)search->tallies[level * width + c];
}

static bool try_flip(struct feature_search *search, struct priced_subset *subset, size_t level)
{
	flip(search, subset, level);
	const double value = value_of(search);

	if (value >= subset->hopeless || value >= search->best.score ||
	    !improves(search, value, vc_subset_bits(&subset->price)))
		return false;
	search->best.test = subset->test;
	return true;
}

static size_t order_levels(struct vc_keyed_level *order, const struct feature_search *search)
{
	const size_t width = search->request->width;
	size_t count = 0;

	for (uint32_t level = 0; level < search->feature->count; level++) {
		const int32_t *bin = search->tallies + level * width;
		double total = 0, odd = 0;

		for (size_t c = 0; c < width; c++) {
			total += bin[c];
			odd += c % 2 ? bin[c] : 0;
		}
		if (total != 0)
			order[count++] = (struct vc_keyed_level){
			        search->request->aim == VC_PURIFY    ? bin[search->leader] / total
			        : search->request->aim == VC_REROUTE ? total
			                                             : odd / total,
			        level};
	}
	vc_sort_keyed_levels(order, count);
	return count;
}

static void flip_levels(struct feature_search *search, struct priced_subset subset)
{
	const struct vc_coded_test start = search->best.test;
	bool moved = true;

	clear_left(search);
	for (size_t level = 0; level < search->feature->count; level++)
		if (vc_lists_level(&start, level))
			flip(search, &subset, level);
	for (size_t pass = 0; moved && pass < FLIP_PASSES; pass++) {
		moved = false;
		for (size_t level = 0; level < search->feature->count; level++) {
			if (!vc_is_open(search->here, search->feature, level))
				continue;
			if (try_flip(search, &subset, level))
				moved = true;
			else
				flip(search, &subset, level);
		}
	}
}

/* Single levels, then the prefixes and suffixes of an order. The best is kept even above the limit,
 * since flips may yet make it cheaper. */
static void try_subsets(struct feature_search *search)
{
	struct vc_keyed_level order[VC_CHOICES_MAX];
	const size_t count = order_levels(order, search);
	const struct vc_codebook *codebook = search->walk->codebook;
	const struct priced_subset empty = {
	        search->best.test, vc_empty_subset(codebook, search->here, search->feature),
	        search->best.score -
	                search->request->price *
	                        vc_least_subset_bits(codebook, search->here, search->feature)};
	struct priced_subset subset = empty;

	search->best.score = INFINITY;
	clear_left(search);
	for (size_t i = 0; i < count; i++) {
		try_flip(search, &subset, order[i].level);
		flip(search, &subset, order[i].level);
	}
	for (size_t way = 0; way < 2; way++) {
		subset = empty;
		clear_left(search);
		for (size_t i = 0; i < count; i++)
			try_flip(search, &subset, order[way ? count - 1 - i : i].level);
	}
	if (search->request->thorough && isfinite(search->best.score))
		flip_levels(search, empty);
	search->walk->work += 256 * (size_t)search->feature->count;
}

static size_t insert(struct vc_priced_test *best, size_t count, size_t wanted,
                     const struct vc_priced_test *choice)
{
	size_t at = count < wanted ? count++ : wanted - 1;

	for (; at > 0 && best[at - 1].score > choice->score; at--)
		best[at] = best[at - 1];
	best[at] = *choice;
	return count;
}

static void add_up(struct feature_search *search)
{
	const struct vc_test_request *request = search->request;
	const struct vc_walk *walk = search->walk;

	memset(walk->sums, 0, 2 * request->width * sizeof *walk->sums);
	for (size_t i = 0; i < request->count; i++)
		search->all[walk->channels[i]] += walk->amounts[i];
	for (size_t c = 0; c < request->width; c++) {
		search->total += search->all[c];
		search->leader = search->all[c] > search->all[search->leader] ? c : search->leader;
	}
	if (request->aim == VC_PURIFY)
		search->entropy =
		        vc_split_entropy(walk->codebook, search->left, search->all, request->width);
}

size_t vc_choose_tests(struct vc_priced_test *best, size_t wanted, double limit,
                       struct vc_walk *walk, const struct vc_path_node *here,
                       const struct vc_test_request *request)
{
	const struct vc_codebook *codebook = walk->codebook;
	const size_t width = request->width;
	struct feature_search search = {walk, here, request, .all = walk->sums,
	                                .left = walk->sums + width};
	size_t count = 0;

	add_up(&search);
	for (size_t f = 0; f < codebook->feature_count;) {
		const size_t base = codebook->features[f].first;
		const size_t end = vc_walk_tally(walk, request->rows, request->count, width, f);

		for (; f < end; f++) {
			search.feature = &codebook->features[f];
			search.tallies = walk->tallies + (search.feature->first - base) * width;
			search.best = (struct vc_priced_test){.test.feature = (uint32_t)f,
			                                      .score = limit};
			(search.feature->ordered ? try_cuts : try_subsets)(&search);
			if (search.best.score < limit)
				count = insert(best, count, wanted, &search.best);
			if (count == wanted)
				limit = best[wanted - 1].score;
		}
	}
	return count;
}
