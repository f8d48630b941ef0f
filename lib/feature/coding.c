#include "feature/coding.h"
#include "base/sort.h"
#include "feature/recipe.h"
#include <math.h>
#include <stdlib.h>

struct chooser {
	struct vc_dict *names;
	const struct vc_coding *coding;
	const struct vc_run *run;
	size_t n;
	struct vc_buf argument; /* the column in hand, as a recipe spells it */
	struct vc_buf name;
	struct vc_err *err;
};

/* Add the name that has been built up, and begin another. */
static int emit(struct chooser *chooser)
{
	const struct vc_span name = {vc_buf_string(&chooser->name), chooser->name.length};

	if (chooser->name.failed || chooser->argument.failed ||
	    vc_dict_add(chooser->names, name) == VC_NONE)
		return vc_fail_memory(chooser->err);
	vc_buf_clear(&chooser->name);
	return 0;
}

static void open_recipe(struct chooser *chooser, const char *word)
{
	vc_buf_text(&chooser->name, word);
	vc_buf_char(&chooser->name, '(');
	vc_buf_text(&chooser->name, vc_buf_string(&chooser->argument));
}

static void close_recipe(struct chooser *chooser, const double *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		vc_buf_char(&chooser->name, ',');
		vc_buf_number(&chooser->name, numbers[i] + 0.0);
	}
	vc_buf_char(&chooser->name, ')');
}

/* A sum that keeps what rounding loses, so the order of the rows all but never shows in it. */
struct sum {
	double value, lost;
};

static inline void add(struct sum *sum, double term)
{
	const double total = sum->value + term, part = total - sum->value;

	sum->lost += (sum->value - (total - part)) + (term - part);
	sum->value = total;
}

struct summary {
	size_t present;
	double low, high, mean;
	double deviation; /* of all n rows, with the mean in place of missing cells */
};

static struct summary summarise(const double *values, size_t n)
{
	struct summary summary = {.low = INFINITY, .high = -INFINITY};
	struct sum sum = {0}, squares = {0};
	int exponent;

	for (size_t i = 0; i < n; i++) {
		summary.present += isnan(values[i]) ? 0 : 1;
		summary.low = values[i] < summary.low ? values[i] : summary.low;
		summary.high = values[i] > summary.high ? values[i] : summary.high;
	}
	if (!summary.present)
		return (struct summary){0};
	summary.mean = summary.low;
	if (summary.low == summary.high)
		return summary;
	/* In units of a power of two, which is exact, no square overflows or vanishes. */
	frexp(fmax(-summary.low, summary.high), &exponent);
	const double scale = ldexp(1, exponent < -1000 ? 1000 : -exponent);

	for (size_t i = 0; i < n; i++)
		add(&sum, isnan(values[i]) ? 0 : values[i] * scale);
	const double mean = (sum.value + sum.lost) / (double)summary.present;

	for (size_t i = 0; i < n; i++) {
		const double offset = isnan(values[i]) ? 0 : values[i] * scale - mean;

		add(&squares, offset * offset);
	}
	summary.mean = fmin(summary.high, fmax(summary.low, mean / scale));
	summary.deviation = sqrt((squares.value + squares.lost) / (double)n) / scale;
	return summary;
}

static int code_scaled(struct chooser *chooser, const struct vc_column *column,
                       const struct summary *summary, int scale)
{
	if (scale != VC_SCALE_NONE)
		vc_buf_text(&chooser->name, scale == VC_SCALE_Z ? "z(" : "range(");
	if (summary->present < chooser->n) {
		open_recipe(chooser, "fill");
		close_recipe(chooser, &summary->mean, 1);
	} else if (scale == VC_SCALE_NONE) {
		vc_recipe_alone(&chooser->name, column, vc_buf_string(&chooser->argument));
	} else {
		vc_buf_text(&chooser->name, vc_buf_string(&chooser->argument));
	}
	if (scale == VC_SCALE_Z)
		close_recipe(chooser, (double[]){summary->mean, summary->deviation}, 2);
	else if (scale == VC_SCALE_RANGE)
		close_recipe(chooser, (double[]){summary->low, summary->high}, 2);
	return emit(chooser);
}

static int emit_bin(struct chooser *chooser, double low, double high)
{
	open_recipe(chooser, "bin");
	close_recipe(chooser, (double[]){low, high}, 2);
	return emit(chooser);
}

static size_t run_end(const double *values, const uint32_t *order, size_t from, size_t count)
{
	size_t end = from;

	while (end < count && values[order[end]] == values[order[from]])
		end++;
	return end;
}

/* Each bin aims at an equal share of the rows that are left, so that a value that fills many rows
 * uses up only one. It closes where it comes nearest, or where each value left can have its own. */
static int cut_bins(struct chooser *chooser, const double *values, const uint32_t *order,
                    size_t count)
{
	size_t bins = chooser->coding->bins, distinct = 0, start = 0;
	double low = -INFINITY;

	for (size_t at = 0; at < count; at = run_end(values, order, at, count))
		distinct++;
	for (size_t end = run_end(values, order, 0, count); end < count && bins > 1;) {
		const size_t next = run_end(values, order, end, count);
		const double share = (double)(count - start) / (double)bins;

		if (--distinct < bins ||
		    (double)(end - start) + (double)(next - end) / 2 >= share) {
			if (emit_bin(chooser, low, values[order[end - 1]]) < 0)
				return -1;
			low = values[order[end - 1]];
			start = end;
			bins--;
		}
		end = next;
	}
	return emit_bin(chooser, low, INFINITY);
}

static int code_bins(struct chooser *chooser, const double *values, size_t present)
{
	uint32_t *order;

	if (!VC_NEW(order, chooser->n))
		return vc_fail_memory(chooser->err);
	int status = vc_sort_order(order, values, chooser->n, chooser->err);

	if (status == 0)
		status = cut_bins(chooser, values, order, present);
	free(order);
	return status;
}

static int code_ordered(struct chooser *chooser, const struct vc_column *column)
{
	const struct vc_coding *coding = chooser->coding;
	const struct summary summary = summarise(column->values, chooser->n);
	const int scale = coding->bins ? VC_SCALE_Z : coding->scale;
	const bool binned = coding->bins && summary.low < summary.high;
	const bool holed = summary.present < chooser->n;
	const size_t depth = binned ? 1 : (size_t)holed + (scale != VC_SCALE_NONE);

	if (vc_recipe_argument(&chooser->argument, column, depth, chooser->err) < 0)
		return -1;
	if (binned && code_bins(chooser, column->values, summary.present) < 0)
		return -1;
	if (!binned && code_scaled(chooser, column, &summary, scale) < 0)
		return -1;
	if (!holed)
		return 0;
	open_recipe(chooser, "miss");
	close_recipe(chooser, NULL, 0);
	return emit(chooser);
}

/* Levels are numbered as in the column, and the missing one comes after them. */
static void add_level(struct chooser *chooser, const struct vc_dict *levels, size_t level)
{
	vc_buf_char(&chooser->name, ',');
	vc_recipe_level(&chooser->name, level < levels->count ? levels->items[level].text : NULL);
}

/* `rarity` is minus each level's rows, and becomes 0 for those that get no column of their own. */
static int emit_levels(struct chooser *chooser, const struct vc_column *column, double *rarity,
                       uint32_t *order, size_t count)
{
	const size_t most = chooser->coding->max_levels;
	const bool pooled = count > most;

	if (pooled && vc_sort_order(order, rarity, count, chooser->err) < 0)
		return -1;
	for (size_t rank = most - 1; pooled && rank < count; rank++)
		rarity[order[rank]] = 0;
	for (size_t level = 0; level < count; level++) {
		if (rarity[level] == 0)
			continue;
		open_recipe(chooser, "is");
		add_level(chooser, column->levels, level);
		close_recipe(chooser, NULL, 0);
		if (emit(chooser) < 0)
			return -1;
	}
	if (!pooled)
		return 0;
	vc_tell(chooser->run, VC_NOTE,
	        "column '%.80s': the rarest %zu of its %zu levels share one column; see "
	        "--max-levels",
	        column->name, count - most + 1, count);
	open_recipe(chooser, "other");
	for (size_t level = 0; level < count; level++)
		if (rarity[level] != 0)
			add_level(chooser, column->levels, level);
	close_recipe(chooser, NULL, 0);
	return emit(chooser);
}

static int code_text(struct chooser *chooser, const struct vc_column *column)
{
	const size_t levels = column->levels->count;
	double *rarity = vc_zalloc(levels + 1, sizeof *rarity);
	uint32_t *order = vc_alloc(levels + 1, sizeof *order);
	int result = rarity && order ? 0 : vc_fail_memory(chooser->err);

	vc_percent_encode(&chooser->argument, vc_span_of(column->name));
	for (size_t i = 0; i < chooser->n && result == 0; i++)
		rarity[vc_min_size(column->codes[i], levels)]--;
	if (result == 0)
		result =
		        emit_levels(chooser, column, rarity, order, levels + (rarity[levels] != 0));
	free(rarity);
	free(order);
	return result;
}

int vc_choose_recipes(struct vc_dict *names, const struct vc_data *data,
                      const struct vc_coding *coding, const struct vc_run *run, struct vc_err *err)
{
	struct chooser chooser = {
	        .names = names, .coding = coding, .run = run, .n = data->n, .err = err};
	int result = 0;

	for (size_t j = 0; j < data->d && result == 0; j++) {
		const struct vc_column *column = &data->x[j];

		vc_buf_clear(&chooser.argument);
		if (column->type == VC_SPARSE) {
			vc_buf_text(&chooser.name, column->name);
			result = emit(&chooser);
		} else {
			result = column->type == VC_TEXT ? code_text(&chooser, column)
			                                 : code_ordered(&chooser, column);
		}
	}
	vc_buf_free(&chooser.argument);
	vc_buf_free(&chooser.name);
	return result;
}
