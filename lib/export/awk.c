/* A formula as an awk script: fixed code that reads the cells, the formula, and then tables that
 * say which cells there are. */
#include "export/awk.h"
#include "csv/writer.h"
#include "export/printer.h"
#include "parse/compose.h"
#include "parse/format_tags.h"
#include "parse/spelling.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* As a string constant, spelled as in a cell of TSV. */
static void quote(struct vc_buf *out, const char *before, struct vc_span text, const char *after)
{
	struct vc_buf cell = {0};

	vc_write_cell(&cell, text);
	vc_buf_text(out, before);
	vc_print_string(out, vc_span_in(&cell));
	vc_buf_text(out, after);
	vc_buf_retire(&cell, out);
}

static void print_number(struct vc_buf *out, double value)
{
	const bool tiny = value != 0 && fabs(value) < DBL_MIN; /* mawk refuses it as a constant */

	vc_buf_text(out, tiny ? "real(\"" : "");
	vc_buf_number(out, value);
	vc_buf_text(out, tiny ? "\")" : "");
}

static void print_other(struct vc_printer *printer, const struct vc_expr *expr)
{
	if (expr->op == VC_X_NUMBER) {
		print_number(printer->out, expr->number);
	} else if (expr->op == VC_X_ABOVE) {
		const struct vc_expr *a = expr->a;

		vc_print_operand(printer, a, VC_X_ABOVE);
		vc_buf_text(printer->out, " > ");
		vc_print_operand(printer, expr->b, VC_X_ABOVE);
		if (a->op == VC_X_VARIABLE && printer->formula->variables[a->index].may_miss)
			vc_buf_printf(printer->out, " && v[%u] < INF", (unsigned)a->index);
	} else {
		vc_print_coded(printer, expr);
	}
}

static bool assign(struct vc_printer *printer, uint32_t v)
{
	const struct vc_expr *value = printer->formula->variables[v].value;

	if (value->op == VC_X_KEYS)
		vc_buf_printf(printer->out, "\tv[%u] = add_keys(v[%u], %u, %u)\n", (unsigned)v,
		              (unsigned)value->a->index, (unsigned)value->b->index, (unsigned)v);
	else if (value->op != VC_X_CELL && v < printer->formula->step_count)
		vc_buf_printf(printer->out, "\tif (%u in made)", (unsigned)v);
	return value->op == VC_X_KEYS || value->op == VC_X_CELL;
}

static const struct vc_language language = {.forms = {[VC_X_MISSING] = "INF",
                                                      [VC_X_LOG] = "log($a)",
                                                      [VC_X_ABS] = "($a < 0 ? -$a : $a)",
                                                      [VC_X_FINITE] = "finite($a)",
                                                      [VC_X_EQUAL] = "$a == $b",
                                                      [VC_X_IS_MISSING] = "($a == INF)",
                                                      [VC_X_AND] = "$a && $b",
                                                      [VC_X_OR] = "$a || $b",
                                                      [VC_X_IF] = "$a ? $b : $c"},
                                            .print = print_other,
                                            .function = "function $n(v) {\n",
                                            .procedure = "function $n(v) {\n",
                                            .arguments = "(v)",
                                            .assign = assign};

/* As in model-apply, case is ignored only where that cannot confuse two levels. `letters` gathers
 * the levels for which it is. */
static void print_levels(struct vc_buf *out, struct vc_buf *letters,
                         const struct vc_formula_column *column)
{
	const bool text = column->recipe->type == VC_TEXT;
	struct vc_buf folded = {0};

	for (size_t i = 0; column->recipe->type != VC_SPARSE && i < column->blanks.count; i++) {
		vc_buf_printf(out, "  know(%u", (unsigned)column->variable);
		quote(out, ", ", column->blanks.items[i], ", INF, \"\")\n");
	}
	for (size_t i = 0; i < column->levels.count; i++) {
		vc_buf_clear(&folded);
		if (text && column->all_levels)
			vc_fold_case(&folded, column->levels.items[i]);
		vc_buf_text(letters, vc_buf_string(&folded));
		vc_buf_printf(out, "  know(%u", (unsigned)column->variable);
		quote(out, ", ", column->levels.items[i], ", ");
		vc_buf_size(out, i);
		quote(out, ", ", vc_span_in(&folded), ")\n");
	}
	vc_buf_retire(&folded, out);
}

/* The capitals and full-width forms of what occurs in levels. Unicode has none beyond its second
 * plane. */
static void print_capitals(struct vc_buf *out, const struct vc_buf *letters)
{
	struct vc_buf folded = {0};

	for (uint32_t letter = 'A'; letters->length && letter < 0x20000; letter++) {
		char bytes[4];
		const struct vc_span capital = {bytes, vc_utf8_encode(bytes, letter)};

		vc_buf_clear(&folded);
		vc_fold_case(&folded, capital);
		if (!vc_span_compare(capital, vc_span_in(&folded)) ||
		    !strstr(letters->text, vc_buf_string(&folded)))
			continue;
		quote(out, "  small[", capital, "] = ");
		/* To gsub, a bare & is the match itself. */
		quote(out, *vc_buf_string(&folded) == '&' ? "\"\\\\\" " : "", vc_span_in(&folded),
		      "\n");
	}
	vc_buf_retire(&folded, out);
}

static void list_operand(void *context, uint32_t variable)
{
	struct vc_dict *operands = context;
	char text[VC_NUMBER_SIZE];

	vc_format_size(text, variable);
	operands->arena.failed |= vc_dict_add(operands, vc_span_of(text)) == VC_NONE;
}

static void print_step(struct vc_buf *out, const struct vc_formula *formula, size_t v)
{
	static const char *const types[] = {"number", "date", "text", "sparse"};
	const struct vc_formula_variable *variable = &formula->variables[v];
	const struct vc_expr *value = variable->value;
	struct vc_dict operands = {0};

	vc_x_mentions(value, list_operand, &operands);
	vc_buf_printf(out, "  step(%zu, \"%s\"", v,
	              value->op == VC_X_CELL ? types[formula->columns[value->index].recipe->type]
	                                     : "made");
	quote(out, ", ", vc_span_of(variable->name ? variable->name : ""), ", \"");
	for (size_t i = 0; i < operands.count; i++)
		vc_buf_printf(out, "%s%s",
		              !i       ? ""
		              : i % 20 ? " "
		                       : "\" \" ",
		              operands.items[i].text);
	vc_buf_printf(out, "\", %d)\n", variable->may_miss);
	out->failed |= operands.arena.failed;
	vc_dict_free(&operands);
}

static void print_inputs(struct vc_buf *out, const struct vc_formula *formula)
{
	struct vc_buf letters = {0};

	for (size_t v = 0; v < formula->step_count; v++)
		print_step(out, formula, v);
	for (size_t j = 0; j < formula->model->input_count; j++)
		vc_buf_printf(out, "  input[++inputs] = %u\n", (unsigned)formula->inputs[j]->index);
	for (size_t j = 0; j < formula->column_count; j++) {
		const struct vc_formula_column *column = &formula->columns[j];

		const struct vc_tags tags = vc_tags_read(column->recipe->format);

		if (tags.decimal == VC_DECIMAL_COMMA)
			vc_buf_printf(out, "  dotted[%u] = 1\n", (unsigned)column->variable);
		if (tags.percent)
			vc_buf_printf(out, "  percent[%u] = 1\n", (unsigned)column->variable);
		print_levels(out, &letters, column);
	}
	print_capitals(out, &letters);
	vc_buf_retire(&letters, out);
	for (size_t v = 0; v < formula->count; v++) {
		const struct vc_expr *value = formula->variables[v].value;

		for (size_t k = 0; value->op == VC_X_KEYS && k < value->count; k++) {
			if (value->weights[k] == 0)
				continue;
			vc_buf_printf(out, "  weight[%zu, %zu] = ", v, k);
			print_number(out, value->weights[k]);
			vc_buf_char(out, '\n');
		}
	}
}

static void print_outputs(struct vc_buf *out, const struct vc_formula *formula)
{
	struct vc_buf text = {0};

	vc_buf_printf(out, "  classes = %zu; predicted = %u\n", formula->classes,
	              (unsigned)formula->predicted->index);
	for (size_t c = 0; c < formula->classes; c++) {
		const struct vc_span class = formula->model->target.classes->items[c];

		vc_buf_printf(out, "  score[%zu] = %u; class[%zu]", c,
		              (unsigned)formula->scores[c]->index, c);
		quote(out, " = ", class, "\n");
		vc_buf_clear(&text);
		vc_buf_printf(&text, "score(%s)", class.text);
		quote(out, "  score_names = score_names \"\\t\" ", vc_span_in(&text), "\n");
		if (!formula->members)
			continue;
		/* After a bar a class is written as within a cell, where a quote is nothing
		 * special. */
		vc_buf_clear(&text);
		vc_buf_printf(&text, "|%s", class.text);
		vc_buf_printf(out, "  member[%zu] = %u; listed[%zu]", c,
		              (unsigned)formula->members[c]->index, c);
		quote(out, " = substr(", vc_span_in(&text), ", 2)\n");
	}
	if (formula->low)
		vc_buf_printf(out, "  low = %u; high = %u\n", (unsigned)formula->low->index,
		              (unsigned)formula->high->index);
	vc_buf_printf(out, "  other_names = \"%s\\tpredicted\"\n",
	              formula->low       ? "\\tlow\\thigh"
	              : formula->members ? "\\tclasses"
	                                 : "");
	vc_buf_retire(&text, out);
}

static int write_awk(struct vc_showing *show, struct vc_formula *formula, struct vc_err *err)
{
	struct vc_buf *out = &show->text;
	struct vc_printer printer = {.out = out, .formula = formula, .language = &language};
	uint32_t *always, *for_scores;
	bool sparse = false;

	if (!VC_TAKE(&show->arena, always, formula->count) ||
	    !VC_TAKE(&show->arena, for_scores, formula->count))
		return vc_fail_memory(err);
	vc_output_uses(always, formula, false);
	vc_output_uses(for_scores, formula, true);
	for (size_t v = 0; v < formula->count; v++) {
		for_scores[v] = always[v] ? 0 : for_scores[v];
		sparse |= formula->variables[v].value->op == VC_X_KEYS;
	}
	vc_buf_text(out,
	            "#!/usr/bin/awk -f\n"
	            "# Written by model-show. Reads tab-separated text with a header, and appends\n"
	            "# the column `predicted`; with -v scores=1, the scores before it.\n\n");
	vc_print_lines(out, vc_awk_common);
	if (sparse)
		vc_print_lines(out, vc_awk_sparse);
	vc_print_procedure(&printer, "decide", always);
	vc_print_procedure(&printer, "find_scores", for_scores);
	vc_buf_text(out, "BEGIN {\n");
	print_inputs(out, formula);
	print_outputs(out, formula);
	vc_buf_text(out, "}\n");
	return 0;
}

int vc_show_awk(struct vc_showing *show, struct vc_err *err)
{
	if (vc_model_kernel(show->model) && !vc_lists_weights(show->model))
		return vc_show_refuse(show->model, "awk", "trees or a linear model", "c", err);
	return vc_export(show, write_awk, err);
}
