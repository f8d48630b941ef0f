/* Points that lie in one plane are never all decided in a cone that holds that plane, however
 * small. But tilting the plane slightly acts on them as any plane of one dimension less, so they
 * are a smaller problem of the same kind. */
#ifndef VC_LEARN_PLANE_FACE_H
#define VC_LEARN_PLANE_FACE_H
#include "base/dict.h"
#include "learn/plane/cones.h"
#include "learn/plane/margin.h"

struct vc_face {
	bool flat;     /* the points lie in one plane; if not, the rest is unset */
	size_t floor;  /* the proven least weight of errors among them */
	size_t errors; /* the least that was found */
	bool *right;   /* for each of them, in the best that was found; NULL if all are */
};

/* The faces that one descent has solved. */
struct vc_faces {
	struct vc_dict seen;
	struct vc_face *items;
	size_t capacity;
	struct vc_margin margin;
	struct vc_arena arena;
};

/* `points` are `count` rising numbers. */
int vc_face_solve(struct vc_face *face, struct vc_faces *faces, struct vc_descent *descent,
                  const uint32_t *points, size_t count, struct vc_err *err);

/* Offer a plane, if there is one, that treats those points so and all others as `v` does. */
int vc_face_realise(const struct vc_face *face, struct vc_faces *faces, struct vc_descent *descent,
                    const uint32_t *points, size_t count, const double *v, struct vc_err *err);

void vc_faces_free(struct vc_faces *faces);
#endif
