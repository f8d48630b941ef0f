#include "learn/tree/cart/sorted_loops.h"
#if defined(__x86_64__)
#include <immintrin.h>

#define FOR_EACH_MASK(row)                                                                         \
	row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7), row(8), row(9), row(10),   \
	        row(11), row(12), row(13), row(14), row(15)
#define BIT(mask, i) ((mask) >> (i)&1)

/* For a mask of four cells: how many of its bits are set up to each cell. */
#define COUNTS(m)                                                                                  \
	{                                                                                          \
		BIT(m, 0), BIT(m, 0) + BIT(m, 1), BIT(m, 0) + BIT(m, 1) + BIT(m, 2),               \
		        BIT(m, 0) + BIT(m, 1) + BIT(m, 2) + BIT(m, 3)                              \
	}
static const __m256d counts[16] = {FOR_EACH_MASK(COUNTS)};

/* And the halves of the cells whose bits are set, in order. */
#define HALVES(cell) (2LL * (cell) | (2LL * (cell) + 1) << 32)
#define CELLS(a, b, c, d)                                                                          \
	{                                                                                          \
		HALVES(a), HALVES(b), HALVES(c), HALVES(d)                                         \
	}
static const __m256i chosen[16] = {
        CELLS(0, 0, 0, 0), CELLS(0, 0, 0, 0), CELLS(1, 0, 0, 0), CELLS(0, 1, 0, 0),
        CELLS(2, 0, 0, 0), CELLS(0, 2, 0, 0), CELLS(1, 2, 0, 0), CELLS(0, 1, 2, 0),
        CELLS(3, 0, 0, 0), CELLS(0, 3, 0, 0), CELLS(1, 3, 0, 0), CELLS(0, 1, 3, 0),
        CELLS(2, 3, 0, 0), CELLS(0, 2, 3, 0), CELLS(1, 2, 3, 0), CELLS(0, 1, 2, 3)};

/* Each 64-bit lane is a cell: its rank below, its row above. */
static inline __m256i load_cells(const struct vc_sorted_cell *cells)
{
	return _mm256_loadu_si256((const __m256i *)cells);
}

static size_t skip_cuts(struct vc_two_class_pass *pass, size_t from, size_t to)
{
	const struct vc_sorted_cell *const cells = pass->cells;
	const struct vc_class_run *const runs = pass->part->runs;
	const double all_a = runs[0].size, all_b = runs[1].size, wa = runs[0].weight,
	             wb = runs[1].weight, total = pass->part->weight, target = pass->target;
	const __m256i last_of_a = _mm256_set1_epi32((int32_t)(pass->boundary - 1));
	__m256d moved = (__m256d){1, 2, 3, 4} + (pass->a + pass->b),
	        before = _mm256_set1_pd(pass->b);
	size_t i = from;

	for (; i + 4 <= to; i += 4, moved += 4) {
		const __m256i four = load_cells(cells + i);
		const __m256d own =
		        counts[_mm256_movemask_pd((__m256d)_mm256_cmpgt_epi32(four, last_of_a))];
		const __m256d b = before + own, a = moved - b;
		const __m256d lean = b * all_a - a * all_b, left = a * wa + b * wb;
		const __m256d beats =
		        _mm256_cmp_pd(lean * lean, target * (left * (total - left)), _CMP_GT_OQ);
		const __m256i tied =
		        _mm256_slli_epi64(_mm256_cmpeq_epi32(four, load_cells(cells + i + 1)), 32);

		if (!_mm256_testc_pd((__m256d)tied, beats))
			break;
		before += _mm256_permute4x64_pd(own, 0xff);
	}
	pass->a += (double)(i - from) - (before[0] - pass->b);
	pass->b = before[0];
	return i;
}

/* A store may run past its cells, but only over those that are already loaded. */
static size_t divide(struct vc_sorted_cell *cells, size_t count, const bool *goes_left,
                     struct vc_sorted_cell *spare)
{
	size_t left = 0;

	for (size_t i = 0; i < count; i += 4) {
		const __m256i four = load_cells(cells + i);
		const unsigned mask =
		        goes_left[cells[i].row] + 2U * goes_left[cells[i + 1].row] +
		        4U * (goes_left[cells[i + 2].row] + 2U * goes_left[cells[i + 3].row]);

		_mm256_storeu_si256((__m256i *)(cells + left),
		                    _mm256_permutevar8x32_epi32(four, chosen[mask]));
		_mm256_storeu_si256((__m256i *)(spare + i - left),
		                    _mm256_permutevar8x32_epi32(four, chosen[15 - mask]));
		left += (size_t)__builtin_popcount(mask);
	}
	return left;
}

const struct vc_sorted_loops vc_sorted_loops_avx2 = {skip_cuts, divide};
#endif
