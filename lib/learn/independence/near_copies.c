/* Copies that were saved again with fewer digits. Rows are compared on a grid, by a few of their
 * measurements and their stratum. Independent draws stay so on any grid, and so must pass the
 * tests of repeats that hold for every distribution. */
#include "base/rng.h"
#include "base/sort.h"
#include "learn/independence/inspection.h"
#include "theory/repeats.h"
#include <stdlib.h>

enum { PROBES = 64, MOST_AXES = 6, MOST_LOOKS = 256, SPARE_BITS = 10 };

struct grid_axis {
	const double *values;
	double origin, spread;
};

/* A measurement has fractions, and mostly values of its own. */
static bool find_axis(struct grid_axis *axis, const struct vc_inspected_column *column,
                      const struct vc_inspection *table)
{
	double probes[PROBES];
	size_t count = 0, distinct = 1;
	bool whole = true;

	if (column->cells->type != VC_NUMBER || column->redundant || column->serial_number)
		return false;
	for (size_t i = 0; i < table->n; i += table->n / PROBES + 1) {
		probes[count] = vc_inspected_value(table, column->cells, i);
		whole &= !islessgreater(probes[count], floor(probes[count]));
		count += isnan(probes[count]) == 0;
	}
	if (whole)
		return false;
	qsort(probes, count, sizeof *probes, vc_compare_doubles);
	for (size_t i = 1; i < count; i++)
		distinct += probes[i] > probes[i - 1];
	*axis = (struct grid_axis){column->cells->values, probes[count / 2],
	                           probes[3 * count / 4] - probes[count / 4]};
	return 2 * distinct > count && axis->spread > 1e-290 && axis->spread < 1e290;
}

/* The grid has some 2^SPARE_BITS cells for each row, so that few rows meet by chance. */
static void hash_cells(uint64_t *hashes, const struct grid_axis *axes, size_t count,
                       const struct vc_inspection *table)
{
	const double steps = exp2((log2((double)table->n) + SPARE_BITS) / (double)count) / 2;

	for (size_t i = 0; i < table->n; i++)
		hashes[i] = table->strata[i];
	for (const struct grid_axis *axis = axes; axis < axes + count; axis++) {
		const double scale = steps / axis->spread;

		/* Adding 1.5 x 2^52 rounds to a whole number. */
		for (size_t i = 0; i < table->n; i++)
			hashes[i] = vc_hash_value(
			        hashes[i],
			        (axis->values[table->rows[i]] - axis->origin) * scale + 0x1.8p52);
	}
	for (size_t i = 0; i < table->n; i++)
		hashes[i] = vc_mix(hashes[i]);
}

int vc_find_near_copies(const struct vc_inspection *table, struct vc_err *err)
{
	struct grid_axis axes[MOST_AXES];
	struct vc_repeats repeats;
	size_t count = 0;
	uint64_t *hashes;

	for (size_t j = 0; j < vc_min_size(table->width, MOST_LOOKS) && count < MOST_AXES; j++)
		count += find_axis(&axes[count], &table->columns[j], table);
	if (count == 0)
		return 0;
	if (!VC_NEW(hashes, table->n))
		return vc_fail_memory(err);
	hash_cells(hashes, axes, count, table);
	vc_sample_repeats(&repeats, hashes, table->n);
	const int found = vc_repeats_are_uniform(&repeats)
	                          ? 1
	                          : vc_too_many_pairs(&repeats, hashes, table->n, err);

	free(hashes);
	return found;
}
