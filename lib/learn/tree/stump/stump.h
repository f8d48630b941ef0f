/* The best single test on a set of rows: exact for any number of classes and levels. */
#ifndef VC_LEARN_TREE_STUMP_STUMP_H
#define VC_LEARN_TREE_STUMP_STUMP_H
#include "learn/tree/stump/sorted_view.h"
#include "learn/tree/tree_builder.h"

struct vc_stump {
	uint32_t errors;
	uint32_t feature; /* VC_NONE if no test does better than a leaf */
	/* An ordered column sends its first `position` entries left. */
	uint32_t position;
	bool missing_left;
	/* A text column sends left the levels with more rows of `minor` than of `major`. */
	uint32_t minor, major;
};

/* Scratch memory for the views of one table, in one thread. */
struct vc_stump_room {
	size_t capacity;
	uint32_t *counts, *class_starts; /* by class */
	uint32_t *by_row, *by_class;
	struct vc_level_cell *cells;
	struct vc_arena arena;
};

/* The best stump on columns first..end-1 of a sorted view. Ties go to a leaf, then to the leftmost
 * column, then to missing cells on the right, then to the smallest cut. */
int vc_best_stump(struct vc_stump *out, const struct vc_sorted_view *view, size_t first, size_t end,
                  struct vc_stump_room *room, struct vc_err *err);

/* Set each row's mark to 1 if the stump, which is not a leaf, sends it left, and else to 0. */
void vc_stump_mark(uint32_t *marks, const struct vc_stump *stump,
                   const struct vc_sorted_view *view);

/* Give `node` the test on `feature` that sends left the rows of `view` whose mark is 1. Neither
 * side may be empty. An ordered column must send some present cell left. The sides of a text column
 * are `swapped` if that puts most rows on the right, where new levels go. */
int vc_split_as_marked(bool *swapped, struct vc_tree_builder *builder, uint32_t node,
                       const struct vc_data *data, const struct vc_sorted_view *view,
                       uint32_t feature, const uint32_t *marks, struct vc_err *err);
#endif
