/* A walk down a tree: the rows at each node on the path, and their tallies. */
#ifndef VC_LEARN_TREE_MDL_WALK_H
#define VC_LEARN_TREE_MDL_WALK_H
#include "learn/tree/mdl/codebook.h"

/* No coded tree is deeper, which bounds every recursion over one. */
enum { VC_CODED_DEPTH_MAX = 48 };

/* The logarithms of the odds that a level goes left, and of the chance that it does not. */
struct vc_leaning {
	double odds, stay;
};

/* A node on the path. Its parent is the node before it. */
struct vc_path_node {
	size_t depth;
	const uint32_t *rows; /* rising, so the counted rows come first */
	size_t counted, count;
	/* Set by vc_walk_divide. */
	struct vc_coded_test test;
	uint32_t *divided;
	size_t left_counted, left_count;
	bool is_left;
	/* What the guided code has worked out here so far; see tree_code.c. */
	bool knows_labels, knows_tests;
	double *shares, *label_weights, *test_weights;
	struct vc_leaning *leanings;
	bool *open;
};

/* One thread's state. When memory runs out arena.failed is set, and the walk goes no deeper. */
struct vc_walk {
	const struct vc_codebook *codebook;
	struct vc_path_node path[VC_CODED_DEPTH_MAX + 1];
	/* What vc_walk_tally adds: amounts[i] to channel channels[i] of the bins of rows[i]. */
	uint32_t *channels;
	int32_t *amounts;
	int32_t *tallies;
	uint32_t *spare;
	uint32_t *channel_of, *label_of; /* for each class, and for each channel */
	int64_t *sums;                   /* room for three sets of channels */
	double *gains;                   /* for each bin */
	uint64_t work;                   /* steps so far: a clock that is the same in every run */
	struct vc_arena arena;
};

/* path[0] is the root. With `pilot_only` it has no counted rows. */
int vc_walk_open(struct vc_walk *walk, const struct vc_codebook *codebook, bool pilot_only,
                 struct vc_err *err);

/* Sort the node's rows by a test. False if memory ran out. */
bool vc_walk_divide(struct vc_walk *walk, struct vc_path_node *here,
                    const struct vc_coded_test *test);

/* Whether a test here sends blanks left, beyond what its levels say. If the pilot has none in the
 * column, they go with most of its rows at the node, and at a tie with its usual bin. That rests on
 * the pilot and the tests alone, so it costs no bits. */
bool vc_blanks_go_left(const struct vc_codebook *codebook, const struct vc_path_node *here,
                       const struct vc_coded_test *test);

/* One child of a divided node. It lasts until the other is asked for. */
struct vc_path_node *vc_walk_child(struct vc_path_node *here, bool left);

/* Give each class among the rows a channel, in class order. Returns how many there are. */
size_t vc_walk_channels(struct vc_walk *walk, const uint32_t *rows, size_t count);

/* Tally the rows for features `from` onwards, as many as suit the cache; returns the next feature.
 * Bin b of a feature has its `width` channels at tallies + (first + b - first of `from`) x width.
 */
size_t vc_walk_tally(struct vc_walk *walk, const uint32_t *rows, size_t count, size_t width,
                     size_t from);

/* Add a bin's channels to `sums`. False if all are zero. */
static inline bool vc_add_bin(int64_t *sums, const int32_t *bin, size_t width)
{
	int32_t any = 0;

	for (size_t c = 0; c < width; c++) {
		sums[c] += bin[c];
		any |= bin[c];
	}
	return any != 0;
}

/* The amount on each side times its entropy in bits, added up. */
double vc_split_entropy(const struct vc_codebook *codebook, const int64_t *left, const int64_t *all,
                        size_t width);

/* For sorting levels: by key, and then by number. */
struct vc_keyed_level {
	double key;
	uint32_t level;
};
void vc_sort_keyed_levels(struct vc_keyed_level *levels, size_t count);
#endif
