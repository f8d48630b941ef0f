#include "parse/names.h"
#include "parse/caseless.h"
#include "parse/spelling.h"
#include <string.h>

bool vc_is_sparse_name(struct vc_span name)
{
	return name.length >= 2 && !memcmp(name.text + name.length - 2, "[]", 2);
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
