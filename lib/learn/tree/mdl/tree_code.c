/* The two tree codes. There are d input columns and c classes.
 *
 * The plain code spreads its weight evenly. Let a column have L distinct values or levels in the
 * pilot, where a blank text cell is a level. A threshold is one of these values and costs log2(d L)
 * bits. A set of q levels that go left costs log2(d q (q+1) C(L,q)). A label costs log2 c, and the
 * shape of k splits log2 Cat(k).
 *
 * The guided code bets on what the pilot's rows at the node suggest, and keeps part of its weight
 * back for when they mislead. Its constants decide only how good the bets are: any values give a
 * valid code, so long as they never change with the data. A tree's weight is the product of these:
 *
 * Tests. A numeric column offers its pilot values but the largest, thinned evenly to at most 255.
 * If the pilot has blanks there, it offers the largest too, and counts as a second column in which
 * they go left. A text column offers one option, which its subsets share. Options that the tests
 * above rule out are closed and get nothing. The open columns have equal shares, in which the i-th
 * threshold weighs COARSENESS to the power of the times that 2 divides i. Below the root this is
 * averaged with the parent's weights of the open options, scaled to sum to 1. The share TILTED is
 * then moved in proportion to weight x 2^(2g / sqrt(G + 4)), where g is the option's gain in
 * entropy on the node's pilot rows, in bits, and G the largest. For text, g is that of the best
 * prefix of the levels, less LEVEL_TOLL a level.
 *
 * Subsets. A quarter of the option's weight is spread as in the plain code, over the open levels.
 * The rest goes to four laws that send each level left by itself, with log odds 1.7z - 3/(m+1),
 * kept within 5. The level has m pilot rows at the node, and z is their lead, in standard
 * deviations, over a bar for the share of one class. The class is one of the two largest, and the
 * bar is its share p or (1+p)/2.
 *
 * Labels. A class's share p counts the node's pilot rows and two more that are divided like the
 * parent's. With M such rows and P the largest share, a label weighs in proportion to
 * p exp(-M (P-p)^2 / (2 (P+p))), and ANY_LABEL is spread evenly. Of two sibling leaves, the right
 * cannot have the label of the left.
 *
 * Shape. The splits below a node are shared between its sides by a beta-binomial law of
 * SHAPE_PARTS, divided as the entropy of the pilot's rows is.
 *
 * Columns. The weights depend on which u of the d columns are in use. All of them weigh 15/16, and
 * any other set 1 / (16 d C(d,u)).
 *
 * A node's `open` and `test_weights` have an entry for each bin. The weight in a text feature's
 * last bin is that of all its subsets together. */
#include "learn/tree/mdl/tree_code.h"
#include "theory/growth.h"
#include <math.h>
#include <string.h>

/* Tests. */
static const double COARSENESS = 1.5; /* a cut's weight over that of the next finer cuts */
static const double INHERITED = 0.5;  /* the share that is spread as in the parent */
static const double TILTED = 0.75;    /* the share that follows the pilot's gains */
static const double BOLDNESS = 2;     /* a gain of g bits is trusted to about sqrt(g) / this */

/* Subsets of levels. */
static const double LEVEL_TOLL = 0.5; /* bits of gain that each level would bring on noise */
static const double LEANING = 0.75;   /* the share that follows the levels' leanings */
static const double LEAN_SLOPE = 1.7; /* log odds for a lead of one standard deviation */
static const double RELUCTANCE = 3;   /* log odds against listing a level of no pilot rows */
static const double SUREST = 5;       /* the largest log odds */

/* Labels, shapes and columns. */
static const double BORROWED_ROWS = 2;       /* what the parent's class shares count as */
static const double ANY_LABEL = 1.0 / 32;    /* the share that is spread evenly */
static const double SHAPE_PARTS = 16;        /* how firmly splits are expected where disorder is */
static const double ROW_DISORDER = 0.1;      /* bits that even a row of a pure node has */
static const double ALL_COLUMNS = 15.0 / 16; /* the weight of using every column */

static void weigh_labels(struct vc_path_node *here, size_t classes, double rows)
{
	double top = 0, total = 0;

	for (size_t label = 0; label < classes; label++)
		top = fmax(top, here->shares[label]);
	for (size_t label = 0; label < classes; label++) {
		const double share = here->shares[label], lead = top - share;

		total += here->label_weights[label] =
		        share / top * exp(-rows * lead * lead / (2 * (top + share)));
	}
	for (size_t label = 0; label < classes; label++)
		here->label_weights[label] = here->label_weights[label] / total * (1 - ANY_LABEL) +
		                             ANY_LABEL / (double)classes;
}

static bool learn_labels(struct vc_walk *walk, struct vc_path_node *here)
{
	const struct vc_codebook *codebook = walk->codebook;
	const double rows = (double)(here->count - here->counted) + BORROWED_ROWS;

	if (here->knows_labels)
		return true;
	if (!here->shares) {
		VC_TAKE(&walk->arena, here->shares, codebook->classes);
		VC_TAKE(&walk->arena, here->label_weights, codebook->classes);
	}
	if (walk->arena.failed || (here->depth > 0 && !learn_labels(walk, here - 1)))
		return false;
	memset(here->shares, 0, codebook->classes * sizeof *here->shares);
	for (size_t i = here->counted; i < here->count; i++)
		here->shares[codebook->labels[here->rows[i]]]++;
	for (size_t label = 0; label < codebook->classes; label++) {
		const double above =
		        here->depth ? here[-1].shares[label] : 1 / (double)codebook->classes;

		here->shares[label] = (here->shares[label] + BORROWED_ROWS * above) / rows;
	}
	weigh_labels(here, codebook->classes, rows);
	walk->work += 16 * codebook->classes;
	return here->knows_labels = true;
}

double vc_label_bits(struct vc_walk *walk, struct vc_path_node *here, uint32_t label,
                     uint32_t barred)
{
	if (!walk->codebook->guided)
		return log2((double)walk->codebook->classes);
	if (label == barred || !learn_labels(walk, here))
		return INFINITY;
	const double rest = barred == VC_NONE ? 1 : 1 - here->label_weights[barred];

	return log2(rest / here->label_weights[label]);
}

/* A cut is open while it can still part rows, and a level while it can still arrive. */
static void mark_open(const struct vc_codebook *codebook, struct vc_path_node *here)
{
	if (here->depth == 0) {
		memset(here->open, true, codebook->bin_count);
		return;
	}
	const struct vc_coded_test *test = &here[-1].test;
	const struct vc_coded_feature *feature = &codebook->features[test->feature];

	memcpy(here->open, here[-1].open, codebook->bin_count);
	for (size_t bin = 0; bin < feature->count; bin++)
		if (!feature->ordered ? vc_lists_level(test, bin) != here->is_left
		    : here->is_left   ? bin >= test->cut
		                      : bin <= test->cut)
			here->open[feature->first + bin] = false;
}

/* Give one feature's open tests a weight of 1 in all, or return false if it has none. */
static bool spread_feature(double *weights, const bool *open,
                           const struct vc_coded_feature *feature, const double *by_level)
{
	double total = 0;

	for (unsigned bin = 0; bin < feature->count; bin++)
		total += weights[bin] = open[bin] ? by_level[__builtin_ctz(bin + 1)] : 0;
	const double scale = feature->ordered && total > 0 ? 1 / total : 0;

	for (size_t bin = 0; bin < feature->count; bin++)
		weights[bin] *= scale;
	weights[feature->count] = !feature->ordered && total > 0;
	return total > 0;
}

/* The weights before the node's own pilot rows are read. */
static void spread_weights(const struct vc_codebook *codebook, struct vc_path_node *here)
{
	const double *above = here->depth ? here[-1].test_weights : NULL;
	double *weights = here->test_weights, by_level[16] = {1}, features = 0, left_open = 0;

	for (size_t level = 1; level < VC_COUNT(by_level); level++)
		by_level[level] = by_level[level - 1] * COARSENESS;
	for (size_t f = 0; f < codebook->feature_count; f++) {
		const struct vc_coded_feature *feature = &codebook->features[f];

		features += spread_feature(weights + feature->first, here->open + feature->first,
		                           feature, by_level);
	}
	for (size_t bin = 0; above && bin < codebook->bin_count; bin++)
		left_open += weights[bin] > 0 ? above[bin] : 0;
	const double inherited = left_open > 0 ? INHERITED / left_open : 0;
	const double own = (left_open > 0 ? 1 - INHERITED : 1) / fmax(features, 1);

	for (size_t bin = 0; bin < codebook->bin_count; bin++)
		if (weights[bin] > 0)
			weights[bin] = own * weights[bin] + (above ? inherited * above[bin] : 0);
}

/* The pilot's rows at a node, while their tallies are read. */
struct pilot_tally {
	struct vc_walk *walk;
	struct vc_path_node *here;
	size_t width, leaders[2]; /* the channels of the two largest classes */
	int64_t *all, *left;
	double entropy;
};

static void gain_by_cuts(const struct pilot_tally *pilot, const struct vc_coded_feature *feature,
                         const int32_t *tallies)
{
	double *gains = pilot->walk->gains + feature->first, gain = 0;

	for (size_t bin = 0; bin < feature->count; bin++) {
		if (vc_add_bin(pilot->left, tallies + bin * pilot->width, pilot->width))
			gain = pilot->entropy - vc_split_entropy(pilot->walk->codebook, pilot->left,
			                                         pilot->all, pilot->width);
		gains[bin] = gain;
	}
}

/* How a level leans, if the left is for levels whose share of a class is above
 * `bar`. A level that the pilot hardly knows is seldom worth listing. */
static struct vc_leaning lean(double hits, double rows, double share, double bar)
{
	const double lead = (hits + share - (rows + 1) * bar) / sqrt((rows + 1) * bar * (1 - bar));

	const double odds =
	        fmax(-SUREST, fmin(LEAN_SLOPE * lead - RELUCTANCE / (rows + 1), SUREST));

	return (struct vc_leaning){odds, -log(1 + exp(odds))};
}

/* The gain of the best prefix, less what the freedom to order the levels would gain on noise. */
static void gain_by_levels(const struct pilot_tally *pilot, const struct vc_coded_feature *feature,
                           const int32_t *tallies)
{
	const size_t width = pilot->width;
	const struct vc_leaning unseen = lean(0, 0, 0.5, 0.5);
	struct vc_keyed_level order[VC_CHOICES_MAX];
	size_t seen = 0;
	double best = 0;

	for (uint32_t level = 0; level < feature->count; level++) {
		const int32_t *bin = tallies + level * width;
		struct vc_leaning *leanings =
		        pilot->here->leanings + (feature->first_level + level) * VC_LEANINGS;
		double rows = 0;

		for (size_t c = 0; c < width; c++)
			rows += bin[c];
		for (size_t way = 0; way < VC_LEANINGS; way++) {
			const size_t c = pilot->leaders[way % 2];
			const double share =
			        fmin(pilot->here->shares[pilot->walk->label_of[c]], 0.99);

			leanings[way] = rows > 0 ? lean(bin[c], rows, share,
			                                way < 2 ? share : (1 + share) / 2)
			                         : unseen;
		}
		if (rows > 0)
			order[seen++] =
			        (struct vc_keyed_level){bin[pilot->leaders[0]] / rows, level};
	}
	vc_sort_keyed_levels(order, seen);
	for (size_t i = 0; i < seen; i++) {
		vc_add_bin(pilot->left, tallies + order[i].level * width, width);
		best = fmax(best,
		            pilot->entropy - vc_split_entropy(pilot->walk->codebook, pilot->left,
		                                              pilot->all, width));
	}
	pilot->walk->gains[feature->first + feature->count] = best - LEVEL_TOLL * (double)seen;
	pilot->walk->work += 64 * (size_t)feature->count;
}

static void find_leaders(struct pilot_tally *pilot)
{
	const int64_t *all = pilot->all;
	size_t *leaders = pilot->leaders;

	leaders[0] = all[1] > all[0];
	leaders[1] = !leaders[0];
	for (size_t c = 2; c < pilot->width; c++)
		if (all[c] > all[leaders[0]])
			leaders[1] = leaders[0], leaders[0] = c;
		else if (all[c] > all[leaders[1]])
			leaders[1] = c;
}

/* Fill the walk's gains and the node's leanings. False if the pilot has nothing to say. */
static bool tally_pilot(struct vc_walk *walk, struct vc_path_node *here)
{
	const struct vc_codebook *codebook = walk->codebook;
	const uint32_t *rows = here->rows + here->counted;
	const size_t count = here->count - here->counted;
	const size_t width = vc_walk_channels(walk, rows, count);
	struct pilot_tally pilot = {walk, here, width, .all = walk->sums,
	                            .left = walk->sums + width};

	if (width < 2) {
		const struct vc_leaning unseen = lean(0, 0, 0.5, 0.5);

		for (size_t i = 0; i < codebook->level_count * VC_LEANINGS; i++)
			here->leanings[i] = unseen;
		return false;
	}
	memset(walk->sums, 0, 2 * width * sizeof *walk->sums);
	for (size_t i = 0; i < count; i++)
		pilot.all[walk->channels[i]] += walk->amounts[i] = 1;
	find_leaders(&pilot);
	pilot.entropy = vc_split_entropy(codebook, pilot.left, pilot.all, width);
	for (size_t f = 0; f < codebook->feature_count;) {
		const size_t base = codebook->features[f].first;

		for (const size_t end = vc_walk_tally(walk, rows, count, width, f); f < end; f++) {
			const struct vc_coded_feature *feature = &codebook->features[f];

			memset(pilot.left, 0, width * sizeof *pilot.left);
			(feature->ordered ? gain_by_cuts : gain_by_levels)(
			        &pilot, feature, walk->tallies + (feature->first - base) * width);
		}
	}
	return true;
}

/* Overwrites the gains. */
static void tilt_weights(double *weights, double *gains, size_t count)
{
	double top = 0, total = 0, previous = NAN, factor = 0;

	for (size_t bin = 0; bin < count; bin++)
		top = weights[bin] > 0 && gains[bin] > top ? gains[bin] : top;
	const double trust = BOLDNESS / sqrt(top + BOLDNESS * BOLDNESS);

	for (size_t bin = 0; bin < count; bin++) {
		if (weights[bin] > 0 && gains[bin] != previous) {
			previous = gains[bin];
			factor = exp2(trust * (previous - top));
		}
		gains[bin] = weights[bin] > 0 ? factor : 0;
		total += weights[bin] * gains[bin];
	}
	if (total < 1e-100)
		return;
	const double scale = TILTED / total;

	for (size_t bin = 0; bin < count; bin++)
		weights[bin] *= 1 - TILTED + scale * gains[bin];
}

bool vc_code_prepare(struct vc_walk *walk, struct vc_path_node *here)
{
	const struct vc_codebook *codebook = walk->codebook;

	if (!codebook->guided || here->knows_tests)
		return true;
	if (!here->open) {
		VC_TAKE(&walk->arena, here->open, codebook->bin_count);
		VC_TAKE(&walk->arena, here->test_weights, codebook->bin_count);
		VC_TAKE(&walk->arena, here->leanings, codebook->level_count * VC_LEANINGS);
	}
	if (walk->arena.failed || !learn_labels(walk, here) ||
	    (here->depth > 0 && !vc_code_prepare(walk, here - 1)))
		return false;
	mark_open(codebook, here);
	spread_weights(codebook, here);
	if (tally_pilot(walk, here))
		tilt_weights(here->test_weights, walk->gains, codebook->bin_count);
	walk->work += 16 * codebook->bin_count;
	return here->knows_tests = true;
}

double vc_cut_bits(const struct vc_codebook *codebook, const struct vc_path_node *here,
                   const struct vc_coded_feature *feature, size_t cut)
{
	return codebook->guided ? -log2(here->test_weights[feature->first + cut])
	                        : log2((double)codebook->data->all_count * feature->distinct);
}

struct vc_subset_price vc_empty_subset(const struct vc_codebook *codebook,
                                       const struct vc_path_node *here,
                                       const struct vc_coded_feature *feature)
{
	struct vc_subset_price price = {codebook, here, feature, .open = feature->distinct};

	if (!codebook->guided)
		return price;
	price.open = 0;
	for (size_t level = 0; level < feature->count; level++) {
		const struct vc_leaning *leanings =
		        here->leanings + (feature->first_level + level) * VC_LEANINGS;

		if (!vc_is_open(here, feature, level))
			continue;
		price.open++;
		for (size_t way = 0; way < VC_LEANINGS; way++)
			price.log_weights[way] += leanings[way].stay;
	}
	return price;
}

void vc_reprice_subset(struct vc_subset_price *price, size_t level, bool add)
{
	const size_t at = (price->feature->first_level + level) * VC_LEANINGS;

	price->size = add ? price->size + 1 : price->size - 1;
	for (size_t way = 0; price->codebook->guided && way < VC_LEANINGS; way++)
		price->log_weights[way] +=
		        (add ? 1.0 : -1.0) * price->here->leanings[at + way].odds;
}

double vc_least_subset_bits(const struct vc_codebook *codebook, const struct vc_path_node *here,
                            const struct vc_coded_feature *feature)
{
	return codebook->guided ? -log2(here->test_weights[feature->first + feature->count])
	                        : log2((double)codebook->data->all_count);
}

double vc_subset_bits(const struct vc_subset_price *price)
{
	const double naming = vc_least_subset_bits(price->codebook, price->here, price->feature);
	const double size = (double)price->size;

	if (price->size == 0)
		return INFINITY;
	const double *log_factorial = price->codebook->log_factorial;
	const double even = log_factorial[price->size] + log_factorial[price->open - price->size] -
	                    log_factorial[price->open] - log(size * (size + 1));
	double top = even;

	if (!price->codebook->guided)
		return naming - even / log(2);
	for (size_t way = 0; way < VC_LEANINGS; way++)
		top = fmax(top, price->log_weights[way]);
	double weight = (1 - LEANING) * exp(even - top);

	for (size_t way = 0; way < VC_LEANINGS; way++)
		weight += LEANING / VC_LEANINGS * exp(price->log_weights[way] - top);
	return naming - log2(weight) - top / log(2);
}

double vc_test_bits(const struct vc_codebook *codebook, const struct vc_path_node *here,
                    const struct vc_coded_test *test)
{
	const struct vc_coded_feature *feature = &codebook->features[test->feature];

	if (feature->ordered)
		return vc_cut_bits(codebook, here, feature, test->cut);
	struct vc_subset_price price = vc_empty_subset(codebook, here, feature);

	for (size_t level = 0; level < feature->count; level++)
		if (vc_lists_level(test, level)) {
			if (!vc_is_open(here, feature, level))
				return INFINITY;
			vc_reprice_subset(&price, level, true);
		}
	return vc_subset_bits(&price);
}

/* The rows times their entropy in bits, and a little more, so that it is never 0. */
static double disorder(struct vc_walk *walk, const uint32_t *rows, size_t count)
{
	const struct vc_codebook *codebook = walk->codebook;
	double bits = codebook->x_log_x[count];

	memset(walk->sums, 0, codebook->classes * sizeof *walk->sums);
	for (size_t i = 0; i < count; i++)
		walk->sums[codebook->labels[rows[i]]]++;
	for (size_t label = 0; label < codebook->classes; label++)
		bits -= codebook->x_log_x[walk->sums[label]];
	return bits + ROW_DISORDER * (double)count + 1;
}

unsigned vc_left_parts(struct vc_walk *walk, const struct vc_path_node *here)
{
	if (!walk->codebook->guided)
		return 0;
	const size_t right_start = here->left_count + here->counted - here->left_counted;
	const double left = disorder(walk, here->divided + here->left_counted,
	                             here->left_count - here->left_counted);
	const double right = disorder(walk, here->divided + right_start, here->count - right_start);

	return 1 + (unsigned)((SHAPE_PARTS - 1) * left / (left + right));
}

/* A beta-binomial law. */
double vc_share_bits(const struct vc_codebook *codebook, unsigned left_parts, size_t left,
                     size_t right)
{
	const double a = left_parts, b = SHAPE_PARTS - a, i = (double)left, j = (double)right;

	if (!codebook->guided || left + right == 0)
		return 0;
	return (vc_log_choose(i + j + a + b - 1, i + j) - vc_log_choose(i + a - 1, i) -
	        vc_log_choose(j + b - 1, j)) /
	       log(2);
}

/* Each set of columns in use makes another guided code, so the set is paid for. */
double vc_frame_bits(const struct vc_codebook *codebook, size_t k)
{
	const double all = (double)codebook->data->all_count, used = (double)codebook->data->d;
	if (!codebook->guided)
		return vc_log_catalan(k) / log(2);
	if (used == all)
		return -log2(ALL_COLUMNS);
	return log2(all / (1 - ALL_COLUMNS)) + vc_log_choose(all, used) / log(2);
}
