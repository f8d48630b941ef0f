#include "learn/tree/cart/class_counts.h"

/* A row is counted in several columns at once, so that rows of one rank need not wait for each
 * other. */
enum { BLOCK = 4 };

size_t vc_count_blocks(const struct vc_tree_sample *sample)
{
	return (sample->counted_count + BLOCK - 1) / BLOCK;
}

bool vc_repays_counting(const struct vc_tree_sample *sample, size_t rows)
{
	return sample->counted_count > 0 && rows * sample->counted_count >= sample->histogram_size;
}

static inline void add_rows(uint32_t *counts, uint32_t step, const struct vc_tree_sample *sample,
                            const uint32_t *columns, size_t width, const uint32_t *rows,
                            size_t count)
{
	const size_t classes = vc_class_count(&sample->data->target);
	const uint32_t *labels = sample->labels;
	const uint8_t *ranks[BLOCK];
	uint32_t *own[BLOCK];

	for (size_t c = 0; c < width; c++) {
		ranks[c] = sample->ranked[columns[c]].narrow;
		own[c] = counts + sample->count_starts[columns[c]];
	}
	for (size_t i = 0; i < count; i++) {
		const size_t row = rows[i], label = labels[row];

		for (size_t c = 0; c < width; c++)
			own[c][ranks[c][row] * classes + label] += step;
	}
}

void vc_move_counts(uint32_t *to, uint32_t *from, const struct vc_tree_sample *sample, size_t block,
                    const uint32_t *rows, size_t count)
{
	const uint32_t *columns = sample->counted + block * BLOCK;
	const size_t width = vc_min_size(BLOCK, sample->counted_count - block * BLOCK);
	const size_t end = sample->count_starts[columns[width - 1] + 1];
	const uint32_t step = to ? 1 : UINT32_MAX;

	if (width == BLOCK)
		add_rows(to ? to : from, step, sample, columns, BLOCK, rows, count);
	else
		add_rows(to ? to : from, step, sample, columns, width, rows, count);
	for (size_t i = sample->count_starts[columns[0]]; to && from && i < end; i++)
		from[i] -= to[i];
}
