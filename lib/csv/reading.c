#include "csv/reading.h"
#include "parse/date.h"
#include "parse/spelling.h"
#include <string.h>

static const char OPENING[] = "read(";
static const char *const decimals[] = {"", "point", "comma"};
static const char *const orders[VC_DATE_ORDERS] = {"", "dmy", "mdy", "ymd", "hms"};

static void write_pair(struct vc_buf *out, size_t start, const char *key, struct vc_span value)
{
	if (!value.length)
		return;
	vc_buf_printf(out, "%s%s=", out->length == start ? OPENING : ",", key);
	vc_percent_encode(out, value);
}

void vc_write_reading(struct vc_buf *out, const struct vc_source *source,
                      const struct vc_span *text, size_t count)
{
	const size_t start = out->length;

	write_pair(out, start, "decimal", vc_span_of(decimals[source->decimal]));
	write_pair(out, start, "dates", vc_span_of(orders[source->dates]));
	for (size_t i = 0; i < source->na.count; i++)
		write_pair(out, start, "na", vc_span_of(source->na.items[i]));
	for (size_t i = 0; i < count; i++)
		write_pair(out, start, "text", text[i]);
	write_pair(out, start, "case", vc_span_of(source->merge_case ? "merged" : ""));
	if (out->length > start)
		vc_buf_char(out, ')');
}

/* The values of `key` in `record` that are not yet in `list` join it. */
static int extend_list(struct vc_names *list, struct vc_span record, const char *key,
                       struct vc_arena *arena, struct vc_err *err)
{
	const size_t given = list->count;
	struct vc_buf word = {0};
	const char **items;

	if (!VC_TAKE(arena, items, given + record.length))
		return vc_fail_memory(err);
	for (size_t i = 0; i < given; i++)
		items[i] = list->items[i];
	list->items = items;
	for (struct vc_span value, found; vc_span_next(&value, &record, ',');) {
		size_t same = 0;

		vc_span_next(&found, &value, '=');
		vc_buf_clear(&word);
		if (!vc_span_is(found, key) || !value.text || !vc_percent_decode(&word, value))
			continue;
		while (same < given && strcmp(items[same], vc_buf_string(&word)) != 0)
			same++;
		if (same == given)
			items[list->count++] =
			        vc_arena_text(arena, vc_buf_string(&word), word.length);
	}
	const bool failed = word.failed || arena->failed;

	vc_buf_free(&word);
	return failed ? vc_fail_memory(err) : 0;
}

static void choose_word(int *choice, struct vc_span value, const char *const *words, size_t count)
{
	for (size_t i = 1; !*choice && i < count; i++)
		if (vc_span_is(value, words[i]))
			*choice = (int)i;
}

static int adopt_record(struct vc_source *source, struct vc_span record, struct vc_arena *arena,
                        struct vc_err *err)
{
	if (extend_list(&source->na, record, "na", arena, err) < 0)
		return -1;
	if (extend_list(&source->text, record, "text", arena, err) < 0)
		return -1;
	for (struct vc_span value, key; vc_span_next(&value, &record, ',');) {
		vc_span_next(&key, &value, '=');
		if (value.text && vc_span_is(key, "decimal"))
			choose_word(&source->decimal, value, decimals, VC_COUNT(decimals));
		if (value.text && vc_span_is(key, "dates"))
			choose_word(&source->dates, value, orders, VC_COUNT(orders));
		source->merge_case |= vc_span_is(key, "case");
	}
	return 0;
}

int vc_take_reading(const struct vc_source **source, struct vc_span *name, struct vc_arena *arena,
                    struct vc_err *err)
{
	const char *const close = memchr(name->text, ')', name->length);
	const size_t kept = close ? (size_t)(close + 1 - name->text) : name->length;
	const size_t start = kept + strlen(OPENING);
	struct vc_source *told;

	if (name->length <= start || memcmp(name->text + kept, OPENING, strlen(OPENING)) != 0 ||
	    name->text[name->length - 1] != ')')
		return 0;
	const struct vc_span record = {name->text + start, name->length - start - 1};

	if (!VC_TAKE(arena, told, 1))
		return vc_fail_memory(err);
	*told = **source;
	*source = told;
	name->length = kept;
	return adopt_record(told, record, arena, err);
}
