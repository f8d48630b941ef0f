/* Branch and bound over simplicial cones, each halved across its longest edge (Horst and Tuy,
 * Global Optimization). Cones are handed out in batches, and each descent of a batch knows only
 * what was known before it. */
#include "learn/plane/cones.h"
#include <stdlib.h>
#include <string.h>

enum { BATCH = 32, LEAST_QUOTA = 2000000 };

bool vc_cones_suit(const struct vc_frame *frame)
{
	return frame->width >= 2 && frame->width <= VC_CONE_WIDTH_MAX && frame->worst_slop < 1e-5;
}

static int begin(struct vc_cones *cones, struct vc_err *err)
{
	const size_t width = cones->frame->width, count = (size_t)1 << width;

	if (!VC_RESERVE(cones->waiting.items, cones->waiting.capacity, count))
		return vc_fail_memory(err);
	for (size_t signs = 0; signs < count; signs++) {
		struct vc_cone *cone = &cones->waiting.items[signs];

		*cone = (struct vc_cone){.share = 1 / (double)count};
		for (size_t j = 0; j < width; j++)
			cone->corners[j * width + j] = signs >> j & 1 ? -1 : 1;
	}
	cones->waiting.count = count;
	cones->unsettled = SIZE_MAX;
	cones->begun = true;
	return 0;
}

static int push(struct vc_cone_stack *stack, const struct vc_cone *cones, size_t count,
                struct vc_err *err)
{
	if (!VC_RESERVE(stack->items, stack->capacity, stack->count + count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		stack->items[stack->count++] = cones[i];
	return 0;
}

static int descend_task(void *context, size_t index, size_t worker, struct vc_err *err)
{
	(void)worker;
	return vc_cone_descend((struct vc_descent *)context + index, err);
}

static int run_batch(struct vc_cones *cones, struct vc_descent *descents, size_t count,
                     struct vc_incumbent *best, struct vc_effort *effort, const struct vc_run *run,
                     struct vc_err *err)
{
	const size_t width = cones->frame->width;
	/* Enough to repay the first look at every point. */
	const uint64_t usual = LEAST_QUOTA + 20 * cones->frame->count * width * width;
	const uint64_t left = effort->limit - effort->steps, quota = usual < left ? usual : left;

	for (struct vc_descent *descent = descents; descent < descents + count; descent++) {
		descent->cones = cones;
		descent->effort = (struct vc_effort){.limit = quota, .deadline = effort->deadline};
		descent->best = (struct vc_incumbent){best->errors, descent->v};
		descent->unsettled = SIZE_MAX;
		descent->left.count = 0;
		if (push(&descent->left, &cones->waiting.items[--cones->waiting.count], 1, err) < 0)
			return -1;
	}
	if (vc_parallel(run, count, descend_task, descents, err) < 0)
		return -1;
	for (const struct vc_descent *descent = descents; descent < descents + count; descent++) {
		effort->steps += descent->effort.steps;
		cones->unsettled = vc_min_size(cones->unsettled, descent->unsettled);
		if (descent->best.errors < best->errors) {
			best->errors = descent->best.errors;
			memcpy(best->v, descent->v, width * sizeof *best->v);
		}
		if (push(&cones->waiting, descent->left.items, descent->left.count, err) < 0)
			return -1;
	}
	return 0;
}

int vc_cones_search(struct vc_cones *cones, struct vc_incumbent *best, struct vc_effort *effort,
                    const struct vc_run *run, struct vc_err *err)
{
	struct vc_descent descents[BATCH] = {{0}};
	int result = cones->begun ? 0 : begin(cones, err);

	while (result == 0 && cones->waiting.count > 0 && !vc_effort_is_spent(effort)) {
		result = run_batch(cones, descents, vc_min_size(BATCH, cones->waiting.count), best,
		                   effort, run, err);
		vc_effort_report(effort);
	}
	for (size_t i = 0; i < BATCH; i++)
		free(descents[i].left.items);
	return result;
}

size_t vc_cones_floor(const struct vc_cones *cones, const struct vc_incumbent *best)
{
	size_t floor = vc_min_size(vc_min_size(cones->aim, best->errors), cones->unsettled);

	for (size_t i = 0; i < cones->waiting.count; i++)
		floor = vc_min_size(floor, cones->waiting.items[i].floor);
	return cones->frame->faithful ? floor : 0;
}
