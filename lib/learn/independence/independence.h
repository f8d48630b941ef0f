/* Signs that the rows of a table are not independent draws. No test can confirm that they are, but
 * the common violations show, and withholding a proof never makes one false. */
#ifndef VC_LEARN_INDEPENDENCE_INDEPENDENCE_H
#define VC_LEARN_INDEPENDENCE_INDEPENDENCE_H
#include "base/run.h"
#include "candidates/evidence.h"
#include "data/data.h"

/* Set `why` to the signs that `data` shows, or that a filter found before it: VC_WHY_COPIES,
 * VC_WHY_GROUPS, VC_WHY_TIME, VC_WHY_LEAK and VC_WHY_EDITED. Each gets one warning. `independent`
 * vouches against the first three. Of rows in groups, the first of each group is looked at. The
 * labels may be classes, values, or as written. `input_hashes` are those of vc_pass_over_inputs, or
 * NULL to have them made. O(n d) time. */
int vc_find_signs(unsigned *why, const struct vc_data *data, const uint64_t *input_hashes,
                  bool independent, const struct vc_run *run, struct vc_err *err);
#endif
