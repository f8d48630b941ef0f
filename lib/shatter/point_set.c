#include "shatter/point_set.h"
#include "base/number.h"
#include <stdlib.h>

int vc_points_add(struct vc_points *points, struct vc_span coordinate, struct vc_err *err)
{
	const size_t at = points->count;
	double value;

	if (at / points->d >= VC_POINTS_MAX || at >= VC_COORDINATES_MAX)
		return vc_fail(err, VC_ELIMIT,
		               "too many points; the limit is %d, with %d coordinates",
		               VC_POINTS_MAX, VC_COORDINATES_MAX);
	if (!vc_parse_finite(&value, coordinate))
		return vc_fail(
		        err, VC_EDATA,
		        "\"%.*s\" is not a finite number; points have only coordinates, and no "
		        "label",
		        VC_QUOTE(coordinate));
	if (!VC_RESERVE(points->cells, points->capacity, at + 1) ||
	    !VC_RESERVE(points->exponents, points->exponent_capacity, at + 1))
		return vc_fail_memory(err);
	const bool short_enough = coordinate.length <= 2 * (size_t)VC_PLACES_MAX;

	points->cells[at] = (struct vc_big){0};
	if (short_enough)
		points->exponents[at] =
		        vc_read_decimal(&points->exact, &points->cells[at], coordinate);
	if (!short_enough || points->exponents[at] < -VC_PLACES_MAX)
		return vc_fail(err, VC_ELIMIT,
		               "\"%.*s\" is too long; the limit is %d decimal places",
		               VC_QUOTE(coordinate), VC_PLACES_MAX);
	if (points->exponents[at] < 0)
		points->places = vc_max_size(points->places, (size_t)-points->exponents[at]);
	points->count++;
	return vc_exact_check(&points->exact, err);
}

/* A run of coordinates of one point. */
struct key {
	const struct vc_big *cells;
	size_t length;
	uint32_t point;
};

static int compare_keys(const void *left, const void *right)
{
	const struct key *a = left, *b = right;
	int order = 0;

	for (size_t j = 0; j < a->length && order == 0; j++)
		order = vc_big_compare(&a->cells[j], &b->cells[j]);
	return order;
}

static void sort_keys(struct key *keys, const struct vc_points *points, size_t first, size_t length)
{
	for (size_t i = 0; i < points->n; i++)
		keys[i] = (struct key){&points->cells[i * points->d + first], length, (uint32_t)i};
	qsort(keys, points->n, sizeof *keys, compare_keys);
}

int vc_points_finish(struct vc_points *points, struct vc_err *err)
{
	struct vc_arena *arena = &points->exact.arena;
	const size_t d = points->d, n = points->count / d;
	struct key *keys;

	points->n = n;
	if (!VC_TAKE(arena, keys, n) || !VC_TAKE(arena, points->ranks, n * d) ||
	    !VC_TAKE(arena, points->orders, n * d) || !VC_TAKE(arena, points->levels, d))
		return vc_fail_memory(err);
	for (size_t i = 0; i < n * d; i++)
		vc_big_shift(&points->exact, &points->cells[i], 10,
		             (size_t)(points->exponents[i] + (long)points->places));
	for (size_t j = 0; j < d; j++) {
		sort_keys(keys, points, j, 1);
		for (size_t i = 0; i < n; i++) {
			points->levels[j] += i == 0 || compare_keys(&keys[i - 1], &keys[i]) != 0;
			points->ranks[keys[i].point * d + j] = (uint32_t)(points->levels[j] - 1);
			points->orders[j * n + i] = keys[i].point;
		}
	}
	sort_keys(keys, points, 0, d);
	for (size_t i = 0; i < n; i++)
		points->distinct += i == 0 || compare_keys(&keys[i - 1], &keys[i]) != 0;
	return vc_exact_check(&points->exact, err);
}

double vc_points_value(struct vc_points *points, size_t i, size_t j)
{
	struct vc_buf text = {0};
	const double value = vc_write_decimal(&points->exact, &text,
	                                      &points->cells[i * points->d + j], points->places);

	points->exact.arena.failed |= text.failed;
	vc_buf_free(&text);
	return value;
}

void vc_points_free(struct vc_points *points)
{
	free(points->cells);
	free(points->exponents);
	vc_exact_free(&points->exact);
	*points = (struct vc_points){0};
}
