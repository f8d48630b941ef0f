/* The equations are: the sum of weight_i (row_i, 1) is (0, 1). Each starts with a slack, and the
 * sum of the slacks is minimised. The right side is a unit vector, so the weights of the basic
 * rows are the last column of the inverse. */
#include "numeric/simplex.h"

#define SLACK UINT32_MAX

int vc_simplex_open(struct vc_simplex *simplex, struct vc_exact *exact, size_t width,
                    struct vc_err *err)
{
	*simplex = (struct vc_simplex){.exact = exact, .width = width};
	if (!VC_TAKE(&exact->arena, simplex->column, width + 2) ||
	    !VC_TAKE(&exact->arena, simplex->basis, width + 1) ||
	    !VC_TAKE(&exact->arena, simplex->conflict, width + 1))
		return vc_fail_memory(err);
	if (vc_integer_matrix_open(exact, &simplex->inverse, width + 2, width + 1, err) < 0)
		return -1;
	simplex->v = vc_integer_row(&simplex->inverse, width + 1);
	return 0;
}

static void start(struct vc_simplex *simplex)
{
	const size_t size = simplex->width + 1;

	for (size_t i = 0; i < size; i++) {
		for (size_t j = 0; j < size; j++)
			vc_big_set(simplex->exact, &vc_integer_row(&simplex->inverse, i)[j],
			           i == j);
		vc_big_set(simplex->exact, &simplex->v[i], -1);
		simplex->basis[i] = SLACK;
	}
	vc_big_set(simplex->exact, &simplex->scale, 1);
}

/* Line `i` of the inverse times (row, 1). */
static void apply(struct vc_simplex *simplex, struct vc_big *out, size_t i,
                  const struct vc_big *row)
{
	const struct vc_big *line = vc_integer_row(&simplex->inverse, i);

	vc_big_dot(simplex->exact, out, line, row, simplex->width);
	vc_big_add(simplex->exact, out, out, &line[simplex->width]);
}

/* The row whose reduced cost is lowest, or `count` if none is negative. */
static size_t entering(struct vc_simplex *simplex, const struct vc_integer_matrix *matrix,
                       size_t count)
{
	size_t best = count;

	vc_big_set(simplex->exact, &simplex->worst, 0);
	for (size_t i = 0; i < count; i++) {
		apply(simplex, &simplex->value, simplex->width + 1, vc_integer_row(matrix, i));
		if (vc_big_compare(&simplex->value, &simplex->worst) < 0) {
			vc_big_copy(simplex->exact, &simplex->worst, &simplex->value);
			best = i;
		}
	}
	return best;
}

/* The ratio test, with ties broken by the rest of the inverse so that no basis comes twice. */
static bool leaves_sooner(struct vc_simplex *simplex, size_t a, size_t b)
{
	for (size_t j = simplex->width + 1; j-- > 0;) {
		vc_big_cross(simplex->exact, &simplex->value,
		             &vc_integer_row(&simplex->inverse, a)[j], &simplex->column[b],
		             &vc_integer_row(&simplex->inverse, b)[j], &simplex->column[a], NULL);
		if (vc_big_sign(&simplex->value) != 0)
			return simplex->value.negative;
	}
	return false;
}

static void pivot(struct vc_simplex *simplex, const struct vc_big *row, uint32_t number)
{
	const size_t size = simplex->width + 1;
	size_t out = size;

	for (size_t i = 0; i <= size; i++)
		apply(simplex, &simplex->column[i], i, row);
	for (size_t i = 0; i < size; i++)
		if (vc_big_sign(&simplex->column[i]) > 0 &&
		    (out == size || leaves_sooner(simplex, i, out)))
			out = i;
	if (out == size) /* only after memory has run out */
		return;
	const struct vc_big *lead = vc_integer_row(&simplex->inverse, out);

	for (size_t i = 0; i <= size; i++) {
		struct vc_big *line = vc_integer_row(&simplex->inverse, i);

		for (size_t j = 0; j < size && i != out; j++)
			vc_big_cross(simplex->exact, &line[j], &line[j], &simplex->column[out],
			             &simplex->column[i], &lead[j], &simplex->scale);
	}
	vc_big_copy(simplex->exact, &simplex->scale, &simplex->column[out]);
	simplex->basis[out] = number;
}

enum vc_separation vc_simplex_solve(struct vc_simplex *simplex,
                                    const struct vc_integer_matrix *matrix, size_t count,
                                    uint64_t step_limit)
{
	const size_t last = simplex->width;

	start(simplex);
	while (vc_big_sign(&simplex->v[last]) != 0) {
		const size_t next = entering(simplex, matrix, count);

		if (simplex->exact->arena.failed || simplex->exact->steps > step_limit)
			return VC_UNSETTLED;
		if (next == count)
			return VC_SEPARABLE;
		pivot(simplex, vc_integer_row(matrix, next), (uint32_t)next);
	}
	simplex->conflict_count = 0;
	for (size_t i = 0; i <= last; i++)
		if (vc_big_sign(&vc_integer_row(&simplex->inverse, i)[last]) > 0)
			simplex->conflict[simplex->conflict_count++] = simplex->basis[i];
	return simplex->exact->arena.failed ? VC_UNSETTLED : VC_INSEPARABLE;
}
