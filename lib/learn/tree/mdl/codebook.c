#include "learn/tree/mdl/codebook.h"
#include "base/sort.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A column has fewer cuts on offer in the guided code or a long table, and fewer still in a very
 * wide one. */
enum { FEW_CUTS = 255, CUTS_MIN = 7, CUTS_IN_ALL = 1 << 19, LONG_TABLE = 1 << 16 };
enum { BLOCK_CELLS = 1 << 16 };

struct builder {
	struct vc_book *book;
	uint32_t *origin; /* each row's number in the data */
	double *values;   /* room for the pilot's cells */
	uint32_t *codes;  /* the same */
	uint16_t *
	        *level_bins; /* for each text feature, the bin of each level and then of missing */
	size_t block;        /* rows that one task bins */
};

static struct vc_coded_feature *add_feature(struct vc_book *book, size_t input, size_t distinct,
                                            size_t most)
{
	struct vc_coded_feature *feature = &book->features[book->feature_count++];

	*feature = (struct vc_coded_feature){.input = (uint32_t)input,
	                                     .ordered = vc_is_ordered(&book->data->x[input]),
	                                     .count = (uint32_t)vc_min_size(distinct, most),
	                                     .distinct = (uint32_t)distinct,
	                                     .first = book->bin_count,
	                                     .first_level = book->level_count};
	book->bin_count += feature->count + 1;
	book->level_count += feature->ordered ? 0 : feature->count;
	return feature;
}

static void add_cuts(struct builder *builder, size_t input, size_t distinct, bool missing_left)
{
	struct vc_book *book = builder->book;
	const size_t share = vc_max_size(CUTS_IN_ALL / book->data->d, CUTS_MIN);
	const size_t most = vc_min_size(
	        share, book->guided || book->data->n > LONG_TABLE ? FEW_CUTS : VC_CHOICES_MAX);
	struct vc_coded_feature *feature = add_feature(book, input, distinct, most);

	feature->missing_left = missing_left;
	VC_TAKE(&book->arena, feature->cuts, feature->count);
	for (size_t t = 0; feature->cuts && t < feature->count; t++)
		feature->cuts[t] = builder->values[(t + 1) * distinct / feature->count - 1];
}

static void add_ordered(struct builder *builder, size_t input)
{
	const struct vc_book *book = builder->book;
	double *values = builder->values;
	size_t present = 0, distinct = 0;

	for (size_t row = book->counted; row < book->data->n; row++) {
		values[present] = book->data->x[input].values[builder->origin[row]] + 0.0;
		present += isnan(values[present]) ? 0 : 1;
	}
	qsort(values, present, sizeof *values, vc_compare_doubles);
	for (size_t i = 0; i < present; i++)
		if (i == 0 || values[i] != values[distinct - 1])
			values[distinct++] = values[i];
	const bool holed = present < book->data->n - book->counted;

	/* A cut at the pilot's largest value splits off little but missing cells. */
	const size_t useful = book->guided && !holed ? distinct - 1 : distinct;

	if (useful > 0)
		add_cuts(builder, input, useful, false);
	if (book->guided && holed && distinct > 1)
		add_cuts(builder, input, distinct - 1, true);
}

/* Keep one of each level that the sorted `codes` hold at least `least` times, at the front if
 * `write` is set. Returns how many there are. */
static size_t common_levels(uint32_t *codes, size_t count, size_t least, bool write)
{
	size_t kept = 0;

	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && codes[end] == codes[start])
			end++;
		if (end - start >= least && write)
			codes[kept] = codes[start];
		kept += end - start >= least;
	}
	return kept;
}

static void add_text(struct builder *builder, size_t input)
{
	struct vc_book *book = builder->book;
	const struct vc_column *column = &book->data->x[input];
	const size_t size = book->data->n - book->counted, all = column->levels->count;
	uint32_t *codes = builder->codes;
	size_t least = 1;

	for (size_t i = 0; i < size; i++)
		codes[i] = column->codes[builder->origin[book->counted + i]];
	qsort(codes, size, sizeof *codes, vc_compare_u32);
	const size_t distinct = common_levels(codes, size, 1, false);

	while (common_levels(codes, size, least, false) > VC_CHOICES_MAX)
		least += 1 + least / 8;
	const size_t count = common_levels(codes, size, least, true);

	if (count == 0)
		return;
	uint16_t *bins = VC_TAKE(&book->arena, builder->level_bins[book->feature_count], all + 1);
	struct vc_coded_feature *feature = add_feature(book, input, distinct, count);

	if (!bins || !VC_TAKE(&book->arena, feature->levels, count))
		return;
	memcpy(feature->levels, codes, count * sizeof *codes);
	for (size_t level = 0; level <= all; level++)
		bins[level] = (uint16_t)count;
	for (size_t bin = 0; bin < count; bin++)
		bins[vc_min_size(codes[bin], all)] = (uint16_t)bin;
}

/* The number of cuts below `value`. */
static size_t bin_of(const struct vc_coded_feature *feature, double value)
{
	size_t low = 0;

	if (isnan(value))
		return feature->missing_left ? 0 : feature->count;
	for (size_t span = feature->count; span > 1; span -= span / 2)
		low += feature->cuts[low + span / 2 - 1] < value ? span / 2 : 0;
	return low + (feature->cuts[low] < value);
}

static int bin_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct builder *builder = context;
	const struct vc_book *book = builder->book;
	const size_t start = index * builder->block;
	const size_t end = vc_min_size(start + builder->block, book->data->n);

	(void)worker, (void)err;
	for (size_t f = 0; f < book->feature_count; f++) {
		const struct vc_coded_feature *feature = &book->features[f];
		const struct vc_column *column = &book->data->x[feature->input];

		for (size_t row = start; row < end; row++) {
			const size_t i = builder->origin[row];

			book->bins[row * book->feature_count + f] =
			        feature->ordered
			                ? (uint16_t)bin_of(feature, column->values[i])
			                : builder->level_bins[f][vc_min_size(
			                          column->codes[i], column->levels->count)];
		}
	}
	return 0;
}

int vc_book_open(struct vc_book *book, const struct vc_data *data, const struct vc_pilot *pilot,
                 bool guided, const struct vc_run *run, struct vc_err *err)
{
	struct builder builder = {book, .block = vc_max_size(32, BLOCK_CELLS / (data->d + 1))};

	*book = (struct vc_book){.data = data,
	                         .guided = guided,
	                         .counted = data->n - pilot->count,
	                         .classes = vc_class_count(&data->target)};
	VC_TAKE(&book->arena, book->features, 2 * data->d);
	VC_TAKE(&book->arena, book->labels, data->n);
	VC_TAKE(&book->arena, book->x_log_x, data->n + 1);
	VC_TAKE(&book->arena, book->log_factorial, pilot->count + 1);
	VC_TAKE(&book->arena, builder.origin, data->n);
	VC_TAKE(&book->arena, builder.values, pilot->count);
	VC_TAKE(&book->arena, builder.codes, pilot->count);
	VC_TAKE(&book->arena, builder.level_bins, 2 * data->d);
	if (book->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0, next[] = {0, book->counted}; i < data->n; i++) {
		const size_t row = next[pilot->member[i]]++;

		builder.origin[row] = (uint32_t)i;
		book->labels[row] = data->labels[i];
		book->x_log_x[i + 1] = (double)(i + 1) * log2((double)(i + 1));
	}
	for (size_t v = 1; v <= pilot->count; v++)
		book->log_factorial[v] = book->log_factorial[v - 1] + log((double)v);
	for (size_t input = 0; input < data->d; input++)
		(vc_is_ordered(&data->x[input]) ? add_ordered : add_text)(&builder, input);
	VC_TAKE(&book->arena, book->bins, data->n * book->feature_count);
	if (book->arena.failed)
		return vc_fail_memory(err);
	return vc_parallel(run, (data->n + builder.block - 1) / builder.block, bin_block, &builder,
	                   err);
}
