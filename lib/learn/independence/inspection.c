#include "learn/independence/inspection.h"
#include "base/rng.h"
#include "base/sort.h"
#include "data/row_hashes.h"
#include "feature/recipe.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { STEPS = 512, FEWEST_STEPS = 8, QUANTILE_ROWS = 1024 };

static bool is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

static bool is_upper(char c)
{
	return c >= 'A' && c <= 'Z';
}

/* Take the last word off `name`. Words part at anything but a letter, and where a capital follows a
 * small letter. */
static struct vc_span take_last_word(struct vc_span *name)
{
	const char *const text = name->text;
	size_t end = name->length;

	while (end > 0 && !is_lower(text[end - 1]) && !is_upper(text[end - 1]))
		end--;
	size_t start = end;

	while (start > 0 && is_lower(text[start - 1]))
		start--;
	for (const bool capitals = start == end; start > 0 && is_upper(text[start - 1]);) {
		start--;
		if (!capitals)
			break;
	}
	name->length = start;
	return (struct vc_span){text + start, end - start};
}

static bool is_among(struct vc_span word, const char *list)
{
	struct vc_span rest = vc_span_of(list);

	for (struct vc_span item; vc_span_next(&item, &rest, ' ');)
		if (item.length == word.length &&
		    strncasecmp(item.text, word.text, word.length) == 0)
			return true;
	return false;
}

bool vc_names_identifier(const char *name)
{
	static const char holders[] =
	        "customer cust client patient subject user person participant respondent account "
	        "household member student employee speaker author device session individual";
	struct vc_span rest = vc_span_of(name);
	const struct vc_span last = take_last_word(&rest);

	if (is_among(last, "id uid uuid guid identifier") || is_among(last, holders))
		return true;
	if (last.length > 2 && is_among((struct vc_span){last.text + last.length - 2, 2}, "id"))
		return is_among((struct vc_span){last.text, last.length - 2}, holders);
	return is_among(last, "no nr nbr num number code key name") &&
	       is_among(take_last_word(&rest), holders);
}

bool vc_names_time(const char *name)
{
	struct vc_span rest = vc_span_of(name);
	const struct vc_span last = take_last_word(&rest);

	return is_among(last, "t ts time timestamp datetime date epoch day week month quarter year "
	                      "period step") &&
	       !is_among(take_last_word(&rest), "per");
}

/* Steps are taken in runs from all over the file, so that several series, one under another, count
 * as moving one way too. Held rows leave gaps in a counter. */
static void find_direction(struct vc_inspected_column *column, const struct vc_inspection *table)
{
	const size_t count = vc_min_size(table->n - 1, STEPS), run = 8;
	const double *const values = column->cells->values;
	double steps[STEPS], least = INFINITY;
	size_t rises = 0, falls = 0, units = 0;

	for (size_t s = 0; s < count; s++) {
		const size_t i = s + (table->n - 1 - count) * (s / run) / (STEPS / run - 1);
		const double step = values[table->rows[i + 1]] - values[table->rows[i]];

		rises += step > 0;
		falls += step < 0;
		steps[s] = fabs(step);
		if (rises > count / 8 && falls > count / 8)
			return;
	}
	for (size_t s = 0; s < count; s++)
		if (steps[s] > 0 && steps[s] < least)
			least = steps[s];
	for (size_t s = 0; s < count; s++)
		units += steps[s] > 0 && steps[s] < 4.5 * least;
	const double travel = fabs(vc_inspected_value(table, column->cells, table->n - 1) -
	                           vc_inspected_value(table, column->cells, 0));

	if (rises + falls >= FEWEST_STEPS)
		column->monotone = 8 * vc_min_size(rises, falls) <= rises + falls;
	else /* long runs of one value */
		column->monotone = vc_min_size(rises, falls) == 0 && travel > 0;
	column->counter = column->monotone && 10 * (rises + falls) >= 9 * count &&
	                  3 * units >= 2 * count && 2 * travel >= least * (double)table->n;
}

static int describe_column(struct vc_inspected_column *column, const struct vc_inspection *table,
                           struct vc_arena *arena, struct vc_err *err)
{
	struct vc_recipe *recipe;

	if (vc_recipe_parse(&recipe, column->cells->name, column->cells->type, arena, err) < 0)
		return -1;
	for (;; recipe = recipe->first) {
		column->date |= recipe->op == VC_OP_EPOCH || recipe->type == VC_DATE;
		column->redundant |= recipe->op == VC_OP_IS || recipe->op == VC_OP_OTHER ||
		                     recipe->op == VC_OP_BIN || recipe->op == VC_OP_MISS ||
		                     recipe->op == VC_OP_MUL || recipe->op == VC_OP_POW;
		if (!recipe->first)
			break;
	}
	column->raw_name = recipe->name;
	if (vc_is_ordered(column->cells) && !column->redundant && table->n > FEWEST_STEPS)
		find_direction(column, table);
	return 0;
}

static void choose_rows(struct vc_inspection *table)
{
	const struct vc_data *const data = table->data;
	size_t count = 0;

	/* Groups are numbered by their first rows. */
	for (size_t row = 0, next = 0; row < data->n; row++) {
		if (data->groups && data->groups[row] < next)
			continue;
		next = data->groups ? data->groups[row] + 1 : 0;
		table->rows[count++] = (uint32_t)row;
	}
	table->n = count;
}

static double label_value(const struct vc_data *data, size_t row)
{
	if (!data->labels)
		return data->y ? data->y[row] : NAN;
	return data->labels[row] == VC_MISSING ? (double)NAN : (double)data->labels[row];
}

static void stratify(struct vc_inspection *table)
{
	double sample[QUANTILE_ROWS] = {0};
	size_t count = 0;

	table->classes =
	        table->data->labels && vc_class_count(&table->data->target) <= VC_STRATA_MAX;
	for (size_t i = 0; !table->classes && i < table->n; i += table->n / QUANTILE_ROWS + 1)
		if (!isnan(label_value(table->data, table->rows[i])))
			sample[count++] = label_value(table->data, table->rows[i]);
	qsort(sample, count, sizeof *sample, vc_compare_doubles);
	const double quartiles[] = {sample[count / 4], sample[count / 2], sample[3 * count / 4]};
	const struct vc_data data = *table->data; /* a copy, which the bytes below cannot alias */
	const uint32_t *const rows = table->rows;
	uint8_t *const strata = table->strata;
	const bool classes = table->classes;

	for (size_t i = 0, n = table->n; i < n; i++) {
		const double label = label_value(&data, rows[i]);

		strata[i] = isnan(label) ? VC_STRATA_MAX
		            : classes    ? (uint8_t)label
		                      : (uint8_t)((label > quartiles[0]) + (label > quartiles[1]) +
		                                  (label > quartiles[2]));
	}
	for (size_t i = 0, n = table->n; i < n; i++)
		table->strata_sizes[strata[i]]++;
}

/* Copies may have been numbered afresh, so a row is known by its other cells. */
static bool only_labels_rows(const struct vc_inspected_column *column,
                             const struct vc_inspection *table)
{
	const struct vc_column *const cells = column->cells;

	if (cells->type == VC_TEXT && !column->input && cells->levels &&
	    10 * cells->levels->count >= 9 * table->data->n)
		return true;
	return column->counter || vc_names_identifier(column->raw_name);
}

static void hash_rows(struct vc_inspection *table, const uint64_t *input_hashes)
{
	const struct vc_data *const data = table->data;
	uint64_t *const hashes = table->hashes;

	memcpy(hashes, input_hashes, data->n * sizeof *hashes);
	for (size_t j = 0; j < table->width; j++)
		if (table->columns[j].input == table->columns[j].serial_number)
			vc_add_hash_terms(hashes, table->columns[j].cells, j, data->n,
			                  table->columns[j].input ? -1 : 1);
	for (size_t i = 0; i < table->n; i++) /* rows[i] >= i */
		hashes[i] = vc_mix(
		        vc_hash_value(hashes[table->rows[i]], label_value(data, table->rows[i])));
}

int vc_inspect(struct vc_inspection *table, const struct vc_data *data,
               const uint64_t *input_hashes, struct vc_arena *arena, struct vc_err *err)
{
	*table = (struct vc_inspection){.data = data, .width = data->d + data->unused_count};
	VC_TAKE(arena, table->columns, table->width);
	VC_TAKE(arena, table->rows, data->n);
	VC_TAKE(arena, table->hashes, data->n);
	VC_TAKE(arena, table->strata, data->n);
	if (arena->failed)
		return vc_fail_memory(err);
	choose_rows(table);
	stratify(table);
	for (size_t j = 0; j < table->width; j++) {
		struct vc_inspected_column *const column = &table->columns[j];

		column->input = j < data->d;
		column->cells = column->input ? &data->x[j] : &data->unused[j - data->d];
		if (describe_column(column, table, arena, err) < 0)
			return -1;
		column->serial_number = only_labels_rows(column, table);
	}
	hash_rows(table, input_hashes);
	return 0;
}
