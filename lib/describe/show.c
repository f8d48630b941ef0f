#include "describe/show.h"
#include "csv/writer.h"

int vc_showing_open(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const struct vc_column *inputs = model->inputs;
	const size_t count = model->input_count;

	show->recipes = vc_arena_take(&show->arena, count, sizeof(struct vc_recipe *));
	VC_TAKE(&show->arena, show->features, vc_feature_count(inputs, count));
	if (show->arena.failed)
		return vc_fail_memory(err);
	for (size_t j = 0; j < count; j++) {
		if (vc_recipe_parse(&show->recipes[j], inputs[j].name, inputs[j].type, &show->arena,
		                    err) < 0)
			return -1;
		show->recipes[j]->format = inputs[j].format;
		if (inputs[j].type != VC_SPARSE)
			show->features[show->feature_count++].recipe = show->recipes[j];
	}
	for (size_t j = 0; j < count; j++)
		for (size_t k = 0; inputs[j].type == VC_SPARSE && k < inputs[j].levels->count; k++)
			show->features[show->feature_count++] = (struct vc_feature){
			        show->recipes[j], inputs[j].levels->items[k].text};
	return vc_model_tree(model)
	               ? vc_outline_open(&show->outline, model, show->recipes, &show->arena, err)
	               : 0;
}

void vc_showing_free(struct vc_showing *show)
{
	vc_outline_close(&show->outline);
	vc_buf_free(&show->text);
	vc_buf_free(&show->cell);
	vc_candidates_free(&show->table);
	vc_arena_free(&show->arena);
}

void vc_feature_name(struct vc_buf *out, const struct vc_feature *feature)
{
	const struct vc_span name = vc_span_of(feature->recipe->name);

	vc_buf_add(out, name.text, name.length - (feature->key && name.length));
	if (feature->key)
		vc_buf_printf(out, "%s]", feature->key);
}

void vc_tab_columns(struct vc_showing *show, const char *names)
{
	for (struct vc_span rest = vc_span_of(names), name; vc_span_next(&name, &rest, ' ');)
		show->text.failed |= vc_dict_add(&show->table.columns, name) == VC_NONE;
}

void vc_tab_row(struct vc_showing *show)
{
	struct vc_err memory;

	show->text.failed |= vc_candidates_add_row(&show->table, &memory) < 0;
}

void vc_tab_put(struct vc_showing *show, const char *column)
{
	struct vc_candidates *table = &show->table;
	struct vc_buf escaped = {0};
	struct vc_err memory;
	size_t index = 0;

	(show->brief ? vc_escape_terminal : vc_write_cell)(&escaped, vc_span_in(&show->cell));
	show->text.failed |= show->cell.failed;
	show->text.failed |= vc_candidates_column(table, &index, column, &memory) < 0;
	if (!show->text.failed)
		show->text.failed = vc_candidates_set(table, table->n - 1, index,
		                                      vc_span_in(&escaped), &memory) < 0;
	vc_buf_clear(&show->cell);
	vc_buf_retire(&escaped, &show->text);
}

void vc_tab_text(struct vc_showing *show, const char *column, const char *text)
{
	vc_buf_text(&show->cell, text);
	vc_tab_put(show, column);
}

void vc_tab_number(struct vc_showing *show, const char *column, double value)
{
	if (show->brief)
		vc_say_digits(&show->cell, value, 5);
	else
		vc_buf_number(&show->cell, value + 0.0);
	vc_tab_put(show, column);
}

void vc_tab_sides(struct vc_showing *show, const struct vc_machine *machine)
{
	const struct vc_model *model = show->model;

	if (model->rule == VC_VALUE || (show->brief && model->machine_count == 1))
		return;
	vc_tab_text(show, "for", model->target.classes->items[machine->positive].text);
	if (model->rule == VC_VOTE)
		vc_tab_text(show, "against", model->target.classes->items[machine->negative].text);
}
