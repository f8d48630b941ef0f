/* The value of a recipe. Programs that write derived columns and those that predict from raw ones
 * all come here, which is why they get the same bits. */
#include "feature/recipe.h"
#include <math.h>

static double sparse_value(const struct vc_column *column, size_t i, uint32_t key)
{
	size_t low = column->starts[i], high = column->starts[i + 1];

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (column->codes[middle] == key)
			return column->values[middle];
		if (column->codes[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	return 0;
}

static bool is_listed(const struct vc_recipe *recipe, const struct vc_column *columns, size_t i)
{
	const uint32_t code = columns[recipe->first->slot].codes[i];

	for (size_t level = 0; level < recipe->level_count; level++)
		if (recipe->levels[level].code == code)
			return true;
	return false;
}

static double product(const struct vc_recipe *recipe, double x, const struct vc_column *columns,
                      size_t i)
{
	for (const struct vc_recipe *factor = recipe->first->next; factor; factor = factor->next) {
		const double y = vc_recipe_value(factor, columns, i);

		if (isinf(y) || isinf(x *= y))
			return INFINITY;
	}
	return x;
}

static double power(double x, unsigned exponent)
{
	double result = x;

	for (unsigned i = 1; i < exponent; i++)
		result *= x;
	return result;
}

static double interpolate(const double *knots, size_t count, double x)
{
	size_t low = 0, high = count - 1;

	if (x <= knots[0] || x >= knots[2 * high])
		return x <= knots[0] ? knots[1] : knots[2 * high + 1];
	while (high - low > 1) {
		const size_t middle = low + (high - low) / 2;

		*(knots[2 * middle] <= x ? &low : &high) = middle;
	}
	const double *left = &knots[2 * low], *right = &knots[2 * high];

	if (isinf(right[0] - left[0]))
		return INFINITY;
	return left[1] + (right[1] - left[1]) * ((x - left[0]) / (right[0] - left[0]));
}

double vc_recipe_apply(const struct vc_recipe *recipe, double x)
{
	const double a = recipe->a, b = recipe->b;

	switch (recipe->op) {
	case VC_OP_Z:
		return isnan(x) || b == 0 ? 0 : (x - a) / b;
	case VC_OP_RANGE:
		if (a == b || isnan(x))
			return a == b ? 0 : 0.5;
		return isinf(b - a) ? INFINITY : (x - a) / (b - a);
	case VC_OP_FILL:
		return isnan(x) ? a : x;
	case VC_OP_BIN:
		return a < x && x <= b;
	case VC_OP_MISS:
		return isnan(x) != 0;
	case VC_OP_POW:
		return power(x, (unsigned)a);
	case VC_OP_LOG:
		return x >= 0 ? log(1 + x / a) : -log(1 - x / a);
	case VC_OP_RANK:
		return isnan(x) ? x : interpolate(recipe->knots, recipe->knot_count, x);
	default:
		return x;
	}
}

double vc_recipe_value(const struct vc_recipe *recipe, const struct vc_column *columns, size_t i)
{
	if (recipe->slot == VC_SLOT_ZERO)
		return 0;
	if (recipe->slot != VC_NONE)
		return recipe->key == VC_NONE
		               ? columns[recipe->slot].values[i]
		               : sparse_value(&columns[recipe->slot], i, recipe->key);
	if (recipe->levels)
		return is_listed(recipe, columns, i) == (recipe->op == VC_OP_IS);
	const double x = vc_recipe_value(recipe->first, columns, i);

	if (isinf(x))
		return x;
	/* Adding 0 turns -0 into 0. */
	return (recipe->op == VC_OP_MUL ? product(recipe, x, columns, i)
	                                : vc_recipe_apply(recipe, x)) +
	       0.0;
}
