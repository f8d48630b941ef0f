#include "learn/svm/linear/compact.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* For 64 keys: which are in use, and how many are before them. */
struct key_word {
	uint64_t used;
	size_t before;
};

/* Number the keys of the first `own` rows in their order, and drop all others. */
static void renumber(struct vc_rows *rows, size_t own, struct key_word *words)
{
	const size_t word_count = rows->sparse / 64 + 1;
	size_t kept = 0, p = 0;

	for (size_t q = 0; q < rows->starts[own]; q++)
		words[rows->keys[q] / 64].used |= (uint64_t)1 << rows->keys[q] % 64;
	rows->sparse = 0;
	for (size_t k = 0; k < word_count; k++) {
		words[k].before = rows->sparse;
		rows->sparse += words[k].used ? (size_t)__builtin_popcountll(words[k].used) : 0;
	}
	for (size_t i = 0; i < rows->n; i++) {
		for (; p < rows->starts[i + 1]; p++) {
			const struct key_word word = words[rows->keys[p] / 64];
			const uint64_t bit = (uint64_t)1 << rows->keys[p] % 64;

			if (!(word.used & bit))
				continue;
			rows->keys[kept] = (uint32_t)word.before +
			                   (uint32_t)__builtin_popcountll(word.used & (bit - 1));
			rows->values[kept++] = rows->values[p];
		}
		rows->starts[i + 1] = kept;
	}
}

int vc_compact_open(struct vc_compact *compact, const struct vc_rows *rows,
                    const struct vc_svm_problem *problem, struct vc_err *err)
{
	const size_t count = problem->n + problem->probe_count;
	uint32_t *which = vc_arena_take(&compact->arena, count, sizeof *which);
	struct key_word *words =
	        vc_arena_take(&compact->arena, rows->sparse / 64 + 1, sizeof *words);

	if (compact->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		which[i] = i < problem->n ? problem->rows[i] : problem->probes[i - problem->n];
	if (vc_rows_pick(&compact->rows, rows, which, count, err) < 0)
		return -1;
	if (rows->starts)
		renumber(&compact->rows, problem->n, words);
	for (uint32_t i = 0; i < count; i++)
		which[i] = i;
	compact->problem = *problem;
	compact->problem.rows = which;
	compact->problem.probes = which + problem->n;
	return 0;
}

void vc_compact_close(struct vc_compact *compact)
{
	vc_rows_free(&compact->rows);
	vc_arena_free(&compact->arena);
}

void vc_compact_expand(struct vc_svm_solution *solution, double *w,
                       const struct vc_compact *compact)
{
	const struct vc_rows *rows = &compact->rows;
	const size_t n = compact->problem.n;
	double mass = 0, longest2 = 0;
	size_t most_cells = 0;

	memset(w, 0, (rows->dense + rows->sparse) * sizeof *w);
	for (size_t i = 0; i < n; i++) {
		const size_t cells = vc_row_cells(rows, i);
		const double *x = rows->x + i * rows->dense;
		double square = vc_vector_dot(x, x, rows->dense);

		for (size_t p = 0; p < cells - rows->dense; p++)
			square += rows->values[rows->starts[i] + p] *
			          rows->values[rows->starts[i] + p];
		vc_row_add(w, solution->coef[i], rows, i);
		mass += fabs(solution->coef[i]);
		longest2 = fmax(longest2, square);
		most_cells = vc_max_size(most_cells, cells);
	}
	for (size_t i = 0; i < n; i++)
		solution->f[i] = vc_rows_dot(rows, i, w) + solution->bias;
	/* No sum has more terms than the cells, and by Cauchy and Schwarz they are this small. */
	solution->f_error = 2 * ((double)n + 2) * ((double)most_cells + 2) * DBL_EPSILON *
	                    (mass * longest2 + fabs(solution->bias));
}
