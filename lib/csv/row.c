/* Walking the rows of a file whose layout is known. */
#include "csv/layout.h"
#include "csv/lines.h"
#include "parse/spelling.h"
#include <string.h>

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
	const struct vc_span fence = {"```", 3}; /* of Markdown */

	for (; cursor->at < cursor->end; cursor->line++) {
		const char *end = cursor->end,
		           *at = cursor->at = vc_after_order_mark(cursor->at, end);
		bool skip = vc_is_empty_row(at, end, layout->separator) ||
		            (*at == '`' && layout->fields > 1 && vc_is_line(at, end, fence, 0)) ||
		            vc_repeats_header(layout, at, end) ||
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

/* Two stray quotes in one column make one cell of the rows between them, and leave the count of
 * fields right. `text` is such a cell if it can be cut into rows, and among commas, where real
 * cells are often quoted, if it also holds a value in its place or is no prose. */
static bool holds_rows(struct vc_span text, size_t field, const struct vc_layout *layout)
{
	const char separator = layout->separator, *const end = text.text + text.length;
	const size_t first = field;
	size_t values = 0;
	bool prose = false, misfit = false;

	for (const char *at = text.text;; at++) {
		const char *const start = at;

		while (at < end && *at != separator && *at != '\n')
			at++;
		const enum vc_kind kind =
		        layout->holds_text[field]
		                ? VC_IS_BLANK
		                : vc_cell_kind(vc_span_trim(vc_without_line_end(
		                          (struct vc_span){start, (size_t)(at - start)})));

		misfit |= kind == VC_IS_WORD;
		values += kind == VC_IS_NUMBER || kind == VC_IS_DATE;
		prose |= at > start && *start == ' ';
		if (at == end)
			break;
		if ((*at == '\n') != (field + 1 == layout->fields))
			return false;
		field = (field + 1) % layout->fields;
	}
	return field == first && (separator == '\t' || (!misfit && (values || !prose)));
}

/* The cell from `start` to the cursor is quoted and has several lines. A quoted neighbour shows
 * that its writer knew of quotes. */
static bool swallows_rows(const char *start, const struct vc_cursor *cursor, size_t field,
                          const struct vc_layout *layout)
{
	const char *end = cursor->at - 1;

	if (layout->fields == 1 ||
	    (!cursor->row_ended && cursor->at < cursor->end && *cursor->at == '"'))
		return false;
	while (*start++ != '"')
		continue;
	while (*end != '"')
		end--;
	return holds_rows((struct vc_span){start, (size_t)(end - start)}, field, layout);
}

int vc_take_field(struct vc_span *cell, struct vc_cursor *cursor, const struct vc_layout *layout,
                  size_t field, size_t line, struct vc_err *err)
{
	const char *start = cursor->at;
	const size_t start_line = cursor->line;
	const bool follows_quoted = field && cursor->quoted;

	if (vc_split_cell(cell, cursor, err) < 0)
		return -1;
	if (cursor->quoted && !follows_quoted && cursor->line > start_line + cursor->row_ended &&
	    swallows_rows(start, cursor, field, layout))
		return vc_fail(err, VC_EDATA,
		               "%s:%zu: a quoted cell seems to take in whole rows; remove the "
		               "stray quotes, or if it is one cell, quote all cells of its row",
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
