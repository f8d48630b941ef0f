/* The ladder of --dyadic. */
#ifndef VC_LEARN_TREE_DYADIC_DYADIC_H
#define VC_LEARN_TREE_DYADIC_DYADIC_H
#include "learn/tree/params.h"

/* Takes no regression, no weights and no least size of a leaf. */
int vc_fit_dyadic_trees(const struct vc_tree_params *params, const struct vc_task *task,
                        struct vc_fits *fits, struct vc_err *err);
#endif
