/* The habits of a column of numbers or dates: what its training cells or options showed, and a few
 * new cells could hide. They are text, as in :decimal=comma:na=-999, and travel with the column's
 * name into recipes and models. Whatever would be an error in new cells needs no habit. */
#ifndef VC_PARSE_HABIT_H
#define VC_PARSE_HABIT_H
#include "parse/column_format.h"

/* A cell like 1.234, whose dot would pass for a decimal point. */
bool vc_is_dotted(const struct vc_column_format *form, struct vc_span cell);

/* The habits of a column that was read in this way, or NULL if it has none. */
int vc_habits_of(const char **habits, const struct vc_column_format *form, bool dotted,
                 const struct vc_names *na, struct vc_arena *arena, struct vc_err *err);

/* The length of the well-formed habits that begin `text`. */
size_t vc_habits_length(const char *text);

bool vc_habits_dotted(const char *habits);

/* Take the next value that means missing. `*rest` starts as the habits, which may be NULL. */
bool vc_habits_next(double *marker, const char **rest);

/* Make NaN of the values that `habits` mark as missing. */
void vc_habits_apply(const char *habits, double *values, size_t n);
#endif
