/* The forms in which a model is shown. model-show(1) describes each. */
#ifndef VC_DESCRIBE_SHOW_H
#define VC_DESCRIBE_SHOW_H
#include "candidates/candidates.h"
#include "data/reader.h"
#include "model/model.h"

/* What is shown, and where the result goes: a form appends to `text`, or fills `table`. */
struct vc_showing {
	const struct vc_model *model; /* decoded, so that a tree's nodes are in preorder */
	const struct vc_candidates *candidates; /* the candidate table, and the model's row in it */
	size_t row;
	const struct vc_source *data; /* rows to draw, or NULL */
	const struct vc_run *run;
	bool brief; /* a table is for reading: few columns, few digits and the weightiest rows */
	struct vc_buf text;
	struct vc_candidates table;
	size_t omitted;        /* rows that a brief table leaves out */
	struct vc_arena arena; /* scratch memory, which the caller frees */
};

/* A form that does not suit the model is VC_EDATA, with the reason. */
typedef int vc_show_fn(struct vc_showing *show, struct vc_err *err);

vc_show_fn vc_show_summary, vc_show_rules, vc_show_tree;
vc_show_fn vc_show_weights, vc_show_support, vc_show_importance;
vc_show_fn vc_show_dot, vc_show_svg, vc_show_boundary;
vc_show_fn vc_show_awk, vc_show_libsvm;

/* Fill `out` with the named fields of every row of `candidates`. A name that is neither built in
 * nor in any row is an error. */
int vc_show_fields(struct vc_candidates *out, const struct vc_candidates *candidates,
                   struct vc_names fields, struct vc_err *err);

/* Fail, because the form `as` needs another kind of model. */
int vc_show_refuse(const struct vc_model *model, const char *as, const char *needs,
                   struct vc_err *err);

/* The field's number, or NaN if it has none. */
double vc_field_value(const struct vc_candidates *candidates, size_t row, const char *name);

/* Fail unless `name` is a field of some row, or could be. */
int vc_check_field(const struct vc_candidates *candidates, const char *name, struct vc_err *err);
#endif
