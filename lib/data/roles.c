#include "data/roles.h"
#include "base/number.h"
#include "parse/spelling.h"
#include <string.h>

struct chooser {
	unsigned char *roles;
	const struct vc_layout *layout;
	const char *file;
	const struct vc_run *run;
};

/* A position from 1, or two joined by `..`. */
static bool parse_positions(size_t *first, size_t *last, const char *item)
{
	const char *dots = strstr(item, "..");
	const struct vc_span head = {item, dots ? (size_t)(dots - item) : strlen(item)};

	return vc_parse_size(first, head) &&
	       vc_parse_size(last, dots ? vc_span_of(dots + 2) : head);
}

/* A name that holds a comma can be given percent-encoded. */
static int find_encoded(uint32_t *found, const struct vc_dict *names, const char *item,
                        struct vc_err *err)
{
	struct vc_buf name = {0};

	if (strchr(item, '%') && vc_percent_decode(&name, vc_span_of(item)))
		*found = vc_dict_find(names, vc_span_of(vc_buf_string(&name)));
	const int status = vc_buf_check(&name, err);

	vc_buf_free(&name);
	return status;
}

static int fail_unknown(const struct chooser *chooser, const char *option, const char *item,
                        struct vc_err *err)
{
	const struct vc_dict *names = &chooser->layout->names;
	const char *near = vc_near_name(names, item, true);

	if (near)
		return vc_fail(err, VC_EDATA, "%s: %s: no column '%.120s'; is it '%.120s'?",
		               chooser->file, option, item, near);
	return vc_fail(err, VC_EDATA,
	               "%s: %s: no column '%.120s'; the %zu columns run from '%.80s' to '%.80s'",
	               chooser->file, option, item, names->count,
	               names->items[chooser->layout->indexed].text,
	               names->items[names->count - 1].text);
}

/* The columns first..last, from 0, that one item of an option means. A name beats a position. */
static int resolve(size_t *first, size_t *last, const struct chooser *chooser, const char *option,
                   const char *item, struct vc_err *err)
{
	const struct vc_dict *names = &chooser->layout->names;
	uint32_t found;

	if (vc_find_name(&found, names, vc_span_trim(vc_span_of(item)), chooser->run, err) < 0)
		return -1;
	if (found == VC_NONE && find_encoded(&found, names, item, err) < 0)
		return -1;
	if (found != VC_NONE) {
		*first = *last = found;
		return 0;
	}
	if (!parse_positions(first, last, item))
		return fail_unknown(chooser, option, item, err);
	if (!*first || *first > *last || *last > names->count)
		return vc_fail(err, VC_EDATA,
		               "%s: %s: no column %.120s; they are numbered from 1 to %zu",
		               chooser->file, option, item, names->count);
	--*first;
	--*last;
	return 0;
}

static int mark(const struct chooser *chooser, const char *option, const struct vc_names *list,
                unsigned char role, struct vc_err *err)
{
	for (size_t i = 0; i < list->count; i++) {
		size_t first, last;

		if (resolve(&first, &last, chooser, option, list->items[i], err) < 0)
			return -1;
		while (first <= last)
			chooser->roles[first++] |= role;
	}
	return 0;
}

int vc_find_roles(unsigned char *roles, size_t *label, const struct vc_layout *layout,
                  const struct vc_source *source, const char *file, const struct vc_run *run,
                  struct vc_err *err)
{
	const struct chooser chooser = {roles, layout, file, run};
	size_t last = *label = layout->names.count - 1;

	if (source->label && resolve(label, &last, &chooser, "-y", source->label, err) < 0)
		return -1;
	if (mark(&chooser, "-x", &source->inputs, VC_ROLE_NAMED, err) < 0)
		return -1;
	if (mark(&chooser, "--ignore", &source->ignore, VC_ROLE_IGNORED, err) < 0)
		return -1;
	if (mark(&chooser, "--text", &source->text, VC_ROLE_TEXT, err) < 0)
		return -1;
	if (last != *label)
		return vc_fail(err, VC_EUSAGE, "-y: the label is one column, not a range");
	if (roles[*label] & (VC_ROLE_NAMED | VC_ROLE_IGNORED))
		return vc_fail(err, VC_EUSAGE,
		               "%s: column '%.120s' is the label; name another with -y",
		               roles[*label] & VC_ROLE_NAMED ? "-x" : "--ignore",
		               layout->names.items[*label].text);
	if (layout->indexed && (!*label || roles[0] & VC_ROLE_NAMED))
		return vc_fail(err, VC_EDATA,
		               "%s: column 1 is a row index; to use it, name it in the header",
		               file);
	for (size_t j = layout->indexed; j < layout->names.count; j++)
		if (j != *label && !(roles[j] & VC_ROLE_IGNORED) &&
		    (!source->inputs.count || roles[j] & VC_ROLE_NAMED))
			roles[j] |= VC_ROLE_INPUT;
	return 0;
}
