/* What the options make of each column: the label, an input, or neither. */
#ifndef VC_DATA_ROLES_H
#define VC_DATA_ROLES_H
#include "csv/layout.h"

enum {
	VC_ROLE_INPUT = 1 << 0,
	VC_ROLE_NAMED = 1 << 1, /* by -x */
	VC_ROLE_IGNORED = 1 << 2,
	VC_ROLE_TEXT = 1 << 3 /* by --text */
};

/* `roles` has one zero for each column. */
int vc_find_roles(unsigned char *roles, size_t *label, const struct vc_layout *layout,
                  const struct vc_source *source, const char *file, const struct vc_run *run,
                  struct vc_err *err);

/* The number of `name`; else, with a note, of the one name that equals it but for letter case;
 * else VC_NONE. */
int vc_find_name(uint32_t *found, const struct vc_dict *names, struct vc_span name,
                 const struct vc_run *run, struct vc_err *err);

bool vc_is_sparse_name(struct vc_span name);

/* For messages: one of `names` that is `name` but for case, spaces and punctuation, or failing
 * that, if `begun`, one that begins so. NULL if there is none. */
const char *vc_near_name(const struct vc_dict *names, const char *name, bool begun);
#endif
