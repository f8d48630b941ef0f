/* Rows on which a model is tried with one raw column altered at a time. */
#ifndef VC_DESCRIBE_ROW_SAMPLE_H
#define VC_DESCRIBE_ROW_SAMPLE_H
#include "describe/show.h"
#include "score/test_set.h"

/* Starts as {0}. A column of the table may be read in several ways, and has a slot for each. */
struct vc_row_sample {
	struct vc_test_set set;
	struct vc_bound_model bound;
	struct vc_predictor *predictor;
	size_t n, slots;
	struct vc_outcome truth;              /* of the whole table, if labels were asked for */
	uint32_t *rows;                       /* the sampled ones of `truth` */
	struct vc_column *original, *altered; /* by slot */
	bool *used; /* for each column of the table: whether the model reads it */
	size_t used_count;
	struct vc_typed_batch chunk;
	struct vc_predictions predictions; /* with scores */
};

/* Read show->data, and keep a fixed sample of at most `most` rows. */
int vc_row_sample_open(struct vc_row_sample *sample, struct vc_showing *show, bool labelled,
                       size_t most, struct vc_err *err);

/* Fill `predictions`, where row r takes its cell in `column` from row donors[r]. With `donors` NULL
 * the rows are as they were read. */
int vc_row_sample_predict(struct vc_row_sample *sample, size_t column, const uint32_t *donors,
                          struct vc_err *err);

void vc_row_sample_close(struct vc_row_sample *sample);

static inline const struct vc_dict *vc_row_sample_names(const struct vc_row_sample *sample)
{
	return sample->set.typed.lookup.names;
}

static inline bool vc_slot_reads(const struct vc_row_sample *sample, size_t slot, size_t column)
{
	return sample->set.typed.requests[slot].column == column;
}
#endif
