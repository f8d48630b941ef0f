/* Printing a formula: what SQL, C and awk have in common. */
#ifndef VC_EXPORT_PRINTER_H
#define VC_EXPORT_PRINTER_H
#include "export/formula.h"

struct vc_printer {
	struct vc_buf *out;
	const struct vc_formula *formula;
	const struct vc_language *language;
	size_t functions; /* written so far */
};

struct vc_language {
	/* The text of an operator, with $a, $b and $c for its operands. Arithmetic may be left out.
	 */
	const char *forms[VC_X_COUNT];
	/* Print what has no form. */
	void (*print)(struct vc_printer *printer, const struct vc_expr *expr);

	/* C and awk, which keep the variables in the array v. */
	const char *function;  /* opens one that gives a value; the name is for $n */
	const char *procedure; /* opens one that does not */
	const char *arguments; /* of a procedure; a function takes v */
	/* Start the statement that sets a variable; or write all of it, and return true. */
	bool (*assign)(struct vc_printer *printer, uint32_t variable);
};

void vc_print(struct vc_printer *printer, const struct vc_expr *expr);

/* The same where `expr` is an operand of `op`, in parentheses if it needs them. */
void vc_print_operand(struct vc_printer *printer, const struct vc_expr *expr, enum vc_expr_op op);

/* A number with a point or an exponent, so that no language takes it for an integer. */
void vc_print_real(struct vc_buf *out, double value);

/* For C and awk: VC_X_VARIABLE, VC_X_CLASS and VC_X_IN, with text variables holding codes. */
void vc_print_coded(struct vc_printer *printer, const struct vc_expr *expr);

/* Write the procedure `name`, which sets the variables that `wanted` marks with a count above 0,
 * after the functions that it calls. */
void vc_print_procedure(struct vc_printer *printer, const char *name, const uint32_t *wanted);

/* Text as a string constant of C or awk, in ASCII. */
void vc_print_string(struct vc_buf *out, struct vc_span text);

void vc_print_lines(struct vc_buf *out, const char *const *lines); /* which end with NULL */

/* For SQL and C, which parse nothing: a note if training had cells that need parsing. */
void vc_note_spelling(const struct vc_showing *show, const struct vc_formula *formula);

/* Lower the model, and have `write` print it to show->text. */
int vc_export(struct vc_showing *show,
              int (*write)(struct vc_showing *, struct vc_formula *, struct vc_err *),
              struct vc_err *err);
#endif
