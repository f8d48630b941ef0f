#include "learn/folds.h"
#include "base/rng.h"
#include "base/sort.h"

/* A fold trains on one class only if all rows of the other classes lie in it. */
static int check_classes(const struct vc_data *data, const uint32_t *fold, struct vc_arena *arena,
                         struct vc_err *err)
{
	const size_t classes = vc_class_count(&data->target);
	size_t *first = NULL, *counts = NULL, present = 0, spread = 0;
	bool *scattered = NULL;

	if (!VC_TAKE(arena, first, classes) || !VC_TAKE(arena, counts, classes) ||
	    !VC_TAKE(arena, scattered, classes))
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; i++) {
		const uint32_t class = data->labels[i];

		if (counts[class]++ == 0)
			first[class] = i;
		scattered[class] |= fold[i] != fold[first[class]];
	}
	for (size_t c = 0; c < classes; c++) {
		present += counts[c] > 0;
		spread += scattered[c];
	}
	for (size_t i = 0; spread < 2 && i < data->n; i++) {
		const uint32_t class = data->labels[i];
		size_t inside = 0;

		if (scattered[class] || first[class] != i)
			continue;
		for (size_t c = 0; c < classes; c++)
			inside += counts[c] > 0 && !scattered[c] && fold[first[c]] == fold[i];
		if (present - inside < 2)
			return vc_fail(
			        err, VC_EDATA,
			        "%s:%zu: column '%.80s': this %s of class \"%.*s\", so its fold "
			        "would train on one class only; add rows; or leave out --folds",
			        vc_data_file(data, i), data->lines[i], data->target.name,
			        counts[class] == 1 ? "is the only row" : "row's fold has every row",
			        VC_QUOTE(data->target.classes->items[class]));
	}
	return 0;
}

static int fail_too_few(const struct vc_data *data, size_t have, const char *units, size_t count,
                        struct vc_err *err)
{
	return vc_fail(err, VC_EDATA, "%s: %zu %s cannot make %zu folds; lower --folds",
	               vc_data_file(data, 0), have, units, count);
}

/* Deal the rows numbered in `rows`, in a random order and class by class. */
static int deal(uint32_t *fold, const struct vc_data *data, const uint32_t *rows, size_t n,
                size_t count, uint64_t seed, struct vc_arena *arena, struct vc_err *err)
{
	const size_t classes = vc_class_count(&data->target);
	struct vc_rng rng = vc_rng_seed(seed, "folds");
	uint32_t *order = NULL;
	size_t *turns = NULL;

	if (count > n)
		return fail_too_few(data, n, data->groups ? "groups" : "rows", count, err);
	if (!VC_TAKE(arena, turns, classes + 1) || !VC_TAKE(arena, order, n))
		return vc_fail_memory(err);
	for (size_t i = 0; data->labels && i < n; i++)
		turns[data->labels[rows[i]] + 1]++;
	for (size_t c = 0; c < classes; c++)
		turns[c + 1] += turns[c];
	vc_rng_permutation(&rng, order, n);
	for (size_t i = 0; i < n; i++) {
		const uint32_t row = rows[order[i]];

		fold[row] = (uint32_t)(turns[data->labels ? data->labels[row] : 0]++ % count);
	}
	return 0;
}

/* The first row of each group stands for it. */
static int deal_groups(uint32_t *fold, const struct vc_data *data, size_t count, uint64_t seed,
                       struct vc_arena *arena, struct vc_err *err)
{
	uint32_t *rows = NULL, *after_first = NULL;
	size_t n = 0;

	if (!VC_TAKE(arena, rows, data->n) ||
	    !VC_TAKE(arena, after_first, data->groups ? data->group_count : 0))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < data->n; i++) {
		if (data->groups && after_first[data->groups[i]] > 0)
			continue;
		if (data->groups)
			after_first[data->groups[i]] = i + 1;
		rows[n++] = i;
	}
	if (deal(fold, data, rows, n, count, seed, arena, err) < 0)
		return -1;
	for (size_t i = 0; data->groups && i < data->n; i++)
		fold[i] = fold[after_first[data->groups[i]] - 1];
	return 0;
}

/* Periods of about equal numbers of rows. Rows of one time stay together. */
static int cut_periods(uint32_t *fold, const struct vc_data *data, size_t count,
                       struct vc_arena *arena, struct vc_err *err)
{
	uint32_t *order = NULL, period = 0;
	size_t times = 1;

	if (!VC_TAKE(arena, order, data->n))
		return vc_fail_memory(err);
	if (vc_sort_order(order, data->times, data->n, err) < 0)
		return -1;
	for (size_t i = 1; i < data->n; i++)
		times += data->times[order[i]] != data->times[order[i - 1]];
	if (count > times)
		return fail_too_few(data, times, "different times", count, err);
	for (size_t i = 0; i < data->n; i++) {
		if (i > 0 && data->times[order[i]] != data->times[order[i - 1]]) {
			const bool due = (uint64_t)i * count >= (uint64_t)(period + 1) * data->n;

			times--; /* now those that are left */
			period += due || times < count - period;
		}
		fold[order[i]] = period;
	}
	return 0;
}

int vc_assign_folds(uint32_t *fold, const struct vc_data *data, size_t count, uint64_t seed,
                    struct vc_err *err)
{
	struct vc_arena arena = {0};
	int result = data->times && !data->groups
	                     ? cut_periods(fold, data, count, &arena, err)
	                     : deal_groups(fold, data, count, seed, &arena, err);

	if (result == 0 && data->labels)
		result = check_classes(data, fold, &arena, err);
	vc_arena_free(&arena);
	return result;
}
