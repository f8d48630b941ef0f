/* A set of strings, each with a dense number: levels, classes, sparse keys, column names. */
#ifndef VC_BASE_DICT_H
#define VC_BASE_DICT_H
#include "base/mem.h"
#include "base/text.h"

#define VC_NONE UINT32_MAX

/* Starts as {0}. items[i].text ends in a NUL and stays where it is while the set grows. */
struct vc_dict {
	struct vc_span *items;
	size_t count, capacity;
	uint64_t *slots;
	size_t slot_count;
	struct vc_arena arena;
};

/* The number of `text`, or VC_NONE. Safe from several threads while none adds. */
uint32_t vc_dict_find(const struct vc_dict *dict, struct vc_span text);

/* The number of `text`, which is copied in if it is new; VC_NONE if memory ran out. */
uint32_t vc_dict_add(struct vc_dict *dict, struct vc_span text);

/* Say that `text` will soon be looked for. That hides the wait for memory in a large set. */
void vc_dict_prefetch(const struct vc_dict *dict, struct vc_span text);

/* Renumber, so that the item numbered i becomes new_number[i], a permutation. */
int vc_dict_renumber(struct vc_dict *dict, const uint32_t *new_number, struct vc_err *err);

void vc_dict_free(struct vc_dict *dict);
#endif
