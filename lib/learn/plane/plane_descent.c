/* The depth-first search of one cone. */
#include "learn/plane/face.h"
#include <stdlib.h>
#include <string.h>

/* Each halving adds at most 2^-54 to the error of a corner, which must stay in VC_VERTEX_ERROR. */
#define LEAST_SHARE 0x1p-500
#define LEAST_EDGE2 1e-26

/* An undecided point, and the corners at which it is surely right and surely wrong. */
struct undecided_point {
	uint32_t point;
	uint16_t right, wrong;
};

struct cone_node {
	size_t wrong;        /* the weight of the points that are wrong throughout */
	size_t first, count; /* its entries */
	size_t stall;        /* halvings since a point was last decided */
	struct vc_cone cone;
};

/* A node's entries lie above those of the nodes under it. */
struct cone_walk {
	struct vc_descent *descent;
	const struct vc_frame *frame;
	struct cone_node *nodes;
	struct undecided_point *entries;
	uint32_t *points;
	size_t depth, node_capacity, entry_capacity, point_capacity;
	struct vc_faces faces;
};

static size_t cutoff(const struct cone_walk *walk)
{
	return vc_min_size(walk->descent->cones->aim, walk->descent->best.errors);
}

static void look_at_all(struct cone_walk *walk, struct cone_node *node)
{
	const struct vc_frame *frame = walk->frame;
	const size_t width = frame->width;
	const unsigned all = (1U << width) - 1;

	for (size_t i = 0; i < frame->count; i++) {
		const double *row = vc_frame_row(frame, i);
		unsigned right = 0, wrong = 0;

		for (size_t k = 0; k < width; k++) {
			const double value =
			        vc_frame_dot(row, node->cone.corners + k * width, width);

			right |= (unsigned)(value > row[width + VC_SLOP]) << k;
			wrong |= (unsigned)(value < -row[width + VC_SLOP]) << k;
		}
		if (wrong == all)
			node->wrong += frame->points[i].weight;
		else if (right != all)
			walk->entries[node->count++] = (struct undecided_point){
			        (uint32_t)i, (uint16_t)right, (uint16_t)wrong};
	}
	node->cone.floor = vc_max_size(node->cone.floor, node->wrong);
	walk->descent->effort.steps += frame->count * width * (width / 2 + 1);
}

/* The squared length of the longest edge, whose ends are put in `ends`. */
static inline double longest_edge(const double *corners, size_t width, size_t ends[2])
{
	double longest = -1;

	for (size_t a = 1; a < width; a++)
		for (size_t b = 0; b < a; b++) {
			double length = 0;

			for (size_t j = 0; j < width; j++) {
				const double step = corners[a * width + j] - corners[b * width + j];

				length += step * step;
			}
			ends[0] = length > longest ? a : ends[0];
			ends[1] = length > longest ? b : ends[1];
			longest = length > longest ? length : longest;
		}
	return longest;
}

/* Deal the entries of `node` to two halves, in which `middle` replaces one end each. The first half
 * takes the node's place. Returns the weight of the entries that are not right at `middle`. */
static inline size_t deal(const struct cone_walk *walk, struct cone_node *node,
                          const double *middle, const size_t ends[2], size_t width)
{
	const unsigned all = (1U << width) - 1, bits[2] = {1U << ends[0], 1U << ends[1]};
	const struct undecided_point *entry = walk->entries + node->first,
	                             *end = entry + node->count;
	struct undecided_point *out[2] = {walk->entries + node[0].first,
	                                  walk->entries + node[1].first};
	const double *rows = walk->frame->rows;
	uint32_t decided[2] = {0}, errors = 0;

	for (; entry < end; entry++) {
		const struct undecided_point old = *entry;
		const double *row = rows + old.point * (width + VC_ROW_EXTRA);
		const uint32_t weight = (uint32_t)row[width + VC_POINT_WEIGHT];
		double value = row[0] * middle[0];

		for (size_t j = 1; j < width; j++)
			value += row[j] * middle[j];
		const unsigned is_right = 0U - (value > row[width + VC_SLOP]);
		const unsigned is_wrong = 0U - (value < -row[width + VC_SLOP]);

		errors += weight & ~is_right;
		for (size_t half = 0; half < 2; half++) {
			const unsigned right = (old.right & ~bits[half]) | (bits[half] & is_right);
			const unsigned wrong = (old.wrong & ~bits[half]) | (bits[half] & is_wrong);

			*out[half] = (struct undecided_point){old.point, (uint16_t)right,
			                                      (uint16_t)wrong};
			out[half] += (right != all) & (wrong != all);
			decided[half] += weight & (0U - (wrong == all));
		}
	}
	for (size_t half = 0; half < 2; half++) {
		const size_t count = (size_t)(out[half] - walk->entries) - node[half].first;

		node[half].stall = count == node[half].count ? node[half].stall + 1 : 0;
		node[half].count = count;
		node[half].wrong += decided[half];
	}
	return errors;
}

/* Halve the top node across its longest edge. False if it is too small for that. */
static inline bool halve_in(struct cone_walk *walk, size_t width)
{
	struct cone_node *node = &walk->nodes[walk->depth - 1];
	const size_t wrong = node->wrong;
	double middle[VC_CONE_WIDTH_MAX];
	size_t ends[2] = {0};

	if (longest_edge(node->cone.corners, width, ends) < LEAST_EDGE2 ||
	    node->cone.share < LEAST_SHARE)
		return false;
	for (size_t j = 0; j < width; j++)
		middle[j] = (node->cone.corners[ends[0] * width + j] +
		             node->cone.corners[ends[1] * width + j]) /
		            2;
	node->cone.share /= 2;
	memcpy(&node[1], node,
	       offsetof(struct cone_node, cone.corners) + width * width * sizeof *middle);
	node[1].first += node->count;
	walk->descent->effort.steps +=
	        node->count * (width + 6) / 3 + width * width * (width + 4) / 4;
	const size_t errors = wrong + deal(walk, node, middle, ends, width);

	if (errors < walk->descent->best.errors) {
		walk->descent->best.errors = errors;
		memcpy(walk->descent->v, middle, width * sizeof *middle);
	}
	for (size_t half = 0; half < 2; half++) {
		memcpy(node[half].cone.corners + ends[half] * width, middle,
		       width * sizeof *middle);
		node[half].cone.floor = vc_max_size(node[half].cone.floor, node[half].wrong);
	}
	walk->depth++;
	return true;
}

/* A known width lets the compiler unroll the loops. */
static bool halve(struct cone_walk *walk)
{
	switch (walk->frame->width) {
	case 3:
		return halve_in(walk, 3);
	case 4:
		return halve_in(walk, 4);
	case 5:
		return halve_in(walk, 5);
	case 6:
		return halve_in(walk, 6);
	default:
		return halve_in(walk, walk->frame->width);
	}
}

/* If the undecided points lie in one plane, bound the node by solving them apart. *hopeless says
 * that halving it would find nothing better. */
static int try_face(struct cone_walk *walk, struct cone_node *node, bool *hopeless,
                    struct vc_err *err)
{
	struct vc_face face;

	if (!VC_RESERVE(walk->points, walk->point_capacity, node->count + 1))
		return vc_fail_memory(err);
	for (size_t i = 0; i < node->count; i++)
		walk->points[i] = walk->entries[node->first + i].point;
	if (vc_face_solve(&face, &walk->faces, walk->descent, walk->points, node->count, err) < 0)
		return -1;
	if (!face.flat)
		return 0;
	node->cone.floor = vc_max_size(node->cone.floor, node->wrong + face.floor);
	if (node->wrong + face.errors < cutoff(walk) &&
	    vc_face_realise(&face, &walk->faces, walk->descent, walk->points, node->count,
	                    node->cone.corners, err) < 0)
		return -1;
	*hopeless = node->wrong + face.errors >= cutoff(walk);
	return 0;
}

static int step(struct cone_walk *walk, struct vc_err *err)
{
	if (!VC_RESERVE(walk->nodes, walk->node_capacity, walk->depth + 1))
		return vc_fail_memory(err);
	struct cone_node *node = &walk->nodes[walk->depth - 1];
	bool hopeless = false;

	if (node->cone.floor >= cutoff(walk)) {
		walk->depth--;
		return 0;
	}
	if (!VC_RESERVE(walk->entries, walk->entry_capacity, node->first + 2 * node->count + 1))
		return vc_fail_memory(err);
	if (node->stall == walk->frame->width && try_face(walk, node, &hopeless, err) < 0)
		return -1;
	if (hopeless || !halve(walk)) {
		walk->descent->unsettled = vc_min_size(walk->descent->unsettled, node->cone.floor);
		walk->depth--;
	}
	return 0;
}

static int walk_down(struct cone_walk *walk, struct vc_err *err)
{
	struct vc_descent *descent = walk->descent;
	struct vc_cone_stack *left = &descent->left;

	if (!VC_RESERVE(walk->nodes, walk->node_capacity, 32) ||
	    !VC_RESERVE(walk->entries, walk->entry_capacity, 4 * walk->frame->count))
		return vc_fail_memory(err);
	walk->nodes[walk->depth++] = (struct cone_node){.cone = left->items[--left->count]};
	look_at_all(walk, walk->nodes);
	while (walk->depth > 0 && descent->effort.steps <= descent->effort.limit)
		if (step(walk, err) < 0)
			return -1;
	if (!VC_RESERVE(left->items, left->capacity, walk->depth))
		return vc_fail_memory(err);
	for (size_t i = 0; i < walk->depth; i++)
		if (walk->nodes[i].cone.floor < cutoff(walk))
			left->items[left->count++] = walk->nodes[i].cone;
	return 0;
}

int vc_cone_descend(struct vc_descent *descent, struct vc_err *err)
{
	struct cone_walk walk = {.descent = descent, .frame = descent->cones->frame};
	const int result = vc_effort_is_spent(&descent->effort) ? 0 : walk_down(&walk, err);

	vc_faces_free(&walk.faces);
	free(walk.nodes);
	free(walk.entries);
	free(walk.points);
	return result;
}
