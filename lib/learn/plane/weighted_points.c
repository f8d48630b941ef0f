#include "learn/plane/weighted_points.h"
#include "base/number.h"
#include "numeric/exact_decimal.h"
#include <stdlib.h>

static int compare_points(const void *left, const void *right)
{
	const struct vc_weighted_point *a = left, *b = right;

	for (size_t j = 0; j < a->d; j++)
		if (a->x[j] != b->x[j])
			return a->x[j] < b->x[j] ? -1 : 1;
	return 0;
}

int vc_merge_points(struct vc_weighted_points *points, const struct vc_rows *rows,
                    const uint32_t *labels, struct vc_err *err)
{
	struct vc_weighted_point *items;

	if (!VC_NEW(items, rows->n))
		return vc_fail_memory(err);
	*points = (struct vc_weighted_points){.items = items, .d = rows->dense};
	for (size_t i = 0; i < rows->n; i++)
		items[i] = (struct vc_weighted_point){rows->x + i * rows->dense, rows->dense, 1,
		                                      labels[i] == 1};
	qsort(items, rows->n, sizeof *items, compare_points);
	for (size_t first = 0, end = 0; first < rows->n; first = end) {
		struct vc_weighted_point point = items[first];
		size_t positives = 0;

		for (; end < rows->n && compare_points(&point, &items[end]) == 0; end++)
			positives += items[end].positive;
		const size_t lesser = vc_min_size(positives, end - first - positives);

		points->forced += lesser;
		point.weight = (uint32_t)(end - first - 2 * lesser);
		point.positive = positives > lesser;
		if (point.weight > 0)
			items[points->count++] = point;
	}
	return 0;
}

void vc_point_integers(struct vc_exact *exact, struct vc_big *row,
                       const struct vc_weighted_point *point)
{
	long places = 0;

	vc_big_set(exact, &row[0], 1);
	for (size_t j = 1; j <= point->d; j++) {
		char text[VC_NUMBER_SIZE];
		const size_t length = vc_format_number(text, point->x[j - 1]);
		const long power = vc_read_decimal(exact, &row[j], (struct vc_span){text, length});

		if (power + places < 0) {
			for (size_t earlier = 0; earlier < j; earlier++)
				vc_big_shift(exact, &row[earlier], 10, (size_t)(-power - places));
			places = -power;
		}
		vc_big_shift(exact, &row[j], 10, (size_t)(power + places));
	}
	for (size_t j = 0; j <= point->d && !point->positive; j++)
		vc_big_negate(&row[j]);
	exact->steps += 100 * point->d;
}
