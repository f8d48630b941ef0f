/* A table of text cells with named fields: the candidate table, or any table made like it. */
#ifndef VC_CANDIDATES_CANDIDATES_H
#define VC_CANDIDATES_CANDIDATES_H
#include "base/dict.h"
#include "candidates/fields.h"
#include "csv/source.h"
#include <stdio.h>

/* The columns that every fitter writes, in order. */
enum vc_candidate_column {
	VC_COL_FAMILY,
	VC_COL_PARAMS,
	VC_COL_N,
	VC_COL_D,
	VC_COL_K,
	VC_COL_VC,
	VC_COL_ERRORS,
	VC_COL_RISK,
	VC_COL_PENALTY,
	VC_COL_BOUND,
	VC_COL_METHOD,
	VC_COL_STATUS,
	VC_COL_CV_RISK,
	VC_COL_TEST_RISK,
	VC_COL_EVIDENCE,
	VC_COL_MODEL,
	VC_CANDIDATE_WIDTH
};

struct vc_candidates_row {
	struct vc_span *cells; /* one for each column; each ends in a NUL */
	const char *file;      /* for messages */
	size_t line;
};

/* Starts as {0}. Rows may be reordered or dropped in place. */
struct vc_candidates {
	struct vc_dict columns;
	struct vc_candidates_row *rows;
	size_t n, capacity;
	struct vc_arena arena;
};

/* Read `files`; none, or "-", is standard input. The header may be repeated or stand anywhere.
 * A different header starts a table whose columns are matched by name. A line without tabs is split
 * at spaces, as awk prints it, or as CSV. No rows, a ragged row and the error line are errors. */
int vc_candidates_read(struct vc_candidates *candidates, const char *const *files,
                       size_t file_count, struct vc_err *err);

/* The same, but a file without a column `model` is refused before its rows are judged, since it is
 * likely to be data. The message ends with `advice`; if that is NULL, no column is needed. */
int vc_candidates_read_models(struct vc_candidates *candidates, const char *const *files,
                              size_t file_count, const char *advice, struct vc_err *err);

/* The same, from the files or the memory of `source`. */
int vc_candidates_read_source(struct vc_candidates *candidates, const struct vc_source *source,
                              const char *advice, struct vc_err *err);

/* The index of the column `name`, which is appended, full of NA, if the table lacks it. */
int vc_candidates_column(struct vc_candidates *candidates, size_t *index, const char *name,
                         struct vc_err *err);

/* Append a row of NA. */
int vc_candidates_add_row(struct vc_candidates *candidates, struct vc_err *err);

/* Store a copy of `text`; empty text is stored as NA. */
int vc_candidates_set(struct vc_candidates *candidates, size_t row, size_t column,
                      struct vc_span text, struct vc_err *err);

/* Store a number without an exponent; NaN is stored as NA. */
int vc_candidates_set_number(struct vc_candidates *candidates, size_t row, size_t column,
                             double value, struct vc_err *err);

/* Set a key of the row's evidence, in place of any earlier value. Empty text removes the key. */
int vc_candidates_set_evidence(struct vc_candidates *candidates, size_t row, const char *key,
                               struct vc_span text, struct vc_err *err);

/* Set the column `name` if there is one, as it would hide a key, and else the key of evidence. */
int vc_candidates_set_field(struct vc_candidates *candidates, size_t row, const char *name,
                            struct vc_span text, struct vc_err *err);

/* A column, else a key of params, else a key of evidence. False if it is absent or NA. */
bool vc_candidates_field(struct vc_span *out, const struct vc_candidates *candidates, size_t row,
                         const char *name);

/* The field's number; NaN if it is absent or other text. */
double vc_field_value(const struct vc_candidates *candidates, size_t row, const char *name);

bool vc_field_is(const struct vc_candidates *candidates, size_t row, const char *name,
                 const char *value);

/* True if `name` is a column, or a key in any row. */
bool vc_candidates_has(const struct vc_candidates *candidates, const char *name);

/* A field as a number or an infinity; NaN if absent or NA. Other text is an error. */
int vc_candidates_number(double *out, const struct vc_candidates *candidates, size_t row,
                         const char *name, struct vc_err *err);

/* Put the row's file and line, if it was read from one, before an error that is set. Returns -1. */
int vc_candidates_blame(const struct vc_candidates *candidates, size_t row, struct vc_err *err);

/* Header and rows. For a terminal they are aligned and escaped, and long cells are shortened. */
int vc_candidates_write(FILE *stream, const struct vc_candidates *candidates, bool terminal,
                        struct vc_err *err);

void vc_candidates_free(struct vc_candidates *candidates);
#endif
