#include "parse/caseless.h"
#include "parse/spelling.h"
#include <stdlib.h>

static struct vc_span fold(struct vc_caseless *index, struct vc_span text)
{
	vc_buf_clear(&index->key);
	vc_fold_case(&index->key, text);
	return (struct vc_span){vc_buf_string(&index->key), index->key.length};
}

static int fill(struct vc_caseless *index, const struct vc_dict *items, struct vc_err *err)
{
	if (!VC_NEW(index->item_of, items->count))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < items->count; i++) {
		const size_t known = index->keys.count;
		const uint32_t key = vc_dict_add(&index->keys, fold(index, items->items[i]));

		if (key == VC_NONE || index->key.failed)
			return vc_fail_memory(err);
		index->item_of[key] = key < known ? VC_NONE : i;
	}
	return 0;
}

int vc_caseless_find(uint32_t *found, struct vc_caseless *index, const struct vc_dict *items,
                     struct vc_span text, struct vc_err *err)
{
	*found = VC_NONE;
	if (!index->item_of && fill(index, items, err) < 0)
		return -1;
	const uint32_t key = vc_dict_find(&index->keys, fold(index, text));

	if (key != VC_NONE)
		*found = index->item_of[key];
	return vc_buf_check(&index->key, err);
}

void vc_caseless_free(struct vc_caseless *index)
{
	vc_dict_free(&index->keys);
	vc_buf_free(&index->key);
	free(index->item_of);
	index->item_of = NULL;
}
