/* Fields of a table that the user names. */
#include "candidates/fields.h"
#include "describe/show.h"
#include <math.h>

int vc_check_field(const struct vc_candidates *candidates, const char *name, struct vc_err *err)
{
	if (vc_field_find(vc_span_of(name)) || vc_candidates_has(candidates, name))
		return 0;
	return vc_fail(
	        err, VC_EDATA,
	        "%s: there is no field '%.80s'; name a column, or a key of params or evidence",
	        candidates->rows[0].file, name);
}

/* Whether a cell can hold the text, and a reader would give it back. */
static bool fits_a_cell(struct vc_span text)
{
	for (size_t i = 0; i < text.length; i++)
		if ((unsigned char)text.text[i] < ' ' || text.text[i] == 0x7f)
			return false;
	return text.length && text.text[0] != ' ' && text.text[text.length - 1] != ' ';
}

/* The value of a key has a cell to itself here, so it needs no percent-encoding. */
static int copy_field(struct vc_candidates *out, size_t column,
                      const struct vc_candidates *candidates, size_t row, struct vc_err *err)
{
	const struct vc_span name = out->columns.items[column];
	struct vc_buf plain = {0};
	struct vc_span cell;

	if (!vc_candidates_field(&cell, candidates, row, name.text))
		return 0;
	if (vc_dict_find(&candidates->columns, name) == VC_NONE &&
	    vc_percent_decode(&plain, cell) && fits_a_cell(vc_span_of(vc_buf_string(&plain))))
		cell = vc_span_of(plain.text);
	const int result =
	        plain.failed ? vc_fail_memory(err) : vc_candidates_set(out, row, column, cell, err);

	vc_buf_free(&plain);
	return result;
}

int vc_show_fields(struct vc_candidates *out, const struct vc_candidates *candidates,
                   struct vc_names fields, struct vc_err *err)
{
	for (size_t j = 0, column; j < fields.count; j++) {
		if (vc_check_field(candidates, fields.items[j], err) < 0)
			return -1;
		if (vc_candidates_column(out, &column, fields.items[j], err) < 0)
			return -1;
		if (column != j)
			return vc_fail(err, VC_EUSAGE, "--fields names '%.80s' twice",
			               fields.items[j]);
	}
	for (size_t row = 0; row < candidates->n; row++) {
		if (vc_candidates_add_row(out, err) < 0)
			return -1;
		for (size_t j = 0; j < fields.count; j++)
			if (copy_field(out, j, candidates, row, err) < 0)
				return -1;
	}
	return 0;
}
