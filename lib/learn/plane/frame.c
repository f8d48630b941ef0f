#include "learn/plane/frame.h"
#include "base/sort.h"
#include "numeric/integer_matrix.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE = 63, EXACT_STEPS = 1000000000 };

#define DEPENDENT 1e-11 /* the share of a column's length below which it counts as spanned */

double vc_frame_normalise(double *v, size_t width)
{
	const double length = sqrt(vc_frame_dot(v, v, width));

	for (size_t j = 0; j < width && length > 0; j++)
		v[j] /= length;
	return length;
}

/* Halves, so that no difference overflows. */
static double half_deviation(const struct vc_frame *frame, size_t i, size_t j)
{
	return frame->points[i].x[j] / 2 - frame->centre[j] / 2;
}

/* The median of a sample, and a typical distance from it: outliers must not flatten the rest. */
static void measure(struct vc_frame *frame, size_t j)
{
	const size_t taken = vc_min_size(frame->count, SAMPLE);
	double sample[SAMPLE], farthest = 0;

	for (size_t i = 0; i < taken; i++)
		sample[i] = frame->points[i * frame->count / taken].x[j];
	qsort(sample, taken, sizeof *sample, vc_compare_doubles);
	frame->centre[j] = sample[taken / 2];
	for (size_t i = 0; i < frame->count; i++)
		farthest = fmax(farthest, fabs(half_deviation(frame, i, j)));
	const double middle = sample[taken * 3 / 4] / 4 - sample[taken / 4] / 4;

	frame->scale[j] = fmax(middle > 0 ? middle : farthest, fmax(farthest * 0x1p-300, DBL_MIN));
}

static double centred(const struct vc_frame *frame, size_t i, size_t column)
{
	return column == 0 ? 1 : half_deviation(frame, i, column - 1) / frame->scale[column - 1];
}

/* How far centred() may be from its value on the decimal, beyond a rounding of its own size. */
static double reading_error(const struct vc_frame *frame, size_t i, size_t column)
{
	if (column == 0)
		return 0;
	const double x = fabs(frame->points[i].x[column - 1]);
	const bool whole = x < 0x1p53 && x == (double)(int64_t)x;

	return ((whole ? 0 : x * 0x1p-53) + 4 * DBL_TRUE_MIN) / frame->scale[column - 1];
}

/* Gram and Schmidt on the columns, after each point is shortened by its entry of `shrink`. */
static void choose_map(struct vc_frame *frame, double *basis, size_t most)
{
	const size_t n = frame->count;

	for (size_t column = 0; column <= frame->d && frame->width < most; column++) {
		const size_t k = frame->width;
		double *next = basis + k * n, *mix = frame->map + k * most;

		for (size_t i = 0; i < n; i++)
			next[i] = centred(frame, i, column) * frame->shrink[i];
		const double whole = vc_frame_normalise(next, n);

		if (!(whole > 0))
			continue;
		memset(mix, 0, k * sizeof *mix);
		mix[k] = 1 / whole;
		for (size_t earlier = 0; earlier < k; earlier++) {
			const double share = vc_frame_dot(next, basis + earlier * n, n);

			vc_frame_add(next, -share, basis + earlier * n, n);
			vc_frame_add(mix, -share, frame->map + earlier * most, earlier + 1);
		}
		const double rest = vc_frame_normalise(next, n);

		if (rest <= DEPENDENT)
			continue;
		for (size_t j = 0; j <= k; j++)
			mix[j] /= rest;
		frame->columns[frame->width++] = (uint32_t)column;
	}
	for (size_t k = 1; k < frame->width; k++)
		memmove(frame->map + k * frame->width, frame->map + k * most,
		        frame->width * sizeof *frame->map);
}

/* The map is whatever doubles it came out as: triangular, so invertible. Only applying it errs. */
static void place_point(struct vc_frame *frame, size_t i, double *values, const double *reach)
{
	const size_t width = frame->width;
	const double rounding = (double)(width + 8) * DBL_EPSILON;
	double *row = frame->rows + i * (width + VC_ROW_EXTRA), error = 0, sum = 0;

	for (size_t j = 0; j < width; j++) {
		values[j] = centred(frame, i, frame->columns[j]);
		error += reach[j] *
		         (reading_error(frame, i, frame->columns[j]) + rounding * fabs(values[j]));
	}
	for (size_t k = 0; k < width; k++)
		row[k] = vc_frame_dot(frame->map + k * width, values, k + 1) *
		         (frame->points[i].positive ? 1 : -1);
	const double length = vc_frame_normalise(row, width);

	for (size_t k = 0; k < width; k++)
		sum += fabs(row[k]);
	const double slop = 1.01 * (error / length + sum * (VC_VERTEX_ERROR + rounding));

	row[width + VC_SLOP] = slop > 0 ? slop : INFINITY;
	row[width + VC_POINT_WEIGHT] = frame->points[i].weight;
	frame->worst_slop = fmax(frame->worst_slop, row[width + VC_SLOP]);
	frame->shrink[i] *= frame->shrink[i] * length;
}

static int place_points(struct vc_frame *frame, struct vc_err *err)
{
	const size_t width = frame->width;
	double *values, *reach;

	if (!VC_TAKE(&frame->arena, frame->rows, frame->count * (width + VC_ROW_EXTRA)) ||
	    !VC_TAKE(&frame->arena, values, width) || !VC_TAKE(&frame->arena, reach, width))
		return vc_fail_memory(err);
	for (size_t k = 0; k < width; k++)
		for (size_t j = 0; j <= k; j++)
			reach[j] += fabs(frame->map[k * width + j]);
	for (size_t i = 0; i < frame->count; i++)
		place_point(frame, i, values, reach);
	return 0;
}

/* Are the columns that exact elimination picks among those of the frame? */
static int check_span(struct vc_frame *frame, struct vc_exact *exact, struct vc_err *err)
{
	const double cells = (double)frame->count * (double)(frame->d + 1);
	struct vc_echelon echelon;

	frame->faithful = frame->width == frame->d + 1;
	if (frame->faithful || cells * 30 * (double)frame->width > EXACT_STEPS)
		return 0;
	if (vc_echelon_open(exact, &echelon, frame->width + 1, frame->d + 1, err) < 0)
		return -1;
	for (size_t i = 0; i < frame->count; i++) {
		vc_point_integers(exact, vc_integer_row(&echelon.rows, echelon.rank),
		                  &frame->points[i]);
		const bool strays = vc_echelon_add(exact, &echelon) &&
		                    !bsearch(&echelon.leads[echelon.rank - 1], frame->columns,
		                             frame->width, sizeof *frame->columns, vc_compare_u32);

		if (strays || exact->steps > EXACT_STEPS)
			return vc_exact_check(exact, err);
	}
	frame->faithful = true;
	return vc_exact_check(exact, err);
}

int vc_frame_open(struct vc_frame *frame, const struct vc_weighted_point *points, size_t count,
                  struct vc_err *err)
{
	const size_t d = points->d, most = vc_min_size(count, d + 1);
	struct vc_exact exact = {0};
	double *basis;

	*frame = (struct vc_frame){.points = points, .count = count, .d = d};
	if (!VC_TAKE(&frame->arena, frame->columns, most) ||
	    !VC_TAKE(&frame->arena, frame->centre, d) || !VC_TAKE(&frame->arena, frame->scale, d) ||
	    !VC_TAKE(&frame->arena, frame->map, most * most) ||
	    !VC_TAKE(&frame->arena, frame->shrink, count) || !VC_NEW(basis, count * most))
		return vc_fail_memory(err);
	for (size_t j = 0; j < d; j++)
		measure(frame, j);
	for (size_t i = 0; i < count; i++) {
		double square = 0;

		for (size_t column = 0; column <= d; column++)
			square += centred(frame, i, column) * centred(frame, i, column);
		frame->shrink[i] = 1 / sqrt(square);
	}
	choose_map(frame, basis, most);
	free(basis);
	if (place_points(frame, err) < 0)
		return -1;
	const int result = check_span(frame, &exact, err);

	frame->steps = 2000 + count * (d + 1) * (most + 40) + exact.steps;
	vc_exact_free(&exact);
	return result;
}

void vc_frame_offer(const struct vc_frame *frame, struct vc_incumbent *best, const double *v)
{
	size_t errors = 0;

	for (size_t i = 0; i < frame->count && errors < best->errors; i++)
		errors += vc_frame_is_right(frame, i, v) ? 0 : frame->points[i].weight;
	if (errors < best->errors) {
		best->errors = errors;
		memcpy(best->v, v, frame->width * sizeof *v);
	}
}

void vc_frame_to_plane(const struct vc_frame *frame, double *plane, const double *v)
{
	memset(plane, 0, (frame->d + 1) * sizeof *plane);
	for (size_t k = 0; k < frame->width; k++)
		for (size_t j = 0; j <= k; j++)
			plane[frame->columns[j]] += v[k] * frame->map[k * frame->width + j];
	for (size_t j = 0; j < frame->d; j++) {
		plane[j + 1] = plane[j + 1] / frame->scale[j] / 2;
		plane[0] -= plane[j + 1] * frame->centre[j];
	}
}

/* The mapped columns are orthonormal, so projecting the plane's values on them gives v. */
void vc_frame_from_plane(const struct vc_frame *frame, double *v, const double *plane)
{
	memset(v, 0, frame->width * sizeof *v);
	for (size_t i = 0; i < frame->count; i++) {
		const struct vc_weighted_point *point = &frame->points[i];
		const double value = plane[0] + vc_frame_dot(plane + 1, point->x, frame->d);

		vc_frame_add(v, (point->positive ? value : -value) * frame->shrink[i],
		             vc_frame_row(frame, i), frame->width);
	}
	vc_frame_normalise(v, frame->width);
}
