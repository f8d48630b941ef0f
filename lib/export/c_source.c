/* A formula as one file of C99. */
#include "export/c_trees.h"
#include <string.h>

enum { MOST_ON_STACK = 16384 };

/* clang-format off */
static const char *const head[] = {
"/* Written by model-show. Compile it as C99 or later, and link with -lm. To get only the",
" * declarations, define MODEL_DECLARATIONS_ONLY and include this file. */",
"",
"/* A row is an array with a cell for each of model_columns. Only the members for the column's type",
" * are read. */",
"struct model_cell {",
"\tdouble number;        /* a number, or a date in seconds since 1970; NAN if missing */",
"\tconst char *text;     /* UTF-8; NULL if missing */",
"\tconst double *values; /* sparse: one for each of the column's keys, or NULL if all are 0 */",
"\tdouble others;        /* sparse: the sum of the squares of the values of any other keys */",
"};",
"",
"enum model_type { MODEL_NUMBER, MODEL_DATE, MODEL_TEXT, MODEL_SPARSE };",
"",
"struct model_column {",
"\tconst char *name;",
"\tenum model_type type;",
"\tconst char *const *levels; /* text: those that the model names; sparse: the keys */",
"\tconst char *const *blanks; /* text: words that mean missing */",
"};",
"",
NULL};

static const char *const declarations[] = {
"/* These lists, and those within a column, end with a null name. */",
"extern const struct model_column model_columns[MODEL_COLUMNS + 1];",
"extern const char *const model_classes[MODEL_CLASSES + 1];",
"",
"/* Safe to call from several threads. */",
"struct model_result model_predict(const struct model_cell *row);",
"",
"#ifndef MODEL_DECLARATIONS_ONLY",
"#include <math.h>",
"#include <string.h>",
"",
NULL};

static const char *const level_code[] = {
"static double level(const struct model_cell *row, int j)",
"{",
"\tconst struct model_column *column = &model_columns[j];",
"\tint i;",
"",
"\tif (!row[j].text)",
"\t\treturn NAN;",
"\tfor (i = 0; column->levels[i]; i++)",
"\t\tif (strcmp(row[j].text, column->levels[i]) == 0)",
"\t\t\treturn i;",
"\tfor (i = 0; column->blanks[i]; i++)",
"\t\tif (strcmp(row[j].text, column->blanks[i]) == 0)",
"\t\t\treturn NAN;",
"\treturn -1;",
"}",
"",
NULL};

static const char *const add_keys[] = {
"static double add_keys(double sum, const double *values, const double *weights, long count)",
"{",
"\tfor (long k = 0; values && k < count; k++)",
"\t\tsum += values[k] * weights[k];",
"\treturn sum;",
"}",
"",
NULL};

static const char *const kernel_sums[] = {
"/* Add to f[m] the terms of each function m. */",
"static void kernel_sums(double *f, const struct model_cell *row, const double *v)",
"{",
"\tconst double *u = coordinates;",
"\tconst struct sparse_entry *entry = entries;",
"\tconst struct term *term = terms;",
"\tdouble x[DENSE + 1], rest = 0;",
"",
"\tfor (long j = 0; j < DENSE; j++)",
"\t\tx[j] = v[features[j]];",
"\tfor (int j = 0; RBF && j < MODEL_COLUMNS; j++) {",
"\t\tif (model_columns[j].type != MODEL_SPARSE)",
"\t\t\tcontinue;",
"\t\trest += OTHERS_COUNT ? row[j].others : 0;",
"\t\tfor (long k = 0; row[j].values && model_columns[j].levels[k]; k++)",
"\t\t\trest += row[j].values[k] * row[j].values[k];",
"\t}",
"\tfor (long i = 0; i < VECTORS; i++, u += DENSE) {",
"\t\tdouble s = rest; /* the inner product, or with RBF the squared distance */",
"",
"\t\tfor (; entry->vector == i; entry++) {",
"\t\t\tconst double *values = row[entry->column].values;",
"\t\t\tconst double y = values ? values[entry->key] : 0;",
"",
"\t\t\ts += entry->value * (RBF ? entry->value - 2 * y : y);",
"\t\t}",
"\t\tfor (long j = 0; j < DENSE; j++)",
"\t\t\ts += RBF ? (x[j] - u[j]) * (x[j] - u[j]) : x[j] * u[j];",
"\t\tfor (s = kernel(s); term->vector == i; term++)",
"\t\t\tf[term->function] += term->coef * s;",
"\t}",
"}",
"",
NULL};
/* clang-format on */

static void print_list(struct vc_buf *out, const struct vc_dict *items)
{
	vc_buf_char(out, '{');
	for (size_t i = 0; items && i < items->count; i++) {
		vc_print_string(out, items->items[i]);
		vc_buf_text(out, i % 5 == 4 ? ",\n\t" : ", ");
	}
	vc_buf_text(out, "0}");
}

static void print_numbers(struct vc_buf *out, const double *values, size_t count)
{
	vc_buf_text(out, "[] = {\n\t");
	for (size_t i = 0; i < count; i++) {
		vc_print_real(out, values[i]);
		vc_buf_text(out, i % 4 == 3 ? ",\n\t" : ", ");
	}
	vc_buf_text(out, "0};\n\n");
}

static void print_interface(struct vc_buf *out, const struct vc_formula *formula)
{
	static const char *const types[] = {"NUMBER", "DATE", "TEXT", "SPARSE"};

	vc_print_lines(out, head);
	vc_buf_printf(out, "#define MODEL_COLUMNS %zu\n#define MODEL_CLASSES %zu\n",
	              formula->column_count, formula->classes);
	vc_buf_printf(out, "#define MODEL_COVER %d\n\nstruct model_result {\n",
	              formula->low || formula->members);
	vc_buf_text(out, formula->classes ? "\tint predicted; /* an index into model_classes "
	                                    "*/\n\tdouble scores[MODEL_CLASSES];\n"
	                                  : "\tdouble predicted;\n");
	vc_buf_text(out,
	            formula->members
	                    ? "\tint classes[MODEL_CLASSES]; /* 1 for each class in the set */\n"
	                    : "");
	vc_buf_text(out, formula->low ? "\tdouble low, high;\n};\n\n" : "};\n\n");
	vc_print_lines(out, declarations);
	vc_buf_text(out, "const struct model_column model_columns[MODEL_COLUMNS + 1] = {\n");
	for (size_t j = 0; j < formula->column_count; j++) {
		const struct vc_formula_column *column = &formula->columns[j];
		const enum vc_type type = column->recipe->type;

		vc_buf_text(out, "\t{");
		vc_print_string(out, vc_span_of(column->recipe->name));
		vc_buf_printf(out, ", MODEL_%s", types[type]);
		for (int blanks = 0; blanks < 2; blanks++) {
			vc_buf_text(out, ", (const char *const[])");
			print_list(out, !blanks           ? &column->levels
			                : type == VC_TEXT ? &column->blanks
			                                  : NULL);
		}
		vc_buf_text(out, "},\n");
	}
	vc_buf_text(out, "\t{0, MODEL_NUMBER, 0, 0}};\n\nconst char *const "
	                 "model_classes[MODEL_CLASSES + 1] = ");
	print_list(out, formula->model->target.classes);
	vc_buf_text(out, ";\n\n");
}

static void print_kernel_function(struct vc_buf *out, const struct vc_kernel *kernel)
{
	static const char *const values[] = {[VC_KERNEL_LINEAR] = "s",
	                                     [VC_KERNEL_POLY] = "pow(GAMMA * s + COEF0, DEGREE)",
	                                     [VC_KERNEL_RBF] = "exp(-GAMMA * fmax(s, 0))",
	                                     [VC_KERNEL_SIGMOID] = "tanh(GAMMA * s + COEF0)"};

	vc_buf_printf(out, "#define RBF %d\n#define DEGREE %u\n#define GAMMA (",
	              kernel->kind == VC_KERNEL_RBF, kernel->degree);
	vc_print_real(out, kernel->gamma);
	vc_buf_text(out, ")\n#define COEF0 (");
	vc_print_real(out, kernel->coef0);
	vc_buf_printf(out, ")\n\nstatic double kernel(double s)\n{\n\treturn %s;\n}\n\n",
	              values[kernel->kind]);
}

/* The sparse parts of the vectors, each value with its column and key. */
static void print_entries(struct vc_buf *out, const struct vc_formula *formula)
{
	const struct vc_model *model = formula->model;
	const struct vc_rows *vectors = &model->vectors;

	vc_buf_text(out,
	            "static const struct sparse_entry { long vector, column, key; double value; } "
	            "entries[] = {\n");
	for (size_t i = 0; vectors->starts && i < vectors->n; i++) {
		for (size_t p = vectors->starts[i], j = 0, first = 0; p < vectors->starts[i + 1];
		     p++) {
			for (; model->inputs[j].type != VC_SPARSE ||
			       vectors->keys[p] >= first + model->inputs[j].levels->count;
			     j++)
				first += model->inputs[j].type == VC_SPARSE
				                 ? model->inputs[j].levels->count
				                 : 0;
			vc_buf_printf(out, "\t{%zu, %td, %zu, ", i,
			              vc_x_column(formula, formula->inputs[j]) - formula->columns,
			              vectors->keys[p] - first);
			vc_print_real(out, vectors->values[p]);
			vc_buf_text(out, "},\n");
		}
	}
	vc_buf_text(out, "\t{-1, 0, 0, 0}};\n\n");
}

/* The terms of all machines, by vector, so that each kernel value is computed once. */
static void print_terms(struct vc_showing *show)
{
	const struct vc_model *model = show->model;
	struct vc_buf *by_vector;

	if (!VC_TAKE(&show->arena, by_vector, model->vectors.n))
		return;
	for (size_t m = 0; m < model->machine_count; m++) {
		for (size_t t = 0; t < model->machines[m].term_count; t++) {
			const struct vc_term *term = &model->machines[m].terms[t];

			vc_buf_printf(&by_vector[term->vector], "\t{%u, %zu, ",
			              (unsigned)term->vector, m);
			vc_print_real(&by_vector[term->vector], term->coef);
			vc_buf_text(&by_vector[term->vector], "},\n");
		}
	}
	vc_buf_text(
	        &show->text,
	        "static const struct term { long vector, function; double coef; } terms[] = {\n");
	for (size_t i = 0; i < model->vectors.n; i++) {
		vc_buf_text(&show->text, vc_buf_string(&by_vector[i]));
		vc_buf_retire(&by_vector[i], &show->text);
	}
	vc_buf_text(&show->text, "\t{-1, 0, 0}};\n\n");
}

static void print_kernel(struct vc_showing *show, const struct vc_formula *formula,
                         const struct vc_expr *sums)
{
	const struct vc_rows *vectors = &show->model->vectors;
	struct vc_buf *out = &show->text;

	vc_buf_printf(out, "#define VECTORS %zu\n#define DENSE %u\n", vectors->n,
	              (unsigned)sums->count);
	vc_buf_printf(out, "#define OTHERS_COUNT %d\n", !show->model->drops_unseen);
	print_kernel_function(out, vc_model_kernel(show->model));
	vc_buf_text(out, "static const long features[] = {");
	for (size_t j = 0; j < sums->count; j++)
		vc_buf_printf(out, "%u,%s", (unsigned)sums->terms[j]->index,
		              j % 16 == 15 ? "\n\t" : " ");
	vc_buf_text(out, "0};\n\nstatic const double coordinates");
	print_numbers(out, vectors->x, vectors->n * vectors->dense);
	print_entries(out, formula);
	print_terms(show);
	vc_print_lines(out, kernel_sums);
}

/* The tables and fixed functions that the variables in use need. */
static void print_support(struct vc_showing *show, const struct vc_formula *formula,
                          const uint32_t *uses)
{
	bool text = false, keys = false;

	for (size_t v = 0; v < formula->count; v++) {
		const struct vc_expr *value = formula->variables[v].value;

		text |= uses[v] && value->op == VC_X_CELL &&
		        formula->columns[value->index].recipe->type == VC_TEXT;
		if (uses[v] && value->op == VC_X_KERNEL && !value->index)
			print_kernel(show, formula, value);
		if (uses[v] && value->op == VC_X_KEYS) {
			vc_buf_printf(&show->text, "static const double weights%zu", v);
			print_numbers(&show->text, value->weights, value->count);
			keys = true;
		}
	}
	if (vc_model_forest(show->model))
		vc_print_tree_tables(&show->text, formula);
	if (text)
		vc_print_lines(&show->text, level_code);
	if (keys)
		vc_print_lines(&show->text, add_keys);
}

static bool assign(struct vc_printer *printer, uint32_t variable)
{
	const struct vc_formula *formula = printer->formula;
	const struct vc_expr *value = formula->variables[variable].value;
	const unsigned v = variable, index = value->index;
	struct vc_buf *out = printer->out;

	for (size_t k = 0; vc_model_forest(formula->model) && k < formula->sum_count; k++) {
		if (formula->sums[k]->index == variable) {
			vc_buf_printf(out, "\tv[%u] = add_trees(v, %zu);\n", v, k);
			return true;
		}
	}
	if (value->op == VC_X_CELL && formula->columns[index].recipe->type == VC_TEXT)
		vc_buf_printf(out, "\tv[%u] = level(row, %u);\n", v, index);
	else if (value->op == VC_X_CELL)
		vc_buf_printf(out, "\tv[%u] = row[%u].number;\n", v, index);
	else if (value->op == VC_X_KEYS)
		vc_buf_printf(out, "\tv[%u] = add_keys(v[%u], row[%td].values, weights%u, %u);\n",
		              v, (unsigned)value->a->index,
		              vc_x_column(formula, value->b) - formula->columns, v,
		              (unsigned)value->count);
	else if (value->op == VC_X_KERNEL && !index)
		vc_buf_printf(
		        out,
		        "\tmemset(v + %u, 0, %zu * sizeof *v);\n\tkernel_sums(v + %u, row, v);\n",
		        v, formula->sum_count, v);
	return value->op == VC_X_CELL || value->op == VC_X_KEYS || value->op == VC_X_KERNEL;
}

static void print_other(struct vc_printer *printer, const struct vc_expr *expr)
{
	if (expr->op == VC_X_NUMBER)
		vc_print_real(printer->out, expr->number);
	else
		vc_print_coded(printer, expr);
}

static const struct vc_language language = {.forms = {[VC_X_MISSING] = "NAN",
                                                      [VC_X_LOG] = "log($a)",
                                                      [VC_X_ABS] = "fabs($a)",
                                                      [VC_X_ABOVE] = "$a > $b",
                                                      [VC_X_EQUAL] = "$a == $b",
                                                      [VC_X_IS_MISSING] = "isnan($a)",
                                                      [VC_X_AND] = "$a && $b",
                                                      [VC_X_OR] = "$a || $b",
                                                      [VC_X_IF] = "$a ? $b : $c"},
                                            .print = print_other,
                                            .function = "static double $n(const double *v)\n{\n",
                                            .procedure =
                                                    "static void $n(const struct model_cell *row, "
                                                    "double *v)\n{\n\t(void)row, (void)v;\n",
                                            .arguments = "(row, v)",
                                            .assign = assign};

static void print_predict(struct vc_buf *out, const struct vc_formula *formula)
{
	vc_buf_printf(
	        out,
	        "struct model_result model_predict(const struct model_cell *row)\n{\n"
	        "\t%sdouble v[%zu] = {0};\n\tstruct model_result result;\n\n\tcompute(row, v);\n",
	        formula->count > MOST_ON_STACK ? "static _Thread_local " : "", formula->count);
	vc_buf_printf(out, "\tresult.predicted = %sv[%u];\n", formula->classes ? "(int)" : "",
	              (unsigned)formula->predicted->index);
	for (size_t c = 0; c < formula->classes; c++) {
		vc_buf_printf(out, "\tresult.scores[%zu] = v[%u];\n", c,
		              (unsigned)formula->scores[c]->index);
		if (formula->members)
			vc_buf_printf(out, "\tresult.classes[%zu] = v[%u] > 0;\n", c,
			              (unsigned)formula->members[c]->index);
	}
	if (formula->low)
		vc_buf_printf(out, "\tresult.low = v[%u];\n\tresult.high = v[%u];\n",
		              (unsigned)formula->low->index, (unsigned)formula->high->index);
	vc_buf_text(out, "\treturn result;\n}\n#endif\n");
}

static int write_c(struct vc_showing *show, struct vc_formula *formula, struct vc_err *err)
{
	struct vc_printer printer = {.out = &show->text, .formula = formula, .language = &language};
	uint32_t *uses;

	if (!VC_TAKE(&show->arena, uses, formula->count))
		return vc_fail_memory(err);
	vc_note_spelling(show, formula);
	vc_output_uses(uses, formula, true);
	print_interface(&show->text, formula);
	print_support(show, formula, uses);
	vc_print_procedure(&printer, "compute", uses);
	print_predict(&show->text, formula);
	return show->arena.failed ? vc_fail_memory(err) : 0;
}

int vc_show_c(struct vc_showing *show, struct vc_err *err)
{
	return vc_export(show, write_c, err);
}
