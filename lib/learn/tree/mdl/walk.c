#include "learn/tree/mdl/walk.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_TALLIES = 1 << 13 };

/* Each class may have two channels, and one more counts rows. */
static size_t widest(const struct vc_book *book)
{
	return 2 * book->classes + 1;
}

int vc_walk_open(struct vc_walk *walk, const struct vc_book *book, bool pilot_only,
                 struct vc_err *err)
{
	const size_t skipped = pilot_only ? book->counted : 0, n = book->data->n - skipped;
	const size_t one_feature = vc_min_size(book->bin_count, VC_CHOICES_MAX + 1) * widest(book);
	const size_t block = vc_min_size(BLOCK_TALLIES, book->bin_count * widest(book));
	uint32_t *rows;

	*walk = (struct vc_walk){.book = book};
	VC_TAKE(&walk->arena, rows, n);
	VC_TAKE(&walk->arena, walk->channels, n);
	VC_TAKE(&walk->arena, walk->amounts, n);
	VC_TAKE(&walk->arena, walk->spare, n);
	VC_TAKE(&walk->arena, walk->tallies, vc_max_size(block, one_feature));
	VC_TAKE(&walk->arena, walk->channel_of, book->classes);
	VC_TAKE(&walk->arena, walk->label_of, book->classes);
	VC_TAKE(&walk->arena, walk->sums, 3 * widest(book));
	VC_TAKE(&walk->arena, walk->gains, book->guided ? book->bin_count : 0);
	if (walk->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < n; i++)
		rows[i] = (uint32_t)(skipped + i);
	walk->sites[0] =
	        (struct vc_site){.rows = rows, .counted = book->counted - skipped, .count = n};
	return 0;
}

static bool make_room(struct vc_walk *walk, struct vc_site *site)
{
	if (!site->divided)
		VC_TAKE(&walk->arena, site->divided, walk->sites[0].count);
	return !walk->arena.failed;
}

bool vc_walk_divide(struct vc_walk *walk, struct vc_site *site, const struct vc_coded_test *test)
{
	const struct vc_book *book = walk->book;
	const size_t stride = book->feature_count, ends[] = {site->counted, site->count};
	const uint16_t *bins = book->bins + test->feature;
	const bool ordered = book->features[test->feature].ordered;
	const uint32_t *rows = site->rows, cut = test->cut;
	size_t left = 0, i = 0;

	if (!make_room(walk, site))
		return false;
	uint32_t *divided = site->divided, *spare = walk->spare;

	for (size_t part = 0; part < 2; part++) {
		site->left_counted = left;
		for (; i < ends[part]; i++) {
			const uint32_t row = rows[i], bin = bins[row * stride];

			divided[left] = spare[i - left] = row;
			left += ordered ? bin <= cut : vc_lists_level(test, bin);
		}
	}
	memcpy(divided + left, spare, (site->count - left) * sizeof *spare);
	site->left_count = left;
	site->test = *test;
	walk->work += 2 * site->count;
	return true;
}

struct vc_site *vc_walk_child(struct vc_site *site, bool left)
{
	struct vc_site *child = site + 1;

	child->depth = site->depth + 1;
	child->is_left = left;
	child->rows = site->divided + (left ? 0 : site->left_count);
	child->counted = left ? site->left_counted : site->counted - site->left_counted;
	child->count = left ? site->left_count : site->count - site->left_count;
	child->knows_labels = child->knows_tests = false;
	return child;
}

size_t vc_walk_channels(struct vc_walk *walk, const uint32_t *rows, size_t count)
{
	const struct vc_book *book = walk->book;
	uint32_t *channel_of = walk->channel_of, width = 0;

	memset(channel_of, 0, book->classes * sizeof *channel_of);
	for (size_t i = 0; i < count; i++)
		channel_of[book->labels[rows[i]]] = 1;
	for (uint32_t label = 0; label < book->classes; label++)
		if (channel_of[label]) {
			walk->label_of[width] = label;
			channel_of[label] = width++;
		}
	for (size_t i = 0; i < count; i++)
		walk->channels[i] = channel_of[book->labels[rows[i]]];
	return width;
}

size_t vc_walk_tally(struct vc_walk *walk, const uint32_t *rows, size_t count, size_t width,
                     size_t from)
{
	enum { BLOCK_FEATURES = 64 };
	const struct vc_book *book = walk->book;
	const size_t most = vc_min_size(BLOCK_FEATURES, book->feature_count - from);
	size_t starts[BLOCK_FEATURES], features = 0, size = 0;

	for (; features < most; features++) {
		const size_t more = (book->features[from + features].count + 1) * width;

		if (features > 0 && size + more > BLOCK_TALLIES)
			break;
		starts[features] = size;
		size += more;
	}
	memset(walk->tallies, 0, size * sizeof *walk->tallies);
	for (size_t i = 0; i < count; i++) {
		const uint16_t *bins = book->bins + rows[i] * book->feature_count + from;
		int32_t *tallies = walk->tallies + walk->channels[i];
		const int32_t amount = walk->amounts[i];

		for (size_t f = 0; f < features; f++)
			tallies[starts[f] + bins[f] * width] += amount;
	}
	walk->work += count * (features + 2) + 4 * size;
	return from + features;
}

static double x_log_x(const struct vc_book *book, int64_t amount)
{
	return (size_t)amount <= book->data->n ? book->x_log_x[amount]
	                                       : (double)amount * log2((double)amount);
}

double vc_split_entropy(const struct vc_book *book, const int64_t *left, const int64_t *all,
                        size_t width)
{
	int64_t left_total = 0, total = 0;
	double parts = 0;

	for (size_t c = 0; c < width; c++) {
		left_total += left[c];
		total += all[c];
		parts += x_log_x(book, left[c]) + x_log_x(book, all[c] - left[c]);
	}
	return x_log_x(book, left_total) + x_log_x(book, total - left_total) - parts;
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
