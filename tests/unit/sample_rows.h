/* Random rows with each kind of feature that the kernels tell apart. */
#ifndef VC_TESTS_SAMPLE_ROWS_H
#define VC_TESTS_SAMPLE_ROWS_H
#include "base/mem.h"
#include "base/rng.h"
#include "check.h"
#include "numeric/rows.h"

struct row_recipe {
	size_t full;  /* normal columns */
	size_t flags; /* columns that are `usual`, and 1 in a tenth of the rows */
	double usual;
	size_t keys; /* sparse features; key k is in 1 / (k + 2) of the rows */
};

static inline struct vc_rows sample_rows(const struct row_recipe *recipe, size_t n,
                                         struct vc_rng *rng, struct vc_arena *arena)
{
	struct vc_rows rows = {
	        .n = n, .dense = recipe->full + recipe->flags, .sparse = recipe->keys};

	VC_TAKE(arena, rows.x, n * rows.dense);
	if (rows.sparse) {
		VC_TAKE(arena, rows.starts, n + 1);
		VC_TAKE(arena, rows.keys, n * rows.sparse);
		VC_TAKE(arena, rows.values, n * rows.sparse);
	}
	REQUIRE(!arena->failed);
	for (size_t i = 0, end = 0; i < n; i++) {
		for (size_t k = 0; k < rows.dense; k++)
			rows.x[i * rows.dense + k] = k >= recipe->flags      ? vc_rng_normal(rng)
			                             : vc_rng_below(rng, 10) ? recipe->usual
			                                                     : 1;
		for (uint32_t key = 0; key < rows.sparse; key++) {
			if (vc_rng_below(rng, key + 2) == 0) {
				rows.keys[end] = key;
				rows.values[end++] = vc_rng_normal(rng);
			}
			rows.starts[i + 1] = end;
		}
	}
	return rows;
}
#endif
