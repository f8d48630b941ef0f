/* Copied rows, in the whole table or in one class. Either many rows occur equally often, or rows
 * repeat that are too improbable to. Honest tables repeat their probable rows, however many. */
#include "base/sort.h"
#include "learn/independence/inspection.h"
#include "theory/repeats.h"
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROWS = 10, COLUMNS_MAX = 256, KEY_COLUMNS = 32 };

/* One column's values among the distinct rows, numbered from 0. */
struct numbered_column {
	uint32_t *codes;
	size_t levels, place;
	bool text;
};

struct copy_search {
	const struct vc_inspection *table;
	uint32_t *members; /* the rows in hand, with their hashes */
	uint64_t *hashes;
	size_t n;
	struct vc_repeats repeats;
	struct numbered_column columns[COLUMNS_MAX];
	uint32_t *codes;
	double values[VC_REPEATS_MAX], log_chance[VC_REPEATS_MAX];
	uint32_t scratch[VC_REPEATS_MAX];
};

static int number_values(struct numbered_column *out, struct copy_search *search,
                         const struct vc_column *column, struct vc_err *err)
{
	const size_t count = search->repeats.count;
	const uint32_t *const order = search->scratch;

	for (size_t i = 0; i < count; i++) {
		const double value = vc_inspected_value(search->table, column,
		                                        search->members[search->repeats.first[i]]);

		search->values[i] = isnan(value) ? INFINITY : value;
	}
	if (vc_sort_order(search->scratch, search->values, count, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++) {
		out->levels += i == 0 || search->values[order[i]] != search->values[order[i - 1]];
		out->codes[order[i]] = (uint32_t)out->levels - 1;
	}
	return 0;
}

static int by_falling_levels(const void *left, const void *right)
{
	const struct numbered_column *a = left, *b = right;

	if (a->levels != b->levels)
		return a->levels > b->levels ? -1 : 1;
	if (a->text != b->text)
		return a->text ? -1 : 1;
	return a->place < b->place ? -1 : 1;
}

/* As a town gives its region. A number that differs in most rows gives everything, and so shows
 * nothing. */
static bool determines(struct copy_search *search, const struct numbered_column *key,
                       const struct numbered_column *column)
{
	const size_t count = search->repeats.count;

	if (!key->text && 2 * key->levels > count)
		return false;
	for (size_t i = 0; i < count; i++)
		search->scratch[key->codes[i]] = column->codes[i];
	for (size_t i = 0; i < count; i++)
		if (search->scratch[key->codes[i]] != column->codes[i])
			return false;
	return true;
}

/* A value's chance is its share of the other distinct rows. A column's commonest value is taken as
 * certain, which makes room for columns that go together. */
static void multiply_chances(struct copy_search *search, const struct numbered_column *column)
{
	const size_t count = search->repeats.count;
	uint32_t *const sizes = search->scratch, commonest = 2;

	memset(sizes, 0, column->levels * sizeof *sizes);
	for (size_t i = 0; i < count; i++)
		if (++sizes[column->codes[i]] > commonest)
			commonest = sizes[column->codes[i]];
	for (size_t i = 0; i < count; i++)
		if (sizes[column->codes[i]] < commonest)
			search->log_chance[i] +=
			        log((sizes[column->codes[i]] - 0.9) / (double)count);
}

/* Each key of a sparse vector is taken to be in one row of eight. */
static void multiply_sparse(struct copy_search *search, const struct vc_column *column)
{
	for (size_t i = 0; i < search->repeats.count; i++) {
		const uint32_t row = search->table->rows[search->members[search->repeats.first[i]]];

		search->log_chance[i] -=
		        log(8) * (double)(column->starts[row + 1] - column->starts[row]);
	}
}

static int estimate_chances(struct copy_search *search, struct vc_err *err)
{
	const struct vc_inspection *const table = search->table;
	size_t width = 0;

	/* The 10 undoes one column's 0.9, so that a single column explains any repeats. */
	for (size_t i = 0; i < search->repeats.count; i++)
		search->log_chance[i] = log(10);
	for (size_t j = 0; j < table->width && width < COLUMNS_MAX; j++) {
		const struct vc_inspected_column *const column = &table->columns[j];

		if (column->cells->type == VC_SPARSE)
			multiply_sparse(search, column->cells);
		if (column->cells->type == VC_SPARSE || column->redundant || column->serial_number)
			continue;
		search->columns[width] =
		        (struct numbered_column){search->codes + width * search->repeats.count, 0,
		                                 j, column->cells->type == VC_TEXT};
		if (number_values(&search->columns[width++], search, column->cells, err) < 0)
			return -1;
	}
	qsort(search->columns, width, sizeof *search->columns, by_falling_levels);
	for (size_t j = 0; j < width; j++) {
		bool varies = true;

		for (size_t key = 0; varies && key < vc_min_size(j, KEY_COLUMNS); key++)
			varies = !determines(search, &search->columns[key], &search->columns[j]);
		if (varies)
			multiply_chances(search, &search->columns[j]);
	}
	return 0;
}

/* The sign is that over a third of the improbable rows repeat, by two standard errors. Sampling a
 * table's own number of rows from it, with replacement, makes that 42%. */
static int has_copies(struct copy_search *search, struct vc_err *err)
{
	const struct vc_repeats *const repeats = &search->repeats;
	double improbable = 0, repeated = 0;
	size_t any = 0;

	vc_sample_repeats(&search->repeats, search->hashes, search->n);
	if (vc_repeats_are_uniform(repeats))
		return 1;
	for (size_t i = 0; i < repeats->count; i++)
		any += repeats->times[i] > 1;
	if (any < FEWEST_ROWS || 6 * any < repeats->count)
		return 0;
	if (estimate_chances(search, err) < 0)
		return -1;
	for (size_t i = 0; i < repeats->count; i++) {
		if (search->log_chance[i] + log((double)search->n) < log(0.05)) {
			improbable++;
			repeated += repeats->times[i] > 1;
		}
	}
	return 2 * improbable >= (double)repeats->count &&
	       repeated > improbable / 3 + 2 * sqrt(improbable * 2 / 9);
}

static int search_strata(uint32_t *stratum, struct copy_search *search, struct vc_err *err)
{
	const struct vc_inspection *const table = search->table;
	int found = 0;

	for (uint32_t s = 0; found == 0 && s <= (table->classes ? VC_STRATA_MAX : 0); s++) {
		*stratum = s == 0 ? VC_NONE : s - 1;
		if (s > 0 && table->strata_sizes[*stratum] < 2 * FEWEST_ROWS)
			continue;
		search->n = 0;
		for (size_t i = 0; i < table->n; i++) {
			search->members[search->n] = (uint32_t)i;
			search->hashes[search->n] = table->hashes[i];
			search->n += s == 0 || table->strata[i] == *stratum;
		}
		found = has_copies(search, err);
	}
	return found;
}

int vc_find_copies(uint32_t *stratum, const struct vc_inspection *table, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct copy_search *search;

	if (VC_TAKE(&arena, search, 1)) {
		search->table = table;
		VC_TAKE(&arena, search->members, table->n);
		VC_TAKE(&arena, search->hashes, table->n);
		VC_TAKE(&arena, search->codes,
		        vc_min_size(table->width, COLUMNS_MAX) *
		                vc_min_size(table->n, VC_REPEATS_MAX));
	}
	const int found =
	        !search || arena.failed ? vc_fail_memory(err) : search_strata(stratum, search, err);

	vc_arena_free(&arena);
	return found;
}
