/* What the search has learnt about sets of rows, which many paths of tests lead to. */
#ifndef VC_LEARN_TREE_EXACT_CACHE_H
#define VC_LEARN_TREE_EXACT_CACHE_H
#include "learn/tree/exact/subtree.h"

struct vc_memo {
	struct vc_set_key key;
	uint32_t floor, errors;
	uint32_t first, count; /* the plan, in vc_subtree_cache.tests */
};

struct vc_subtree_cache {
	struct vc_memo *memos; /* in the order of their arrival */
	uint32_t *slots;       /* open addressing: 1 + an index into `memos`, or 0 */
	struct vc_test *tests;
	size_t count, capacity, slot_count, test_count, test_capacity;
};

/* The memo with this key, or NULL. */
const struct vc_memo *vc_cache_find(const struct vc_subtree_cache *cache, struct vc_set_key key);

/* Merge `news`, whose plan is in `tests`, into the memo with its key. A cache that holds `limit`
 * memos takes no new keys. */
int vc_cache_note(struct vc_subtree_cache *cache, const struct vc_memo *news,
                  const struct vc_test *tests, size_t limit, struct vc_err *err);

void vc_cache_free(struct vc_subtree_cache *cache);
#endif
