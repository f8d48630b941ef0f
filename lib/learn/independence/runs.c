/* Runs of neighbouring rows that are alike, as a customer's are once the identifier is deleted.
 * Sorting makes neighbours alike too, but then a key is still close from one run to the next,
 * whereas a new customer starts afresh in every column. Each row is compared with the next, and as
 * a control with one some way further on. */
#include "base/rng.h"
#include "learn/independence/inspection.h"

enum { STRETCH = 8, SCREEN_PAIRS = 512, PAIRS_MAX = 16384, COLUMNS_MAX = 256, FEWEST_RUNS = 20 };

struct steady_column {
	const struct vc_column *cells; /* NULL for the label */
	size_t changes;                /* from a row to the next */
	size_t closer, further;        /* at the end of a run, the next row than the control */
};

struct row_pair {
	size_t row, control;
};

/* The p-th of `count`, which are spread over the table in stretches. */
static struct row_pair pair_at(const struct vc_inspection *table, size_t p, size_t count)
{
	const uint64_t stretch = p / STRETCH, random = vc_mix(stretch + 1);
	const uint64_t lag = vc_max_size(table->n / 64, 16);
	const size_t row = p + (size_t)((table->n - 1 - count) * stretch * STRETCH / count);
	const size_t control = row + (size_t)(lag + ((random & UINT32_MAX) * lag >> 32));

	return (struct row_pair){row, control < table->n ? control : control - table->n};
}

static double distance(const struct vc_inspection *table, const struct vc_column *cells, size_t a,
                       size_t b)
{
	if (!cells)
		return table->strata[a] != table->strata[b];
	const double x = vc_inspected_value(table, cells, a),
	             y = vc_inspected_value(table, cells, b);

	return isnan(x) != isnan(y) ? INFINITY : isnan(x) ? 0 : fabs(x - y);
}

/* Whether the column changes clearly less often between neighbours, by McNemar's test. */
static bool is_steady(struct steady_column *column, const struct vc_inspection *table,
                      const struct row_pair *pairs, size_t count)
{
	size_t controls = 0, discordant = 0;

	for (size_t p = 0; p < count; p++) {
		const size_t row = pairs[p].row;
		const bool next = distance(table, column->cells, row, row + 1) > 0;
		const bool control = distance(table, column->cells, row, pairs[p].control) > 0;

		column->changes += next;
		controls += control;
		discordant += next != control;
	}
	return 8 * column->changes <= 7 * controls &&
	       (double)(controls - column->changes) > 3.5 * sqrt((double)discordant);
}

static size_t find_steady(struct steady_column *columns, const struct vc_inspection *table)
{
	const size_t count = vc_min_size(table->n - 1, SCREEN_PAIRS);
	struct row_pair pairs[SCREEN_PAIRS];
	size_t width = 0, most = 0, kept = 0;

	for (size_t p = 0; p < count; p++)
		pairs[p] = pair_at(table, p, count);
	columns[0] = (struct steady_column){0};
	width += is_steady(&columns[0], table, pairs, count);
	for (size_t j = 0; j < vc_min_size(table->width, COLUMNS_MAX); j++) {
		columns[width] = (struct steady_column){.cells = table->columns[j].cells};
		if (columns[width].cells->type != VC_SPARSE && !table->columns[j].serial_number)
			width += is_steady(&columns[width], table, pairs, count);
	}
	/* Runs may lie within long blocks, as in a file that is sorted by class. */
	for (size_t j = 0; j < width; j++)
		most = vc_max_size(most, columns[j].changes);
	for (size_t j = 0; j < width; j++)
		if (20 * (columns[j].changes + 1) > most)
			columns[kept++] = columns[j];
	return kept;
}

static size_t count_changes(const struct steady_column *columns, size_t width,
                            const struct vc_inspection *table, size_t a, size_t b)
{
	size_t changes = 0;

	for (size_t j = 0; j < width; j++)
		changes += distance(table, columns[j].cells, a, b) > 0;
	return changes;
}

static void end_run(struct steady_column *columns, size_t width, const struct vc_inspection *table,
                    struct row_pair pair)
{
	for (size_t j = 0; j < width; j++) {
		const double next = distance(table, columns[j].cells, pair.row, pair.row + 1);
		const double control = distance(table, columns[j].cells, pair.row, pair.control);

		columns[j].closer += next < control;
		columns[j].further += next > control;
	}
}

static bool is_sort_key(const struct steady_column *column)
{
	return (double)column->closer >
	       2 * (double)column->further + sqrt((double)(column->closer + column->further));
}

bool vc_has_runs(const struct vc_inspection *table)
{
	struct steady_column columns[COLUMNS_MAX + 1];
	const size_t width = table->n > (size_t)2 * FEWEST_RUNS ? find_steady(columns, table) : 0;
	const size_t count = vc_min_size(table->n - 1, PAIRS_MAX);
	size_t usual = 0, alike = 0, by_chance = 0;

	if (width < 2)
		return false;
	/* Rows are alike if they differ in under a third as many steady columns as is usual. */
	const size_t screen = vc_min_size(count, SCREEN_PAIRS);

	for (size_t p = 0; p < screen; p++) {
		const struct row_pair pair = pair_at(table, p, screen);

		usual += count_changes(columns, width, table, pair.row, pair.control);
	}
	const size_t limit = usual / screen / 3;

	for (size_t p = 0; p < count; p++) {
		const struct row_pair pair = pair_at(table, p, count);

		by_chance += count_changes(columns, width, table, pair.row, pair.control) <= limit;
		if (count_changes(columns, width, table, pair.row, pair.row + 1) <= limit)
			alike++;
		else
			end_run(columns, width, table, pair);
	}
	for (size_t j = 0; j < width; j++)
		if (is_sort_key(&columns[j]))
			return false;
	return count - alike >= FEWEST_RUNS && 8 * alike >= count && alike >= 5 * by_chance;
}
