/* A column's format as text, such as :unit=percent:na=-999: how its training cells were read, which
 * a few new cells could hide. These tags travel with the column's name into recipes and models.
 * vckit-model(5) lists them. NULL stands for no tags. */
#ifndef VC_PARSE_FORMAT_TAGS_H
#define VC_PARSE_FORMAT_TAGS_H
#include "parse/column_format.h"

/* All but the values and words that mean missing. */
struct vc_tags {
	enum vc_decimal decimal; /* the mark for a cell that allows both, whatever its file shows */
	bool comma_decimal;      /* the mark was a comma, and no cell had a dot */
	enum vc_date_order order;
	bool percent, times; /* the latter: times of day, without a day */
	const char *currency;
	bool short_years;     /* years had two digits */
	bool exact_case;      /* text with levels that differ only in letter case */
	bool blank_only;      /* text in which NA, ? and NaN are levels */
	size_t fields, label; /* columns known by position alone, and the label's from 1; or 0 */
};

/* The tags of a column that was read with `format`, and the words `na`. Of `tags` only the last
 * four members are read. */
int vc_tags_write(const char **text, struct vc_tags tags, const struct vc_column_format *format,
                  const struct vc_names *na, struct vc_arena *arena, struct vc_err *err);

/* The length of the well-formed tags that begin `text`. */
size_t vc_tags_length(const char *text);

struct vc_tags vc_tags_read(const char *text);

/* The words of `given`, and then those that `text` marks as missing. */
int vc_tags_missing_words(struct vc_names *words, const char *text, const struct vc_names *given,
                          struct vc_arena *arena, struct vc_err *err);

/* Take the next value that means missing. `*rest` starts as the tags. */
bool vc_tags_next_marker(double *marker, const char **rest);

static inline bool vc_tags_dotted(const char *text)
{
	return vc_tags_read(text).decimal == VC_DECIMAL_COMMA;
}
#endif
