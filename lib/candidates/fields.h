/* Every field that a program writes into a candidate table: a column, or a key of params or
 * evidence. vckit-candidates(5) describes each. */
#ifndef VC_CANDIDATES_FIELDS_H
#define VC_CANDIDATES_FIELDS_H
#include "base/text.h"

/* What a field speaks of, and so when it goes out of date. */
enum vc_field_subject {
	VC_OF_FIT,      /* the settings, the training table or the solver */
	VC_OF_TRAINING, /* the model's results on its training rows, or the evidence for a bound */
	VC_OF_FOLDS,
	VC_OF_HELD,
	VC_OF_DECISION, /* written by model-cut or model-cover */
	VC_OF_BOUND,
	VC_OF_TEST, /* written by model-score */
};

/* The numbers that bound accepts in a field. */
enum vc_field_domain { VC_ANY, VC_NATURAL, VC_SIZE_FROM_1, VC_AMOUNT, VC_RATE, VC_SHARE };

struct vc_field_info {
	const char *name;
	enum vc_field_subject subject;
	const char *meaning;
	enum vc_field_domain domain;
	bool more_is_better;
	bool is_limit; /* it holds only if the row is proven */
};

/* The columns come first, in their order. Ends with a NULL name. */
extern const struct vc_field_info vc_fields[];

const struct vc_field_info *vc_field_find(struct vc_span name); /* NULL if it is not built in */
#endif
