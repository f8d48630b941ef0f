#include "csv/rows/row_stream.h"
#include "csv/lines.h"
#include <stdlib.h>

/* A batch is this many bytes of text, or a few rows if they are very wide. Some more is read
 * and kept back, so that a file's last row reaches the sieve with those above it. */
enum { BATCH_SIZE = 256 << 10, BATCH_ROWS = 8, KEPT_SIZE = 4 << 10 };

static int open_file(struct vc_row_stream *stream, size_t index, struct vc_err *err)
{
	stream->file_index = index;
	stream->layout = index ? &stream->later : &stream->first;
	vc_input_close(&stream->input);
	vc_layout_free(stream->layout);
	if (vc_layout_open(stream->layout, &stream->input, index ? &stream->first : NULL,
	                   stream->source, index, stream->run, err) < 0)
		return -1;
	stream->used = stream->layout->body;
	stream->line = stream->layout->body_line;
	stream->in_order = stream->layout->fields == stream->first.names.count;
	for (size_t field = 0; field < stream->layout->fields; field++)
		stream->in_order &= stream->layout->column_of[field] == field;
	stream->blank_count = 0;
	vc_sieve_free(&stream->sieve);
	stream->sieve = (struct vc_sieve){.layout = stream->layout,
	                                  .file = stream->input.name,
	                                  .run = stream->run,
	                                  .every_row = stream->source->every_row,
	                                  .line = stream->line};
	return 0;
}

int vc_row_stream_open(struct vc_row_stream *stream, const struct vc_source *source,
                       const struct vc_run *run, struct vc_err *err)
{
	*stream = (struct vc_row_stream){.source = source, .run = run};
	if (open_file(stream, 0, err) < 0)
		return -1;
	stream->first_name = stream->input.name;
	stream->source = stream->first.source;
	return 0;
}

/* Read on until the first `used` bytes are whole rows, or the file has ended. */
static int fetch_rows(struct vc_row_stream *stream, struct vc_err *err)
{
	struct vc_input *input = &stream->input;
	const size_t wide = vc_min_size(BATCH_ROWS * stream->layout->row_size, VC_LINE_MAX);
	const size_t batch = vc_max_size(BATCH_SIZE, wide), kept = vc_max_size(KEPT_SIZE, wide);

	vc_input_drop(input, stream->used);
	stream->used = 0;
	if (vc_input_fill(input, vc_min_size(batch + kept, VC_LINE_MAX), err) < 0)
		return -1;
	for (size_t size = batch; !input->ended; size = input->length) {
		const char *end =
		        vc_whole_rows(input->text, input->text + size, stream->layout->separator);

		stream->used = (size_t)(end - input->text);
		if (vc_sieve_rows(&stream->sieve, input->text, &stream->used, false, err) < 0)
			return -1;
		if (stream->used)
			return 0;
		if (vc_input_extend(input, stream->line, err) < 0)
			return -1;
	}
	stream->used = input->length;
	return vc_sieve_rows(&stream->sieve, input->text, &stream->used, true, err);
}

static int add_row(struct vc_row_stream *stream, struct vc_cursor *cursor, struct vc_err *err)
{
	const struct vc_layout *layout = stream->layout;
	const size_t row = stream->batch.n, width = stream->batch.width;

	if (!VC_RESERVE(stream->cells, stream->cell_capacity, (row + 1) * width) ||
	    !VC_RESERVE(stream->lines, stream->line_capacity, row + 1))
		return vc_fail_memory(err);
	struct vc_span *cells = stream->cells + row * width, unused;

	stream->lines[row] = cursor->line;
	stream->batch.n++;
	if (stream->in_order && vc_split_plain_row(cells, width, cursor))
		return 0;
	cells[0] = (struct vc_span){"", 0}; /* this file may lack the first one's row index */
	for (size_t field = 0; field < layout->fields; field++) {
		const size_t column = layout->column_of[field];

		if (vc_take_field(column < width ? &cells[column] : &unused, cursor, layout, field,
		                  stream->lines[row], err) < 0)
			return -1;
	}
	return 0;
}

static void confirm_empty(struct vc_row_stream *stream)
{
	if (!stream->empty_count) {
		stream->empty_file = stream->input.name;
		stream->empty_line = stream->blank_line;
	}
	stream->empty_count += stream->blank_count;
	stream->blank_count = 0;
}

/* Count the empty rows from `at` to the cursor. At the end of a file, only those with separators
 * count, and only at prediction: a spreadsheet's padding looks the same. */
static void count_empty(struct vc_row_stream *stream, const char *at, size_t line,
                        const struct vc_cursor *cursor)
{

	for (; at < cursor->at; at = vc_line_after(at, cursor->end), line++) {
		if (*at == VC_SIEVED || !vc_is_empty_row(at, cursor->end, cursor->separator))
			continue;
		if (!stream->blank_count++)
			stream->blank_line = line;
		if (*at != '\n' && *at != '\r' && stream->source->every_row)
			confirm_empty(stream);
	}
	if (cursor->at < cursor->end)
		confirm_empty(stream);
}

static int split_rows(struct vc_row_stream *stream, struct vc_err *err)
{
	struct vc_cursor cursor = {.at = stream->input.text,
	                           .end = stream->input.text + stream->used,
	                           .separator = stream->layout->separator,
	                           .file = stream->input.name,
	                           .line = stream->line,
	                           .arena = &stream->arena};

	while (cursor.at < cursor.end) {
		const char *start = cursor.at;
		const size_t line = cursor.line;

		if (vc_seek_row(&cursor, stream->layout, err) < 0)
			return -1;
		count_empty(stream, start, line, &cursor);
		if (cursor.at < cursor.end && add_row(stream, &cursor, err) < 0)
			return -1;
	}
	stream->line = cursor.line;
	return 0;
}

static void show_progress(const struct vc_row_stream *stream)
{
	const double share = vc_input_share(&stream->input);

	vc_progress(stream->run, "reading",
	            share < 0 ? -1
	                      : ((double)stream->file_index + share) /
	                                (double)vc_source_count(stream->source));
}

int vc_row_stream_next(struct vc_row_stream *stream, struct vc_err *err)
{
	show_progress(stream);
	vc_arena_free(&stream->arena);
	stream->batch = (struct vc_batch){.width = stream->first.names.count};
	while (!stream->batch.n) {
		if (stream->input.ended && stream->used == stream->input.length) {
			if (stream->file_index + 1 == vc_source_count(stream->source))
				break;
			if (open_file(stream, stream->file_index + 1, err) < 0)
				return -1;
		}
		if (fetch_rows(stream, err) < 0)
			return -1;
		if (split_rows(stream, err) < 0)
			return -1;
	}
	stream->batch.cells = stream->cells;
	stream->batch.lines = stream->lines;
	stream->batch.file = stream->input.name;
	return 0;
}

void vc_row_stream_report(const struct vc_row_stream *stream)
{
	if (stream->empty_count)
		vc_tell(stream->run, VC_NOTE,
		        "%s:%zu: %zu empty row%s skipped; write NA in a row to keep it",
		        stream->empty_file, stream->empty_line, stream->empty_count,
		        stream->empty_count == 1 ? " is" : "s are");
}

void vc_row_stream_close(struct vc_row_stream *stream)
{
	vc_input_close(&stream->input);
	vc_sieve_free(&stream->sieve);
	vc_layout_free(&stream->first);
	vc_layout_free(&stream->later);
	vc_arena_free(&stream->arena);
	free(stream->cells);
	free(stream->lines);
}
