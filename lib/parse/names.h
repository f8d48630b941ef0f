/* The names of columns: what they declare, and how one is found. */
#ifndef VC_PARSE_NAMES_H
#define VC_PARSE_NAMES_H
#include "base/dict.h"
#include "base/run.h"

/* The number of `name`; else, with a note, of the one name that equals it but for letter case;
 * else VC_NONE. */
int vc_find_name(uint32_t *found, const struct vc_dict *names, struct vc_span name,
                 const struct vc_run *run, struct vc_err *err);

bool vc_is_sparse_name(struct vc_span name);

/* Whether column `index` is one that model-apply appends: `predicted`, or one that stands beside
 * it, such as score(yes). */
bool vc_is_model_output(const struct vc_dict *names, size_t index);

/* For messages: one of `names` that is `name` but for case, spaces and punctuation, or failing
 * that, if `begun`, one that begins so. NULL if there is none. */
const char *vc_near_name(const struct vc_dict *names, const char *name, bool begun);
#endif
