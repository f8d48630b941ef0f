/* The forms in which a model is shown. model-show(1) describes each. */
#ifndef VC_DESCRIBE_SHOW_H
#define VC_DESCRIBE_SHOW_H
#include "candidates/candidates.h"
#include "data/reader.h"
#include "describe/condition.h"

/* One term of a linear model. */
struct vc_feature {
	const struct vc_recipe *recipe; /* of its column */
	const char *key;                /* in a sparse column; else NULL */
};

/* The column's name, unescaped; for a key of x[], as x[key]. */
void vc_feature_name(struct vc_buf *out, const struct vc_feature *feature);

/* What is shown, and where the result goes: a form appends to `text`, or fills `table`. */
struct vc_showing {
	const struct vc_model *model; /* decoded, so that a tree's nodes are in preorder */
	const struct vc_candidates *candidates; /* the candidate table, and the model's row in it */
	size_t row;
	const struct vc_source *data; /* rows to draw or to try the model on, or NULL */
	const char *table_name;       /* in SQL */
	int digits; /* significant digits of computed numbers, or 0 for the form's own choice */
	const struct vc_run *run;
	bool terminal; /* the output is one */
	bool brief;    /* a table is for reading: few columns, few digits and the weightiest rows */
	struct vc_recipe **recipes;  /* of each input */
	struct vc_feature *features; /* in the order of vc_rows_gather */
	size_t feature_count;
	double *weights;           /* scratch for vc_weights_of */
	struct vc_outline outline; /* of a model of trees */
	struct vc_buf text;        /* also remembers if the table ran out of memory */
	struct vc_candidates table;
	struct vc_buf cell;    /* a form may build text here, and then put it in the table */
	size_t omitted;        /* rows that a brief table leaves out */
	struct vc_arena arena; /* scratch memory */
};

/* Fill in `recipes`, `features` and `outline` from the model. */
int vc_showing_open(struct vc_showing *show, struct vc_err *err);
void vc_showing_free(struct vc_showing *show);

/* The weights of machine m of a linear model. They last until the next call. */
const double *vc_weights_of(const struct vc_showing *show, size_t m);

/* Whether the model is linear, and its weights are stored or else few enough to list. */
bool vc_lists_weights(const struct vc_model *model);

/* Give the table, which may get no row, these columns, named with spaces between them. */
void vc_tab_columns(struct vc_showing *show, const char *names);
void vc_tab_row(struct vc_showing *show);

/* Each sets a cell of the last row. A column comes into being when it is first named. */
void vc_tab_put(struct vc_showing *show, const char *column);
void vc_tab_text(struct vc_showing *show, const char *column, const char *text);
void vc_tab_number(struct vc_showing *show, const char *column, double value);

/* The classes for which a machine's value is positive and negative, in a model that has several. */
void vc_tab_sides(struct vc_showing *show, const struct vc_machine *machine);

/* A form that does not suit the model is VC_EDATA, with the reason. */
typedef int vc_show_fn(struct vc_showing *show, struct vc_err *err);

vc_show_fn vc_show_summary, vc_show_rules, vc_show_tree, vc_show_scorecard;
vc_show_fn vc_show_weights, vc_show_support, vc_show_importance, vc_show_permutation,
        vc_show_effect;
vc_show_fn vc_show_dot, vc_show_svg, vc_show_boundary;
vc_show_fn vc_show_awk, vc_show_sql, vc_show_c, vc_show_libsvm;

/* A paragraph on how the model decides by "the sum of" `what`. */
void vc_say_meaning(struct vc_buf *out, const struct vc_showing *show, const char *what);

/* The class that is looked for. Log odds are shown for it: they are the model's sum times the sign,
 * which is 1 for any other sum. */
uint32_t vc_sought_class(const struct vc_model *model);
double vc_shown_sign(const struct vc_model *model);

/* The name of the form that suits the model best. */
const char *vc_suited_form(const struct vc_model *model);

/* Whether the model is a sum of trees that each test one input at most. */
bool vc_is_additive(const struct vc_model *model);

/* For two classes that hang on one sum: the sum above which the later class, or a machine's
 * `positive` one, is predicted. It is 0 without a cut, and NaN if there is no such sum. */
double vc_deciding_sum(const struct vc_model *model);

/* Fill `out` with the named fields of every row of `candidates`. A name that is neither built in
 * nor in any row is an error. */
int vc_show_fields(struct vc_candidates *out, const struct vc_candidates *candidates,
                   struct vc_names fields, struct vc_err *err);

/* Fail, because the form `as` needs another kind of model. The advice is the form `instead`,
 * or if that is NULL the one that suits. */
int vc_show_refuse(const struct vc_model *model, const char *as, const char *needs,
                   const char *instead, struct vc_err *err);

/* Fail unless `name` is a field of some row, or could be. */
int vc_check_field(const struct vc_candidates *candidates, const char *name, struct vc_err *err);
#endif
