/* The features that a linear model weighs. */
#ifndef VC_DESCRIBE_WEIGHTS_H
#define VC_DESCRIBE_WEIGHTS_H
#include "feature/recipe.h"
#include "model/model.h"

struct vc_feature {
	const struct vc_recipe *recipe; /* of its column */
	const char *key;                /* in a sparse column; else NULL */
};

/* In the order of vc_rows_gather, from `arena`; NULL with `err` set on failure. */
struct vc_feature *vc_list_features(const struct vc_model *model, struct vc_arena *arena,
                                    struct vc_err *err);

/* The column's name, unescaped; for a key of x[], as x[key]. */
void vc_feature_name(struct vc_buf *out, const struct vc_feature *feature);
#endif
