#include "feature/feed.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int vc_feed_open(struct vc_feed *feed, const struct vc_source *source, const struct vc_run *run,
                 struct vc_err *err)
{
	*feed = (struct vc_feed){.source = source, .run = run};
	if (vc_reader_open(&feed->reader, source, run, err))
		return -1;
	const struct vc_dict *names = vc_reader_names(feed->reader);

	if (!VC_TAKE(&feed->arena, feed->first_intake, names->count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < names->count; j++)
		feed->first_intake[j] = VC_NONE;
	return vc_lookup_open(&feed->lookup, names, err);
}

bool vc_reads_stdin(const char *const *files, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strcmp(files[i], "-") == 0)
			return true;
	return count == 0;
}

const char *vc_feed_file(const struct vc_feed *feed)
{
	const struct vc_source *source = feed->source;

	return source->file_count && strcmp(source->files[0], "-") != 0 ? source->files[0]
	                                                                : "stdin";
}

int vc_feed_label(struct vc_feed *feed, uint32_t *column, const char *name, struct vc_err *err)
{
	size_t *inputs, label, count;

	*column = VC_NONE;
	if (!feed->source->label)
		return name ? vc_lookup_column(&feed->lookup, column, name, err) : 0;
	if (!VC_NEW(inputs, feed->lookup.names->count))
		return vc_fail_memory(err);
	const int result = vc_reader_roles(feed->reader, &label, inputs, &count, err);

	free(inputs);
	*column = result ? VC_NONE : (uint32_t)label;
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

static bool same_habits(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Give an intake levels of its own, which start as a copy of `levels` if there are any. */
static int own_levels(struct vc_feed *feed, struct vc_intake *intake, const struct vc_dict *levels,
                      struct vc_err *err)
{
	if (!VC_TAKE(&feed->arena, intake->levels, 1))
		return vc_fail_memory(err);
	intake->like.levels = intake->levels;
	for (size_t i = 0; levels && i < levels->count; i++)
		if (vc_dict_add(intake->levels, levels->items[i]) == VC_NONE)
			return vc_fail_memory(err);
	return 0;
}

int vc_feed_slot(struct vc_feed *feed, uint32_t *slot, size_t column, enum vc_intake_kind kind,
                 const struct vc_column *like, bool copy, struct vc_err *err)
{
	const bool given = kind == VC_INTAKE_TYPED || kind == VC_INTAKE_GATHERED;
	const struct vc_dict *levels = given ? like->levels : NULL;

	for (*slot = feed->first_intake[column]; *slot != VC_NONE;
	     *slot = feed->intakes[*slot].next) {
		const struct vc_intake *known = &feed->intakes[*slot];

		if (known->kind == kind && known->like.type == like->type &&
		    same_habits(known->like.habits, like->habits) &&
		    (!given || same_levels(known->like.levels, levels)))
			return 0;
	}
	if (!VC_RESERVE(feed->intakes, feed->capacity, feed->count + 1))
		return vc_fail_memory(err);
	struct vc_intake *intake = &feed->intakes[feed->count];

	*intake = (struct vc_intake){.kind = kind,
	                             .column = column,
	                             .like = {.name = feed->lookup.names->items[column].text,
	                                      .type = like->type,
	                                      .levels = levels},
	                             .next = feed->first_intake[column]};
	*slot = feed->first_intake[column] = (uint32_t)feed->count++;
	if (like->habits && !(intake->like.habits = vc_arena_text(&feed->arena, like->habits,
	                                                          strlen(like->habits))))
		return vc_fail_memory(err);
	return !given || (copy && levels) ? own_levels(feed, intake, levels, err) : 0;
}

/* The reader only says which cells are missing, so that it neither counts nor matches the rest. */
static int read_exactly(struct vc_feed *feed, struct vc_column *out, const struct vc_intake *intake,
                        const struct vc_batch *batch, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_column bare = {.name = intake->like.name, .type = VC_TEXT};
	uint32_t *codes;

	if (vc_reader_column(feed->reader, out, intake->column, &bare, arena, err))
		return -1;
	if (!VC_TAKE(arena, codes, batch->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < batch->n; i++) {
		const struct vc_span cell = batch->cells[i * batch->width + intake->column];

		if (out->codes[i] == VC_MISSING)
			codes[i] = VC_MISSING;
		else if (intake->kind == VC_INTAKE_PARTIAL)
			codes[i] = (uint32_t)vc_min_size(vc_dict_find(intake->levels, cell),
			                                 VC_UNSEEN);
		else if ((codes[i] = vc_dict_add(intake->levels, cell)) == VC_NONE)
			return vc_fail_memory(err);
	}
	out->codes = codes;
	out->levels = intake->levels;
	return 0;
}

static bool is_stored(double value)
{
	return value != 0 && !isnan(value);
}

static int gather_parts(struct vc_column *out, const struct vc_intake *intake,
                        const struct vc_column *columns, size_t n, struct vc_arena *arena,
                        struct vc_err *err)
{
	size_t *starts, cells = 0;
	uint32_t *keys;
	double *values;

	for (size_t p = 0; p < intake->part_count; p++)
		for (size_t i = 0; i < n; i++)
			cells += is_stored(columns[intake->parts[p].slot].values[i]);
	if (!VC_TAKE(arena, starts, n + 1) || !VC_TAKE(arena, keys, cells) ||
	    !VC_TAKE(arena, values, cells))
		return vc_fail_memory(err);
	cells = 0;
	for (size_t i = 0; i < n; i++) {
		for (size_t p = 0; p < intake->part_count; p++) {
			const double value = columns[intake->parts[p].slot].values[i];

			if (is_stored(value)) {
				keys[cells] = intake->parts[p].key;
				values[cells++] = value;
			}
		}
		starts[i + 1] = cells;
	}
	*out = intake->like;
	out->starts = starts;
	out->codes = keys;
	out->values = values;
	return 0;
}

static void count_surprises(struct vc_feed *feed, const struct vc_column *column, const char *name,
                            const struct vc_batch *batch)
{
	for (size_t i = 0; i < batch->n; i++)
		if (isnan(column->values[i]) && feed->surprises++ == 0)
			snprintf(feed->first_surprise, sizeof feed->first_surprise,
			         "%.250s:%zu: column '%.80s'", batch->file, batch->lines[i], name);
}

static int read_intake(struct vc_feed *feed, struct vc_column *columns, size_t slot,
                       const struct vc_batch *batch, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_intake *intake = &feed->intakes[slot];
	struct vc_column *out = &columns[slot];

	if (intake->kind == VC_INTAKE_GATHERED)
		return gather_parts(out, intake, columns, batch->n, arena, err);
	if (intake->kind == VC_INTAKE_PARTIAL || intake->kind == VC_INTAKE_SPELLED)
		return read_exactly(feed, out, intake, batch, arena, err);
	if (vc_reader_column(feed->reader, out, intake->column, &intake->like, arena, err))
		return -1;
	if (vc_is_ordered(out) && out->missing && intake->replaced && !intake->expected)
		count_surprises(feed, out, intake->like.name, batch);
	return 0;
}

int vc_feed_type(struct vc_feed *feed, struct vc_typed_batch *chunk, struct vc_arena *arena,
                 struct vc_err *err)
{
	const size_t n = chunk->batch.n;
	struct vc_column *columns;
	size_t *lines;

	chunk->columns = NULL;
	if (n == 0)
		return 0;
	if (!VC_TAKE(arena, columns, feed->count) || !VC_TAKE(arena, lines, n))
		return vc_fail_memory(err);
	chunk->columns = columns;
	chunk->batch.lines = memcpy(lines, chunk->batch.lines, n * sizeof *lines);
	for (size_t slot = 0; slot < feed->count; slot++)
		if (read_intake(feed, columns, slot, &chunk->batch, arena, err))
			return -1;
	return 0;
}

int vc_feed_next(struct vc_feed *feed, struct vc_typed_batch *chunk, struct vc_arena *arena,
                 struct vc_err *err)
{
	return vc_reader_next(feed->reader, &chunk->batch, err)
	               ? -1
	               : vc_feed_type(feed, chunk, arena, err);
}

void vc_feed_report(const struct vc_feed *feed)
{
	vc_lookup_report(&feed->lookup, feed->run);
	vc_reader_report(feed->reader);
	if (feed->surprises)
		vc_tell(feed->run, VC_WARNING,
		        "%s: a number is missing where training had none (%zu in all); it counts "
		        "as "
		        "the centre of its scale, or as 0 if the column is not scaled",
		        feed->first_surprise, feed->surprises);
}

void vc_feed_close(struct vc_feed *feed)
{
	if (feed->reader)
		vc_reader_close(feed->reader);
	for (size_t slot = 0; slot < feed->count; slot++)
		if (feed->intakes[slot].levels)
			vc_dict_free(feed->intakes[slot].levels);
	free(feed->intakes);
	vc_lookup_free(&feed->lookup);
	vc_arena_free(&feed->arena);
	*feed = (struct vc_feed){0};
}
