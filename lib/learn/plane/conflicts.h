/* The exact search for when the best plane makes few errors, in any dimension. A conflict is a set
 * of points that no plane gets all right. Disjoint conflicts prove a floor, and the search branches
 * on which point of one is the first to be wrong. */
#ifndef VC_LEARN_PLANE_CONFLICTS_H
#define VC_LEARN_PLANE_CONFLICTS_H
#include "learn/plane/frame.h"

/* Raise *floor, a proven least weight of errors, until it meets the incumbent or the effort is
 * spent. Branches only while the two are at most `reach` apart. *stuck says that more effort
 * would not help. */
int vc_plane_conflicts(size_t *floor, bool *stuck, struct vc_incumbent *best,
                       const struct vc_frame *frame, size_t reach, struct vc_effort *effort,
                       struct vc_err *err);
#endif
