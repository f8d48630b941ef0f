/* The memory that the models of a grid will take, foreseen from those that are fitted so far. */
#ifndef VC_LEARN_SVM_SVM_SIZE_H
#define VC_LEARN_SVM_SVM_SIZE_H
#include "learn/svm/jobs.h"

/* Starts as zeros but for `settings`. */
struct vc_svm_size {
	double settings;
	double done;  /* settings whose machines are counted, in part or whole */
	double terms; /* of those machines */
};

/* Count a machine that a final job has fitted. */
void vc_svm_size_add(struct vc_svm_size *size, const struct vc_svm_plan *plan,
                     const struct vc_svm_job *job, size_t rows, size_t terms);

/* Fail with VC_ELIMIT if the models will not fit. */
int vc_svm_size_check(const struct vc_svm_size *size, const struct vc_svm_plan *plan,
                      struct vc_err *err);
#endif
