#include "numeric/cholesky.h"
#include "base/mem.h"
#include "base/rng.h"
#include "check.h"

/* A lower triangle that is well conditioned, so that its product's factor is itself to many digits.
 */
static double *draw_factor(size_t n, struct vc_arena *arena)
{
	struct vc_rng rng = vc_rng_seed(n, "test");
	double *factor;

	REQUIRE(VC_TAKE(arena, factor, n * n));
	for (size_t i = 0; i < n; i++)
		for (size_t j = 0; j <= i; j++)
			factor[i * n + j] = i == j ? 1 + vc_rng_uniform(&rng)
			                           : vc_rng_normal(&rng) / sqrt((double)n) / 2;
	return factor;
}

/* The upper triangle is NaN, which would spread if it were read. */
static double *square_of(const double *factor, size_t n, struct vc_arena *arena)
{
	double *a;

	REQUIRE(VC_TAKE(arena, a, n * n));
	for (size_t i = 0; i < n; i++) {
		for (size_t j = 0; j < n; j++) {
			a[i * n + j] = j <= i ? 0 : NAN;
			for (size_t k = 0; k <= j && j <= i; k++)
				a[i * n + j] += factor[i * n + k] * factor[j * n + k];
		}
	}
	return a;
}

static size_t factorise(double *a, size_t n, size_t threads)
{
	struct vc_run run = {0};
	struct vc_err err;
	size_t factored;

	REQUIRE(vc_pool_open(&run.pool, threads, &err) == 0);
	REQUIRE(vc_cholesky(a, n, 1e-12, &factored, &run, &err) == 0);
	vc_pool_close(run.pool);
	return factored;
}

static void the_factor_is_recovered_with_the_same_bits_on_any_threads(void)
{
	const size_t sizes[] = {0, 1, 2, 31, 32, 33, 100, 451};

	for (size_t s = 0; s < VC_COUNT(sizes); s++) {
		const size_t n = sizes[s];
		struct vc_arena arena = {0};
		const double *factor = draw_factor(n, &arena);
		double *a = square_of(factor, n, &arena), *b = square_of(factor, n, &arena);

		CHECK(factorise(a, n, 1) == n);
		CHECK(factorise(b, n, 3) == n);
		for (size_t i = 0; i < n; i++) {
			for (size_t j = 0; j <= i; j++) {
				CHECK_NEAR(a[i * n + j], factor[i * n + j], 1e-12);
				CHECK(a[i * n + j] == b[i * n + j]);
			}
		}
		vc_arena_free(&arena);
	}
}

static void a_system_is_solved(void)
{
	enum { N = 70 };
	struct vc_arena arena = {0};
	double *a = square_of(draw_factor(N, &arena), N, &arena), x[N] = {0};

	for (size_t i = 0; i < N; i++)
		for (size_t j = 0; j < N; j++)
			x[i] += (j <= i ? a[i * N + j] : a[j * N + i]) * (double)j;
	REQUIRE(factorise(a, N, 1) == N);
	vc_cholesky_solve(x, a, N);
	for (size_t j = 0; j < N; j++)
		CHECK_NEAR(x[j], (double)j, 1e-10);
	vc_arena_free(&arena);
}

static void a_dependent_row_is_named(void)
{
	enum { N = 80 };

	for (size_t row = 0; row < N; row += 16) {
		struct vc_arena arena = {0};
		double *factor = draw_factor(N, &arena);

		factor[row * N + row] = 0;
		CHECK(factorise(square_of(factor, N, &arena), N, 1) == row);
		vc_arena_free(&arena);
	}
}

int main(void)
{
	RUN(the_factor_is_recovered_with_the_same_bits_on_any_threads);
	RUN(a_system_is_solved);
	RUN(a_dependent_row_is_named);
	return finish();
}
