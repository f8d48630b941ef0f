#include "learn/svm/linear/hessian.h"
#include "numeric/cholesky.h"
#include "numeric/matrix.h"
#include <string.h>

enum { PANEL_ROWS = 128, PRODUCT_FROM = 12, BAND = 128 };
enum { GRADIENT_STEPS_MAX = 1000 };

/* Conjugate gradients stop once the square of the scaled residual has fallen by this factor. */
#define GRADIENT_FALL 1e-3

/* The full diagonal would scatter the many eigenvalues that are exactly 1. */
#define DIAGONAL_SHARE 0.01

int vc_hessian_open(struct vc_hessian *hessian, const struct vc_dual *dual, struct vc_arena *arena,
                    struct vc_err *err)
{
	const size_t size = dual->features + 1;

	*hessian = (struct vc_hessian){.dual = dual, .size = size};
	if (dual->features <= VC_FACTOR_FEATURES_MAX) {
		VC_TAKE(arena, hessian->sum, size * size);
		VC_TAKE(arena, hessian->factor, size * size);
		VC_TAKE(arena, hessian->members, dual->n);
		VC_TAKE(arena, hessian->panel, PANEL_ROWS * dual->x->dense);
		VC_TAKE(arena, hessian->signed_panel, PANEL_ROWS * dual->x->dense);
	} else {
		VC_TAKE(arena, hessian->scaling, size);
		VC_TAKE(arena, hessian->rest, size);
		VC_TAKE(arena, hessian->direction, size);
		VC_TAKE(arena, hessian->image, size);
	}
	return arena->failed ? vc_fail_memory(err) : 0;
}

static void flush_panel(struct vc_hessian *hessian)
{
	const size_t dense = hessian->dual->x->dense, count = hessian->waiting;

	for (size_t first = 0; first < dense && count > 0; first += BAND) {
		const size_t end = vc_min_size(first + BAND, dense);

		vc_matrix_add_product(hessian->sum + first * hessian->size, hessian->size, 1,
		                      vc_view_transposed(vc_view_of(hessian->signed_panel + first,
		                                                    count, end - first, dense)),
		                      vc_view_of(hessian->panel, count, end, dense));
	}
	hessian->waiting = 0;
}

static void add_dense_square(struct vc_hessian *hessian, const double *cells, double sign)
{
	const size_t dense = hessian->dual->x->dense;

	if (dense < PRODUCT_FROM) {
		for (size_t j = 0; j < dense; j++)
			vc_vector_add(hessian->sum + j * hessian->size, sign * cells[j], cells,
			              dense);
		return;
	}
	for (size_t j = 0; j < dense; j++) {
		hessian->panel[hessian->waiting * dense + j] = cells[j];
		hessian->signed_panel[hessian->waiting * dense + j] = sign * cells[j];
	}
	if (++hessian->waiting == PANEL_ROWS)
		flush_panel(hessian);
}

static void add_square(struct vc_hessian *hessian, size_t row, double sign)
{
	const struct vc_rows *x = hessian->dual->x;
	const size_t size = hessian->size, dense = x->dense;
	const double *cells = dense > 0 ? x->x + row * dense : NULL;

	add_dense_square(hessian, cells, sign);
	vc_row_add(hessian->sum + (size - 1) * size, sign, x, row);
	hessian->sum[size * size - 1] += sign;
	if (!x->starts)
		return;
	for (size_t p = x->starts[row]; p < x->starts[row + 1]; p++) {
		double *line = hessian->sum + (dense + x->keys[p]) * size;
		const double value = sign * x->values[p];

		vc_vector_add(line, value, cells, dense);
		for (size_t q = x->starts[row]; q <= p; q++)
			line[dense + x->keys[q]] += value * x->values[q];
	}
}

/* The number of rows that join or leave; with `apply`, they also change the sum. */
static size_t compare_members(struct vc_hessian *hessian, const uint32_t *rows, size_t count,
                              bool apply)
{
	const uint32_t *old = hessian->members;
	size_t changes = 0;

	for (size_t a = 0, b = 0; a < hessian->member_count || b < count;) {
		const uint32_t leaving = a < hessian->member_count ? old[a] : UINT32_MAX;
		const uint32_t joining = b < count ? rows[b] : UINT32_MAX;

		a += leaving <= joining;
		b += joining <= leaving;
		changes += leaving != joining;
		if (apply && leaving != joining)
			add_square(hessian, leaving < joining ? leaving : joining,
			           leaving < joining ? -1 : 1);
	}
	return changes;
}

/* Starting afresh once the edits outnumber the rows limits both the work and the rounding. */
static void update_sum(struct vc_hessian *hessian, const uint32_t *rows, size_t count, bool afresh)
{
	hessian->edits += compare_members(hessian, rows, count, false);
	if (afresh || hessian->edits >= count) {
		memset(hessian->sum, 0, hessian->size * hessian->size * sizeof *hessian->sum);
		hessian->member_count = hessian->edits = 0;
	}
	compare_members(hessian, rows, count, true);
	flush_panel(hessian);
	memcpy(hessian->members, rows, count * sizeof *rows);
	hessian->member_count = count;
}

/* Where sigma is so large that I is lost in rounding, a little of the diagonal stands in for it. */
static int solve_by_factor(struct vc_hessian *hessian, double *vector, const uint32_t *rows,
                           size_t count, double sigma, struct vc_err *err)
{
	const size_t size = hessian->size;
	size_t factored = 0;
	double damping = 1e-15;

	for (int attempt = 0; attempt < 16 && factored < size; attempt++) {
		if (attempt < 2)
			update_sum(hessian, rows, count, attempt > 0);
		for (size_t j = 0; j < size; j++) {
			double *line = hessian->factor + j * size;

			for (size_t k = 0; k <= j; k++)
				line[k] = sigma * hessian->sum[j * size + k];
			line[j] += damping * line[j] + (j + 1 < size ? 1 : count > 0 ? 0 : sigma);
		}
		if (vc_cholesky(hessian->factor, size, damping / 4, &factored,
		                &(struct vc_run){.pool = hessian->dual->run->pool}, err) < 0)
			return -1;
		damping *= 10;
	}
	if (factored == size)
		vc_cholesky_solve(vector, hessian->factor, size);
	return 0;
}

static void find_scaling(struct vc_hessian *hessian, const uint32_t *rows, size_t count,
                         double sigma)
{
	const struct vc_rows *x = hessian->dual->x;
	double *scaling = hessian->scaling;

	memset(scaling, 0, hessian->size * sizeof *scaling);
	for (size_t k = 0; k < count; k++) {
		for (size_t j = 0; j < x->dense; j++)
			scaling[j] += x->x[rows[k] * x->dense + j] * x->x[rows[k] * x->dense + j];
		if (x->starts)
			for (size_t p = x->starts[rows[k]]; p < x->starts[rows[k] + 1]; p++)
				scaling[x->dense + x->keys[p]] += x->values[p] * x->values[p];
	}
	for (size_t j = 0; j + 1 < hessian->size; j++)
		scaling[j] = 1 / (1 + DIAGONAL_SHARE * sigma * scaling[j]);
	scaling[hessian->size - 1] = 1 / (sigma * (double)vc_max_size(count, 1));
}

/* image = the system times `direction` */
static void multiply(struct vc_hessian *hessian, const uint32_t *rows, size_t count, double sigma)
{
	const struct vc_rows *x = hessian->dual->x;
	const size_t last = hessian->size - 1;
	const double *direction = hessian->direction;

	memcpy(hessian->image, direction, last * sizeof *direction);
	hessian->image[last] = count > 0 ? 0 : sigma * direction[last];
	hessian->work += (double)hessian->size;
	for (size_t k = 0; k < count; k++) {
		const double value =
		        sigma * (vc_row_product(x, rows[k], direction) + direction[last]);

		vc_row_add(hessian->image, value, x, rows[k]);
		hessian->image[last] += value;
		hessian->work += (double)vc_row_cells(x, rows[k]);
	}
}

static void solve_by_gradients(struct vc_hessian *hessian, double *vector, const uint32_t *rows,
                               size_t count, double sigma)
{
	const size_t size = hessian->size;
	double *rest = hessian->rest, *direction = hessian->direction;
	double first = 0, before = INFINITY;

	find_scaling(hessian, rows, count, sigma);
	memcpy(rest, vector, size * sizeof *rest);
	memset(vector, 0, size * sizeof *vector);
	memset(direction, 0, size * sizeof *direction);
	for (int step = 0; !(hessian->strained = step == GRADIENT_STEPS_MAX); step++) {
		double square = 0;

		for (size_t j = 0; j < size; j++)
			square += rest[j] * rest[j] * hessian->scaling[j];
		first = step == 0 ? square : first;
		if (!(square > GRADIENT_FALL * first))
			break;
		const double keep = square / before;

		for (size_t j = 0; j < size; j++)
			direction[j] = rest[j] * hessian->scaling[j] + keep * direction[j];
		multiply(hessian, rows, count, sigma);
		const double curvature = vc_vector_dot(direction, hessian->image, size);

		if (!(curvature > 0))
			break;
		vc_vector_add(vector, square / curvature, direction, size);
		vc_vector_add(rest, -square / curvature, hessian->image, size);
		before = square;
	}
}

int vc_hessian_solve(struct vc_hessian *hessian, double *vector, const uint32_t *free_rows,
                     size_t count, double sigma, struct vc_err *err)
{
	if (hessian->sum)
		return solve_by_factor(hessian, vector, free_rows, count, sigma, err);
	solve_by_gradients(hessian, vector, free_rows, count, sigma);
	return 0;
}
