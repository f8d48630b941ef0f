/* Partial dependence (Friedman 2001): the mean score when every row is given the same value in one
 * column, and keeps its other cells. */
#include "base/sort.h"
#include "describe/row_sample.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 1000, MOST_POINTS = 20 };

/* A value of a column. `row` is a sampled row that has it. */
struct effect_point {
	uint32_t row;

	double *means;
};

struct effect_curve {
	size_t column;
	struct effect_point points[MOST_POINTS + 1];
	size_t count;
	double span; /* of the means */
};

struct effect_job {
	struct vc_showing *show;
	struct vc_row_sample sample;
	size_t first, outputs; /* the classes whose scores are shown; or 0 and 1 */
	uint32_t *order;
	double *keys;
};

/* The first slot that reads the column. */
static const struct vc_column *reading_of(const struct vc_row_sample *sample, size_t column)
{
	const struct vc_column *found = NULL;

	for (size_t slot = sample->slots; slot--;)
		if (vc_slot_reads(sample, slot, column))
			found = &sample->original[slot];
	return found;
}

/* Every value if there are few. Else they are taken at even steps among the distinct values, less
 * the extremes, so that the tail of a column that is mostly 0 is not passed over. */
static int choose_values(struct effect_job *job, struct effect_curve *curve, const double *values,
                         struct vc_err *err)
{
	uint32_t *order = job->order;
	size_t n = job->sample.n, distinct = 0;

	if (vc_sort_order(order, values, n, err) < 0)
		return -1;
	const uint32_t last = order[n - 1];

	while (n && isnan(values[order[n - 1]]))
		n--;
	for (size_t i = 0; i < n; i++)
		if (!distinct || values[order[i]] != values[order[distinct - 1]])
			order[distinct++] = order[i];
	const size_t count = vc_min_size(distinct, MOST_POINTS), trim = distinct / 100;

	for (size_t i = 0; i < count; i++)
		curve->points[curve->count++].row =
		        order[trim + i * (distinct - 2 * trim - 1) / vc_max_size(count - 1, 1)];
	if (isnan(values[last]))
		curve->points[curve->count++].row = last;
	return 0;
}

/* The commonest levels. All that the model does not name are one level to it. */
static int choose_levels(struct effect_job *job, struct effect_curve *curve, const uint32_t *codes,
                         struct vc_err *err)
{
	const size_t n = job->sample.n;

	for (size_t r = 0; r < n; r++) {
		size_t first = 0;

		while (codes[first] != codes[r])
			first++;
		job->keys[r] = 0;
		job->keys[first]--;
	}
	if (vc_sort_order(job->order, job->keys, n, err) < 0)
		return -1;
	for (size_t i = 0; i < vc_min_size(n, MOST_POINTS) && job->keys[job->order[i]] < 0; i++)
		curve->points[curve->count++].row = job->order[i];
	return 0;
}

static int try_point(struct effect_job *job, size_t column, struct effect_point *point,
                     struct vc_err *err)
{
	struct vc_row_sample *sample = &job->sample;
	const struct vc_predictions *predictions = &sample->predictions;

	if (!VC_TAKE(&job->show->arena, point->means, job->outputs))
		return vc_fail_memory(err);
	for (size_t r = 0; r < sample->n; r++)
		job->order[r] = point->row;
	if (vc_row_sample_predict(sample, column, job->order, err) < 0)
		return -1;
	for (size_t k = 0; k < job->outputs; k++) {
		for (size_t r = 0; r < sample->n; r++)
			point->means[k] += predictions->classes
			                           ? predictions->scores[r * predictions->classes +
			                                                 job->first + k]
			                           : predictions->values[r];
		point->means[k] /= (double)sample->n;
	}
	return 0;
}

static int compare_points(const void *a, const void *b)
{
	const struct effect_point *x = a, *y = b;
	const int order = vc_compare_doubles(y->means, x->means);

	return order ? order : vc_compare_u32(&x->row, &y->row);
}

static int trace_curve(struct effect_job *job, struct effect_curve *curve, struct vc_err *err)
{
	const struct vc_column *cells = reading_of(&job->sample, curve->column);
	const bool text = cells->type == VC_TEXT;

	if (cells->type == VC_SPARSE)
		return 0;
	if ((text ? choose_levels(job, curve, cells->codes, err)
	          : choose_values(job, curve, cells->values, err)) < 0)
		return -1;
	for (size_t i = 0; i < curve->count; i++)
		if (try_point(job, curve->column, &curve->points[i], err) < 0)
			return -1;
	for (size_t k = 0; k < job->outputs; k++)
		for (size_t a = 0; a < curve->count; a++)
			for (size_t b = 0; b < curve->count; b++)
				curve->span = fmax(curve->span, curve->points[a].means[k] -
				                                        curve->points[b].means[k]);
	if (text)
		qsort(curve->points, curve->count, sizeof *curve->points, compare_points);
	return 0;
}

static void put_point(struct effect_job *job, size_t column, const struct effect_point *point)
{
	const struct vc_column *cells = reading_of(&job->sample, column);
	const uint32_t code = cells->type == VC_TEXT ? cells->codes[point->row] : 0;
	struct vc_showing *show = job->show;
	const struct vc_dict *classes = show->model->target.classes;
	struct vc_buf name = {0};

	vc_tab_row(show);
	vc_tab_text(show, "column", vc_row_sample_names(&job->sample)->items[column].text);
	if (cells->type == VC_TEXT ? code == VC_MISSING : isnan(cells->values[point->row]))
		vc_buf_text(&show->cell, "(missing)");
	else if (cells->type == VC_TEXT)
		vc_buf_text(&show->cell,
		            code == VC_UNSEEN ? "(other)" : cells->levels->items[code].text);
	else
		vc_say_value(&show->cell, cells->values[point->row], cells->type == VC_DATE);
	vc_tab_put(show, "value");
	for (size_t k = 0; k < job->outputs; k++) {
		vc_buf_clear(&name);
		vc_buf_text(&name, classes ? "score(" : "predicted");
		vc_say_text(&name, classes ? classes->items[job->first + k].text : "");
		vc_buf_text(&name, classes ? ")" : "");
		vc_tab_number(show, vc_buf_string(&name), point->means[k]);
	}
	vc_buf_retire(&name, &show->text);
}

static int tabulate(struct effect_job *job, struct vc_err *err)
{
	const struct vc_row_sample *sample = &job->sample;
	struct vc_arena *arena = &job->show->arena;
	struct effect_curve *curves;
	size_t count = 0;

	VC_TAKE(arena, curves, sample->used_count);
	VC_TAKE(arena, job->order, vc_max_size(sample->n, sample->used_count));
	VC_TAKE(arena, job->keys, vc_max_size(sample->n, sample->used_count));
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t j = 0; j < vc_row_sample_names(sample)->count; j++) {
		if (!sample->used[j])
			continue;
		vc_progress(job->show->run, "trying values",
		            (double)count / (double)sample->used_count);
		curves[count].column = j;
		if (trace_curve(job, &curves[count++], err) < 0)
			return -1;
	}
	for (size_t c = 0; c < count; c++)
		job->keys[c] = -curves[c].span;
	if (vc_sort_order(job->order, job->keys, count, err) < 0)
		return -1;
	for (size_t c = 0; c < count; c++)
		for (size_t i = 0; i < curves[job->order[c]].count; i++)
			put_point(job, curves[job->order[c]].column,
			          &curves[job->order[c]].points[i]);
	if (!job->show->table.n && !job->show->text.failed)
		return vc_fail(err, VC_EDATA,
		               "the model uses no column of numbers, dates or text, so there is no "
		               "effect to show");
	return 0;
}

int vc_show_effect(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const size_t classes = vc_class_count(&model->target);
	struct effect_job job = {.show = show, .outputs = classes > 2 ? classes : 1};
	int result = vc_row_sample_open(&job.sample, show, false, MOST_ROWS, err);

	if (classes == 2)
		job.first = vc_sought_class(model);
	if (result == 0)
		result = tabulate(&job, err);
	vc_row_sample_close(&job.sample);
	return result;
}
