/* A row goes by place and is known from place 0 up to some length. Only free variables keep
 * moving, so only they get rows; one that is no longer free loses its row when space is wanted. */
#include "learn/svm/kernel/smo_cache.h"
#include <string.h>

enum { COSTLY = 128 }; /* the cost of a kernel value from which rows are worth keeping */

struct vc_smo_slot {
	uint32_t variable, known;
	size_t used_in; /* a pass */
};

void vc_smo_cache_open(struct vc_smo_cache *cache, struct vc_smo *smo, size_t allowed_bytes)
{
	const double whole = (double)smo->capacity *
	                     (double)(smo->capacity + (size_t)2 * VC_WIDTH_MAX) * sizeof(double);

	cache->smo = smo;
	if (smo->data->cost >= COSTLY)
		cache->bytes = (size_t)fmin(
		        whole, (double)vc_min_size(allowed_bytes, vc_memory_limit() / 4));
	VC_TAKE(&smo->arena, cache->cells, cache->bytes);
	VC_TAKE(&smo->arena, cache->slots, cache->bytes ? smo->capacity : 0);
}

static char *cells_of(const struct vc_smo_cache *cache, size_t slot)
{
	return cache->cells + slot * cache->row_bytes;
}

/* Empty the cache, and cut it into rows of the active length. */
void vc_smo_cache_reset(struct vc_smo_cache *cache)
{
	const struct vc_smo *smo = cache->smo;

	for (size_t slot = 0; slot < cache->used; slot++)
		smo->variables[cache->slots[slot].variable].slot = 0;
	cache->length = smo->active;
	cache->row_bytes = (smo->active / VC_WIDTH_MAX + 2) * VC_WIDTH_MAX * smo->ops->cell_size;
	cache->capacity = vc_min_size(cache->bytes / cache->row_bytes, smo->count);
	cache->used = cache->hand = 0;
}

void vc_smo_cache_adapt(struct vc_smo_cache *cache)
{
	if (cache->smo->active > cache->length ||
	    (cache->crowded && 2 * cache->smo->active <= cache->length))
		vc_smo_cache_reset(cache);
	cache->crowded = false;
}

/* 1 + a slot that no row in use needs, or 0. */
static uint32_t find_slot(struct vc_smo_cache *cache)
{
	if (cache->used < cache->capacity)
		return (uint32_t)++cache->used;
	for (size_t tried = 0; tried < cache->capacity && !cache->crowded; tried++) {
		cache->hand = (cache->hand + 1) % cache->capacity;
		const struct vc_smo_slot *slot = &cache->slots[cache->hand];
		struct vc_smo_variable *owner = &cache->smo->variables[slot->variable];

		if (slot->used_in != cache->pass && !vc_smo_is_free(owner)) {
			owner->slot = 0;
			return (uint32_t)cache->hand + 1;
		}
	}
	cache->crowded = true;
	return 0;
}

static struct vc_smo_row claim_row(struct vc_smo_cache *cache, uint32_t number, size_t first,
                                   size_t end)
{
	struct vc_smo_variable *variable = &cache->smo->variables[number];

	if (!variable->slot && first == 0 && vc_smo_is_free(variable)) {
		variable->slot = find_slot(cache);
		if (variable->slot)
			cache->slots[variable->slot - 1] =
			        (struct vc_smo_slot){number, 0, cache->pass};
	}
	if (!variable->slot || end > cache->length ||
	    cache->slots[variable->slot - 1].known < first)
		return (struct vc_smo_row){0};
	struct vc_smo_slot *slot = &cache->slots[variable->slot - 1];
	const bool known = slot->known >= end;

	slot->known = known ? slot->known : (uint32_t)end;
	return (struct vc_smo_row){cells_of(cache, variable->slot - 1), known};
}

bool vc_smo_cache_claim(struct vc_smo_row *rows, struct vc_smo_cache *cache,
                        const uint32_t *variables, size_t count, size_t first, size_t end)
{
	bool any = false;

	if (!cache->capacity)
		return false;
	cache->pass++;
	for (size_t r = 0; r < count; r++)
		if (cache->smo->variables[variables[r]].slot)
			cache->slots[cache->smo->variables[variables[r]].slot - 1].used_in =
			        cache->pass;
	for (size_t r = 0; r < count; r++) {
		rows[r] = claim_row(cache, variables[r], first, end);
		any |= rows[r].cells != NULL;
	}
	return any;
}

const char *vc_smo_cache_find(const struct vc_smo_cache *cache, uint32_t variable)
{
	const uint32_t slot = cache->smo->variables[variable].slot;

	return slot && cache->slots[slot - 1].known >= cache->smo->active
	               ? cells_of(cache, slot - 1)
	               : NULL;
}

struct place_swaps {
	struct vc_smo_cache *cache;
	const uint32_t *pairs;
	size_t count;
};

/* `size` is a constant at each call. */
static inline void swap_cells(char *cells, const struct place_swaps *swaps, size_t size)
{
	for (size_t s = 0; s < swaps->count; s++) {
		char *a = cells + swaps->pairs[2 * s] * size,
		     *b = cells + swaps->pairs[2 * s + 1] * size;
		char held[sizeof(double)];

		memcpy(held, a, size);
		memcpy(a, b, size);
		memcpy(b, held, size);
	}
}

static int swap_in_row(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct place_swaps *swaps = context;
	const struct vc_smo_cache *cache = swaps->cache;
	struct vc_smo_slot *slot = &cache->slots[index];

	(void)worker;
	(void)err;
	if (slot->known < cache->smo->active)
		slot->known = 0;
	else if (cache->smo->ops->cell_size == sizeof(float))
		swap_cells(cells_of(cache, index), swaps, sizeof(float));
	else
		swap_cells(cells_of(cache, index), swaps, sizeof(double));
	return 0;
}

int vc_smo_cache_swap(struct vc_smo_cache *cache, const uint32_t *pairs, size_t count,
                      struct vc_err *err)
{
	struct place_swaps swaps = {cache, pairs, count};

	return vc_parallel(&cache->smo->run, cache->used, swap_in_row, &swaps, err);
}
