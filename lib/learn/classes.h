/* The classes of a training table: how many rows each has, and what the user says of them. */
#ifndef VC_LEARN_CLASSES_H
#define VC_LEARN_CLASSES_H
#include "data/data.h"

/* Add each class's rows to `counts`. */
void vc_count_classes(size_t *counts, const struct vc_data *data);

/* The class that the value of `option` names, as written or percent-encoded. */
int vc_name_class(uint32_t *out, const struct vc_target *target, struct vc_span label,
                  const char *option, struct vc_err *err);

/* A weight for each class, from `balanced` or LABEL=W,... With no `data`, only check the form. */
int vc_parse_class_weights(double *weights, const char *spec, const struct vc_data *data,
                           struct vc_err *err);
#endif
