/* Local search for a plane with few errors. It proves nothing. */
#ifndef VC_LEARN_PLANE_ANNEAL_H
#define VC_LEARN_PLANE_ANNEAL_H
#include "learn/plane/frame.h"

/* Make a few attempts from the incumbent, which share what is left of `effort`. */
int vc_plane_anneal(struct vc_incumbent *best, const struct vc_frame *frame, uint64_t seed,
                    struct vc_effort *effort, const struct vc_run *run, struct vc_err *err);
#endif
