#include "feature/lookup.h"
#include "data/row_roles.h"
#include <string.h>

int vc_lookup_open(struct vc_lookup *lookup, const struct vc_dict *names, struct vc_err *err)
{
	*lookup = (struct vc_lookup){.names = names};
	for (size_t j = 0; j < names->count; j++) {
		struct vc_span inner;

		lookup->has_roles |= vc_role_of_name(&inner, names->items[j]) != VC_ROW_ROLES;
	}
	return VC_TAKE(&lookup->arena, lookup->claims, names->count) ? 0 : vc_fail_memory(err);
}

static struct vc_span text_of(const struct vc_lookup *lookup)
{
	return (struct vc_span){vc_buf_string(&lookup->text), lookup->text.length};
}

static int find_folded(struct vc_lookup *lookup, uint32_t *column, const char *name,
                       struct vc_err *err)
{
	uint32_t found;

	if (vc_caseless_find(&found, &lookup->folded, lookup->names, vc_span_of(name), err) < 0)
		return -1;
	if (found == VC_NONE)
		return 0;
	struct vc_name_claim *claim = &lookup->claims[found];

	if (claim->exact || (claim->spelling && strcmp(claim->spelling, name) != 0))
		return 0;
	if (!claim->spelling &&
	    !(claim->spelling = vc_arena_text(&lookup->arena, name, strlen(name))))
		return vc_fail_memory(err);
	*column = found;
	return 0;
}

int vc_lookup_column(struct vc_lookup *lookup, uint32_t *column, const char *name,
                     struct vc_err *err)
{
	*column = vc_dict_find(lookup->names, vc_span_of(name));
	if (*column == VC_NONE && lookup->has_roles)
		*column = vc_find_renamed(lookup->names, vc_span_of(name));
	if (*column == VC_NONE) {
		/* The reader takes # off a first name, as NumPy's mark, but off no other. */
		vc_buf_clear(&lookup->text);
		vc_buf_printf(&lookup->text, "# %s", name);
		if (vc_buf_check(&lookup->text, err) < 0)
			return -1;
		*column = vc_dict_find(lookup->names, text_of(lookup));
	}
	if (*column == VC_NONE)
		return find_folded(lookup, column, name, err);
	struct vc_name_claim *claim = &lookup->claims[*column];

	claim->exact = true;
	return claim->spelling ? vc_fail(err, VC_EDATA,
	                                 "column '%.80s' is absent, and '%.80s' is another column",
	                                 claim->spelling, name)
	                       : 0;
}

bool vc_split_indexed(struct vc_span *stem, struct vc_span *index, struct vc_span name)
{
	if (name.length < 2 || name.text[name.length - 1] != ']')
		return false;
	size_t start = name.length - 1;

	while (start > 1 && name.text[start - 1] >= '0' && name.text[start - 1] <= '9')
		start--;
	*stem = (struct vc_span){name.text, start};
	*index = (struct vc_span){name.text + start, name.length - 1 - start};
	return name.text[start - 1] == '[';
}

int vc_lookup_stem(struct vc_lookup *lookup, bool *numbered, uint32_t *sparse, struct vc_span stem,
                   struct vc_err *err)
{
	for (size_t j = 0; !lookup->has_stems && j < lookup->names->count; j++) {
		struct vc_span family, index;

		if (vc_split_indexed(&family, &index, lookup->names->items[j]) && index.length &&
		    vc_dict_add(&lookup->stems, family) == VC_NONE)
			return vc_fail_memory(err);
	}
	lookup->has_stems = true;
	*numbered = vc_dict_find(&lookup->stems, stem) != VC_NONE;
	vc_buf_clear(&lookup->text);
	vc_buf_add(&lookup->text, stem.text, stem.length);
	vc_buf_char(&lookup->text, ']');
	*sparse = vc_dict_find(lookup->names, text_of(lookup));
	return vc_buf_check(&lookup->text, err);
}

void vc_lookup_report(const struct vc_lookup *lookup, const struct vc_run *run)
{
	size_t count = 0, first = 0;

	for (size_t j = 0; j < lookup->names->count; j++)
		if (lookup->claims[j].spelling && count++ == 0)
			first = j;
	if (count == 1)
		vc_tell(run, VC_NOTE, "column '%.*s' is taken for '%.80s', ignoring case",
		        VC_QUOTE(lookup->names->items[first]), lookup->claims[first].spelling);
	else if (count > 1)
		vc_tell(run, VC_NOTE,
		        "%zu columns are matched by ignoring case, such as '%.*s' for '%.80s'",
		        count, VC_QUOTE(lookup->names->items[first]),
		        lookup->claims[first].spelling);
}

void vc_lookup_free(struct vc_lookup *lookup)
{
	vc_caseless_free(&lookup->folded);
	vc_dict_free(&lookup->stems);
	vc_buf_free(&lookup->text);
	vc_arena_free(&lookup->arena);
}
