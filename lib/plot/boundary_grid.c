#include "plot/boundary_grid.h"
#include "describe/words.h"
#include <math.h>
#include <string.h>

static const struct vc_column *find_column(const struct vc_data *data, const char *name)
{
	for (size_t j = 0; j < data->d; j++)
		if (vc_is_ordered(&data->x[j]) && strcmp(data->x[j].name, name) == 0)
			return &data->x[j];
	return NULL;
}

static bool computable(const struct vc_data *data, const struct vc_recipe *recipe)
{
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		if (!find_column(data, part->name) && !computable(data, part))
			return false;
	return recipe->first && !recipe->levels;
}

/* The slot of a column is its axis. The rawest columns that the data has are preferred. */
static int bind(struct vc_boundary_grid *grid, struct vc_recipe *recipe, struct vc_err *err)
{
	const struct vc_column *column = find_column(&grid->data, recipe->name);

	recipe->slot = recipe->key = VC_NONE;
	if (computable(&grid->data, recipe)) {
		for (struct vc_recipe *part = recipe->first; part; part = part->next)
			if (bind(grid, part, err) < 0)
				return -1;
		return 0;
	}
	if (!column)
		return vc_fail(
		        err, VC_EDATA,
		        "%s: --as boundary draws columns of numbers or dates, and none gives the "
		        "model's input '%.120s'",
		        grid->data.file_names[0], recipe->name);
	for (recipe->slot = 0; recipe->slot < 2; recipe->slot++) {
		if (!grid->columns[recipe->slot])
			grid->columns[recipe->slot] = column;
		if (grid->columns[recipe->slot] == column)
			return 0;
	}
	return vc_fail(err, VC_EDATA,
	               "--as boundary draws two columns, and the model uses '%.80s', '%.80s' and "
	               "'%.80s'; fit it to two with -x",
	               grid->columns[0]->name, grid->columns[1]->name, column->name);
}

static int bind_all(struct vc_boundary_grid *grid, const struct vc_model *model, struct vc_err *err)
{
	for (size_t j = 0; j < model->input_count; j++)
		if (bind(grid, grid->recipes[j], err) < 0)
			return -1;
	return 0;
}

/* A tree may test fewer than two columns; the data's first ones make up the number. */
static int choose_columns(struct vc_boundary_grid *grid, const struct vc_model *model,
                          struct vc_err *err)
{
	const struct vc_column **columns = grid->columns;

	if (bind_all(grid, model, err) < 0)
		return -1;
	for (const struct vc_column *x = grid->data.x; x < grid->data.x + grid->data.d; x++)
		if (!columns[1] && vc_is_ordered(x) && x != columns[0] &&
		    (model->target.classes || !columns[0]))
			columns[columns[0] != NULL] = x;

	if (!columns[1] || columns[0] < columns[1])
		return 0;
	const struct vc_column *later = columns[0];

	columns[0] = columns[1];
	columns[1] = later;
	return bind_all(grid, model, err);
}

static void fit_axis(struct vc_plot_axis *axis, const double *values, size_t n, double *scratch)
{
	memcpy(scratch, values, n * sizeof *scratch);
	vc_axis_fit(axis, scratch, n, VC_AXIS_LINEAR);
	const double margin = axis->names ? 0 : (axis->high - axis->low) / 20;

	axis->low -= margin;
	axis->high += margin;
}

static int place_rows(struct vc_boundary_grid *grid, struct vc_showing *show, struct vc_err *err)
{
	const struct vc_data *data = &grid->data;
	const struct vc_target *target = &show->model->target;
	double *scratch;

	if (!grid->columns[0])
		return vc_fail(err, VC_EDATA, "%s: there is no column of numbers or dates to draw",
		               data->file_names[0]);
	if (!VC_TAKE(&show->arena, grid->heights, data->n) ||
	    !VC_TAKE(&show->arena, grid->classes, data->n) ||
	    !VC_TAKE(&show->arena, scratch, data->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; i++) {
		if (data->labels)
			grid->classes[i] =
			        vc_class_find(target, data->target.classes->items[data->labels[i]]);
		grid->heights[i] = grid->columns[1] ? grid->columns[1]->values[i]
		                   : data->labels   ? data->labels[i]
		                                    : data->y[i];
	}
	for (size_t a = 0; a < 2; a++) {
		const struct vc_column *column = grid->columns[a];

		grid->axes[a] =
		        (struct vc_plot_axis){.label = column ? column->name : target->name,
		                              .date = column && column->type == VC_DATE,
		                              .names = column ? NULL : data->target.classes};
		fit_axis(&grid->axes[a], column ? column->values : grid->heights, data->n, scratch);
	}
	return 0;
}

int vc_boundary_grid_open(struct vc_boundary_grid *grid, struct vc_showing *show,
                          struct vc_err *err)
{
	const struct vc_model *model = show->model;
	struct vc_source source = *show->data;

	source.label = source.label ? source.label : model->target.name;
	if (vc_data_read(&grid->data, &source, model->target.classes ? VC_CLASSIFY : VC_REGRESS,
	                 show->run, err) < 0) {
		/* A label that the model names, and the table lacks, is no fault of the command
		 * line. */
		err->code = err->code == VC_EUSAGE && !show->data->label ? VC_EDATA : err->code;
		return -1;
	}
	grid->recipes = show->recipes;
	if (choose_columns(grid, model, err) < 0)
		return -1;
	return place_rows(grid, show, err);
}

static int predict_line(struct vc_predictions *out, const struct vc_boundary_grid *grid,
                        const struct vc_model *model, struct vc_predictor *predictor,
                        const struct vc_column *line, struct vc_arena *arena, struct vc_err *err)
{
	struct vc_column *inputs;
	size_t culprit;

	if (!VC_TAKE(arena, inputs, model->input_count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < model->input_count; j++) {
		double *values;

		if (!VC_TAKE(arena, values, out->n))
			return vc_fail_memory(err);
		for (size_t i = 0; i < out->n; i++)
			if (!isfinite(values[i] = vc_recipe_value(grid->recipes[j], line, i)))
				return vc_fail(err, VC_EDATA, "%.200s overflows within the picture",
				               model->inputs[j].name);
		inputs[j] = model->inputs[j];
		inputs[j].values = values;
	}
	return vc_predictor_run(predictor, out, 0, inputs, out->n, &culprit, err);
}

int vc_boundary_grid_predict(struct vc_predictions *out, const struct vc_boundary_grid *grid,
                             const struct vc_model *model, struct vc_predictor *predictor,
                             double height, struct vc_err *err)
{
	const struct vc_plot_axis *axes = grid->axes;
	struct vc_arena arena = {0};
	double *x, *y;
	int result =
	        VC_TAKE(&arena, x, out->n) && VC_TAKE(&arena, y, out->n) ? 0 : vc_fail_memory(err);

	if (result == 0) {
		const struct vc_column line[] = {{.values = x}, {.values = y}};

		for (size_t i = 0; i < out->n; i++) {
			x[i] = axes[0].low +
			       (axes[0].high - axes[0].low) * (double)i / (double)(out->n - 1);
			y[i] = axes[1].low + (axes[1].high - axes[1].low) * height;
		}
		result = predict_line(out, grid, model, predictor, line, &arena, err);
	}
	vc_arena_free(&arena);
	return result;
}
