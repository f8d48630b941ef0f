/* Few rows and many features. The dual sees the rows only through their inner products, and the
 * rows of the Cholesky factor of their Gram matrix have the same ones in n features. */
#include "learn/svm/linear/dual.h"
#include "numeric/cholesky.h"
#include "numeric/matrix.h"
#include <string.h>

enum { PANEL_COLUMNS = 256, BAND = 96 };

struct reduction {
	struct vc_dual *dual;
	double *gram;  /* n x n, the lower triangle */
	double *panel; /* n x PANEL_COLUMNS of the dense part, or one sparse part made dense */
	struct vc_arena arena;
};

static void add_dense_products(struct reduction *reduction)
{
	const struct vc_dual *dual = reduction->dual;
	const size_t n = dual->n, dense = dual->x->dense;
	double *panel = reduction->panel;

	for (size_t column = 0; column < dense; column += PANEL_COLUMNS) {
		const size_t width = vc_min_size(PANEL_COLUMNS, dense - column);

		for (size_t i = 0; i < n; i++)
			memcpy(panel + i * width, dual->x->x + dual->rows[i] * dense + column,
			       width * sizeof *panel);
		for (size_t first = 0; first < n; first += BAND) {
			const size_t end = vc_min_size(first + BAND, n);

			vc_matrix_add_product(
			        reduction->gram + first * n, n, 1,
			        vc_view_of(panel + first * width, end - first, width, width),
			        vc_view_transposed(vc_view_of(panel, end, width, width)));
		}
	}
}

static void add_sparse_products(struct reduction *reduction)
{
	const struct vc_dual *dual = reduction->dual;
	struct vc_rows sparse = *dual->x;

	sparse.dense = 0;
	for (size_t i = 0; sparse.starts && i < dual->n; i++) {
		vc_row_add(reduction->panel, 1, &sparse, dual->rows[i]);
		for (size_t j = 0; j <= i; j++)
			reduction->gram[i * dual->n + j] +=
			        vc_row_product(&sparse, dual->rows[j], reduction->panel);
		vc_row_add(reduction->panel, -1, &sparse, dual->rows[i]);
	}
}

/* The rows may be dependent, so each gets a trace of a feature of its own. */
static int factor_gram(double *factor, bool *done, const struct reduction *reduction,
                       struct vc_err *err)
{
	const size_t n = reduction->dual->n;
	const double typical = vc_dual_mean_square(reduction->dual);
	double trace = 1e-14;
	size_t factored = 0;

	for (int attempt = 0; attempt < 6 && factored < n; attempt++) {
		memcpy(factor, reduction->gram, n * n * sizeof *factor);
		for (size_t i = 0; i < n; i++)
			factor[i * n + i] += trace * (factor[i * n + i] + typical * trace);
		if (vc_cholesky(factor, n, trace / 4, &factored,
		                &(struct vc_run){.pool = reduction->dual->run->pool}, err) < 0)
			return -1;
		trace *= 10;
	}
	for (size_t i = 0; i < n; i++)
		memset(factor + i * n + i + 1, 0, (n - i - 1) * sizeof *factor);
	*done = factored == n;
	return 0;
}

/* Solve the problem on the rows of `factor`, from 0, and carry its beta and intercept back. */
static int solve_small(struct reduction *reduction, const struct vc_rows *factor,
                       struct vc_err *err)
{
	struct vc_dual *dual = reduction->dual, small = *dual;
	const size_t n = dual->n;
	uint32_t *rows;
	double *squares;

	small.x = factor;
	small.features = n;
	small.rows = VC_TAKE(&reduction->arena, rows, n);
	small.squares = VC_TAKE(&reduction->arena, squares, n);
	if (!rows || !squares || !VC_TAKE(&reduction->arena, small.w, n + 1))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < n; i++) {
		rows[i] = i;
		squares[i] = dual->squares[dual->rows[i]];
		small.beta[i] = 0;
	}
	if (vc_dual_newton(&small, err) < 0)
		return -1;
	memset(dual->w, 0, dual->features * sizeof *dual->w);
	for (size_t i = 0; i < n; i++)
		if (dual->beta[i] != 0)
			vc_row_add(dual->w, dual->beta[i], dual->x, dual->rows[i]);
	dual->w[dual->features] = small.w[n];
	if (vc_dual_refresh(dual, err) < 0)
		return -1;
	if (small.outcome == VC_SVM_CONVERGED && vc_dual_gap(dual) <= dual->tolerance)
		dual->outcome = VC_SVM_CONVERGED;
	return 0;
}

static int reduce(struct reduction *reduction, struct vc_err *err)
{
	const struct vc_dual *dual = reduction->dual;
	struct vc_rows factor = {.n = dual->n, .dense = dual->n};
	bool done;

	VC_TAKE(&reduction->arena, reduction->gram, dual->n * dual->n);
	VC_TAKE(&reduction->arena, factor.x, dual->n * dual->n);
	VC_TAKE(&reduction->arena, reduction->panel,
	        vc_max_size(dual->n * PANEL_COLUMNS, dual->x->sparse));
	if (reduction->arena.failed)
		return vc_fail_memory(err);
	add_sparse_products(reduction); /* first, while the panel is all zeros */
	add_dense_products(reduction);
	if (factor_gram(factor.x, &done, reduction, err) < 0)
		return -1;
	return done ? solve_small(reduction, &factor, err) : 0;
}

int vc_dual_newton_reduced(struct vc_dual *dual, struct vc_err *err)
{
	struct reduction reduction = {.dual = dual};

	dual->outcome = VC_SVM_LIMIT;
	const int result = reduce(&reduction, err);

	vc_arena_free(&reduction.arena);
	return result;
}
