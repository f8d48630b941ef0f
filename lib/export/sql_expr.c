/* Expressions in the SQL that SQLite and PostgreSQL share. */
#include "export/sql.h"

void vc_sql_quote(struct vc_buf *out, char mark, const char *text)
{
	vc_buf_char(out, mark);
	for (; *text; text++) {
		if (*text == mark)
			vc_buf_char(out, mark);
		vc_buf_char(out, *text);
	}
	vc_buf_char(out, mark);
}

/* Before and after a cell's text: its seconds since 1970. It is such a number, or a date or time as
 * both databases write them. They share no function for dates. */
static const char date_head[] =
        "(SELECT CASE WHEN t LIKE '____-__-__%' THEN (SELECT\n"
        "      86400.0 * (365 * y + y / 4 - y / 100 + y / 400 + (153 * ((m + 9) % 12) + 2) / 5\n"
        "        + CAST(substr(t, 9, 2) AS INTEGER) - 865566)\n"
        "      + (3600 * CAST('0' || substr(c, 1, 2) AS INTEGER)\n"
        "        + 60 * CAST('0' || substr(c, 4, 2) AS INTEGER)\n"
        "        - CASE WHEN z LIKE '-%' THEN -60 ELSE 60 END\n"
        "        * (60 * CAST('0' || substr(z, 2, 2) AS INTEGER)\n"
        "          + CAST('0' || substr(z, 5, 2) AS INTEGER))\n"
        "        + CAST('0' || substr(substr(c, 1, length(c) - length(z)), 7) AS DOUBLE "
        "PRECISION))\n"
        "      FROM (SELECT substr(t, 12) AS c, ltrim(substr(t, 12), '0123456789:.') AS z,\n"
        "        CAST(substr(t, 1, 4) AS INTEGER) + 399\n"
        "          + (CAST(substr(t, 6, 2) AS INTEGER) + 9) / 12 AS y,\n"
        "        CAST(substr(t, 6, 2) AS INTEGER) AS m) AS parts)\n"
        "      ELSE CAST(t AS DOUBLE PRECISION) END\n"
        "      FROM (SELECT CASE WHEN t LIKE '__:__%' THEN '1970-01-01 ' || t ELSE t END AS t\n"
        "      FROM (SELECT ";
static const char date_tail[] = " AS t) AS cell) AS dated)";

static void print_present(struct vc_buf *out, const char *name,
                          const struct vc_formula_column *column)
{
	vc_buf_printf(out, "CAST(d.%s AS TEXT) NOT IN (", name);
	for (size_t i = 0; i < column->blanks.count; i++) {
		vc_buf_text(out, i ? ", " : "");
		vc_sql_quote(out, '\'', column->blanks.items[i].text);
	}
	vc_buf_char(out, ')');
}

/* SQLite would make a number of any text. */
void vc_sql_readable(struct vc_buf *out, const struct vc_formula_column *column)
{
	struct vc_buf quoted = {0};

	vc_sql_quote(&quoted, '"', column->recipe->name);
	const char *name = vc_buf_string(&quoted);

	vc_buf_printf(out,
	              "((ltrim(CAST(d.%s AS TEXT), ' 0123456789+-.eE') <> ''\n      OR "
	              "replace(CAST(d.%s AS TEXT), '-', '.') LIKE '%%_.%%.%%'\n      AND CAST(d.%s "
	              "AS TEXT) NOT LIKE '%%e%%')\n      AND ",
	              name, name, name);
	print_present(out, name, column);
	if (column->recipe->type == VC_DATE)
		vc_buf_printf(out,
		              "\n      AND CAST(d.%s AS TEXT) NOT LIKE '____-__-__%%' AND "
		              "CAST(d.%s AS TEXT) NOT LIKE '__:__%%'",
		              name, name);
	vc_buf_text(out, ") IS NOT TRUE");
	vc_buf_retire(&quoted, out);
}

/* In a huge model a level is looked up once, and is then one bit of a number. */
static bool as_bits(const struct sql_printer *sql, const struct vc_formula_column *column)
{
	return sql->huge && column->recipe->type == VC_TEXT && column->levels.count &&
	       column->levels.count < 63;
}

static void print_bits(struct vc_buf *out, const char *name, const struct vc_dict *levels)
{
	vc_buf_printf(out, "CASE CAST(d.%s AS TEXT)", name);
	for (size_t i = 0; i < levels->count; i++) {
		vc_buf_text(out, " WHEN ");
		vc_sql_quote(out, '\'', levels->items[i].text);
		vc_buf_printf(out, " THEN %llu", 1ULL << i);
	}
	vc_buf_text(out, " ELSE 0 END END");
}

/* Besides NULL, the usual words for a missing cell are missing, unless the model has them as
 * levels. */
static void print_cell(struct sql_printer *sql, const struct vc_formula_column *column)
{
	struct vc_buf *out = sql->printer.out;
	const enum vc_type type = column->recipe->type;
	struct vc_buf name = {0};

	vc_sql_quote(&name, '"', column->recipe->name);
	vc_buf_text(out, type == VC_DATE ? date_head : "");
	vc_buf_text(out, "CASE WHEN ");
	print_present(out, vc_buf_string(&name), column);
	vc_buf_text(out, "\n      THEN ");
	if (as_bits(sql, column))
		print_bits(out, vc_buf_string(&name), &column->levels);
	else
		vc_buf_printf(out, "CAST(d.%s AS %s) END", vc_buf_string(&name),
		              type == VC_NUMBER ? "DOUBLE PRECISION" : "TEXT");
	vc_buf_text(out, type == VC_DATE ? date_tail : "");
	vc_buf_retire(&name, out);
}

void vc_sql_name(struct sql_printer *sql, uint32_t v)
{
	const char *name = sql->printer.formula->variables[v].name;
	struct vc_buf *out = sql->printer.out;
	size_t length = 0;

	for (; name && *name && length < 24; name++, length++) {
		const bool letter = (*name | 0x20) >= 'a' && (*name | 0x20) <= 'z';

		if (letter || (length && *name >= '0' && *name <= '9'))
			vc_buf_char(out, *name);
		else
			vc_buf_char(out, '_');
	}
	vc_buf_printf(out, "%s_%u", length ? "" : "v", (unsigned)v);
}

void vc_sql_typed(struct vc_printer *printer, const struct vc_expr *expr)
{
	const bool constant = expr->op == VC_X_NUMBER || expr->op == VC_X_MISSING;

	vc_buf_text(printer->out, constant ? "CAST(" : "");
	vc_print(printer, expr);
	vc_buf_text(printer->out, constant ? " AS DOUBLE PRECISION)" : "");
}

static void print_case(struct sql_printer *sql, const struct vc_expr *expr)
{
	struct vc_printer *printer = &sql->printer;
	const bool lines = sql->open || expr->b->op == VC_X_IF || expr->c->op == VC_X_IF;
	const int indent = lines ? 6 + 2 * sql->open : 1;

	sql->open += lines;
	vc_buf_text(printer->out, "CASE");
	for (; expr->op == VC_X_IF; expr = expr->c) {
		vc_buf_printf(printer->out, "%s%*sWHEN ", lines ? "\n" : "", indent, "");
		vc_print(printer, expr->a);
		vc_buf_text(printer->out, " THEN ");
		vc_print(printer, expr->b);
	}
	vc_buf_printf(printer->out, "%s%*sELSE ", lines ? "\n" : "", indent, "");
	vc_sql_typed(printer, expr);
	vc_buf_text(printer->out, " END");
	sql->open -= lines;
}

static void print_sum(struct vc_printer *printer, const struct vc_expr *const *terms, size_t count)
{
	size_t group = 1;

	while (group * VC_SQL_GROUP < count)
		group *= VC_SQL_GROUP;
	for (size_t t = 0; t < count; t += group) {
		vc_buf_text(printer->out, t ? "\n    + " : "");
		vc_buf_text(printer->out, group > 1 ? "(" : "");
		if (group > 1)
			print_sum(printer, terms + t, vc_min_size(group, count - t));
		else if (terms[t]->op == VC_X_NUMBER)
			vc_sql_typed(printer, terms[t]);
		else
			vc_print_operand(printer, terms[t], VC_X_ADD);
		vc_buf_text(printer->out, group > 1 ? ")" : "");
	}
}

static void print_in(struct sql_printer *sql, const struct vc_expr *expr)
{
	struct vc_printer *printer = &sql->printer;
	const struct vc_dict *levels = &vc_x_column(printer->formula, expr->a)->levels;
	const bool in = expr->op == VC_X_IN;

	vc_print(printer, expr->a);
	if (as_bits(sql, vc_x_column(printer->formula, expr->a))) {
		unsigned long long mask = 0;

		for (size_t i = 0; i < expr->count; i++)
			mask |= 1ULL << expr->levels[i];
		vc_buf_printf(printer->out, " & %llu %s 0", mask, in ? ">" : "=");
		return;
	}
	vc_buf_text(printer->out, expr->count ? in ? " IN (" : " NOT IN ("
	                          : in        ? " IN (NULL)"
	                                      : " IS NOT NULL");
	for (size_t i = 0; i < expr->count; i++) {
		vc_sql_quote(printer->out, '\'', levels->items[expr->levels[i]].text);
		vc_buf_text(printer->out, i + 1 < expr->count ? ", " : ")");
	}
}

static void print_variable(struct sql_printer *sql, uint32_t v)
{
	struct vc_printer *printer = &sql->printer;

	if (sql->given[v]) {
		vc_buf_text(printer->out, "d.");
		vc_sql_quote(printer->out, '"', sql->column[v]);
	} else if (sql->stage[v]) {
		vc_sql_name(sql, v);
	} else {
		vc_buf_char(printer->out, '(');
		vc_sql_typed(printer, printer->formula->variables[v].value);
		vc_buf_char(printer->out, ')');
	}
}

static void print_other(struct vc_printer *printer, const struct vc_expr *expr)
{
	struct sql_printer *sql = (struct sql_printer *)printer;

	if (expr->op == VC_X_NUMBER)
		vc_print_real(printer->out, expr->number);
	else if (expr->op == VC_X_CLASS)
		vc_sql_quote(printer->out, '\'',
		             printer->formula->model->target.classes->items[expr->index].text);
	else if (expr->op == VC_X_VARIABLE)
		print_variable(sql, expr->index);
	else if (expr->op == VC_X_IF)
		print_case(sql, expr);
	else if (expr->op == VC_X_SUM)
		print_sum(printer, expr->terms, expr->count);
	else if (expr->op == VC_X_CELL)
		print_cell(sql, &printer->formula->columns[expr->index]);
	else
		print_in(sql, expr);
}

const struct vc_language vc_sql_language = {.forms = {[VC_X_MISSING] = "NULL",
                                                      [VC_X_LOG] = "ln($a)",
                                                      [VC_X_ABS] = "abs($a)",
                                                      [VC_X_ABOVE] = "$a > $b",
                                                      [VC_X_EQUAL] = "$a = $b",
                                                      [VC_X_IS_MISSING] = "$a IS NULL",
                                                      [VC_X_AND] = "$a AND $b",
                                                      [VC_X_OR] = "$a OR $b"},
                                            .print = print_other};
