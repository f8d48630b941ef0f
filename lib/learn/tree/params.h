/* The settings of tree-grow, and the ladder of sizes that they ask for. */
#ifndef VC_LEARN_TREE_PARAMS_H
#define VC_LEARN_TREE_PARAMS_H
#include "base/list.h"
#include "learn/learner.h"

#define VC_ANY_DEPTH SIZE_MAX

struct vc_tree_params {
	struct vc_learner learner;
	bool cart, mdl, exact, dyadic;
	bool unnamed;        /* no ladder was named, so `mdl` is only a default */
	struct vc_numbers k; /* whole numbers, and INFINITY for `max`; empty for the usual ladder */
	size_t depth;        /* the most tests on a path, or VC_ANY_DEPTH */
	size_t min_leaf;     /* the fewest training rows in a leaf; at least 1 */
	double time_limit;   /* seconds, or 0 if none was given */
	int code;            /* a vc_code_choice: the tree codes that `mdl` uses */
};

enum vc_code_choice { VC_BOTH_CODES, VC_PLAIN_CODE, VC_GUIDED_CODE };

/* The `variant` of a fit: its ladder. That of a dyadic tree is VC_DYADIC_TREES plus its depth. */
enum vc_tree_variant {
	VC_GREEDY_TREES,
	VC_PLAIN_TREES,
	VC_GUIDED_TREES,
	VC_EXACT_TREES,
	VC_DYADIC_TREES
};

/* The size after k in the usual ladder. */
size_t vc_next_tree_size(size_t k);

/* The sizes to fit, from `arena`; INFINITY stands for the largest tree.
 * In a refit these are the `setting` of each of task->like, which holds one ladder's fits only.
 * Otherwise they rise without repeats: those of params->k, else 0..32 and then steps of about a
 * quarter. All that are `most` or more become one INFINITY, which also ends the usual ladder. */
int vc_tree_ladder(struct vc_numbers *sizes, const struct vc_tree_params *params,
                   const struct vc_task *task, size_t most, struct vc_arena *arena,
                   struct vc_err *err);

/* Refuse a ladder whose trees, of at most `most` splits, would take too much memory. */
int vc_check_ladder_size(struct vc_numbers sizes, size_t most, const struct vc_data *data,
                         struct vc_err *err);

/* Add `depth` and `min_leaf` to the fit's params, where they limit anything. */
void vc_put_tree_limits(struct vc_fit *fit, const struct vc_tree_params *params);
#endif
