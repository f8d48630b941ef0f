#include "data/roles.h"
#include "base/number.h"
#include "parse/spelling.h"
#include <stdio.h>
#include <string.h>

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

/* Options are named only where they are misused: the C API has none. */
struct column_option {
	const char *name, *purpose;
};

static const struct column_option label_option = {"-y", "for the label"},
                                  input_option = {"-x", "among the inputs"},
                                  ignore_option = {"--ignore", "among those to ignore"},
                                  text_option = {"--text", "among those to read as text"};

static int fail_unknown(const struct vc_chooser *chooser, const struct column_option *option,
                        const char *item, struct vc_err *err)
{
	const struct vc_dict *names = &chooser->layout->names;
	const char *near = vc_near_name(names, item, true);

	if (near)
		return vc_fail(err, VC_EDATA,
		               "%s: %s, there is no column '%.120s'; is it '%.120s'?",
		               chooser->file, option->purpose, item, near);
	return vc_fail(err, VC_EDATA,
	               "%s: %s, there is no column '%.120s'; the %zu columns run from '%.80s' to "
	               "'%.80s'; check %s",
	               chooser->file, option->purpose, item, names->count,
	               names->items[chooser->layout->indexed].text,
	               names->items[names->count - 1].text, option->name);
}

/* The columns first..last, from 0, that one item of an option means. A name beats a position. */
static int resolve(size_t *first, size_t *last, const struct vc_chooser *chooser,
                   const struct column_option *option, const char *item, struct vc_err *err)
{
	const struct vc_dict *names = &chooser->layout->names;
	uint32_t found;

	if (vc_find_name(&found, names, vc_span_trim(vc_span_of(item)), chooser->run, err) < 0)
		return -1;
	if (found == VC_NONE && find_encoded(&found, names, item, err) < 0)
		return -1;
	if (found == VC_NONE)
		found = vc_find_renamed(names, vc_span_of(item));
	if (found != VC_NONE) {
		*first = *last = found;
		return 0;
	}
	if (!parse_positions(first, last, item))
		return fail_unknown(chooser, option, item, err);
	if (!*first || *first > *last || *last > names->count)
		return vc_fail(err, VC_EDATA,
		               "%s: %s, there is no column %.120s; they are numbered from 1 to %zu",
		               chooser->file, option->purpose, item, names->count);
	--*first;
	--*last;
	return 0;
}

static int resolve_one(size_t *column, const struct vc_chooser *chooser,
                       const struct column_option *option, const char *item, struct vc_err *err)
{
	size_t last;

	if (resolve(column, &last, chooser, option, item, err) < 0)
		return -1;
	return last == *column
	               ? 0
	               : vc_fail(err, VC_EUSAGE, "%s: give one column, not a range", option->name);
}

static int give_role(struct vc_row_roles *rows, enum vc_row_role role, size_t column,
                     const struct vc_chooser *chooser, struct vc_err *err)
{
	const struct vc_span *names = chooser->layout->names.items;
	struct vc_buf name = {0};
	struct vc_span inner;

	if (rows->column[role] == column)
		return 0;
	if (rows->column[role] != VC_NONE)
		return vc_fail(err, VC_EDATA,
		               "%s: columns '%.120s' and '%.120s' have the same role; keep one",
		               chooser->file, names[rows->column[role]].text, names[column].text);
	for (size_t other = 0; other < VC_ROW_ROLES; other++)
		if (rows->column[other] == column)
			return vc_fail(err, VC_EDATA,
			               "%s: column '%.120s' has another role already",
			               chooser->file, names[column].text);
	rows->column[role] = (uint32_t)column;
	if (vc_role_of_name(&inner, names[column]) == role)
		vc_buf_add(&name, names[column].text, names[column].length);
	else
		vc_write_role_name(&name, role, inner);
	if (!name.failed)
		rows->name[role] = vc_arena_text(chooser->arena, name.text, name.length);
	if (role == VC_DOUBT)
		rows->doubt = vc_arena_text(chooser->arena, inner.text, inner.length);
	vc_buf_free(&name);
	return rows->name[role] && !chooser->arena->failed ? 0 : vc_fail_memory(err);
}

int vc_find_row_roles(struct vc_row_roles *rows, const struct vc_chooser *chooser,
                      struct vc_err *err)
{
	static const struct column_option options[VC_ROW_ROLES] = {
	        [VC_GROUP] = {"--group", "for the groups"},
	        [VC_WEIGHT] = {"--weight", "for the weights"},
	        [VC_TIME] = {"--time", "for the times"}};
	const struct vc_source *source = chooser->source;
	const char *const given[VC_ROW_ROLES] = {
	        [VC_GROUP] = source->group, [VC_WEIGHT] = source->weight, [VC_TIME] = source->time};
	const struct vc_dict *names = &chooser->layout->names;

	*rows = (struct vc_row_roles){0};
	for (size_t role = 0; role < VC_ROW_ROLES; role++)
		rows->column[role] = VC_NONE;
	for (size_t j = 0; j < names->count; j++) {
		struct vc_span inner;
		const enum vc_row_role role = vc_role_of_name(&inner, names->items[j]);

		if (role != VC_ROW_ROLES && give_role(rows, role, j, chooser, err) < 0)
			return -1;
	}
	for (enum vc_row_role role = VC_HELD; role < VC_ROW_ROLES; role++) {
		size_t column;

		if (!given[role])
			continue;
		if (resolve_one(&column, chooser, &options[role], given[role], err) < 0)
			return -1;
		if (give_role(rows, role, column, chooser, err) < 0)
			return -1;
	}
	if (rows->column[VC_HELD] == VC_NONE)
		return 0;
	rows->hold = vc_hold_read(names->items[rows->column[VC_HELD]], names->items + 1,
	                          names->count - 1);
	rows->hold.edited |= rows->column[VC_HELD] != 0;
	return 0;
}

static int fail_row_role(const struct vc_chooser *chooser, const struct column_option *option,
                         size_t column, struct vc_err *err)
{
	return vc_fail(
	        err, VC_EUSAGE,
	        "%s: column '%.120s' says how rows are used, and is never an input or the label",
	        option->name, chooser->layout->names.items[column].text);
}

/* A range passes over the columns that have a row role. */
static int mark(struct vc_roles *roles, const struct vc_chooser *chooser,
                const struct column_option *option, const struct vc_names *list, unsigned char role,
                struct vc_err *err)
{
	for (size_t i = 0; i < list->count; i++) {
		size_t first, last;

		if (resolve(&first, &last, chooser, option, list->items[i], err) < 0)
			return -1;
		if (role == VC_ROLE_NAMED && first == last && roles->of[first] & VC_ROLE_ROW)
			return fail_row_role(chooser, option, first, err);
		while (first <= last)
			roles->of[first++] |= role;
	}
	return 0;
}

static int find_label(struct vc_roles *roles, const struct vc_chooser *chooser, struct vc_err *err)
{
	const struct vc_dict *names = &chooser->layout->names;

	if (chooser->source->label) {
		if (resolve_one(&roles->label, chooser, &label_option, chooser->source->label,
		                err) < 0)
			return -1;
		return roles->of[roles->label] & VC_ROLE_ROW
		               ? fail_row_role(chooser, &label_option, roles->label, err)
		               : 0;
	}
	for (roles->label = names->count; roles->label--;) {
		if (vc_is_model_output(names, roles->label))
			roles->after_output = true;
		else if (!(roles->of[roles->label] & VC_ROLE_ROW))
			return 0;
	}
	return vc_fail(err, VC_EDATA, "%s: no column can be the label; name one with -y",
	               chooser->file);
}

int vc_find_roles(struct vc_roles *roles, const struct vc_chooser *chooser, struct vc_err *err)
{
	const struct vc_layout *layout = chooser->layout;
	const struct vc_source *source = chooser->source;

	if (!VC_TAKE(chooser->arena, roles->of, layout->names.count))
		return vc_fail_memory(err);
	for (size_t role = 0; role < VC_ROW_ROLES; role++)
		if (roles->rows.column[role] != VC_NONE)
			roles->of[roles->rows.column[role]] = VC_ROLE_ROW;
	if (find_label(roles, chooser, err) < 0)
		return -1;
	if (mark(roles, chooser, &input_option, &source->inputs, VC_ROLE_NAMED, err) < 0)
		return -1;
	if (mark(roles, chooser, &ignore_option, &source->ignore, VC_ROLE_IGNORED, err) < 0)
		return -1;
	if (mark(roles, chooser, &text_option, &source->text, VC_ROLE_TEXT, err) < 0)
		return -1;
	if (roles->of[roles->label] & (VC_ROLE_NAMED | VC_ROLE_IGNORED))
		return vc_fail(err, VC_EUSAGE,
		               "%s: column '%.120s' is the label; name another with -y",
		               roles->of[roles->label] & VC_ROLE_NAMED ? "-x" : "--ignore",
		               layout->names.items[roles->label].text);
	if (layout->indexed && (!roles->label || roles->of[0] & VC_ROLE_NAMED))
		return vc_fail(err, VC_EDATA,
		               "%s: column 1 is a row index; to use it, name it in the header",
		               chooser->file);
	for (size_t j = layout->indexed; j < layout->names.count; j++)
		if (j != roles->label && !(roles->of[j] & (VC_ROLE_IGNORED | VC_ROLE_ROW)) &&
		    (!source->inputs.count || roles->of[j] & VC_ROLE_NAMED))
			roles->of[j] |= VC_ROLE_INPUT;
	return 0;
}

struct vc_tags vc_place_tags(const struct vc_dict *names, size_t label)
{
	struct vc_tags tags = {0};

	for (size_t j = 0; j < names->count; j++) {
		struct vc_span inner;
		const enum vc_row_role role = vc_role_of_name(&inner, names->items[j]);
		char wanted[VC_NUMBER_SIZE];

		if (role == VC_HELD || role == VC_DOUBT)
			continue;
		snprintf(wanted, sizeof wanted, "x%zu", ++tags.fields);
		if (!vc_span_is(inner, wanted))
			return (struct vc_tags){0};
		if (j == label)
			tags.label = tags.fields;
	}
	return tags;
}
