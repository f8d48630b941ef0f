#include "describe/show.h"
#include "csv/writer.h"
#include <math.h>

uint32_t vc_sought_class(const struct vc_model *model)
{
	return model->cut.present ? model->cut.positive : model->target.positive;
}

double vc_shown_sign(const struct vc_model *model)
{
	return model->rule == VC_SOFTMAX && vc_class_count(&model->target) == 2 &&
	                       !vc_sought_class(model)
	               ? -1
	               : 1;
}

const double *vc_weights_of(const struct vc_showing *show, size_t m)
{
	vc_machine_weights(show->weights, show->model, m);
	for (size_t j = 0; vc_shown_sign(show->model) < 0 && j < show->feature_count; j++)
		show->weights[j] = -show->weights[j];
	return show->weights;
}

bool vc_lists_weights(const struct vc_model *model)
{
	const size_t most = (size_t)1 << 24,
	             features = vc_feature_count(model->inputs, model->input_count);

	return vc_model_has_weights(model) ||
	       (vc_model_is_linear(model) && model->machine_count * features <= most);
}

int vc_showing_open(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const struct vc_column *inputs = model->inputs;
	const size_t count = model->input_count;

	show->recipes = vc_arena_take(&show->arena, count, sizeof(struct vc_recipe *));
	VC_TAKE(&show->arena, show->features, vc_feature_count(inputs, count));
	VC_TAKE(&show->arena, show->weights, vc_feature_count(inputs, count));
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

	if (!vc_model_tree(model) && !vc_model_forest(model))
		return 0;
	show->outline.digits = show->digits;
	return vc_outline_open(&show->outline, model, show->recipes, &show->arena, err);
}

bool vc_is_additive(const struct vc_model *model)
{
	const struct vc_forest *forest = vc_model_forest(model);

	for (size_t t = 0; forest && t < forest->count; t++) {
		const struct vc_tree *tree = &forest->trees[t];

		for (size_t i = 1; i < tree->count; i++)
			if (tree->nodes[i].left && tree->nodes[i].input != tree->nodes->input)
				return false;
	}
	return forest != NULL;
}

const char *vc_suited_form(const struct vc_model *model)
{
	if (vc_model_forest(model))
		return vc_is_additive(model) ? "scorecard" : "importance";
	return vc_model_tree(model) ? "rules" : vc_lists_weights(model) ? "weights" : "support";
}

int vc_show_refuse(const struct vc_model *model, const char *as, const char *needs,
                   const char *instead, struct vc_err *err)
{
	return vc_fail(err, VC_EDATA, "--as %s needs %s, and this is %s; try --as %s", as, needs,
	               vc_model_noun(model), instead ? instead : vc_suited_form(model));
}

double vc_deciding_sum(const struct vc_model *model)
{
	const struct vc_machine *machine = model->machines;
	const bool softmax = model->rule == VC_SOFTMAX;
	const double at = model->cut.at;

	if (vc_class_count(&model->target) != 2 ||
	    !(softmax || (model->rule == VC_VOTE && model->machine_count == 1)))
		return NAN;
	if (!model->cut.present)
		return 0;
	const double sign = model->cut.positive == (softmax ? 1 : machine->positive) ? 1 : -1;

	if (!vc_model_has_probabilities(model))
		return sign * at;
	const double odds = sign * (log(fmax(at, 0)) - log(fmax(1 - at, 0)));

	if (softmax || !(machine->slope > 0))
		return softmax ? odds : NAN;
	/* Calibrated odds never go against the sign of the sum: see model/decide.c. */
	const double plain = (odds - machine->shift) / machine->slope,
	             faint = 1e3 * odds / machine->slope;

	return odds > 0 ? fmax(0, fmin(plain, faint)) : fmin(0, fmax(plain, faint));
}

void vc_say_meaning(struct vc_buf *out, const struct vc_showing *show, const char *what)
{
	const struct vc_model *model = show->model;
	const struct vc_dict *classes = model->target.classes;
	const double sum = vc_shown_sign(model) * vc_deciding_sum(model);

	vc_say_text(out, model->target.name);
	if (!classes) {
		vc_buf_printf(out, " is the sum of %s.\n", what);
	} else if (!isnan(sum)) {
		const uint32_t above =
		        model->rule == VC_VOTE ? model->machines->positive : vc_sought_class(model);

		vc_buf_text(out, " is ");
		vc_say_text(out, classes->items[above].text);
		vc_buf_printf(out, " where the sum of %s is above ", what);
		vc_say_digits(out, sum, show->digits ? show->digits : 5);
		vc_buf_text(out, ", else ");
		vc_say_text(out, classes->items[!above].text);
		vc_buf_text(out, ".\n");
		if (model->rule == VC_SOFTMAX) {
			vc_buf_text(out, "The sum is the log odds of ");
			vc_say_text(out, classes->items[above].text);
			vc_buf_text(out, ": its probability is 1 / (1 + exp(-sum)).\n");
		}
	} else if (model->cut.present) {
		vc_buf_printf(out, " is decided by the cut, on a score made from the sum of %s.\n",
		              what);
	} else if (model->rule == VC_VOTE) {
		vc_buf_printf(out,
		              " is chosen by vote: `for` where the sum of %s is above 0, else "
		              "`against`.\n",
		              what);
	} else {
		vc_buf_printf(out, " is the class whose sum of %s is the largest.\n", what);
	}
	vc_buf_char(out, '\n');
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
	vc_say_digits(&show->cell, value, show->digits ? show->digits : show->brief ? 5 : 17);
	vc_tab_put(show, column);
}

void vc_tab_sides(struct vc_showing *show, const struct vc_machine *machine)
{
	const struct vc_model *model = show->model;

	if (model->rule == VC_VALUE || (show->brief && model->machine_count == 1))
		return;
	const uint32_t positive = vc_shown_sign(model) < 0 ? 0 : machine->positive;

	vc_tab_text(show, "for", model->target.classes->items[positive].text);
	if (model->rule == VC_VOTE)
		vc_tab_text(show, "against", model->target.classes->items[machine->negative].text);
	else if (!isnan(vc_deciding_sum(model)))
		vc_tab_text(show, "against", model->target.classes->items[!positive].text);
}
