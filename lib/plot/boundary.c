/* Rows in two dimensions, over the regions into which a model divides them. */
#include "base/rng.h"
#include "describe/words.h"
#include "plot/boundary_grid.h"
#include "plot/contour.h"
#include <math.h>

enum { SIDE = 480, MOST_POINTS = 3000, MOST_CLASSES = 56, SHADES = 7, LINE = 22, TOP = 44 };

/* A row that is drawn. */
struct drawn_row {
	size_t row, kind;
	double x, y;
	uint64_t company; /* a bit for each kind of row in this place */
};

struct picture {
	struct vc_showing *show;
	struct vc_buf *out, text;
	struct vc_boundary_grid grid;
	struct vc_surface field;
	size_t classes;
	bool curve;       /* regression on one column */
	bool smooth;      /* `values` is a continuous function, not a step */
	double *values;   /* at each node: the prediction, or with two classes the second's score */
	uint32_t *labels; /* at each node */
	bool *support;    /* for each row; NULL if they are not known */
	struct drawn_row *spots;
	size_t spot_count;
	double radius;
	struct vc_plot_axis shades;
	double legend_x, legend_y;
};

static int sweep(struct picture *picture, struct vc_err *err)
{
	struct vc_model model = *picture->show->model;
	const struct vc_surface *field = &picture->field;
	struct vc_predictor *predictor = NULL;
	struct vc_predictions line;

	/* So that a score is the sum itself. */
	if (picture->smooth) {
		model.calibrated = model.cut.present = false;
		model.rule = model.rule == VC_SOFTMAX ? VC_LARGEST : model.rule;
	}
	if (vc_predictions_open(&line, field->across, picture->classes, picture->smooth, err) < 0)
		return -1;
	int result = vc_predictor_open(&predictor, &model, picture->show->run, err);

	for (size_t y = 0, node = 0; y < field->down && result == 0; y++) {
		result = vc_boundary_grid_predict(&line, &picture->grid, &model, predictor,
		                                  1 - (double)y / (double)(field->down - 1), err);
		for (size_t x = 0; x < field->across; x++, node++) {
			picture->labels[node] = line.labels ? line.labels[x] : 0;
			picture->values[node] = line.values   ? line.values[x]
			                        : line.scores ? line.scores[2 * x + 1]
			                                      : 0;
		}
		vc_progress(picture->show->run, "drawing", (double)y / (double)field->down);
	}
	vc_predictor_close(predictor);
	vc_predictions_free(&line);
	return result;
}

static int evaluate(struct picture *picture, struct vc_err *err)
{
	const struct vc_model *model = picture->show->model;
	struct vc_surface *field = &picture->field;
	struct vc_arena *arena = &picture->show->arena;

	const struct vc_tree *trees;
	const size_t tree_count = vc_model_trees(&trees, model);

	picture->smooth =
	        model->machine_count == 1 && (!picture->classes || !isnan(vc_deciding_sum(model)));
	/* A step needs a node for each pixel, as far as the model's cost allows. */
	const double affordable =
	        sqrt(3e8 / (double)(model->vectors.n + 20 * (model->input_count + tree_count) + 1));

	field->across = picture->smooth && !picture->curve
	                        ? SIDE / 3 + 1
	                        : (size_t)fmax(100, fmin(affordable, SIDE)) + 1;
	field->down = picture->grid.columns[1] ? field->across : 2;
	field->tolerance = picture->smooth ? 0.2
	                   : tree_count    ? 0.1
	                                   : 0.9 * SIDE / (double)field->across;
	if (!VC_TAKE(arena, picture->values, field->across * field->down) ||
	    !VC_TAKE(arena, picture->labels, field->across * field->down))
		return vc_fail_memory(err);
	field->values = picture->values;
	return sweep(picture, err);
}

/* A model knows its support vectors by row number, which is of use only in its own training table.
 */
static int find_support(struct picture *picture, struct vc_err *err)
{
	struct vc_showing *show = picture->show;
	const struct vc_model *model = show->model;
	const size_t n = picture->grid.data.n;
	bool same = vc_field_value(show->candidates, show->row, "n") == (double)n;

	if (!model->has_margins)
		return 0;
	if (!VC_TAKE(&show->arena, picture->support, n))
		return vc_fail_memory(err);
	for (size_t m = 0; m < model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m];

		for (size_t t = 0; t < machine->term_count && same; t++) {
			const struct vc_term *term = &machine->terms[t];
			const uint32_t class =
			        term->coef > 0 ? machine->positive : machine->negative;

			same = term->row < n &&
			       (!picture->classes || picture->grid.classes[term->row] == class);
			if (same)
				picture->support[term->row] = true;
		}
	}
	if (!same) {
		picture->support = NULL;
		vc_tell(show->run, VC_NOTE,
		        "these are not the training rows, so no support vector is marked");
	}
	return 0;
}

static void draw_level(struct picture *picture, double level, const char *fill, const char *stroke)
{
	vc_buf_printf(picture->out, "<path fill-rule='evenodd' fill='%s' %s d='", fill, stroke);
	vc_svg_contour(picture->out, &picture->field, level);
	vc_buf_text(picture->out, "'/>\n");
}

static const char boundary_stroke[] = "stroke='#222' stroke-width='1.8'";
static const char curve_stroke[] = "stroke='#d55e00' stroke-width='3'";
static const char margin_stroke[] = "stroke='#444' stroke-dasharray='6 4'";

static void draw_regions(struct picture *picture)
{
	const size_t nodes = picture->field.across * picture->field.down;

	if (picture->smooth) {
		draw_level(picture, -INFINITY, vc_svg_tint(0), "");
		draw_level(picture, vc_deciding_sum(picture->show->model), vc_svg_tint(1),
		           boundary_stroke);
		for (int side = -1; side <= 1 && picture->show->model->has_margins; side += 2)
			draw_level(picture, side, "none", margin_stroke);
		return;
	}
	for (uint32_t c = 0; c < picture->classes; c++) {
		for (size_t node = 0; node < nodes; node++)
			picture->values[node] = picture->labels[node] >= c ? 1 : -1;
		draw_level(picture, 0, vc_svg_tint(c), boundary_stroke);
	}
}

/* From light to dark, so that the order shows without colour. */
static const char *shade(size_t step)
{
	static const char *const blues[SHADES] = {"#f4f9fd", "#d8e9f6", "#b4d4ec", "#87b9df",
	                                          "#5799cb", "#2f76b2", "#14508c"};

	return blues[step];
}

static double shade_floor(const struct picture *picture, size_t step)
{
	return picture->shades.low +
	       (picture->shades.high - picture->shades.low) * (double)step / SHADES;
}

static void draw_shades(struct picture *picture)
{
	for (size_t step = 0; step < SHADES; step++)
		draw_level(picture, step ? shade_floor(picture, step) : -INFINITY, shade(step), "");
}

/* Half the width of an SVM's tube, within which a residual costs nothing; else NaN. An interval
 * comes first. */
static double tube(const struct vc_showing *show)
{
	if (show->model->cover.present)
		return show->model->cover.radius;
	return show->model->has_margins ? vc_field_value(show->candidates, show->row, "epsilon")
	                                : NAN;
}

static void draw_curve(struct picture *picture)
{
	const struct vc_surface *field = &picture->field;
	const int sides = tube(picture->show) > 0;

	for (int side = -sides; side <= sides; side++) {
		const double offset = side ? side * tube(picture->show) : 0;

		vc_buf_printf(picture->out, "<path fill='none' %s d='",
		              side ? margin_stroke : curve_stroke);
		for (size_t x = 0; x < field->across; x++)
			VC_SVG(picture->out, x ? " @ @" : "M@ @",
			       field->box.left +
			               field->box.width * (double)x / (double)(field->across - 1),
			       vc_svg_y(&field->box, &picture->grid.axes[1],
			                picture->values[x] + offset));
		vc_buf_text(picture->out, "'/>\n");
	}
}

/* The class of a row, or the shade of its value. A class that the model lacks comes last. */
static size_t kind_of(const struct picture *picture, size_t row)
{
	if (picture->classes)
		return vc_min_size(picture->grid.classes[row], picture->classes);
	const double share = vc_axis_place(&picture->shades, picture->grid.data.y[row]);

	return picture->curve ? 0 : (size_t)fmax(0, fmin(share * SHADES, SHADES - 1));
}

/* One row from each stretch of a long table: at random, since labels may repeat with a period. */
static int choose_spots(struct picture *picture, struct vc_err *err)
{
	const struct vc_boundary_grid *grid = &picture->grid;
	const struct vc_box *box = &picture->field.box;
	const size_t n = grid->data.n, shown = vc_min_size(n, MOST_POINTS);
	struct vc_rng rng = vc_rng_seed(1, "boundary");

	if (!VC_TAKE(&picture->show->arena, picture->spots, shown))
		return vc_fail_memory(err);
	picture->radius = shown > 1000 ? 2.4 : shown > 250 ? 3.2 : 4.2;
	for (size_t i = 0; i < shown; i++) {
		const size_t first = i * n / shown, end = (i + 1) * n / shown;
		const size_t row = first + vc_rng_below(&rng, end - first);
		const double x = grid->columns[0]->values[row], y = grid->heights[row];

		if (!isnan(x) && !isnan(y))
			picture->spots[picture->spot_count++] = (struct drawn_row){
			        row, kind_of(picture, row), vc_svg_x(box, &grid->axes[0], x),
			        vc_svg_y(box, &grid->axes[1], y), 0};
	}
	return 0;
}

/* Classes that share a place stand round it, so that the last one drawn does not hide the rest. */
static void spread_twins(struct picture *picture)
{
	struct drawn_row *const spots = picture->spots, *const end = spots + picture->spot_count;

	_Static_assert(MOST_CLASSES < 64, "a bit for each class, and one for strangers");
	for (struct drawn_row *spot = spots; spot < end; spot++)
		for (const struct drawn_row *other = spots; other < end; other++)
			if (other->x == spot->x && other->y == spot->y)
				spot->company |= UINT64_C(1) << other->kind;
	for (struct drawn_row *spot = spots; spot < end; spot++) {
		double before = 0, count = 0;

		for (size_t kind = 0; kind <= picture->classes; kind++) {
			before = kind == spot->kind ? count : before;
			count += (double)(spot->company >> kind & 1);
		}
		if (count > 1) {
			spot->x -= 0.8 * picture->radius * cos(2 * M_PI * before / count);
			spot->y -= 0.8 * picture->radius * sin(2 * M_PI * before / count);
		}
	}
}

/* The rows of one kind as one path, or with SIZE_MAX a ring for each support vector. */
static size_t draw_rows(struct picture *picture, size_t kind)
{
	const bool rings = kind == SIZE_MAX, shaded = !picture->classes && !picture->curve;
	size_t drawn = 0;

	for (size_t i = 0; i < picture->spot_count; i++) {
		const struct drawn_row *spot = &picture->spots[i];

		if (rings ? !picture->support[spot->row] : spot->kind != kind)
			continue;
		if (!drawn++)
			vc_buf_printf(picture->out,
			              "<path fill='%s' stroke='%s' stroke-width='%s' d='",
			              rings    ? "none"
			              : shaded ? shade(kind)
			                       : vc_svg_colour(kind),
			              rings || shaded ? "#222" : "#fff", rings ? "1" : ".6");
		vc_svg_shape(picture->out, rings || shaded ? 0 : kind, spot->x, spot->y,
		             picture->radius + (rings ? 3 : 0));
	}
	vc_buf_text(picture->out, drawn ? "'/>\n" : "");
	return drawn;
}

/* End a line of the legend with picture->text and then `words`. */
static void caption(struct picture *picture, const char *words)
{
	vc_say_text(&picture->text, words);
	vc_cut_text(&picture->text, 22);
	vc_svg_text(picture->out, picture->legend_x + 32, picture->legend_y + 5, "",
	            vc_buf_string(&picture->text));
	vc_buf_clear(&picture->text);
	picture->legend_y += LINE;
}

static void swatch(struct picture *picture, const char *fill)
{
	VC_SVG(picture->out, "<rect x='@' y='@' width='24' height='18' ", picture->legend_x,
	       picture->legend_y - 9);
	vc_buf_printf(picture->out, "fill='%s'/>\n", fill);
}

static void key_line(struct picture *picture, const char *stroke, const char *words)
{
	vc_buf_printf(picture->out, "<path %s ", stroke);
	VC_SVG(picture->out, "d='M@ @h24'/>\n", picture->legend_x, picture->legend_y);
	caption(picture, words);
}

static void draw_legend(struct picture *picture, size_t drawn, bool strangers)
{
	const struct vc_model *model = picture->show->model;

	for (size_t c = 0; c < picture->classes + strangers; c++) {
		swatch(picture, c < picture->classes ? vc_svg_tint(c) : "none");
		vc_svg_marker(picture->out, c, false, picture->legend_x + 12, picture->legend_y, 4);
		caption(picture, c < picture->classes ? model->target.classes->items[c].text
		                                      : "another class");
	}
	for (size_t step = SHADES; !picture->classes && !picture->curve && step--;) {
		swatch(picture, shade(step));
		vc_buf_text(&picture->text, step ? "above " : "up to ");
		vc_say_digits(&picture->text, shade_floor(picture, step ? step : 1), 4);
		caption(picture, "");
	}
	if (picture->classes)
		key_line(picture, boundary_stroke, "boundary");
	if (picture->curve)
		key_line(picture, curve_stroke, "predicted");
	if (picture->curve ? tube(picture->show) > 0
	                   : picture->classes && picture->smooth && model->has_margins)
		key_line(picture, margin_stroke,
		         picture->curve && model->cover.present ? "interval" : "margins");
	if (picture->support) {
		VC_SVG(picture->out, "<circle cx='@' cy='@' r='7' fill='none' stroke='#222'/>\n",
		       picture->legend_x + 12, picture->legend_y);
		caption(picture, "support vectors");
	}
	if (drawn < picture->grid.data.n) {
		vc_buf_printf(&picture->text, "%zu of %zu rows", drawn, picture->grid.data.n);
		caption(picture, "");
	}
}

static void draw(struct picture *picture)
{
	const struct vc_showing *show = picture->show;
	const struct vc_box *box = &picture->field.box;
	struct vc_buf *out = picture->out;
	struct vc_span text;
	size_t drawn = 0, last = 0;

	vc_say_text(&picture->text, show->model->target.name);
	if (vc_candidates_field(&text, show->candidates, show->row, "family"))
		vc_buf_printf(&picture->text, ": %.*s", VC_QUOTE(text));
	if (vc_candidates_field(&text, show->candidates, show->row, "k"))
		vc_buf_printf(&picture->text, ", k=%.*s", VC_QUOTE(text));
	else if (vc_candidates_field(&text, show->candidates, show->row, "params"))
		vc_buf_printf(&picture->text, ", %.*s", VC_QUOTE(text));
	vc_cut_text(&picture->text, 70);
	picture->legend_x = box->left + SIDE + 16;
	picture->legend_y = TOP + 12;
	vc_svg_open(out, picture->legend_x + 200,
	            TOP + fmax(SIDE + 56, LINE * (double)(picture->classes + 6)),
	            vc_buf_string(&picture->text));
	vc_svg_text(out, box->left, 28, VC_SVG_BOLD " font-size='16'",
	            vc_buf_string(&picture->text));
	vc_buf_clear(&picture->text);
	vc_svg_clip(out, box, 0);
	if (picture->classes)
		draw_regions(picture);
	else if (!picture->curve)
		draw_shades(picture);
	for (size_t kind = 0; kind <= (picture->classes ? picture->classes : SHADES); kind++)
		drawn += last = draw_rows(picture, kind);
	if (picture->support)
		draw_rows(picture, SIZE_MAX);
	if (picture->curve)
		draw_curve(picture);
	vc_svg_close(out);
	vc_svg_x_axis(out, box, &picture->grid.axes[0], 0);
	vc_svg_y_axis(out, box, &picture->grid.axes[1], 0, true);
	draw_legend(picture, drawn, last > 0);
	vc_svg_close(out);
}

static int prepare(struct picture *picture, struct vc_err *err)
{
	const struct vc_data *data = &picture->grid.data;

	if (vc_boundary_grid_open(&picture->grid, picture->show, err) < 0)
		return -1;
	picture->curve = !picture->classes && !picture->grid.columns[1];
	picture->field.box = (struct vc_box){vc_svg_y_margin(picture->out, &picture->grid.axes[1]),
	                                     TOP, SIDE, SIDE};
	picture->shades = (struct vc_plot_axis){.low = INFINITY, .high = -INFINITY};
	for (size_t i = 0; !picture->classes && i < data->n; i++) {
		picture->shades.low = fmin(picture->shades.low, data->y[i]);
		picture->shades.high = fmax(picture->shades.high, data->y[i]);
	}
	if (choose_spots(picture, err) < 0)
		return -1;
	if (picture->classes)
		spread_twins(picture);
	if (evaluate(picture, err) < 0)
		return -1;
	return find_support(picture, err);
}

int vc_show_boundary(struct vc_showing *show, struct vc_err *err)
{
	struct picture picture = {
	        .show = show, .out = &show->text, .classes = vc_class_count(&show->model->target)};

	if (picture.classes > MOST_CLASSES)
		return vc_fail(err, VC_ELIMIT,
		               "--as boundary tells %d classes apart, and there are %zu",
		               MOST_CLASSES, picture.classes);
	const int result = prepare(&picture, err);

	if (result == 0)
		draw(&picture);
	vc_buf_retire(&picture.text, picture.out);
	vc_data_free(&picture.grid.data);
	return result;
}
