/* Making a given tree better, by replacing its subtrees with the best ones for their rows. */
#ifndef VC_LEARN_TREE_EXACT_LOCAL_SEARCH_H
#define VC_LEARN_TREE_EXACT_LOCAL_SEARCH_H
#include "learn/learner.h"
#include "learn/tree/exact/branch_and_bound.h"

struct vc_local_search {
	const struct vc_data *data;
	size_t depth; /* the most tests on a path of any tree */
	struct vc_sorted_view table;
	struct vc_search search; /* its allowance limits the functions below */

	struct vc_sorted_view parts[32 + VC_PLAN_MAX]; /* a stack of ever smaller sets of rows */
	uint32_t *marks, *leaf_of, *by_class;          /* one for each row */
	struct vc_subtree *subtrees;                   /* one for each node of the tree at hand */
	size_t subtree_capacity;
	const struct vc_tree_builder *surveyed; /* the one that those describe, if any still does */
	bool gave_up; /* a search of a whole class had steps left, and too many subsets of levels */
	struct vc_arena arena;
};

/* A tree, with its size and its training errors. */
struct vc_best_tree {
	struct vc_tree_builder builder;
	size_t splits;
	uint32_t errors;
};

int vc_local_search_open(struct vc_local_search *local, const struct vc_task *task, size_t depth,
                         struct vc_err *err);
void vc_local_search_close(struct vc_local_search *local);

/* Make `best` a copy of a tree that makes these errors, if it has no tree yet or a worse one. */
int vc_offer_tree(struct vc_best_tree *best, struct vc_local_search *local,
                  const struct vc_tree *tree, uint32_t errors, struct vc_err *err);

/* Split the leaves that gain most by it, up to `splits` in all. */
int vc_improve_leaves(struct vc_best_tree *best, struct vc_local_search *local, size_t splits,
                      struct vc_err *err);

/* Replace ever larger subtrees, with trees of their own size, or of any size if `may_grow`. */
int vc_improve_subtrees(struct vc_best_tree *best, struct vc_local_search *local, bool may_grow,
                        struct vc_err *err);

/* Search the whole class of trees with `splits`, at most VC_PLAN_MAX. Raises `floor`. */
int vc_improve_whole(struct vc_best_tree *best, struct vc_local_search *local, size_t splits,
                     uint32_t *floor, struct vc_err *err);
#endif
