/* A fitted model. Its form says how it is stored and how it predicts, which concerns model/ alone.
 * Other code asks for the parts that it can work from: a tree, weights, or a kernel. */
#ifndef VC_MODEL_MODEL_H
#define VC_MODEL_MODEL_H
#include "data/data.h"
#include "model/tree.h"
#include "numeric/kernel.h"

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

enum vc_form { VC_TREE, VC_LINEAR, VC_EXPANSION };

/* How machines give an answer. Ties go to the earliest class. */
enum vc_rule {
	VC_VOTE,    /* one for each pair of classes that has rows; the most votes win */
	VC_LARGEST, /* one for each class, named by `positive`; the largest f wins */
	VC_VALUE    /* regression: one machine */
};

enum { VC_GAIN_POINTS = 19 };

/* A fitted model borrows `inputs` and `target` from its data; a decoded one owns them. */
struct vc_model {
	const struct vc_form_ops *ops;
	const struct vc_column *inputs;
	size_t input_count;
	struct vc_target target;

	struct vc_tree tree;

	enum vc_rule rule;
	struct vc_machine *machines;
	size_t machine_count; /* 0 in a model of trees */
	bool calibrated;      /* scores are probabilities */
	bool has_margins;     /* an SVM: terms are support vectors, with margins at f = 1 and -1 */
	double *spread; /* linear form: each feature's standard deviation in training, or NULL */
	struct vc_kernel kernel;
	struct vc_rows vectors;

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

/* Whether each machine is bias + w.x, with its weights in `w`. */
bool vc_model_has_weights(const struct vc_model *model);

/* The kernel, if each machine is a sum of terms over `vectors`; else NULL. */
const struct vc_kernel *vc_model_kernel(const struct vc_model *model);

/* Whether the model reads text and missing cells as they are. If not, its inputs are numbers, dates
 * and sparse columns, and a number that stays missing counts as 0. */
bool vc_model_takes_missing(const struct vc_model *model);

/* For messages: "a tree", "a linear model". */
const char *vc_model_noun(const struct vc_model *model);
#endif
