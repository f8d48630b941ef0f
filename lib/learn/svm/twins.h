/* Equal rows with different labels, which no hard margin can satisfy. */
#ifndef VC_LEARN_SVM_TWINS_H
#define VC_LEARN_SVM_TWINS_H
#include "data/data.h"

/* Fail with VC_EDATA, naming both lines, if two of `rows` are equal yet differ in class, or in
 * regression by more than twice `epsilon`. Linear time. */
int vc_svm_refuse_twins(const struct vc_rows *rows, const struct vc_data *data, double epsilon,
                        struct vc_err *err);
#endif
