/* The choice of a working set: the worst violators in each direction, and part of the last set. */
#include "learn/svm/kernel/smo.h"
#include <string.h>

void vc_smo_find_extremes(struct vc_smo *smo)
{
	enum { WAYS = 4 }; /* independent chains of comparisons */
	double top[WAYS] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
	double bottom[WAYS] = {INFINITY, INFINITY, INFINITY, INFINITY};

	for (size_t first = 0; first < smo->active; first += WAYS) {
		for (size_t way = 0; way < WAYS; way++) {
			const size_t place = vc_min_size(first + way, smo->active - 1);
			const double up = smo->residual[place] + smo->up[place];
			const double down = smo->residual[place] + smo->down[place];

			top[way] = up > top[way] ? up : top[way];
			bottom[way] = down < bottom[way] ? down : bottom[way];
		}
	}
	smo->top = fmax(fmax(top[0], top[1]), fmax(top[2], top[3]));
	smo->bottom = fmin(fmin(bottom[0], bottom[1]), fmin(bottom[2], bottom[3]));
}

/* Put `entry` in place of the weakest of a heap, which is at its root. */
static void replace_weakest(struct vc_smo_candidate *heap, size_t count,
                            struct vc_smo_candidate entry)
{
	size_t hole = 0;

	for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
		child += child + 1 < count && heap[child + 1].pull < heap[child].pull;
		if (heap[child].pull >= entry.pull)
			break;
		heap[hole] = heap[child];
	}
	heap[hole] = entry;
}

static void enlist(struct vc_smo *smo, uint32_t variable)
{
	if (smo->variables[variable].chosen)
		return;
	smo->variables[variable].chosen = true;
	smo->set.members[smo->set.count++] = variable;
}

/* Enlist up to `wanted` variables with the highest sign x (residual + offset) above `least`. */
static void enlist_violators(struct vc_smo *smo, const double *offset, double sign, double least,
                             size_t wanted)
{
	struct vc_smo_candidate *heap = smo->candidates;
	double weakest = least;

	for (size_t i = 0; i < wanted; i++)
		heap[i].pull = least;
	for (uint32_t place = 0; place < smo->active; place++) {
		const double pull = sign * (smo->residual[place] + offset[place]);

		if (pull > weakest) {
			replace_weakest(heap, wanted, (struct vc_smo_candidate){pull, place});
			weakest = heap[0].pull;
		}
	}
	for (size_t i = 0; i < wanted; i++)
		if (heap[i].pull > least)
			enlist(smo, smo->variable_at[heap[i].place]);
}

static void enlist_former(struct vc_smo *smo, const uint32_t *former, size_t count, bool only_free,
                          size_t size)
{
	for (size_t i = 0; i < count && smo->set.count < size; i++) {
		const struct vc_smo_variable *variable = &smo->variables[former[i]];

		if (variable->place < smo->active && (!only_free || vc_smo_is_free(variable)))
			enlist(smo, former[i]);
	}
}

/* A larger set makes each step slower, but saves rounds when many variables are free. */
static size_t size_wanted(const struct vc_smo *smo)
{
	size_t size = VC_SMO_SET / 2, free_members = 0;

	if (smo->data->points.rare.sparse)
		return VC_SMO_SET; /* each round looks up all the active keys */
	for (size_t i = 0; i < smo->set.count; i++)
		free_members += vc_smo_is_free(vc_smo_member(smo, i));
	return 2 * free_members > size ? VC_SMO_SET : size;
}

void vc_smo_choose(struct vc_smo *smo)
{
	struct vc_smo_set *set = &smo->set;
	const size_t size = size_wanted(smo), former_count = set->count;

	if (smo->active <= size) {
		set->ready &=
		        set->count == smo->active &&
		        !memcmp(set->members, smo->variable_at, set->count * sizeof *set->members);
		memcpy(set->members, smo->variable_at, smo->active * sizeof *set->members);
		set->count = smo->active;
		return;
	}
	uint32_t *former = memcpy(set->members + vc_max_size(size, former_count), set->members,
	                          former_count * sizeof *former);

	set->count = 0;
	set->ready = false;
	enlist_violators(smo, smo->up, 1, smo->bottom, size / 4);
	enlist_violators(smo, smo->down, -1, -smo->top, size / 4);
	enlist_former(smo, former, former_count, true, size);
	enlist_former(smo, former, former_count, false, size);
	for (size_t i = 0; i < set->count; i++)
		smo->variables[set->members[i]].chosen = false;
}
