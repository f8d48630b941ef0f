/* Recipes: a derived column's name says how to compute it. vckit-model(5) has the grammar. */
#ifndef VC_FEATURE_RECIPE_H
#define VC_FEATURE_RECIPE_H
#include "data/column.h"

enum { VC_RECIPE_DEPTH = 32, VC_POWER_MAX = 1000 };

/* In log(x,a), which is about linear below a, the coding makes a typical x this many times a. */
enum { VC_LOG_REACH = 10 };

/* x is the value of the first argument, and NaN stands for missing. Each formula is computed
 * exactly as it is written here, in doubles. */
enum vc_op {
	VC_OP_RAW,   /* the cell of the column `name` */
	VC_OP_EPOCH, /* epoch(RAW): a date, as seconds since 1970 */
	VC_OP_Z,     /* z(x,a,b): 0 if x is missing or b is 0; else (x - a) / b */
	VC_OP_RANGE, /* range(x,a,b): 0 if a = b; else 0.5 if x is missing; else (x - a) / (b - a)
	              */
	VC_OP_FILL,  /* fill(x,a): a if x is missing; else x */
	VC_OP_BIN,   /* bin(x,a,b): 1 if a < x <= b; else 0. a and b may be infinite */
	VC_OP_MISS,  /* miss(x): 1 if x is missing; else 0 */
	VC_OP_IS,    /* is(RAW,level): 1 if the text is that level; else 0 */
	VC_OP_OTHER, /* other(RAW,level,...): 0 if the text is one of the levels; else 1 */
	VC_OP_MUL,   /* mul(x,y,...): the product, from left to right */
	VC_OP_POW,   /* pow(x,a): x * x * ..., a times, from left to right */
	VC_OP_LOG,   /* log(x,a): log(1 + x / a) if x >= 0; else -log(1 - x / a) */
	VC_OP_RANK /* rank(x,x1,r1,x2,r2,...): r1 up to x1, the last r from the last x on, and from
	            * x1 to x2, r1 + (r2 - r1) * ((x - x1) / (x2 - x1)) */
};

struct vc_level {
	const char *text; /* decoded; NULL for the missing level, which is written NA */
	uint32_t code;    /* once bound: its code in the column */
};

#define VC_SLOT_ZERO (VC_NONE - 1) /* a raw column that is absent and counts as 0 */

/* No deeper than VC_RECIPE_DEPTH, so it is safe to walk by recursion. */
struct vc_recipe {
	enum vc_op op;
	/* The name of a column that holds this value: the recipe's text, or the raw name. */
	const char *name;
	enum vc_type type;              /* as which such a column is read */
	const char *format;             /* the tags after the name of a raw argument, or NULL */
	struct vc_recipe *first, *next; /* its first argument, and the one after it in a product */
	double a, b;
	struct vc_level *levels;
	size_t level_count;
	double *knots;     /* x1, r1, x2, r2, ..., with rising x */
	size_t knot_count; /* pairs */
	/* Set by whoever binds it: the column that holds the value, or VC_NONE to compute it; and
	 * if that column is sparse, the code of the key. */
	uint32_t slot, key;
};

/* The recipe of a column, unbound, from `arena`. A column that is not numeric, or whose name is no
 * recipe, gives one VC_OP_RAW node. Fails only for lack of memory. */
int vc_recipe_parse(struct vc_recipe **recipe, const char *name, enum vc_type type,
                    struct vc_arena *arena, struct vc_err *err);

/* True if `name` is no recipe but may have been one: it is nested too deeply, or text follows it.
 */
int vc_recipe_spoilt(bool *spoilt, const char *name, struct vc_arena *arena, struct vc_err *err);

/* Append a column that is not sparse as the argument of a new recipe. Too deep a one is VC_ELIMIT.
 */
int vc_recipe_argument(struct vc_buf *out, const struct vc_column *column, size_t more_depth,
                       struct vc_err *err);

/* Append the name under which such a column is written unchanged; `argument` is as above. */
void vc_recipe_alone(struct vc_buf *out, const struct vc_column *column, const char *argument);

/* Append a level as an argument; NULL is the missing level. */
void vc_recipe_level(struct vc_buf *out, const char *level);

/* The last step of a recipe whose only argument that is no constant is the number `x`. */
double vc_recipe_apply(const struct vc_recipe *recipe, double x);

/* Row i of a bound recipe. NaN if it is missing, and an infinity if any step overflows. */
double vc_recipe_value(const struct vc_recipe *recipe, const struct vc_column *columns, size_t i);
#endif
