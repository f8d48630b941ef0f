/* Landmarks: the few training rows on which a kernel machine is built, so that its time grows
 * linearly with the rows (the Nystrom method: Williams and Seeger 2001). */
#ifndef VC_LEARN_KERNEL_LANDMARKS_H
#define VC_LEARN_KERNEL_LANDMARKS_H
#include "learn/learner.h"

/* The distinct rows in a random order, of which the first M are the landmarks for any M. A class
 * gets its share by the square root of its size, as a small one has as much boundary as a large. */
struct vc_landmark_order {
	uint32_t *rows;
	size_t count;
};

int vc_order_landmarks(struct vc_landmark_order *order, const struct vc_rows *rows,
                       const struct vc_task *task, struct vc_arena *arena, struct vc_err *err);
#endif
