/* A formula as one SELECT that SQLite and PostgreSQL both take.
 *
 * Neither can drop a column from `*`, and only one has lateral joins. So each new column is a
 * subquery of its own, which computes its variables in stages, and may read earlier new columns. */
#include "export/printer.h"
#include <string.h>
#include <strings.h>

enum {
	MOST_COLUMNS = 1500, /* in one stage or new; PostgreSQL allows 1664 */
	MOST_NODES =
	        1000000, /* before the sums become columns, in place of a copy for each class */
	LARGE_NODES = 300,
	SUM_GROUP = 200 /* SQLite allows expressions 1000 deep */
};

/* A limit keeps a stage from being merged into the next, which would compute it at each mention. */
#define UNMERGED "LIMIT 9223372036854775807 OFFSET 0"

struct sql_printer {
	struct vc_printer printer;
	const char **column; /* for each variable: the new column that already holds it, or NULL */
	bool *given;         /* whether there is one */
	uint32_t *uses;      /* in the column in hand */
	uint32_t *stage, *last; /* that computes a variable, or 0 if it is written in place; and
	                           that reads it last */
	uint32_t reached; /* while the mentions of one variable are visited: the latest stage, */
	bool nested;      /* and whether one is written in place */
	int open;         /* CASEs of several lines */
	const char *table, *from; /* the user's, and that with the layers so far */
	size_t layers;
};

static void quote(struct vc_buf *out, char mark, const char *text)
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

/* Besides NULL, the usual words for a missing cell are missing, unless the model has them as
 * levels. */
static void print_cell(struct vc_buf *out, const struct vc_formula_column *column)
{
	const enum vc_type type = column->recipe->type;
	struct vc_buf name = {0};

	quote(&name, '"', column->recipe->name);
	vc_buf_text(out, type == VC_DATE ? date_head : "");
	vc_buf_printf(out, "CASE WHEN CAST(d.%s AS TEXT) NOT IN (", vc_buf_string(&name));
	for (size_t i = 0; i < column->blanks.count; i++) {
		vc_buf_text(out, i ? ", " : "");
		quote(out, '\'', column->blanks.items[i].text);
	}
	vc_buf_printf(out, ")\n      THEN CAST(d.%s AS %s) END", vc_buf_string(&name),
	              type == VC_NUMBER ? "DOUBLE PRECISION" : "TEXT");
	vc_buf_text(out, type == VC_DATE ? date_tail : "");
	vc_buf_retire(&name, out);
}

/* The number makes it unique, and the letters before it help a reader. */
static void print_name(struct sql_printer *sql, uint32_t v)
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

/* PostgreSQL takes a constant for a decimal, unless something that it meets is a double. */
static void print_typed(struct vc_printer *printer, const struct vc_expr *expr)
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
	print_typed(printer, expr);
	vc_buf_text(printer->out, " END");
	sql->open -= lines;
}

static void print_sum(struct vc_printer *printer, const struct vc_expr *const *terms, size_t count)
{
	size_t group = 1;

	while (group * SUM_GROUP < count)
		group *= SUM_GROUP;
	for (size_t t = 0; t < count; t += group) {
		vc_buf_text(printer->out, t ? "\n    + " : "");
		vc_buf_text(printer->out, group > 1 ? "(" : "");
		if (group > 1)
			print_sum(printer, terms + t, vc_min_size(group, count - t));
		else if (terms[t]->op == VC_X_NUMBER)
			print_typed(printer, terms[t]);
		else
			vc_print_operand(printer, terms[t], VC_X_ADD);
		vc_buf_text(printer->out, group > 1 ? ")" : "");
	}
}

static void print_in(struct vc_printer *printer, const struct vc_expr *expr)
{
	const struct vc_dict *levels = &vc_x_column(printer->formula, expr->a)->levels;
	const bool in = expr->op == VC_X_IN;

	vc_print(printer, expr->a);
	vc_buf_text(printer->out, expr->count ? in ? " IN (" : " NOT IN ("
	                          : in        ? " IN (NULL)"
	                                      : " IS NOT NULL");
	for (size_t i = 0; i < expr->count; i++) {
		quote(printer->out, '\'', levels->items[expr->levels[i]].text);
		vc_buf_text(printer->out, i + 1 < expr->count ? ", " : ")");
	}
}

static void print_variable(struct sql_printer *sql, uint32_t v)
{
	struct vc_printer *printer = &sql->printer;

	if (sql->given[v]) {
		vc_buf_text(printer->out, "d.");
		quote(printer->out, '"', sql->column[v]);
	} else if (sql->stage[v]) {
		print_name(sql, v);
	} else {
		vc_buf_char(printer->out, '(');
		print_typed(printer, printer->formula->variables[v].value);
		vc_buf_char(printer->out, ')');
	}
}

static void print_other(struct vc_printer *printer, const struct vc_expr *expr)
{
	struct sql_printer *sql = (struct sql_printer *)printer;

	if (expr->op == VC_X_NUMBER)
		vc_print_real(printer->out, expr->number);
	else if (expr->op == VC_X_CLASS)
		quote(printer->out, '\'',
		      printer->formula->model->target.classes->items[expr->index].text);
	else if (expr->op == VC_X_VARIABLE)
		print_variable(sql, expr->index);
	else if (expr->op == VC_X_IF)
		print_case(sql, expr);
	else if (expr->op == VC_X_SUM)
		print_sum(printer, expr->terms, expr->count);
	else if (expr->op == VC_X_CELL)
		print_cell(printer->out, &printer->formula->columns[expr->index]);
	else
		print_in(printer, expr);
}

static const struct vc_language language = {.forms = {[VC_X_MISSING] = "NULL",
                                                      [VC_X_LOG] = "ln($a)",
                                                      [VC_X_ABS] = "abs($a)",
                                                      [VC_X_ABOVE] = "$a > $b",
                                                      [VC_X_EQUAL] = "$a = $b",
                                                      [VC_X_IS_MISSING] = "$a IS NULL",
                                                      [VC_X_AND] = "$a AND $b",
                                                      [VC_X_OR] = "$a OR $b"},
                                            .print = print_other};

static void note_stage(void *context, uint32_t v)
{
	struct sql_printer *sql = context;

	if (sql->stage[v] > sql->reached)
		sql->reached = sql->stage[v];
	if (!sql->stage[v] && !sql->given[v]) {
		sql->nested = true;
		vc_x_mentions(sql->printer.formula->variables[v].value, note_stage, sql);
	}
}

static void note_reader(void *context, uint32_t v)
{
	struct sql_printer *sql = context;

	if (sql->reached > sql->last[v])
		sql->last[v] = sql->reached;
	if (!sql->stage[v] && !sql->given[v])
		vc_x_mentions(sql->printer.formula->variables[v].value, note_reader, sql);
}

/* Count the uses of each variable on the way to `roots`, and give the nodes in all. */
static size_t count_uses(struct sql_printer *sql, const struct vc_expr *const *roots, size_t count)
{
	memset(sql->uses, 0, sql->printer.formula->count * sizeof *sql->uses);
	for (size_t i = 0; i < count; i++)
		sql->uses[roots[i]->index] = 2;
	return vc_formula_uses(sql->uses, sql->printer.formula, sql->given);
}

/* Give each variable that is used the earliest stage, and return the last stage. A recipe that is
 * used once is written in place, so that thousands of 0/1 columns need no room. */
static uint32_t plan_stages(struct sql_printer *sql)
{
	const struct vc_formula *formula = sql->printer.formula;
	uint32_t stages = 0;

	for (size_t v = 0; v < formula->count; v++) {
		const struct vc_expr *value = formula->variables[v].value;

		sql->stage[v] = sql->last[v] = sql->reached = 0;
		sql->nested = false;
		if (!sql->uses[v] || sql->given[v])
			continue;
		vc_x_mentions(value, note_stage, sql);
		if (v < formula->step_count && sql->uses[v] == 1 && value->op != VC_X_CELL &&
		    !sql->nested && value->nest < 2)
			continue;
		sql->stage[v] = ++sql->reached;
		vc_x_mentions(value, note_reader, sql);
		stages = sql->reached > stages ? sql->reached : stages;
	}
	return stages;
}

static int print_stage(struct sql_printer *sql, uint32_t stage, struct vc_err *err)
{
	const struct vc_formula *formula = sql->printer.formula;
	struct vc_buf *out = sql->printer.out;
	size_t width = 0;

	vc_buf_printf(out, "%s s%u AS (SELECT", stage > 1 ? ",\n  " : "WITH", (unsigned)stage);
	for (uint32_t v = 0; v < formula->count; v++) {
		if (!sql->stage[v] || sql->stage[v] > stage || sql->last[v] <= stage)
			continue;
		vc_buf_text(out, width++ ? "," : "");
		vc_buf_text(out, sql->stage[v] == stage ? "\n    " : " ");
		if (sql->stage[v] == stage) {
			print_typed(&sql->printer, formula->variables[v].value);
			vc_buf_text(out, " AS ");
		}
		print_name(sql, v);
	}
	if (stage > 1)
		vc_buf_printf(out, "\n    FROM s%u", (unsigned)stage - 1);
	vc_buf_text(out, " " UNMERGED ")");
	if (width > MOST_COLUMNS)
		return vc_fail(err, VC_ELIMIT,
		               "the model needs %zu values at once, and a database holds about %d; "
		               "try --as c",
		               width, MOST_COLUMNS);
	return 0;
}

static void print_members(struct sql_printer *sql)
{
	const struct vc_formula *formula = sql->printer.formula;
	struct vc_buf *out = sql->printer.out;

	vc_buf_text(out, "substr((");
	for (size_t c = 0; c < formula->classes; c++) {
		vc_buf_text(out, !c              ? "CASE WHEN "
		                 : c % SUM_GROUP ? "\n    || CASE WHEN "
		                                 : ")\n    || (CASE WHEN ");
		vc_print(&sql->printer, formula->members[c]);
		vc_buf_text(out, " > 0 THEN '|' || ");
		quote(out, '\'', formula->model->target.classes->items[c].text);
		vc_buf_text(out, " ELSE '' END");
	}
	vc_buf_text(out, "), 2)");
}

/* One new column: a variable, or if that is NULL the set of classes. */
static int print_column(struct sql_printer *sql, const struct vc_expr *root, const char *name,
                        struct vc_err *err)
{
	const struct vc_formula *formula = sql->printer.formula;
	struct vc_buf *out = sql->printer.out;

	const size_t nodes =
	        count_uses(sql, root ? &root : formula->members, root ? 1 : formula->classes);
	const uint32_t stages = plan_stages(sql) - (root != NULL);
	const bool large = stages && nodes > LARGE_NODES;

	for (size_t c = 0; !root && c < formula->classes; c++)
		sql->last[formula->members[c]->index] = stages + 1;
	vc_buf_text(out, stages ? ",\n  (" : ",\n  ");
	for (uint32_t stage = 1; stage <= stages; stage++)
		if (print_stage(sql, stage, err) < 0)
			return -1;
	/* PostgreSQL compiles a query that it expects to be costly, which for a large model takes
	 * far longer than running it. It expects less of the first of many rows, though they never
	 * come. */
	if (large)
		vc_buf_printf(out,
		              "\n   SELECT NULL FROM (SELECT 1 FROM %s LIMIT (SELECT 0)) AS "
		              "no_rows UNION ALL",
		              sql->table);
	vc_buf_text(out, stages ? "\n   SELECT " : "");
	if (root)
		print_typed(&sql->printer, formula->variables[root->index].value);
	else
		print_members(sql);
	if (stages)
		vc_buf_printf(out, "\n    FROM s%u", (unsigned)stages);
	vc_buf_text(out, large ? " LIMIT 1" : "");
	vc_buf_text(out, stages ? ") AS " : " AS ");
	quote(out, '"', name);
	return 0;
}

/* A table with a further column for each class or sum, which later columns may read. */
static int print_layer(struct sql_printer *sql, struct vc_showing *show, bool scores,
                       struct vc_err *err)
{
	const struct vc_formula *formula = sql->printer.formula;
	const struct vc_expr **roots = scores ? formula->scores : formula->sums;
	const size_t count = scores ? formula->classes : formula->sum_count;
	const char *layer = scores ? "\"vckit scores\"" : "\"vckit sums\"";

	vc_buf_printf(&show->text, "%s %s AS (SELECT d.*", sql->layers++ ? "," : "WITH", layer);
	for (size_t i = 0; i < count; i++) {
		if (scores)
			vc_buf_printf(&show->cell, "score(%s)",
			              formula->model->target.classes->items[i].text);
		else
			vc_buf_printf(&show->cell, "sum(%zu)", i + 1);
		sql->column[roots[i]->index] = vc_keep_text(&show->cell, &show->arena);
		if (print_column(sql, roots[i], sql->column[roots[i]->index], err) < 0)
			return -1;
	}
	for (size_t i = 0; i < count; i++)
		sql->given[roots[i]->index] = true;
	vc_buf_printf(&show->text, "\nFROM %s AS d%s)\n", sql->from,
	              !scores || formula->members ? " " UNMERGED : "");
	sql->from = layer;
	return 0;
}

static int check_names(const struct vc_formula *formula, struct vc_err *err)
{
	const struct vc_dict *classes = formula->model->target.classes;

	for (size_t j = 0; j < formula->column_count; j++)
		if (formula->columns[j].recipe->type == VC_SPARSE)
			return vc_fail(err, VC_EDATA,
			               "SQL has no sparse column such as '%.80s'; try --as c",
			               formula->columns[j].recipe->name);
	if (formula->classes > MOST_COLUMNS)
		return vc_fail(err, VC_ELIMIT,
		               "a database has no room for the scores of %zu classes; try --as c",
		               formula->classes);
	/* SQLite ignores case in names, and PostgreSQL all after 63 bytes. */
	for (size_t c = 0; c < formula->classes; c++)
		for (size_t other = 0; other < c; other++)
			if (!strncasecmp(classes->items[c].text, classes->items[other].text,
			                 63 - strlen("score(")))
				return vc_fail(
				        err, VC_EDATA,
				        "a database cannot tell the scores of '%.80s' and '%.80s' "
				        "apart by name; rename one class and fit again",
				        classes->items[other].text, classes->items[c].text);
	return 0;
}

/* Whether the sums are too many or too long to be repeated for each class. */
static bool needs_sums(struct sql_printer *sql)
{
	const struct vc_formula *formula = sql->printer.formula;
	size_t steps = 0;

	if (formula->sum_count < 2)
		return false;
	const size_t nodes = count_uses(sql, formula->scores, formula->classes);

	for (size_t v = 0; v < formula->step_count; v++)
		steps += sql->uses[v] > 1;
	return nodes * formula->classes > MOST_NODES || steps > MOST_COLUMNS;
}

static int print_outputs(struct sql_printer *sql, struct vc_err *err)
{
	const struct vc_formula *formula = sql->printer.formula;

	if (formula->members && print_column(sql, NULL, "classes", err) < 0)
		return -1;
	if (formula->low && print_column(sql, formula->low, "low", err) < 0)
		return -1;
	if (formula->high && print_column(sql, formula->high, "high", err) < 0)
		return -1;
	return print_column(sql, formula->predicted, "predicted", err);
}

static int write_sql(struct vc_showing *show, const struct vc_formula *formula, struct vc_err *err)
{
	struct sql_printer sql = {
	        .printer = {.out = &show->text, .formula = formula, .language = &language}};
	struct vc_arena *arena = &show->arena;

	if (check_names(formula, err) < 0)
		return -1;
	VC_TAKE(arena, sql.column, formula->count);
	VC_TAKE(arena, sql.given, formula->count);
	VC_TAKE(arena, sql.uses, formula->count);
	VC_TAKE(arena, sql.stage, formula->count);
	VC_TAKE(arena, sql.last, formula->count);
	/* A dot in the name stands between a schema and its table. */
	for (struct vc_span rest = vc_span_of(show->table_name), part;
	     vc_span_next(&part, &rest, '.');) {
		const char *name = vc_arena_text(arena, part.text, part.length);

		vc_buf_text(&show->cell, show->cell.length ? "." : "");
		quote(&show->cell, '"', name ? name : "");
	}
	sql.from = sql.table = vc_keep_text(&show->cell, arena);
	if (arena->failed)
		return vc_fail_memory(err);
	const bool sums = needs_sums(&sql);

	if (sums && formula->sum_count + formula->classes > MOST_COLUMNS)
		return vc_fail(err, VC_ELIMIT,
		               "a database has no room for the model's %zu sums; try --as c",
		               formula->sum_count);
	vc_buf_text(&show->text, "/* Written by model-show, for SQLite and PostgreSQL. */\n");
	if (sums && print_layer(&sql, show, false, err) < 0)
		return -1;
	if (formula->classes && print_layer(&sql, show, true, err) < 0)
		return -1;
	vc_buf_text(&show->text, "SELECT d.*");
	if (print_outputs(&sql, err) < 0)
		return -1;
	vc_buf_printf(&show->text, "\nFROM %s AS d;\n", sql.from);
	return arena->failed ? vc_fail_memory(err) : 0;
}

int vc_show_sql(struct vc_showing *show, struct vc_err *err)
{
	if (vc_model_kernel(show->model) && !vc_lists_weights(show->model))
		return vc_show_refuse(show->model, "sql", "trees or a linear model", "c", err);
	return vc_export(show, write_sql, err);
}
