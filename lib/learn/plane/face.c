#include "learn/plane/face.h"
#include <stdlib.h>
#include <string.h>

/* The rank of the points, as far as it is plain in spite of rounding. */
static size_t rank_at_least(const struct vc_frame *frame, const uint32_t *points, size_t count,
                            struct vc_effort *effort)
{
	const size_t width = frame->width;
	double basis[VC_CONE_WIDTH_MAX][VC_CONE_WIDTH_MAX];
	size_t rank = 0;

	for (size_t i = 0; i < count && rank < width; i++) {
		const double *row = vc_frame_row(frame, points[i]);

		memcpy(basis[rank], row, width * sizeof *row);
		for (size_t k = 0; k < rank; k++)
			vc_frame_add(basis[rank], -vc_frame_dot(basis[rank], basis[k], width),
			             basis[k], width);
		effort->steps += 4 * width * (rank + 1);
		rank += vc_frame_normalise(basis[rank], width) > 1e-6 + 1e4 * row[width + VC_SLOP];
	}
	return rank;
}

/* The frame is narrower than that of the descent, which limits the recursion. */
static int search_face(struct vc_face *face, const struct vc_frame *frame,
                       struct vc_descent *descent, struct vc_err *err)
{
	const struct vc_run alone = {0};
	const uint64_t steps = descent->cones->face_steps;
	struct vc_cones cones = {.frame = frame, .aim = SIZE_MAX, .face_steps = steps / 8};
	struct vc_effort effort = {.limit = steps, .deadline = descent->effort.deadline};
	double v[VC_CONE_WIDTH_MAX] = {0};
	struct vc_incumbent best = {SIZE_MAX, v};

	vc_frame_offer(frame, &best, frame->rows);
	const int result =
	        vc_cones_suit(frame) ? vc_cones_search(&cones, &best, &effort, &alone, err) : 0;

	face->floor = vc_cones_floor(&cones, &best);
	face->errors = best.errors;
	for (size_t i = 0; i < frame->count; i++)
		face->right[i] = vc_frame_is_right(frame, i, v);
	descent->effort.steps += effort.steps;
	free(cones.waiting.items);
	return result;
}

static int solve(struct vc_face *face, struct vc_descent *descent, const uint32_t *points,
                 size_t count, struct vc_err *err)
{
	const struct vc_frame *whole = descent->cones->frame;
	struct vc_frame frame;
	struct vc_weighted_point *own;

	if (!VC_NEW(own, count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		own[i] = whole->points[points[i]];
	int result = vc_frame_open(&frame, own, count, err);

	descent->effort.steps += frame.steps;
	face->flat = frame.width < whole->width;
	if (result == 0 && face->flat && frame.width < count)
		result = search_face(face, &frame, descent, err);
	else
		face->right = NULL;
	vc_arena_free(&frame.arena);
	free(own);
	return result;
}

int vc_face_solve(struct vc_face *face, struct vc_faces *faces, struct vc_descent *descent,
                  const uint32_t *points, size_t count, struct vc_err *err)
{
	const struct vc_frame *frame = descent->cones->frame;
	const size_t known = faces->seen.count;
	const size_t rank = rank_at_least(frame, points, count, &descent->effort);

	*face = (struct vc_face){.flat = rank < frame->width};
	if (!face->flat || rank == count)
		return 0;
	const uint32_t index = vc_dict_add(
	        &faces->seen, (struct vc_span){(const char *)points, count * sizeof *points});

	if (index == VC_NONE || !VC_RESERVE(faces->items, faces->capacity, known + 1))
		return vc_fail_memory(err);
	if (index < known) {
		*face = faces->items[index];
		return 0;
	}
	if (!VC_TAKE(&faces->arena, face->right, count))
		return vc_fail_memory(err);
	if (solve(face, descent, points, count, err) < 0)
		return -1;
	faces->items[index] = *face;
	return 0;
}

int vc_face_realise(const struct vc_face *face, struct vc_faces *faces, struct vc_descent *descent,
                    const uint32_t *points, size_t count, const double *v, struct vc_err *err)
{
	const struct vc_frame *frame = descent->cones->frame;
	struct vc_margin *margin = &faces->margin;
	struct vc_effort effort = {.limit = UINT64_MAX};

	if (!margin->frame && vc_margin_open(margin, frame, &faces->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < frame->count; i++)
		margin->sides[i] = vc_frame_is_right(frame, i, v) ? VC_SIDE_RIGHT : VC_SIDE_ANY;
	for (size_t i = 0; i < count; i++)
		margin->sides[points[i]] =
		        !face->right || face->right[i] ? VC_SIDE_RIGHT : VC_SIDE_ANY;
	if (vc_margin_solve(margin, &effort) == VC_SEPARABLE)
		vc_frame_offer(frame, &descent->best, margin->v);
	descent->effort.steps += effort.steps + frame->count * frame->width;
	return 0;
}

void vc_faces_free(struct vc_faces *faces)
{
	vc_dict_free(&faces->seen);
	free(faces->items);
	vc_arena_free(&faces->arena);
}
