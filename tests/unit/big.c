/* Big integers against machine arithmetic, residues and identities; the simplex by its proofs. */
#include "base/rng.h"
#include "check.h"
#include "numeric/simplex.h"
#include <string.h>

/* Limbs at the ends of their range are what makes carries and bad guesses in a division. */
static void draw(struct vc_exact *exact, struct vc_big *out, struct vc_rng *rng)
{
	static const uint32_t edges[] = {0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};

	vc_big_set(exact, out, 0);
	for (size_t limbs = vc_rng_below(rng, 7); limbs > 0; limbs--) {
		const size_t kind = vc_rng_below(rng, VC_COUNT(edges) + 2);

		vc_big_shift(exact, out, 2, 32);
		vc_big_scale(exact, out, 1,
		             kind < VC_COUNT(edges) ? edges[kind] : (uint32_t)vc_rng_next(rng));
	}
	if (vc_rng_below(rng, 2))
		vc_big_negate(out);
}

static void arithmetic_agrees_with_residues(void)
{
	const uint32_t prime = 4294967291U;
	struct vc_rng rng = vc_rng_seed(1, "big");
	struct vc_exact exact = {0};
	struct vc_big a = {0}, b = {0}, c = {0};

	for (int trial = 0; trial < 50000; trial++) {
		draw(&exact, &a, &rng);
		draw(&exact, &b, &rng);
		const uint64_t x = vc_big_residue(&a, prime), y = vc_big_residue(&b, prime);

		vc_big_add(&exact, &c, &a, &b);
		CHECK(vc_big_residue(&c, prime) == (x + y) % prime);
		vc_big_subtract(&exact, &c, &a, &b);
		CHECK(vc_big_residue(&c, prime) == (x + prime - y) % prime);
		CHECK(vc_big_sign(&c) == vc_big_compare(&a, &b));
		vc_big_multiply(&exact, &c, &a, &b);
		CHECK(vc_big_residue(&c, prime) == x * y % prime);
		if (vc_big_sign(&b) == 0)
			continue;
		CHECK(vc_big_divide(&exact, &c, &c, &b) && vc_big_compare(&c, &a) == 0);
		const bool whole = vc_big_divide(&exact, &c, &a, &b);

		vc_big_multiply(&exact, &c, &c, &b);
		vc_big_subtract(&exact, &c, &a, &c);
		CHECK(vc_big_compare_sizes(&c, &b) < 0 && vc_big_sign(&c) * vc_big_sign(&a) >= 0);
		CHECK(whole == (vc_big_sign(&c) == 0));
	}
	vc_exact_free(&exact);
}

static void decimals_are_written_in_full(void)
{
	static const struct {
		int64_t value;
		size_t doublings, places;
		const char *text;
	} cases[] = {{0, 0, 3, "0"},
	             {-1500, 0, 3, "-1.5"},
	             {7, 0, 12, "0.000000000007"},
	             {1000000000, 0, 0, "1000000000"},
	             {INT64_MIN, 0, 0, "-9223372036854775808"},
	             {1, 100, 0, "1267650600228229401496703205376"}};
	struct vc_exact exact = {0};
	struct vc_buf text = {0};
	struct vc_big a = {0};

	for (size_t i = 0; i < VC_COUNT(cases); i++) {
		vc_big_set(&exact, &a, cases[i].value);
		vc_big_shift(&exact, &a, 2, cases[i].doublings);
		vc_buf_clear(&text);
		vc_big_write(&exact, &text, &a, cases[i].places);
		CHECK(strcmp(vc_buf_string(&text), cases[i].text) == 0);
		CHECK(vc_big_double(&a, (long)cases[i].doublings) == (double)cases[i].value);
	}
	vc_buf_free(&text);
	vc_exact_free(&exact);
}

static void a_multiple_of_the_prime_still_counts_for_rank(void)
{
	struct vc_exact exact = {0};
	struct vc_integer_matrix matrix;
	struct vc_err err;
	uint32_t basis[2];
	size_t rank;

	REQUIRE(vc_integer_matrix_open(&exact, &matrix, 2, 2, &err) == 0);
	vc_big_set(&exact, &matrix.cells[0], 1);
	vc_big_set(&exact, &matrix.cells[3], 2147483629);
	CHECK(vc_integer_rank(&exact, &rank, basis, &matrix, UINT64_MAX, &err) == 0 && rank == 2);
	vc_exact_free(&exact);
}

/* Rows in the plane allow a v just if a small whole one will do. */
static bool separable_by_trial(int (*rows)[2], const uint32_t *which, size_t count)
{
	for (int v = 0; v < 15 * 15; v++) {
		size_t i = 0;

		while (i < count &&
		       rows[which[i]][0] * (v / 15 - 7) + rows[which[i]][1] * (v % 15 - 7) > 0)
			i++;
		if (i == count)
			return true;
	}
	return false;
}

static void the_simplex_proves_either_answer(void)
{
	static const uint32_t all[] = {0, 1, 2, 3, 4};
	struct vc_rng rng = vc_rng_seed(1, "simplex");
	struct vc_exact exact = {0};
	struct vc_integer_matrix matrix;
	struct vc_simplex simplex;
	struct vc_big product = {0};
	struct vc_err err;
	int rows[5][2] = {{0}};

	REQUIRE(vc_integer_matrix_open(&exact, &matrix, 5, 2, &err) == 0);
	REQUIRE(vc_simplex_open(&simplex, &exact, 2, &err) == 0);
	for (int trial = 0; trial < 5000; trial++) {
		const size_t count = 1 + vc_rng_below(&rng, 5);

		for (size_t i = 0; i < 2 * count; i++) {
			rows[i / 2][i % 2] = (int)vc_rng_below(&rng, 7) - 3;
			vc_big_set(&exact, &matrix.cells[i], rows[i / 2][i % 2]);
		}
		if (vc_simplex_solve(&simplex, &matrix, count, UINT64_MAX) != VC_SEPARABLE) {
			CHECK(!separable_by_trial(rows, all, count));
			CHECK(!separable_by_trial(rows, simplex.conflict, simplex.conflict_count));
			continue;
		}
		for (size_t i = 0; i < count; i++) {
			vc_big_dot(&exact, &product, simplex.v, vc_integer_row(&matrix, i), 2);
			CHECK(vc_big_sign(&product) > 0);
		}
	}
	vc_exact_free(&exact);
}

int main(void)
{
	RUN(arithmetic_agrees_with_residues);
	RUN(decimals_are_written_in_full);
	RUN(a_multiple_of_the_prime_still_counts_for_rank);
	RUN(the_simplex_proves_either_answer);
	return finish();
}
