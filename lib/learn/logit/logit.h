/* The logistic learner: the summed log loss plus lambda ((1 - l1) |w|^2 / 2 + l1 |w|_1), with a
 * free intercept; multinomial past two classes. */
#ifndef VC_LEARN_LOGIT_LOGIT_H
#define VC_LEARN_LOGIT_LOGIT_H
#include "learn/learner.h"

struct vc_logit_params {
	struct vc_learner learner;
	struct vc_numbers lambdas; /* empty for 1 */
	double l1_share;
};

struct vc_logit_params vc_logit_defaults(void);
#endif
