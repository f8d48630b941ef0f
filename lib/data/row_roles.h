/* Columns that say how a row is to be used, and are never an input or the label. */
#ifndef VC_DATA_ROW_ROLES_H
#define VC_DATA_ROW_ROLES_H
#include "data/column.h"
#include "data/hold.h"

/* A filter names them held(by=...), group(by=NAME), weight(by=NAME) and time(by=NAME); the "by="
 * keeps a user's weight(kg) an ordinary column. doubt(by=WORDS) records signs of dependent rows
 * in columns that a filter has since dropped or coded, and its cells mean nothing. */
enum vc_row_role { VC_HELD, VC_GROUP, VC_WEIGHT, VC_TIME, VC_DOUBT, VC_ROW_ROLES };

struct vc_row_roles {
	uint32_t column[VC_ROW_ROLES];  /* VC_NONE if there is none */
	const char *name[VC_ROW_ROLES]; /* as a filter writes it, or NULL */
	struct vc_hold hold;
	const char *doubt; /* the WORDS, or NULL */
};

/* The role that `name` declares, or VC_ROW_ROLES. *inner is what follows "by=", or else the
 * whole name. */
enum vc_row_role vc_role_of_name(struct vc_span *inner, struct vc_span name);

void vc_write_role_name(struct vc_buf *out, enum vc_row_role role, struct vc_span inner);

/* The column that was named `name` before a filter gave it a role, or VC_NONE. */
uint32_t vc_find_renamed(const struct vc_dict *names, struct vc_span name);

/* What those columns say of some rows. Each is NULL without its column. */
struct vc_row_marks {
	const bool *held;
	const uint32_t *groups; /* numbered by first appearance */
	const double *weights, *times;
};
#endif
