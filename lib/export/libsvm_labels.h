/* Classes as LIBSVM's numbers. */
#ifndef VC_EXPORT_LIBSVM_LABELS_H
#define VC_EXPORT_LIBSVM_LABELS_H
#include "base/dict.h"

/* Append a model file's `label` line, with the numbers that data-convert gives the classes. */
int vc_write_libsvm_labels(struct vc_buf *out, const struct vc_dict *classes, struct vc_err *err);
#endif
