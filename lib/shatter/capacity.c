/* The formulas are those of vckit-theory(7). Where one is only a bound, small cases are searched.
 */
#include "shatter/capacity.h"
#include "shatter/orders.h"
#include "shatter/sets.h"
#include "theory/growth.h"
#include <math.h>

/* From C(n, i - 1) times any factor to C(n, i) times that factor. */
static void next_binomial(struct vc_exact *exact, struct vc_big *term, struct vc_big *scratch,
                          size_t n, size_t i)
{
	vc_big_set(exact, scratch, (int64_t)(n - i + 1));
	vc_big_multiply(exact, term, term, scratch);
	vc_big_shrink(term, (uint32_t)i);
}

/* `factor` times the sum of C(n, i) over i = 0..top. */
static void sum_binomials(struct vc_exact *exact, struct vc_big *out, int factor, size_t n,
                          double top)
{
	struct vc_big term = {0}, scratch = {0};

	vc_big_set(exact, &term, factor);
	vc_big_set(exact, out, factor);
	for (size_t i = 1; i <= n && (double)i <= top; i++) {
		next_binomial(exact, &term, &scratch, n, i);
		vc_big_add(exact, out, out, &term);
	}
}

static void take_least(struct vc_exact *exact, struct vc_big *out, const struct vc_big *other)
{
	if (vc_big_compare(other, out) < 0)
		vc_big_copy(exact, out, other);
}

/* The sum of min(2d, C(n, j)), taken from both ends until the binomials pass 2d. */
static double stump_growth(size_t n, size_t d)
{
	const double sides = 2 * (double)d;
	double sum = 0, binomial = 1;
	size_t j = 0;

	for (; 2 * j <= n && binomial < sides; j++) {
		sum += 2 * j == n ? binomial : 2 * binomial;
		binomial = binomial * (double)(n - j) / (double)(j + 1);
	}
	return 2 * j <= n ? sum + sides * (double)(n + 1 - 2 * j) : sum;
}

/* The sum of Cat(j) d^j 2^(j+1) C(n-1, j), which may stop once it has passed 2^n. */
static void tree_growth(struct vc_exact *exact, struct vc_big *out,
                        const struct vc_shatter_class *class, size_t n)
{
	struct vc_big term = {0}, scratch = {0};

	vc_big_set(exact, &term, 2);
	vc_big_set(exact, out, 2);
	for (size_t j = 1; j <= class->order && j < n && vc_big_bits(out) <= n; j++) {
		next_binomial(exact, &term, &scratch, n - 1, j);
		vc_big_scale(exact, &term, (uint32_t)(2 * class->d), 0);
		vc_big_scale(exact, &term, (uint32_t)(4 * j - 2), 0);
		vc_big_shrink(&term, (uint32_t)(j + 1));
		vc_big_add(exact, out, out, &term);
	}
	if (vc_big_bits(out) > n)
		sum_binomials(exact, out, 1, n, INFINITY);
}

static void box_growth(struct vc_exact *exact, struct vc_big *out, size_t n, size_t d)
{
	struct vc_big intervals = {0}, boxes = {0};

	sum_binomials(exact, out, 1, n, 2 * (double)d);
	vc_big_set(exact, &boxes, (int64_t)n + 1);
	vc_big_set(exact, &intervals, (int64_t)n);
	vc_big_multiply(exact, &intervals, &intervals, &boxes);
	vc_big_shrink(&intervals, 2);
	vc_big_set(exact, &boxes, 1);
	for (size_t j = 0; j < d && vc_big_compare(&boxes, out) < 0; j++)
		vc_big_multiply(exact, &boxes, &boxes, &intervals);
	vc_big_scale(exact, &boxes, 1, 1);
	take_least(exact, out, &boxes);
}

void vc_growth_formula(struct vc_exact *exact, struct vc_big *out,
                       const struct vc_shatter_class *class, size_t n)
{
	switch (class->shape) {
	case VC_SHAPE_TREE:
		if (class->d == 1)
			sum_binomials(exact, out, 2, n - 1, (double)class->order);
		else if (class->order == 1)
			vc_big_set(exact, out, (int64_t)stump_growth(n, class->d));
		else
			tree_growth(exact, out, class, n);
		break;
	case VC_SHAPE_BOX:
		box_growth(exact, out, n, class->d);
		break;
	case VC_SHAPE_BALL:
		sum_binomials(exact, out, 1, n, (double)class->d + 1);
		break;
	case VC_SHAPE_POLYNOMIAL:
		sum_binomials(exact, out, 2, n - 1, vc_shatter_terms(class) - 1);
		break;
	case VC_SHAPE_SINE:
		sum_binomials(exact, out, 1, n, INFINITY);
		break;
	}
}

double vc_log_growth_formula(const struct vc_shatter_class *class, size_t n)
{
	const struct vc_tests tests = {.ordered = class->d, .log_subsets = -INFINITY, .classes = 2};
	const double count = (double)n, d = (double)class->d;

	switch (class->shape) {
	case VC_SHAPE_TREE:
		return class->d == 1 ? vc_log_growth_plane(count, (double)class->order)
		                     : vc_log_growth_tree(count, class->order, &tests);
	case VC_SHAPE_BOX:
		return vc_log_sauer(count, fmin(count, 2 * d));
	case VC_SHAPE_BALL:
		return vc_log_sauer(count, fmin(count, d + 1));
	case VC_SHAPE_POLYNOMIAL:
		return vc_log_growth_plane(count, fmin(count, vc_shatter_terms(class) - 1));
	case VC_SHAPE_SINE:
		break;
	}
	return count * M_LN2;
}

/* Is the formula known to be attained? For stumps on n >= 2d points, set the points on a circle
 * and let feature j take them in the order j, j + 1, j - 1, j + 2, ...: every set that it cuts
 * off is an arc, centred on j or opposite to it, so no two features share one. */
static bool formula_is_exact(const struct vc_shatter_class *class, size_t n)
{
	if (class->d == 1 || (double)n <= vc_constructed_size(class))
		return true;
	if (class->shape == VC_SHAPE_TREE)
		return class->order == 0 || (class->order == 1 && n >= 2 * class->d);
	return class->shape != VC_SHAPE_BOX;
}

/* Lower `value` to the truth, if a search can find that. */
static int search_growth(struct vc_exact *exact, struct vc_growth *out, struct vc_big *value,
                         const struct vc_shatter_class *class, size_t n, struct vc_err *err)
{
	uint64_t most = (uint64_t)fmin(vc_big_double(value, 0), 0x1p62);

	if (vc_orders_most_labelings(&most, &out->exact, class, n, err) < 0)
		return -1;
	if (out->exact)
		vc_big_set(exact, value, (int64_t)most);
	return 0;
}

int vc_shatter_growth(struct vc_growth *out, const struct vc_shatter_class *class, size_t n,
                      struct vc_err *err)
{
	struct vc_exact exact = {0};
	struct vc_big value = {0};

	vc_buf_clear(&out->digits);
	out->exact = formula_is_exact(class, n);
	out->log = vc_log_growth_formula(class, n);
	if (out->log > (VC_GROWTH_BITS_MAX + 0.5) * M_LN2)
		return 0;
	vc_growth_formula(&exact, &value, class, n);
	int result = out->exact ? 0 : search_growth(&exact, out, &value, class, n, err);
	const size_t excess = vc_big_bits(&value) > 1000 ? vc_big_bits(&value) - 1 : 0;

	out->log = log(vc_big_double(&value, (long)excess)) + (double)excess * M_LN2;
	vc_big_write(&exact, &out->digits, &value, 0);
	if (vc_exact_check(&exact, err) < 0 || vc_buf_check(&out->digits, err) < 0)
		result = -1;
	vc_exact_free(&exact);
	return result;
}

int vc_shatter_dimension(struct vc_dimension *out, const struct vc_shatter_class *class,
                         struct vc_err *err)
{
	const struct vc_tests tests = {.ordered = class->d, .log_subsets = -INFINITY, .classes = 2};
	struct vc_shattered_order found;

	*out = (struct vc_dimension){.vc = vc_constructed_size(class), .exact = true};
	if (class->shape == VC_SHAPE_POLYNOMIAL && out->vc >= 0x1p53)
		return vc_fail(err, VC_ELIMIT,
		               "there are too many monomials to count; the limit is 2^53");
	if (class->shape != VC_SHAPE_TREE || class->d == 1 || class->order <= 1)
		return 0;
	*out = (struct vc_dimension){.vc = vc_dimension_tree(class->order, &tests)};
	if (!vc_orders_are_few(class))
		return 0;
	if (vc_orders_shattered(&found, class, SIZE_MAX, err) < 0)
		return -1;
	if (found.largest)
		*out = (struct vc_dimension){.vc = (double)found.n, .exact = true};
	return 0;
}
