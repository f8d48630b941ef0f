/* What a model records of its training table: hashes of some rows, by which a test table is seen to
 * hold training rows, and the means from which its predictions are explained. */
#ifndef VC_MODEL_TRAINING_H
#define VC_MODEL_TRAINING_H
#include "data/row_hashes.h"
#include "model/model.h"

/* One serves all the models of a table. Borrows the data. */
struct vc_training_summary {
	const struct vc_data *data;
	uint32_t *rows; /* one in 64, and at least 256, chosen by their cells and not by their order
	                 */
	size_t count;
	double *means;        /* of each input that is not sparse */
	const char *numbered; /* as in vc_model */
	uint32_t *places;     /* as in vc_model */
	struct vc_arena arena;
};

int vc_training_summary_make(struct vc_training_summary *summary, const struct vc_data *data,
                             const struct vc_input_pass *pass, struct vc_err *err);
void vc_training_summary_free(struct vc_training_summary *summary);

/* Have vc_model_encode store the summary, which must last until then. The model's inputs are the
 * columns of the summary's data. */
void vc_model_remember(struct vc_model *model, const struct vc_training_summary *summary);

/* A row's hash starts as 0, and takes in each input and then its label or value. Both functions
 * serve n rows: those numbered in `which`, or the first n if that is NULL. `kept` is NULL, or says
 * which sparse keys count. */
void vc_hash_column(uint64_t *hashes, enum vc_hash_kind kind, const struct vc_column *column,
                    const bool *kept, const uint32_t *which, size_t n);
void vc_hash_target(uint64_t *hashes, enum vc_hash_kind kind, const uint32_t *labels,
                    const double *y, const uint32_t *which, size_t n);

/* The part of a hash that a model stores. */
static inline uint32_t vc_stored_hash(uint64_t hash)
{
	return (uint32_t)(hash >> 32);
}
#endif
