#include "feature/derive.h"
#include "csv/writer.h"
#include "data/roles.h"
#include "feature/monomial.h"
#include <string.h>

static enum vc_type type_by_name(struct vc_span name)
{
	return vc_is_sparse_name(name) ? VC_SPARSE : VC_NUMBER;
}

/* Make room for an outlet for each name so far, and one for the label. */
static int open_outlets(struct vc_deriver *deriver, struct vc_err *err)
{
	return VC_TAKE(&deriver->arena, deriver->outlets, deriver->names.count + 1)
	               ? 0
	               : vc_fail_memory(err);
}

static int add_label(struct vc_deriver *deriver, const char *name, uint32_t slot, bool comma,
                     struct vc_err *err)
{
	const size_t count = deriver->names.count;
	struct vc_recipe *recipe;

	if (vc_recipe_parse(&recipe, name, VC_TEXT, &deriver->arena, err) < 0)
		return -1;
	if (vc_dict_add(&deriver->names, vc_span_of(name)) == VC_NONE)
		return vc_fail_memory(err);
	if (deriver->names.count == count)
		return vc_fail(err, VC_EDATA,
		               "column '%.80s' would be both the label and an input; check -y, or "
		               "rename it",
		               name);
	recipe->slot = slot;
	deriver->outlets[count].recipe = recipe;
	deriver->outlets[count].comma = comma;
	return 0;
}

/* As a plan binds to a stream, but to the columns that the recipes were chosen for. */
static void bind_to_data(struct vc_recipe *recipe, const struct vc_data *data,
                         const struct vc_dict *inputs)
{
	const uint32_t slot = vc_dict_find(inputs, vc_span_of(recipe->name));

	if (slot != VC_NONE && data->x[slot].type == recipe->type) {
		recipe->slot = slot;
		return;
	}
	for (struct vc_recipe *part = recipe->first; part; part = part->next)
		bind_to_data(part, data, inputs);
	for (size_t i = 0; recipe->first && i < recipe->level_count; i++)
		if (recipe->levels[i].text)
			recipe->levels[i].code = vc_dict_find(data->x[recipe->first->slot].levels,
			                                      vc_span_of(recipe->levels[i].text));
}

static int bind_coded(struct vc_deriver *deriver, struct vc_dict *inputs, struct vc_err *err)
{
	const struct vc_data *data = &deriver->data;

	for (size_t j = 0; j < data->d; j++)
		if (vc_dict_add(inputs, vc_span_of(data->x[j].name)) == VC_NONE)
			return vc_fail_memory(err);
	for (size_t j = 0; j < deriver->names.count; j++) {
		const struct vc_span name = deriver->names.items[j];
		struct vc_recipe *recipe;

		if (vc_recipe_parse(&recipe, name.text, type_by_name(name), &deriver->arena, err) <
		    0)
			return -1;
		bind_to_data(recipe, data, inputs);
		deriver->outlets[j] = (struct vc_outlet){.recipe = recipe, .stride = 1};
		if (recipe->slot != VC_NONE && data->cells)
			deriver->outlets[j].cells = data->cells[recipe->slot];
	}
	return add_label(deriver, data->target.name, (uint32_t)data->d, data->comma_labels, err);
}

int vc_derive_coded(struct vc_deriver *deriver, const struct vc_source *source,
                    const struct vc_coding *coding, const struct vc_run *run, struct vc_err *err)
{
	const struct vc_data *data = &deriver->data;
	struct vc_dict inputs = {0};
	struct vc_source keeping = *source;
	struct vc_column *columns;

	keeping.keep_text = coding->scale == VC_SCALE_NONE;
	keeping.keep_sparse_text = true;
	deriver->run = run;
	if (vc_data_read(&deriver->data, &keeping, VC_AS_WRITTEN, run, err) < 0)
		return -1;
	if (vc_choose_recipes(&deriver->names, data, coding, run, err) < 0)
		return -1;
	if (open_outlets(deriver, err) < 0)
		return -1;
	if (!VC_TAKE(&deriver->arena, columns, data->d + 1))
		return vc_fail_memory(err);
	memcpy(columns, data->x, data->d * sizeof *columns);
	columns[data->d] = (struct vc_column){
	        .type = VC_TEXT, .levels = data->target.classes, .codes = data->labels};
	deriver->chunk = (struct vc_typed_batch){.batch = {.n = data->n, .lines = data->lines},
	                                         .columns = columns};
	const int result = bind_coded(deriver, &inputs, err);

	vc_dict_free(&inputs);
	return result;
}

/* Plan the names so far. `label` is a column of the stream, or VC_NONE. */
static int bind_stream(struct vc_deriver *deriver, uint32_t label, struct vc_err *err)
{
	static const struct vc_dict no_keys = {0};
	const struct vc_column text = {.type = VC_TEXT};
	struct vc_typed_stream *typed = &deriver->typed;
	const size_t count = deriver->names.count;
	struct vc_column *wanted;
	struct vc_plan plan;
	uint32_t slot;

	if (!VC_TAKE(&deriver->arena, wanted, count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < count; j++)
		wanted[j] = (struct vc_column){.name = deriver->names.items[j].text,
		                               .type = type_by_name(deriver->names.items[j]),
		                               .levels = &no_keys};
	if (open_outlets(deriver, err) < 0)
		return -1;
	if (vc_plan_make(&plan, typed, wanted, count, 0, err) < 0)
		return -1;
	for (size_t j = 0; j < count; j++) {
		deriver->outlets[j].recipe = plan.recipes[j];
		if (wanted[j].type == VC_SPARSE &&
		    typed->requests[plan.recipes[j]->slot].kind == VC_REQUEST_GATHERED)
			return vc_fail(
			        err, VC_EDATA,
			        "%s: column '%.80s' is absent; convert with data-convert --sparse",
			        vc_typed_stream_file(typed), wanted[j].name);
	}
	if (label == VC_NONE)
		return 0;
	if (vc_typed_stream_slot(typed, &slot, label, VC_REQUEST_TYPED, &text, false, err) < 0)
		return -1;
	return add_label(deriver, typed->lookup.names->items[label].text, slot,
	                 vc_reader_pass(typed->reader, label), err);
}

/* A table that ends with a recipe has no label, and *label is then NULL. */
static int copy_names(struct vc_deriver *deriver, const char **label, const struct vc_dict *header,
                      const char *coded, struct vc_err *err)
{
	struct vc_recipe *last;

	if (vc_recipe_parse(&last, header->items[header->count - 1].text, VC_NUMBER,
	                    &deriver->arena, err) < 0)
		return -1;
	*label = last->op == VC_OP_RAW ? last->name : NULL;
	for (size_t j = 0; j + (*label != NULL) < header->count; j++)
		if (header->items[j].length &&
		    vc_dict_add(&deriver->names, header->items[j]) == VC_NONE)
			return vc_fail_memory(err);
	if (!deriver->names.count)
		return vc_fail(err, VC_EDATA,
		               "%s: there is no column besides the label; give a table that "
		               "feature-code wrote",
		               coded);
	return 0;
}

int vc_derive_like(struct vc_deriver *deriver, const struct vc_source *source, const char *coded,
                   const struct vc_run *run, struct vc_err *err)
{
	const struct vc_source model = {.files = &coded, .file_count = 1, .header = true};
	struct vc_typed_stream *typed = &deriver->typed;
	struct vc_reader *reader;
	const char *name;
	uint32_t label;

	deriver->run = run;
	if (vc_reader_open(&reader, &model, run, err) < 0)
		return -1;
	const int result = copy_names(deriver, &name, vc_reader_names(reader), coded, err);

	vc_reader_close(reader);
	if (result < 0)
		return -1;
	if (vc_typed_stream_open(typed, source, run, err) < 0)
		return -1;
	if (vc_typed_stream_label(typed, &label, name, err) < 0)
		return -1;
	if (bind_stream(deriver, label, err) < 0)
		return -1;
	if (name && label == VC_NONE)
		vc_tell(run, VC_NOTE, "%s: there is no column '%.80s', so no label is written",
		        vc_typed_stream_file(typed), name);
	return vc_typed_stream_next(typed, &deriver->chunk, &deriver->chunk_arena, err);
}

static int type_input(struct vc_column *input, struct vc_typed_stream *typed, size_t column,
                      struct vc_err *err)
{
	const struct vc_span name = typed->lookup.names->items[column];

	if (vc_reader_judge(typed->reader, input, column, &typed->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < typed->source->text.count; i++)
		if (vc_span_is(name, typed->source->text.items[i]))
			input->type = VC_TEXT;
	if (input->type == VC_SPARSE)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s' is a sparse vector, whose products are too "
		               "many; use svm-dual --kernel poly, or --ignore it",
		               vc_typed_stream_file(typed), name.text);
	if (input->type == VC_TEXT)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s' is text; run feature-code first, or --ignore it",
		               vc_typed_stream_file(typed), name.text);
	return 0;
}

int vc_derive_monomials(struct vc_deriver *deriver, const struct vc_source *source, size_t degree,
                        const struct vc_run *run, struct vc_err *err)
{
	struct vc_typed_stream *typed = &deriver->typed;
	struct vc_column *inputs;
	size_t *columns, label, d;

	deriver->run = run;
	if (vc_typed_stream_open(typed, source, run, err) < 0)
		return -1;
	if (!VC_TAKE(&deriver->arena, columns, typed->lookup.names->count) ||
	    !VC_TAKE(&deriver->arena, inputs, typed->lookup.names->count))
		return vc_fail_memory(err);
	if (vc_reader_roles(typed->reader, &label, columns, &d, err) < 0)
		return -1;
	if (vc_reader_next(typed->reader, &deriver->chunk.batch, err) < 0)
		return -1;
	if (d == 0)
		return vc_fail(err, VC_EDATA, "%s: there is no input column besides the label",
		               vc_typed_stream_file(typed));
	for (size_t j = 0; j < d; j++)
		if (type_input(&inputs[j], typed, columns[j], err) < 0)
			return -1;
	if (vc_monomial_names(&deriver->names, inputs, d, degree, err) < 0)
		return -1;
	if (bind_stream(deriver, (uint32_t)label, err) < 0)
		return -1;
	return vc_typed_stream_type(typed, &deriver->chunk, &deriver->chunk_arena, err);
}

static int next_of_data(struct vc_deriver *deriver, struct vc_buf *out, struct vc_err *err)
{
	enum { MOST_ROWS = 1 << 16 };
	const struct vc_data *data = &deriver->data;
	size_t end = data->files ? deriver->next : data->n;

	/* A piece stays within one file, which its errors name. */
	while (end < data->n && end - deriver->next < MOST_ROWS &&
	       data->files[end] == data->files[deriver->next])
		end++;
	deriver->chunk.batch.file = vc_data_file(data, deriver->next);
	vc_progress(deriver->run, "writing", (double)deriver->next / (double)data->n);
	const int result = vc_print_rows(out, deriver->outlets, deriver->names.count,
	                                 &deriver->chunk, &deriver->next, end, deriver->run, err);

	deriver->done = deriver->next == data->n;
	return result;
}

static void point_at_cells(struct vc_deriver *deriver)
{
	const struct vc_batch *batch = &deriver->chunk.batch;

	for (size_t j = 0; j < deriver->names.count; j++) {
		struct vc_outlet *outlet = &deriver->outlets[j];

		if (outlet->recipe->slot < VC_SLOT_ZERO && outlet->recipe->key == VC_NONE) {
			outlet->cells =
			        batch->cells + deriver->typed.requests[outlet->recipe->slot].column;
			outlet->stride = batch->width;
		}
	}
}

static int next_of_stream(struct vc_deriver *deriver, struct vc_buf *out, struct vc_err *err)
{
	struct vc_typed_batch *chunk = &deriver->chunk;

	if (chunk->batch.n > 0 && deriver->next == chunk->batch.n) {
		vc_arena_free(&deriver->chunk_arena);
		deriver->next = 0;
		if (vc_typed_stream_next(&deriver->typed, chunk, &deriver->chunk_arena, err) < 0)
			return -1;
	}
	if (chunk->batch.n == 0) {
		deriver->done = true;
		vc_typed_stream_report(&deriver->typed);
		return vc_buf_check(out, err);
	}
	if (deriver->next == 0)
		point_at_cells(deriver);
	vc_progress(deriver->run, "writing", -1);
	return vc_print_rows(out, deriver->outlets, deriver->names.count, chunk, &deriver->next,
	                     chunk->batch.n, deriver->run, err);
}

int vc_derive_next(struct vc_deriver *deriver, struct vc_err *err)
{
	struct vc_buf *out = &deriver->text;

	if (!deriver->started) {
		vc_write_header(out, deriver->names.items, deriver->names.count);
		vc_buf_char(out, '\n');
		deriver->started = true;
	}
	return deriver->data.n ? next_of_data(deriver, out, err)
	                       : next_of_stream(deriver, out, err);
}

void vc_derive_close(struct vc_deriver *deriver)
{
	vc_buf_free(&deriver->text);
	vc_typed_stream_close(&deriver->typed);
	vc_data_free(&deriver->data);
	vc_dict_free(&deriver->names);
	vc_arena_free(&deriver->arena);
	vc_arena_free(&deriver->chunk_arena);
}
