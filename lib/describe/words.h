/* Numbers, names and recipes as a person would write them. Users' text is escaped for a terminal.
 */
#ifndef VC_DESCRIBE_WORDS_H
#define VC_DESCRIBE_WORDS_H
#include "base/number.h"
#include "feature/recipe.h"

void vc_say_text(struct vc_buf *out, const char *text);
void vc_say_level(struct vc_buf *out, const char *level); /* quoted if it could be misread */
void vc_say_digits(struct vc_buf *out, double value, int digits); /* significant; above 15, all */
void vc_say_count(struct vc_buf *out, size_t count, const char *noun); /* 1 row, 2 rows */
void vc_say_percent(struct vc_buf *out, double share, enum vc_rounding way);
void vc_say_value(struct vc_buf *out, double value, bool date); /* in full */

/* Shorten escaped text to `width` terminal columns, at least 3, ending it with dots. */
void vc_cut_text(struct vc_buf *text, size_t width);

/* As `sex = Male`, `age is missing` or `x1 * x2^2`. */
void vc_say_recipe(struct vc_buf *out, const struct vc_recipe *recipe);

/* The same with nothing escaped, for a cell, which its writer escapes. */
void vc_spell_recipe(struct vc_buf *out, const struct vc_recipe *recipe);
void vc_spell_level(struct vc_buf *out, const char *level);
void vc_say_spelt(struct vc_buf *out, struct vc_buf *spelt); /* escapes it, and frees it */

/* A recipe's value is (x - shift) / scale, where x is the value of `core`, and `absent` if x is
 * missing. `absent` is NaN if the value is then missing too. The scale is above 0. */
struct vc_affine {
	const struct vc_recipe *core;
	double shift, scale, absent;
};

/* Undo z, range and fill, from the outside in. */
struct vc_affine vc_recipe_unscale(const struct vc_recipe *recipe);

static inline bool vc_recipe_is_date(const struct vc_recipe *recipe)
{
	return recipe->op == VC_OP_EPOCH || (recipe->op == VC_OP_RAW && recipe->type == VC_DATE);
}

static inline struct vc_span vc_span_in(const struct vc_buf *buf)
{
	return (struct vc_span){vc_buf_string(buf), buf->length};
}

/* A copy of `text` from `arena`, which remembers any failure. `text` is freed, and may be used
 * again. */
const char *vc_keep_text(struct vc_buf *text, struct vc_arena *arena);

/* Free a scratch buffer, and pass on to `out` any failure that it had. */
static inline void vc_buf_retire(struct vc_buf *scratch, struct vc_buf *out)
{
	out->failed |= scratch->failed;
	vc_buf_free(scratch);
}
#endif
