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

/* Bareiss's elimination, whose divisions are exact. A row that has served as pivot is `spent`. */
static size_t eliminate(struct vc_exact *exact, uint32_t *basis, bool *spent,
                        const struct vc_integer_matrix *matrix, uint64_t step_limit)
{
	const struct vc_big *previous = NULL;
	size_t rank = 0;

	for (size_t j = 0; j < matrix->columns; j++) {
		size_t lead = 0;

		while (lead < matrix->rows &&
		       (spent[lead] || vc_big_sign(&vc_integer_row(matrix, lead)[j]) == 0))
			lead++;
		if (lead == matrix->rows)
			continue;
		const struct vc_big *pivot = vc_integer_row(matrix, lead);

		spent[lead] = true;
		for (size_t i = 0; i < matrix->rows && exact->steps <= step_limit; i++) {
			struct vc_big *row = vc_integer_row(matrix, i);

			for (size_t k = j + 1; k < matrix->columns && !spent[i]; k++)
				vc_big_cross(exact, &row[k], &row[k], &pivot[j], &row[j], &pivot[k],
				             previous);
		}
		previous = &pivot[j];
		basis[rank++] = (uint32_t)j;
	}
	return rank;
}

int vc_integer_rank(struct vc_exact *exact, size_t *rank, uint32_t *basis,
                    const struct vc_integer_matrix *matrix, uint64_t step_limit, struct vc_err *err)
{
	const size_t size = matrix->rows * matrix->columns;
	struct vc_integer_matrix copy;
	uint32_t *residues;
	bool *spent;

	if (!VC_TAKE(&exact->arena, residues, size) || !VC_TAKE(&exact->arena, spent, matrix->rows))
		return vc_fail_memory(err);
	*rank = modular_rank(basis, residues, matrix);
	if (*rank == vc_min_size(matrix->rows, matrix->columns))
		return vc_exact_check(exact, err);
	if (vc_integer_matrix_open(exact, &copy, matrix->rows, matrix->columns, err))
		return -1;
	for (size_t i = 0; i < size; i++)
		vc_big_copy(exact, &copy.cells[i], &matrix->cells[i]);
	*rank = eliminate(exact, basis, spent, &copy, step_limit);
	if (exact->steps > step_limit)
		return vc_fail(
		        err, VC_ELIMIT,
		        "the exact rank of %zu rows of %zu numbers takes more than the limit "
		        "of %.0e steps",
		        matrix->rows, matrix->columns, (double)step_limit);
	return vc_exact_check(exact, err);
}

/* The regions of the first `count` rows of *level. Each row adds as many as the earlier ones cut
 * its own hyperplane into; level[1], one column narrower, holds them as seen inside it. */
static uint64_t regions(struct vc_exact *exact, const struct vc_integer_matrix *level, size_t count,
                        const struct vc_big *previous)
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
		total += regions(exact, level + 1, i, &pivot[lead]);
	}
	return total;
}

int vc_integer_regions(struct vc_exact *exact, uint64_t *count,
                       const struct vc_integer_matrix *matrix, const uint32_t *basis, size_t rank,
                       struct vc_err *err)
{
	struct vc_integer_matrix *levels;

	if (!VC_TAKE(&exact->arena, levels, rank + 1))
		return vc_fail_memory(err);
	for (size_t depth = 0; depth <= rank; depth++)
		if (vc_integer_matrix_open(exact, &levels[depth], matrix->rows, rank - depth, err))
			return -1;
	for (size_t i = 0; i < matrix->rows; i++)
		for (size_t j = 0; j < rank; j++)
			vc_big_copy(exact, &vc_integer_row(levels, i)[j],
			            &vc_integer_row(matrix, i)[basis[j]]);
	*count = regions(exact, levels, matrix->rows, NULL);
	return vc_exact_check(exact, err);
}
