/* Sparse keys that are in every row and far from 0, such as a time. They cost a linear model its
 * digits, and with a free intercept they can be moved towards 0 without filling any cell. */
#ifndef VC_NUMERIC_OFFSETS_H
#define VC_NUMERIC_OFFSETS_H
#include "base/mem.h"
#include "numeric/rows.h"

struct vc_offset {
	uint32_t key;
	double value;
};

/* By rising key. */
struct vc_offsets {
	struct vc_offset *items;
	size_t count;
};

/* The cells of row 0, above 1 in size, whose key is within a factor of 2 of that value in every
 * row, so that subtracting it is exact.  */
int vc_offsets_find(struct vc_offsets *offsets, const struct vc_rows *rows, struct vc_arena *arena,
                    struct vc_err *err);

/* `offsets` must have been found in these rows. */
void vc_offsets_subtract(struct vc_rows *rows, const struct vc_offsets *offsets);
#endif
