/* A tree or a linear model as an awk script: fixed code, then the model as tables. */
#include "export/awk.h"
#include "csv/writer.h"
#include "describe/show.h"
#include "describe/words.h"
#include "parse/compose.h"
#include "parse/format_tags.h"
#include "parse/spelling.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { LITERAL_BYTES = 200 }; /* mawk limits the length of one string constant */

struct script {
	struct vc_buf *out, cell, folded;
	struct vc_buf letters; /* all the folded levels */
	struct vc_dict pooled; /* columns whose rare levels go unnamed */
	const struct vc_model *model;
	size_t steps;
};

/* As a string constant in plain ASCII, spelled as in a cell of TSV. */
static void quote(struct script *script, struct vc_span text)
{
	struct vc_buf *out = script->out;

	vc_buf_clear(&script->cell);
	vc_write_cell(&script->cell, text);
	vc_buf_char(out, '"');
	for (size_t i = 0; i < script->cell.length; i++) {
		const unsigned char byte = (unsigned char)script->cell.text[i];

		if (i && i % LITERAL_BYTES == 0)
			vc_buf_text(out, "\" \"");
		if (byte < ' ' || byte > '~')
			vc_buf_printf(out, "\\%03o", byte);
		else
			vc_buf_printf(out, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
	}
	vc_buf_char(out, '"');
}

static void constant(struct vc_buf *out, const char *before, double value, const char *after)
{
	const bool tiny = value != 0 && fabs(value) < DBL_MIN; /* mawk refuses it as a constant */

	vc_buf_printf(out, "%s%s", before, tiny ? "0 + \"" : "");
	if (isinf(value))
		vc_buf_text(out, value < 0 ? "-INF" : "INF");
	else
		vc_buf_number(out, value);
	vc_buf_printf(out, "%s%s", tiny ? "\"" : "", after);
}

static void know_level(struct script *script, const char *column, struct vc_span level)
{
	vc_buf_clear(&script->folded);
	vc_fold_case(&script->folded, level);
	vc_buf_text(&script->letters, vc_buf_string(&script->folded));
	vc_buf_text(script->out, "  know(");
	quote(script, vc_span_of(column));
	vc_buf_text(script->out, ", ");
	quote(script, level);
	vc_buf_text(script->out, ", ");
	quote(script, vc_span_in(&script->folded));
	vc_buf_text(script->out, ")\n");
}

static void write_levels(struct script *script, const struct vc_recipe *recipe, size_t number)
{
	const char *column = recipe->first->name;
	/* As in model-apply, case is ignored only where every level of training is known. */
	const bool complete = !vc_model_tree(script->model) &&
	                      vc_dict_find(&script->pooled, vc_span_of(column)) == VC_NONE;

	for (size_t i = 0; i < recipe->level_count; i++) {
		const char *level = recipe->levels[i].text;

		vc_buf_printf(script->out, "  listed[%zu, ", number);
		quote(script, vc_span_of(level ? level : ""));
		vc_buf_text(script->out, "] = 1\n");
		if (level && complete)
			know_level(script, column, vc_span_of(level));
	}
}

static void write_format(struct vc_buf *out, const char *tags, size_t number)
{
	double marker;

	if (vc_tags_dotted(tags))
		vc_buf_printf(out, "  dotted[%zu] = 1\n", number);
	while (vc_tags_next_marker(&marker, &tags)) {
		vc_buf_printf(out, "  marker[%zu, ++markers[%zu]]", number, number);
		constant(out, " = ", marker, "\n");
	}
}

/* The operands of a step take consecutive numbers. */
static void write_step(struct script *script, const struct vc_recipe *recipe, size_t number)
{
	static const char *const types[] = {"number", "date", "text", "sparse"};
	static const char *const ops[] = {
	        [VC_OP_EPOCH] = "epoch", [VC_OP_Z] = "z",         [VC_OP_RANGE] = "range",
	        [VC_OP_FILL] = "fill",   [VC_OP_BIN] = "bin",     [VC_OP_MISS] = "miss",
	        [VC_OP_IS] = "is",       [VC_OP_OTHER] = "other", [VC_OP_MUL] = "mul",
	        [VC_OP_POW] = "pow"};
	size_t operand = script->steps + 1;

	vc_buf_printf(script->out, "  step(%zu, \"%s\", ", number,
	              recipe->op == VC_OP_RAW ? types[recipe->type] : ops[recipe->op]);
	quote(script, vc_span_of(recipe->name));
	vc_buf_printf(script->out, ", %zu, %zu", recipe->first ? operand : 0,
	              recipe->next ? number + 1 : 0);
	constant(script->out, ", ", recipe->a, "");
	constant(script->out, ", ", recipe->b, ")\n");
	write_format(script->out, recipe->format, number);
	if (recipe->levels && recipe->first)
		write_levels(script, recipe, number);
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		script->steps++;
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		write_step(script, part, operand++);
}

static void find_pooled(struct script *script, const struct vc_recipe *recipe)
{
	for (const struct vc_recipe *part = recipe->first; part; part = part->next) {
		if (recipe->op == VC_OP_OTHER &&
		    vc_dict_add(&script->pooled, vc_span_of(part->name)) == VC_NONE)
			script->out->failed = true;
		find_pooled(script, part);
	}
}

/* The capitals of the letters that occur in levels. No letter from U+1F00 on is ever folded. */
static void write_capitals(struct script *script)
{
	for (uint32_t letter = 'A'; script->letters.length && letter < 0x1f00; letter++) {
		char bytes[4];
		const struct vc_span capital = {bytes, vc_utf8_encode(bytes, letter)};

		vc_buf_clear(&script->folded);
		vc_fold_case(&script->folded, capital);
		if (!vc_span_compare(capital, vc_span_in(&script->folded)) ||
		    !strstr(script->letters.text, vc_buf_string(&script->folded)))
			continue;
		vc_buf_text(script->out, "  small[");
		quote(script, capital);
		vc_buf_text(script->out, "] = ");
		quote(script, vc_span_in(&script->folded));
		vc_buf_char(script->out, '\n');
	}
}

static void write_inputs(struct script *script, struct vc_recipe *const *recipes)
{
	const struct vc_model *model = script->model;

	for (size_t j = 0; j < model->input_count; j++)
		find_pooled(script, recipes[j]);
	vc_buf_printf(script->out, "  inputs = %zu\n", model->input_count);
	for (size_t j = 0; j < model->input_count; j++) {
		const struct vc_column *input = &model->inputs[j];

		vc_buf_printf(script->out, "  input[%zu] = %zu\n", j + 1, ++script->steps);
		write_step(script, recipes[j], script->steps);
		for (size_t k = 0; input->type == VC_TEXT && k < input->levels->count; k++)
			know_level(script, input->name, input->levels->items[k]);
	}
	write_capitals(script);
}

static void write_tree(struct script *script)
{
	const struct vc_model *model = script->model;
	struct vc_buf *out = script->out;

	for (size_t i = 0; i < model->tree.count; i++) {
		const struct vc_node *node = &model->tree.nodes[i];

		if (!node->left) {
			vc_buf_printf(out, "  leaf[%zu] = ", i + 1);
			char number[VC_NUMBER_SIZE];

			vc_format_number(number, node->value + 0.0);
			quote(script, model->target.classes
			                      ? model->target.classes->items[node->label]
			                      : vc_span_of(number));
			vc_buf_char(out, '\n');
			continue;
		}
		const struct vc_column *input = &model->inputs[node->input];

		vc_buf_printf(out, "  test(%zu, %zu", i + 1, (size_t)node->input + 1);
		constant(out, ", ", input->type == VC_TEXT ? 0 : node->cut, "");
		vc_buf_printf(out, ", %d, %zu)\n", node->missing_left, (size_t)node->right + 1);
		for (size_t k = 0; input->type == VC_TEXT && k < node->level_count; k++) {
			vc_buf_printf(out, "  left[%zu, ", i + 1);
			quote(script,
			      input->levels->items[model->tree.levels[node->first_level + k]]);
			vc_buf_text(out, "] = 1\n");
		}
	}
}

static void write_keys(struct script *script)
{
	const struct vc_model *model = script->model;
	size_t feature = 0;

	for (size_t j = 0; j < model->input_count; j++)
		feature += model->inputs[j].type != VC_SPARSE;
	for (size_t j = 0; j < model->input_count; j++) {
		const struct vc_column *input = &model->inputs[j];

		for (size_t k = 0; input->type == VC_SPARSE && k < input->levels->count; k++) {
			vc_buf_printf(script->out, "  key[%zu, ", j + 1);
			quote(script, input->levels->items[k]);
			vc_buf_printf(script->out, "] = %zu\n", ++feature);
		}
	}
}

static void write_machines(struct script *script)
{
	static const char *const rules[] = {
	        [VC_VOTE] = "vote", [VC_LARGEST] = "largest", [VC_VALUE] = "value"};
	const struct vc_model *model = script->model;
	const size_t features = vc_feature_count(model->inputs, model->input_count);
	struct vc_buf *out = script->out;

	vc_buf_printf(out, "  rule = \"%s\"; machines = %zu; classes = %zu\n", rules[model->rule],
	              model->machine_count, vc_class_count(&model->target));
	for (size_t c = 0; c < vc_class_count(&model->target); c++) {
		vc_buf_printf(out, "  class[%zu] = ", c + 1);
		quote(script, model->target.classes->items[c]);
		vc_buf_char(out, '\n');
	}
	write_keys(script);
	for (size_t m = 1; m <= model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m - 1];

		vc_buf_printf(out, "  positive[%zu] = %zu; negative[%zu] = %zu; bias[%zu]", m,
		              (size_t)machine->positive + 1, m, (size_t)machine->negative + 1, m);
		constant(out, " = ", machine->bias, "\n");
		for (size_t j = 0; j < features; j++) {
			if (machine->w[j] != 0) {
				vc_buf_printf(out, "  weight[%zu, %zu]", m, j + 1);
				constant(out, " = ", machine->w[j], "\n");
			}
		}
	}
}

static void write_lines(struct vc_buf *out, const char *const *lines)
{
	for (; *lines; lines++)
		vc_buf_printf(out, "%s\n", *lines);
}

int vc_show_awk(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	struct vc_buf *out = &show->text;
	struct script script = {.out = out, .model = model};

	if (vc_model_kernel(model))
		return vc_show_refuse(model, "awk", "a tree or a linear model", err);
	vc_buf_text(out,
	            "#!/usr/bin/awk -f\n"
	            "# Written by model-show. Reads tab-separated text with a header, and appends\n"
	            "# the column `predicted`. The model is in the tables at the end.\n\n");
	write_lines(out, vc_awk_common);
	write_lines(out, vc_model_tree(model) ? vc_awk_tree : vc_awk_linear);
	vc_buf_text(out, "BEGIN {\n");
	write_inputs(&script, show->recipes);
	if (vc_model_tree(model))
		write_tree(&script);
	else
		write_machines(&script);
	vc_buf_text(out, "}\n");
	vc_buf_retire(&script.cell, out);
	vc_buf_retire(&script.folded, out);
	vc_buf_retire(&script.letters, out);
	vc_dict_free(&script.pooled);
	return 0;
}
