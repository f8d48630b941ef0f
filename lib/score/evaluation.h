/* The models of a candidate table, run one at a time on a test set. */
#ifndef VC_SCORE_EVALUATION_H
#define VC_SCORE_EVALUATION_H
#include "candidates/candidates.h"
#include "score/test_set.h"

struct vc_evaluation {
	struct vc_candidates *candidates;
	struct vc_test_set set;
	struct vc_bound_model *bound; /* for each row */
	/* The row in hand. */
	size_t row;
	struct vc_model model;
	struct vc_outcome outcome;
};

/* Of the files of `source`, keep the first as the data, and read the rest as candidates. */
int vc_read_after_data(struct vc_candidates *candidates, struct vc_source *source,
                       struct vc_err *err);

/* Read the table for all the models. `candidates`, and set.keep_others if wanted, are set. */
int vc_evaluation_open(struct vc_evaluation *eval, const struct vc_source *source,
                       const struct vc_run *run, struct vc_err *err);

/* Take a row in hand; then run it. */
int vc_evaluation_load(struct vc_evaluation *eval, size_t row, struct vc_err *err);
int vc_evaluation_run(struct vc_evaluation *eval, bool scores, struct vc_err *err);

/* The class that `label` names; if that is NULL, the positive one of two classes, or VC_NONE. */
int vc_evaluation_positive(uint32_t *positive, const struct vc_evaluation *eval, const char *label,
                           struct vc_err *err);

/* Whether the table's held rows are those that were kept from the row's fit. */
bool vc_evaluation_is_held(const struct vc_evaluation *eval);

/* Whether the outcome repeats the figures that the row has for its held rows, or else for its
 * training rows, and so is very likely of those same rows. */
int vc_evaluation_repeats(bool *same, const struct vc_evaluation *eval, bool held,
                          struct vc_err *err);

/* The reasons, a set of vc_doubt, why counts on these rows prove nothing of the model. */
int vc_evaluation_doubts(unsigned *doubts, const struct vc_evaluation *eval, struct vc_err *err);

/* A field of the row in hand: NaN if it is no number. */
static inline double vc_evaluation_number(const struct vc_evaluation *eval, const char *name)
{
	return vc_field_value(eval->candidates, eval->row, name);
}

struct vc_figure {
	const char *name;
	double value; /* NaN removes the field */
};

/* Set fields of the row in hand. */
int vc_evaluation_put(struct vc_evaluation *eval, const struct vc_figure *figures, size_t count,
                      struct vc_err *err);
int vc_evaluation_put_text(struct vc_evaluation *eval, const char *name, const char *text,
                           struct vc_err *err);
int vc_evaluation_put_doubts(struct vc_evaluation *eval, const char *name, unsigned doubts,
                             struct vc_err *err);

/* The set of vc_evidence_kind in the key `unproven`; and adding to it, with the reasons. */
unsigned vc_evaluation_unproven(const struct vc_evaluation *eval);
int vc_evaluation_doubt(struct vc_evaluation *eval, unsigned kinds, unsigned doubts,
                        struct vc_err *err);

/* Remove the fields whose enum vc_field_subject is among the bits of `subjects`. */
int vc_evaluation_clear(struct vc_evaluation *eval, unsigned subjects, struct vc_err *err);

/* Fail, with the place of the row in hand. */
#define vc_evaluation_fail(eval, err, ...)                                                         \
	(vc_err_set(err, VC_EDATA, __VA_ARGS__),                                                   \
	 vc_candidates_blame((eval)->candidates, (eval)->row, err), -1)

void vc_evaluation_close(struct vc_evaluation *eval);
#endif
