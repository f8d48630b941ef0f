/* Learners that find the fewest training errors in a class of trees, and prove it. */
#ifndef VC_LEARN_TREE_EXACT_EXACT_H
#define VC_LEARN_TREE_EXACT_EXACT_H
#include "learn/tree/params.h"

struct vc_stump_params {
	struct vc_learner learner;
	bool each_feature;
};

/* Sets up params->learner, and gives it. */
struct vc_learner *vc_stump_learner(struct vc_stump_params *params);

/* Refuse, with VC_EUSAGE, the settings under which --exact or --dyadic would not be exact. */
int vc_check_exact_trees(const struct vc_tree_params *params, struct vc_err *err);

/* The ladders of --exact and --dyadic. Both make that check first. */
int vc_fit_exact_trees(const struct vc_tree_params *params, const struct vc_task *task,
                       struct vc_fits *fits, struct vc_err *err);
int vc_fit_dyadic_trees(const struct vc_tree_params *params, const struct vc_task *task,
                        struct vc_fits *fits, struct vc_err *err);
#endif
