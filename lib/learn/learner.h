/* What every learner gets and gives. A learner's settings are a struct that begins with a
 * vc_learner. */
#ifndef VC_LEARN_LEARNER_H
#define VC_LEARN_LEARNER_H
#include "candidates/evidence.h"
#include "feature/provenance.h"
#include "model/predict.h"
#include "theory/pipeline.h"

enum { VC_FIT_CHOICES_MAX = 8 };

/* One fitted model, which becomes one row of the candidate table. */
struct vc_fit {
	const char *family;
	struct vc_buf params, evidence; /* key=value lists */
	double k, vc;                   /* NaN for NA; vc may be INFINITY */
	unsigned unproven, why;         /* sets of vc_evidence_kind and vc_doubt */
	/* The learner's own notes of what to refit in a fold; never written. */
	unsigned variant;
	double setting;
	/* What tells it from the other rows of its run; see vc_fit_chose and vc_fit_variant. */
	struct vc_list_choice choices[VC_FIT_CHOICES_MAX];
	size_t choice_count;
	double variant_bits;
	uint64_t variant_digest;
	struct vc_model model;
	/* Optional short cuts, with scores if there are two classes; `held_out` also has them if
	 * they are probabilities. `trained` has exactly the labels that vc_predict gives on the
	 * training rows. `held_out` has each row's prediction by the model fitted without its fold.
	 * Where they are left empty, the caller works them out. */
	struct vc_predictions trained, held_out;
};

struct vc_fits {
	struct vc_fit *items;
	size_t count, capacity;
};

/* Classification data has rows of at least two classes, though in a fold not of every class. */
struct vc_task {
	const struct vc_data *data;      /* without the held rows, and those of weight 0 */
	const struct vc_held_rows *held; /* NULL if none are held; only vc_held_loss reads them */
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
enum {
	VC_TAKES_TEXT = 1 << 0,
	VC_TAKES_MISSING = 1 << 1,
	VC_TAKES_SPARSE = 1 << 2,
	VC_TAKES_WEIGHTS = 1 << 3
};

struct vc_learner {
	unsigned takes;
	bool regress;
	bool runs_folds; /* it fills `held_out`, so its progress covers the folds too */
	/* Where it matters, the time of predicting the rows against that of one fit; and the same
	 * for as many held rows. */
	double counting, held_counting;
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
void vc_fit_free(struct vc_fit *fit);
void vc_fits_free(struct vc_fits *fits);

/* Add `key=value` to params or evidence. A NaN is left out. A word is percent-encoded. */
void vc_put_number(struct vc_buf *list, const char *key, double value);
void vc_put_word(struct vc_buf *list, const char *key, const char *word);

/* Say that the row took `value` from the list `option`, whose default is `usual`, or NaN if it has
 * none. The row then pays for that value alone, so its model must not depend on the rest of the
 * list. A list of which nothing is said is paid for whole. */
void vc_fit_chose(struct vc_fit *fit, const char *option, double value, double usual);

/* Say that the row is number `index` of the `count` that its choices could give. Rows of a run that
 * nothing tells apart share their weight equally, which is valid only if their number depends on
 * neither the held rows nor the rest of a list. */
void vc_fit_variant(struct vc_fit *fit, size_t index, size_t count);

/* A model's mean loss on the held rows: log loss if it has probabilities, else its risk. It may
 * stop a ladder, since every rung is paid for. It must never steer a model. */
int vc_held_loss(double *loss, const struct vc_task *task, const struct vc_model *model,
                 struct vc_err *err);

/* Leaving one row out is a fair test only without groups and times, or its neighbours give it away.
 */
static inline bool vc_rows_stand_alone(const struct vc_data *data)
{
	return !data->groups && !data->times;
}

/* Mark those `kinds` of evidence as unproven, for the reason `why`. */
void vc_fit_doubt(struct vc_fit *fit, unsigned kinds, enum vc_doubt why);
#endif
