/* A formula as one SELECT that SQLite and PostgreSQL both take.
 *
 * Neither can drop a column from `*`, and only one has lateral joins. So each new column is a
 * subquery of its own, which computes its variables in stages, and may read earlier new columns. */
#include "export/sql.h"
#include <string.h>
#include <strings.h>

enum {
	MOST_COLUMNS = 1500, /* in one stage or new; PostgreSQL allows 1664 */
	MOST_NODES =
	        1000000,   /* before the sums become columns, in place of a copy for each class */
	LARGE_NODES = 300, /* from which PostgreSQL might compile it */

	HUGE_NODES = 20000, /* from which speed comes before a query that can be read */
};

/* A limit keeps a stage from being merged into the next, which would compute it at each mention. */
#define UNMERGED "LIMIT 9223372036854775807 OFFSET 0"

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

/* A row with a cell that cannot be read leaves the first stage, and so gets NULL. */
static void print_guard(struct sql_printer *sql)
{
	const struct vc_formula *formula = sql->printer.formula;
	struct vc_buf *out = sql->printer.out;
	size_t count = 0;

	for (size_t j = 0; j < formula->column_count; j++) {
		const struct vc_formula_column *column = &formula->columns[j];

		if (column->recipe->type == VC_TEXT || !sql->stage[column->variable])
			continue;
		vc_buf_text(out, !count                 ? "\n    WHERE ("
		                 : count % VC_SQL_GROUP ? "\n    AND "
		                                        : ")\n    AND (");
		vc_sql_readable(out, column);
		count++;
	}
	vc_buf_text(out, count ? ")" : "");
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
			vc_sql_typed(&sql->printer, formula->variables[v].value);
			vc_buf_text(out, " AS ");
		}
		vc_sql_name(sql, v);
	}
	if (stage > 1)
		vc_buf_printf(out, "\n    FROM s%u", (unsigned)stage - 1);
	else
		print_guard(sql);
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
		vc_buf_text(out, !c                 ? "CASE WHEN "
		                 : c % VC_SQL_GROUP ? "\n    || CASE WHEN "
		                                    : ")\n    || (CASE WHEN ");
		vc_print(&sql->printer, formula->members[c]);
		vc_buf_text(out, " > 0 THEN '|' || ");
		vc_sql_quote(out, '\'', formula->model->target.classes->items[c].text);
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
	vc_buf_text(out, ",\n  ");
	if (sql->first) {
		vc_buf_text(out, "CASE WHEN d.");
		vc_sql_quote(out, '"', sql->first);
		vc_buf_text(out, " IS NOT NULL THEN ");
	}
	vc_buf_text(out, stages ? "(" : "");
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
		vc_sql_typed(&sql->printer, formula->variables[root->index].value);
	else
		print_members(sql);
	if (stages)
		vc_buf_printf(out, "\n    FROM s%u", (unsigned)stages);
	vc_buf_text(out, large ? " LIMIT 1" : "");
	vc_buf_text(out, stages ? ")" : "");
	vc_buf_text(out, sql->first ? " END AS " : " AS ");
	vc_sql_quote(out, '"', name);
	return 0;
}

/* A table with further columns, which later ones may read. They are the variables from
 * `first` up to `end` of `roots`: the sums, the scores or the low end. */
static int print_layer(struct sql_printer *sql, struct vc_showing *show,
                       const struct vc_expr *const *roots, size_t first, size_t end,
                       struct vc_err *err)
{
	const struct vc_formula *formula = sql->printer.formula;

	vc_buf_printf(&show->text, "%s vckit_%zu AS (SELECT d.*", sql->layers ? "," : "WITH",
	              sql->layers + 1);
	for (size_t i = first; i < end; i++) {
		if (roots == formula->scores)
			vc_buf_printf(&show->cell, "score(%s)",
			              formula->model->target.classes->items[i].text);
		else if (roots == formula->sums)
			vc_buf_printf(&show->cell, "sum(%zu)", i + 1);
		else
			vc_buf_text(&show->cell, "low");
		sql->column[roots[i]->index] = vc_keep_text(&show->cell, &show->arena);
		if (print_column(sql, roots[i], sql->column[roots[i]->index], err) < 0)
			return -1;
	}
	for (size_t i = first; i < end; i++)
		sql->given[roots[i]->index] = true;
	if (!sql->first)
		sql->first = sql->column[roots[first]->index];
	vc_buf_printf(&show->text, "\nFROM %s AS d%s)\n", sql->from,
	              sql->huge || roots == formula->sums || formula->members ? " " UNMERGED : "");
	vc_buf_printf(&show->cell, "vckit_%zu", ++sql->layers);
	sql->from = vc_keep_text(&show->cell, &show->arena);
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

/* A huge model is computed once, for its first column, if the others follow from that. */
static int print_query(struct sql_printer *sql, struct vc_showing *show, struct vc_formula *formula,
                       bool sums, struct vc_err *err)
{
	const struct vc_expr *const *first = formula->low ? &formula->low : formula->scores;
	bool shortcuts = false;

	for (size_t v = 0; sql->huge && v < formula->count; v++) {
		struct vc_formula_variable *variable = &formula->variables[v];

		if (variable->shortcut && !shortcuts &&
		    print_layer(sql, show, first, 0, 1, err) < 0)
			return -1;
		shortcuts |= variable->shortcut != NULL;
		variable->value = variable->shortcut ? variable->shortcut : variable->value;
	}
	if (sums && print_layer(sql, show, formula->sums, 0, formula->sum_count, err) < 0)
		return -1;
	if (formula->classes &&
	    print_layer(sql, show, formula->scores, shortcuts, formula->classes, err) < 0)
		return -1;
	vc_buf_text(&show->text, "SELECT d.*");
	if (formula->members && print_column(sql, NULL, "classes", err) < 0)
		return -1;
	if (formula->low && !shortcuts && print_column(sql, formula->low, "low", err) < 0)
		return -1;
	if (formula->high && print_column(sql, formula->high, "high", err) < 0)
		return -1;
	return print_column(sql, formula->predicted, "predicted", err);
}

static int write_sql(struct vc_showing *show, struct vc_formula *formula, struct vc_err *err)
{
	struct sql_printer sql = {
	        .printer = {.out = &show->text, .formula = formula, .language = &vc_sql_language}};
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
		vc_sql_quote(&show->cell, '"', name ? name : "");
	}
	sql.from = sql.table = vc_keep_text(&show->cell, arena);
	if (arena->failed)
		return vc_fail_memory(err);
	const bool sums = needs_sums(&sql);

	if (sums && formula->sum_count + formula->classes > MOST_COLUMNS)
		return vc_fail(err, VC_ELIMIT,
		               "a database has no room for the model's %zu sums; try --as c",
		               formula->sum_count);
	vc_buf_text(&show->text, "/* Written by model-show, for SQLite and PostgreSQL. Numbers "
	                         "must be plain, with a decimal\n"
	                         " * point and no unit, and 12% as 0.12; dates must be dates, or "
	                         "text like 2024-07-21.\n"
	                         " * A row with other text in such a column gets NULL. */\n");
	vc_note_spelling(show, formula);
	sql.huge = count_uses(&sql, &formula->predicted, 1) > HUGE_NODES;
	if (print_query(&sql, show, formula, sums, err) < 0)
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
