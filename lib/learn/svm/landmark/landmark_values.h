/* Kernel values between rows and the landmarks, computed a few rows at a time and never kept. */
#ifndef VC_LEARN_SVM_LANDMARK_LANDMARK_VALUES_H
#define VC_LEARN_SVM_LANDMARK_LANDMARK_VALUES_H
#include "learn/svm/problem/svm_problem.h"
#include "numeric/postings.h"
#include "numeric/simd/ops.h"

enum { VC_LANDMARK_GROUP = 48 };

struct vc_landmark_values {
	const struct vc_kernel_points *points;
	const struct vc_simd_ops *ops;
	size_t m, stride; /* the landmarks, and the cells that a row of values takes */
	char *panels;
	struct vc_postings index;
	struct landmark_scratch *scratch; /* for each worker */
	uint32_t counting[VC_LANDMARK_GROUP];
	struct vc_arena arena;
};

int vc_landmark_values_open(struct vc_landmark_values *values,
                            const struct vc_kernel_points *points, const struct vc_simd_ops *ops,
                            const struct vc_svm_problem *problem, size_t workers,
                            struct vc_err *err);
void vc_landmark_values_close(struct vc_landmark_values *values);

/* Compute the values of up to VC_LANDMARK_GROUP rows into the worker's own memory, from which
 * vc_landmark_row gives the r-th, as cells. */
void vc_landmark_compute(const struct vc_landmark_values *values, size_t worker,
                         const uint32_t *rows, size_t count);
const void *vc_landmark_row(const struct vc_landmark_values *values, size_t worker, size_t r);
#endif
