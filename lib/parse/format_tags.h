/* A column's format as text, such as :decimal=comma:na=-999: what its training cells or options
 * showed, and a few new cells could hide. These tags travel with the column's name into recipes
 * and models. */
#ifndef VC_PARSE_FORMAT_TAGS_H
#define VC_PARSE_FORMAT_TAGS_H
#include "parse/column_format.h"

/* A cell like 1.234, whose dot would pass for a decimal point. */
bool vc_is_dotted(const struct vc_column_format *format, struct vc_span cell);

/* The tags of a column that was read in this way, or NULL if it has none. */
int vc_tags_write(const char **tags, const struct vc_column_format *format, bool dotted,
                  const struct vc_names *na, struct vc_arena *arena, struct vc_err *err);

/* The length of the well-formed tags that begin `text`. */
size_t vc_tags_length(const char *text);

bool vc_tags_dotted(const char *tags);

/* Take the next value that means missing. `*rest` starts as the tags, which may be NULL. */
bool vc_tags_next_marker(double *marker, const char **rest);

/* Make NaN of the values that `tags` mark as missing. */
void vc_tags_apply(const char *tags, double *values, size_t n);
#endif
