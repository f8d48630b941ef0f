#include "data/row_roles.h"
#include <string.h>

static const char *const openings[VC_ROW_ROLES] = {
        "held(by=", "group(by=", "weight(by=", "time(by=", "doubt(by="};

enum vc_row_role vc_role_of_name(struct vc_span *inner, struct vc_span name)
{
	if (!name.length || name.text[name.length - 1] != ')')
		return vc_is_hold_name(*inner = name) ? VC_HELD : VC_ROW_ROLES;
	for (enum vc_row_role role = VC_HELD; role < VC_ROW_ROLES; role++) {
		const size_t length = strlen(openings[role]);

		if (name.length > length && !memcmp(name.text, openings[role], length)) {
			*inner = (struct vc_span){name.text + length, name.length - length - 1};
			return role;
		}
	}
	*inner = name;
	return VC_ROW_ROLES;
}

void vc_write_role_name(struct vc_buf *out, enum vc_row_role role, struct vc_span inner)
{
	vc_buf_text(out, openings[role]);
	vc_buf_add(out, inner.text, inner.length);
	vc_buf_char(out, ')');
}

uint32_t vc_find_renamed(const struct vc_dict *names, struct vc_span name)
{
	for (uint32_t j = 0; j < names->count; j++) {
		struct vc_span inner;
		const enum vc_row_role role = vc_role_of_name(&inner, names->items[j]);

		if (role > VC_HELD && role < VC_DOUBT && !vc_span_compare(inner, name))
			return j;
	}
	return VC_NONE;
}
