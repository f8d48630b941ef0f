#include "csv/footer.h"
#include "csv/lines.h"
#include <string.h>

enum { MOST_LINES = 20 }; /* of a footer, besides empty ones */

/* A line that is only likely to be no data belongs to the footer if an empty row sets it off. */
enum line_kind { DATA, LIKELY_NOTE, LIKELY_TOTALS, NO_DATA };

struct line_shape {
	size_t count, filled, numbers;
	struct vc_span opening; /* the first cell that is filled */
	bool displaced;         /* it is a word in a column of numbers or dates, or in no column */
	bool gaps;              /* the last field is empty, or one of text is */
};

struct footer {
	const char *start;    /* of the lines that are no data */
	const char *doubtful; /* of those that could be, with one empty row above them */
	bool totals_kept;
};

static bool holds_text(const struct vc_layout *layout, size_t field)
{
	return field < layout->fields && layout->holds_text[field];
}

static void add_cell(struct line_shape *shape, struct vc_span cell, const struct vc_layout *layout)
{
	const struct vc_names no_markers = {0};
	struct vc_tally ignored = {0};
	const enum vc_kind kind = vc_tally_add(&ignored, cell, 1, &no_markers);
	const size_t field = shape->count++;

	shape->numbers += kind == VC_IS_NUMBER;
	if (!cell.length) {
		shape->gaps |= holds_text(layout, field) || field + 1 == layout->fields;
	} else if (!shape->filled++ && kind == VC_IS_WORD) {
		shape->opening = cell;
		shape->displaced = !holds_text(layout, field);
	}
}

static enum line_kind judge_shape(const struct line_shape *shape, const struct vc_layout *layout)
{
	const struct vc_span opening = shape->opening;

	if (!opening.length)
		return DATA;
	if (vc_is_totals_word(opening) && shape->numbers && shape->numbers + 1 == shape->filled) {
		if (shape->displaced)
			return NO_DATA;
		return layout->totals_recur ? DATA : shape->gaps ? NO_DATA : LIKELY_TOTALS;
	}
	const bool caption = opening.text[opening.length - 1] == ':';

	if (layout->fields < 3 || shape->filled > 1U + caption ||
	    !(caption || memchr(opening.text, ' ', opening.length)))
		return DATA;
	/* A short line may be a row that was cut off. */
	return shape->displaced && shape->count >= layout->fields ? NO_DATA : LIKELY_NOTE;
}

/* An odd number of quotes shows the last line of a row that has several. */
static bool is_whole_row(struct vc_span line)
{
	bool even = true;

	for (size_t i = 0; i < line.length; i++)
		even ^= line.text[i] == '"';
	return even;
}

/* A line with a fault counts as data, so that the fault is reported in its place. */
static int judge_line(enum line_kind *verdict, struct vc_span line, const struct vc_layout *layout,
                      struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_cursor cursor = {.at = line.text,
	                           .end = line.text + line.length,
	                           .separator = layout->separator,
	                           .file = "",
	                           .arena = &arena};
	struct line_shape shape = {0};
	struct vc_err fault;
	bool sound = !vc_is_remark(line);

	while (sound && !cursor.row_ended) {
		struct vc_span cell;

		sound = vc_split_cell(&cell, &cursor, &fault) == 0;
		if (sound)
			add_cell(&shape, cell, layout);
		sound &= !shape.filled || shape.opening.length;
	}
	*verdict = sound && is_whole_row(line) ? judge_shape(&shape, layout) : DATA;
	const bool failed = arena.failed;

	vc_arena_free(&arena);
	return failed ? vc_fail_memory(err) : 0;
}

static struct vc_span line_before(const char *end, const char *first)
{
	const char *start = end - 1;

	while (start > first && start[-1] != '\n')
		start--;
	return (struct vc_span){start, (size_t)(end - start)};
}

static int find_footer(struct footer *footer, struct vc_span rows, const struct vc_layout *layout,
                       struct vc_err *err)
{
	const char *const end = rows.text + rows.length;
	const char *top = end; /* the highest line that is not plainly data */
	size_t lines = 0;

	*footer = (struct footer){.start = end, .doubtful = end};
	if (layout->separator == ' ' || layout->fields < 2)
		return 0;
	for (const char *at = end; at > rows.text;) {
		const struct vc_span line = line_before(at, rows.text);
		const bool adjoins = at == top;
		enum line_kind verdict;

		at = line.text;
		if (vc_is_empty_row(at, end, layout->separator) || vc_is_trimming(at, end)) {
			footer->doubtful = adjoins ? at : footer->doubtful;
			footer->start = top;
			footer->totals_kept = false;
			continue;
		}
		if (judge_line(&verdict, line, layout, err) < 0)
			return -1;
		if (verdict == DATA || ++lines > MOST_LINES)
			break;
		footer->doubtful = top = at;
		footer->start = verdict == NO_DATA ? at : footer->start;
		footer->totals_kept =
		        verdict == LIKELY_TOTALS || (footer->totals_kept && verdict != NO_DATA);
	}
	return 0;
}

int vc_cut_footer(struct vc_span *rows, const struct vc_layout *layout, const char *file,
                  const struct vc_run *run, struct vc_err *err)
{
	const char *const end = rows->text + rows->length;
	struct footer footer;

	if (find_footer(&footer, *rows, layout, err) < 0)
		return -1;
	if (footer.totals_kept)
		vc_tell(run, VC_WARNING,
		        "%s: the last row looks like totals, but is read as data; if it is totals, "
		        "delete it or put an empty line above it",
		        file);
	if (footer.start == end)
		return 0;
	struct vc_span line = {footer.start,
	                       (size_t)(vc_line_after(footer.start, end) - footer.start)};

	while (line.length && (line.text[line.length - 1] == layout->separator ||
	                       strchr("\r\n", line.text[line.length - 1])))
		line.length--;
	vc_tell(run, VC_NOTE, "%s: totals or notes under the table are skipped, from \"%.*s\" on",
	        file, VC_QUOTE(line));
	rows->length = (size_t)(footer.start - rows->text);
	return 0;
}

int vc_hold_footer(struct vc_span *rows, const struct vc_layout *layout, struct vc_err *err)
{
	struct footer footer;

	if (find_footer(&footer, *rows, layout, err) < 0)
		return -1;
	rows->length = (size_t)(footer.doubtful - rows->text);
	return 0;
}
