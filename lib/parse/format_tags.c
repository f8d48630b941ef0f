#include "parse/format_tags.h"
#include "base/number.h"
#include <math.h>
#include <string.h>

static const char dotted_tag[] = ":decimal=comma", marker_tag[] = ":na=";

bool vc_is_dotted(const struct vc_column_format *format, struct vc_span cell)
{
	double value;

	return format->type == VC_NUMBER && format->decimal == VC_DECIMAL_COMMA &&
	       memchr(cell.text, '.', cell.length) && !memchr(cell.text, ',', cell.length) &&
	       vc_column_format_value(&value, format, cell);
}

int vc_tags_write(const char **tags, const struct vc_column_format *format, bool dotted,
                  const struct vc_names *na, struct vc_arena *arena, struct vc_err *err)
{
	struct vc_buf text = {0};
	double marker;

	if (dotted)
		vc_buf_text(&text, dotted_tag);
	for (size_t i = 0; i < na->count; i++) {
		if (!vc_column_format_marker(&marker, format, na->items[i]))
			continue;
		vc_buf_text(&text, marker_tag);
		vc_buf_number(&text, marker);
	}
	*tags = text.length ? vc_arena_text(arena, text.text, text.length) : NULL;
	const bool failed = text.failed || (text.length && !*tags);

	vc_buf_free(&text);
	return failed ? vc_fail_memory(err) : 0;
}

bool vc_tags_dotted(const char *tags)
{
	return tags && !strncmp(tags, dotted_tag, sizeof dotted_tag - 1);
}

static const char *first_marker(const char *tags)
{
	return tags + (vc_tags_dotted(tags) ? sizeof dotted_tag - 1 : 0);
}

static bool take_marker(double *marker, const char **at)
{
	if (strncmp(*at, marker_tag, sizeof marker_tag - 1) != 0)
		return false;
	const char *number = *at + sizeof marker_tag - 1;
	const size_t length = strspn(number, "0123456789+-.e");

	if (!vc_parse_finite(marker, (struct vc_span){number, length}))
		return false;
	*at = number + length;
	return true;
}

bool vc_tags_next_marker(double *marker, const char **rest)
{
	if (!*rest)
		return false;
	*rest = first_marker(*rest);
	return take_marker(marker, rest);
}

size_t vc_tags_length(const char *text)
{
	const char *at = first_marker(text);
	double marker;

	while (take_marker(&marker, &at))
		continue;
	return (size_t)(at - text);
}

void vc_tags_apply(const char *tags, double *values, size_t n)
{
	double marker;

	while (vc_tags_next_marker(&marker, &tags))
		for (size_t i = 0; i < n; i++)
			if (values[i] == marker)
				values[i] = NAN;
}
