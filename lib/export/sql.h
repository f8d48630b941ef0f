/* Between the two halves of the SQL printer: the query, and its expressions. */
#ifndef VC_EXPORT_SQL_H
#define VC_EXPORT_SQL_H
#include "export/printer.h"

enum { VC_SQL_GROUP = 200 }; /* terms in one chain; SQLite allows expressions 1000 deep */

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
	const char *first; /* the first new column, which is NULL in a row that cannot be read */
	size_t layers;
	bool huge;
};

extern const struct vc_language vc_sql_language;

void vc_sql_quote(struct vc_buf *out, char mark, const char *text);

/* A variable's name in a stage. The number makes it unique, and the letters help a reader. */
void vc_sql_name(struct sql_printer *sql, uint32_t v);

/* PostgreSQL takes a constant for a decimal, unless something that it meets is a double. */
void vc_sql_typed(struct vc_printer *printer, const struct vc_expr *expr);
/* A condition: the cell of a column of numbers or dates is missing, or is written as one. */
void vc_sql_readable(struct vc_buf *out, const struct vc_formula_column *column);
#endif
