/* The cells and recipes of a model as expressions: the formulas of feature/recipe.h, step for step.
 */
#include "export/formula.h"
#include "parse/format_tags.h"
#include <math.h>

bool vc_x_may_miss(const struct vc_formula *f, const struct vc_expr *x)
{
	return x && x->op == VC_X_VARIABLE && f->variables[x->index].may_miss;
}

const struct vc_expr *vc_x_unless_missing(struct vc_formula *f, const struct vc_expr *x,
                                          double otherwise, const struct vc_expr *value)
{
	if (!vc_x_may_miss(f, x))
		return value;
	return vc_x_if(f, vc_x(f, x, VC_X_IS_MISSING, NULL),
	               isnan(otherwise) ? vc_x(f, NULL, VC_X_MISSING, NULL)
	                                : vc_x_number(f, otherwise),
	               value);
}

const struct vc_expr *vc_x_or_missing(struct vc_formula *f, const struct vc_expr *test, bool too)
{
	return too && vc_x_may_miss(f, test->a)
	               ? vc_x(f, test, VC_X_OR, vc_x(f, test->a, VC_X_IS_MISSING, NULL))
	               : test;
}

static const struct vc_expr *let_step(struct vc_formula *f, const struct vc_expr *value,
                                      const char *name, bool missing)
{
	const struct vc_expr *x = vc_x_let(f, value);

	if (!f->arena.failed)
		f->variables[x->index] = (struct vc_formula_variable){value, name, missing, NULL};
	return x;
}

static uint32_t name_level(struct vc_formula *f, const struct vc_expr *x, struct vc_span level)
{
	const uint32_t code =
	        f->arena.failed ? VC_NONE : vc_dict_add(&vc_x_column(f, x)->levels, level);

	f->arena.failed |= code == VC_NONE;
	return code;
}

static const struct vc_expr *lower_cell(struct vc_formula *f, const struct vc_recipe *recipe)
{
	const struct vc_expr cell = {.op = VC_X_CELL, .index = (uint32_t)f->column_count};
	const struct vc_expr *x =
	        let_step(f, vc_x_node(f, cell), recipe->name, recipe->type != VC_SPARSE);
	const struct vc_expr *value = x;
	const char *tags = recipe->type == VC_TEXT ? NULL : recipe->format;
	double marker;

	f->arena.failed |= !VC_RESERVE(f->columns, f->column_capacity, f->column_count + 1);
	if (!f->arena.failed)
		f->columns[f->column_count++] =
		        (struct vc_formula_column){.recipe = recipe,
		                                   .variable = x->index,
		                                   .all_levels = !vc_model_takes_missing(f->model)};
	while (vc_tags_next_marker(&marker, &tags))
		value = vc_x_if(f, vc_x_with(f, x, VC_X_EQUAL, marker),
		                vc_x(f, NULL, VC_X_MISSING, NULL), value);
	return value == x ? x : let_step(f, value, NULL, true);
}

static const struct vc_expr *lower_listed(struct vc_formula *f, const struct vc_recipe *recipe,
                                          const struct vc_expr *x)
{
	const bool is = recipe->op == VC_OP_IS;
	bool missing = false;
	uint32_t *levels, count = 0;

	if (!VC_TAKE(&f->arena, levels, recipe->level_count) || f->arena.failed)
		return x;
	vc_x_column(f, x)->all_levels &= is;
	for (size_t i = 0; i < recipe->level_count; i++) {
		if (recipe->levels[i].text)
			levels[count++] = name_level(f, x, vc_span_of(recipe->levels[i].text));
		else
			missing = true;
	}
	const struct vc_expr in = {.op = VC_X_IN, .a = x, .levels = levels, .count = count};

	return vc_x_either(f,
	                   count ? vc_x_or_missing(f, vc_x_node(f, in), missing)
	                         : vc_x(f, x, VC_X_IS_MISSING, NULL),
	                   is, !is);
}

static const struct vc_expr *lower_bin(struct vc_formula *f, const struct vc_expr *x, double low,
                                       double high)
{
	const struct vc_expr *above = vc_x_with(f, x, VC_X_ABOVE, low),
	                     *below = vc_x_with(f, x, VC_X_AT_MOST, high);

	if (low >= high || (isinf(low) && isinf(high)))
		return vc_x_unless_missing(f, x, 0, vc_x_number(f, low < high));
	return vc_x_either(f,
	                   isinf(low)    ? below
	                   : isinf(high) ? above
	                                 : vc_x(f, above, VC_X_AND, below),
	                   1, 0);
}

static const struct vc_expr *lower_scaled(struct vc_formula *f, const struct vc_expr *x,
                                          double shift, double width, double absent)
{
	if (width == 0 || isinf(width))
		return vc_x_number(f, 0);
	return vc_x_unless_missing(
	        f, x, absent,
	        vc_x(f, vc_x_with(f, vc_x_with(f, x, VC_X_SUB, shift), VC_X_DIV, width),
	             VC_X_FINITE, NULL));
}

static const struct vc_expr *lower_log(struct vc_formula *f, const struct vc_expr *x, double unit)
{
	const struct vc_expr *zero = vc_x_number(f, 0), *one = vc_x_number(f, 1);
	const struct vc_expr *ratio = vc_x(f, vc_x_with(f, x, VC_X_DIV, unit), VC_X_FINITE, NULL);

	return vc_x_if(
	        f, vc_x(f, zero, VC_X_ABOVE, x),
	        vc_x(f, zero, VC_X_SUB, vc_x(f, vc_x(f, one, VC_X_SUB, ratio), VC_X_LOG, NULL)),
	        vc_x(f, vc_x(f, one, VC_X_ADD, ratio), VC_X_LOG, NULL));
}

/* Straight lines between the knots, and level beyond them. */
static const struct vc_expr *lower_rank(struct vc_formula *f, const struct vc_expr *x,
                                        const struct vc_recipe *recipe)
{
	const struct vc_expr *rank = vc_x_number(f, recipe->knots[2 * recipe->knot_count - 1]);

	for (size_t i = recipe->knot_count - 1; i--;) {
		const double *knot = recipe->knots + 2 * i;
		const struct vc_expr *along = vc_x_with(f, vc_x_with(f, x, VC_X_SUB, knot[0]),
		                                        VC_X_DIV, knot[2] - knot[0]);
		const struct vc_expr *line = vc_x_with(
		        f, vc_x_with(f, along, VC_X_MUL, knot[3] - knot[1]), VC_X_ADD, knot[1]);

		rank = vc_x_if(f, vc_x(f, vc_x_number(f, knot[2]), VC_X_ABOVE, x), line, rank);
	}
	return vc_x_if(f, vc_x_with(f, x, VC_X_AT_MOST, recipe->knots[0]),
	               vc_x_number(f, recipe->knots[1]), rank);
}

static const struct vc_expr *lower_recipe(struct vc_formula *f, const struct vc_recipe *recipe);

/* A product, or a power as a product of equal factors. */
static const struct vc_expr *lower_product(struct vc_formula *f, const struct vc_recipe *recipe,
                                           const struct vc_expr *x)
{
	const struct vc_recipe *next = recipe->first->next;
	const struct vc_expr *product = x,
	                     *gap = vc_x_may_miss(f, x) ? vc_x(f, x, VC_X_IS_MISSING, NULL) : NULL;

	for (size_t count = 1; recipe->op == VC_OP_POW ? (double)count < recipe->a : next != NULL;
	     count++) {
		const struct vc_expr *y = next ? lower_recipe(f, next) : x;

		if (next && vc_x_may_miss(f, y))
			gap = gap ? vc_x(f, gap, VC_X_OR, vc_x(f, y, VC_X_IS_MISSING, NULL))
			          : vc_x(f, y, VC_X_IS_MISSING, NULL);
		if (count % 200 == 0) /* a long chain is too deep for SQLite */
			product = vc_x_let(f, product);
		product = vc_x(f, product, VC_X_MUL, y);
		next = next ? next->next : NULL;
	}
	product = vc_x(f, product, VC_X_FINITE, NULL);
	return let_step(f,
	                gap ? vc_x_if(f, gap, vc_x(f, NULL, VC_X_MISSING, NULL), product) : product,
	                recipe->name, gap != NULL);
}

static const struct vc_expr *lower_step(struct vc_formula *f, const struct vc_recipe *recipe)
{
	if (!recipe->first)
		return lower_cell(f, recipe);
	const struct vc_expr *x = lower_recipe(f, recipe->first), *value = x;
	const double a = recipe->a, b = recipe->b;
	bool missing = false;

	switch (recipe->op) {
	case VC_OP_RAW:
	case VC_OP_EPOCH:
		missing = true;
		break;
	case VC_OP_Z:
		value = lower_scaled(f, x, a, b, 0);
		break;
	case VC_OP_RANGE:
		value = lower_scaled(f, x, a, b - a, 0.5);
		break;
	case VC_OP_LOG:
	case VC_OP_RANK:
		missing = vc_x_may_miss(f, x);
		value = vc_x_unless_missing(f, x, NAN,
		                            recipe->op == VC_OP_LOG ? lower_log(f, x, a)
		                                                    : lower_rank(f, x, recipe));
		break;
	case VC_OP_FILL:
		value = vc_x_unless_missing(f, x, a, x);
		break;
	case VC_OP_BIN:
		value = lower_bin(f, x, a, b);
		break;
	case VC_OP_MISS:
		value = vc_x_unless_missing(f, x, 1, vc_x_number(f, 0));
		break;
	case VC_OP_IS:
	case VC_OP_OTHER:
		value = lower_listed(f, recipe, x);
		break;
	case VC_OP_MUL:
	case VC_OP_POW:
		return lower_product(f, recipe, x);
	}
	return let_step(f, value, recipe->name, missing);
}

/* The variable of a recipe, which is lowered once however many others use it. */
static const struct vc_expr *lower_recipe(struct vc_formula *f, const struct vc_recipe *recipe)
{
	struct vc_buf key = {0};

	vc_buf_printf(&key, "%d %d %s", (int)recipe->op, (int)recipe->type, recipe->name);
	const size_t known = f->steps.count;
	const uint32_t step = key.failed ? VC_NONE : vc_dict_add(&f->steps, vc_span_in(&key));

	vc_buf_free(&key);
	f->arena.failed |=
	        step == VC_NONE || !VC_RESERVE(f->step_variables, f->step_capacity, known + 1);
	if (f->arena.failed)
		return vc_x_number(f, 0);
	if (step == known) {
		const uint32_t variable = lower_step(f, recipe)->index;

		f->step_variables[step] = variable;
	}
	return vc_x_node(f,
	                 (struct vc_expr){.op = VC_X_VARIABLE, .index = f->step_variables[step]});
}

/* The usual words for a missing cell, and those of training, unless the model has them as levels.
 */
static void list_blanks(struct vc_formula *f, struct vc_formula_column *column)
{
	static const char *const usual[] = {"", "?", "NA", "NaN"};

	const char *tags = column->recipe->format;
	const struct vc_names given = {usual, vc_tags_read(tags).blank_only ? 1 : VC_COUNT(usual)};
	struct vc_names words = {0};
	struct vc_err memory;

	f->arena.failed |= vc_tags_missing_words(&words, tags, &given, &f->arena, &memory) < 0;
	for (size_t i = 0; i < words.count && !f->arena.failed; i++)
		if (!i || vc_dict_find(&column->levels, vc_span_of(words.items[i])) == VC_NONE)
			f->arena.failed |=
			        vc_dict_add(&column->blanks, vc_span_of(words.items[i])) == VC_NONE;
}

/* A column that is an input itself is lowered first, so that its levels keep their codes. */
void vc_lower_inputs(struct vc_formula *f, struct vc_recipe *const *recipes)
{
	const struct vc_model *model = f->model;

	for (size_t j = 0; j < model->input_count; j++) {
		const struct vc_dict *levels = model->inputs[j].levels;

		for (size_t k = 0; levels && k < levels->count; k++)
			name_level(f, f->inputs[j] = lower_recipe(f, recipes[j]), levels->items[k]);
	}
	for (size_t j = 0; j < model->input_count; j++)
		f->inputs[j] = lower_recipe(f, recipes[j]);
	for (size_t j = 0; j < model->input_count && !f->arena.failed; j++)
		if (model->inputs[j].type == VC_TEXT)
			vc_x_column(f, f->inputs[j])->all_levels = true;
	for (struct vc_formula_column *column = f->columns; column < f->columns + f->column_count;
	     column++) {
		/* A model with hashes of its rows also records such levels in its tags. */
		column->all_levels |= model->trained[VC_EXACT_HASH].count &&
		                      !vc_tags_read(column->recipe->format).exact_case;
		list_blanks(f, column);
	}
	f->step_count = f->count;
}
