/* Open addressing. A slot is the high half of the hash above the item's number plus one, so most
 * misses, and all of a rehash, need no look at the strings. */
#include "base/dict.h"
#include <stdlib.h>
#include <string.h>

static const uint64_t TAG = ~(uint64_t)UINT32_MAX;

/* The slot that holds `text`, or the empty one where it belongs. */
static size_t probe(const struct vc_dict *dict, struct vc_span text, uint64_t tag)
{
	const size_t mask = dict->slot_count - 1;

	for (size_t i = (size_t)(tag >> 32) & mask;; i = (i + 1) & mask) {
		const uint64_t slot = dict->slots[i];

		if (slot == 0)
			return i;
		if ((slot & TAG) != tag)
			continue;
		const struct vc_span item = dict->items[(uint32_t)slot - 1];

		if (item.length == text.length &&
		    (text.length == 0 || memcmp(item.text, text.text, text.length) == 0))
			return i;
	}
}

uint32_t vc_dict_find(const struct vc_dict *dict, struct vc_span text)
{
	if (dict->count == 0)
		return VC_NONE;
	return (uint32_t)dict->slots[probe(dict, text, vc_hash(text) & TAG)] - 1;
}

static bool double_slots(struct vc_dict *dict)
{
	const size_t count = vc_max_size(dict->slot_count * 2, 16);
	uint64_t *slots = NULL;

	if (dict->count >= INT32_MAX || !VC_NEW(slots, count))
		return false;
	for (size_t old = 0; old < dict->slot_count; old++) {
		size_t i = (size_t)(dict->slots[old] >> 32) & (count - 1);

		if (dict->slots[old] == 0)
			continue;
		while (slots[i] != 0)
			i = (i + 1) & (count - 1);
		slots[i] = dict->slots[old];
	}
	free(dict->slots);
	dict->slots = slots;
	dict->slot_count = count;
	return true;
}

void vc_dict_prefetch(const struct vc_dict *dict, struct vc_span text)
{
	if (dict->slots)
		__builtin_prefetch(
		        &dict->slots[(size_t)(vc_hash(text) >> 32) & (dict->slot_count - 1)]);
}

uint32_t vc_dict_add(struct vc_dict *dict, struct vc_span text)
{
	if (dict->count * 2 >= dict->slot_count && !double_slots(dict))
		return VC_NONE;
	const uint64_t tag = vc_hash(text) & TAG;
	uint64_t *const slot = &dict->slots[probe(dict, text, tag)];

	if (*slot == 0) {
		const char *const copy = vc_arena_text(&dict->arena, text.text, text.length);

		if (!copy || !VC_RESERVE(dict->items, dict->capacity, dict->count + 1))
			return VC_NONE;
		dict->items[dict->count++] = (struct vc_span){copy, text.length};
		*slot = tag | dict->count;
	}
	return (uint32_t)*slot - 1;
}

int vc_dict_renumber(struct vc_dict *dict, const uint32_t *new_number, struct vc_err *err)
{
	struct vc_span *items = NULL;

	if (!VC_NEW(items, dict->count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < dict->count; i++)
		items[new_number[i]] = dict->items[i];
	for (size_t i = 0; i < dict->slot_count; i++)
		if (dict->slots[i] != 0)
			dict->slots[i] = (dict->slots[i] & TAG) |
			                 (new_number[(uint32_t)dict->slots[i] - 1] + 1);
	free(dict->items);
	dict->items = items;
	dict->capacity = dict->count;
	return 0;
}

void vc_dict_free(struct vc_dict *dict)
{
	free(dict->items);
	free(dict->slots);
	vc_arena_free(&dict->arena);
	*dict = (struct vc_dict){0};
}
