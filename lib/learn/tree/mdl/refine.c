/* Rerouting replaces a test with the best one for its two subtrees, as in tree alternating
 * optimisation (Carreira-Perpinan and Tavallali 2018). Exploring sets new leaves apart, moves tests
 * up and regrows subtrees, at random. */
#include "learn/tree/mdl/refine.h"
#include "learn/tree/mdl/best_tests.h"
#include <math.h>
#include <string.h>

enum { GROWTH_PRICE = 2 }; /* bits of entropy that one bit of a test must save */
enum { USUAL_SPLIT = 10 }; /* bits; a leaf whose errors are worth less is left alone */
enum { RIVALS = 8 };       /* a new test is drawn from so many of the best */
enum { SLACK = 3 };        /* bits by which a rival may be worse and still win */
static const double LENIENCE =
        0.7; /* splits are kept at this share of lambda until they are tuned */

int vc_refiner_open(struct vc_refiner *refiner, const struct vc_codebook *codebook,
                    const double *class_weights, size_t depth, size_t min_leaf, struct vc_err *err)
{
	const double n = (double)codebook->counted;
	double total = 0, heaviest = 0;

	*refiner = (struct vc_refiner){.depth = vc_min_size(depth, VC_CODED_DEPTH_MAX),
	                               .min_leaf = min_leaf,
	                               .lightest = INT32_MAX,
	                               .rng = vc_rng_seed(0, "coded trees")};
	if (vc_walk_open(&refiner->walk, codebook, false, err) < 0)
		return -1;
	VC_TAKE(&refiner->walk.arena, refiner->amounts, codebook->classes);
	VC_TAKE(&refiner->walk.arena, refiner->cared, codebook->counted);
	if (refiner->walk.arena.failed)
		return vc_fail_memory(err);
	for (size_t label = 0; class_weights && label < codebook->classes; label++)
		heaviest = fmax(heaviest, class_weights[label]);
	for (size_t label = 0; label < codebook->classes; label++) {
		const double amount =
		        class_weights ? class_weights[label] / heaviest * INT32_MAX / (n + 1) : 1;

		refiner->amounts[label] = (int32_t)fmax(amount, 1);
	}
	for (size_t row = 0; row < codebook->counted; row++) {
		const int32_t amount = refiner->amounts[codebook->labels[row]];

		total += amount;
		refiner->lightest = amount < refiner->lightest ? amount : refiner->lightest;
	}
	refiner->unit = n > 0 ? total / n : 1;
	return 0;
}

void vc_refiner_close(struct vc_refiner *refiner)
{
	vc_arena_free(&refiner->walk.arena);
	vc_arena_free(&refiner->pool.arena);
}

bool vc_refiner_failed(const struct vc_refiner *refiner)
{
	return refiner->walk.arena.failed || refiner->pool.arena.failed;
}

/* A label is paid for in bits, so any row may have a say in it. It is the heaviest class of all the
 * rows, as the model's scores will have it; only the errors leave out the pilot. */
static void describe_as_leaf(struct vc_refiner *refiner, struct vc_path_node *here,
                             struct vc_search_tree *node)
{
	const struct vc_codebook *codebook = refiner->walk.codebook;
	int64_t *counted = refiner->walk.sums, *all = counted + codebook->classes, total = 0;
	uint32_t best = 0;

	memset(counted, 0, 2 * codebook->classes * sizeof *counted);
	for (size_t i = 0; i < here->counted; i++)
		counted[codebook->labels[here->rows[i]]]++;
	for (size_t i = here->counted; i < here->count; i++)
		all[codebook->labels[here->rows[i]]]++;
	for (uint32_t label = 0; label < codebook->classes; label++) {
		total += counted[label] *= refiner->amounts[label];
		all[label] = all[label] * refiner->amounts[label] + counted[label];
		if (all[label] > all[best] ||
		    (all[label] == all[best] && counted[label] > counted[best]))
			best = label;
	}
	node->label = best;
	node->errors = (double)(total - counted[best]) / refiner->unit;
	node->label_bits = vc_label_bits(&refiner->walk, here, best, VC_NONE);
	refiner->walk.work += 2 * here->counted;
}

static bool is_wrong(struct vc_walk *walk, const struct vc_search_tree *tree, uint32_t row)
{
	for (; tree->left; walk->work += 8)
		tree = vc_sends_left(walk->codebook, &tree->test, row) ? tree->left : tree->right;
	return tree->label != walk->codebook->labels[row];
}

static struct vc_test_request ask_by_class(struct vc_refiner *refiner,
                                           const struct vc_path_node *here)
{
	struct vc_walk *walk = &refiner->walk;

	for (size_t i = 0; i < here->counted; i++)
		walk->amounts[i] = refiner->amounts[walk->codebook->labels[here->rows[i]]];
	return (struct vc_test_request){.aim = VC_PURIFY,
	                                .rows = here->rows,
	                                .count = here->counted,
	                                .width = vc_walk_channels(walk, here->rows, here->counted),
	                                .price = GROWTH_PRICE * refiner->unit,
	                                .least = (int64_t)refiner->min_leaf * refiner->lightest,
	                                .thorough = refiner->thorough};
}

/* Split a leaf, and spend patience if the split does not save its price in entropy. */
static void grow(struct vc_refiner *refiner, const struct vc_path_node *here,
                 struct vc_search_tree *node, struct vc_refine_pass *pass)
{
	const struct vc_test_request request = ask_by_class(refiner, here);
	struct vc_priced_test choice;

	if (!vc_choose_tests(&choice, 1, INFINITY, &refiner->walk, here, &request))
		return;
	if (choice.score + choice.value >= 0 && --pass->patience == 0)
		return;
	node->test = choice.test;
	vc_search_tree_adopt(&refiner->pool, node, vc_search_tree_leaf(&refiner->pool),
	                     vc_search_tree_leaf(&refiner->pool));
}

/* Levels that cannot arrive have no place in the guided code. */
static void drop_closed_levels(const struct vc_codebook *codebook, const struct vc_path_node *here,
                               struct vc_coded_test *test)
{
	const struct vc_coded_feature *feature = &codebook->features[test->feature];

	for (size_t level = 0; !feature->ordered && level < feature->count; level++)
		if (vc_lists_level(test, level) && !vc_is_open(here, feature, level))
			vc_toggle_level(test, level);
}

/* Only the rows that one subtree gets right and the other wrong have a say. */
static void reroute(struct vc_refiner *refiner, const struct vc_path_node *here,
                    struct vc_search_tree *node)
{
	struct vc_walk *walk = &refiner->walk;
	struct vc_test_request request = {VC_REROUTE, refiner->cared, .width = 1,
	                                  .price = refiner->lambda * refiner->unit,
	                                  .thorough = refiner->thorough};
	struct vc_priced_test choice;
	int64_t value = 0;

	for (size_t i = 0; i < here->counted; i++) {
		const uint32_t row = here->rows[i];
		const int32_t amount =
		        (is_wrong(walk, node->left, row) - is_wrong(walk, node->right, row)) *
		        refiner->amounts[walk->codebook->labels[row]];

		value += vc_sends_left(walk->codebook, &node->test, row) ? amount : 0;
		refiner->cared[request.count] = row;
		walk->channels[request.count] = 0;
		walk->amounts[request.count] = amount;
		request.count += amount != 0;
	}
	drop_closed_levels(walk->codebook, here, &node->test);
	const double score =
	        (double)value + request.price * vc_test_bits(walk->codebook, here, &node->test);

	if (!vc_choose_tests(&choice, 1, score - 1e-6 * refiner->unit, walk, here, &request))
		return;
	node->test = choice.test;
	if (choice.swapped) {
		struct vc_search_tree *left = node->left;

		node->left = node->right;
		node->right = left;
	}
}

/* Divide the node by the node's test. While that leaves a side too small, the other side's subtree
 * takes over. */
static void divide(struct vc_refiner *refiner, struct vc_path_node *here,
                   struct vc_search_tree *node)
{
	while (node->left) {
		drop_closed_levels(refiner->walk.codebook, here, &node->test);
		if (!vc_walk_divide(&refiner->walk, here, &node->test)) {
			vc_search_tree_adopt(&refiner->pool, node, NULL, NULL);
			return;
		}
		const size_t left = here->left_counted, right = here->counted - left;

		if (vc_min_size(left, right) >= refiner->min_leaf)
			return;
		vc_search_tree_lift(&refiner->pool, node, left > right);
		describe_as_leaf(refiner, here, node);
	}
}

/* Returns the subtree's cost at pass.prune. */
static double settle(struct vc_refiner *refiner, struct vc_path_node *here,
                     struct vc_search_tree *node, struct vc_refine_pass pass)
{
	double below = 0;

	describe_as_leaf(refiner, here, node);
	if (here->depth >= refiner->depth || node->errors == 0 ||
	    here->counted / 2 < refiner->min_leaf ||
	    (!node->left && (pass.patience == 0 || node->errors <= pass.floor)) ||
	    !vc_code_prepare(&refiner->walk, here))
		vc_search_tree_adopt(&refiner->pool, node, NULL, NULL);
	else if (!node->left)
		grow(refiner, here, node, &pass);
	else if (pass.reroute)
		reroute(refiner, here, node);
	divide(refiner, here, node);
	if (node->left) {
		node->test_bits = vc_test_bits(refiner->walk.codebook, here, &node->test);
		node->left_parts = vc_left_parts(&refiner->walk, here);
		below = settle(refiner, vc_walk_child(here, true), node->left, pass);
		below += settle(refiner, vc_walk_child(here, false), node->right, pass);
	} else if (pass.reports) {
		refiner->done +=
		        refiner->share * (double)here->count / (double)refiner->walk.path->count;
		vc_progress(refiner->run, "searching for coded trees", refiner->done);
	}
	return vc_search_tree_prune_node(&refiner->pool, node, below, pass.prune);
}

void vc_settle(struct vc_refiner *refiner, struct vc_search_tree *tree, struct vc_refine_pass pass)
{
	pass.reports = true;
	settle(refiner, refiner->walk.path, tree, pass);
}

static double polish(struct vc_refiner *refiner, struct vc_path_node *here,
                     struct vc_search_tree *tree)
{
	const double lambda = refiner->lambda;

	settle(refiner, here, tree,
	       (struct vc_refine_pass){
	               .patience = 2, .floor = USUAL_SPLIT * lambda, .prune = LENIENCE * lambda});
	return settle(refiner, here, tree,
	              (struct vc_refine_pass){.reroute = true, .prune = lambda});
}

void vc_polish(struct vc_refiner *refiner, struct vc_search_tree *tree)
{
	const double lambda = refiner->lambda, share = refiner->share;

	refiner->share = share / 5;
	vc_settle(refiner, tree,
	          (struct vc_refine_pass){
	                  .patience = 3, .floor = USUAL_SPLIT * lambda / 2, .prune = lambda / 2});
	refiner->share = 2 * share / 5;
	for (size_t pass = 0; pass < 2; pass++)
		vc_settle(refiner, tree,
		          (struct vc_refine_pass){.reroute = true, .prune = lambda / 2});
}

static bool may_go_on(const struct vc_refiner *refiner)
{
	return refiner->walk.work < refiner->budget && !vc_refiner_failed(refiner);
}

/* Polish `rival`, which is used up, and let it replace `node` if it costs less, or by chance not
 * much more: the way to a better tree often leads through a worse one. */
static void challenge(struct vc_refiner *refiner, struct vc_path_node *here,
                      struct vc_search_tree *node, struct vc_search_tree *rival)
{
	const double slack = SLACK * refiner->lambda * vc_rng_uniform(&refiner->rng);

	if (rival &&
	    polish(refiner, here, rival) < vc_search_tree_cost(node, refiner->lambda) + slack) {
		const struct vc_search_tree old = *node;

		*node = *rival;
		*rival = old;
	}
	vc_search_tree_release(&refiner->pool, rival);
}

/* A new test over copies of two subtrees, where NULL stands for a leaf. */
static struct vc_search_tree *join(struct vc_node_pool *pool, const struct vc_coded_test *test,
                                   const struct vc_search_tree *left,
                                   const struct vc_search_tree *right)
{
	struct vc_search_tree *node = vc_search_tree_leaf(pool);

	if (!node)
		return NULL;
	node->test = *test;
	vc_search_tree_adopt(pool, node,
	                     left ? vc_search_tree_copy(pool, left) : vc_search_tree_leaf(pool),
	                     right ? vc_search_tree_copy(pool, right) : vc_search_tree_leaf(pool));
	return node;
}

/* A number below `count`, more often a small one. */
static size_t draw_rank(struct vc_refiner *refiner, size_t count)
{
	return vc_rng_below(&refiner->rng, 1 + vc_rng_below(&refiner->rng, count));
}

/* Set a new leaf apart from the whole subtree. */
static struct vc_search_tree *carve(struct vc_refiner *refiner, struct vc_path_node *here,
                                    const struct vc_search_tree *node)
{
	struct vc_test_request request = ask_by_class(refiner, here);
	struct vc_walk *walk = &refiner->walk;
	struct vc_priced_test choices[RIVALS];

	for (size_t i = 0; i < here->counted; i++)
		walk->channels[i] = 2 * walk->channels[i] + is_wrong(walk, node, here->rows[i]);
	request.aim = VC_CARVE;
	request.width *= 2;
	request.price = refiner->lambda * refiner->unit / 2;
	const size_t count =
	        vc_choose_tests(choices, 1 + draw_rank(refiner, RIVALS), 0, walk, here, &request);

	if (count == 0)
		return NULL;
	const struct vc_priced_test *choice = &choices[count - 1];

	return join(&refiner->pool, &choice->test, choice->swapped ? node : NULL,
	            choice->swapped ? NULL : node);
}

/* A split somewhere below the node, or NULL. */
static const struct vc_search_tree *draw_descendant(struct vc_refiner *refiner,
                                                    const struct vc_search_tree *node)
{
	const struct vc_search_tree *found = NULL;

	while (node->left && (node->left->left || node->right->left) &&
	       (!found || vc_rng_below(&refiner->rng, 3) == 0)) {
		const bool left =
		        !node->right->left || (node->left->left && vc_rng_below(&refiner->rng, 2));

		found = node = left ? node->left : node->right;
	}
	return found;
}

/* Begin with one of the tests that the greedy choice ranks high. */
static struct vc_search_tree *restart(struct vc_refiner *refiner, struct vc_path_node *here,
                                      const struct vc_search_tree *below)
{
	const struct vc_test_request request = ask_by_class(refiner, here);
	struct vc_priced_test choices[RIVALS];
	const size_t count = vc_choose_tests(choices, 1 + draw_rank(refiner, RIVALS), INFINITY,
	                                     &refiner->walk, here, &request);

	return count ? join(&refiner->pool, &choices[count - 1].test, below, below) : NULL;
}

/* Another subtree for the node, or NULL. */
static struct vc_search_tree *propose(struct vc_refiner *refiner, struct vc_path_node *here,
                                      const struct vc_search_tree *node)
{
	const struct vc_search_tree *below = draw_descendant(refiner, node);
	const size_t move = vc_rng_below(&refiner->rng, below ? 8 : 4);

	if (move < 2)
		return carve(refiner, here, node);
	if (move < 4)
		return restart(refiner, here, move == 2 ? NULL : node);
	if (move < 7)
		return join(&refiner->pool, &below->test, node, node);
	return vc_search_tree_copy(&refiner->pool, below);
}

/* Children first: their moves are cheaper, and the budget may not last. */
static void explore(struct vc_refiner *refiner, struct vc_path_node *here,
                    struct vc_search_tree *node)
{
	if (!may_go_on(refiner) || node->errors <= USUAL_SPLIT * refiner->lambda / 2 ||
	    here->depth >= refiner->depth || !vc_code_prepare(&refiner->walk, here))
		return;
	if (node->left && vc_walk_divide(&refiner->walk, here, &node->test)) {
		explore(refiner, vc_walk_child(here, true), node->left);
		explore(refiner, vc_walk_child(here, false), node->right);
	}
	if (may_go_on(refiner) &&
	    (node->left || here->depth == 0 || vc_rng_below(&refiner->rng, 2)))
		challenge(refiner, here, node, propose(refiner, here, node));
}

void vc_explore(struct vc_refiner *refiner, struct vc_search_tree *tree)
{
	explore(refiner, refiner->walk.path, tree);
}
