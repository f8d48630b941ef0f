/* Each method's theorem as applied to one row: the counts that it takes, its share of delta, and
 * the conditions that the row fails. vc_methods describes them. */
#ifndef VC_BOUND_THEOREMS_H
#define VC_BOUND_THEOREMS_H
#include "bound/method.h"

vc_theorem_fn vc_by_held, vc_by_occam, vc_by_binomial, vc_by_hypergeometric, vc_by_relative,
        vc_by_pacbayes, vc_by_castro, vc_by_castro_tree, vc_by_castro_sup, vc_by_castro_erm,
        vc_by_vapnik, vc_by_margin, vc_by_regression;
#endif
