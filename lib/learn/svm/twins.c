#include "learn/svm/twins.h"
#include "base/mem.h"

/* Of a set of equal rows, those with the least and the greatest label. */
struct twin_range {
	uint32_t low, high;
};

static double label_of(const struct vc_data *data, size_t row)
{
	return data->labels ? data->labels[row] : data->y[row];
}

static int refuse(const struct vc_data *data, const struct twin_range *range, struct vc_err *err)
{
	const size_t first = vc_min_size(range->low, range->high);
	const size_t second = vc_max_size(range->low, range->high);
	const char *file = vc_data_file(data, first), *other = vc_data_file(data, second);
	const char *cause =
	        data->labels ? "different labels" : "labels that differ by more than twice epsilon";

	if (file == other)
		return vc_fail(err, VC_EDATA,
		               "%s: not separable: lines %zu and %zu have equal inputs and %s; "
		               "use a finite -C",
		               file, data->lines[first], data->lines[second], cause);
	return vc_fail(err, VC_EDATA,
	               "not separable: %s:%zu and %s:%zu have equal inputs and %s; use a finite -C",
	               file, data->lines[first], other, data->lines[second], cause);
}

static int compare_labels(struct twin_range *ranges, const uint32_t *twin,
                          const struct vc_data *data, double epsilon, struct vc_err *err)
{
	for (uint32_t i = 0; i < data->n; i++) {
		struct twin_range *range = &ranges[twin[i]];

		if (twin[i] == i)
			*range = (struct twin_range){i, i};
		else if (label_of(data, i) < label_of(data, range->low))
			range->low = i;
		else if (label_of(data, i) > label_of(data, range->high))
			range->high = i;
		if (label_of(data, range->high) - label_of(data, range->low) > 2 * epsilon)
			return refuse(data, range, err);
	}
	return 0;
}

int vc_svm_refuse_twins(const struct vc_rows *rows, const struct vc_data *data, double epsilon,
                        struct vc_err *err)
{
	struct vc_arena arena = {0};
	uint32_t *twin = vc_arena_take(&arena, rows->n, sizeof *twin);
	struct twin_range *ranges = vc_arena_take(&arena, rows->n, sizeof *ranges);
	int result = arena.failed ? vc_fail_memory(err) : vc_rows_find_twins(twin, rows, err);

	if (result == 0)
		result = compare_labels(ranges, twin, data, epsilon, err);
	vc_arena_free(&arena);
	return result;
}
