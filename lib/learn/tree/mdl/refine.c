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

int vc_refiner_open(struct vc_refiner *refiner, const struct vc_book *book,
                    const double *class_weights, size_t depth, size_t min_leaf, struct vc_err *err)
{
	const double n = (double)book->counted;
	double total = 0, heaviest = 0;

	*refiner = (struct vc_refiner){.depth = vc_min_size(depth, VC_CODED_DEPTH_MAX),
	                               .min_leaf = min_leaf,
	                               .lightest = INT32_MAX,
	                               .rng = vc_rng_seed(0, "coded trees")};
	if (vc_walk_open(&refiner->walk, book, false, err))
		return -1;
	VC_TAKE(&refiner->walk.arena, refiner->amounts, book->classes);
	VC_TAKE(&refiner->walk.arena, refiner->cared, book->counted);
	if (refiner->walk.arena.failed)
		return vc_fail_memory(err);
	for (size_t label = 0; class_weights && label < book->classes; label++)
		heaviest = fmax(heaviest, class_weights[label]);
	for (size_t label = 0; label < book->classes; label++) {
		const double amount =
		        class_weights ? class_weights[label] / heaviest * INT32_MAX / (n + 1) : 1;

		refiner->amounts[label] = (int32_t)fmax(amount, 1);
	}
	for (size_t row = 0; row < book->counted; row++) {
		const int32_t amount = refiner->amounts[book->labels[row]];

		total += amount;
		refiner->lightest = amount < refiner->lightest ? amount : refiner->lightest;
	}
	refiner->unit = n > 0 ? total / n : 1;
	return 0;
}

void vc_refiner_close(struct vc_refiner *refiner)
{
	vc_arena_free(&refiner->walk.arena);
	vc_arena_free(&refiner->drafts.arena);
}

bool vc_refiner_failed(const struct vc_refiner *refiner)
{
	return refiner->walk.arena.failed || refiner->drafts.arena.failed;
}

static void describe_as_leaf(struct vc_refiner *refiner, struct vc_site *site,
                             struct vc_draft *node)
{
	const struct vc_book *book = refiner->walk.book;
	int64_t *mass = refiner->walk.sums, total = 0;

	memset(mass, 0, book->classes * sizeof *mass);
	for (size_t i = 0; i < site->counted; i++)
		mass[book->labels[site->rows[i]]]++;
	node->label = 0;
	for (uint32_t label = 0; label < book->classes; label++) {
		total += mass[label] *= refiner->amounts[label];
		node->label = mass[label] > mass[node->label] ? label : node->label;
	}
	node->errors = (double)(total - mass[node->label]) / refiner->unit;
	node->label_bits = vc_label_bits(&refiner->walk, site, node->label, VC_NONE);
	refiner->walk.work += 2 * site->counted;
}

static bool is_wrong(struct vc_walk *walk, const struct vc_draft *tree, uint32_t row)
{
	for (; tree->left; walk->work += 8)
		tree = vc_sends_left(walk->book, &tree->test, row) ? tree->left : tree->right;
	return tree->label != walk->book->labels[row];
}

static struct vc_question ask_by_class(struct vc_refiner *refiner, const struct vc_site *site)
{
	struct vc_walk *walk = &refiner->walk;

	for (size_t i = 0; i < site->counted; i++)
		walk->amounts[i] = refiner->amounts[walk->book->labels[site->rows[i]]];
	return (struct vc_question){.aim = VC_PURIFY,
	                            .rows = site->rows,
	                            .count = site->counted,
	                            .width = vc_walk_channels(walk, site->rows, site->counted),
	                            .price = GROWTH_PRICE * refiner->unit,
	                            .least = (int64_t)refiner->min_leaf * refiner->lightest,
	                            .thorough = refiner->thorough};
}

/* Split a leaf, and spend patience if the split does not save its price in entropy. */
static void grow(struct vc_refiner *refiner, const struct vc_site *site, struct vc_draft *node,
                 struct vc_pass *pass)
{
	const struct vc_question question = ask_by_class(refiner, site);
	struct vc_choice choice;

	if (!vc_choose_tests(&choice, 1, INFINITY, &refiner->walk, site, &question))
		return;
	if (choice.score + choice.value >= 0 && --pass->patience == 0)
		return;
	node->test = choice.test;
	vc_draft_adopt(&refiner->drafts, node, vc_draft_leaf(&refiner->drafts),
	               vc_draft_leaf(&refiner->drafts));
}

/* Levels that cannot arrive have no place in the guided code. */
static void drop_closed_levels(const struct vc_book *book, const struct vc_site *site,
                               struct vc_coded_test *test)
{
	const struct vc_coded_feature *feature = &book->features[test->feature];

	for (size_t level = 0; !feature->ordered && level < feature->count; level++)
		if (vc_lists_level(test, level) && !vc_is_open(site, feature, level))
			vc_toggle_level(test, level);
}

/* Only the rows that one subtree gets right and the other wrong have a say. */
static void reroute(struct vc_refiner *refiner, const struct vc_site *site, struct vc_draft *node)
{
	struct vc_walk *walk = &refiner->walk;
	struct vc_question question = {VC_REROUTE, refiner->cared, .width = 1,
	                               .price = refiner->lambda * refiner->unit,
	                               .thorough = refiner->thorough};
	struct vc_choice choice;
	int64_t value = 0;

	for (size_t i = 0; i < site->counted; i++) {
		const uint32_t row = site->rows[i];
		const int32_t amount =
		        (is_wrong(walk, node->left, row) - is_wrong(walk, node->right, row)) *
		        refiner->amounts[walk->book->labels[row]];

		value += vc_sends_left(walk->book, &node->test, row) ? amount : 0;
		refiner->cared[question.count] = row;
		walk->channels[question.count] = 0;
		walk->amounts[question.count] = amount;
		question.count += amount != 0;
	}
	drop_closed_levels(walk->book, site, &node->test);
	const double score =
	        (double)value + question.price * vc_test_bits(walk->book, site, &node->test);

	if (!vc_choose_tests(&choice, 1, score - 1e-6 * refiner->unit, walk, site, &question))
		return;
	node->test = choice.test;
	if (choice.swapped) {
		struct vc_draft *left = node->left;

		node->left = node->right;
		node->right = left;
	}
}

/* Divide the site by the node's test. While that leaves a side too small, the other side's subtree
 * takes over. */
static void divide(struct vc_refiner *refiner, struct vc_site *site, struct vc_draft *node)
{
	while (node->left) {
		drop_closed_levels(refiner->walk.book, site, &node->test);
		if (!vc_walk_divide(&refiner->walk, site, &node->test)) {
			vc_draft_adopt(&refiner->drafts, node, NULL, NULL);
			return;
		}
		const size_t left = site->left_counted, right = site->counted - left;

		if (vc_min_size(left, right) >= refiner->min_leaf)
			return;
		vc_draft_lift(&refiner->drafts, node, left > right);
		describe_as_leaf(refiner, site, node);
	}
}

/* Returns the subtree's cost at pass.prune. */
static double settle(struct vc_refiner *refiner, struct vc_site *site, struct vc_draft *node,
                     struct vc_pass pass)
{
	double below = 0;

	describe_as_leaf(refiner, site, node);
	if (site->depth >= refiner->depth || node->errors == 0 ||
	    site->counted / 2 < refiner->min_leaf ||
	    (!node->left && (pass.patience == 0 || node->errors <= pass.floor)) ||
	    !vc_code_prepare(&refiner->walk, site))
		vc_draft_adopt(&refiner->drafts, node, NULL, NULL);
	else if (!node->left)
		grow(refiner, site, node, &pass);
	else if (pass.reroute)
		reroute(refiner, site, node);
	divide(refiner, site, node);
	if (node->left) {
		node->test_bits = vc_test_bits(refiner->walk.book, site, &node->test);
		node->left_parts = vc_left_parts(&refiner->walk, site);
		below = settle(refiner, vc_walk_child(site, true), node->left, pass);
		below += settle(refiner, vc_walk_child(site, false), node->right, pass);
	}
	return vc_draft_prune_node(&refiner->drafts, node, below, pass.prune);
}

void vc_settle(struct vc_refiner *refiner, struct vc_draft *tree, struct vc_pass pass)
{
	settle(refiner, refiner->walk.sites, tree, pass);
}

static double polish(struct vc_refiner *refiner, struct vc_site *site, struct vc_draft *tree)
{
	const double lambda = refiner->lambda;

	settle(refiner, site, tree,
	       (struct vc_pass){
	               .patience = 2, .floor = USUAL_SPLIT * lambda, .prune = LENIENCE * lambda});
	return settle(refiner, site, tree, (struct vc_pass){.reroute = true, .prune = lambda});
}

void vc_polish(struct vc_refiner *refiner, struct vc_draft *tree)
{
	const double lambda = refiner->lambda;

	vc_settle(refiner, tree,
	          (struct vc_pass){
	                  .patience = 3, .floor = USUAL_SPLIT * lambda / 2, .prune = lambda / 2});
	for (size_t pass = 0; pass < 2; pass++)
		vc_settle(refiner, tree, (struct vc_pass){.reroute = true, .prune = lambda / 2});
}

static bool may_go_on(const struct vc_refiner *refiner)
{
	return refiner->walk.work < refiner->budget && !vc_refiner_failed(refiner);
}

/* Polish `rival`, which is used up, and let it replace `node` if it costs less, or by chance not
 * much more: the way to a better tree often leads through a worse one. */
static void challenge(struct vc_refiner *refiner, struct vc_site *site, struct vc_draft *node,
                      struct vc_draft *rival)
{
	const double slack = SLACK * refiner->lambda * vc_rng_uniform(&refiner->rng);

	if (rival && polish(refiner, site, rival) < vc_draft_cost(node, refiner->lambda) + slack) {
		const struct vc_draft old = *node;

		*node = *rival;
		*rival = old;
	}
	vc_draft_release(&refiner->drafts, rival);
}

/* A new test over copies of two subtrees, where NULL stands for a leaf. */
static struct vc_draft *join(struct vc_drafts *drafts, const struct vc_coded_test *test,
                             const struct vc_draft *left, const struct vc_draft *right)
{
	struct vc_draft *node = vc_draft_leaf(drafts);

	if (!node)
		return NULL;
	node->test = *test;
	vc_draft_adopt(drafts, node, left ? vc_draft_copy(drafts, left) : vc_draft_leaf(drafts),
	               right ? vc_draft_copy(drafts, right) : vc_draft_leaf(drafts));
	return node;
}

/* A number below `count`, more often a small one. */
static size_t draw_rank(struct vc_refiner *refiner, size_t count)
{
	return vc_rng_below(&refiner->rng, 1 + vc_rng_below(&refiner->rng, count));
}

/* Set a new leaf apart from the whole subtree. */
static struct vc_draft *carve(struct vc_refiner *refiner, struct vc_site *site,
                              const struct vc_draft *node)
{
	struct vc_question question = ask_by_class(refiner, site);
	struct vc_walk *walk = &refiner->walk;
	struct vc_choice choices[RIVALS];

	for (size_t i = 0; i < site->counted; i++)
		walk->channels[i] = 2 * walk->channels[i] + is_wrong(walk, node, site->rows[i]);
	question.aim = VC_CARVE;
	question.width *= 2;
	question.price = refiner->lambda * refiner->unit / 2;
	const size_t count =
	        vc_choose_tests(choices, 1 + draw_rank(refiner, RIVALS), 0, walk, site, &question);

	if (count == 0)
		return NULL;
	const struct vc_choice *choice = &choices[count - 1];

	return join(&refiner->drafts, &choice->test, choice->swapped ? node : NULL,
	            choice->swapped ? NULL : node);
}

/* A split somewhere below the node, or NULL. */
static const struct vc_draft *draw_descendant(struct vc_refiner *refiner,
                                              const struct vc_draft *node)
{
	const struct vc_draft *found = NULL;

	while (node->left && (node->left->left || node->right->left) &&
	       (!found || vc_rng_below(&refiner->rng, 3) == 0)) {
		const bool left =
		        !node->right->left || (node->left->left && vc_rng_below(&refiner->rng, 2));

		found = node = left ? node->left : node->right;
	}
	return found;
}

/* Begin with one of the tests that the greedy choice ranks high. */
static struct vc_draft *restart(struct vc_refiner *refiner, struct vc_site *site,
                                const struct vc_draft *below)
{
	const struct vc_question question = ask_by_class(refiner, site);
	struct vc_choice choices[RIVALS];
	const size_t count = vc_choose_tests(choices, 1 + draw_rank(refiner, RIVALS), INFINITY,
	                                     &refiner->walk, site, &question);

	return count ? join(&refiner->drafts, &choices[count - 1].test, below, below) : NULL;
}

/* Another subtree for the site, or NULL. */
static struct vc_draft *propose(struct vc_refiner *refiner, struct vc_site *site,
                                const struct vc_draft *node)
{
	const struct vc_draft *below = draw_descendant(refiner, node);
	const size_t move = vc_rng_below(&refiner->rng, below ? 8 : 4);

	if (move < 2)
		return carve(refiner, site, node);
	if (move < 4)
		return restart(refiner, site, move == 2 ? NULL : node);
	if (move < 7)
		return join(&refiner->drafts, &below->test, node, node);
	return vc_draft_copy(&refiner->drafts, below);
}

/* Children first: their moves are cheaper, and the budget may not last. */
static void explore(struct vc_refiner *refiner, struct vc_site *site, struct vc_draft *node)
{
	if (!may_go_on(refiner) || node->errors <= USUAL_SPLIT * refiner->lambda / 2 ||
	    site->depth >= refiner->depth || !vc_code_prepare(&refiner->walk, site))
		return;
	if (node->left && vc_walk_divide(&refiner->walk, site, &node->test)) {
		explore(refiner, vc_walk_child(site, true), node->left);
		explore(refiner, vc_walk_child(site, false), node->right);
	}
	if (may_go_on(refiner) &&
	    (node->left || site->depth == 0 || vc_rng_below(&refiner->rng, 2)))
		challenge(refiner, site, node, propose(refiner, site, node));
}

void vc_explore(struct vc_refiner *refiner, struct vc_draft *tree)
{
	explore(refiner, refiner->walk.sites, tree);
}
