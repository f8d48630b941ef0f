/* Find the mean of the points whose entries have the least sum of sizes. Each entry has a slack of
 * either sign, at a cost of 1, and the last equation makes the weights sum to 1. That least sum is
 * the widest margin, and the prices are the plane. */
#include "learn/plane/margin.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 32 };

#define SLACK UINT32_MAX
#define NO_MARGIN 1e-12
#define LEAST_PIVOT 1e-9

int vc_margin_open(struct vc_margin *margin, const struct vc_frame *frame, struct vc_arena *arena,
                   struct vc_err *err)
{
	const size_t size = frame->width + 1;

	*margin = (struct vc_margin){.frame = frame};
	VC_TAKE(arena, margin->sides, frame->count);
	VC_TAKE(arena, margin->costly, frame->count);
	VC_TAKE(arena, margin->v, size);
	VC_TAKE(arena, margin->conflict, size);
	VC_TAKE(arena, margin->inverse, size * size);
	VC_TAKE(arena, margin->column, size);
	VC_TAKE(arena, margin->entering, size);
	VC_TAKE(arena, margin->basis, size);
	return arena->failed ? vc_fail_memory(err) : 0;
}

static double sign_of(const struct vc_margin *margin, size_t point)
{
	return margin->sides[point] == VC_SIDE_WRONG ? -1 : 1;
}

static void load_point(struct vc_margin *margin, size_t point)
{
	const size_t width = margin->frame->width;
	const double *row = vc_frame_row(margin->frame, point);

	for (size_t j = 0; j < width; j++)
		margin->entering[j] = sign_of(margin, point) * row[j];
	margin->entering[width] = 1;
}

/* One point with all the weight, and slacks that cancel it. */
static void start(struct vc_margin *margin, size_t point)
{
	const size_t width = margin->frame->width, size = width + 1;

	load_point(margin, point);
	memset(margin->inverse, 0, size * size * sizeof *margin->inverse);
	for (size_t j = 0; j < width; j++) {
		margin->inverse[j * size + j] = margin->entering[j] > 0 ? -1 : 1;
		margin->inverse[j * size + width] = fabs(margin->entering[j]);
		margin->basis[j] = SLACK;
	}
	margin->inverse[size * size - 1] = 1;
	margin->basis[width] = (uint32_t)point;
}

/* Set v, and return the margin that it gives the points of the basis. */
static double price(struct vc_margin *margin)
{
	const size_t width = margin->frame->width, size = width + 1;

	memset(margin->v, 0, size * sizeof *margin->v);
	for (size_t i = 0; i < size; i++)
		if (margin->basis[i] == SLACK)
			vc_frame_add(margin->v, -1, margin->inverse + i * size, size);
	return -margin->v[width];
}

/* A slack whose entry of v is beyond 1. */
static bool load_slack(struct vc_margin *margin)
{
	const size_t width = margin->frame->width;
	size_t worst = 0;

	for (size_t j = 1; j < width; j++)
		if (fabs(margin->v[j]) > fabs(margin->v[worst]))
			worst = j;
	if (fabs(margin->v[worst]) < 1.001)
		return false;
	memset(margin->entering, 0, (width + 1) * sizeof *margin->entering);
	margin->entering[worst] = margin->v[worst] > 0 ? -1 : 1;
	return true;
}

/* The worst point under `limit` in the first block that has one, or SLACK if there is none. A
 * costly one is taken only after all have been seen. */
static uint32_t worst_point(struct vc_margin *margin, double limit, struct vc_effort *effort)
{
	const struct vc_frame *frame = margin->frame;
	const size_t block = BLOCK + 4 * frame->width;
	double values[2] = {limit, limit};
	uint32_t points[2] = {SLACK, SLACK};
	size_t seen = 0, priced = 0;

	for (; seen < frame->count && (priced < block || points[0] == SLACK); seen++) {
		const size_t i = margin->cursor =
		        margin->cursor + 1 < frame->count ? margin->cursor + 1 : 0;

		if (margin->sides[i] == VC_SIDE_ANY)
			continue;
		const double value = sign_of(margin, i) *
		                     vc_frame_dot(vc_frame_row(frame, i), margin->v, frame->width);

		priced++;
		if (value < values[margin->costly[i]]) {
			values[margin->costly[i]] = value;
			points[margin->costly[i]] = (uint32_t)i;
		}
	}
	effort->steps += seen + priced * (frame->width / 2 + 2);
	return points[points[0] == SLACK];
}

/* Among ratios that are nearly tied, the largest pivot is the safest. */
static size_t leaving(const struct vc_margin *margin)
{
	const size_t size = margin->frame->width + 1;
	const double *weights = margin->inverse + size - 1, *column = margin->column;
	double least = INFINITY;
	size_t out = size;

	for (size_t i = 0; i < size; i++)
		if (column[i] > LEAST_PIVOT)
			least = fmin(least, (fmax(weights[i * size], 0) + 1e-14) / column[i]);
	for (size_t i = 0; i < size; i++)
		if (column[i] > LEAST_PIVOT && weights[i * size] <= least * column[i] &&
		    (out == size || column[i] > column[out]))
			out = i;
	return out;
}

static bool pivot(struct vc_margin *margin, uint32_t point)
{
	const size_t size = margin->frame->width + 1;

	for (size_t i = 0; i < size; i++)
		margin->column[i] =
		        vc_frame_dot(margin->inverse + i * size, margin->entering, size);
	const size_t out = leaving(margin);

	if (out == size)
		return false;
	double *lead = margin->inverse + out * size;

	for (size_t j = 0; j < size; j++)
		lead[j] /= margin->column[out];
	for (size_t i = 0; i < size; i++)
		if (i != out)
			vc_frame_add(margin->inverse + i * size, -margin->column[i], lead, size);
	margin->basis[out] = point;
	return true;
}

static enum vc_separation list_conflict(struct vc_margin *margin)
{
	const size_t size = margin->frame->width + 1;

	margin->conflict_count = 0;
	for (size_t i = 0; i < size; i++)
		if (margin->basis[i] != SLACK && margin->inverse[i * size + size - 1] > NO_MARGIN)
			margin->conflict[margin->conflict_count++] = margin->basis[i];
	return VC_INSEPARABLE;
}

enum vc_separation vc_margin_solve(struct vc_margin *margin, struct vc_effort *effort)
{
	const size_t width = margin->frame->width;

	memset(margin->v, 0, width * sizeof *margin->v);
	uint32_t point = worst_point(margin, 1, effort);

	if (point == SLACK)
		return VC_SEPARABLE;
	start(margin, point);
	for (size_t pivots = 0; pivots < 1000 + 200 * width && !vc_effort_is_spent(effort);
	     pivots++) {
		const double gap = price(margin);

		effort->steps += 60 + (width + 8) * width;
		if (gap < NO_MARGIN)
			return list_conflict(margin);
		if (load_slack(margin)) {
			point = SLACK;
		} else if ((point = worst_point(margin, 0.9 * gap, effort)) != SLACK) {
			load_point(margin, point);
		} else {
			vc_frame_normalise(margin->v, width);
			return VC_SEPARABLE;
		}
		if (!pivot(margin, point))
			break;
	}
	return VC_UNSETTLED;
}

/* With B the true basis and R our inverse, the true weights w satisfy R B w = our weights. If each
 * row of I - R B sums in size to at most a < 1/2, none of ours is off by more than 2a times the
 * largest. */
bool vc_margin_is_sure(struct vc_margin *margin, struct vc_effort *effort)
{
	const struct vc_frame *frame = margin->frame;
	const size_t size = frame->width + 1;
	double *sums = margin->column, slop = 0, least = INFINITY, most = 0, defect = 0;

	if (!frame->faithful || margin->conflict_count < size)
		return false;
	effort->steps += size * size * (size / 2 + 4);
	memset(sums, 0, size * sizeof *sums);
	for (size_t k = 0; k < size; k++) {
		load_point(margin, margin->basis[k]);
		slop += vc_frame_row(frame, margin->basis[k])[frame->width + VC_SLOP] +
		        (double)(size + 2) * DBL_EPSILON;
		for (size_t i = 0; i < size; i++)
			sums[i] += fabs(
			        vc_frame_dot(margin->inverse + i * size, margin->entering, size) -
			        (i == k));
	}
	for (size_t i = 0; i < size; i++) {
		const double *line = margin->inverse + i * size;
		double largest = 0;

		for (size_t j = 0; j < size; j++)
			largest = fmax(largest, fabs(line[j]));
		const double sum = sums[i] + largest * slop;

		if (!(sum < 0.25))
			return false;
		defect = fmax(defect, sum);
		least = fmin(least, line[size - 1]);
		most = fmax(most, line[size - 1]);
	}
	return least > 2 * defect * most;
}
