/* Finding a stream's column by a name that a model gives. */
#ifndef VC_FEATURE_LOOKUP_H
#define VC_FEATURE_LOOKUP_H
#include "base/run.h"
#include "parse/caseless.h"

struct vc_name_claim {
	bool exact;           /* the column has answered to its own name */
	const char *spelling; /* or to this one, which differs in case */
};

/* The tables of folded names and of stems are built when first needed. */
struct vc_lookup {
	const struct vc_dict *names;
	struct vc_name_claim *claims; /* one for each column */
	struct vc_caseless folded;
	struct vc_dict stems; /* `x[` for each family x[1], x[2], ... */
	bool has_stems, has_roles;
	struct vc_buf text;
	struct vc_arena arena;
};

/* Borrows `names`, the header. */
int vc_lookup_open(struct vc_lookup *lookup, const struct vc_dict *names, struct vc_err *err);

/* The column of exactly that name, or that had it before it got a role; else the only one that
 * matches when case is ignored; else VC_NONE. One column never answers to two different names. */
int vc_lookup_column(struct vc_lookup *lookup, uint32_t *column, const char *name,
                     struct vc_err *err);

/* Split `x[13]` into `x[` and `13`, or `x[]` into `x[` and nothing. False for any other name. */
bool vc_split_indexed(struct vc_span *stem, struct vc_span *index, struct vc_span name);

/* Whether the stream has a column such as x[1] with this stem; and its column x[], or VC_NONE. */
int vc_lookup_stem(struct vc_lookup *lookup, bool *numbered, uint32_t *sparse, struct vc_span stem,
                   struct vc_err *err);

/* Give the note on columns that were matched by ignoring case. */
void vc_lookup_report(const struct vc_lookup *lookup, const struct vc_run *run);

void vc_lookup_free(struct vc_lookup *lookup);
#endif
