#include "feature/typed_stream.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int vc_typed_stream_open(struct vc_typed_stream *typed, const struct vc_source *source,
                         const struct vc_run *run, struct vc_err *err)
{
	*typed = (struct vc_typed_stream){.source = source, .run = run};
	if (vc_reader_open(&typed->reader, source, run, err) < 0)
		return -1;
	const struct vc_dict *names = vc_reader_names(typed->reader);

	if (!VC_TAKE(&typed->arena, typed->first_request, names->count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < names->count; j++)
		typed->first_request[j] = VC_NONE;
	return vc_lookup_open(&typed->lookup, names, err);
}

bool vc_reads_stdin(const char *const *files, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strcmp(files[i], "-") == 0)
			return true;
	return count == 0;
}

const char *vc_typed_stream_file(const struct vc_typed_stream *typed)
{
	const struct vc_source *source = typed->source;

	return source->file_count && strcmp(source->files[0], "-") != 0 ? source->files[0]
	                                                                : "stdin";
}

int vc_typed_stream_label(struct vc_typed_stream *typed, uint32_t *column, const char *name,
                          struct vc_err *err)
{
	size_t *inputs, label, count;

	*column = VC_NONE;
	if (!typed->source->label)
		return name ? vc_lookup_column(&typed->lookup, column, name, err) : 0;
	if (!VC_NEW(inputs, typed->lookup.names->count))
		return vc_fail_memory(err);
	const int result = vc_reader_roles(typed->reader, &label, inputs, &count, err);

	free(inputs);
	*column = result < 0 ? VC_NONE : (uint32_t)label;
	return result;
}

static bool same_levels(const struct vc_dict *a, const struct vc_dict *b)
{
	if (a == b || !a || !b || a->count != b->count)
		return a == b;
	for (size_t i = 0; i < a->count; i++)
		if (vc_span_compare(a->items[i], b->items[i]) != 0)
			return false;
	return true;
}

static bool same_tags(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Give a request levels of its own, which start as a copy of `levels` if there are any. */
static int own_levels(struct vc_typed_stream *typed, struct vc_column_request *request,
                      const struct vc_dict *levels, struct vc_err *err)
{
	if (!VC_TAKE(&typed->arena, request->levels, 1))
		return vc_fail_memory(err);
	request->like.levels = request->levels;
	for (size_t i = 0; levels && i < levels->count; i++)
		if (vc_dict_add(request->levels, levels->items[i]) == VC_NONE)
			return vc_fail_memory(err);
	return 0;
}

int vc_typed_stream_slot(struct vc_typed_stream *typed, uint32_t *slot, size_t column,
                         enum vc_column_request_kind kind, const struct vc_column *like, bool copy,
                         struct vc_err *err)
{
	const bool given = kind == VC_REQUEST_TYPED || kind == VC_REQUEST_GATHERED;
	const struct vc_dict *levels = given ? like->levels : NULL;

	for (*slot = typed->first_request[column]; *slot != VC_NONE;
	     *slot = typed->requests[*slot].next) {
		const struct vc_column_request *known = &typed->requests[*slot];

		if (known->kind == kind && known->like.type == like->type &&
		    same_tags(known->like.format, like->format) &&
		    (!given || same_levels(known->like.levels, levels)))
			return 0;
	}
	if (!VC_RESERVE(typed->requests, typed->capacity, typed->count + 1))
		return vc_fail_memory(err);
	struct vc_column_request *request = &typed->requests[typed->count];

	*request =
	        (struct vc_column_request){.kind = kind,
	                                   .column = column,
	                                   .like = {.name = typed->lookup.names->items[column].text,
	                                            .type = like->type,
	                                            .levels = levels},
	                                   .next = typed->first_request[column]};
	*slot = typed->first_request[column] = (uint32_t)typed->count++;
	if (like->format && !(request->like.format = vc_arena_text(&typed->arena, like->format,
	                                                           strlen(like->format))))
		return vc_fail_memory(err);
	return !given || (copy && levels) ? own_levels(typed, request, levels, err) : 0;
}

/* Give the cells that are no level of the request the one that they are but for letter case. */
static int match_case(struct vc_typed_stream *typed, uint32_t *codes,
                      const struct vc_column_request *request, const struct vc_batch *batch,
                      struct vc_err *err)
{
	struct vc_caseless folded = {0};
	int status = 0;

	for (size_t i = 0; status == 0 && i < batch->n; i++) {
		const struct vc_span cell = batch->cells[i * batch->width + request->column];
		uint32_t found;

		if (codes[i] != VC_UNSEEN)
			continue;
		status = vc_caseless_find(&found, &folded, request->levels, cell, err);
		if (found == VC_NONE)
			continue;
		codes[i] = found;
		if (!typed->case_told)
			vc_tell(typed->run, VC_NOTE,
			        "%s:%zu: column '%.120s': \"%.*s\" is taken for \"%.*s\", ignoring "
			        "letter case",
			        batch->file, batch->lines[i], request->like.name, VC_QUOTE(cell),
			        VC_QUOTE(request->levels->items[found]));
		typed->case_told = true;
	}
	vc_caseless_free(&folded);
	return status;
}

/* The reader only says which cells are missing, so that it neither counts nor matches the rest. */
static int read_exactly(struct vc_typed_stream *typed, struct vc_column *out,
                        const struct vc_column_request *request, const struct vc_batch *batch,
                        struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_column bare = {
	        .name = request->like.name, .type = VC_TEXT, .format = request->like.format};
	uint32_t *codes;

	if (vc_reader_column(typed->reader, out, request->column, &bare, arena, err) < 0)
		return -1;
	if (!VC_TAKE(arena, codes, batch->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < batch->n; i++) {
		const struct vc_span cell = batch->cells[i * batch->width + request->column];

		if (out->codes[i] == VC_MISSING)
			codes[i] = VC_MISSING;
		else if (request->kind == VC_REQUEST_PARTIAL)
			codes[i] = (uint32_t)vc_min_size(vc_dict_find(request->levels, cell),
			                                 VC_UNSEEN);
		else if ((codes[i] = vc_dict_add(request->levels, cell)) == VC_NONE)
			return vc_fail_memory(err);
	}
	out->codes = codes;
	out->levels = request->levels;
	if (request->kind != VC_REQUEST_PARTIAL || request->exact_case)
		return 0;
	return match_case(typed, codes, request, batch, err);
}

static bool is_stored(double value)
{
	return value != 0 && !isnan(value);
}

static int gather_parts(struct vc_column *out, const struct vc_column_request *request,
                        const struct vc_column *columns, size_t n, struct vc_arena *arena,
                        struct vc_err *err)
{
	size_t *starts, cells = 0;
	uint32_t *keys;
	double *values, *unseen;

	for (size_t p = 0; p < request->part_count; p++)
		for (size_t i = 0; i < n; i++)
			cells += is_stored(columns[request->parts[p].slot].values[i]);
	if (!VC_TAKE(arena, starts, n + 1) || !VC_TAKE(arena, keys, cells) ||
	    !VC_TAKE(arena, values, cells) || !VC_TAKE(arena, unseen, n))
		return vc_fail_memory(err);
	cells = 0;
	for (size_t i = 0; i < n; i++) {
		for (size_t p = 0; p < request->part_count; p++) {
			const double value = columns[request->parts[p].slot].values[i];

			if (is_stored(value) && request->parts[p].key == VC_NONE) {
				unseen[i] += value * value;
			} else if (is_stored(value)) {
				keys[cells] = request->parts[p].key;
				values[cells++] = value;
			}
		}
		starts[i + 1] = cells;
	}
	*out = request->like;
	out->unseen = unseen;
	out->starts = starts;
	out->codes = keys;
	out->values = values;
	return 0;
}

static void count_surprises(struct vc_typed_stream *typed, const struct vc_column *column,
                            const char *name, const struct vc_batch *batch)
{
	const bool text = column->type == VC_TEXT;

	for (size_t i = 0; i < batch->n; i++) {
		if (!(text ? column->codes[i] == VC_MISSING : isnan(column->values[i])) ||
		    typed->surprises++)
			continue;
		snprintf(typed->first_surprise, sizeof typed->first_surprise,
		         "%.250s:%zu: column '%.80s'", batch->file, batch->lines[i], name);
		typed->text_surprise = text;
	}
}

static int read_request(struct vc_typed_stream *typed, struct vc_column *columns, size_t slot,
                        const struct vc_batch *batch, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_column_request *request = &typed->requests[slot];
	struct vc_column *out = &columns[slot];

	if (request->kind == VC_REQUEST_GATHERED)
		return gather_parts(out, request, columns, batch->n, arena, err);
	if (request->kind == VC_REQUEST_PARTIAL || request->kind == VC_REQUEST_SPELLED)
		return read_exactly(typed, out, request, batch, arena, err);
	if (vc_reader_column(typed->reader, out, request->column, &request->like, arena, err) < 0)
		return -1;
	if (out->missing && request->replaced && !request->expected)
		count_surprises(typed, out, request->like.name, batch);
	return 0;
}

static bool may_be_plain(const struct vc_column_request *request)
{
	return request->kind == VC_REQUEST_TYPED && request->like.type == VC_NUMBER &&
	       !request->like.format;
}

/* Fill the columns whose cells are all plain numbers. */
static int read_plain(struct vc_typed_stream *typed, struct vc_column *columns,
                      struct vc_arena *arena, struct vc_err *err)
{
	const double **values;
	size_t *indices, count = 0;

	if (!VC_TAKE(arena, values, typed->count) || !VC_TAKE(arena, indices, typed->count))
		return vc_fail_memory(err);
	for (size_t slot = 0; slot < typed->count; slot++)
		if (may_be_plain(&typed->requests[slot]))
			indices[count++] = typed->requests[slot].column;
	if (vc_reader_numbers(typed->reader, values, indices, count, arena, err) < 0)
		return -1;
	for (size_t slot = 0; slot < typed->count; slot++) {
		if (may_be_plain(&typed->requests[slot])) {
			columns[slot] = typed->requests[slot].like;
			columns[slot].values = *values++;
		}
	}
	return 0;
}

int vc_typed_stream_type(struct vc_typed_stream *typed, struct vc_typed_batch *chunk,
                         struct vc_arena *arena, struct vc_err *err)
{
	const size_t n = chunk->batch.n;
	struct vc_column *columns;
	size_t *lines;

	chunk->columns = NULL;
	if (n == 0)
		return 0;
	if (!VC_TAKE(arena, columns, typed->count) || !VC_TAKE(arena, lines, n))
		return vc_fail_memory(err);
	chunk->columns = columns;
	chunk->batch.lines = memcpy(lines, chunk->batch.lines, n * sizeof *lines);
	if (read_plain(typed, columns, arena, err) < 0)
		return -1;
	for (size_t slot = 0; slot < typed->count; slot++)
		if (!columns[slot].values &&
		    read_request(typed, columns, slot, &chunk->batch, arena, err) < 0)
			return -1;
	return 0;
}

int vc_typed_stream_next(struct vc_typed_stream *typed, struct vc_typed_batch *chunk,
                         struct vc_arena *arena, struct vc_err *err)
{
	if (vc_reader_next(typed->reader, &chunk->batch, err) < 0)
		return -1;
	return vc_typed_stream_type(typed, chunk, arena, err);
}

void vc_typed_stream_report(const struct vc_typed_stream *typed)
{
	vc_lookup_report(&typed->lookup, typed->run);
	vc_reader_report(typed->reader);
	if (typed->surprises)
		vc_tell(typed->run, VC_WARNING,
		        "%s: a %s is missing where training had none (%zu in all); it counts as %s",
		        typed->first_surprise, typed->text_surprise ? "cell" : "number",
		        typed->surprises,
		        typed->text_surprise
		                ? "none of the levels"
		                : "the centre of its scale, or as 0 if the column is not scaled");
}

void vc_typed_stream_close(struct vc_typed_stream *typed)
{
	if (typed->reader)
		vc_reader_close(typed->reader);
	for (size_t slot = 0; slot < typed->count; slot++)
		if (typed->requests[slot].levels)
			vc_dict_free(typed->requests[slot].levels);
	free(typed->requests);
	vc_lookup_free(&typed->lookup);
	vc_arena_free(&typed->arena);
	*typed = (struct vc_typed_stream){0};
}
