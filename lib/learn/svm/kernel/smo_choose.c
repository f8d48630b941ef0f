/* The choice of a working set: the worst violators in each direction, and part of the last set. */
#include "learn/svm/kernel/smo_set.h"
#include <string.h>

/* Put `entry` in place of the weakest of a heap, which is at its root. */
static void replace_weakest(struct vc_smo_candidate *heap, size_t count,
                            struct vc_smo_candidate entry)
{
	size_t hole = 0;

	for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
		child += child + 1 < count && heap[child + 1].slope < heap[child].slope;
		if (heap[child].slope >= entry.slope)
			break;
		heap[hole] = heap[child];
	}
	heap[hole] = entry;
}

static void add_member(struct vc_smo_set *set, uint32_t variable)
{
	if (set->smo->variables[variable].chosen)
		return;
	set->smo->variables[variable].chosen = true;
	set->members[set->count++] = variable;
}

/* Add up to `wanted` variables with the highest sign x (residual + offset) above `least`. */
static void add_violators(struct vc_smo_set *set, const double *offset, double sign, double least,
                          size_t wanted)
{
	const struct vc_smo *smo = set->smo;
	struct vc_smo_candidate *heap = set->candidates;
	double weakest = least;

	for (size_t i = 0; i < wanted; i++)
		heap[i].slope = least;
	for (uint32_t place = 0; place < smo->active; place++) {
		const double slope = sign * (smo->residual[place] + offset[place]);

		if (slope > weakest) {
			replace_weakest(heap, wanted, (struct vc_smo_candidate){slope, place});
			weakest = heap[0].slope;
		}
	}
	for (size_t i = 0; i < wanted; i++)
		if (heap[i].slope > least)
			add_member(set, smo->variable_at[heap[i].place]);
}

static void add_former(struct vc_smo_set *set, const uint32_t *former, size_t count, bool only_free,
                       size_t size)
{
	for (size_t i = 0; i < count && set->count < size; i++) {
		const struct vc_smo_variable *variable = &set->smo->variables[former[i]];

		if (variable->place < set->smo->active && (!only_free || vc_smo_is_free(variable)))
			add_member(set, former[i]);
	}
}

/* A larger set makes each step slower, but saves rounds when many variables are free. */
static size_t size_wanted(const struct vc_smo_set *set)
{
	size_t size = VC_SMO_SET / 2, free_members = 0;

	if (set->smo->data->points.rare.sparse)
		return VC_SMO_SET; /* each round looks up all the active keys */
	for (size_t i = 0; i < set->count; i++)
		free_members += vc_smo_is_free(vc_smo_member(set, i));
	return 2 * free_members > size ? VC_SMO_SET : size;
}

void vc_smo_choose(struct vc_smo_set *set)
{
	const struct vc_smo *smo = set->smo;
	const size_t size = size_wanted(set), former_count = set->count;

	if (smo->active <= size) {
		if (set->count != smo->active ||
		    memcmp(set->members, smo->variable_at, set->count * sizeof *set->members) != 0)
			set->layout = 0;
		memcpy(set->members, smo->variable_at, smo->active * sizeof *set->members);
		set->count = smo->active;
		return;
	}
	uint32_t *former = memcpy(set->members + vc_max_size(size, former_count), set->members,
	                          former_count * sizeof *former);

	set->count = 0;
	set->layout = 0;
	add_violators(set, smo->up, 1, smo->bottom, size / 4);
	add_violators(set, smo->down, -1, -smo->top, size / 4);
	add_former(set, former, former_count, true, size);
	add_former(set, former, former_count, false, size);
	for (size_t i = 0; i < set->count; i++)
		smo->variables[set->members[i]].chosen = false;
}
