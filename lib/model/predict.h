/* The one predictor. A row's result never depends on its batch or on the threads. */
#ifndef VC_MODEL_PREDICT_H
#define VC_MODEL_PREDICT_H
#include "model/model.h"

/* Starts as {0}. Each array is from malloc. */
struct vc_predictions {
	size_t n, classes;
	uint32_t *labels; /* NULL in regression */
	double *values;   /* regression only */
	double *scores;   /* n x classes, higher for likelier; NULL unless asked for */
};

/* Room for n rows, all zero. `classes` is 0 in regression. */
int vc_predictions_open(struct vc_predictions *out, size_t n, size_t classes, bool scores,
                        struct vc_err *err);
void vc_predictions_free(struct vc_predictions *predictions);

/* Predict n rows into a new `out`. x[j] holds the cells of the model's input j, with its levels;
 * the columns of the data that a model was fitted to, or of any pick of it, will do. Reports
 * progress. */
int vc_predict(struct vc_predictions *out, const struct vc_model *model, const struct vc_column *x,
               size_t n, bool scores, const struct vc_run *run, struct vc_err *err);

/* Blanks that came to inputs in which training had none. */
struct vc_blank_count {
	size_t count;
	char first[400]; /* its place */
};

/* vc_predict for one batch after another, with the model laid out once. Borrows `model` and `run`.
 */
struct vc_predictor;
int vc_predictor_open(struct vc_predictor **out, const struct vc_model *model,
                      const struct vc_run *run, struct vc_err *err);

/* Predict the n rows of `x` into rows at..at+n-1 of `out`, which is open. If the model's value
 * overflows, the failure is VC_EDATA and *culprit is the first such row of `x`. */
int vc_predictor_run(struct vc_predictor *predictor, struct vc_predictions *out, size_t at,
                     const struct vc_column *x, size_t n, size_t *culprit, struct vc_err *err);

/* Warn if vc_predict_chunk met blanks where training had none. True if it did. */
bool vc_predictor_report(const struct vc_predictor *predictor);
void vc_predictor_close(struct vc_predictor *predictor);

/* Fill row i of `out` from the outputs f, as vc_predict does for a model without a cut. */
int vc_decide(struct vc_predictions *out, size_t i, const struct vc_model *model, const double *f,
              struct vc_err *err);

/* How far `class` is behind, given a row's scores: one less its probability, or where the model has
 * none, the best score less its own. */
double vc_class_distance(const struct vc_model *model, const double *scores, uint32_t class);

/* Whether the set of classes of row i, which has scores, holds `class`. */
bool vc_cover_holds(const struct vc_model *model, const struct vc_predictions *predictions,
                    size_t i, uint32_t class);
#endif
