/* Kernel rows that are kept, where a value costs more to compute than to fetch from memory.
 *
 * A row goes by place and is known from place 0 up to some length. Only free variables keep
 * moving, so only they get rows; one that is no longer free loses its row when space is wanted. */
#include "learn/svm/kernel/smo.h"

#include <string.h>

static char *cells_of(const struct vc_smo *smo, size_t slot)
{
	return smo->cache.cells + slot * smo->cache.row_bytes;
}

/* Empty the cache, and cut it into rows of the active length. */
void vc_smo_cache_reset(struct vc_smo *smo)
{
	struct vc_smo_cache *cache = &smo->cache;

	for (size_t slot = 0; slot < cache->used; slot++)
		smo->variables[cache->slots[slot].variable].slot = 0;
	cache->length = smo->active;
	cache->row_bytes = (smo->active / VC_WIDTH_MAX + 2) * VC_WIDTH_MAX * smo->ops->cell_size;
	cache->capacity = vc_min_size(cache->bytes / cache->row_bytes, smo->count);
	cache->used = cache->hand = 0;
}

size_t vc_smo_cache_bytes(const struct vc_smo_data *data, size_t places, size_t allowed)
{
	const double whole =
	        (double)places * (double)(places + (size_t)2 * VC_WIDTH_MAX) * sizeof(double);

	if (data->cost < VC_SMO_COSTLY)
		return 0;
	allowed = vc_min_size(allowed, vc_memory_limit() / 4);
	return whole < (double)allowed ? (size_t)whole : allowed;
}

void vc_smo_cache_adapt(struct vc_smo *smo)
{
	const struct vc_smo_cache *cache = &smo->cache;

	if (smo->active > cache->length || (cache->crowded && 2 * smo->active <= cache->length))
		vc_smo_cache_reset(smo);
	smo->cache.crowded = false;
}

/* 1 + a slot that no row in use needs, or 0. */
static uint32_t find_slot(struct vc_smo *smo)
{
	struct vc_smo_cache *cache = &smo->cache;

	if (cache->used < cache->capacity)
		return (uint32_t)++cache->used;
	for (size_t tried = 0; tried < cache->capacity && !cache->crowded; tried++) {
		cache->hand = (cache->hand + 1) % cache->capacity;
		const struct vc_smo_slot *slot = &cache->slots[cache->hand];
		struct vc_smo_variable *owner = &smo->variables[slot->variable];

		if (slot->used_in != cache->pass && !vc_smo_is_free(owner)) {
			owner->slot = 0;
			return (uint32_t)cache->hand + 1;
		}
	}
	cache->crowded = true;
	return 0;
}

static struct vc_smo_row claim_row(struct vc_smo *smo, uint32_t number, size_t first, size_t end)
{
	struct vc_smo_cache *cache = &smo->cache;
	struct vc_smo_variable *variable = &smo->variables[number];

	if (!variable->slot && first == 0 && vc_smo_is_free(variable)) {
		variable->slot = find_slot(smo);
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
	return (struct vc_smo_row){cells_of(smo, variable->slot - 1), known};
}

bool vc_smo_cache_claim(struct vc_smo_row *rows, struct vc_smo *smo, const uint32_t *variables,
                        size_t count, size_t first, size_t end)
{
	struct vc_smo_cache *cache = &smo->cache;
	bool any = false;

	if (!cache->capacity)
		return false;
	cache->pass++;
	for (size_t r = 0; r < count; r++)
		if (smo->variables[variables[r]].slot)
			cache->slots[smo->variables[variables[r]].slot - 1].used_in = cache->pass;
	for (size_t r = 0; r < count; r++) {
		rows[r] = claim_row(smo, variables[r], first, end);
		any |= rows[r].cells != NULL;
	}
	return any;
}

const char *vc_smo_cache_find(const struct vc_smo *smo, uint32_t variable)
{
	const uint32_t slot = smo->variables[variable].slot;

	return slot && smo->cache.slots[slot - 1].known >= smo->active ? cells_of(smo, slot - 1)
	                                                               : NULL;
}

struct swaps {
	struct vc_smo *smo;
	const uint32_t *pairs;
	size_t count;
};

/* `size` is a constant at each call. */
static inline void swap_cells(char *cells, const struct swaps *swaps, size_t size)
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
	const struct swaps *swaps = context;
	const struct vc_smo *smo = swaps->smo;
	struct vc_smo_slot *slot = &smo->cache.slots[index];

	(void)worker;
	(void)err;
	if (slot->known < smo->active)
		slot->known = 0;
	else if (smo->ops->cell_size == sizeof(float))
		swap_cells(cells_of(smo, index), swaps, sizeof(float));
	else
		swap_cells(cells_of(smo, index), swaps, sizeof(double));
	return 0;
}

int vc_smo_cache_swap(struct vc_smo *smo, const uint32_t *pairs, size_t count, struct vc_err *err)
{
	struct swaps swaps = {smo, pairs, count};

	return vc_parallel(&smo->run, smo->cache.used, swap_in_row, &swaps, err);
}
