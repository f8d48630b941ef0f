/* Getting the text of a table, and cutting it into chunks. */
#include "csv/rows/sieve.h"
#include "data/whole/load.h"
#include <string.h>

/* Wide rows come several to a chunk, so that threads seldom write to the same cache line. */
enum { CHUNK_SIZE = 256 << 10, CHUNK_ROWS = 16 };

static int read_rest(struct vc_part *part, struct vc_err *err)
{
	if (vc_input_finish(&part->input, err) < 0)
		return -1;
	part->rows = (struct vc_span){part->input.text + part->layout.body,
	                              part->input.length - part->layout.body};
	return 0;
}

static int read_files(struct vc_load *load, struct vc_err *err)
{
	if (read_rest(load->parts, err) < 0)
		return -1;
	while (load->part_count < vc_source_count(load->source)) {
		const size_t index = load->part_count++;
		struct vc_part *part = &load->parts[index];

		if (vc_layout_open(&part->layout, &part->input, &load->parts->layout, load->source,
		                   index, load->run, err) < 0)
			return -1;
		if (read_rest(part, err) < 0)
			return -1;
	}
	return 0;
}

/* Without quotes every line end is a row's end. With them the text must be followed from its start.
 */
static const char *chunk_end(const struct vc_part *part, const char *start, bool quotes)
{
	const char *end = part->rows.text + part->rows.length;

	for (size_t size = vc_max_size(CHUNK_SIZE, CHUNK_ROWS * part->layout.row_size);
	     size < (size_t)(end - start); size *= 2) {
		const char *cut =
		        quotes ? vc_whole_rows(start, start + size, part->layout.separator)
		               : vc_line_after(start + size, end);

		if (cut > start)
			return cut;
	}
	return end;
}

static int count_lines(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_load *load = context;
	struct vc_chunk *chunk = &load->chunks[index];
	const struct vc_layout *layout = &load->parts[chunk->part].layout;
	size_t count = 0;
	bool clear = true;

	(void)worker, (void)err;
	for (const char *at = chunk->start, *next; at < chunk->end; at = next) {
		next = vc_line_after(at, chunk->end);
		count++;
		clear = clear && !vc_needs_sieving((struct vc_span){at, (size_t)(next - at)},
		                                   chunk->end, layout);
		if (next - at > VC_LINE_MAX && !chunk->long_line)
			chunk->long_line = count;
	}
	chunk->line_count = count;
	chunk->clear = clear;
	chunk->has_quote = memchr(chunk->start, '"', (size_t)(chunk->end - chunk->start)) != NULL;
	return 0;
}

static int cut_chunks(struct vc_load *load, bool quotes, struct vc_err *err)
{
	load->chunk_count = 0;
	for (size_t p = 0; p < load->part_count; p++) {
		const struct vc_part *part = &load->parts[p];
		const char *at = part->rows.text;

		while (at < part->rows.text + part->rows.length) {
			const struct vc_chunk chunk = {
			        .part = p, .start = at, .end = chunk_end(part, at, quotes)};

			if (!VC_RESERVE(load->chunks, load->chunk_capacity, load->chunk_count + 1))
				return vc_fail_memory(err);
			load->chunks[load->chunk_count++] = chunk;
			at = chunk.end;
		}
	}
	return vc_parallel(load->run, load->chunk_count, count_lines, load, err);
}

/* The threads have looked at every line, so the sieve starts at the first chunk that needs it. */
static int sieve_parts(const struct vc_load *load, struct vc_err *err)
{
	for (size_t p = 0, c = 0; p < load->part_count; p++) {
		const struct vc_part *part = &load->parts[p];
		struct vc_clear_text start = {0};

		for (bool clear = true; c < load->chunk_count && load->chunks[c].part == p; c++) {
			const struct vc_chunk *chunk = &load->chunks[c];

			clear &= chunk->clear;
			start.bytes += clear ? (size_t)(chunk->end - chunk->start) : 0;
			start.lines += clear ? chunk->line_count - (chunk->end[-1] != '\n') : 0;
		}
		if (vc_sieve_all(&part->input, &part->layout, start, load->source, load->run, err) <
		    0)
			return -1;
	}
	return 0;
}

/* Gives each chunk its first line, and as many rows as it could hold. */
static int plan_chunks(struct vc_load *load, struct vc_err *err)
{
	bool quotes = false;

	if (cut_chunks(load, false, err) < 0)
		return -1;
	if (sieve_parts(load, err) < 0)
		return -1;
	for (size_t c = 0; c + 1 < load->chunk_count; c++)
		quotes |= load->chunks[c].has_quote;
	if (quotes && cut_chunks(load, true, err) < 0)
		return -1;
	for (size_t c = 0; c < load->chunk_count; c++) {
		struct vc_chunk *chunk = &load->chunks[c];
		const struct vc_part *part = &load->parts[chunk->part];
		const bool follows = c && chunk[-1].part == chunk->part;

		chunk->line =
		        follows ? chunk[-1].line + chunk[-1].line_count : part->layout.body_line;
		if (chunk->long_line)
			return vc_fail_long_line(err, part->input.name,
			                         chunk->line + chunk->long_line - 1);
		chunk->count =
		        vc_min_size(chunk->line_count,
		                    (size_t)(chunk->end - chunk->start) / part->layout.fields + 1);
		load->total += chunk->count;
	}
	if (load->total > VC_ROWS_MAX)
		return vc_fail(err, VC_ELIMIT, "more rows than the limit of %zu", VC_ROWS_MAX);
	return 0;
}

int vc_load_open(struct vc_load *load, struct vc_row_stream *stream, struct vc_err *err)
{
	*load = (struct vc_load){.source = stream->source, .run = stream->run};
	if (!VC_TAKE(&load->arena, load->parts, vc_source_count(load->source)) ||
	    !VC_TAKE(&load->arena, load->workers, vc_workers(load->run)) ||
	    !VC_TAKE(&load->arena, load->slots, stream->first.names.count))
		return vc_fail_memory(err);
	load->width = stream->first.names.count;
	load->parts[load->part_count++] =
	        (struct vc_part){.input = stream->input, .layout = stream->first};
	stream->input = (struct vc_input){0};
	stream->first = (struct vc_layout){0};
	if (read_files(load, err) < 0)
		return -1;
	if (load->source->owns_process && load->parts->rows.length > CHUNK_SIZE)
		vc_prepare_heap();
	return plan_chunks(load, err);
}
