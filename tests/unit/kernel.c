/* Every vector path that this processor has, against the plain formulas. */
#include "base/rng.h"
#include "check.h"
#include "numeric/expansion.h"
#include "numeric/simd/ops.h"
#include "sample_rows.h"
#include <string.h>

static const struct vc_kernel kernels[] = {
        {VC_KERNEL_LINEAR, 0, 0, 0}, {VC_KERNEL_POLY, 0.1, 1, 3}, {VC_KERNEL_POLY, 0.05, -0.5, 6},
        {VC_KERNEL_RBF, 0.05, 0, 0}, {VC_KERNEL_RBF, 30, 0, 0},   {VC_KERNEL_SIGMOID, 0.2, -0.3, 0},
};

static const struct row_recipe recipes[] = {
        {.full = 1},
        {.full = 70},
        {.full = 3, .flags = 20},
        {.flags = 9, .usual = -0.4},
        {.keys = 500},
        {.full = 2, .flags = 5, .keys = 40},
        {0},
};

static struct vc_arena arena;
static struct vc_err err;

static void compare_basis(const struct vc_kernel *kernel, const struct vc_rows *vectors,
                          const struct vc_rows *rows)
{
	double *all = vc_arena_take(&arena, rows->n * vectors->n, sizeof *all);
	double *one = vc_arena_take(&arena, vectors->n, sizeof *one);
	struct vc_basis *basis;

	REQUIRE(all && one && vc_basis_open(&basis, kernel, vectors, &err) == 0);
	REQUIRE(vc_basis_values(all, basis, rows, 0, rows->n, &err) == 0);
	for (size_t i = 0; i < rows->n; i++) {
		REQUIRE(vc_basis_values(one, basis, rows, i, 1, &err) == 0);
		CHECK(memcmp(one, all + i * vectors->n, vectors->n * sizeof *one) == 0);
		for (size_t j = 0; j < vectors->n; j++) {
			const double wanted = vc_kernel_value(kernel, rows, i, vectors, j);

			CHECK_NEAR(one[j], wanted, 1e-12 * (1 + fabs(wanted)));
		}
	}
	vc_basis_close(basis);
}

static void plain_formulas_match_values_by_hand(void)
{
	double x[] = {1, 3}, values[] = {2, 5, -1};
	size_t starts[] = {0, 2, 3};
	uint32_t keys[] = {0, 4, 4};
	const struct vc_rows rows = {2, 1, 5, x, starts, keys, values};

	CHECK_NEAR(vc_kernel_value(&kernels[0], &rows, 0, &rows, 1), -2, 0);
	CHECK_NEAR(vc_kernel_value(&kernels[1], &rows, 0, &rows, 1), 0.512, 1e-15);
	CHECK_NEAR(vc_kernel_value(&kernels[3], &rows, 0, &rows, 1), exp(-2.2), 1e-15);
	CHECK_NEAR(vc_kernel_value(&kernels[5], &rows, 0, &rows, 1), tanh(-0.7), 1e-15);
}

static void a_basis_matches_the_formulas_in_any_batch(void)
{
	struct vc_rng rng = vc_rng_seed(1, "basis");

	for (size_t r = 0; r < VC_COUNT(recipes); r++) {
		for (size_t k = 0; k < VC_COUNT(kernels); k++) {
			const struct vc_rows vectors =
			        sample_rows(&recipes[r], 1 + vc_rng_below(&rng, 100), &rng, &arena);
			const struct vc_rows rows = sample_rows(&recipes[r], 55, &rng, &arena);

			compare_basis(&kernels[k], &vectors, &rows);
			compare_basis(&kernels[k], &vectors, &vectors);
		}
	}
}

static void compare_expansion(const struct vc_kernel *kernel, const struct vc_rows *vectors,
                              const struct vc_rows *rows, struct vc_rng *rng)
{
	double *weights = vc_arena_take(&arena, vectors->n, sizeof *weights);
	double *sums = vc_arena_take(&arena, rows->n, sizeof *sums);
	struct vc_expansion *expansion;

	REQUIRE(weights && sums);
	for (size_t j = 0; j < vectors->n; j++)
		weights[j] = vc_rng_normal(rng);
	REQUIRE(vc_expansion_open(&expansion, kernel, vectors, weights, &err) == 0);
	REQUIRE(vc_expansion_sums(sums, expansion, rows, &err) == 0);
	for (uint32_t i = 0; i < rows->n; i += 3) {
		struct vc_rows row;
		double alone, wanted = 0, size = 1;

		for (size_t j = 0; j < vectors->n; j++) {
			const double term =
			        weights[j] * vc_kernel_value(kernel, rows, i, vectors, j);

			wanted += term;
			size += fabs(term);
		}
		CHECK_NEAR(sums[i], wanted, 1e-12 * size);
		REQUIRE(vc_rows_pick(&row, rows, &i, 1, &err) == 0);
		REQUIRE(vc_expansion_sums(&alone, expansion, &row, &err) == 0);
		CHECK(alone == sums[i]);
		vc_rows_free(&row);
	}
	vc_expansion_close(expansion);
}

static void an_expansion_matches_the_formulas_in_any_batch(void)
{
	struct vc_rng rng = vc_rng_seed(6, "expansion");

	for (size_t r = 0; r < VC_COUNT(recipes); r++) {
		for (size_t k = 0; k < VC_COUNT(kernels); k++) {
			const size_t n = kernels[k].kind == VC_KERNEL_RBF ? 1100 : 7 * k;
			const struct vc_rows vectors = sample_rows(&recipes[r], n, &rng, &arena);
			const struct vc_rows rows = sample_rows(&recipes[r], 37, &rng, &arena);

			compare_expansion(&kernels[k], &vectors, &rows, &rng);
		}
	}
}

/* One feature sweeps each function's whole range; the bounds on rounding count on these errors. */
static void the_exponentials_keep_their_stated_accuracy(void)
{
	enum { COUNT = 4096 };
	static double x[COUNT], out[COUNT];
	double one = 1;
	const struct vc_rows vectors = {COUNT, 1, .x = x}, row = {1, 1, .x = &one};
	const struct vc_kernel rbf = {VC_KERNEL_RBF, 1, 0, 0},
	                       sigmoid = {VC_KERNEL_SIGMOID, 1, 0, 0};

	for (size_t j = 0; j < COUNT; j++)
		x[j] = ((double)j - 2000) / 64;
	for (int radial = 0; radial < 2; radial++) {
		struct vc_basis *basis;

		REQUIRE(vc_basis_open(&basis, radial ? &rbf : &sigmoid, &vectors, &err) == 0);
		REQUIRE(vc_basis_values(out, basis, &row, 0, 1, &err) == 0);
		for (size_t j = 0; j < COUNT; j++) {
			const double wanted = radial ? exp(-(x[j] - 1) * (x[j] - 1)) : tanh(x[j]);

			CHECK_NEAR(out[j], wanted, radial ? 2e-15 * wanted + 1e-303 : 2e-15);
		}
		vc_basis_close(basis);
	}
}

static void large_close_values_do_not_cancel(void)
{
	struct vc_rng rng = vc_rng_seed(2, "large");
	const struct vc_rows rows = sample_rows(&recipes[5], 90, &rng, &arena);
	const double sizes[] = {1700000000, 1e300};

	for (size_t s = 0; s < VC_COUNT(sizes); s++) {
		for (size_t p = 0; p < rows.n * rows.dense; p++)
			if (rows.x[p] > 0.5)
				rows.x[p] = sizes[s] + (double)vc_rng_below(&rng, 4);
		for (size_t p = 0; p < rows.starts[rows.n]; p++)
			if (rows.keys[p] < 3)
				rows.values[p] = sizes[s] + (double)vc_rng_below(&rng, 4);
		compare_basis(&kernels[3], &rows, &rows);
	}
}

static void compare_tiles(const struct vc_simd_ops *ops, const struct vc_rows *rows,
                          double tolerance)
{
	enum { COUNT = 29 };
	struct vc_feature_plan plan;
	struct vc_kernel_points points;
	uint32_t which[VC_WIDTH_MAX];
	double sums[VC_WIDTH_MAX] = {0}, stored[VC_WIDTH_MAX] = {0};
	void *kept[COUNT];

	REQUIRE(vc_points_open(&points, &plan, &kernels[3], rows, &arena, &err) == 0);
	REQUIRE(vc_points_centre(&points, &arena, &err) == 0);
	const struct vc_sources sources = vc_sources_take(&points, COUNT, &arena);
	void *panel = vc_arena_take(&arena, ops->width * vc_panel_cells(&points), ops->cell_size);
	void *weights = vc_arena_take(&arena, COUNT, ops->cell_size);
	char *values = vc_arena_take(&arena, COUNT * ops->width, ops->cell_size);

	REQUIRE(!arena.failed);
	for (uint32_t c = 0; c < VC_WIDTH_MAX; c++)
		which[c] = c;
	for (size_t r = 0; r < COUNT; r++) {
		ops->pack_source(&sources, r, r);
		vc_simd_set(ops, weights, r, (double)r - 9);
		kept[r] = values + r * ops->width * ops->cell_size;
	}
	ops->pack_panel(panel, &points, which, ops->width);
	const struct vc_kernel_block block = {&sources, which, COUNT, panel, NULL, 0};

	ops->values(values, ops->width, &block);
	ops->sums(sums, weights, &block);
	ops->stored_sums(stored, weights, kept, 0, COUNT);
	for (size_t c = 0; c < ops->width; c++) {
		double sum = 0;

		for (size_t r = 0; r < COUNT; r++) {
			const double wanted = vc_kernel_value(&kernels[3], rows, r, rows, c);

			CHECK_NEAR(vc_simd_get(ops, kept[r], c), wanted, tolerance);
			sum += ((double)r - 9) * wanted;
		}
		CHECK_NEAR(sums[c], sum, 200 * tolerance);
		CHECK(stored[c] == sums[c]);
	}
}

static void weighted_sums_match_in_both_precisions(void)
{
	struct vc_rng rng = vc_rng_seed(3, "sums");

	for (size_t r = 0; r < 4; r++) {
		const struct vc_rows rows = sample_rows(&recipes[r], VC_WIDTH_MAX, &rng, &arena);

		compare_tiles(vc_simd_single(), &rows, 2e-6);
		compare_tiles(vc_simd_double(), &rows, 1e-14);
	}
}

static void compare_scans(const struct vc_simd_ops *ops, struct vc_rng *rng)
{
	enum { RESIDUAL, UP, DOWN, DIAGONAL, RISING, FALLING, ARRAYS };
	const size_t size = VC_WIDTH_MAX * (1 + vc_rng_below(rng, VC_BLOCK_MAX / VC_WIDTH_MAX));
	static double plain[ARRAYS][VC_BLOCK_MAX], gains[VC_BLOCK_MAX];
	double highest = -INFINITY, lowest = INFINITY, best = 0;
	void *cells[ARRAYS];

	for (size_t a = 0; a < ARRAYS; a++) {
		REQUIRE((cells[a] = vc_arena_take(&arena, size, ops->cell_size)));
		for (size_t i = 0; i < size; i++) {
			plain[a][i] = vc_rng_uniform(rng) + (a == DIAGONAL);
			if (a == UP || a == DOWN)
				plain[a][i] = plain[a][i] < 0.5 ? 0
				              : a == UP         ? -VC_BLOCKED
				                                : VC_BLOCKED;
			vc_simd_set(ops, cells[a], i, plain[a][i]);
		}
	}
	const struct vc_block block = {size, cells[RESIDUAL], cells[UP], cells[DOWN],
	                               cells[DIAGONAL]};
	const struct vc_extremes found = ops->step(&block, cells[RISING], cells[FALLING], 0.25);

	for (size_t i = 0; i < size; i++) {
		const double now = plain[RESIDUAL][i] -=
		        0.25 * (plain[RISING][i] - plain[FALLING][i]);

		CHECK_NEAR(vc_simd_get(ops, cells[RESIDUAL], i), now, 1e-6);
		highest = fmax(highest, now + plain[UP][i]);
		lowest = fmin(lowest, now + plain[DOWN][i]);
		gains[i] = pow(fmax(0.9 - now - plain[DOWN][i], 0), 2) /
		           (1.5 + plain[DIAGONAL][i] - 2 * plain[RISING][i]);
		best = fmax(best, gains[i]);
	}
	CHECK_NEAR(plain[RESIDUAL][found.highest] + plain[UP][found.highest], highest, 1e-3);
	CHECK_NEAR(found.lowest, lowest, 1e-6);
	CHECK_NEAR(gains[ops->partner(&block, cells[RISING], 1.5, 0.9)], best, 2e-3 * best);
}

static void scans_find_the_best_variables(void)
{
	struct vc_rng rng = vc_rng_seed(4, "scans");

	for (int trial = 0; trial < 10; trial++) {
		compare_scans(vc_simd_single(), &rng);
		compare_scans(vc_simd_double(), &rng);
	}
}

static struct vc_view random_view(size_t rows, size_t columns, bool turned, struct vc_rng *rng)
{
	const size_t count = (rows + 1) * (columns + 1);
	double *cells = vc_arena_take(&arena, count, sizeof *cells);

	REQUIRE(cells);
	for (size_t p = 0; p < count; p++)
		cells[p] = (double)vc_rng_below(rng, 19) - 9;
	return turned ? vc_view_transposed(vc_view_of(cells, columns, rows, rows + 1))
	              : vc_view_of(cells, rows, columns, columns + 1);
}

static void products_of_small_integers_are_exact(void)
{
	static const size_t shapes[][3] = {{1, 1, 1}, {5, 0, 3}, {7, 200, 64}, {391, 5, 37}};
	struct vc_rng rng = vc_rng_seed(5, "product");

	for (size_t trial = 0; trial < 4 * VC_COUNT(shapes); trial++) {
		const size_t *shape = shapes[trial / 4], stride = shape[2] + 1;
		const struct vc_view a = random_view(shape[0], shape[1], trial & 1, &rng);
		const struct vc_view b = random_view(shape[1], shape[2], trial & 2, &rng);
		double *c = vc_arena_take(&arena, a.rows * stride, sizeof *c);

		REQUIRE(c);
		vc_matrix_add_product(c, stride, 1, a, b);
		vc_matrix_add_product(c, stride, -3, a, b);
		for (size_t p = 0; p < a.rows * stride; p++) {
			const size_t i = p / stride, j = p % stride;
			double sum = 0;

			for (size_t k = 0; j < b.columns && k < a.columns; k++)
				sum += a.cells[i * a.row_step + k * a.column_step] *
				       b.cells[k * b.row_step + j * b.column_step];
			CHECK(c[p] == -2 * sum);
		}
	}
}

int main(void)
{
	RUN(plain_formulas_match_values_by_hand);
	for (enum vc_simd_level level = VC_SIMD_PORTABLE; vc_simd_names[level]; level++) {
		if (!vc_simd_available(level))
			continue;
		printf("# %s\n", vc_simd_names[level]);
		REQUIRE(setenv("VCKIT_SIMD", vc_simd_names[level], 1) == 0);
		REQUIRE(vc_simd_level() == level);
		RUN(a_basis_matches_the_formulas_in_any_batch);
		RUN(an_expansion_matches_the_formulas_in_any_batch);
		RUN(the_exponentials_keep_their_stated_accuracy);
		RUN(large_close_values_do_not_cancel);
		RUN(weighted_sums_match_in_both_precisions);
		RUN(scans_find_the_best_variables);
		RUN(products_of_small_integers_are_exact);
		vc_arena_free(&arena);
	}
	return finish();
}
