/* A model as arithmetic: variables, each an expression in the row's cells and in earlier variables.
 * What a model means is settled here, once, so a printer need know only its own language. */
#ifndef VC_EXPORT_FORMULA_H
#define VC_EXPORT_FORMULA_H
#include "describe/show.h"

/* a, b and c are the operands. A missing value is never computed with: it is only passed on by
 * VC_X_IF, or tested. It fails every test but VC_X_IS_MISSING. */
enum vc_expr_op {
	VC_X_NUMBER,
	VC_X_CLASS, /* the class `index` */
	VC_X_MISSING,
	VC_X_VARIABLE, /* the variable `index` */
	VC_X_EXP,      /* |a| is at most 700 */
	VC_X_LOG,
	VC_X_ABS,
	VC_X_FINITE, /* a, which may have overflowed */
	VC_X_MUL,
	VC_X_DIV,
	VC_X_ADD,
	VC_X_SUB,
	VC_X_AT_MOST,
	VC_X_ABOVE,
	VC_X_EQUAL,
	VC_X_IS_MISSING,
	VC_X_IN, /* the text variable a is one of the `levels` of its column */
	VC_X_NOT_IN,
	VC_X_AND,
	VC_X_OR,
	VC_X_IF, /* b if a, else c. A chain through c may be of any length: follow it in a loop */
	/* These are the whole of a variable's expression. */
	VC_X_CELL,   /* the cell of the column `index` */
	VC_X_SUM,    /* the `terms`, added from left to right */
	VC_X_KEYS,   /* a, plus the value of each key of the sparse variable b times its weight */
	VC_X_KERNEL, /* machine `index` of a kernel model, less its bias. The machines are
	              * consecutive variables, and `terms` are the variables of the dense features
	              */
	VC_X_COUNT
};

struct vc_expr {
	enum vc_expr_op op;
	uint32_t index;
	double number;
	const struct vc_expr *a, *b, *c;
	union {
		const struct vc_expr **terms;
		const uint32_t *levels;
		const double *weights;
	};
	uint32_t count; /* of those */
	uint32_t nest;  /* conditionals that are open at once, with a chain as one */
};

/* A raw column. */
struct vc_formula_column {
	const struct vc_recipe *recipe;
	uint32_t variable;
	struct vc_dict levels; /* text: those that the model names; sparse: its keys */
	bool all_levels;       /* no other level of training differs from one only in case */
	struct vc_dict blanks; /* texts that stand for a missing cell */
};

struct vc_formula_variable {
	const struct vc_expr *value;
	const char *name; /* of a column that would hold it: a raw one, or a recipe; else NULL */
	bool may_miss;
	/* Of an output: the same to within rounding, from the first output alone; or NULL. */
	const struct vc_expr *shortcut;
};

/* Starts as {0}. The outputs are VC_X_VARIABLE, or NULL where the model has none. */
struct vc_formula {
	const struct vc_model *model;
	struct vc_formula_column *columns;
	size_t column_count, column_capacity;
	struct vc_formula_variable *variables;
	size_t count, capacity;
	size_t step_count;             /* the first variables, which are cells and recipes */
	const struct vc_expr **inputs; /* of the model */
	const struct vc_expr **sums;   /* of its machines or trees, from which all else follows */
	size_t sum_count, classes;
	const struct vc_expr **scores;  /* of each class */
	const struct vc_expr **members; /* for each class, 1 if it is in the set `classes`, or 0 */
	const struct vc_expr *low, *high, *predicted;
	struct vc_dict steps; /* the recipes so far, and the variable of each */
	uint32_t *step_variables;
	size_t step_capacity;
	struct vc_arena arena; /* remembers any failure, after which expressions are void */
};

int vc_formula_lower(struct vc_formula *f, const struct vc_showing *show, struct vc_err *err);
void vc_formula_free(struct vc_formula *f);

/* Fill in `columns`, `inputs` and `step_count`. */
void vc_lower_inputs(struct vc_formula *f, struct vc_recipe *const *recipes);

/* From `sums` to the scores and `predicted`; and then the model's cut and cover. */
void vc_lower_decision(struct vc_formula *f);
void vc_lower_cut_and_cover(struct vc_formula *f);

/* Builders. None gives NULL. */
const struct vc_expr *vc_x_node(struct vc_formula *f, struct vc_expr node);
const struct vc_expr *vc_x_number(struct vc_formula *f, double number);
const struct vc_expr *vc_x_class(struct vc_formula *f, size_t class);
const struct vc_expr *vc_x(struct vc_formula *f, const struct vc_expr *a, enum vc_expr_op op,
                           const struct vc_expr *b);
const struct vc_expr *vc_x_with(struct vc_formula *f, const struct vc_expr *a, enum vc_expr_op op,
                                double b);
const struct vc_expr *vc_x_if(struct vc_formula *f, const struct vc_expr *test,
                              const struct vc_expr *then, const struct vc_expr *otherwise);
const struct vc_expr *vc_x_either(struct vc_formula *f, const struct vc_expr *test, double then,
                                  double otherwise);

/* For a variable x: whether it can be missing; `value`, or `otherwise` if x is, where NaN stands
 * for missing; and a test of x that, with `too`, a missing x passes. */
bool vc_x_may_miss(const struct vc_formula *f, const struct vc_expr *x);
const struct vc_expr *vc_x_unless_missing(struct vc_formula *f, const struct vc_expr *x,
                                          double otherwise, const struct vc_expr *value);
const struct vc_expr *vc_x_or_missing(struct vc_formula *f, const struct vc_expr *test, bool too);

/* A new variable that holds `value`, or the sum of `terms`, an array from vc_x_list. */
const struct vc_expr *vc_x_let(struct vc_formula *f, const struct vc_expr *value);
const struct vc_expr *vc_x_sum(struct vc_formula *f, const struct vc_expr **terms, size_t count);
const struct vc_expr **vc_x_list(struct vc_formula *f, size_t count); /* NULL on failure */

/* Call `visit` at each mention of a variable. Returns the number of nodes. */
typedef void vc_mention_fn(void *context, uint32_t variable);
size_t vc_x_mentions(const struct vc_expr *expr, vc_mention_fn *visit, void *context);

/* Add to uses[v] the mentions of v by each variable that is itself used, and not `given` (which may
 * be NULL). Returns the nodes of those variables. */
size_t vc_formula_uses(uint32_t *uses, const struct vc_formula *f, const bool *given);

/* The same from nothing, for the outputs: all of them, or all but the scores. */
void vc_output_uses(uint32_t *uses, const struct vc_formula *f, bool scores);

/* The column of a variable that holds a cell. */
static inline struct vc_formula_column *vc_x_column(const struct vc_formula *f,
                                                    const struct vc_expr *variable)
{
	return &f->columns[f->variables[variable->index].value->index];
}
#endif
