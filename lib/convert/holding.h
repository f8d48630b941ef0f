/* Choosing the held rows of a table. */
#ifndef VC_CONVERT_HOLDING_H
#define VC_CONVERT_HOLDING_H
#include "convert/shuffle.h"

/* Hold the last `hold->share` of the shuffle: set its `held`, and all of `hold` but the share, the
 * seed and the bits. A table that is held already, and an empty part, are errors. */
int vc_hold_rows(struct vc_hold *hold, struct vc_shuffle *shuffle, struct vc_err *err);

/* The record for places first..end-1 of a held table's shuffle, which must have rows of both kinds.
 * `bits` are those of the split. */
int vc_hold_part(struct vc_hold *part, const struct vc_shuffle *shuffle, size_t first, size_t end,
                 double bits, struct vc_err *err);
#endif
