/* Writing a table: as it is for a pipe, or aligned for a terminal. */
#include "candidates/candidates.h"
#include "csv/writer.h"
#include <stdlib.h>

/* Terminal columns that a cell may take; `evidence` and `model` get few, so that a row fits. */
enum { CELL_WIDTH = 48, LONG_CELL_WIDTH = 20, BLOCK_BYTES = 1 << 16 };

struct aligned_table {
	size_t *widths;
	struct vc_buf cell;
};

/* Line 0 is the header. */
static const struct vc_span *line_cells(const struct vc_candidates *candidates, size_t line)
{
	return line == 0 ? candidates->columns.items : candidates->rows[line - 1].cells;
}

static struct vc_span buf_span(const struct vc_buf *buf)
{
	return (struct vc_span){vc_buf_string(buf), buf->length};
}

/* Put the cell into `out` as a terminal shows it, and return its width. */
static size_t show_cell(struct vc_buf *out, struct vc_span cell, struct vc_span column)
{
	const bool bulky = vc_span_is(column, "evidence") || vc_span_is(column, "model");
	const size_t limit = bulky ? LONG_CELL_WIDTH : CELL_WIDTH;
	const size_t read = vc_min_size(cell.length, 8 * limit);

	vc_buf_clear(out);
	vc_escape_terminal(out, (struct vc_span){cell.text, read});
	if (out->failed || (read == cell.length && vc_text_width(buf_span(out)) <= limit))
		return vc_text_width(buf_span(out));
	out->length = vc_min_size(out->length, 4 * limit);
	while (((unsigned char)out->text[out->length] & 0xc0) == 0x80 ||
	       vc_text_width(buf_span(out)) > limit - 3)
		out->length--;
	vc_buf_text(out, "...");
	return vc_text_width(buf_span(out));
}

static void measure(struct aligned_table *layout, const struct vc_candidates *candidates)
{
	for (size_t line = 0; line <= candidates->n; line++) {
		for (size_t j = 0; j < candidates->columns.count; j++) {
			const size_t width =
			        show_cell(&layout->cell, line_cells(candidates, line)[j],
			                  candidates->columns.items[j]);

			layout->widths[j] = vc_max_size(layout->widths[j], width);
		}
	}
}

static void add_line(struct vc_buf *out, const struct vc_candidates *candidates, size_t line,
                     struct aligned_table *layout)
{
	const struct vc_span *cells = line_cells(candidates, line);

	for (size_t j = 0; j < candidates->columns.count; j++) {
		const bool last = j + 1 == candidates->columns.count;

		if (!layout->widths) {
			vc_buf_add(out, cells[j].text, cells[j].length);
			vc_buf_char(out, last ? '\n' : '\t');
			continue;
		}
		size_t width = show_cell(&layout->cell, cells[j], candidates->columns.items[j]);

		vc_buf_text(out, vc_buf_string(&layout->cell));
		while (!last && width++ < layout->widths[j] + 2)
			vc_buf_char(out, ' ');
		if (last)
			vc_buf_char(out, '\n');
	}
}

int vc_candidates_write(FILE *stream, const struct vc_candidates *candidates, bool terminal,
                        struct vc_err *err)
{
	struct aligned_table layout = {0};
	struct vc_buf out = {0};
	int result = 0;

	if (terminal) {
		if (!VC_NEW(layout.widths, candidates->columns.count))
			return vc_fail_memory(err);
		measure(&layout, candidates);
	}
	for (size_t line = 0; result == 0 && line <= candidates->n; line++) {
		add_line(&out, candidates, line, &layout);
		result = vc_buf_check(&layout.cell, err);
		if (result == 0 && (line == candidates->n || out.length >= BLOCK_BYTES))
			result = vc_write_flush(stream, &out, err);
	}
	vc_buf_free(&out);
	vc_buf_free(&layout.cell);
	free(layout.widths);
	return result;
}
