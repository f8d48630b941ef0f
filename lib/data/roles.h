/* What the options make of each column: the label, an input, or neither. */
#ifndef VC_DATA_ROLES_H
#define VC_DATA_ROLES_H
#include "csv/layout.h"
#include "parse/names.h"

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
#endif
