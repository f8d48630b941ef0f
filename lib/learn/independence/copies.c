/* Copied rows, in the whole table or in one class. Either many rows occur equally often, or rows
 * repeat that are too improbable to. Honest tables repeat their probable rows, however many.
 *
 * A model that memorises c copies gains about c / n on held rows, and a bound leaves room for a few
 * times 1 / sqrt(n). So where copies are beyond doubt, a few times sqrt(n) of them are a sign. */
#include "learn/independence/inspection.h"
#include "theory/repeats.h"
#include <stdlib.h>
#include <string.h>

enum {
	FEWEST_ROWS = 10,
	COLUMNS_MAX = 256,
	KEY_COLUMNS = 32,
	SCREEN_STEP = 16,
	SLOTS = 2 * VC_REPEATS_MAX
};

/* One column's values among the distinct rows, numbered from 0. */
struct numbered_column {
	uint32_t *codes;
	size_t levels, place;
	bool text;
};

struct copy_search {
	const struct vc_inspection *table;
	/* The rows in hand, or NULL for all, and their hashes. */
	const uint32_t *members;
	const uint64_t *hashes;
	size_t n;
	struct vc_repeats repeats;
	struct numbered_column columns[COLUMNS_MAX];
	uint32_t *codes;
	bool surveyed;
	size_t measurements;        /* columns that have a spread */
	double spread[COLUMNS_MAX]; /* by place: its values in the whole table if most differ, else
	                               0 */
	double values[VC_REPEATS_MAX];
	/* For each distinct row, the log of how often it is to be expected: by the rows in hand,
	 * and by the spread of the whole table, which tells more about a class of few distinct
	 * rows. */
	double by_class[VC_REPEATS_MAX], by_table[VC_REPEATS_MAX];
	uint32_t scratch[VC_REPEATS_MAX];
};

static size_t distinct_row(const struct copy_search *search, size_t i)
{
	return search->members ? search->members[search->repeats.first[i]]
	                       : search->repeats.first[i];
}

static bool has_variety(const struct vc_inspected_column *column)
{
	return column->cells->type != VC_SPARSE && !column->redundant && !column->serial_number;
}

/* Of every step-th distinct row. */
static void number_values(struct numbered_column *out, struct copy_search *search,
                          const struct vc_column *column, size_t step)
{
	uint16_t slots[SLOTS] = {0}; /* one more than a level */

	out->levels = 0;
	for (size_t i = 0; i < search->repeats.count; i += step) {
		const double cell =
		        vc_inspected_value(search->table, column, distinct_row(search, i));
		const double value = isnan(cell) ? INFINITY : cell;
		size_t slot = (size_t)((vc_hash_value(0, value) >> 32) * SLOTS >> 32);

		while (slots[slot] && search->values[slots[slot] - 1] != value)
			slot = (slot + 1) % SLOTS;
		if (!slots[slot]) {
			search->values[out->levels++] = value;
			slots[slot] = (uint16_t)out->levels;
		}
		out->codes[i] = slots[slot] - 1U;
	}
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
	for (size_t level = 0; level < column->levels; level++)
		search->values[level] =
		        sizes[level] < commonest ? log((sizes[level] - 0.9) / (double)count) : 0;
	const double spread = search->spread[column->place],
	             lone = spread > 0 ? log(0.1 / spread) : 0;

	for (size_t i = 0; i < count; i++) {
		search->by_class[i] += search->values[column->codes[i]];
		if (sizes[column->codes[i]] == 1)
			search->by_table[i] += lone;
	}
}

/* Each key of a sparse vector is taken to be in one row of eight. */
static void multiply_sparse(struct copy_search *search, const struct vc_column *column)
{
	for (size_t i = 0; i < search->repeats.count; i++) {
		const uint32_t row = search->table->rows[distinct_row(search, i)];

		search->by_class[i] -=
		        log(8) * (double)(column->starts[row + 1] - column->starts[row]);
	}
}

static void estimate_chances(struct copy_search *search)
{
	const struct vc_inspection *const table = search->table;
	size_t width = 0;

	/* The 10 undoes one column's 0.9, so that a single column explains any repeats. */
	for (size_t i = 0; i < search->repeats.count; i++) {
		search->by_class[i] = log(10 * (double)search->n);
		search->by_table[i] = log(10 * (double)table->n);
	}
	for (size_t j = 0; j < table->width && width < COLUMNS_MAX; j++) {
		const struct vc_inspected_column *const column = &table->columns[j];

		if (column->cells->type == VC_SPARSE)
			multiply_sparse(search, column->cells);
		if (!has_variety(column))
			continue;
		search->columns[width] =
		        (struct numbered_column){search->codes + width * search->repeats.count, 0,
		                                 width, column->cells->type == VC_TEXT};
		number_values(&search->columns[width++], search, column->cells, 1);
	}
	qsort(search->columns, width, sizeof *search->columns, by_falling_levels);
	for (size_t j = 0; j < width; j++) {
		bool varies = true;

		for (size_t key = 0; varies && key < vc_min_size(j, KEY_COLUMNS); key++)
			varies = !determines(search, &search->columns[key], &search->columns[j]);
		if (varies)
			multiply_chances(search, &search->columns[j]);
	}
}

/* Fill in `spread`, and leave the rows in hand as they were. A column that has few values in a
 * sample needs no counting. */
static void survey_table(struct copy_search *search)
{
	const struct vc_inspection *const table = search->table;
	const uint32_t *const members = search->members;

	search->surveyed = true;
	search->members = NULL;
	vc_sample_repeats(&search->repeats, table->hashes, table->n);
	const size_t count = search->repeats.count;

	for (size_t j = 0, place = 0; j < table->width && place < COLUMNS_MAX; j++) {
		const struct vc_column *const cells = table->columns[j].cells;
		struct numbered_column column = {.codes = search->codes};

		if (!has_variety(&table->columns[j]))
			continue;
		number_values(&column, search, cells, SCREEN_STEP);
		if (4 * column.levels > count / SCREEN_STEP)
			number_values(&column, search, cells, 1);
		if (2 * column.levels > count) {
			search->spread[place] = (double)column.levels;
			search->measurements++;
		}
		place++;
	}
	search->members = members;
	vc_sample_repeats(&search->repeats, search->hashes, search->n);
}

static bool is_improbable(double log_expected)
{
	return log_expected < log(0.05);
}

static bool exceeds(double count, double trials, double share)
{
	return count > trials * share + 2 * sqrt(trials * share * (1 - share));
}

/* Whether enough rows repeat for the sign, were they all among the improbable half. */
static bool many_repeat(const struct vc_repeats *repeats)
{
	size_t repeated = 0;

	for (size_t i = 0; i < repeats->count; i++)
		repeated += repeats->times[i] > 1;
	return repeated >= FEWEST_ROWS &&
	       exceeds((double)repeated, (double)repeats->count / 2, 1.0 / 3);
}

/* Whether the rows have copies enough to move a bound. If `chances` is given, only those count that
 * are improbable by it. */
static bool copies_matter(const struct copy_search *search, const double *chances)
{
	const struct vc_repeats *const repeats = &search->repeats;
	double rows = 0, repeated = 0, copies = 0;

	for (size_t i = 0; i < repeats->count; i++) {
		rows += repeats->times[i];
		if (repeats->times[i] > 1 && (!chances || is_improbable(chances[i]))) {
			repeated++;
			copies += repeats->times[i] - 1;
		}
	}
	return repeated >= FEWEST_ROWS && copies >= 2 * rows / sqrt((double)search->n);
}

/* The sign is that over a third of the improbable rows repeat, by two standard errors. Sampling a
 * table's own number of rows from it, with replacement, makes that 42%. In a table of
 * categories alone, which may go together in ways that the estimate misses, it takes over half.
 * Rows that share two measurements are beyond doubt, and need only matter to the whole table. */
static bool has_copies(struct copy_search *search)
{
	const struct vc_repeats *const repeats = &search->repeats;
	double improbable = 0, repeated = 0;

	vc_sample_repeats(&search->repeats, search->hashes, search->n);
	if (vc_repeats_are_uniform(repeats))
		return true;
	const bool many = many_repeat(repeats),
	           enough = !search->members && copies_matter(search, NULL);

	if ((many || enough) && !search->surveyed)
		survey_table(search);
	if (!many && !(enough && search->measurements >= 2))
		return false;
	estimate_chances(search);
	if (enough && copies_matter(search, search->by_table))
		return true;
	for (size_t i = 0; i < repeats->count; i++) {
		if (is_improbable(fmin(search->by_class[i], search->by_table[i]))) {
			improbable++;
			repeated += repeats->times[i] > 1;
		}
	}
	return 2 * improbable >= (double)repeats->count &&
	       exceeds(repeated, improbable, search->measurements ? 1.0 / 3 : 0.5);
}

static int search_classes(uint32_t *stratum, struct copy_search *search, struct vc_arena *arena,
                          struct vc_err *err)
{
	const struct vc_inspection *const table = search->table;
	size_t next[VC_STRATA_MAX + 1] = {0};
	uint32_t *members;
	uint64_t *hashes;
	int found = 0;

	if (!VC_TAKE(arena, members, table->n) || !VC_TAKE(arena, hashes, table->n))
		return vc_fail_memory(err);
	for (size_t s = 0; s < VC_STRATA_MAX; s++)
		next[s + 1] = next[s] + table->strata_sizes[s];
	for (size_t i = 0; i < table->n; i++) {
		const size_t at = next[table->strata[i]]++;

		members[at] = (uint32_t)i;
		hashes[at] = table->hashes[i];
	}
	for (uint32_t s = 0; found == 0 && s < VC_STRATA_MAX; s++) {
		*stratum = s;
		search->n = table->strata_sizes[s];
		search->members = members + next[s] - search->n;
		search->hashes = hashes + next[s] - search->n;
		if (search->n / 2 >= FEWEST_ROWS)
			found = has_copies(search);
	}
	return found;
}

int vc_find_copies(uint32_t *stratum, const struct vc_inspection *table, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct copy_search *search;

	*stratum = VC_NONE;
	if (VC_TAKE(&arena, search, 1)) {
		search->table = table;
		search->hashes = table->hashes;
		search->n = table->n;
		VC_TAKE(&arena, search->codes,
		        vc_min_size(table->width, COLUMNS_MAX) *
		                vc_min_size(table->n, VC_REPEATS_MAX));
	}
	int found = !search || arena.failed ? vc_fail_memory(err) : has_copies(search);

	if (found == 0)
		found = vc_too_many_pairs(&search->repeats, table->hashes, table->n, err);
	if (found == 0 && table->classes)
		found = search_classes(stratum, search, &arena, err);
	vc_arena_free(&arena);
	return found;
}
