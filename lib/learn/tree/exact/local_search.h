/* Making a given tree better, by replacing its subtrees with the best ones for their rows. */
#ifndef VC_LEARN_TREE_EXACT_LOCAL_SEARCH_H
#define VC_LEARN_TREE_EXACT_LOCAL_SEARCH_H
#include "learn/tree/exact/branch_and_bound.h"
#include "learn/tree/exact/sketch.h"

struct vc_workshop {
	const struct vc_data *data;
	size_t depth; /* the most tests on a path of any tree */
	struct vc_view table;
	struct vc_search search; /* its allowance limits the functions below */

	struct vc_view parts[32 + VC_PLAN_MAX]; /* a stack of ever smaller sets of rows */
	uint32_t *marks, *leaf_of, *by_class;   /* one for each row */
	struct vc_subtree *subtrees;            /* one for each node of the sketch at hand */
	size_t subtree_capacity;
	const struct vc_sketch *surveyed; /* the one that those describe, if any still does */
	struct vc_arena arena;
};

/* A tree, with its size and its training errors. */
struct vc_incumbent {
	struct vc_sketch sketch;
	size_t splits;
	uint32_t errors;
};

/* `shop` starts as {0}. Close it even after a failure. */
int vc_workshop_open(struct vc_workshop *shop, const struct vc_task *task, size_t depth,
                     struct vc_err *err);
void vc_workshop_close(struct vc_workshop *shop);

/* Make `best` a copy of a tree that makes these errors, if it has no tree yet or a worse one. */
int vc_incumbent_offer(struct vc_incumbent *best, struct vc_workshop *shop,
                       const struct vc_tree *tree, uint32_t errors, struct vc_err *err);

/* Split the leaves that gain most by it, up to `splits` in all. */
int vc_improve_leaves(struct vc_incumbent *best, struct vc_workshop *shop, size_t splits,
                      struct vc_err *err);

/* Replace ever larger subtrees, with trees of their own size, or of any size if `may_grow`. */
int vc_improve_subtrees(struct vc_incumbent *best, struct vc_workshop *shop, bool may_grow,
                        struct vc_err *err);

/* Search the whole class of trees with `splits`, at most VC_PLAN_MAX. Raises `floor`. */
int vc_improve_whole(struct vc_incumbent *best, struct vc_workshop *shop, size_t splits,
                     uint32_t *floor, struct vc_err *err);
#endif
