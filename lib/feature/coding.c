#include "feature/coding.h"
#include "base/number.h"
#include "base/sort.h"
#include "feature/recipe.h"
#include "feature/statistics.h"
#include <float.h>
#include <math.h>

struct coder {
	struct vc_dict *names;
	const struct vc_coding *coding;
	const struct vc_run *run;
	size_t n;
	const double *weights;
	struct vc_arena arena;  /* lasts for one column */
	struct vc_buf argument; /* the column in hand, as a recipe spells it */
	struct vc_buf name;
	struct vc_err *err;
};

/* Add the name that has been built up, and begin another. */
static int emit(struct coder *coder)
{
	const struct vc_span name = {vc_buf_string(&coder->name), coder->name.length};

	if (coder->name.failed || coder->argument.failed ||
	    vc_dict_add(coder->names, name) == VC_NONE)
		return vc_fail_memory(coder->err);
	vc_buf_clear(&coder->name);
	return 0;
}

static void open_recipe(struct coder *coder, const char *word)
{
	vc_buf_text(&coder->name, word);
	vc_buf_char(&coder->name, '(');
	vc_buf_text(&coder->name, vc_buf_string(&coder->argument));
}

static void close_recipe(struct coder *coder, const double *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		vc_buf_char(&coder->name, ',');
		vc_buf_number(&coder->name, numbers[i] + 0.0);
	}
	vc_buf_char(&coder->name, ')');
}

static int code_scaled(struct coder *coder, const struct vc_column *column,
                       const struct vc_moments *moments, int scale)
{
	if (scale != VC_SCALE_NONE)
		vc_buf_text(&coder->name, scale == VC_SCALE_RANGE ? "range(" : "z(");
	if (column->missing) {
		open_recipe(coder, "fill");
		close_recipe(coder, &moments->mean, 1);
	} else if (scale == VC_SCALE_NONE) {
		vc_recipe_alone(&coder->name, column, vc_buf_string(&coder->argument));
	} else {
		vc_buf_text(&coder->name, vc_buf_string(&coder->argument));
	}
	if (scale == VC_SCALE_RANGE)
		close_recipe(coder, (double[]){moments->low, moments->high}, 2);
	else if (scale != VC_SCALE_NONE)
		close_recipe(coder, (double[]){moments->mean, moments->deviation}, 2);
	return emit(coder);
}

/* The log or the rank of the column, and that as a z-score. */
static int code_reshaped(struct coder *coder, const struct vc_column *column,
                         const struct vc_value_counts *distribution)
{
	const bool ranked = coder->coding->scale == VC_SCALE_RANK;
	double knots[2 * VC_KNOTS_MAX], *values;
	struct vc_recipe step = {.op = ranked ? VC_OP_RANK : VC_OP_LOG, .knots = knots};

	if (ranked)
		step.knot_count = vc_rank_knots(knots, distribution);
	else
		step.a = fmax(vc_round_digits(vc_typical_size(distribution) / VC_LOG_REACH, 1,
		                              VC_NEAREST),
		              DBL_MIN);
	if (!VC_TAKE(&coder->arena, values, coder->n))
		return vc_fail_memory(coder->err);
	for (size_t i = 0; i < coder->n; i++) {
		values[i] = vc_recipe_apply(&step, column->values[i]);
		if (isinf(values[i]))
			return vc_fail(coder->err, VC_EDATA,
			               "column '%.80s': its numbers are too far apart in size; use "
			               "--scale z",
			               column->name);
	}
	open_recipe(coder, ranked ? "rank" : "log");
	close_recipe(coder, ranked ? knots : &step.a, ranked ? 2 * step.knot_count : 1);
	const struct vc_moments moments = vc_moments_of(values, coder->weights, coder->n);
	struct vc_buf raw = coder->argument;

	coder->argument = coder->name;
	coder->name = (struct vc_buf){0};
	const int status = code_scaled(coder, column, &moments, VC_SCALE_Z);

	vc_buf_free(&coder->argument);
	coder->argument = raw;
	return status;
}

static int emit_bin(struct coder *coder, double low, double high)
{
	open_recipe(coder, "bin");
	close_recipe(coder, (double[]){low, high}, 2);
	return emit(coder);
}

/* Each bin aims at an equal share of the rows that are left, so that a value that fills many rows
 * uses up only one. It closes where it comes nearest, or where each value left can have its own. */
static int code_bins(struct coder *coder, const struct vc_value_counts *distribution)
{
	const double *below = distribution->below;
	const size_t count = distribution->count;
	size_t bins = coder->coding->bins, start = 0;
	double low = -INFINITY;

	for (size_t end = 1; end < count && bins > 1; end++) {
		const double share = (below[count] - below[start]) / (double)bins;

		if (count - end >= bins && (below[end] + below[end + 1]) / 2 - below[start] < share)
			continue;
		if (emit_bin(coder, low, distribution->values[end - 1]) < 0)
			return -1;
		low = distribution->values[end - 1];
		start = end;
		bins--;
	}
	return emit_bin(coder, low, INFINITY);
}

static int code_values(struct coder *coder, const struct vc_column *column)
{
	const struct vc_coding *coding = coder->coding;
	const struct vc_moments moments = vc_moments_of(column->values, coder->weights, coder->n);
	const int scale = coding->bins ? VC_SCALE_Z : coding->scale;
	const bool varies = moments.low < moments.high, binned = varies && coding->bins;
	/* A date has no zero from which a log could start. */
	const bool reshaped = varies && (scale == VC_SCALE_RANK ||
	                                 (scale == VC_SCALE_LOG && column->type != VC_DATE));
	const size_t depth =
	        binned ? 1 : (size_t)(column->missing > 0) + (scale != VC_SCALE_NONE) + reshaped;
	struct vc_value_counts distribution;

	if (vc_recipe_argument(&coder->argument, column, depth, coder->err) < 0)
		return -1;
	if (!binned && !reshaped)
		return code_scaled(coder, column, &moments, scale);
	if (vc_count_values(&distribution, column->values, coder->weights, coder->n, &coder->arena,
	                    coder->err) < 0)
		return -1;
	return binned ? code_bins(coder, &distribution)
	              : code_reshaped(coder, column, &distribution);
}

static int code_ordered(struct coder *coder, const struct vc_column *column)
{
	if (code_values(coder, column) < 0)
		return -1;
	if (!column->missing)
		return 0;
	open_recipe(coder, "miss");
	close_recipe(coder, NULL, 0);
	return emit(coder);
}

/* Levels are numbered as in the column, and the missing one comes after them. */
static void add_level(struct coder *coder, const struct vc_dict *levels, size_t level)
{
	vc_buf_char(&coder->name, ',');
	vc_recipe_level(&coder->name, level < levels->count ? levels->items[level].text : NULL);
}

/* `rarity` is minus each level's rows, and becomes 0 for those that get no column of their own. */
static int emit_levels(struct coder *coder, const struct vc_column *column, double *rarity,
                       uint32_t *order, size_t count)
{
	const size_t most = coder->coding->max_levels;
	size_t present = 0;

	for (size_t level = 0; level < count; level++)
		present += rarity[level] != 0;
	const bool pooled = present > most;

	if (pooled && vc_sort_order(order, rarity, count, coder->err) < 0)
		return -1;
	for (size_t rank = most - 1; pooled && rank < count; rank++)
		rarity[order[rank]] = 0;
	for (size_t level = 0; level < count; level++) {
		if (rarity[level] == 0)
			continue;
		open_recipe(coder, "is");
		add_level(coder, column->levels, level);
		close_recipe(coder, NULL, 0);
		if (emit(coder) < 0)
			return -1;
	}
	if (!pooled)
		return 0;
	vc_tell(coder->run, VC_NOTE,
	        "column '%.80s': the rarest %zu of its %zu levels share one column; see "
	        "--max-levels",
	        column->name, present - most + 1, present);
	open_recipe(coder, "other");
	for (size_t level = 0; level < count; level++)
		if (rarity[level] != 0)
			add_level(coder, column->levels, level);
	close_recipe(coder, NULL, 0);
	return emit(coder);
}

static int code_text(struct coder *coder, const struct vc_column *column)
{
	const size_t levels = column->levels->count;
	double *rarity;
	uint32_t *order;

	if (!VC_TAKE(&coder->arena, rarity, levels + 1) ||
	    !VC_TAKE(&coder->arena, order, levels + 1))
		return vc_fail_memory(coder->err);
	if (vc_recipe_argument(&coder->argument, column, 1, coder->err) < 0)
		return -1;
	for (size_t i = 0; i < coder->n; i++)
		rarity[vc_min_size(column->codes[i], levels)] -=
		        coder->weights ? coder->weights[i] : 1;
	return emit_levels(coder, column, rarity, order, levels + 1);
}

int vc_choose_recipes(struct vc_dict *names, const struct vc_data *data,
                      const struct vc_coding *coding, const struct vc_run *run, struct vc_err *err)
{
	struct coder coder = {.names = names,
	                      .coding = coding,
	                      .run = run,
	                      .n = data->n,
	                      .weights = data->weights,
	                      .err = err};
	int result = 0;

	for (size_t j = 0; j < data->d && result == 0; j++) {
		const struct vc_column *column = &data->x[j];

		vc_buf_clear(&coder.argument);
		vc_arena_free(&coder.arena);
		if (column->type == VC_SPARSE) {
			vc_buf_text(&coder.name, column->name);
			result = emit(&coder);
		} else {
			result = column->type == VC_TEXT ? code_text(&coder, column)
			                                 : code_ordered(&coder, column);
		}
	}
	vc_arena_free(&coder.arena);
	vc_buf_free(&coder.argument);
	vc_buf_free(&coder.name);
	return result;
}
