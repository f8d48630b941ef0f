#include "parse/format_tags.h"
#include "base/number.h"
#include <string.h>

static const char *const decimals[] = {"", "point", "comma"};
static const char *const orders[VC_DATE_ORDERS] = {"", "dmy", "mdy", "ymd", "hms"};

static void write_format(struct vc_buf *out, const struct vc_column_format *format)
{
	const struct vc_signs *signs = &format->signs;

	if (format->type == VC_DATE && format->order != VC_DATES_AUTO)
		vc_buf_printf(out, ":dates=%s", orders[format->order]);
	if (format->type == VC_DATE && signs->times)
		vc_buf_text(out, ":unit=time");
	if (format->type == VC_DATE && signs->days && signs->short_years)
		vc_buf_text(out, ":years=short");
	if (format->type != VC_NUMBER)
		return;
	if (format->decimal == VC_DECIMAL_COMMA)
		vc_buf_text(out, signs->dots ? ":decimal=comma" : ":comma=decimal");
	else if (format->decimal == VC_DECIMAL_POINT && (signs->commas || format->foreign))
		vc_buf_text(out, ":decimal=point");
	if (signs->percent)
		vc_buf_text(out, ":unit=percent");
	if (signs->currency)
		vc_buf_printf(out, ":unit=%s", signs->currency);
}

static void write_missing(struct vc_buf *out, const struct vc_column_format *format,
                          const char *word)
{
	double marker;

	if (format->type != VC_TEXT && vc_column_format_marker(&marker, format, word)) {
		vc_buf_text(out, ":na=");
		vc_buf_number(out, marker);
	} else if (*word) {
		vc_buf_text(out, ":missing=");
		vc_percent_encode(out, vc_span_of(word));
	}
}

int vc_tags_write(const char **text, struct vc_tags tags, const struct vc_column_format *format,
                  const struct vc_names *na, struct vc_arena *arena, struct vc_err *err)
{
	struct vc_buf out = {0};

	write_format(&out, format);
	if (tags.blank_only)
		vc_buf_text(&out, ":blank=only");
	if (tags.exact_case)
		vc_buf_text(&out, ":case=exact");
	if (tags.fields)
		vc_buf_printf(&out, ":fields=%zu", tags.fields);
	if (tags.label < tags.fields)
		vc_buf_printf(&out, ":label=%zu", tags.label);
	for (size_t i = 0; i < na->count; i++)
		write_missing(&out, format, na->items[i]);
	*text = out.length ? vc_arena_text(arena, out.text, out.length) : NULL;
	const bool failed = out.failed || (out.length && !*text);

	vc_buf_free(&out);
	return failed ? vc_fail_memory(err) : 0;
}

struct format_tag {
	struct vc_span key, value;
};

/* Up to the next byte that percent-encoding never leaves. */
static struct vc_span word_at(const char *text)
{
	size_t length = 0;

	while ((unsigned char)text[length] > ' ' && !strchr(",()=:", text[length]))
		length++;
	return (struct vc_span){text, length};
}

static bool take_tag(struct format_tag *tag, const char **rest)
{
	if (!*rest || **rest != ':')
		return false;
	tag->key = word_at(*rest + 1);
	if (tag->key.text[tag->key.length] != '=')
		return false;
	tag->value = word_at(tag->key.text + tag->key.length + 1);
	*rest = tag->value.text + tag->value.length;
	return true;
}

/* The place of `value` among `words`, or 0. */
static unsigned find_word(struct vc_span value, const char *const *words, unsigned count)
{
	while (--count && !vc_span_is(value, words[count]))
		continue;
	return count;
}

static bool read_unit(struct vc_tags *tags, struct vc_span unit)
{
	if (vc_span_is(unit, "percent"))
		return tags->percent = true;
	if (vc_span_is(unit, "time"))
		return tags->times = true;
	tags->currency = vc_currency_of(unit);
	return tags->currency && vc_span_is(unit, tags->currency);
}

/* False if the tag is unknown or malformed. */
static bool read_tag(struct vc_tags *tags, struct format_tag tag)
{
	double marker;

	if (vc_span_is(tag.key, "decimal"))
		return (tags->decimal = (enum vc_decimal)find_word(
		                tag.value, decimals, VC_COUNT(decimals))) != VC_DECIMAL_AUTO;
	if (vc_span_is(tag.key, "dates"))
		return (tags->order = (enum vc_date_order)find_word(
		                tag.value, orders, VC_COUNT(orders))) != VC_DATES_AUTO;
	if (vc_span_is(tag.key, "comma"))
		return tags->comma_decimal = vc_span_is(tag.value, "decimal");
	if (vc_span_is(tag.key, "blank"))
		return tags->blank_only = vc_span_is(tag.value, "only");
	if (vc_span_is(tag.key, "case"))
		return tags->exact_case = vc_span_is(tag.value, "exact");
	if (vc_span_is(tag.key, "years"))
		return tags->short_years = vc_span_is(tag.value, "short");
	if (vc_span_is(tag.key, "unit"))
		return read_unit(tags, tag.value);
	if (vc_span_is(tag.key, "fields"))
		return vc_parse_size(&tags->fields, tag.value) && (tags->label = tags->fields);
	if (vc_span_is(tag.key, "label"))
		return vc_parse_size(&tags->label, tag.value) && tags->label &&
		       tags->label <= tags->fields;
	if (vc_span_is(tag.key, "na"))
		return vc_parse_finite(&marker, tag.value);
	return vc_span_is(tag.key, "missing") && tag.value.length;
}

size_t vc_tags_length(const char *text)
{
	struct vc_tags tags = {0};
	struct format_tag tag;
	size_t length = 0;

	for (const char *rest = text; take_tag(&tag, &rest) && read_tag(&tags, tag);)
		length = (size_t)(rest - text);
	return length;
}

struct vc_tags vc_tags_read(const char *text)
{
	struct vc_tags tags = {0};

	for (struct format_tag tag; take_tag(&tag, &text);)
		read_tag(&tags, tag);
	return tags;
}

static bool next_value(struct vc_span *value, const char **rest, const char *key)
{
	for (struct format_tag tag; take_tag(&tag, rest);) {
		*value = tag.value;
		if (vc_span_is(tag.key, key))
			return true;
	}
	return false;
}

int vc_tags_missing_words(struct vc_names *words, const char *text, const struct vc_names *given,
                          struct vc_arena *arena, struct vc_err *err)
{
	struct vc_buf word = {0};
	struct vc_span value;
	const char **items;
	size_t count = 0;

	*words = *given;
	for (const char *rest = text; next_value(&value, &rest, "missing");)
		count++;
	if (!count)
		return 0;
	if (!VC_TAKE(arena, items, given->count + count))
		return vc_fail_memory(err);
	for (count = 0; count < given->count; count++)
		items[count] = given->items[count];
	while (next_value(&value, &text, "missing")) {
		vc_buf_clear(&word);
		if (vc_percent_decode(&word, value))
			items[count++] = vc_arena_text(arena, vc_buf_string(&word), word.length);
	}
	const bool failed = word.failed || arena->failed;

	vc_buf_free(&word);
	*words = (struct vc_names){items, count};
	return failed ? vc_fail_memory(err) : 0;
}

bool vc_tags_next_marker(double *marker, const char **rest)
{
	struct vc_span value;

	return next_value(&value, rest, "na") && vc_parse_finite(marker, value);
}
