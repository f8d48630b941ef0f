#include "feature/derive.h"
#include "data/whole/read_all.h"
#include "feature/monomial.h"
#include "parse/format_tags.h"
#include "parse/names.h"
#include <math.h>
#include <string.h>

static enum vc_type type_by_name(struct vc_span name)
{
	return vc_is_sparse_name(name) ? VC_SPARSE : VC_NUMBER;
}

/* Make room for the row roles, an outlet for each name so far, and one for the label. */
static int open_outlets(struct vc_deriver *deriver, struct vc_err *err)
{
	if (!VC_TAKE(&deriver->arena, deriver->outlets, VC_ROW_ROLES + deriver->names.count + 1))
		return vc_fail_memory(err);
	deriver->outlets += VC_ROW_ROLES;
	return 0;
}

static int add_label(struct vc_deriver *deriver, const char *name, const char *format,
                     uint32_t slot, bool comma, struct vc_err *err)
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
	deriver->outlets[count] = (struct vc_outlet){
	        .recipe = recipe, .comma = comma, .blank_only = vc_tags_read(format).blank_only};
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

static int bind_names(struct vc_deriver *deriver, struct vc_dict *inputs, struct vc_err *err)
{
	const struct vc_data *data = deriver->rows;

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
	return add_label(deriver, data->target.name, data->target.format, (uint32_t)data->d,
	                 data->comma_labels, err);
}

/* Bind the names so far to the table that was read whole. */
static int bind_data(struct vc_deriver *deriver, struct vc_err *err)
{
	const struct vc_data *data = deriver->data.all ? deriver->data.all : &deriver->data;
	struct vc_dict inputs = {0};
	struct vc_column *columns;

	deriver->rows = data;
	deriver->hold = deriver->data.hold;
	deriver->table = (struct vc_stage_table){
	        .columns = data->columns, .inputs = data->all_count, .used = data->d};
	for (size_t role = 0; role < VC_ROW_ROLES; role++)
		deriver->role_names[role] = data->passed[role].name;
	if (open_outlets(deriver, err) < 0)
		return -1;
	if (!VC_TAKE(&deriver->arena, columns, data->d + 1))
		return vc_fail_memory(err);
	memcpy(columns, data->x, data->d * sizeof *columns);
	columns[data->d] = (struct vc_column){
	        .type = VC_TEXT, .levels = data->target.classes, .codes = data->labels};
	deriver->chunk = (struct vc_typed_batch){.batch = {.n = data->n, .lines = data->lines},
	                                         .columns = columns};
	const int result = bind_names(deriver, &inputs, err);

	vc_dict_free(&inputs);
	return result;
}

int vc_derive_coded(struct vc_deriver *deriver, const struct vc_source *source,
                    const struct vc_coding *coding, const struct vc_run *run, struct vc_err *err)
{
	struct vc_source keeping = *source;

	keeping.keep_text = coding->scale == VC_SCALE_NONE;
	keeping.keep_sparse_text = true;
	deriver->run = run;
	if (vc_data_read(&deriver->data, &keeping, VC_AS_WRITTEN, run, err) < 0)
		return -1;
	if (vc_choose_recipes(&deriver->names, &deriver->data, coding, run, err) < 0)
		return -1;
	return bind_data(deriver, err);
}

static int open_stream(struct vc_deriver *deriver, const struct vc_source *source,
                       struct vc_err *err)
{
	if (vc_typed_stream_open(&deriver->typed, source, deriver->run, err) < 0)
		return -1;
	if (vc_reader_row_roles(deriver->typed.reader, &deriver->roles, err) < 0)
		return -1;
	deriver->hold = deriver->roles->hold;
	memcpy(deriver->role_names, deriver->roles->name, sizeof deriver->role_names);
	for (enum vc_row_role role = VC_WEIGHT; role <= VC_TIME; role++)
		deriver->role_commas[role] =
		        deriver->role_names[role] &&
		        vc_reader_pass(deriver->typed.reader, deriver->roles->column[role]);
	return 0;
}

static int bind_stream(struct vc_deriver *deriver, struct vc_err *err)
{
	static const struct vc_dict no_keys = {0};
	struct vc_typed_stream *typed = &deriver->typed;
	const size_t count = deriver->names.count;
	struct vc_column *wanted;
	struct vc_plan plan;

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
	return 0;
}

/* `label` is a column of the stream, whose first batch has been read. */
static int bind_label(struct vc_deriver *deriver, size_t label, struct vc_err *err)
{
	struct vc_typed_stream *typed = &deriver->typed;
	struct vc_column like;
	uint32_t slot;

	if (vc_reader_judge(typed->reader, &like, label, label, &deriver->arena, err) < 0)
		return -1;
	like.type = VC_TEXT;
	if (vc_typed_stream_slot(typed, &slot, label, VC_REQUEST_TYPED, &like, false, err) < 0)
		return -1;
	return add_label(deriver, like.name, like.format, slot,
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
	for (size_t j = 0; j + (*label != NULL) < header->count; j++) {
		struct vc_span name;

		if (vc_role_of_name(&name, header->items[j]) == VC_ROW_ROLES && name.length &&
		    vc_dict_add(&deriver->names, name) == VC_NONE)
			return vc_fail_memory(err);
	}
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
	if (open_stream(deriver, source, err) < 0)
		return -1;
	deriver->hold.bits = INFINITY;
	if (bind_stream(deriver, err) < 0)
		return -1;
	if (vc_typed_stream_label(typed, &label, name, err) < 0)
		return -1;
	if (name && label == VC_NONE)
		vc_tell(run, VC_NOTE, "%s: there is no column '%.80s', so no label is written",
		        vc_typed_stream_file(typed), name);
	if (vc_reader_next(typed->reader, &deriver->chunk.batch, err) < 0)
		return -1;
	if (label != VC_NONE && bind_label(deriver, label, err) < 0)
		return -1;
	return vc_derive_type_batch(deriver, err);
}

static int name_monomials(struct vc_deriver *deriver, const struct vc_column *inputs, size_t d,
                          size_t degree, struct vc_err *err)
{
	const char *file = vc_typed_stream_file(&deriver->typed);

	for (size_t j = 0; j < d; j++) {
		if (inputs[j].type == VC_SPARSE)
			return vc_fail(err, VC_EDATA,
			               "%s: column '%.80s' is a sparse vector, whose products are "
			               "too many; use svm-dual --kernel poly, or --ignore it",
			               file, inputs[j].name);
		if (inputs[j].type == VC_TEXT)
			return vc_fail(err, VC_EDATA,
			               "%s: column '%.80s' is text; run feature-code first, or "
			               "--ignore it",
			               file, inputs[j].name);
	}
	if (d == 0)
		return vc_fail(err, VC_EDATA, "%s: there is no input column besides the label",
		               file);
	return vc_monomial_names(&deriver->names, inputs, d, degree, err);
}

static int stream_monomials(struct vc_deriver *deriver, size_t degree, struct vc_err *err)
{
	struct vc_typed_stream *typed = &deriver->typed;
	struct vc_column *inputs;
	size_t *columns, label, d;

	if (!VC_TAKE(&deriver->arena, columns, typed->lookup.names->count) ||
	    !VC_TAKE(&deriver->arena, inputs, typed->lookup.names->count))
		return vc_fail_memory(err);
	if (vc_reader_roles(typed->reader, &label, columns, &d, err) < 0)
		return -1;
	if (vc_reader_next(typed->reader, &deriver->chunk.batch, err) < 0)
		return -1;
	for (size_t j = 0; j < d; j++)
		if (vc_reader_judge(typed->reader, &inputs[j], columns[j], label, &deriver->arena,
		                    err) < 0)
			return -1;
	if (name_monomials(deriver, inputs, d, degree, err) < 0)
		return -1;
	if (bind_stream(deriver, err) < 0)
		return -1;
	if (bind_label(deriver, label, err) < 0)
		return -1;
	return vc_derive_type_batch(deriver, err);
}

int vc_derive_monomials(struct vc_deriver *deriver, const struct vc_source *source, size_t degree,
                        const struct vc_run *run, struct vc_err *err)
{
	struct vc_source *keeping;

	if (!VC_TAKE(&deriver->arena, keeping, 1))
		return vc_fail_memory(err);
	*keeping = *source;
	keeping->keep_text = true;
	deriver->run = run;
	if (open_stream(deriver, keeping, err) < 0)
		return -1;
	if (!deriver->hold.present)
		return stream_monomials(deriver, degree, err);
	if (vc_read_all(&deriver->data, vc_reader_stream(deriver->typed.reader), VC_AS_WRITTEN,
	                err) < 0)
		return -1;
	if (name_monomials(deriver, deriver->data.x, deriver->data.d, degree, err) < 0)
		return -1;
	return bind_data(deriver, err);
}
