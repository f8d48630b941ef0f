/* What every learner gets and gives. A learner's settings are a struct that begins with a
 * vc_learner. */
#ifndef VC_LEARN_LEARNER_H
#define VC_LEARN_LEARNER_H
#include "candidates/evidence.h"
#include "feature/provenance.h"
#include "model/predict.h"

/* One fitted model, which becomes one row of the candidate table. */
struct vc_fit {
	const char *family;
	struct vc_buf params, evidence; /* key=value lists */
	double k, vc;                   /* NaN for NA; vc may be INFINITY */
	unsigned unproven, why;         /* sets of vc_evidence_kind and vc_doubt */
	/* The learner's own notes of what to refit in a fold; never written. */
	unsigned variant;
	double setting;
	struct vc_model model;
	/* Optional short cuts, with scores if there are two classes. `trained` has exactly the
	 * labels that vc_predict gives on the training rows. `held_out` has each row's prediction
	 * by the model fitted without its fold. Where they are left empty, the caller works them
	 * out. */
	struct vc_predictions trained, held_out;
};

struct vc_fits {
	struct vc_fit *items;
	size_t count, capacity;
};

/* Classification data has rows of at least two classes, though in a fold not of every class. */
struct vc_task {
	const struct vc_data *data;
	struct vc_survey survey;
	const double *class_weights; /* one for each class, or NULL for all 1 */
	uint64_t seed;
	const struct vc_run *run;
	const uint32_t
	        *fold; /* each row's fold, for a learner that fills `held_out`; else ignore it */
	size_t fold_count; /* 0 without cross-validation */
	/* Set when this is a refit on part of the rows: give one fit for each of these, in their
	 * order. Only the models are read, so evidence can be skipped. */
	const struct vc_fits *like;
};

/* Inputs that a learner can take besides numbers and dates. Others are refused before it runs. */
enum { VC_TAKES_TEXT = 1 << 0, VC_TAKES_MISSING = 1 << 1, VC_TAKES_SPARSE = 1 << 2 };

struct vc_learner {
	unsigned takes;
	bool regress;
	const char *class_weight; /* `balanced`, LABEL=W,... or NULL */
	/* Refuse clashing settings with VC_EUSAGE, and fill in defaults, before any data is read.
	 * May be NULL. */
	int (*check)(struct vc_learner *self, struct vc_err *err);
	/* Fit every setting, adding to `fits`, which the caller frees even after a failure. */
	int (*fit)(const struct vc_learner *self, const struct vc_task *task, struct vc_fits *fits,
	           struct vc_err *err);
};

/* Add a fit with an empty model and NA for k and vc. Earlier fits may move. */
int vc_fits_append(struct vc_fit **fit, struct vc_fits *fits, const char *family, enum vc_form form,
                   const struct vc_data *data, struct vc_err *err);
struct vc_fit *vc_fits_add(struct vc_fits *fits, const char *family, enum vc_form form,
                           const struct vc_data *data, struct vc_err *err);
void vc_fits_free(struct vc_fits *fits);

/* Add `key=value` to params or evidence. A NaN is left out. A word is percent-encoded. */
void vc_put_number(struct vc_buf *list, const char *key, double value);
void vc_put_word(struct vc_buf *list, const char *key, const char *word);

/* Mark those `kinds` of evidence as unproven, for the reason `why`. */
void vc_fit_doubt(struct vc_fit *fit, unsigned kinds, enum vc_doubt why);
#endif
