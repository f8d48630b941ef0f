#include "learn/tree/mdl/codebook.h"
#include "base/sort.h"
#include "learn/tree/bins.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A column has fewer cuts on offer in the guided code or a long table, and fewer still in a very
 * wide one. */
enum { FEW_CUTS = 255, CUTS_MIN = 7, CUTS_IN_ALL = 1 << 19, LONG_TABLE = 1 << 16 };
enum { BLOCK_CELLS = 1 << 16 };

struct codebook_builder {
	struct vc_codebook *codebook;
	uint32_t *origin;      /* each row's number in the data */
	uint32_t *codes;       /* room for the pilot's cells */
	uint16_t **level_bins; /* by text feature: the bin of each level, then of missing */
	size_t block;          /* rows that one task bins */
};

static struct vc_coded_feature *add_feature(struct vc_codebook *codebook, size_t input,
                                            size_t distinct, size_t most)
{
	struct vc_coded_feature *feature = &codebook->features[codebook->feature_count++];

	*feature = (struct vc_coded_feature){.input = (uint32_t)input,
	                                     .ordered = vc_is_ordered(&codebook->data->x[input]),
	                                     .count = (uint32_t)vc_min_size(distinct, most),
	                                     .distinct = (uint32_t)distinct,
	                                     .usual_bin = VC_NONE,
	                                     .first = codebook->bin_count,
	                                     .first_level = codebook->level_count};
	codebook->bin_count += feature->count + 1;
	codebook->level_count += feature->ordered ? 0 : feature->count;
	return feature;
}

static void add_cuts(struct vc_codebook *codebook, size_t input, const double *values,
                     size_t distinct, bool missing_left)
{
	const size_t share = vc_max_size(CUTS_IN_ALL / codebook->data->d, CUTS_MIN);
	const size_t most = vc_min_size(share, codebook->guided || codebook->data->n > LONG_TABLE
	                                               ? FEW_CUTS
	                                               : VC_CHOICES_MAX);
	struct vc_coded_feature *feature = add_feature(codebook, input, distinct, most);

	feature->missing_left = missing_left;
	if (VC_TAKE(&codebook->arena, feature->cuts, feature->count))
		vc_even_cuts(feature->cuts, feature->count, values, distinct);
}

static int add_ordered(struct codebook_builder *builder, size_t input, struct vc_err *err)
{
	struct vc_codebook *codebook = builder->codebook;
	struct vc_ranked_column pilot = {0};
	const int result = vc_rank_column(&pilot, &codebook->data->x[input],
	                                  builder->origin + codebook->counted,
	                                  codebook->data->n - codebook->counted, false, err);
	/* A cut at the pilot's largest value splits off little but missing cells. */
	const size_t useful = codebook->guided && !pilot.holed ? pilot.count - 1 : pilot.count;

	if (result == 0 && useful > 0)
		add_cuts(codebook, input, pilot.values, useful, false);
	if (result == 0 && codebook->guided && pilot.holed && pilot.count > 1)
		add_cuts(codebook, input, pilot.values, pilot.count - 1, true);
	vc_ranked_column_free(&pilot);
	return result;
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

static void add_text(struct codebook_builder *builder, size_t input)
{
	struct vc_codebook *codebook = builder->codebook;
	const struct vc_column *column = &codebook->data->x[input];
	const size_t size = codebook->data->n - codebook->counted, all = column->levels->count;
	uint32_t *codes = builder->codes;
	size_t least = 1;

	for (size_t i = 0; i < size; i++)
		codes[i] = column->codes[builder->origin[codebook->counted + i]];
	qsort(codes, size, sizeof *codes, vc_compare_u32);
	const size_t distinct = common_levels(codes, size, 1, false);

	while (common_levels(codes, size, least, false) > VC_CHOICES_MAX)
		least += 1 + least / 8;
	const size_t count = common_levels(codes, size, least, true);

	if (count == 0)
		return;
	uint16_t *bins =
	        VC_TAKE(&codebook->arena, builder->level_bins[codebook->feature_count], all + 1);
	struct vc_coded_feature *feature = add_feature(codebook, input, distinct, count);

	if (!bins || !VC_TAKE(&codebook->arena, feature->levels, count))
		return;
	memcpy(feature->levels, codes, count * sizeof *codes);
	for (size_t level = 0; level <= all; level++)
		bins[level] = (uint16_t)count;
	for (size_t bin = 0; bin < count; bin++)
		bins[vc_min_size(codes[bin], all)] = (uint16_t)bin;
}

/* Missing cells share the first bin or the last. */
static size_t bin_of(const struct vc_coded_feature *feature, double value)
{
	if (isnan(value))
		return feature->missing_left ? 0 : feature->count;
	return vc_bin_of(feature->cuts, feature->count, value);
}

static int bin_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct codebook_builder *builder = context;
	const struct vc_codebook *codebook = builder->codebook;
	const size_t start = index * builder->block;
	const size_t end = vc_min_size(start + builder->block, codebook->data->n);

	(void)worker, (void)err;
	for (size_t f = 0; f < codebook->feature_count; f++) {
		const struct vc_coded_feature *feature = &codebook->features[f];
		const struct vc_column *column = &codebook->data->x[feature->input];

		for (size_t row = start; row < end; row++) {
			const size_t i = builder->origin[row];

			codebook->bins[row * codebook->feature_count + f] =
			        feature->ordered
			                ? (uint16_t)bin_of(feature, column->values[i])
			                : builder->level_bins[f][vc_min_size(
			                          column->codes[i], column->levels->count)];
		}
	}
	return 0;
}

static bool is_blank(const struct vc_column *column, size_t i)
{
	return vc_is_ordered(column) ? isnan(column->values[i]) : column->codes[i] == VC_MISSING;
}

static void find_usual_bin(const struct codebook_builder *builder, size_t f)
{
	struct vc_codebook *codebook = builder->codebook;
	struct vc_coded_feature *feature = &codebook->features[f];
	const struct vc_column *column = &codebook->data->x[feature->input];
	const size_t n = codebook->data->n, stride = codebook->feature_count;
	size_t rows[VC_CHOICES_MAX + 1] = {0}, usual = 0;

	for (size_t row = codebook->counted; row < n; row++) {
		if (is_blank(column, builder->origin[row]))
			return;
		rows[codebook->bins[row * stride + f]]++;
	}
	for (size_t below = rows[0]; feature->ordered && 2 * below <= n - codebook->counted;)
		below += rows[++usual];
	for (size_t bin = 1; !feature->ordered && bin <= feature->count; bin++)
		usual = rows[bin] > rows[usual] ? bin : usual;
	feature->usual_bin = (uint32_t)usual;
	if (column->missing == 0 || !VC_TAKE(&codebook->arena, feature->blanks, n))
		return;
	for (size_t row = 0; row < codebook->counted; row++) {
		feature->blanks[row] = is_blank(column, builder->origin[row]);
		if (feature->blanks[row])
			codebook->bins[row * stride + f] = (uint16_t)usual;
	}
}

int vc_codebook_open(struct vc_codebook *codebook, const struct vc_data *data,
                     const struct vc_pilot *pilot, bool guided, const struct vc_run *run,
                     struct vc_err *err)
{
	struct codebook_builder builder = {codebook,
	                                   .block = vc_max_size(32, BLOCK_CELLS / (data->d + 1))};

	*codebook = (struct vc_codebook){.data = data,
	                                 .guided = guided,
	                                 .counted = data->n - pilot->count,
	                                 .classes = vc_class_count(&data->target)};
	VC_TAKE(&codebook->arena, codebook->features, 2 * data->d);
	VC_TAKE(&codebook->arena, codebook->labels, data->n);
	VC_TAKE(&codebook->arena, codebook->x_log_x, data->n + 1);
	VC_TAKE(&codebook->arena, codebook->log_factorial, pilot->count + 1);
	VC_TAKE(&codebook->arena, builder.origin, data->n);
	VC_TAKE(&codebook->arena, builder.codes, pilot->count);
	VC_TAKE(&codebook->arena, builder.level_bins, 2 * data->d);
	if (codebook->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0, next[] = {0, codebook->counted}; i < data->n; i++) {
		const size_t row = next[pilot->member[i]]++;

		builder.origin[row] = (uint32_t)i;
		codebook->labels[row] = data->labels[i];
		codebook->x_log_x[i + 1] = (double)(i + 1) * log2((double)(i + 1));
	}
	for (size_t v = 1; v <= pilot->count; v++)
		codebook->log_factorial[v] = codebook->log_factorial[v - 1] + log((double)v);
	for (size_t input = 0; input < data->d; input++)
		if (!vc_is_ordered(&data->x[input]))
			add_text(&builder, input);
		else if (add_ordered(&builder, input, err) < 0)
			return -1;
	VC_TAKE(&codebook->arena, codebook->bins, data->n * codebook->feature_count);
	if (codebook->arena.failed)
		return vc_fail_memory(err);
	const size_t blocks = (data->n + builder.block - 1) / builder.block;

	if (vc_parallel(run, blocks, bin_block, &builder, err) < 0)
		return -1;
	for (size_t f = 0; f < codebook->feature_count; f++)
		find_usual_bin(&builder, f);
	return codebook->arena.failed ? vc_fail_memory(err) : 0;
}
