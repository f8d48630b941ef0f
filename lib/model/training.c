#include "model/training.h"
#include "base/number.h"
#include "base/rng.h"
#include "feature/lookup.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ONE_IN = 64, FEWEST_ROWS = 256, MOST_COPIES = 4, MOST_FRACTIONS = 6 };

/* A rough number keeps five bits after the leading one. Its cells end at no round number. */
static uint64_t bits_of(double value, enum vc_hash_kind kind)
{
	uint64_t bits = UINT64_MAX;

	value += 0.0;
	if (!isnan(value))
		memcpy(&bits, &value, sizeof bits);
	return kind == VC_ROUGH_HASH ? (bits + 0x4f1bbcdcbfa5) >> 47 : bits;
}

static uint64_t take_in(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word ^ word >> 32) * 0x9e3779b97f4a7c15U + 1;
	return hash ^ hash >> 29;
}

/* Keys count by name, since a stored model may number them afresh. */
static uint64_t sparse_word(const struct vc_column *column, enum vc_hash_kind kind,
                            const bool *kept, size_t row)
{
	uint64_t sum = 0;

	for (size_t p = column->starts[row]; p < column->starts[row + 1]; p++)
		if (column->values[p] != 0 && (!kept || kept[column->codes[p]]))
			sum += vc_mix(vc_digest(vc_mix(bits_of(column->values[p], kind)),
			                        column->levels->items[column->codes[p]]));
	return sum;
}

/* Rounding spoils a share of the numbers, so only a row's first few fractions count. Its hash keeps
 * their number in its lowest bits. */
static void hash_roughly(uint64_t *hashes, const struct vc_column *column, const bool *kept,
                         const uint32_t *which, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		const size_t row = which ? which[i] : i;
		const uint64_t fractions = hashes[i] % 8;

		if (fractions == MOST_FRACTIONS)
			continue;
		const bool ordered = vc_is_ordered(column);
		const double value = ordered ? column->values[row] : 0;
		const uint64_t word = ordered ? bits_of(value, VC_ROUGH_HASH)
		                      : column->type == VC_TEXT
		                              ? column->codes[row]
		                              : sparse_word(column, VC_ROUGH_HASH, kept, row);

		hashes[i] = take_in(hashes[i], word) / 8 * 8 + fractions + (value > floor(value));
	}
}

void vc_hash_column(uint64_t *hashes, enum vc_hash_kind kind, const struct vc_column *column,
                    const bool *kept, const uint32_t *which, size_t n)
{
	if (kind == VC_ROUGH_HASH)
		hash_roughly(hashes, column, kept, which, n);
	else if (column->type == VC_SPARSE)
		for (size_t i = 0; i < n; i++)
			hashes[i] = take_in(hashes[i],
			                    sparse_word(column, kind, kept, which ? which[i] : i));
	else if (column->type == VC_TEXT)
		for (size_t i = 0; i < n; i++)
			hashes[i] = take_in(hashes[i], column->codes[which ? which[i] : i]);
	else
		for (size_t i = 0; i < n; i++)
			hashes[i] = take_in(hashes[i],
			                    bits_of(column->values[which ? which[i] : i], kind));
}

void vc_hash_target(uint64_t *hashes, enum vc_hash_kind kind, const uint32_t *labels,
                    const double *y, const uint32_t *which, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		const size_t row = which ? which[i] : i;

		hashes[i] =
		        vc_mix(take_in(hashes[i], labels ? labels[row] : bits_of(y[row], kind)));
	}
}

struct hashed_row {
	uint64_t hash;
	uint32_t row;
};

static int by_hash(const void *a, const void *b)
{
	const struct hashed_row *left = a, *right = b;

	return (left->hash > right->hash) - (left->hash < right->hash);
}

/* The rows of the least hashes: a bottom-k sample (Cohen and Kaplan 2007). */
static void choose_rows(struct vc_training_summary *summary, const uint64_t *hashes,
                        struct vc_arena *scratch)
{
	const size_t n = summary->data->n;
	const uint64_t usual = UINT64_MAX / ONE_IN;
	const uint64_t limit = UINT64_MAX / vc_min_size(ONE_IN, n / FEWEST_ROWS / 2 + 1);
	struct hashed_row *low;
	size_t count = 0;

	for (size_t i = 0; i < n; i++)
		count += hashes[i] <= limit;
	if (!VC_TAKE(scratch, low, count) || !VC_TAKE(&summary->arena, summary->rows, count))
		return;
	count = 0;
	for (uint32_t i = 0; i < n; i++)
		if (hashes[i] <= limit)
			low[count++] = (struct hashed_row){hashes[i], i};
	qsort(low, count, sizeof *low, by_hash);
	for (size_t i = 0; i < count && (low[i].hash <= usual || summary->count < FEWEST_ROWS); i++)
		if (i < MOST_COPIES || low[i].hash != low[i - MOST_COPIES].hash)
			summary->rows[summary->count++] = low[i].row;
}

/* Twelve digits serve a baseline, and hide the rounding that depends on the order of the rows. */
static void find_means(struct vc_training_summary *summary, const double *sums)
{
	const struct vc_data *data = summary->data;
	double total = data->weights ? 0 : (double)data->n;

	for (size_t i = 0; data->weights && i < data->n; i++)
		total += data->weights[i];
	for (size_t j = 0, dense = 0; data->n && j < data->d; j++) {
		const double mean = sums[j] / total;

		if (vc_is_ordered(&data->x[j]) && isfinite(mean) &&
		    fabs(mean) > 1e-12 * fabs(data->x[j].values[0]))
			summary->means[dense] = vc_round_digits(mean, 12, VC_NEAREST);
		dense += data->x[j].type != VC_SPARSE;
	}
}

static bool is_member(const char *name, struct vc_span stem)
{
	struct vc_span own, index;

	return vc_split_indexed(&own, &index, vc_span_of(name)) && index.length &&
	       vc_span_compare(own, stem) == 0;
}

static void find_numbered(struct vc_training_summary *summary)
{
	const struct vc_data *data = summary->data;
	struct vc_span stem, index;
	size_t members = 0;

	if (!data->d || !vc_split_indexed(&stem, &index, vc_span_of(data->x[0].name)))
		return;
	for (size_t j = 0; j < data->d; j++)
		if (data->x[j].type != VC_NUMBER || !is_member(data->x[j].name, stem))
			return;
	for (size_t j = 0; j < data->all_count; j++)
		members += is_member(data->all_names[j], stem);
	if (members == data->d)
		summary->numbered = vc_arena_text(&summary->arena, stem.text, stem.length);
}

static bool find_places(struct vc_training_summary *summary)
{
	const struct vc_data *data = summary->data;
	struct vc_dict names = {0};
	bool plain = data->d == data->all_count, found = true;

	for (size_t j = 0; plain && j < data->d; j++)
		plain = strcmp(data->x[j].name, data->all_names[j]) == 0;
	if (plain || !data->all_count || !VC_TAKE(&summary->arena, summary->places, data->d))
		return true;
	for (size_t j = 0; found && j < data->all_count; j++)
		found = vc_dict_add(&names, vc_span_of(data->all_names[j])) != VC_NONE;
	for (size_t j = 0; j < data->d; j++)
		summary->places[j] = vc_dict_find(&names, vc_span_of(data->x[j].name));
	vc_dict_free(&names);
	return found;
}

int vc_training_summary_make(struct vc_training_summary *summary, const struct vc_data *data,
                             const struct vc_input_pass *pass, struct vc_err *err)
{
	struct vc_arena scratch = {0};
	uint64_t *hashes;

	*summary = (struct vc_training_summary){.data = data};
	if (VC_TAKE(&scratch, hashes, data->n) &&
	    VC_TAKE(&summary->arena, summary->means, data->d)) {
		find_means(summary, pass->sums);
		memcpy(hashes, pass->hashes, data->n * sizeof *hashes);
		vc_hash_target(hashes, VC_EXACT_HASH, data->labels, data->y, NULL, data->n);
		choose_rows(summary, hashes, &scratch);
		find_numbered(summary);
	}
	const bool failed = !find_places(summary) || scratch.failed || summary->arena.failed;

	vc_arena_free(&scratch);
	return failed ? vc_fail_memory(err) : 0;
}

void vc_training_summary_free(struct vc_training_summary *summary)
{
	vc_arena_free(&summary->arena);
}

void vc_model_remember(struct vc_model *model, const struct vc_training_summary *summary)
{
	model->summary = summary;
	model->places = summary->places;
	model->place_count = summary->places ? summary->data->all_count : 0;
	model->means = summary->means;
	model->numbered = vc_model_kernel(model) && model->kernel.kind == VC_KERNEL_RBF
	                          ? summary->numbered
	                          : NULL;
}
