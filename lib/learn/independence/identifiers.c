/* A column that identifies groups of rows: it has many values, and they repeat. Its name or its
 * cells may say so. Otherwise the labels must: rows of one value agree more often than rows of
 * neighbouring values, by McNemar's paired test. That tells an identifier from a measurement, whose
 * neighbours agree too. */
#include "base/rng.h"
#include "base/sort.h"
#include "learn/independence/inspection.h"
#include <stdlib.h>
#include <string.h>

enum {
	SCREEN_ROWS = 256,
	SAMPLE_ROWS = 8192,
	ROOM = 2 * SAMPLE_ROWS,
	PAIRS_PER_VALUE = 8,
	NUMBER_COLUMNS = 64,
	SCREEN_RUN = 8
};

/* The rows of a random set of the column's values, sorted by value, and within it at random. */
struct value_sample {
	size_t n;
	double share; /* of the values */
	uint32_t rows[ROOM + 1], order[ROOM];
	double values[ROOM];
};

struct agreement {
	double only_within, only_between, pairs, between;
};

struct value_profile {
	double values, repeated,
	        adjacent; /* all, those with several rows, and of those in one run */
	bool whole;
	struct agreement all, distinct; /* the latter without pairs that are copies */
};

/* Whether one value fills a quarter of the column, as 0 does in a column of rare amounts. In sorted
 * order it would then reach from some place to a quarter further on. */
static bool has_common_value(const struct vc_inspection *table, const struct vc_column *column)
{
	double values[SCREEN_ROWS];
	size_t count = 0;

	for (size_t i = 0; i < table->n; i += table->n / SCREEN_ROWS + 1)
		if (!isnan(values[count] = vc_inspected_value(table, column, i)))
			count++;
	qsort(values, count, sizeof *values, vc_compare_doubles);
	for (size_t i = 0; i + count / 4 < count; i++)
		if (values[i] == values[i + count / 4])
			return true;
	return false;
}

/* False if some values have too many rows for the column to be an identifier. */
static bool draw_values(struct value_sample *sample, const struct vc_inspection *table,
                        const struct vc_column *column)
{
	sample->share = fmin(1, SAMPLE_ROWS / (double)table->n);
	const uint64_t limit = (uint64_t)(sample->share * 0x1p32);
	struct vc_rng rng = vc_rng_seed(1, "identifiers");
	size_t n = 0;

	for (size_t i = 0; i < table->n; i++) {
		const double value = vc_inspected_value(table, column, i);

		sample->rows[n] = (uint32_t)i;
		n += (vc_hash_value(0, value) >> 32 < limit) & !isnan(value);
		if (n > ROOM)
			return false;
	}
	sample->n = n;
	vc_rng_shuffle(&rng, sample->rows, sample->n);
	for (size_t i = 0; i < sample->n; i++)
		sample->values[i] = vc_inspected_value(table, column, sample->rows[i]);
	return true;
}

static size_t value_end(const struct value_sample *sample, size_t first)
{
	size_t end = first;

	while (end < sample->n &&
	       sample->values[sample->order[end]] == sample->values[sample->order[first]])
		end++;
	return end;
}

static void count_pair(struct agreement *agreement, bool within, bool between)
{
	agreement->pairs++;
	agreement->between += between;
	agreement->only_within += within && !between;
	agreement->only_between += between && !within;
}

static struct value_profile profile_values(const struct value_sample *sample,
                                           const struct vc_inspection *table)
{
	struct value_profile profile = {.whole = true};

	for (size_t first = 0, end = value_end(sample, 0), next; first < sample->n;
	     first = end, end = next) {
		const double value = sample->values[sample->order[first]];
		uint32_t low = UINT32_MAX, high = 0;

		next = value_end(sample, end);
		for (size_t i = first; i < end; i++) {
			const uint32_t row = sample->rows[sample->order[i]];

			low = row < low ? row : low;
			high = row > high ? row : high;
		}
		profile.values++;
		profile.repeated += end - first > 1;
		profile.adjacent += end - first > 1 && high - low + 1 == end - first;
		profile.whole &= value == floor(value);
		for (size_t p = 0;
		     next > end && p < vc_min_size((end - first) / 2, PAIRS_PER_VALUE); p++) {
			const uint32_t one = sample->rows[sample->order[first + 2 * p]],
			               mate = sample->rows[sample->order[first + 2 * p + 1]],
			               other = sample->rows[sample->order[end + p % (next - end)]];
			const bool within = table->strata[one] == table->strata[mate],
			           between = table->strata[one] == table->strata[other];

			count_pair(&profile.all, within, between);
			if (table->hashes[one] != table->hashes[mate])
				count_pair(&profile.distinct, within, between);
		}
	}
	return profile;
}

/* Whether sharing a value removes at least this share of the disagreement, by four standard errors.
 */
static bool agrees(const struct agreement *agreement, double share)
{
	const double gain = agreement->only_within - agreement->only_between;

	return gain > 4 * sqrt(agreement->only_within + agreement->only_between) &&
	       gain >= share * (agreement->pairs - agreement->between);
}

static double chance_of_differing(const struct vc_inspection *table)
{
	double by_chance = 1;

	for (size_t s = 0; s <= VC_STRATA_MAX; s++)
		by_chance -= pow((double)table->strata_sizes[s] / (double)table->n, 2);
	return by_chance;
}

static bool neighbours_differ(const struct agreement *agreement, const struct vc_inspection *table)
{
	return agreement->pairs - agreement->between >=
	       agreement->pairs * chance_of_differing(table) / 2;
}

static bool has_digits(const struct vc_dict *levels)
{
	size_t coded = 0;

	for (size_t i = 0; i < levels->count; i++)
		coded += strpbrk(levels->items[i].text, "0123456789") != NULL;
	return 10 * coded >= 9 * levels->count;
}

static bool identifies(const struct value_sample *sample, const struct vc_inspection *table,
                       const struct vc_inspected_column *column)
{
	const struct value_profile profile = profile_values(sample, table);
	const double rows = (double)sample->n, repeats = rows - profile.values;
	const double values = profile.values / sample->share, root = sqrt((double)table->n);

	if (values < 10 || repeats < fmax(5, rows / 20))
		return false;
	if (profile.whole && vc_names_identifier(column->raw_name))
		return values >= root / 2 || agrees(&profile.all, 0.1);
	const struct vc_column *const cells = column->cells;
	const bool codes = cells->type == VC_TEXT && cells->levels && has_digits(cells->levels);
	const bool in_runs = profile.adjacent >= 0.9 * profile.repeated;
	/* Sorting puts any amount in runs, but leaves wide gaps between its values. */
	const double range =
	        sample->values[sample->order[sample->n - 1]] - sample->values[sample->order[0]];
	const bool sorted_amount = column->monotone && range > 16 * values;

	if (in_runs && (codes || (cells->type != VC_TEXT && profile.whole)) &&
	    agrees(&profile.distinct, sorted_amount ? 0.25 : 0.1) &&
	    neighbours_differ(&profile.distinct, table))
		return true;
	if (values < fmax(20, root))
		return false;
	/* A measurement may be rounded differently in each class, and so agree in part. */
	if (cells->type != VC_TEXT)
		return agrees(&profile.distinct, profile.whole ? 0.5 : 0.75) &&
		       neighbours_differ(&profile.distinct, table);
	return agrees(&profile.all, 0.5) || (codes && (in_runs || agrees(&profile.distinct, 0.1)));
}

/* A quick look at about 24 sqrt(n) rows, among which one row in twenty that repeats makes some 29
 * pairs. False if values hardly repeat, or if rows of one value, not in runs, clearly disagree too
 * often for `identifies`. */
static bool may_identify(struct value_sample *sample, const struct vc_inspection *table,
                         const struct vc_column *column)
{
	const size_t runs = table->n / SCREEN_RUN, wanted = (size_t)(3 * sqrt((double)table->n));
	const size_t count = vc_min_size(vc_min_size(runs, wanted), ROOM / SCREEN_RUN);
	const double chance = chance_of_differing(table);
	uint32_t *const seen = sample->order; /* by hash: one more than the last row */
	double pairs = 0, adjacent = 0, differing = 0, present = 0;
	bool whole = true;

	memset(seen, 0, sizeof sample->order);
	for (size_t r = 0; r < count; r++) {
		/* A prime step takes the runs out of order, as the file may be sorted by class. */
		const size_t first = (size_t)(r * UINT64_C(2654435761) % runs) * SCREEN_RUN;

		for (size_t i = first; i < first + SCREEN_RUN; i++) {
			const double value = vc_inspected_value(table, column, i);
			uint32_t *const slot = &seen[(vc_hash_value(0, value) >> 32) * ROOM >> 32];

			if (isnan(value))
				continue;
			if (*slot && vc_inspected_value(table, column, *slot - 1) == value) {
				pairs++;
				adjacent += *slot == i;
				differing += table->strata[*slot - 1] != table->strata[i];
				whole &= value == floor(value);
			}
			present++;
			*slot = (uint32_t)i + 1;
		}
		const double allowed = (whole ? 0.6 : 0.35) * chance * pairs;
		const double errors = r + 1 < count ? 3 : 1;

		if (3 * adjacent < pairs && differing > allowed + errors * (sqrt(allowed) + 1))
			return false;
	}
	return 50 * pairs * (double)table->n >= present * (double)(count * SCREEN_RUN);
}

static bool looks_like_identifier(const struct vc_inspected_column *column)
{
	const struct vc_column *const cells = column->cells;

	return vc_names_identifier(column->raw_name) ||
	       (cells->type == VC_TEXT && cells->levels && has_digits(cells->levels));
}

struct group_search {
	const struct vc_inspection *table;
	size_t *columns, count;        /* those worth a look */
	bool *found;                   /* for each of them */
	struct value_sample **samples; /* for each worker, from its first use */
};

static void choose_columns(struct group_search *search)
{
	for (size_t j = 0, numbers = 0; j < search->table->width; j++) {
		const struct vc_inspected_column *const column = &search->table->columns[j];
		const struct vc_column *const cells = column->cells;

		if (cells->type == VC_SPARSE || column->redundant || column->date)
			continue;
		if (cells->type == VC_TEXT ? cells->levels && cells->levels->count < 10
		                           : !column->serial_number && ++numbers > NUMBER_COLUMNS)
			continue;
		search->columns[search->count++] = j;
	}
}

static int search_column(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct group_search *const search = context;
	const struct vc_inspection *const table = search->table;
	const struct vc_inspected_column *const column = &table->columns[search->columns[index]];

	if (!search->samples[worker] && !VC_NEW(search->samples[worker], 1))
		return vc_fail_memory(err);
	struct value_sample *const sample = search->samples[worker];

	if (!looks_like_identifier(column) && !may_identify(sample, table, column->cells))
		return 0;
	if (has_common_value(table, column->cells) || !draw_values(sample, table, column->cells))
		return 0;
	if (vc_sort_order(sample->order, sample->values, sample->n, err) < 0)
		return -1;
	search->found[index] = identifies(sample, table, column);
	return 0;
}

int vc_find_groups(const char **column, const struct vc_inspection *table, const struct vc_run *run,
                   struct vc_err *err)
{
	struct group_search search = {.table = table};
	struct vc_arena arena = {0};

	VC_TAKE(&arena, search.columns, table->width);
	VC_TAKE(&arena, search.found, table->width);
	VC_TAKE(&arena, search.samples, vc_workers(run));
	if (!arena.failed)
		choose_columns(&search);
	int found = arena.failed ? vc_fail_memory(err)
	                         : vc_parallel(run, search.count, search_column, &search, err);

	for (size_t i = 0; found == 0 && i < search.count; i++) {
		*column = table->columns[search.columns[i]].raw_name;
		found = search.found[i];
	}
	for (size_t i = 0; search.samples && i < vc_workers(run); i++)
		free(search.samples[i]);
	vc_arena_free(&arena);
	return found;
}
