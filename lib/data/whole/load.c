#include "data/whole/load.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Gives each chunk room for the rows that are wanted of it; load->n is the sum. */
static void place_chunks(struct vc_load *load)
{
	load->n = 0;
	for (size_t c = 0; c < load->chunk_count; c++) {
		struct vc_chunk *const chunk = &load->chunks[c];

		chunk->first = load->n;
		chunk->room = chunk->count;
		for (size_t i = 0; load->plan.rows && i < chunk->count; i++)
			chunk->room -= !load->plan.rows[chunk->before + i];
		load->n += chunk->room;
	}
}

static int hold_spans(struct vc_load *load, struct vc_load_slot *slot, struct vc_err *err)
{
	slot->holding = VC_HOLD_SPANS;
	slot->wanted = true;
	return slot->spans || VC_TAKE(&load->arena, slot->spans, load->n) ? 0 : vc_fail_memory(err);
}

static int hold_levels(struct vc_load *load, struct vc_load_slot *slot, struct vc_arena *arena,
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
		struct vc_load_slot *slot = &load->slots[j];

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

/* A sign that the sample did not show changes what the column's other cells may be. */
static bool has_new_sign(const struct vc_column_format *format, struct vc_span cell)
{
	return (!format->signs.percent && memchr(cell.text, '%', cell.length)) ||
	       (!format->signs.currency && vc_currency_of(cell));
}

static int store(const struct vc_load *load, const struct vc_chunk *chunk, size_t column,
                 size_t row, struct vc_span cell, struct vc_err *err)
{
	struct vc_load_slot *slot = &load->slots[column];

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
	if (!vc_column_format_read(&slot->values[row], &format, cell, &load->source->na) ||
	    (format.type == VC_NUMBER && !isnan(slot->values[row]) && has_new_sign(&format, cell)))
		raise_flag(&slot->misfit);
	else if (isnan(slot->values[row]))
		raise_flag(&slot->has_missing);
	else if (memchr(cell.text, format.decimal == VC_DECIMAL_COMMA ? '.' : ',', cell.length))
		raise_flag(&slot->grouped);
	return 0;
}

/* Step over what is left of a row. */
static int pass_row(const struct vc_chunk *chunk, struct vc_cursor *cursor, struct vc_err *err)
{
	struct vc_span cell;

	if (!chunk->has_quote) {
		cursor->at = vc_line_after(cursor->at, cursor->end);
		cursor->line++;
		return 0;
	}
	do {
		if (vc_split_cell(&cell, cursor, err) < 0)
			return -1;
	} while (!cursor->row_ended);
	return 0;
}

/* A level is remembered from its second cell, so that identifiers crowd out nothing. */
static int read_row(const struct vc_load *load, const struct vc_chunk *chunk,
                    struct vc_cursor *cursor, const struct vc_plain_row *target, struct vc_err *err)
{
	const struct vc_layout *layout = &load->parts[chunk->part].layout;
	const size_t row = target->row, line = load->lines[row] = cursor->line;

	for (size_t field = 0; field < layout->fields; field++) {
		struct vc_span cell;

		if (target->fields[field].values || target->fields[field].codes)
			field = vc_take_plain(cursor, target, field);
		if (field == layout->fields)
			break;
		const size_t column = layout->column_of[field];
		const char *const start = cursor->at;
		const uint32_t *const codes = target->fields[field].codes;

		if (vc_take_field(&cell, cursor, layout, field, line, err) < 0)
			return -1;
		if (column >= load->width || !load->slots[column].wanted)
			continue;
		const size_t levels = codes ? load->slots[column].seen[chunk->worker].count : 0;

		if (store(load, chunk, column, row, cell, err) < 0)
			return -1;
		if (codes && codes[row] < levels)
			vc_keep_known(target, field, start, cell, cursor);
		if (load->plan.one_column && !cursor->row_ended)
			return pass_row(chunk, cursor, err);
	}
	return 0;
}

/* The cells that a worker knows are those of one file, in one pass. */
static int prepare_worker(struct vc_load_worker *own, const struct vc_part *part,
                          struct vc_err *err)
{
	if (own->known && own->fields != part->plain)
		memset(own->known, 0, sizeof *own->known);
	own->fields = part->plain;
	if (!own->known && part->has_codes && !VC_TAKE(&own->arena, own->known, 1))
		return vc_fail_memory(err);
	return 0;
}

static int read_chunk(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_load *load = context;
	struct vc_chunk *chunk = &load->chunks[index];
	const struct vc_part *part = &load->parts[chunk->part];
	struct vc_load_worker *own = &load->workers[worker];
	struct vc_cursor cursor = {.at = chunk->start,
	                           .end = chunk->end,
	                           .separator = part->layout.separator,
	                           .file = part->input.name,
	                           .line = chunk->line,
	                           .arena = &own->arena};

	if (prepare_worker(own, part, err) < 0)
		return -1;
	struct vc_plain_row target = {part->plain, part->layout.fields - 1, chunk->first,
	                              own->known};

	chunk->worker = worker;
	vc_progress(load->run, "reading", (double)index / (double)load->chunk_count);
	for (size_t row = 0;; row++) {
		if (vc_seek_row(&cursor, &part->layout, err) < 0)
			return -1;
		if (cursor.at == cursor.end) {
			chunk->n = target.row - chunk->first;
			return 0;
		}
		if (row == chunk->count)
			return vc_fail(err, VC_EDATA, "%s: the file changed while it was read",
			               cursor.file);
		const bool wanted = !load->plan.rows || load->plan.rows[chunk->before + row];

		if ((wanted ? read_row(load, chunk, &cursor, &target, err)
		            : pass_row(chunk, &cursor, err)) < 0)
			return -1;
		target.row += wanted;
	}
}

static bool has_numeric_marker(const struct vc_names *na)
{
	double marker;

	for (size_t i = 0; i < na->count; i++)
		if (vc_read_number(&marker, vc_span_of(na->items[i]), VC_DECIMAL_POINT) ||
		    vc_read_number(&marker, vc_span_of(na->items[i]), VC_DECIMAL_COMMA))
			return true;
	return false;
}

static int find_plain_fields(struct vc_load *load, struct vc_part *part, struct vc_err *err)
{
	enum { FEWEST_FOR_CODES = 500 }; /* rows; in fewer, remembering cells does not pay */
	const bool numbers = !has_numeric_marker(&load->source->na);
	const bool levels = load->n >= FEWEST_FOR_CODES && part->layout.separator != ' ';

	if (!VC_TAKE(&load->arena, part->plain, part->layout.fields))
		return vc_fail_memory(err);
	for (size_t field = 0; field < part->layout.fields; field++) {
		const size_t column = part->layout.column_of[field];

		if (column >= load->width || !load->slots[column].wanted ||
		    load->slots[column].keep)
			continue;
		const struct vc_load_slot *slot = &load->slots[column];
		const struct vc_column_format *format = &part->layout.forms[column];
		/* Where a dot is in doubt, only whole numbers are plain. */
		const char mark = (char)(format->doubtful                      ? VC_NO_MARK
		                         : format->decimal == VC_DECIMAL_COMMA ? ','
		                                                               : '.');

		if (numbers && slot->holding == VC_HOLD_VALUES && slot->type == VC_NUMBER &&
		    mark != part->layout.separator && !format->signs.percent)
			part->plain[field] =
			        (struct vc_plain){.values = slot->values, .mark = mark};
		if (levels && slot->holding == VC_HOLD_LEVELS) {
			part->plain[field].codes = slot->levels.codes;
			part->has_codes = true;
		}
	}
	vc_count_runs(part->plain, part->layout.fields);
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
			for (struct vc_load_slot *slot = load->slots;
			     slot < load->slots + load->width; slot++) {
				move_rows(slot->values, sizeof *slot->values, chunk, load->n);
				move_rows(slot->levels.codes, sizeof *slot->levels.codes, chunk,
				          load->n);
				move_rows(slot->spans, sizeof *slot->spans, chunk, load->n);
			}
		}
		chunk->first = load->n;
		if (!load->plan.rows) {
			chunk->before = load->n;
			chunk->count = chunk->n;
			load->total = load->n + chunk->n;
		}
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

			levels->has_empty |= !level.length;
			if (vc_is_blank(level, &load->source->na))
				shared[worker][i] = VC_MISSING;
			else if ((shared[worker][i] = vc_dict_add(&levels->dict, level)) == VC_NONE)
				return -1;
		}
		vc_dict_free(&seen[worker]);
	}
	return VC_NEW(levels->counts, levels->dict.count) ? 0 : -1;
}

/* Cells are counted in turn in a few tallies, so that those of one level need not wait for each
 * other. */
static void recode(struct vc_levels *levels, uint32_t *codes, size_t n, const uint32_t *shared)
{
	enum { TALLIES = 4, COMMON = 64 };
	uint32_t tallies[TALLIES][COMMON] = {{0}};

	for (size_t i = 0; i < n; i++) {
		const uint32_t code = codes[i] = shared[codes[i]];

		if (code + 1 < COMMON)
			tallies[i % TALLIES][code + 1]++;
		else
			levels->counts[code]++;
	}
	for (size_t t = 0; t < TALLIES; t++) {
		levels->missing += tallies[t][0];
		for (size_t code = 0; code < vc_min_size(COMMON - 1, levels->dict.count); code++)
			levels->counts[code] += tallies[t][code + 1];
	}
}

static int join_levels(void *context, size_t column, size_t worker, struct vc_err *err)
{
	const struct vc_load *load = context;
	struct vc_load_slot *slot = &load->slots[column];
	struct vc_levels *levels = &slot->levels;
	struct vc_arena arena = {0};
	uint32_t **shared;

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

		recode(levels, levels->codes + chunk->first, chunk->n, shared[chunk->worker]);
	}
	levels->n = load->n;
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

int vc_load_rows(struct vc_load *load, struct vc_load_plan plan, struct vc_arena *arena,
                 struct vc_err *err)
{
	bool again = false;

	load->plan = plan;
	place_chunks(load);
	if (make_room(load, arena, err) < 0)
		return -1;
	if (read_pass(load, err) < 0)
		return -1;
	for (size_t j = 0; j < load->width; j++) {
		struct vc_load_slot *slot = &load->slots[j];

		slot->wanted = false;
		if (!slot->misfit)
			continue;
		if ((plan.as_new ? hold_spans(load, slot, err)
		                 : hold_levels(load, slot, arena, err)) < 0)
			return -1;
		again = true;
	}
	if (again && read_pass(load, err) < 0)
		return -1;
	return note_files(load, arena, err);
}

void vc_load_clear(struct vc_load *load)
{
	for (size_t j = 0; j < load->width; j++) {
		vc_levels_free(&load->slots[j].levels);
		for (size_t worker = 0; load->slots[j].seen && worker < vc_workers(load->run);
		     worker++)
			vc_dict_free(&load->slots[j].seen[worker]);
		memset(&load->slots[j], 0, sizeof *load->slots);
	}
}

void vc_load_close(struct vc_load *load)
{
	vc_load_clear(load);
	for (size_t p = 0; p < load->part_count; p++) {
		vc_input_close(&load->parts[p].input);
		vc_layout_free(&load->parts[p].layout);
	}
	for (size_t worker = 0; load->workers && worker < vc_workers(load->run); worker++)
		vc_arena_free(&load->workers[worker].arena);
	free(load->chunks);
	vc_arena_free(&load->arena);
}
