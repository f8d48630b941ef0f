/* Sharing out delta. A class's weight is a fixed function of the class, and all weights sum to at
 * most 1. */
#ifndef VC_THEORY_PRIOR_H
#define VC_THEORY_PRIOR_H
#include "numeric/kernel.h"
#include <stdbool.h>

/* One slot for each pair of family and kind of evidence; each has 1/16 of delta. A new code takes a
 * new slot, and a slot is never reused. */
enum vc_delta_slot {
	VC_SLOT_STUMP_GROWTH = 1,
	VC_SLOT_PLANE_GROWTH,
	VC_SLOT_TREE_BITS,
	VC_SLOT_TREE_GROWTH,
	VC_SLOT_DYADIC_BITS,
	VC_SLOT_SVM_PACBAYES,
	VC_SLOT_SVM_GROWTH,
	VC_SLOT_TREE_UNMET_GROWTH, /* trees that met no blank, and send some left */
	VC_SLOT_TREE_SHORT_BITS,
	VC_SLOT_TREE_HOLED_GROWTH, /* trees that send some missing cells left */
	VC_SLOT_STUMP_HOLED_GROWTH,
	VC_SLOT_COUNT =
	        16 /* 12 to 14 are for held errors, 15 for cuts and covers, 16 for test tables */
};

/* Each includes the slot's 1/16 and is rounded down. */
double vc_prior_whole_slot(void);
double vc_prior_size(size_t k);        /* k >= 0 */
double vc_prior_degree(size_t degree); /* degree >= 1 */

/* `default_gamma` says that gamma is 1/d. A sigmoid kernel, never proven, is weighed as an RBF. */
double vc_prior_kernel(const struct vc_kernel *kernel, bool default_gamma);

/* The weight of a real number under the decimal code, by its shortest decimal form. */
double vc_decimal_weight(double value);
#endif
