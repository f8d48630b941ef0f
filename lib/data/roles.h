/* What the options and the names make of each column. */
#ifndef VC_DATA_ROLES_H
#define VC_DATA_ROLES_H
#include "csv/layout.h"
#include "data/row_roles.h"
#include "parse/format_tags.h"
#include "parse/names.h"

enum {
	VC_ROLE_INPUT = 1 << 0,
	VC_ROLE_NAMED = 1 << 1, /* by -x */
	VC_ROLE_IGNORED = 1 << 2,
	VC_ROLE_TEXT = 1 << 3, /* by --text */
	VC_ROLE_ROW = 1 << 4   /* it has an enum vc_row_role */
};

struct vc_roles {
	struct vc_row_roles rows;
	unsigned char *of; /* for each column */
	size_t label;
	bool after_output; /* the label is not last only because a model's output follows it */
};

/* A table's header, and the options that speak of it. */
struct vc_chooser {
	const struct vc_layout *layout;
	const struct vc_source *source;
	const char *file;
	const struct vc_run *run;
	struct vc_arena *arena;
};

int vc_find_row_roles(struct vc_row_roles *rows, const struct vc_chooser *chooser,
                      struct vc_err *err);

/* The rest, once roles->rows is found. */
int vc_find_roles(struct vc_roles *roles, const struct vc_chooser *chooser, struct vc_err *err);

/* If the columns are named x1, x2, ..., as those of a file without a header are, `fields` is their
 * number and `label` the place of column `label` among them. Columns that a program of ours added
 * do not count. */
struct vc_tags vc_place_tags(const struct vc_dict *names, size_t label);
#endif
