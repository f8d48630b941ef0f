/* Householder reflections a panel at a time, in the compact form of Schreiber and Van Loan (1989),
 * so that nearly all the work is matrix products. */
#include "numeric/band.h"
#include "numeric/cholesky.h"
#include "numeric/matrix.h"
#include "numeric/vector.h"
#include <math.h>
#include <string.h>

enum { B = VC_BAND, SQUARE = B * B, STRIPE = 192 };

/* A pivot below this share of its diagonal entry is rounding error. */
static const double LEAST_PIVOT = 1e-12;

static void zero(double *x, size_t count)
{
	memset(x, 0, count * sizeof *x);
}

/* V' of a panel: B reflectors, as rows. */
static struct vc_view reflectors(const struct vc_band *band, size_t panel)
{
	const size_t m = band->m, first = (panel + 1) * B;

	return vc_view_of(band->a + panel * B * m + first, B, m - first, m);
}

static struct vc_view square(const double *cells)
{
	return vc_view_of(cells, B, B, B);
}

/* Turn x into v, with v[0] = 1, so that (I - tau v v') x is *top and then zeros. Returns tau. */
static double make_reflector(double *x, size_t length, double *top)
{
	const double head = x[0], tail = vc_vector_dot(x + 1, x + 1, length - 1);

	*top = tail > 0 ? -copysign(sqrt(head * head + tail), head) : head;
	for (size_t i = 1; i < length; i++)
		x[i] = tail > 0 ? x[i] / (head - *top) : 0;
	x[0] = 1;
	return tail > 0 ? (*top - head) / *top : 0;
}

/* By symmetry the panel's columns are the rows to the right of its diagonal block. They become the
 * reflectors, and the triangle that is left of them goes below that block. */
static void factor_panel(const struct vc_band *band, size_t panel)
{
	const size_t m = band->m, first = (panel + 1) * B, length = m - first;
	double *const rows = band->a + panel * B * m + first, *const below = band->a + first * m +
	                                                                     panel * B;
	double *const t_factor = band->t_factors + panel * SQUARE, overlaps[B];

	for (size_t j = 0; j < B; j++) {
		double *const v = rows + j * m;

		for (size_t i = 0; i < B; i++)
			below[i * m + j] = i < j ? v[i] : 0;
		zero(v, j);
		const double tau = make_reflector(v + j, length - j, &below[j * m + j]);

		for (size_t i = 0; i < B; i++) {
			double *const other = rows + i * m + j;

			overlaps[i] = vc_vector_dot(other, v + j, length - j);
			if (i > j)
				vc_vector_add(other, -tau * overlaps[i], v + j, length - j);
		}
		for (size_t i = 0; i < j; i++)
			t_factor[i * B + j] =
			        -tau * vc_vector_dot(t_factor + i * B + i, overlaps + i, j - i);
		t_factor[j * B + j] = tau;
	}
}

/* The rest of A becomes A - V W' - W V', where X = A V T and W = X - V T' V' X / 2. */
struct band_update {
	double *rest;
	size_t stride, length;
	double *scaled; /* V T */
	double *left;   /* V beside W */
	double *right;  /* W' above V' */
};

static int multiply_stripe(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct band_update *const u = context;
	const size_t first = index * STRIPE, rows = vc_min_size(STRIPE, u->length - first);

	(void)worker, (void)err;
	vc_matrix_add_product(u->left + first * 2 * B + B, (size_t)2 * B, 1,
	                      vc_view_of(u->rest + first * u->stride, rows, u->length, u->stride),
	                      vc_view_of(u->scaled, u->length, B, B));
	return 0;
}

static int update_stripe(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct band_update *const u = context;
	const size_t first = index * STRIPE, rows = vc_min_size(STRIPE, u->length - first),
	             both = (size_t)2 * B;

	(void)worker, (void)err;
	vc_matrix_add_product(u->rest + first * u->stride, u->stride, -1,
	                      vc_view_of(u->left + first * both, rows, both, both),
	                      vc_view_of(u->right, both, u->length, u->length));
	return 0;
}

static int update_rest(struct band_update *u, const struct vc_band *band, size_t panel,
                       const struct vc_run *run, struct vc_err *err)
{
	const struct vc_view v = vc_view_transposed(reflectors(band, panel));
	const size_t length = v.rows, stripes = (length + STRIPE - 1) / STRIPE,
	             both = (size_t)2 * B;
	double inner[SQUARE] = {0};

	u->rest = band->a + (band->m - length) * (band->m + 1);
	u->length = length;
	zero(u->scaled, length * B);
	zero(u->left, length * both);
	vc_matrix_add_product(u->scaled, B, 1, v, square(band->t_factors + panel * SQUARE));
	if (vc_parallel(run, stripes, multiply_stripe, u, err) < 0)
		return -1;
	vc_matrix_add_product(inner, B, 1, vc_view_transposed(vc_view_of(u->scaled, length, B, B)),
	                      vc_view_of(u->left + B, length, B, both));
	vc_matrix_add_product(u->left + B, both, -0.5, v, square(inner));
	for (size_t i = 0; i < length; i++) {
		for (size_t j = 0; j < B; j++) {
			u->right[j * length + i] = u->left[i * both + B + j];
			u->right[(B + j) * length + i] = u->left[i * both + j] =
			        v.cells[j * v.column_step + i];
		}
	}
	return vc_parallel(run, stripes, update_stripe, u, err);
}

int vc_band_reduce(struct vc_band *band, double *a, size_t m, struct vc_arena *arena,
                   const struct vc_run *run, struct vc_err *err)
{
	struct band_update update = {.stride = m};

	band->m = m;
	band->a = a;
	band->panels = m > (size_t)2 * B ? (m - 1) / B - 1 : 0;
	if (!VC_TAKE(arena, band->diagonal, m) ||
	    !VC_TAKE(arena, band->t_factors, band->panels * SQUARE) ||
	    !VC_TAKE(arena, update.scaled, m * B) || !VC_TAKE(arena, update.left, m * 2 * B) ||
	    !VC_TAKE(arena, update.right, m * 2 * B))
		return vc_fail_memory(err);
	for (size_t i = 0; i < m; i++)
		band->diagonal[i] = a[i * m + i];
	for (size_t panel = 0; panel < band->panels; panel++) {
		vc_progress(run, "factoring", 1 - pow(1 - (double)panel / (double)band->panels, 3));
		factor_panel(band, panel);
		if (update_rest(&update, band, panel, run, err) < 0)
			return -1;
	}
	return 0;
}

void vc_band_rotate(double *z, size_t width, const struct vc_band *band, bool back, double *scratch)
{
	double *const mixed = scratch + B * width;

	for (size_t step = 0; step < band->panels; step++) {
		const size_t panel = back ? band->panels - 1 - step : step;
		const struct vc_view v = reflectors(band, panel),
		                     t_factor = square(band->t_factors + panel * SQUARE);
		double *const rest = z + (panel + 1) * B * width;

		zero(scratch, width * 2 * B);
		vc_matrix_add_product(scratch, width, 1, v,
		                      vc_view_of(rest, v.columns, width, width));
		vc_matrix_add_product(mixed, width, 1,
		                      back ? t_factor : vc_view_transposed(t_factor),
		                      vc_view_of(scratch, B, width, width));
		vc_matrix_add_product(rest, width, -1, vc_view_transposed(v),
		                      vc_view_of(mixed, B, width, width));
	}
}

static size_t side(size_t m, size_t first)
{
	return vc_min_size(B, m - first);
}

static struct vc_view inverse_at(const struct vc_band_factor *factor, size_t first)
{
	return vc_view_of(factor->inverse + first * B, side(factor->m, first),
	                  side(factor->m, first), B);
}

static struct vc_view carry_at(const struct vc_band_factor *factor, size_t first)
{
	return vc_view_of(factor->carry + first * B, side(factor->m, first), B, B);
}

static void invert_triangle(double *inverse, const double *triangle, size_t n)
{
	for (size_t j = 0; j < n; j++) {
		double column[B] = {0};

		column[j] = 1;
		vc_cholesky_forward(column, triangle, n);
		for (size_t i = 0; i < n; i++)
			inverse[i * B + j] = column[i];
	}
}

/* Factor the diagonal block at row `first`, less what the blocks before it have taken. */
static int factor_block(struct vc_band_factor *factor, const struct vc_band *band, size_t first,
                        double lambda, struct vc_err *err)
{
	const size_t m = band->m, n = side(m, first);
	const double *const corner = band->a + first * (m + 1);
	double block[SQUARE], link[SQUARE] = {0};
	const struct vc_view links = vc_view_of(link, n, B, B);
	size_t good = 0;

	for (size_t i = 0; i < n; i++) {
		memcpy(block + i * n, corner + i * m, n * sizeof *block);
		block[i * n + i] += lambda;
	}
	if (first > 0) {
		vc_matrix_add_product(link, B, 1, vc_view_of(corner - B, n, B, m),
		                      vc_view_transposed(inverse_at(factor, first - B)));
		vc_matrix_add_product(block, n, -1, links, vc_view_transposed(links));
	}
	if (vc_cholesky(block, n, 0, &good, &(struct vc_run){0}, err) < 0)
		return -1;
	for (size_t i = 0; i < good; i++)
		if (block[i * n + i] * block[i * n + i] <=
		    LEAST_PIVOT * (fmax(corner[i * m + i], band->diagonal[first + i]) + lambda))
			good = i;
	factor->factored = first + good;
	if (good < n)
		return 0;
	invert_triangle(factor->inverse + first * B, block, n);
	if (first > 0)
		vc_matrix_add_product(factor->carry + first * B, B, -1, inverse_at(factor, first),
		                      links);
	return 0;
}

int vc_band_factor(struct vc_band_factor *factor, const struct vc_band *band, double lambda,
                   struct vc_arena *arena, struct vc_err *err)
{
	*factor = (struct vc_band_factor){.m = band->m};
	if (!VC_TAKE(arena, factor->inverse, band->m * B) ||
	    !VC_TAKE(arena, factor->carry, band->m * B))
		return vc_fail_memory(err);
	for (size_t first = 0; first < band->m && factor->factored == first; first += B)
		if (factor_block(factor, band, first, lambda, err) < 0)
			return -1;
	return 0;
}

void vc_band_forward(double *u, const double *z, size_t width, const struct vc_band_factor *factor)
{
	zero(u, factor->m * width);
	for (size_t first = 0; first < factor->m; first += B) {
		double *const block = u + first * width;

		vc_matrix_add_product(
		        block, width, 1, inverse_at(factor, first),
		        vc_view_of(z + first * width, side(factor->m, first), width, width));
		if (first > 0)
			vc_matrix_add_product(block, width, 1, carry_at(factor, first),
			                      vc_view_of(block - B * width, B, width, width));
	}
}

void vc_band_backward(double *x, double *u, size_t width, const struct vc_band_factor *factor)
{
	zero(x, factor->m * width);
	for (size_t blocks = (factor->m + B - 1) / B; blocks > 0; blocks--) {
		const size_t first = (blocks - 1) * B;
		const struct vc_view block =
		        vc_view_of(u + first * width, side(factor->m, first), width, width);

		vc_matrix_add_product(x + first * width, width, 1,
		                      vc_view_transposed(inverse_at(factor, first)), block);
		if (first > 0)
			vc_matrix_add_product(u + (first - B) * width, width, 1,
			                      vc_view_transposed(carry_at(factor, first)), block);
	}
}
