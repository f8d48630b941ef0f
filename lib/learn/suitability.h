/* Whether a learner can take a table. */
#ifndef VC_LEARN_SUITABILITY_H
#define VC_LEARN_SUITABILITY_H
#include "learn/learner.h"

/* Refuse a table without inputs or with one class, and cells or weights that `takes` excludes. */
int vc_check_suitable(const struct vc_data *data, unsigned takes, struct vc_err *err);
#endif
