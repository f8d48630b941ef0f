/* Finding an item of a set when letter case is ignored. */
#ifndef VC_PARSE_CASELESS_H
#define VC_PARSE_CASELESS_H
#include "base/dict.h"

/* Starts as {0}, is filled by the first search, and serves that one set. */
struct vc_caseless {
	struct vc_dict keys;
	uint32_t *item_of; /* VC_NONE where two items share a key */
	struct vc_buf key;
};

/* The only item that `text` equals but for letter case, or VC_NONE. */
int vc_caseless_find(uint32_t *found, struct vc_caseless *index, const struct vc_dict *items,
                     struct vc_span text, struct vc_err *err);

void vc_caseless_free(struct vc_caseless *index);
#endif
