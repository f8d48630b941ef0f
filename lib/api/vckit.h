/* vckit: fit models to a table, bound their true risk, choose one, and predict. See vckit(3).
 *
 * A function that fails returns -1 or NULL, and vckit_error() then says why. Nothing is printed.
 * Given that NULL as an object, a function fails too, or finds it empty, and the error stands.
 * One vckit serves one thread at a time. Objects outlive the vckit that made them, and those passed
 * as const may be shared between threads. Each function that frees or closes accepts NULL. */
#ifndef VCKIT_H
#define VCKIT_H
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vckit vckit;
typedef struct vckit_table vckit_table;
typedef struct vckit_candidates vckit_candidates;
typedef struct vckit_model vckit_model;
typedef struct vckit_predictions vckit_predictions;

const char *vckit_version(void);

/* `threads` = 0 uses the cores that the process may use. */
vckit *vckit_open(size_t threads);
void vckit_close(vckit *kit);

/* One line on the last failure; for a NULL `kit`, on why vckit_open failed. */
const char *vckit_error(vckit *kit);

/* The notes and warnings of the last call that fitted, bounded, selected or predicted; one a line.
 */
const char *vckit_notes(const vckit *kit);

/* A copy of a file in any form that the programs read. Its cells are checked when it is used. */
vckit_table *vckit_table_read(vckit *kit, const char *path);

/* An empty table, to add rows to. A row has a cell for each column; NULL and NaN are missing.
 * vckit_table_add_numbers takes the last cell from `label` instead, unless that is NULL. */
vckit_table *vckit_table_new(vckit *kit, const char *const *names, size_t columns);
int vckit_table_add_row(vckit *kit, vckit_table *table, const char *const *cells);
int vckit_table_add_numbers(vckit *kit, vckit_table *table, const double *cells, const char *label);

/* A copy with `share` of the rows marked as held, as by data-hold. Every fitter then leaves them
 * out, and counts its errors on them. `group` names a column whose rows stay together, or is NULL.
 */
vckit_table *vckit_table_hold(vckit *kit, const vckit_table *table, double share, size_t seed,
                              const char *group);
void vckit_table_free(vckit_table *table);

/* A candidate table: one row for each fitted model. */
vckit_candidates *vckit_candidates_new(vckit *kit);
vckit_candidates *vckit_candidates_read(vckit *kit, const char *path);
int vckit_candidates_write(vckit *kit, const vckit_candidates *candidates, FILE *stream);
size_t vckit_candidates_count(const vckit_candidates *candidates);
void vckit_candidates_free(vckit_candidates *candidates);

/* A field of a row, such as "bound" or "status". As a number it is NaN if it is absent or text.
 * The text is cut to fit `size`, and the result is its whole length: 0 if it is absent or NA. */
double vckit_candidates_number(const vckit_candidates *candidates, size_t row, const char *field);
size_t vckit_candidates_text(const vckit_candidates *candidates, size_t row, const char *field,
                             char *text, size_t size);

/* Append the rows that tree-grow, tree-boost, logit-fit, svm-dual or ridge-fit would write; none
 * after a failure. `label` names a column, or is NULL for the last. `folds` is 0 for no
 * cross-validation. `kernel` is "linear", "poly", "rbf" or "sigmoid", and a `gamma` of 0 is the
 * default. Ridge regresses, and boosting does if `regress` is not 0. */
int vckit_fit_trees(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds);
int vckit_fit_boost(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds, int regress);
int vckit_fit_logit(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds, double lambda);
int vckit_fit_svm(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                  const char *label, size_t folds, const char *kernel, double cost, double gamma);
int vckit_fit_ridge(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds, double lambda);

/* Put the default bound on every row. The proven ones all hold with probability 1 - delta. */
int vckit_bound(vckit *kit, vckit_candidates *candidates, double delta);

/* Keep only the row in which `field` is best, as srm-select does. */
int vckit_select(vckit *kit, vckit_candidates *candidates, const char *field);

/* The model of a row, whichever program or function fitted it. Rows count from 0. */
vckit_model *vckit_model_load(vckit *kit, const vckit_candidates *candidates, size_t row);
void vckit_model_free(vckit_model *model);

/* One prediction for each row of `table`, whose columns bind by name. */
vckit_predictions *vckit_predict(vckit *kit, const vckit_model *model, const vckit_table *table);
size_t vckit_predictions_count(const vckit_predictions *predictions);

/* A class, which lasts as long as `predictions`, or a number; else NULL and NaN. */
const char *vckit_predictions_label(const vckit_predictions *predictions, size_t row);
double vckit_predictions_value(const vckit_predictions *predictions, size_t row);
void vckit_predictions_free(vckit_predictions *predictions);

#ifdef __cplusplus
}
#endif
#endif
