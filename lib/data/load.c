#include "data/load.h"
#include "csv/footer.h"
#include "parse/format_tags.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Wide rows come several to a chunk, so that threads seldom write to the same cache line. */
enum { CHUNK_SIZE = 256 << 10, CHUNK_ROWS = 16 };

struct vc_chunk {
	size_t part;
	const char *start, *end;
	size_t line, line_count;
	size_t long_line; /* the first, from 1, that is over the limit; or 0 */
	bool has_quote;
	size_t first, room, n; /* its rows */
	size_t worker;
};

int vc_load_open(struct vc_load *load, const struct vc_source *source, const struct vc_run *run,
                 struct vc_err *err)
{
	*load = (struct vc_load){.source = source, .run = run};
	if (!VC_TAKE(&load->arena, load->parts, vc_source_count(source)) ||
	    !VC_TAKE(&load->arena, load->scratch, vc_workers(run)))
		return vc_fail_memory(err);
	load->part_count = 1;
	if (vc_layout_open(&load->parts->layout, &load->parts->input, NULL, source, 0, run, err) <
	    0)
		return -1;
	if (!VC_TAKE(&load->arena, load->slots, load->parts->layout.names.count))
		return vc_fail_memory(err);
	load->width = load->parts->layout.names.count;
	return 0;
}

static int read_rest(const struct vc_load *load, struct vc_part *part, struct vc_err *err)
{
	if (vc_input_finish(&part->input, err) < 0)
		return -1;
	part->rows = (struct vc_span){part->input.text + part->layout.body,
	                              part->input.length - part->layout.body};
	return vc_cut_footer(&part->rows, &part->layout, part->input.name, load->run, err);
}

static int read_files(struct vc_load *load, struct vc_err *err)
{
	if (read_rest(load, load->parts, err) < 0)
		return -1;
	while (load->part_count < vc_source_count(load->source)) {
		const size_t index = load->part_count++;
		struct vc_part *part = &load->parts[index];

		if (vc_layout_open(&part->layout, &part->input, &load->parts->layout, load->source,
		                   index, load->run, err) < 0)
			return -1;
		if (read_rest(load, part, err) < 0)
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
	struct vc_chunk *chunk = &((struct vc_load *)context)->chunks[index];
	size_t count = 0;

	(void)worker, (void)err;
	for (const char *at = chunk->start, *next; at < chunk->end; at = next) {
		next = vc_line_after(at, chunk->end);
		count++;
		if (next - at > VC_LINE_MAX && !chunk->long_line)
			chunk->long_line = count;
	}
	chunk->line_count = count;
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

/* Gives each chunk its first line, and room for as many rows as it could hold; load->n is the sum.
 */
static int plan_chunks(struct vc_load *load, struct vc_err *err)
{
	bool quotes = false;

	if (cut_chunks(load, false, err) < 0)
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
		chunk->first = load->n;
		chunk->room =
		        vc_min_size(chunk->line_count,
		                    (size_t)(chunk->end - chunk->start) / part->layout.fields + 1);
		load->n += chunk->room;
	}
	if (load->n > VC_ROWS_MAX)
		return vc_fail(err, VC_ELIMIT, "more rows than the limit of %zu", VC_ROWS_MAX);
	return 0;
}

static int hold_levels(struct vc_load *load, struct vc_slot *slot, struct vc_arena *arena,
                       struct vc_err *err)
{
	slot->holding = VC_HOLD_LEVELS;
	slot->wanted = true;
	if (!VC_TAKE(arena, slot->levels.codes, load->n) ||
	    !VC_TAKE(&load->arena, slot->seen, vc_workers(load->run)))
		return vc_fail_memory(err);
	return 0;
}

static int make_room(struct vc_load *load, struct vc_arena *arena, struct vc_err *err)
{
	/* An odd number of cache lines, so that the columns of one row do not compete for a set. */
	const size_t stride = (load->n + 7) / 8 * 8 | 8;
	size_t columns = 0;
	double *values;

	for (size_t j = 0; j < load->width; j++)
		columns += load->slots[j].holding == VC_HOLD_VALUES;
	values = vc_arena_take(arena, columns, stride * sizeof *values);
	if (!values || !VC_TAKE(arena, load->lines, load->n))
		return vc_fail_memory(err);
	for (size_t j = 0; j < load->width; j++) {
		struct vc_slot *slot = &load->slots[j];

		slot->wanted = slot->holding != VC_HOLD_NOTHING;
		if (slot->holding == VC_HOLD_VALUES) {
			slot->values = values;
			values += stride;
		}
		if (slot->holding == VC_HOLD_LEVELS && hold_levels(load, slot, arena, err) < 0)
			return -1;
		if ((slot->keep || slot->holding == VC_HOLD_SPANS) &&
		    !VC_TAKE(&load->arena, slot->spans, load->n))
			return vc_fail_memory(err);
	}
	return 0;
}

/* A flag is written once, so that its cache line can stay shared. */
static void raise_flag(atomic_bool *flag)
{
	if (!atomic_load_explicit(flag, memory_order_relaxed))
		atomic_store_explicit(flag, true, memory_order_relaxed);
}

static int store(const struct vc_load *load, const struct vc_chunk *chunk, size_t column,
                 size_t row, struct vc_span cell, struct vc_err *err)
{
	struct vc_slot *slot = &load->slots[column];

	if (slot->spans)
		slot->spans[row] = cell;
	if (slot->holding == VC_HOLD_SPANS)
		return 0;
	if (slot->holding == VC_HOLD_LEVELS) {
		slot->levels.codes[row] = vc_dict_add(&slot->seen[chunk->worker], cell);
		return slot->levels.codes[row] == VC_NONE ? vc_fail_memory(err) : 0;
	}

	struct vc_column_format format = load->parts[chunk->part].layout.forms[column];

	format.type = slot->type;
	if (!vc_column_format_read(&slot->values[row], &format, cell, &load->source->na))
		raise_flag(&slot->misfit);
	else if (isnan(slot->values[row]))
		raise_flag(&slot->has_missing);
	else if (format.decimal == VC_DECIMAL_COMMA && vc_is_dotted(&format, cell))
		raise_flag(&slot->dotted);
	return 0;
}

static int read_row(const struct vc_load *load, const struct vc_chunk *chunk,
                    struct vc_cursor *cursor, size_t row, struct vc_err *err)
{
	const struct vc_part *part = &load->parts[chunk->part];
	const size_t line = load->lines[row] = cursor->line;

	for (size_t field = 0; field < part->layout.fields; field++) {
		struct vc_span cell;

		if (part->plain[field].values)
			field = vc_take_plain(cursor, part->plain, field, part->layout.fields - 1,
			                      row);
		if (field == part->layout.fields)
			break;
		const size_t column = part->layout.column_of[field];

		if (vc_take_field(&cell, cursor, &part->layout, field, line, err) < 0)
			return -1;
		if (column < load->width && load->slots[column].wanted &&
		    store(load, chunk, column, row, cell, err) < 0)
			return -1;
	}
	return 0;
}

static int read_chunk(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_load *load = context;
	struct vc_chunk *chunk = &load->chunks[index];
	const struct vc_part *part = &load->parts[chunk->part];
	struct vc_cursor cursor = {.at = chunk->start,
	                           .end = chunk->end,
	                           .separator = part->layout.separator,
	                           .file = part->input.name,
	                           .line = chunk->line,
	                           .arena = &load->scratch[worker]};

	chunk->worker = worker;
	vc_progress(load->run, "reading", (double)index / (double)load->chunk_count);
	for (size_t n = 0;; n++) {
		if (vc_seek_row(&cursor, &part->layout, err) < 0)
			return -1;
		if (cursor.at == cursor.end) {
			chunk->n = n;
			return 0;
		}
		if (n == chunk->room)
			return vc_fail(err, VC_EDATA, "%s: the file changed while it was read",
			               cursor.file);
		if (read_row(load, chunk, &cursor, chunk->first + n, err) < 0)
			return -1;
	}
}

static int find_plain_fields(struct vc_load *load, struct vc_part *part, struct vc_err *err)
{
	const struct vc_names *na = &load->source->na;
	bool allowed = true;
	double marker;

	if (!VC_TAKE(&load->arena, part->plain, part->layout.fields))
		return vc_fail_memory(err);
	for (size_t i = 0; i < na->count; i++)
		allowed &= !vc_read_number(&marker, vc_span_of(na->items[i]), VC_DECIMAL_POINT) &&
		           !vc_read_number(&marker, vc_span_of(na->items[i]), VC_DECIMAL_COMMA);
	for (size_t field = 0; allowed && field < part->layout.fields; field++) {
		const size_t column = part->layout.column_of[field];

		if (column >= load->width)
			continue;
		const struct vc_slot *slot = &load->slots[column];
		const char mark =
		        part->layout.forms[column].decimal == VC_DECIMAL_COMMA ? ',' : '.';

		if (slot->wanted && !slot->keep && slot->holding == VC_HOLD_VALUES &&
		    slot->type == VC_NUMBER && mark != part->layout.separator)
			part->plain[field] = (struct vc_plain){slot->values, mark};
	}
	return 0;
}

static void move_rows(void *array, size_t size, const struct vc_chunk *chunk, size_t to)
{
	if (array)
		memmove((char *)array + to * size, (char *)array + chunk->first * size,
		        chunk->n * size);
}

/* Lines that held no row left gaps after their chunks. */
static void close_gaps(struct vc_load *load)
{
	load->n = 0;
	for (size_t c = 0; c < load->chunk_count; c++) {
		struct vc_chunk *chunk = &load->chunks[c];

		if (chunk->first != load->n) {
			move_rows(load->lines, sizeof *load->lines, chunk, load->n);
			for (struct vc_slot *slot = load->slots; slot < load->slots + load->width;
			     slot++) {
				move_rows(slot->values, sizeof *slot->values, chunk, load->n);
				move_rows(slot->levels.codes, sizeof *slot->levels.codes, chunk,
				          load->n);
				move_rows(slot->spans, sizeof *slot->spans, chunk, load->n);
			}
		}
		chunk->first = load->n;
		chunk->room = chunk->n;
		load->n += chunk->n;
	}
}

/* Put the levels that the workers saw into one set; `shared` gets each one's code there. */
static int pool_levels(struct vc_levels *levels, const struct vc_load *load, struct vc_dict *seen,
                       uint32_t **shared, struct vc_arena *arena)
{
	for (size_t worker = 0; worker < vc_workers(load->run); worker++) {
		if (!VC_TAKE(arena, shared[worker], seen[worker].count))
			return -1;
		for (size_t i = 0; i < seen[worker].count; i++) {
			const struct vc_span level = seen[worker].items[i];

			if (vc_is_missing(level, &load->source->na))
				shared[worker][i] = VC_MISSING;
			else if ((shared[worker][i] = vc_dict_add(&levels->dict, level)) == VC_NONE)
				return -1;
		}
		vc_dict_free(&seen[worker]);
	}
	return VC_NEW(levels->counts, levels->dict.count) ? 0 : -1;
}

static int join_levels(void *context, size_t column, size_t worker, struct vc_err *err)
{
	const struct vc_load *load = context;
	struct vc_slot *slot = &load->slots[column];
	struct vc_levels *levels = &slot->levels;
	struct vc_arena arena = {0};
	uint32_t **shared;
	size_t missing = 0;

	(void)worker;
	if (!slot->wanted || slot->holding != VC_HOLD_LEVELS)
		return 0;
	if (!VC_TAKE(&arena, shared, vc_workers(load->run)) ||
	    pool_levels(levels, load, slot->seen, shared, &arena) < 0) {
		vc_arena_free(&arena);
		return vc_fail_memory(err);
	}
	for (size_t c = 0; c < load->chunk_count; c++) {
		const struct vc_chunk *chunk = &load->chunks[c];

		for (size_t i = chunk->first; i < chunk->first + chunk->n; i++) {
			const uint32_t code = levels->codes[i] =
			        shared[chunk->worker][levels->codes[i]];

			if (code == VC_MISSING)
				missing++;
			else
				levels->counts[code]++;
		}
	}
	levels->n = load->n;
	levels->missing = missing;
	vc_arena_free(&arena);
	return 0;
}

static int read_pass(struct vc_load *load, struct vc_err *err)
{
	/* A small table is done before a thread could start. */
	const struct vc_run one_thread = {0};

	for (size_t p = 0; p < load->part_count; p++)
		if (find_plain_fields(load, &load->parts[p], err) < 0)
			return -1;
	if (vc_parallel(load->run, load->chunk_count, read_chunk, load, err) < 0)
		return -1;
	close_gaps(load);
	return vc_parallel(load->chunk_count > 1 ? load->run : &one_thread, load->width,
	                   join_levels, load, err);
}

static int note_files(struct vc_load *load, struct vc_arena *arena, struct vc_err *err)
{
	if (load->part_count == 1)
		return 0;
	if (!VC_TAKE(arena, load->files, load->n))
		return vc_fail_memory(err);
	for (size_t c = 0; c < load->chunk_count; c++)
		for (size_t i = 0; i < load->chunks[c].n; i++)
			load->files[load->chunks[c].first + i] = (uint32_t)load->chunks[c].part;
	return 0;
}

int vc_load_rows(struct vc_load *load, struct vc_arena *arena, struct vc_err *err)
{
	bool again = false;

	if (read_files(load, err) < 0)
		return -1;
	if (plan_chunks(load, err) < 0)
		return -1;
	if (make_room(load, arena, err) < 0)
		return -1;
	if (read_pass(load, err) < 0)
		return -1;
	for (size_t j = 0; j < load->width; j++) {
		struct vc_slot *slot = &load->slots[j];

		slot->wanted = false;
		if (slot->misfit && hold_levels(load, slot, arena, err) < 0)
			return -1;
		again |= slot->wanted;
	}
	if (again && read_pass(load, err) < 0)
		return -1;
	return note_files(load, arena, err);
}

void vc_load_close(struct vc_load *load)
{
	for (size_t j = 0; j < load->width; j++) {
		vc_levels_free(&load->slots[j].levels);
		for (size_t worker = 0; load->slots[j].seen && worker < vc_workers(load->run);
		     worker++)
			vc_dict_free(&load->slots[j].seen[worker]);
	}
	for (size_t p = 0; p < load->part_count; p++) {
		vc_input_close(&load->parts[p].input);
		vc_layout_free(&load->parts[p].layout);
	}
	for (size_t worker = 0; load->scratch && worker < vc_workers(load->run); worker++)
		vc_arena_free(&load->scratch[worker]);
	free(load->chunks);
	vc_arena_free(&load->arena);
}
