/* The Hessian of the loss on landmarks, K + the sum of curvature z z', from a sample of the
 * examples. All of them would cost as much as hundreds of passes, and a few for each landmark
 * already make a good preconditioner (Rudi, Carratino and Rosasco 2017). */
#ifndef VC_LEARN_SVM_LANDMARK_LANDMARK_HESSIAN_H
#define VC_LEARN_SVM_LANDMARK_LANDMARK_HESSIAN_H
#include "learn/svm/landmark/landmark_loss.h"

struct vc_landmark_hessian {
	const struct vc_landmark_loss *loss;
	size_t size; /* m + 1 */
	bool exact;  /* the sample is all that has any curvature */
	double rate; /* an example's chance of being sampled, for each unit of its curvature */
	double *sum, *factor; /* lower triangles */
	double *weights;      /* of each example in `sum` */
	/* Changes that wait to be added as one product. */
	size_t waiting;
	uint32_t *rows;
	double *changes, *z, *scaled;
};

/* The caller tests arena->failed. */
void vc_landmark_hessian_open(struct vc_landmark_hessian *hessian,
                              const struct vc_landmark_loss *loss, struct vc_arena *arena);

/* Bring `factor`, the Cholesky factor, near enough to the examples' present values. */
int vc_landmark_hessian_update(struct vc_landmark_hessian *hessian, struct vc_err *err);
#endif
