/* A fitted model. Its form says how it is stored and how it predicts, which concerns model/ alone.
 * Other code asks for the parts that it can work from: trees, weights, or a kernel. */
#ifndef VC_MODEL_MODEL_H
#define VC_MODEL_MODEL_H
#include "data/data.h"
#include "model/tree.h"
#include "numeric/kernel.h"

/* A sum of trees. Output k is base[k] plus the value of the row's leaf in each tree t with
 * t % outputs = k, added in order. The trees have no mass. */
struct vc_forest {
	struct vc_tree *trees;
	size_t count, outputs;
	double *base;
};

/* A support vector of one machine. */
struct vc_term {
	uint32_t vector; /* its index in vc_model.vectors; unused in the linear form */
	uint32_t row;    /* its training row, from 0 */
	double coef;     /* alpha times its sign */
	double slack;
};

/* One real function f(x): bias + w.x, or bias + the sum over terms of coef K(x, vector). */
struct vc_machine {
	uint32_t positive, negative; /* VC_VOTE: the classes for f > 0 and for f <= 0 */
	double bias;
	double *w; /* linear form: a weight for each feature, in the order of vc_rows_gather */
	struct vc_term *terms; /* in the linear form they only describe, and may be absent */
	size_t term_count;
	double slope; /* if calibrated, P(positive) = 1 / (1 + exp(-(slope f + shift))) */
	double shift;
};

enum vc_form { VC_TREE, VC_LINEAR, VC_EXPANSION, VC_ENSEMBLE };

/* How outputs, the values of the machines or of a forest, give an answer. Ties go to the earliest
 * class. */
enum vc_rule {
	VC_VOTE,    /* one for each pair of classes that has rows; the most votes win */
	VC_LARGEST, /* one for each class, named by `positive`; the largest f wins */
	VC_VALUE,   /* regression: one output */
	/* Two classes have one output f, the log odds of class 1, which wins if f > 0. More have
	 * one each, in order: the largest wins, and probabilities are in proportion to exp(f). */
	VC_SOFTMAX
};

/* Of two classes, `positive` is predicted if its score is >= at, and else the other. */
struct vc_cut {
	bool present;
	uint32_t positive;
	double at;
};

static inline uint32_t vc_cut_class(struct vc_cut cut, const double scores[2])
{
	return scores[cut.positive] >= cut.at ? cut.positive : !cut.positive;
}

/* A regression's interval is its prediction less and plus `radius`. A set of classes holds the
 * predicted class, and each whose vc_class_distance is at most `radius`. */
struct vc_cover {
	bool present;
	double radius;
};

enum { VC_GAIN_POINTS = 19 };

/* A rough hash takes in only the first bits of each number, and so mostly survives rounding. */
enum vc_hash_kind { VC_EXACT_HASH, VC_ROUGH_HASH, VC_HASH_KINDS };

/* Rising hashes of some training rows: see model/training.h. */
struct vc_stored_rows {
	const uint32_t *hashes;
	size_t count;
};

/* A fitted model borrows `inputs` and `target` from its data; a decoded one owns them. */
struct vc_model {
	const struct vc_form_ops *ops;
	const struct vc_column *inputs;
	size_t input_count;
	struct vc_target target;

	struct vc_tree tree;
	struct vc_forest forest;
	bool knows_blanks; /* an input's `missing` is 0 only if training had no blank in it */

	enum vc_rule rule;
	struct vc_machine *machines;
	size_t machine_count; /* 0 in a model of trees */
	bool calibrated;      /* the machines of a vote have a slope and a shift */
	bool has_margins;     /* an SVM: terms are support vectors, with margins at f = 1 and -1 */
	double *spread; /* linear form: each feature's standard deviation in training, or NULL */
	const double *means; /* each dense feature's mean in training, or NULL */
	/* Each input's place, from 0, among the `place_count` input columns of the training table.
	 * NULL if the inputs are all of them, in order, or if that is not recorded. */
	const uint32_t *places;
	size_t place_count;
	struct vc_kernel kernel;
	struct vc_rows vectors;
	/* An rbf kernel on all the columns x[N] of its training table has their stem, `x[`, here.
	 * Any other x[N] of a new row counts in the distance, as do the unseen keys of sparse
	 * inputs.
	 */
	const char *numbered;
	struct vc_column family; /* once decoded: x[], with those N as keys */
	bool drops_unseen;       /* a model of format 1 leaves those keys out */

	struct vc_cut cut;
	struct vc_cover cover;

	const struct vc_training_summary *summary;    /* in a fitted model, or NULL */
	struct vc_stored_rows trained[VC_HASH_KINDS]; /* in a decoded one */

	/* Two classes: the share of the positive training rows among the best-scored 5%, 10%, ...
	 * 95%. */
	bool has_gain;
	double gain[VC_GAIN_POINTS];

	struct vc_arena arena; /* holds every array above but those of `vectors` */
	struct vc_dict *dicts; /* what a decoded model's inputs and target point to */
	size_t dict_count;
};

/* An empty model over the columns and target of `data`. */
void vc_model_start(struct vc_model *model, enum vc_form form, const struct vc_data *data);
void vc_model_free(struct vc_model *model);

/* The tree, if the model is a single one; else NULL. */
const struct vc_tree *vc_model_tree(const struct vc_model *model);

/* The trees, if the model is a sum of them; else NULL. */
const struct vc_forest *vc_model_forest(const struct vc_model *model);

/* Whether each machine is bias + w.x, with its weights in `w`. */
bool vc_model_has_weights(const struct vc_model *model);

/* The kernel, if each machine is a sum of terms over `vectors`; else NULL. */
const struct vc_kernel *vc_model_kernel(const struct vc_model *model);

/* Whether each machine is linear: it has weights, or a linear kernel. */
bool vc_model_is_linear(const struct vc_model *model);

/* The weight of each feature in machine m of a linear model. */
void vc_machine_weights(double *w, const struct vc_model *model, size_t m);

/* The class that recall and precision are about. */
static inline uint32_t vc_model_positive(const struct vc_model *model)
{
	return model->cut.present ? model->cut.positive : model->target.positive;
}

/* Whether the scores are probabilities. */
bool vc_model_has_probabilities(const struct vc_model *model);

/* Whether the model reads text and missing cells as they are. If not, its inputs are numbers, dates
 * and sparse columns, and a number that stays missing counts as 0. */
bool vc_model_takes_missing(const struct vc_model *model);

/* For messages: "a tree", "a linear model". */
const char *vc_model_noun(const struct vc_model *model);
#endif
