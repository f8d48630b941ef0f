#include "numeric/offsets.h"
#include <math.h>

static void keep_shared(struct vc_offsets *offsets, const struct vc_rows *rows, size_t i)
{
	size_t kept = 0, p = rows->starts[i];

	for (size_t k = 0; k < offsets->count; k++) {
		const struct vc_offset offset = offsets->items[k];

		while (p < rows->starts[i + 1] && rows->keys[p] < offset.key)
			p++;
		if (p == rows->starts[i + 1] || rows->keys[p] != offset.key)
			continue;
		const double ratio = rows->values[p] / offset.value;

		if (ratio > 0.5 && ratio < 2)
			offsets->items[kept++] = offset;
	}
	offsets->count = kept;
}

int vc_offsets_find(struct vc_offsets *offsets, const struct vc_rows *rows, struct vc_arena *arena,
                    struct vc_err *err)
{
	*offsets = (struct vc_offsets){0};
	if (!rows->starts)
		return 0;
	if (!VC_TAKE(arena, offsets->items, rows->starts[1]))
		return vc_fail_memory(err);
	for (size_t p = 0; p < rows->starts[1]; p++)
		if (fabs(rows->values[p]) > 1)
			offsets->items[offsets->count++] =
			        (struct vc_offset){rows->keys[p], rows->values[p]};
	for (size_t i = 1; i < rows->n && offsets->count > 0; i++)
		keep_shared(offsets, rows, i);
	return 0;
}

void vc_offsets_subtract(struct vc_rows *rows, const struct vc_offsets *offsets)
{
	for (size_t i = 0; i < rows->n && offsets->count > 0; i++)
		for (size_t p = rows->starts[i], k = 0; k < offsets->count; p++)
			if (rows->keys[p] == offsets->items[k].key)
				rows->values[p] -= offsets->items[k++].value;
}
