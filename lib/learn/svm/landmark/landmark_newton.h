/* The minimum of the loss on landmarks. */
#ifndef VC_LEARN_SVM_LANDMARK_LANDMARK_NEWTON_H
#define VC_LEARN_SVM_LANDMARK_LANDMARK_NEWTON_H
#include "learn/svm/landmark/landmark_loss.h"

/* Fill in all of `solution` but its probes. The bias also follows the last of landmark_coef. */
int vc_landmark_minimise(struct vc_svm_solution *solution, struct vc_landmark_loss *loss,
                         double tolerance, struct vc_err *err);
#endif
