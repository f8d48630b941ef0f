/* The table of model forms. */
#include "model/form.h"

const struct vc_form_ops *const vc_forms[] = {
        [VC_TREE] = &vc_tree_form,
        [VC_LINEAR] = &vc_linear_form,
        [VC_EXPANSION] = &vc_expansion_form,
        [VC_ENSEMBLE] = &vc_ensemble_form,
        NULL,
};
