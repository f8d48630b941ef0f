#include "numeric/integer_matrix.h"

enum { PRIME = 2147483629 };

int vc_integer_matrix_open(struct vc_exact *exact, struct vc_integer_matrix *matrix, size_t rows,
                           size_t columns, struct vc_err *err)
{
	*matrix = (struct vc_integer_matrix){.rows = rows, .columns = columns};
	matrix->cells = vc_arena_take(&exact->arena, rows, columns * sizeof *matrix->cells);
	return matrix->cells ? 0 : vc_fail_memory(err);
}

/* The rank modulo a prime, which is quick and never above the true rank. */
static size_t modular_rank(uint32_t *basis, uint32_t *cells, const struct vc_integer_matrix *matrix)
{
	const size_t rows = matrix->rows, columns = matrix->columns;
	size_t rank = 0;

	for (size_t i = 0; i < rows * columns; i++)
		cells[i] = vc_big_residue(&matrix->cells[i], PRIME);
	for (size_t j = 0; j < columns && rank < rows; j++) {
		size_t lead = 0;

		while (lead < rows && cells[lead * columns + j] == 0)
			lead++;
		if (lead == rows)
			continue;
		const uint32_t *pivot = cells + lead * columns;

		/* Backwards, so that the pivot's own row is the last to be cleared. */
		for (size_t i = rows; i-- > lead;) {
			uint32_t *row = cells + i * columns;
			const uint64_t keep = pivot[j], take = PRIME - row[j];

			for (size_t k = j; k < columns && take != PRIME; k++)
				row[k] = (uint32_t)((keep * row[k] + take * pivot[k]) % PRIME);
		}
		basis[rank++] = (uint32_t)j;
	}
	return rank;
}

int vc_echelon_open(struct vc_exact *exact, struct vc_echelon *echelon, size_t most, size_t columns,
                    struct vc_err *err)
{
	echelon->rank = 0;
	if (!VC_TAKE(&exact->arena, echelon->leads, columns))
		return vc_fail_memory(err);
	return vc_integer_matrix_open(exact, &echelon->rows, vc_min_size(most, columns + 1),
	                              columns, err);
}

/* Bareiss's elimination: each entry is a minor of the rows so far, so each division is exact. */
bool vc_echelon_add(struct vc_exact *exact, struct vc_echelon *echelon)
{
	const size_t columns = echelon->rows.columns;
	struct vc_big *row = vc_integer_row(&echelon->rows, echelon->rank);
	const struct vc_big *previous = NULL;

	for (size_t i = 0; i < echelon->rank; i++) {
		const struct vc_big *pivot = vc_integer_row(&echelon->rows, i);
		const size_t lead = echelon->leads[i];

		for (size_t j = 0; j < columns; j++)
			if (j != lead && (vc_big_sign(&row[j]) != 0 || vc_big_sign(&pivot[j]) != 0))
				vc_big_cross(exact, &row[j], &row[j], &pivot[lead], &row[lead],
				             &pivot[j], previous);
		vc_big_set(exact, &row[lead], 0);
		previous = &pivot[lead];
	}
	for (size_t j = 0; j < columns && !exact->arena.failed; j++)
		if (vc_big_sign(&row[j]) != 0) {
			echelon->leads[echelon->rank++] = (uint32_t)j;
			return true;
		}
	return false;
}

int vc_integer_rank(struct vc_exact *exact, size_t *rank, uint32_t *basis,
                    const struct vc_integer_matrix *matrix, uint64_t step_limit, struct vc_err *err)
{
	struct vc_echelon echelon;
	uint32_t *residues;

	if (!VC_TAKE(&exact->arena, residues, matrix->rows * matrix->columns))
		return vc_fail_memory(err);
	*rank = modular_rank(basis, residues, matrix);
	if (*rank == vc_min_size(matrix->rows, matrix->columns))
		return vc_exact_check(exact, err);
	if (vc_echelon_open(exact, &echelon, matrix->rows, matrix->columns, err) < 0)
		return -1;
	for (size_t i = 0; i < matrix->rows; i++) {
		if (exact->steps > step_limit)
			return vc_fail(
			        err, VC_ELIMIT,
			        "the exact rank of %zu rows of %zu numbers takes more than the "
			        "limit of %.0e steps",
			        matrix->rows, matrix->columns, (double)step_limit);
		for (size_t j = 0; j < matrix->columns; j++)
			vc_big_copy(exact, &vc_integer_row(&echelon.rows, echelon.rank)[j],
			            &vc_integer_row(matrix, i)[j]);
		vc_echelon_add(exact, &echelon);
	}
	for (*rank = 0; *rank < echelon.rank; ++*rank)
		basis[*rank] = echelon.leads[*rank];
	return vc_exact_check(exact, err);
}

/* The regions of the first `count` rows of *level. Each row adds as many as the earlier ones cut
 * its own hyperplane into; level[1], one column narrower, holds them as seen inside it. `run` may
 * be NULL. */
static uint64_t regions(struct vc_exact *exact, const struct vc_integer_matrix *level, size_t count,
                        const struct vc_big *previous, const struct vc_run *run)
{
	const size_t columns = level->columns;
	uint64_t total = 1;

	for (size_t i = 0; i < count; i++) {
		const struct vc_big *pivot = vc_integer_row(level, i);
		size_t lead = 0;

		while (lead < columns && vc_big_sign(&pivot[lead]) == 0)
			lead++;
		if (lead == columns)
			return 0;
		if (columns == 1) {
			total = 2;
			continue;
		}
		for (size_t earlier = 0; earlier < i; earlier++) {
			const struct vc_big *row = vc_integer_row(level, earlier);
			struct vc_big *inside = vc_integer_row(level + 1, earlier);

			for (size_t j = 0; j < columns; j++)
				if (j != lead)
					vc_big_cross(exact, inside++, &row[j], &pivot[lead],
					             &row[lead], &pivot[j],
					             columns > 2 ? previous : NULL);
		}
		total += regions(exact, level + 1, i, &pivot[lead], NULL);
		if (run) {
			double done = 1; /* the share of the sets of rows that lie in these */

			for (size_t j = 0; j < columns; j++)
				done *= j <= i ? (double)(i + 1 - j) / (double)(count - j) : 0;
			vc_progress(run, "counting labelings", done);
		}
	}
	return total;
}

int vc_integer_regions(struct vc_exact *exact, uint64_t *count,
                       const struct vc_integer_matrix *matrix, const uint32_t *basis, size_t rank,
                       const struct vc_run *run, struct vc_err *err)
{
	struct vc_integer_matrix *levels;

	if (!VC_TAKE(&exact->arena, levels, rank + 1))
		return vc_fail_memory(err);
	for (size_t depth = 0; depth <= rank; depth++)
		if (vc_integer_matrix_open(exact, &levels[depth], matrix->rows, rank - depth, err) <
		    0)
			return -1;
	for (size_t i = 0; i < matrix->rows; i++)
		for (size_t j = 0; j < rank; j++)
			vc_big_copy(exact, &vc_integer_row(levels, i)[j],
			            &vc_integer_row(matrix, i)[basis[j]]);
	*count = regions(exact, levels, matrix->rows, NULL, run);
	return vc_exact_check(exact, err);
}
