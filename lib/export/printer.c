#include "export/printer.h"
#include "parse/format_tags.h"
#include <string.h>

/* mawk limits the length of one string constant, and compilers are slow on long functions. */
enum { LITERAL_BYTES = 200, PART_STATEMENTS = 200 };

static const char *const arithmetic[VC_X_COUNT] = {
        [VC_X_EXP] = "exp($a)",     [VC_X_FINITE] = "$a",   [VC_X_MUL] = "$a * $b",
        [VC_X_DIV] = "$a / $b",     [VC_X_ADD] = "$a + $b", [VC_X_SUB] = "$a - $b",
        [VC_X_AT_MOST] = "$a <= $b"};

/* Higher binds tighter; 0 is an atom or a call. AND and OR rank alike, so they get parentheses. */
static int precedence(enum vc_expr_op op)
{
	static const int ranks[VC_X_COUNT] = {
	        [VC_X_MUL] = 5,     [VC_X_DIV] = 5,   [VC_X_ADD] = 4,   [VC_X_SUB] = 4,
	        [VC_X_AT_MOST] = 3, [VC_X_ABOVE] = 3, [VC_X_EQUAL] = 3, [VC_X_AND] = 2,
	        [VC_X_OR] = 2,      [VC_X_IF] = 1};

	return ranks[op];
}

static void print_within(struct vc_printer *printer, const struct vc_expr *expr, enum vc_expr_op op,
                         bool first)
{
	while (expr->op == VC_X_FINITE && !printer->language->forms[VC_X_FINITE])
		expr = expr->a;
	const int own = precedence(expr->op), outer = precedence(op);
	const bool closed = expr->op == VC_X_IF && !printer->language->forms[VC_X_IF];
	const bool bare =
	        !own || closed || own > outer || (first && expr->op == op && op != VC_X_IF);

	vc_buf_text(printer->out, bare ? "" : "(");
	vc_print(printer, expr);
	vc_buf_text(printer->out, bare ? "" : ")");
}

void vc_print_operand(struct vc_printer *printer, const struct vc_expr *expr, enum vc_expr_op op)
{
	print_within(printer, expr, op, false);
}

void vc_print(struct vc_printer *printer, const struct vc_expr *expr)
{
	const char *form = printer->language->forms[expr->op], *at;

	if (!form && !(form = arithmetic[expr->op])) {
		printer->language->print(printer, expr);
		return;
	}
	for (; (at = strchr(form, '$')); form = at + 2) {
		vc_buf_add(printer->out, form, (size_t)(at - form));
		print_within(printer,
		             at[1] == 'a'   ? expr->a
		             : at[1] == 'b' ? expr->b
		                            : expr->c,
		             expr->op, at[1] == 'a');
	}
	vc_buf_text(printer->out, form);
}

void vc_print_real(struct vc_buf *out, double value)
{
	char text[VC_NUMBER_SIZE];

	vc_format_number(text, value);
	vc_buf_text(out, text);
	vc_buf_text(out, strpbrk(text, ".e") ? "" : ".0");
}

void vc_print_coded(struct vc_printer *printer, const struct vc_expr *expr)
{
	struct vc_buf *out = printer->out;

	if (expr->op == VC_X_VARIABLE || expr->op == VC_X_CLASS) {
		vc_buf_printf(out, expr->op == VC_X_CLASS ? "%u" : "v[%u]", (unsigned)expr->index);
		return;
	}
	/* clang warns of parentheses round a lone equality. */
	const bool bare = expr->op == VC_X_IN && expr->count == 1;

	vc_buf_text(out, bare ? "" : "(");
	if (expr->op == VC_X_NOT_IN) {
		vc_buf_char(out, '!');
		vc_print(printer, &(struct vc_expr){.op = VC_X_IS_MISSING, .a = expr->a});
		vc_buf_text(out, " && !(");
	}
	for (uint32_t i = 0; i < expr->count; i++)
		vc_buf_printf(out, "%sv[%u] == %u",
		              !i      ? ""
		              : i % 8 ? " || "
		                      : " ||\n\t    ",
		              (unsigned)expr->a->index, (unsigned)expr->levels[i]);
	vc_buf_printf(out, "%s%s%s", expr->count ? "" : "0", expr->op == VC_X_NOT_IN ? ")" : "",
	              bare ? "" : ")");
}

static void open_block(struct vc_printer *printer, const char *head, const char *name,
                       size_t number)
{
	const char *at = strchr(head, '$');

	vc_buf_printf(printer->out, "%.*s%s%.0zu%s", (int)(at - head), head, name, number, at + 2);
}

/* Without braces, gcc's check for misleading indentation takes time as the square of the file. */
static void print_returns(struct vc_printer *printer, const struct vc_expr *expr, int depth)
{
	static const char tabs[] = "\t\t\t\t\t\t\t\t\t\t";
	struct vc_buf *out = printer->out;

	for (; expr->op == VC_X_IF; expr = expr->c) {

		vc_buf_printf(out, "%.*sif (", depth, tabs);
		vc_print(printer, expr->a);
		vc_buf_text(out, ") {\n");
		print_returns(printer, expr->b, depth + 1);
		vc_buf_printf(out, "%.*s}\n", depth, tabs);
	}
	vc_buf_printf(out, "%.*sreturn ", depth, tabs);
	vc_print(printer, expr);
	vc_buf_text(out, ";\n");
}

/* Statements gather here while the functions that they call go straight to the output. */
struct procedure_text {
	struct vc_buf *out, part, calls;
	size_t statements;
};

static void end_part(struct vc_printer *printer, struct procedure_text *text)
{
	printer->out = text->out;
	open_block(printer, printer->language->procedure, "part", ++printer->functions);
	vc_buf_printf(text->out, "%s}\n\n", vc_buf_string(&text->part));
	vc_buf_printf(&text->calls, "\tpart%zu%s;\n", printer->functions,
	              printer->language->arguments);
	vc_buf_clear(&text->part);
	printer->out = &text->part;
}

/* End a statement with `value`. More than one conditional becomes a function of its own. */
static void print_value(struct vc_printer *printer, struct procedure_text *text,
                        const struct vc_expr *value)
{
	if (value->op == VC_X_IF && (value->b->op == VC_X_IF || value->c->op == VC_X_IF)) {
		printer->out = text->out;
		open_block(printer, printer->language->function, "choice", ++printer->functions);
		print_returns(printer, value, 1);
		vc_buf_text(text->out, "}\n\n");
		printer->out = &text->part;
		vc_buf_printf(&text->part, "choice%zu(v)", printer->functions);
	} else {
		vc_print(printer, value);
	}
	vc_buf_text(&text->part, ";\n");
	if (++text->statements % PART_STATEMENTS == 0)
		end_part(printer, text);
}

void vc_print_procedure(struct vc_printer *printer, const char *name, const uint32_t *wanted)
{
	struct procedure_text text = {.out = printer->out};

	printer->out = &text.part;
	for (uint32_t v = 0; v < printer->formula->count; v++) {
		const struct vc_expr *value = printer->formula->variables[v].value;

		if (!wanted[v] || printer->language->assign(printer, v))
			continue;
		for (uint32_t t = 0; t < (value->op == VC_X_SUM ? value->count : 1); t++) {
			vc_buf_printf(&text.part, "\tv[%u] %s ", (unsigned)v, t ? "+=" : "=");
			print_value(printer, &text,
			            value->op == VC_X_SUM ? value->terms[t] : value);
		}
	}
	printer->out = text.out;
	open_block(printer, printer->language->procedure, name, 0);
	vc_buf_printf(text.out, "%s%s}\n\n", vc_buf_string(&text.calls), vc_buf_string(&text.part));
	vc_buf_retire(&text.part, text.out);
	vc_buf_retire(&text.calls, text.out);
}

/* A question mark is escaped too, as two of them may begin a trigraph of C. */
void vc_print_string(struct vc_buf *out, struct vc_span text)
{
	vc_buf_char(out, '"');
	for (size_t i = 0; i < text.length; i++) {
		const unsigned char byte = (unsigned char)text.text[i];

		if (i && i % LITERAL_BYTES == 0)
			vc_buf_text(out, "\" \"");
		if (byte < ' ' || byte > '~' || (byte == '?' && i && text.text[i - 1] == '?'))
			vc_buf_printf(out, "\\%03o", byte);
		else
			vc_buf_printf(out, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
	}
	vc_buf_char(out, '"');
}

void vc_print_lines(struct vc_buf *out, const char *const *lines)
{
	for (; *lines; lines++)
		vc_buf_printf(out, "%s\n", *lines);
}

void vc_note_spelling(const struct vc_showing *show, const struct vc_formula *formula)
{
	for (size_t j = 0; j < formula->column_count; j++) {
		const struct vc_recipe *recipe = formula->columns[j].recipe;
		const struct vc_tags tags = vc_tags_read(recipe->format);

		if (tags.percent || tags.currency || tags.comma_decimal ||
		    tags.decimal == VC_DECIMAL_COMMA || tags.order == VC_DATES_DMY ||
		    tags.order == VC_DATES_MDY) {
			vc_tell(show->run, VC_NOTE,
			        "in training, '%.80s' had a unit, a decimal comma or a local form "
			        "of date; the export needs plain values, such as 1234.5, 0.12 for "
			        "12%% and 2024-07-21",
			        recipe->name);
			return;
		}
	}
}

int vc_export(struct vc_showing *show,
              int (*write)(struct vc_showing *, struct vc_formula *, struct vc_err *),
              struct vc_err *err)
{
	struct vc_formula formula = {0};
	int result = vc_formula_lower(&formula, show, err);

	if (result == 0)
		result = write(show, &formula, err);
	vc_formula_free(&formula);
	return result;
}
