/* What a form of model must provide. A new form is one file that fills in a vc_form_ops, a name in
 * enum vc_form, and an entry in vc_forms. */
#ifndef VC_MODEL_FORM_H
#define VC_MODEL_FORM_H
#include "model/codec.h"
#include "model/predict.h"

/* Which members of vc_model a form fills, and so what can describe, explain and export it. */
enum vc_model_parts { VC_PARTS_TREE, VC_PARTS_WEIGHTS, VC_PARTS_KERNEL };

/* A model as it is laid out for prediction. */
struct vc_prepared_model {
	const struct vc_model *model;
	size_t block_rows;    /* the most rows in one block */
	size_t scratch_bytes; /* that a block needs */
	void *state;          /* the form's own, read by all threads */
};

/* Rows first..first+n-1 of `x`, to be predicted into the rows of `out` from at + first. */
struct vc_row_block {
	const struct vc_column *x;
	size_t first, n;
	struct vc_predictions *out;
	size_t at;
	void *scratch;  /* aligned for any type; it holds what this thread's last block left */
	size_t culprit; /* to be set to the row of `x` on which the model's value overflows */
};

struct vc_form_ops {
	const char *name; /* in a cell */
	const char *noun;
	enum vc_model_parts parts;
	bool takes_missing;
	const char *const *tags; /* of the sections that it reads, then NULL */

	/* Write the inputs that the model needs, then the form's sections. */
	void (*encode)(struct vc_encoder *encoder);
	/* The target and the inputs are read already. */
	int (*decode)(struct vc_decoder *decoder, struct vc_err *err);

	int (*open)(struct vc_prepared_model *prepared, struct vc_err *err);
	int (*predict)(const struct vc_prepared_model *prepared, struct vc_row_block *block,
	               struct vc_err *err);
	void (*close)(struct vc_prepared_model *prepared); /* NULL if there is no state */
};

extern const struct vc_form_ops vc_tree_form, vc_linear_form, vc_expansion_form;
extern const struct vc_form_ops *const vc_forms[]; /* by enum vc_form, then NULL */

/* vc_decide for row i of a block, counted from its first. */
int vc_decide_in_block(struct vc_row_block *block, size_t i, const struct vc_model *model,
                       const double *f, struct vc_err *err);
#endif
