/* A test table, read once and held, with the inputs and labels of any number of models. */
#ifndef VC_SCORE_TEST_SET_H
#define VC_SCORE_TEST_SET_H
#include "model/bind.h"

/* What one model needs from the table. */
struct vc_bound_model {
	struct vc_plan plan;
	uint32_t label; /* the slot of its label */
};

/* Open `typed`, bind every model, read the table, and then run each model. */
struct vc_test_set {
	struct vc_typed_stream typed;
	struct vc_typed_batch *chunks; /* their text is gone */
	size_t count, capacity;
	size_t n;
	uint64_t digest; /* of every cell; the order of the rows does not matter */
	bool warned;     /* of labels that a model never saw */
	bool noted;      /* of labels matched by ignoring case */
	struct vc_arena arena;
};

/* A model's predictions beside the truth. Starts as {0}. */
struct vc_outcome {
	struct vc_predictions predictions;
	double *y;        /* regression */
	uint32_t *labels; /* a class of the model; from the count of classes on, an unseen label */
	struct vc_dict unseen; /* labels that the model never saw */
};

/* The label is the column that -y names, or else the model's target. `copy`: see vc_model_plan. */
int vc_test_set_bind(struct vc_test_set *test_set, struct vc_bound_model *bound,
                     const struct vc_model *model, bool copy, struct vc_err *err);

/* A table without rows, and a missing label, are errors. */
int vc_test_set_read(struct vc_test_set *test_set, struct vc_err *err);

int vc_test_set_run(struct vc_outcome *out, struct vc_test_set *test_set,
                    const struct vc_bound_model *bound, const struct vc_model *model, bool scores,
                    struct vc_err *err);

void vc_outcome_free(struct vc_outcome *outcome);
void vc_test_set_close(struct vc_test_set *test_set);
#endif
