/* What a form of model must provide. A new form is one file that fills in a vc_form_ops, a name in
 * enum vc_form, and an entry in vc_forms. */
#ifndef VC_MODEL_FORM_H
#define VC_MODEL_FORM_H
#include "model/pack.h"
#include "model/predict.h"

/* Failures stay in `out`, `arena` and `packer`, and are tested once, at the end. */
struct vc_encoder {
	const struct vc_model *model;
	struct vc_buf *out;
	struct vc_arena arena;
	struct vc_packer packer;
	/* For each input written so far: whether training had blanks, and numbers above 1 in size.
	 */
	bool *blanks, *large;
	size_t input_count;
	uint64_t *hashes[VC_HASH_KINDS]; /* of the summary's rows, over those inputs */
	bool has_fractions;              /* some of them has, which rounding could change */
};

/* Begin a section. One of packed numbers ends with vc_pack_finish. */
void vc_encode_tag(struct vc_encoder *encoder, const char *tag);

/* A section of one word. */
void vc_encode_word(struct vc_encoder *encoder, const char *tag, const char *word);

/* The next input, with those of its levels or keys that are `kept`, or all if that is NULL. */
void vc_encode_input(struct vc_encoder *encoder, const struct vc_column *input, const bool *kept);

enum { VC_SECTIONS_MAX = 24 };

/* A right checksum shows no good intent, so a form checks every index that it reads: whatever is
 * decoded must be safe to predict with and to show. */
struct vc_decoder {
	struct vc_model *model;
	size_t version, classes, features, dense;
	struct vc_column *inputs;
	struct vc_section {
		const char *tag;
		struct vc_span payload;
	} sections[VC_SECTIONS_MAX];
	size_t section_count;
	struct vc_buf name;
	struct vc_unpacker in;
};

bool vc_decode_has(struct vc_decoder *decoder, const char *tag);

/* The index in `words` of the word that begins a section, which keeps what follows its slash. */
int vc_decode_word(struct vc_decoder *decoder, const char *tag, const char *const *words,
                   struct vc_err *err);

/* Start on a section of packed numbers; an absent one is empty. */
struct vc_unpacker *vc_decode_open(struct vc_decoder *decoder, const char *tag);

/* Fails if the section was broken or is not used up, or if the model's arena failed. */
int vc_decode_close(struct vc_decoder *decoder, const char *tag, struct vc_err *err);

/* Which members of vc_model a form fills, and so what can describe, explain and export it. */
enum vc_model_parts { VC_PARTS_TREE, VC_PARTS_FOREST, VC_PARTS_WEIGHTS, VC_PARTS_KERNEL };

/* A model as it is laid out for prediction. */
struct vc_prepared_model {
	const struct vc_model *model;
	size_t block_rows;    /* the most rows in one block */
	size_t scratch_bytes; /* that a block needs */
	bool gathers;         /* a block needs its rows as vectors */
	void *state;          /* the form's own, read by all threads */
};

/* The out.n rows of `x` from `first` on, to be predicted into the rows of `out` from 0. */
struct vc_row_block {
	const struct vc_column *x;
	size_t first;
	struct vc_rows rows; /* the same rows as vectors, if the form gathers */
	struct vc_predictions out;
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

extern const struct vc_form_ops vc_tree_form, vc_linear_form, vc_expansion_form, vc_ensemble_form;
extern const struct vc_form_ops *const vc_forms[]; /* by enum vc_form, then NULL */

struct vc_predictor {
	struct vc_prepared_model prepared;
	const struct vc_run *run;
	struct vc_row_block rows; /* all those of the call in hand */
	struct vc_predicting_thread *threads;
	struct vc_blank_count blanks;
	bool reports; /* its progress through each call */
};

/* Predict one block, on the calling thread, which is `worker`. Its scratch is set here. */
int vc_predictor_block(struct vc_predictor *predictor, struct vc_row_block *block, size_t worker,
                       struct vc_err *err);

/* vc_decide for row i of a block, counted from its first. */
int vc_decide_in_block(struct vc_row_block *block, size_t i, const struct vc_model *model,
                       const double *f, struct vc_err *err);
#endif
