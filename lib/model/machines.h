/* The sections that the forms made of machines share. */
#ifndef VC_MODEL_MACHINES_H
#define VC_MODEL_MACHINES_H
#include "model/form.h"

#define VC_MACHINE_TAGS "rule", "machines", "calibration", "+margins", "+places"

/* The features that a cell stores. */
struct vc_stored_features {
	size_t count, dense; /* of all the model's */
	bool *kept;          /* for each sparse feature; NULL if there is none */
	double *gathered;    /* room for `count` numbers */
};

/* One number for each feature that is stored. */
void vc_encode_features(struct vc_encoder *encoder, const struct vc_stored_features *features,
                        const double *values);

/* With `features` each machine has weights; if that is NULL, each term has a vector. */
void vc_encode_machines(struct vc_encoder *encoder, const struct vc_stored_features *features);
int vc_decode_machines(struct vc_decoder *decoder, struct vc_err *err);

/* As many rows as keep a block's features and kernel values in cache: a multiple of `least`. */
size_t vc_machine_block_rows(const struct vc_model *model, size_t least);
#endif
