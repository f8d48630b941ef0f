#include "learn/tree/mdl/walk.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_TALLIES = 1 << 13 };

/* Each class may have two channels, and one more counts rows. */
static size_t widest(const struct vc_codebook *codebook)
{
	return 2 * codebook->classes + 1;
}

int vc_walk_open(struct vc_walk *walk, const struct vc_codebook *codebook, bool pilot_only,
                 struct vc_err *err)
{
	const size_t skipped = pilot_only ? codebook->counted : 0, n = codebook->data->n - skipped;
	const size_t one_feature =
	        vc_min_size(codebook->bin_count, VC_CHOICES_MAX + 1) * widest(codebook);
	const size_t block = vc_min_size(BLOCK_TALLIES, codebook->bin_count * widest(codebook));
	uint32_t *rows;

	*walk = (struct vc_walk){.codebook = codebook};
	VC_TAKE(&walk->arena, rows, n);
	VC_TAKE(&walk->arena, walk->channels, n);
	VC_TAKE(&walk->arena, walk->amounts, n);
	VC_TAKE(&walk->arena, walk->spare, n);
	VC_TAKE(&walk->arena, walk->tallies, vc_max_size(block, one_feature));
	VC_TAKE(&walk->arena, walk->channel_of, codebook->classes);
	VC_TAKE(&walk->arena, walk->label_of, codebook->classes);
	VC_TAKE(&walk->arena, walk->sums, 3 * widest(codebook));
	VC_TAKE(&walk->arena, walk->gains, codebook->guided ? codebook->bin_count : 0);
	if (walk->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < n; i++)
		rows[i] = (uint32_t)(skipped + i);
	walk->path[0] = (struct vc_path_node){
	        .rows = rows, .counted = codebook->counted - skipped, .count = n};
	return 0;
}

static bool make_room(struct vc_walk *walk, struct vc_path_node *here)
{
	if (!here->divided)
		VC_TAKE(&walk->arena, here->divided, walk->path[0].count);
	return !walk->arena.failed;
}

bool vc_blanks_go_left(const struct vc_codebook *codebook, const struct vc_path_node *here,
                       const struct vc_coded_test *test)
{
	const struct vc_coded_feature *feature = &codebook->features[test->feature];
	size_t left = 0;

	if (feature->usual_bin == VC_NONE)
		return feature->missing_left;
	for (size_t i = here->counted; i < here->count; i++)
		left += vc_sends_left(codebook, test, here->rows[i]);
	if (2 * left == here->count - here->counted)
		return vc_bin_goes_left(feature, test, feature->usual_bin);
	return 2 * left > here->count - here->counted;
}

bool vc_walk_divide(struct vc_walk *walk, struct vc_path_node *here,
                    const struct vc_coded_test *test)
{
	const struct vc_codebook *codebook = walk->codebook;
	const size_t stride = codebook->feature_count, ends[] = {here->counted, here->count};
	const uint16_t *bins = codebook->bins + test->feature;
	const bool ordered = codebook->features[test->feature].ordered;
	const bool *blanks = codebook->features[test->feature].blanks;
	const bool blanks_left = blanks && vc_blanks_go_left(codebook, here, test);
	const uint32_t *rows = here->rows, cut = test->cut;
	size_t left = 0, i = 0;

	if (!make_room(walk, here))
		return false;
	uint32_t *divided = here->divided, *spare = walk->spare;

	for (size_t part = 0; part < 2; part++) {
		here->left_counted = left;
		for (; i < ends[part]; i++) {
			const uint32_t row = rows[i], bin = bins[row * stride];

			divided[left] = spare[i - left] = row;
			if (blanks && blanks[row])
				left += blanks_left;
			else
				left += ordered ? bin <= cut : vc_lists_level(test, bin);
		}
	}
	memcpy(divided + left, spare, (here->count - left) * sizeof *spare);
	here->left_count = left;
	here->test = *test;
	walk->work += 2 * here->count;
	return true;
}

struct vc_path_node *vc_walk_child(struct vc_path_node *here, bool left)
{
	struct vc_path_node *child = here + 1;

	child->depth = here->depth + 1;
	child->is_left = left;
	child->rows = here->divided + (left ? 0 : here->left_count);
	child->counted = left ? here->left_counted : here->counted - here->left_counted;
	child->count = left ? here->left_count : here->count - here->left_count;
	child->knows_labels = child->knows_tests = false;
	return child;
}

size_t vc_walk_channels(struct vc_walk *walk, const uint32_t *rows, size_t count)
{
	const struct vc_codebook *codebook = walk->codebook;
	uint32_t *channel_of = walk->channel_of, width = 0;

	memset(channel_of, 0, codebook->classes * sizeof *channel_of);
	for (size_t i = 0; i < count; i++)
		channel_of[codebook->labels[rows[i]]] = 1;
	for (uint32_t label = 0; label < codebook->classes; label++)
		if (channel_of[label]) {
			walk->label_of[width] = label;
			channel_of[label] = width++;
		}
	for (size_t i = 0; i < count; i++)
		walk->channels[i] = channel_of[codebook->labels[rows[i]]];
	return width;
}

size_t vc_walk_tally(struct vc_walk *walk, const uint32_t *rows, size_t count, size_t width,
                     size_t from)
{
	enum { BLOCK_FEATURES = 64 };
	const struct vc_codebook *codebook = walk->codebook;
	const size_t most = vc_min_size(BLOCK_FEATURES, codebook->feature_count - from);
	size_t starts[BLOCK_FEATURES], features = 0, size = 0;

	for (; features < most; features++) {
		const size_t more = (codebook->features[from + features].count + 1) * width;

		if (features > 0 && size + more > BLOCK_TALLIES)
			break;
		starts[features] = size;
		size += more;
	}
	memset(walk->tallies, 0, size * sizeof *walk->tallies);
	for (size_t i = 0; i < count; i++) {
		const uint16_t *bins = codebook->bins + rows[i] * codebook->feature_count + from;
		int32_t *tallies = walk->tallies + walk->channels[i];
		const int32_t amount = walk->amounts[i];

		for (size_t f = 0; f < features; f++)
			tallies[starts[f] + bins[f] * width] += amount;
	}
	walk->work += count * (features + 2) + 4 * size;
	return from + features;
}

static double x_log_x(const struct vc_codebook *codebook, int64_t amount)
{
	return (size_t)amount <= codebook->data->n ? codebook->x_log_x[amount]
	                                           : (double)amount * log2((double)amount);
}

double vc_split_entropy(const struct vc_codebook *codebook, const int64_t *left, const int64_t *all,
                        size_t width)
{
	int64_t left_total = 0, total = 0;
	double parts = 0;

	for (size_t c = 0; c < width; c++) {
		left_total += left[c];
		total += all[c];
		parts += x_log_x(codebook, left[c]) + x_log_x(codebook, all[c] - left[c]);
	}
	return x_log_x(codebook, left_total) + x_log_x(codebook, total - left_total) - parts;
}

static int compare_keyed_levels(const void *a, const void *b)
{
	const struct vc_keyed_level *x = a, *y = b;

	if (x->key != y->key)
		return x->key < y->key ? -1 : 1;
	return x->level < y->level ? -1 : x->level > y->level;
}

void vc_sort_keyed_levels(struct vc_keyed_level *levels, size_t count)
{
	qsort(levels, count, sizeof *levels, compare_keyed_levels);
}
