#include "parse/names.h"
#include "parse/caseless.h"
#include "parse/spelling.h"
#include <string.h>

bool vc_is_sparse_name(struct vc_span name)
{
	return name.length >= 2 && !memcmp(name.text + name.length - 2, "[]", 2);
}

/* A repeated name is read as name.2, name.3 and so on. */
static struct vc_span without_repeat(struct vc_span name)
{
	size_t length = name.length;

	while (length && vc_is_digit(name.text[length - 1]))
		length--;
	if (length && length < name.length && name.text[length - 1] == '.')
		name.length = length - 1;
	return name;
}

static bool is_call(struct vc_span name, const char *opening)
{
	return name.length > strlen(opening) && !memcmp(name.text, opening, strlen(opening)) &&
	       name.text[name.length - 1] == ')';
}

bool vc_is_model_output(const struct vc_dict *names, size_t index)
{
	static const char *const words[] = {"predicted", "low", "high", "classes", "baseline"};
	const struct vc_span name = without_repeat(names->items[index]);
	bool ours = is_call(name, "score(") || is_call(name, "from(");

	for (size_t i = 0; i < VC_COUNT(words); i++)
		ours |= vc_span_is(name, words[i]);
	return ours && vc_dict_find(names, vc_span_of("predicted")) != VC_NONE;
}

int vc_find_name(uint32_t *found, const struct vc_dict *names, struct vc_span name,
                 const struct vc_run *run, struct vc_err *err)
{
	struct vc_caseless index = {0};

	*found = vc_dict_find(names, name);
	if (*found != VC_NONE || !name.length)
		return 0;
	const int status = vc_caseless_find(found, &index, names, name, err);

	vc_caseless_free(&index);
	if (status == 0 && *found != VC_NONE)
		vc_tell(run, VC_NOTE, "column '%.120s' is taken for '%.*s', ignoring letter case",
		        names->items[*found].text, VC_QUOTE(name));
	return status;
}

/* Step to the next letter, digit or byte past ASCII, and return it in small letters; or 0. */
static int next_letter(struct vc_span *text)
{
	while (text->length) {
		const char byte = *text->text++;

		text->length--;
		if (vc_is_letter(byte))
			return byte | 0x20;
		if (vc_is_digit(byte) || (unsigned char)byte >= 0x80)
			return (unsigned char)byte;
	}
	return 0;
}

static bool resembles(struct vc_span whole, struct vc_span name, bool begun)
{
	size_t same = 0;

	for (int letter; (letter = next_letter(&name)); same++)
		if (letter != next_letter(&whole))
			return false;
	return same && ((begun && same >= 3) || !next_letter(&whole));
}

const char *vc_near_name(const struct vc_dict *names, const char *name, bool begun)
{
	for (int loose = 0; loose <= begun; loose++)
		for (size_t j = 0; j < names->count; j++)
			if (resembles(names->items[j], vc_span_of(name), loose))
				return names->items[j].text;
	return NULL;
}
