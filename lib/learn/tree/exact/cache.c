#include "learn/tree/exact/cache.h"
#include <stdlib.h>

void vc_cache_free(struct vc_subtree_cache *cache)
{
	free(cache->memos);
	free(cache->slots);
	free(cache->tests);
	*cache = (struct vc_subtree_cache){0};
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_of(const struct vc_subtree_cache *cache, struct vc_set_key key)
{
	for (uint64_t at = key.low;; at++) {
		uint32_t *slot = &cache->slots[at & (cache->slot_count - 1)];

		if (!*slot || (cache->memos[*slot - 1].key.low == key.low &&
		               cache->memos[*slot - 1].key.high == key.high))
			return slot;
	}
}

const struct vc_memo *vc_cache_find(const struct vc_subtree_cache *cache, struct vc_set_key key)
{
	const uint32_t found = cache->count ? *slot_of(cache, key) : 0;

	return found ? &cache->memos[found - 1] : NULL;
}

static bool make_room(struct vc_subtree_cache *cache)
{
	const size_t slot_count = vc_max_size(2 * cache->slot_count, 64);
	uint32_t *slots;

	if (!VC_RESERVE(cache->memos, cache->capacity, cache->count + 1))
		return false;
	if (2 * cache->count < cache->slot_count)
		return true;
	if (!VC_NEW(slots, slot_count))
		return false;
	free(cache->slots);
	cache->slots = slots;
	cache->slot_count = slot_count;
	for (uint32_t i = 0; i < cache->count; i++)
		*slot_of(cache, cache->memos[i].key) = i + 1;
	return true;
}

int vc_cache_note(struct vc_subtree_cache *cache, const struct vc_memo *news,
                  const struct vc_test *tests, size_t limit, struct vc_err *err)
{
	if (cache->count < limit && !make_room(cache))
		return vc_fail_memory(err);
	uint32_t *slot = slot_of(cache, news->key);

	if (!*slot && cache->count >= limit)
		return 0;
	if (!*slot) {
		cache->memos[cache->count++] =
		        (struct vc_memo){.key = news->key, .errors = VC_NONE};
		*slot = (uint32_t)cache->count;
	}
	struct vc_memo *memo = &cache->memos[*slot - 1];

	if (news->floor > memo->floor)
		memo->floor = news->floor;
	if (news->errors >= memo->errors)
		return 0;
	if (!VC_RESERVE(cache->tests, cache->test_capacity, cache->test_count + news->count))
		return vc_fail_memory(err);
	memo->errors = news->errors;
	memo->first = (uint32_t)cache->test_count;
	memo->count = news->count;
	for (size_t i = 0; i < news->count; i++)
		cache->tests[cache->test_count++] = tests[news->first + i];
	return 0;
}
