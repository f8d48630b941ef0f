/* Left-looking: each panel of columns is first brought up to date by one matrix product with the
 * finished columns, which is nearly all of the work. */
#include "numeric/cholesky.h"
#include "base/mem.h"
#include "numeric/matrix.h"
#include "numeric/vector.h"
#include <math.h>

enum { PANEL = 32, TASK_ROWS = 192 };

struct cholesky_panel {
	double *a;
	size_t n, first, width;
};

/* Subtract from the panel's part of `count` rows what the finished columns explain. */
static void update_rows(const struct cholesky_panel *panel, size_t row, size_t count)
{
	double *a = panel->a;
	const size_t n = panel->n, first = panel->first;

	if (first > 0)
		vc_matrix_add_product(
		        a + row * n + first, n, -1, vc_view_of(a + row * n, count, first, n),
		        vc_view_transposed(vc_view_of(a + first * n, panel->width, first, n)));
}

/* The entries of `count` rows in one of the panel's columns, whose own row is finished. */
static void solve_column(const struct cholesky_panel *panel, size_t column, size_t row,
                         size_t count)
{
	const double *pivot_row = panel->a + (panel->first + column) * panel->n + panel->first;
	const double inverse = 1 / pivot_row[column];

	for (size_t i = row; i < row + count; i++) {
		double *x = panel->a + i * panel->n + panel->first;

		x[column] = (x[column] - vc_vector_dot(x, pivot_row, column)) * inverse;
	}
}

/* Returns how many of the panel's pivots are sound. */
static size_t factor_corner(const struct cholesky_panel *panel, double least)
{
	double limit[PANEL];

	for (size_t j = 0; j < panel->width; j++)
		limit[j] = least * panel->a[(panel->first + j) * (panel->n + 1)];
	update_rows(panel, panel->first, panel->width);
	for (size_t j = 0; j < panel->width; j++) {
		double *x = panel->a + (panel->first + j) * panel->n + panel->first;
		const double pivot = x[j] - vc_vector_dot(x, x, j);

		if (!(pivot > limit[j] && pivot > 0))
			return j;
		x[j] = sqrt(pivot);
		solve_column(panel, j, panel->first + j + 1, panel->width - j - 1);
	}
	return panel->width;
}

static int factor_below(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct cholesky_panel *panel = context;
	const size_t row = panel->first + panel->width + index * TASK_ROWS;
	const size_t end = vc_min_size(row + TASK_ROWS, panel->n);

	(void)worker, (void)err;
	update_rows(panel, row, end - row);
	/* A few rows at a time: they stay in cache, and their sums overlap. */
	for (size_t i = row; i < end; i += 8)
		for (size_t j = 0; j < panel->width; j++)
			solve_column(panel, j, i, vc_min_size(8, end - i));
	return 0;
}

int vc_cholesky(double *a, size_t n, double least, size_t *factored, const struct vc_run *run,
                struct vc_err *err)
{
	struct cholesky_panel panel = {.n = n};

	panel.a = a;
	for (*factored = 0; *factored < n;) {
		const double share = (double)*factored / (double)n;

		vc_progress(run, "factoring", share * share * (3 - 2 * share));
		panel.first = *factored;
		panel.width = vc_min_size(PANEL, n - panel.first);
		*factored += factor_corner(&panel, least);
		if (*factored < panel.first + panel.width)
			break;
		if (vc_parallel(run, (n - *factored + TASK_ROWS - 1) / TASK_ROWS, factor_below,
		                &panel, err) < 0)
			return -1;
	}
	return 0;
}

void vc_cholesky_forward(double *x, const double *factor, size_t n)
{
	for (size_t i = 0; i < n; i++)
		x[i] = (x[i] - vc_vector_dot(factor + i * n, x, i)) / factor[i * n + i];
}

void vc_cholesky_solve(double *x, const double *factor, size_t n)
{
	vc_cholesky_forward(x, factor, n);
	for (size_t i = n; i-- > 0;) {
		x[i] /= factor[i * n + i];
		vc_vector_add(x, -x[i], factor + i * n, i);
	}
}

void vc_cholesky_divide(double *x, const double *factor, size_t n, const struct vc_run *run)
{
	for (size_t i = 0; i < n; i++) {
		const size_t first = i / PANEL * PANEL;
		double *row = x + i * n;

		if (i == first) {
			vc_progress(run, "factoring", pow((double)i / (double)n, 3));
			vc_matrix_add_product(
			        row, n, -1,
			        vc_view_of(factor + i * n, vc_min_size(PANEL, n - i), i, n),
			        vc_view_of(x, i, i, n));
		}
		for (size_t k = first; k < i; k++)
			vc_vector_add(row, -factor[i * n + k], x + k * n, k + 1);
		for (size_t j = 0; j <= i; j++)
			row[j] /= factor[i * n + i];
	}
}
