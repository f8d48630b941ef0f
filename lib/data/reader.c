/* Reading a table as a stream of batches. */
#include "data/reader.h"
#include "csv/rows/row_stream.h"
#include "data/census.h"
#include "data/marks.h"
#include "data/plain_cells.h"
#include "data/roles.h"
#include <stdio.h>
#include <stdlib.h>

struct vc_reader {
	struct vc_row_stream rows;
	const struct vc_source *source;
	const struct vc_run *run;
	struct vc_matcher matcher;
	unsigned char *counted; /* as in vc_cells, for the batch; NULL until text is asked for */
	struct vc_dict aligned; /* empty, or names that replace those of the layout */
	struct vc_roles roles;
	struct vc_tags place; /* once the roles are found */
	bool has_row_roles;
	struct vc_dict groups;
	size_t row_count, held_count;
	struct vc_arena arena;
};

int vc_reader_open(struct vc_reader **reader, const struct vc_source *source,
                   const struct vc_run *run, struct vc_err *err)
{
	if (!VC_NEW(*reader, 1))
		return vc_fail_memory(err);
	(*reader)->run = run;
	if (vc_row_stream_open(&(*reader)->rows, source, run, err) < 0) {
		vc_reader_close(*reader);
		*reader = NULL;
		return -1;
	}
	(*reader)->source = (*reader)->rows.source;
	(*reader)->matcher = (struct vc_matcher){.source = (*reader)->source, .run = run};
	return 0;
}

struct vc_row_stream *vc_reader_stream(struct vc_reader *reader)
{
	return &reader->rows;
}

const struct vc_dict *vc_reader_names(const struct vc_reader *reader)
{
	return reader->aligned.count ? &reader->aligned : &reader->rows.first.names;
}

bool vc_reader_named(const struct vc_reader *reader)
{
	return reader->rows.first.named;
}

static struct vc_chooser chooser_of(struct vc_reader *reader)
{
	return (struct vc_chooser){&reader->rows.first, reader->source, reader->rows.first_name,
	                           reader->run, &reader->arena};
}

int vc_reader_row_roles(struct vc_reader *reader, const struct vc_row_roles **roles,
                        struct vc_err *err)
{
	const struct vc_chooser chooser = chooser_of(reader);

	*roles = &reader->roles.rows;
	if (!reader->has_row_roles && vc_find_row_roles(&reader->roles.rows, &chooser, err) < 0)
		return -1;
	reader->has_row_roles = true;
	return 0;
}

int vc_reader_roles(struct vc_reader *reader, size_t *label, size_t *inputs, size_t *input_count,
                    struct vc_err *err)
{
	const struct vc_chooser chooser = chooser_of(reader);
	const struct vc_row_roles *rows;

	*input_count = 0;
	if (vc_reader_row_roles(reader, &rows, err) < 0)
		return -1;
	if (!reader->roles.of && vc_find_roles(&reader->roles, &chooser, err) < 0)
		return -1;
	*label = reader->roles.label;
	reader->place = vc_place_tags(&reader->rows.first.names, *label);
	for (size_t j = 0; j < reader->rows.first.names.count; j++)
		if (reader->roles.of[j] & VC_ROLE_INPUT)
			inputs[(*input_count)++] = j;
	return 0;
}

int vc_reader_align(struct vc_reader *reader, size_t fields, size_t label, struct vc_err *err)
{
	const struct vc_layout *layout = &reader->rows.first;
	const size_t count = vc_place_tags(&layout->names, 0).fields;
	const bool unlabelled = count + 1 == fields;

	if (reader->aligned.count || count == fields || (unlabelled && label == fields) ||
	    (layout->named && !unlabelled))
		return 0;
	if (!unlabelled)
		return vc_fail(err, VC_EDATA,
		               "%s: %zu columns without a header, where training had %zu, or %zu "
		               "without its label; give the same columns, or a header that names "
		               "them x1, x2, ... as in training",
		               reader->rows.first_name, count, fields, fields - 1);
	if (layout->named)
		return vc_fail(err, VC_EDATA,
		               "%s: the columns x1 to x%zu may or may not include the label, which "
		               "was x%zu of %zu in training; remove the header, or name them as "
		               "they were then",
		               reader->rows.first_name, count, label, fields);
	for (size_t place = 1; place <= fields; place++) {
		char name[32];

		snprintf(name, sizeof name, "x%zu", place);
		if (place != label && vc_dict_add(&reader->aligned, vc_span_of(name)) == VC_NONE)
			return vc_fail_memory(err);
	}
	return 0;
}

int vc_reader_next(struct vc_reader *reader, struct vc_batch *batch, struct vc_err *err)
{
	free(reader->counted);
	reader->counted = NULL;
	const int status = vc_row_stream_next(&reader->rows, err);

	*batch = reader->rows.batch;
	return status;
}

static struct vc_cells cells_of(const struct vc_reader *reader, size_t index)
{
	const struct vc_batch *batch = &reader->rows.batch;

	return (struct vc_cells){.cells = batch->n ? batch->cells + index : NULL,
	                         .n = batch->n,
	                         .stride = batch->width,
	                         .column = vc_reader_names(reader)->items[index].text,
	                         .lines = batch->lines,
	                         .file_names = &batch->file,
	                         .counted = reader->counted && batch->n ? reader->counted + index
	                                                                : NULL};
}

static struct vc_matcher *matcher_of(struct vc_reader *reader, struct vc_arena *arena)
{
	reader->matcher.layout = reader->rows.layout;
	reader->matcher.arena = arena;
	return &reader->matcher;
}

int vc_reader_marks(struct vc_reader *reader, struct vc_row_marks *marks, struct vc_arena *arena,
                    struct vc_err *err)
{
	const size_t n = reader->rows.batch.n;
	struct vc_hold *hold = &reader->roles.rows.hold;
	const struct vc_row_roles *roles;

	*marks = (struct vc_row_marks){0};
	if (vc_reader_row_roles(reader, &roles, err) < 0)
		return -1;
	for (enum vc_row_role role = VC_HELD; role < VC_ROW_ROLES; role++) {
		if (roles->column[role] == VC_NONE)
			continue;
		const struct vc_cells cells = cells_of(reader, roles->column[role]);

		if (vc_read_marks(marks, role, matcher_of(reader, arena),
		                  &reader->rows.layout->forms[roles->column[role]], &cells,
		                  &reader->groups, err) < 0)
			return -1;
	}
	reader->row_count += n;
	for (size_t i = 0; marks->held && i < n; i++)
		reader->held_count += marks->held[i];
	if (!n && hold->present)
		hold->edited |= reader->row_count != hold->n || reader->held_count != hold->held;
	return 0;
}

int vc_reader_judge(const struct vc_reader *reader, struct vc_column *out, size_t index,
                    size_t label, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_layout *layout = reader->rows.layout;
	const struct vc_cells cells = cells_of(reader, index);
	struct vc_tags tags = {0};
	struct vc_census census;
	double value;

	*out = (struct vc_column){.name = cells.column, .type = VC_SPARSE};
	if (vc_is_sparse_name(vc_span_of(cells.column)))
		return 0;
	if (vc_census_of_cells(&census, &cells, reader->source, layout->decimal, layout->dialect,
	                       err) < 0)
		return -1;
	if (index == label || (reader->roles.of && reader->roles.of[index] & VC_ROLE_TEXT))
		census.type = VC_TEXT;
	if (index != label)
		tags = reader->place;
	out->type = census.format.type = census.type;
	tags.blank_only = census.blank_only;
	for (size_t i = 0; out->type == VC_NUMBER && census.format.doubtful && i < cells.n; i++)
		if (!vc_column_format_read(&value, &census.format, vc_cell_at(&cells, i),
		                           &reader->source->na))
			return vc_column_format_refuse(err, vc_cell_place(&cells, i),
			                               &census.format, vc_cell_at(&cells, i),
			                               "fix it, or name it in --na");
	return vc_tags_write(&out->format, tags, &census.format, &reader->source->na, arena, err);
}

bool vc_reader_pass(const struct vc_reader *reader, size_t index)
{
	const struct vc_column_format *format = &reader->rows.first.forms[index];

	vc_column_format_tell(reader->run, reader->rows.first_name,
	                      vc_reader_names(reader)->items[index].text, format);
	return vc_column_format_hides_comma(format);
}

bool vc_reader_groups(const struct vc_reader *reader, size_t index)
{
	const struct vc_layout *layout = reader->rows.layout;

	return layout->dialect == ',' && layout->forms[index].type == VC_NUMBER &&
	       layout->forms[index].decimal == VC_DECIMAL_POINT;
}

int vc_reader_column(struct vc_reader *reader, struct vc_column *out, size_t index,
                     const struct vc_column *like, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_batch *batch = &reader->rows.batch;

	if (like->type == VC_TEXT && !reader->counted &&
	    !VC_NEW(reader->counted, batch->n * batch->width))
		return vc_fail_memory(err);
	const struct vc_cells cells = cells_of(reader, index);

	return vc_match_column(out, matcher_of(reader, arena), &reader->rows.layout->forms[index],
	                       &cells, like, err);
}

int vc_reader_numbers(struct vc_reader *reader, const double **out, const size_t *indices,
                      size_t count, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_batch *batch = &reader->rows.batch;
	struct vc_plain_column *columns;

	if (!VC_TAKE(arena, columns, count))
		return vc_fail_memory(err);
	for (size_t k = 0; k < count; k++) {
		const struct vc_column_format *seen = &reader->rows.layout->forms[indices[k]];

		columns[k].index = indices[k];
		columns[k].points = seen->settled && seen->decimal == VC_DECIMAL_POINT;
		columns[k].failed = reader->source->na.count || seen->signs.percent;
		if (!columns[k].failed && !VC_TAKE(arena, columns[k].values, batch->n))
			return vc_fail_memory(err);
	}
	if (vc_read_plain_cells(columns, count, batch, reader->run, err) < 0)
		return -1;
	for (size_t k = 0; k < count; k++)
		out[k] = columns[k].failed ? NULL : columns[k].values;
	return 0;
}

void vc_reader_report(const struct vc_reader *reader)
{
	vc_row_stream_report(&reader->rows);
	vc_matcher_report(&reader->matcher);
}

void vc_reader_close(struct vc_reader *reader)
{
	if (!reader)
		return;
	vc_row_stream_close(&reader->rows);
	vc_dict_free(&reader->aligned);
	vc_dict_free(&reader->groups);
	vc_arena_free(&reader->arena);
	free(reader->counted);
	free(reader);
}
