/* Walking the rows of a file whose layout is known. */
#include "csv/layout.h"
#include "csv/lines.h"
#include <string.h>

static bool is_line(const char *at, const char *end, struct vc_span line)
{
	if (end - at > 3 && *at == '\xef' && at[1] == '\xbb' && at[2] == '\xbf')
		at += 3;
	if (!line.length || (size_t)(end - at) < line.length || *at != *line.text ||
	    memcmp(at, line.text, line.length) != 0)
		return false;
	at += line.length;
	return !vc_without_line_end((struct vc_span){at, (size_t)(vc_line_after(at, end) - at)})
	                .length;
}

/* A line that begins with # is data if it could be: think of #N/A, or of a colour. */
static bool is_comment(struct vc_span line, const struct vc_layout *layout)
{
	size_t fields = 1;

	for (size_t i = 0; i < line.length; i++)
		fields += line.text[i] == layout->separator;
	return vc_is_remark(line) && (fields < layout->fields || layout->separator == ' ');
}

int vc_seek_row(struct vc_cursor *cursor, const struct vc_layout *layout, struct vc_err *err)
{
	const struct vc_span fence = {"```", layout->fields > 1 ? 3 : 0}; /* of Markdown */

	for (; cursor->at < cursor->end; cursor->line++) {
		const char *at = cursor->at, *end = cursor->end;
		bool skip = vc_is_empty_row(at, end, layout->separator) ||
		            is_line(at, end, fence) || is_line(at, end, layout->header) ||
		            (layout->fields > 1 && vc_is_trimming(at, end));

		if (!skip && *at == '#') {
			const struct vc_span line = {at, (size_t)(vc_line_after(at, end) - at)};

			if (vc_check_error_line(line, cursor->file, cursor->line, err) < 0)
				return -1;
			skip = is_comment(line, layout);
		}
		if (!skip)
			break;
		cursor->at = vc_line_after(at, end);
	}
	return 0;
}

static int fail_width(const struct vc_cursor *cursor, const struct vc_layout *layout, size_t count,
                      size_t line, struct vc_err *err)
{
	return vc_fail(err, VC_EDATA, "%s:%zu: %zu field%s where the %s has %zu; %s", cursor->file,
	               line, count, count == 1 ? "" : "s", layout->named ? "header" : "first row",
	               layout->fields,
	               count < layout->fields
	                       ? "complete the row, or set --delimiter"
	                       : "quote a cell that holds the separator, or set --delimiter");
}

static int finish_row(struct vc_cursor *cursor, const struct vc_layout *layout, size_t line,
                      struct vc_err *err)
{
	size_t count = layout->fields;
	bool filled = false;

	for (; !cursor->row_ended; count++) {
		struct vc_span extra;

		if (vc_split_cell(&extra, cursor, err) < 0)
			return -1;
		filled |= extra.length > 0;
	}
	return filled ? fail_width(cursor, layout, count, line, err) : 0;
}

/* Two stray quotes in one column of tab-separated text would make one cell of the rows between
 * them, and leave the count of fields right. */
static bool swallows_rows(const char *at, const struct vc_cursor *cursor,
                          const struct vc_layout *layout)
{
	size_t tabs = 0, feeds = 0;

	for (; at + 1 < cursor->at; at++) {
		tabs += *at == '\t';
		feeds += *at == '\n';
	}
	return tabs && tabs == feeds * (layout->fields - 1);
}

int vc_take_field(struct vc_span *cell, struct vc_cursor *cursor, const struct vc_layout *layout,
                  size_t field, size_t line, struct vc_err *err)
{
	const char *start = cursor->at;

	if (vc_split_cell(cell, cursor, err) < 0)
		return -1;
	if (cursor->quoted && cursor->separator == '\t' && swallows_rows(start, cursor, layout))
		return vc_fail(err, VC_EDATA,
		               "%s:%zu: a quoted cell seems to take in whole rows; remove the "
		               "quote, or write "
		               "the cell's tabs as \\t",
		               cursor->file, line);
	if (cell->length && layout->column_of[field] == VC_BLANK_FIELD)
		return vc_fail(
		        err, VC_EDATA,
		        "%s:%zu: field %zu holds \"%.*s\" but has no name; name it in the header",
		        cursor->file, line, field + 1, VC_QUOTE(*cell));
	if (field + 1 < layout->fields)
		return cursor->row_ended ? fail_width(cursor, layout, field + 1, line, err) : 0;
	return cursor->row_ended ? 0 : finish_row(cursor, layout, line, err);
}
