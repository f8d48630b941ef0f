/* A test table, read once and kept, with the inputs and labels of any number of models. */
#ifndef VC_SCORE_TEST_SET_H
#define VC_SCORE_TEST_SET_H
#include "model/stream/bind.h"

/* What one model needs from the table. */
struct vc_bound_model {
	struct vc_plan plan;
	uint32_t label; /* the slot of its label */
};

/* Open `typed`, bind every model, read the table, and then run each model. */
struct vc_test_set {
	struct vc_typed_stream typed;
	const struct vc_row_roles *roles;
	/* The rows that count: the held ones if the table marks any, and else all. */
	struct vc_typed_batch *chunks; /* their text is gone */
	size_t count, capacity;
	size_t n;
	double *weights;  /* or NULL */
	uint64_t *hashes; /* of each row's cells */
	size_t weight_capacity, hash_capacity;
	uint64_t digest; /* of them all, in any order */
	bool has_copies;

	bool keep_others; /* set before reading, to keep the rows that are not held too */
	struct vc_typed_batch *others;
	size_t other_count, other_capacity, other_n;

	double progress_from, progress_span; /* the part of the job that a run is; or both 0 */

	bool told_unseen, told_case, told_unlabelled, told_blanks;
	struct vc_arena arena;
};

/* A model's predictions beside the truth, on the rows that have a label. */
struct vc_outcome {
	struct vc_predictions predictions;
	uint32_t *rows;   /* their numbers in the set; NULL if every row has a label */
	double *y;        /* regression */
	uint32_t *labels; /* a class of the model; from the count of classes on, one of `unseen` */
	struct vc_dict unseen; /* labels that the model never saw */
};

/* The label is the column that -y names, or else the model's target. `copy`: see vc_model_plan. */
int vc_test_set_bind(struct vc_test_set *test_set, struct vc_bound_model *bound,
                     const struct vc_model *model, bool copy, struct vc_err *err);

/* A table without rows is an error. */
int vc_test_set_read(struct vc_test_set *test_set, struct vc_err *err);

int vc_test_set_run(struct vc_outcome *out, struct vc_test_set *test_set,
                    const struct vc_bound_model *bound, const struct vc_model *model, bool scores,
                    struct vc_err *err);

/* The predictions, with scores, for the rows that are not held. */
int vc_test_set_run_others(struct vc_predictions *out, struct vc_test_set *test_set,
                           const struct vc_bound_model *bound, const struct vc_model *model,
                           struct vc_err *err);

/* For each row of the outcome, its hash as model/training.h makes it. `hashes` holds a 0 for each
 * row of the set. */
int vc_test_set_hash(uint64_t *hashes, enum vc_hash_kind kind, const struct vc_test_set *test_set,
                     const struct vc_bound_model *bound, const struct vc_model *model,
                     const struct vc_outcome *outcome, struct vc_err *err);

/* The only class that `label` spells when case is ignored, or VC_NONE. */
int vc_find_class_caseless(uint32_t *class, const struct vc_dict *classes, struct vc_span label,
                           struct vc_err *err);

/* For a message: "its classes are", and the first few. */
void vc_list_classes(struct vc_buf *out, const struct vc_dict *classes);

void vc_outcome_free(struct vc_outcome *outcome);
void vc_test_set_close(struct vc_test_set *test_set);
#endif
